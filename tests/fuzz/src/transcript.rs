//! Transcript lines to words, answers and touches, and those to consent.

use capt_hook::client::claude::record::{Line, Listener, Pairing, Speaker, Speech, is_bookkeeping};
use capt_hook::consent::{self, Lexicon, Lifetime, Sought, Vocabulary};
use capt_hook::history::{Conversation, Query, Window};
use capt_hook::pattern::matcher::Matcher;

use crate::policy::GRAPH;

pub fn fuzz(bytes: &[u8]) {
    let query = Query { window: Window::Session, machine: &[], headless_is_user: true, mentions: &[] };
    let mut conversation = Conversation::default();
    let mut listener = Listener::new(&query, &mut conversation);
    let mut pairing = Pairing::default();
    for line in bytes.rsplit(|byte| *byte == b'\n').filter(|line| !is_bookkeeping(line)) {
        Line::with(line, |line| {
            let _ = (line.at(), line.parent(), Speech::of(line, Speaker::Parent));
            for call in pairing.read(line, None) {
                let _ = call.evidence();
            }
            listener.hear(line, Speech::of(line, Speaker::User));
        });
    }
    conversation.turns = listener.finish().into_iter().map(|heard| heard.turn).collect();

    let patterns = [
        Matcher { holds: Some("push"), ..Matcher::default() },
        Matcher { names: Some(vec!["main"]), ..Matcher::default() },
        Matcher::default(),
    ];
    GRAPH.with(|graph| {
        let lexicon = Lexicon::open(graph.wording).unwrap();
        let vocabulary = Vocabulary { lexicon: &lexicon, action: None, verbs: &["push".to_owned()], call: "git push" };
        for pattern in &patterns {
            let lifetime = Lifetime::Task;
            let request =
                Sought { vocabulary, pattern, strict: true, chat: true, exclusive: true, lifetime, spent: &[] };
            let _ = (consent::said(&conversation, &request), consent::answered(&conversation, &request));
        }
        let _ = consent::refusal(&conversation, vocabulary);
    });
}
