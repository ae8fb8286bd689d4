//! Reading policies while an editor or git may be writing them.
//!
//! A save empties the file and then fills it, and a checkout deletes it first. An event in between must not take that
//! for the user's wish, so a loss is believed only once it has lasted.

use std::time::{Duration, Instant};

use super::listing::Listing;
use super::loaded::{LastGood, sources_of};
use super::locations::Locations;

/// How long a file must stay missing or empty.
const WAIT_FOR_LOST_FILE: Duration = Duration::from_secs(1);
/// How long a file must stay shorter than it was.
const WAIT_FOR_MORE_TEXT: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(3);
const PAUSE: Duration = Duration::from_millis(5);

/// A file that was emptied this recently is still being saved, and its last good text stands in without any wait.
const LONGEST_SAVE: Duration = Duration::from_secs(2);

pub enum Reading {
    Settled(Listing),
    /// Some texts are stand-ins that will soon run out, so nothing that is made from them may be kept.
    MidSave(Listing),
}

pub fn read(locations: &Locations, last_good: &LastGood) -> Reading {
    let started = Instant::now();
    let mut unchanged_since = started;
    let mut previous = None;
    loop {
        let mut listing = Listing::read(locations);
        if previous.replace(listing.fingerprint()) != Some(listing.fingerprint()) {
            unchanged_since = Instant::now();
        }
        let is_mid_save = refill_emptied(&mut listing, locations, last_good);
        if unchanged_since.elapsed() >= time_to_believe(&listing, last_good) {
            return if is_mid_save { Reading::MidSave(listing) } else { Reading::Settled(listing) };
        }
        if started.elapsed() >= LONGEST_WAIT {
            listing.sources = sources_of(last_good);
            listing.unreadable.clear();
            return Reading::MidSave(listing);
        }
        std::thread::sleep(PAUSE);
    }
}

/// Whether any file was just emptied.
fn refill_emptied(listing: &mut Listing, locations: &Locations, last_good: &LastGood) -> bool {
    let mut refilled = Vec::new();
    for source in &mut listing.sources {
        if let Some(text) = last_good.get(&source.name)
            && is_emptied(&source.text, text)
            && was_just_written(&source.name, locations)
        {
            source.text.clone_from(text);
            refilled.push(source.clone());
        }
    }
    for source in &refilled {
        listing.follow_uses(source, locations);
    }
    !refilled.is_empty()
}

fn is_emptied(text: &str, last_good: &str) -> bool {
    text.trim().is_empty() && !last_good.trim().is_empty()
}

fn was_just_written(name: &str, locations: &Locations) -> bool {
    let Ok(written) = locations.path_of(name).metadata().and_then(|metadata| metadata.modified()) else { return false };
    // A file server's clock may be ahead of ours.
    written.elapsed().unwrap_or_else(|ahead| ahead.duration()) < LONGEST_SAVE
}

fn time_to_believe(listing: &Listing, last_good: &LastGood) -> Duration {
    let waits = last_good.iter().map(|(name, old)| match listing.source(name) {
        None => WAIT_FOR_LOST_FILE,
        // A file's time is set only after it has been cut, so an old time proves nothing.
        Some(source) if is_emptied(&source.text, old) => WAIT_FOR_LOST_FILE,
        Some(source) if source.text.len() < old.len() => WAIT_FOR_MORE_TEXT,
        Some(_) => Duration::ZERO,
    });
    waits.max().unwrap_or_default()
}
