//! Any client's payload to events, and the transcripts of Codex, Gemini and Copilot to calls and words.

use capt_hook::event::Client;
use capt_hook::history::{Query, Window};
use capt_hook::value::json;

thread_local! {
    /// In a folder of its own, since a reader also looks at the files beside a transcript.
    static FOLDER: tempfile::TempDir = tempfile::tempdir().unwrap();
}

pub fn fuzz(bytes: &[u8]) {
    if let Ok(payload) = json::parse_leniently(bytes) {
        for named in Client::WIRABLE {
            let client = named.sender_of(&payload);
            let name = client.event_name(&payload).unwrap_or("PreToolUse");
            for event in client.decode(name, payload.clone()).unwrap_or_default() {
                let _ = (event.input(), event.subject());
            }
        }
    }

    let transcript = FOLDER.with(|folder| folder.path().join("session.jsonl"));
    std::fs::write(&transcript, bytes).unwrap();
    let query = Query { window: Window::Session, machine: &[], headless_is_user: true, mentions: &[] };
    for client in [Client::Codex, Client::Gemini, Client::Copilot] {
        let _ = client.replay(&transcript, &mut |call| {
            let _ = call.history.conversation(&query);
            Ok(())
        });
    }
}
