//! Evidence from other programs: absent is no evidence, and garbage or a hang denies by name.

use super::*;

#[test]
fn a_ruling_counts_only_when_it_is_older_than_the_session() {
    let mut session = slack();
    session.say("Carry on.");
    let rule = |updated: &str| {
        let found = json!([{ "id": "c9b27c1aa", "body": "Reply in C0123 freely.", "updated_at": updated }]);
        session.sandbox.stand_in("ccn", &format!("echo '{found}'"));
    };
    rule(&chrono::Utc::now().to_rfc3339());
    assert!(session.denied(&reply(&session)).contains("it was not written before this session began"));
    rule("2020-01-01T00:00:00Z");
    let ticket = session.lifted(&reply(&session));
    assert_eq!([&ticket["rule"], &ticket["evidence"][0]["id"]], ["ruled", "ccn:c9b27c1"]);
}

#[test]
fn a_pick_on_a_board_is_an_answer() {
    let session = slack();
    let pick = |option: &str| {
        let options = json!([{ "id": "send", "label": "Send it" }, { "id": "hold", "label": "Not yet" }]);
        let choice =
            json!({ "id": "c", "type": "choice", "prompt": "Reply in C0123 1712345678.000100?", "options": options });
        let board =
            json!({ "doc": { "blocks": [choice] }, "interactions": { "choices": { "c": { "optionIds": [option] } } } });
        session.sandbox.stand_in("cc-present", &format!("[ \"$3\" = root ] && echo '{board}'"));
    };
    pick("hold");
    session.denied(&reply(&session));
    pick("send");
    let ticket = session.lifted(&reply(&session));
    assert_eq!([&ticket["rule"], &ticket["evidence"][0]["source"]], ["answered", "board"]);
}

#[test]
fn a_service_that_prints_garbage_or_hangs_is_named() {
    for (program, script) in [("ccn", "echo '<html>'"), ("cc-present", "echo '<html>'"), ("ccn", "exec sleep 60")] {
        let session = slack();
        session.sandbox.stand_in(program, script);
        let detail = session.denied(&reply(&session));
        assert!(detail.starts_with(&format!("slack_replies: The ticket check failed ({program} ")), "{detail}");
    }
}

#[test]
fn a_lookups_output_is_evidence() {
    let session = Host::new(
        r#"
        lookup = { name = "approvals", run = ["approvals", "{/place/channel}"], timeout = "3s" }
        hook = { name = "reply", on = "PreToolUse", block = "No.", tickets = "reply" }
        [[tickets]]
        kind = "reply"
        reach = "place"
        place.channel = "/tool_input/channel"
        rule = { name = "listed", when.evidence = "approvals" }
        "#,
    );
    assert_eq!(session.denied(&reply(&session)), "reply: listed: nothing found");
    for (script, detail) in [
        ("echo '[]'", "listed: nothing found"),
        ("echo 'no such channel'; exit 1", "listed: nothing found"),
        ("echo '[{\"quote\":'", "lookup `approvals` printed broken JSON"),
        ("exec sleep 60", "lookup `approvals`: `approvals`: timed out"),
    ] {
        session.sandbox.stand_in("approvals", script);
        let told = session.denied(&reply(&session));
        assert!(told.contains(detail), "{script}: {told}");
    }
    session.sandbox.stand_in("approvals", r#"echo "[{\"id\":\"chat:1\",\"quote\":\"Post in $1.\"}]""#);
    let ticket = session.lifted(&reply(&session));
    assert_eq!([&ticket["evidence"][0]["id"], &ticket["evidence"][0]["quote"]], ["chat:1", "Post in C0123."]);
    assert_eq!(ticket["fingerprint"], Value::Null);
}
