//! Finding the session that coordinates this one, when this one works on a live Orca dispatch.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_128;

use super::client::{OWN_TERMINAL, holds, operand, text};
use super::terminal::Orca;
use crate::host::disk;
use crate::host::environment::Environment;
use crate::store::OWN_FOLDER;
use crate::sys::file::replace_private;

/// The join takes four calls to Orca, too many for every event.
const CACHE_LIFE: Duration = Duration::from_secs(60);

/// The coordinator's transcript. Any step that fails leaves the session on its own.
pub fn coordinator_transcript(state_dir: &Path) -> Option<PathBuf> {
    coordinator_transcript_in(&Environment::default(), state_dir)
}

pub fn coordinator_transcript_in(environment: &Environment, state_dir: &Path) -> Option<PathBuf> {
    let (handle, user_data) = (environment.get(OWN_TERMINAL)?, environment.get("ORCA_USER_DATA_PATH")?);
    environment.get("CLAUDE_CODE_SESSION_ATTENDED").filter(|attended| attended == "1")?;

    // The cache says whose words count, so it lies where the `protect` pack keeps the agent from writing.
    let folder = state_dir.join(OWN_FOLDER).join("orca-lanes");
    let cache = folder.join(format!("{:032x}", xxh3_128(format!("{handle}\0{user_data}").as_bytes())));
    let transcript = recall(&cache).unwrap_or_else(|| {
        // An empty text records that there is no coordinator.
        let found = join(&Orca::new(environment.clone()), &handle, Path::new(&user_data)).unwrap_or_default();
        // Without the cache the next event is only slower.
        let _ = replace_private(&cache, found.as_bytes());
        found
    });
    Some(PathBuf::from(transcript)).filter(|path| path.is_absolute() && path.is_file())
}

fn join(orca: &Orca, handle: &str, user_data: &Path) -> Option<String> {
    let mail = orca.client.ask(&["orchestration", "check", "--terminal", operand(handle).ok()?, "--peek"]).ok()?;
    let dispatch = text(&mail, "/dispatchId").and_then(operand).ok()?;
    let worker = orca.client.ask(&["orchestration", "worker-show", "--dispatch", dispatch]).ok()?;
    let live = [("/dispatch/id", dispatch), ("/dispatch/assigneeHandle", handle), ("/dispatch/status", "dispatched")];
    if !live.into_iter().all(|(pointer, expected)| holds(&worker, pointer, expected)) {
        return None;
    }
    let coordinator = orca.coordinator(text(&worker, "/dispatch/runId").ok()?).ok()?.filter(|other| other != handle)?;
    let shown = orca.show(&coordinator).ok()?;
    let pane = format!("{}:{}", text(&shown, "/terminal/tabId").ok()?, text(&shown, "/terminal/leafId").ok()?);
    let statuses = disk::json_file(&user_data.join("agent-hooks/last-status.json")).ok()??;
    let status = statuses.get("entries")?.get(pane).filter(|status| holds(status, "/source", "claude"))?;
    text(status, "/providerSession/transcriptPath").ok().map(str::to_owned)
}

fn recall(cache: &Path) -> Option<String> {
    fs::metadata(cache).ok()?.modified().ok()?.elapsed().ok().filter(|age| *age < CACHE_LIFE)?;
    String::from_utf8(disk::bytes(cache).ok()??).ok()
}
