//! The compiled graph on disk, and the last good text of each policy.
//!
//! A cache file is a checksum, then a stamp of everything that the graph was made from, then the graph. A file that is
//! stale, torn, made by another binary or writable by another user is ignored and replaced.

use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::recover::{LastGood, Recovered, Trouble};
use super::{Loaded, Locations};
use crate::store;

pub struct Cache {
    folder: PathBuf,
    name: String,
    stamp: u128,
}

impl Cache {
    pub fn new(state: &Path, locations: &Locations, digests: &[(String, u128)]) -> Self {
        let mut place = Xxh3Default::new();
        locations
            .paths
            .iter()
            .chain([&locations.project])
            .for_each(|path| add(&mut place, path.as_os_str().as_encoded_bytes()));
        let mut stamp = place.clone();
        add(&mut stamp, env!("CARGO_PKG_VERSION").as_bytes());
        if let Ok(binary) = std::env::current_exe().and_then(std::fs::metadata) {
            let times = [binary.mtime(), binary.mtime_nsec(), binary.ctime(), binary.ctime_nsec()];
            add(&mut stamp, [binary.ino(), binary.size()].map(u64::to_le_bytes).as_flattened());
            add(&mut stamp, times.map(i64::to_le_bytes).as_flattened());
        }
        for (name, digest) in digests {
            add(&mut stamp, name.as_bytes());
            add(&mut stamp, &digest.to_le_bytes());
        }
        Self {
            folder: state.join(store::OWN_FOLDER).join("policies"),
            name: format!("{:032x}", place.digest128()),
            stamp: stamp.digest128(),
        }
    }

    fn path(&self, extension: &str) -> PathBuf {
        self.folder.join(format!("{}.{extension}", self.name))
    }

    pub fn read(&self) -> Option<Loaded> {
        let bytes = read_own(&self.path("graph"))?;
        let (checksum, body) = bytes.split_first_chunk()?;
        let (stamp, rest) = body.split_first_chunk()?;
        if u128::from_le_bytes(*stamp) != self.stamp || u64::from_le_bytes(*checksum) != xxh3_64(body) {
            return None;
        }
        let (trouble, graph) = postcard::take_from_bytes::<Option<Trouble>>(rest).ok()?;
        Some(Loaded { graph: bytes.len() - graph.len()..bytes.len(), trouble, bytes: Box::new(bytes) })
    }

    /// Kept as JSON and apart from the graph, so that it outlives an upgrade of the binary.
    pub fn last_good(&self) -> LastGood {
        read_own(&self.path("json")).and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub fn write(&self, recovered: &Recovered) -> io::Result<()> {
        store::private_dir(&self.folder)?;
        let texts = serde_json::to_vec(&recovered.last_good)?;
        if read_own(&self.path("json")).is_none_or(|old| *old != *texts) {
            self.replace("json", &texts)?;
        }
        let trouble = postcard::to_stdvec(&recovered.trouble).map_err(io::Error::other)?;
        let body = [&self.stamp.to_le_bytes()[..], &trouble, &recovered.graph].concat();
        self.replace("graph", &[&xxh3_64(&body).to_le_bytes()[..], &body].concat())
    }

    fn replace(&self, extension: &str, bytes: &[u8]) -> io::Result<()> {
        let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
        draft.write_all(bytes)?;
        draft.persist(self.path(extension)).map(drop).map_err(|failure| failure.error)
    }
}

/// With its length, so that two lists of parts never hash alike.
fn add(hash: &mut Xxh3Default, bytes: &[u8]) {
    hash.update(&bytes.len().to_le_bytes());
    hash.update(bytes);
}

/// Mapped, because copying it in would touch a fresh page for every 4 KB.
#[allow(unsafe_code)]
fn read_own(path: &Path) -> Option<Mmap> {
    use rustix::fs::{Mode, OFlags};
    let file = std::fs::File::from(
        rustix::fs::open(path, OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty()).ok()?,
    );
    let about = file.metadata().ok()?;
    if !about.is_file() || about.uid() != rustix::process::geteuid().as_raw() || about.mode() & 0o022 != 0 {
        return None;
    }
    // SAFETY: these files are only ever replaced whole, by a rename. Should another program cut one short meanwhile,
    // the read ends in `SIGBUS`, which the hook answers with a deny.
    unsafe { Mmap::map(&file) }.ok()
}
