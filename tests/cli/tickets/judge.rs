//! `decide` through the binary, against a loopback stand-in with a made-up key.

use super::*;
use crate::judge_back_ends::server::{Reply, Request, Server};

const VAGUE: &str = "Let the thread know how the deploy went.";

fn heard_by(server: &Server, mut session: Host) -> Host {
    session.variables =
        vec![("ANTHROPIC_BASE_URL", server.url.clone()), ("ANTHROPIC_API_KEY", "made-up-key".to_owned())];
    session
}

fn verdict(allow: bool, relied_on: &[&str], refusal: &str) -> Reply {
    let text = json!({ "reason": "Because.", "allow": allow, "relied_on": relied_on, "refusal": refusal }).to_string();
    Reply::json(200, json!({ "content": [{ "type": "text", "text": text }], "stop_reason": "end_turn" }))
}

fn first_words_in(request: &Request) -> String {
    let case = request.body["messages"].to_string();
    case[case.find("words:").unwrap()..][..18].to_owned()
}

#[test]
fn the_judge_is_asked_only_with_evidence_and_no_ticket() {
    let server = Server::answering(|request, _| verdict(true, &[&first_words_in(request)], ""));
    let mut session = heard_by(&server, slack());
    assert_eq!(session.denied(&reply(&session)), NOTHING);
    assert_eq!(server.requests().len(), 0);

    session.say(VAGUE);
    session.say("Thanks.");
    let ticket = session.lifted(&reply(&session));
    assert_eq!([&ticket["rule"], &ticket["evidence"][0]["quote"]], ["judged", VAGUE]);
    assert_eq!(ticket["evidence"].as_array().unwrap().len(), 1);
    session.lifted(&reply(&session));
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_refusal_reaches_the_user_and_a_made_up_citation_mints_nothing() {
    let refusal = "You asked for another thread.";
    let server = Server::playing([verdict(false, &[], refusal), verdict(true, &["words:000000000000"], "")]);
    let mut session = heard_by(&server, slack());
    session.say(VAGUE);
    assert_eq!(session.denied(&reply(&session)), format!("{NOTHING} (the judge refused: {refusal})"));
    session.denied(&reply(&session));
    assert_eq!(server.requests().len(), 2);
}

#[test]
fn no_verdict_is_reported_and_the_next_rule_runs() {
    let server = Server::playing([Reply::text(401, "{}")]);
    let policy = r#"
        hook = { name = "reply", on = "PreToolUse", block = "No.", tickets = "reply" }
        [[tickets]]
        kind = "reply"
        reach = "once"
        rule = [{ name = "judged", when.decide = "Allow what was asked for." }, { name = "said", when.user_said = "send it" }]
    "#;
    let mut session = heard_by(&server, Host::new(policy));
    session.say(VAGUE);
    let detail = session.denied(&reply(&session));
    assert!(detail.starts_with("reply: judged: the judge gave no verdict ("), "{detail}");
    assert!(detail.ends_with("); said: nothing found") && !detail.contains("made-up-key"), "{detail}");
    session.say("Send it.");
    assert_eq!(session.lifted(&reply(&session))["rule"], "said");
}
