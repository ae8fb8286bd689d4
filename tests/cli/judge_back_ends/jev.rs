//! Jev, alone and in front of an LLM.

use super::*;

fn picking(choice: &str, probability: f64) -> Reply {
    let answer = json!({ "choice": choice, "confidence": 0.99, "probabilities": { choice: probability } });
    Reply::json(200, json!({ "answers": { "permits": answer } }))
}

/// The LLM behind Jev allows on `ANSWER`, so a verdict shows who gave it.
fn court(script: impl Into<Vec<Reply>>) -> (Court, Server, Server) {
    let mut court = Court::new();
    let jev = court.jev(script);
    let llm = court.anthropic([message(&allowing(&[ANSWER]).to_string(), "end_turn")]);
    (court, jev, llm)
}

#[test]
fn settles_at_four_fifths_with_no_llm_call() {
    let (court, jev, llm) = court([picking(WORDS, 0.8)]);
    assert_eq!(court.decide(), allowed(&[WORDS]));
    assert!(llm.requests().is_empty());

    let sent = &jev.requests()[0];
    assert_eq!(sent.path, "/v1/systemone");
    assert_eq!(sent.header("authorization").unwrap(), format!("Bearer {JEV_KEY}"));
    assert_eq!(sent.body["model"], "jev-1.13.0");
    let options: Vec<_> = sent.body["questions"]["permits"]["criteria"].as_object().unwrap().keys().collect();
    assert_eq!(options, ["none", WORDS, ANSWER]);
    let state = sent.body["state"].as_str().unwrap();
    assert!(state.contains("Tell C0123") && !state.contains("The agent ran the deploy."));
}

#[test]
fn an_unsettled_answer_goes_to_the_llm_or_finds_nothing() {
    for reply in [picking(WORDS, 0.799), picking("none", 0.99)] {
        let (mut court, _, llm) = court([reply]);
        assert_eq!(court.decide(), allowed(&[ANSWER]));
        court.hearing.llm = false;
        assert_eq!(court.decide(), nothing(""));
        assert_eq!(llm.requests().len(), 1);
    }
}

#[test]
fn a_failure_goes_to_the_llm_or_is_no_verdict() {
    let failures = [
        (picking("words:invented", 1.0), "not offered"),
        (picking(WORDS, 80.0), "no probability"),
        (Reply::json(200, json!({ "answers": { "permits": { "choice": WORDS } } })), "no probability"),
        (Reply::json(200, json!({ "answers": {} })), "no answer"),
        (Reply::text(200, "<html>"), "no answer"),
        (error(401, JEV_KEY), "HTTP 401"),
        (error(422, "max_tokens_exceeded"), "too long"),
        (error(429, "Later").header("retry-after", "6"), "HTTP 429"),
        (error(529, "Busy").header("retry-after-ms", "0"), "HTTP 529"),
    ];
    for (reply, cause) in failures {
        let (mut court, ..) = court([reply]);
        assert_eq!(court.decide(), allowed(&[ANSWER]));
        court.hearing.llm = false;
        court.assert_no_verdict(cause);
    }
}

#[test]
fn passing_failures_are_tried_again() {
    let busy = |status| error(status, "Busy").header("retry-after", "60").header("retry-after-ms", "1");
    let (court, ..) = court([Reply::Dropped, busy(408), busy(429), busy(529), picking(WORDS, 0.9)]);
    assert_eq!(court.decide(), allowed(&[WORDS]));
}

#[test]
fn a_slow_jev_leaves_time_for_the_llm() {
    let (mut court, ..) = court([Reply::Silent]);
    assert_eq!(court.decide(), allowed(&[ANSWER]));
    court.hearing.llm = false;
    court.hearing.deadline = SHORT_DEADLINE;
    court.assert_no_verdict("Jev: timed out");
}

#[test]
fn is_not_asked_without_a_key_when_disabled_or_past_its_limits() {
    let changes: [fn(&mut Court); 4] = [
        |court| court.set("TYPESAFE_API_KEY", ""),
        |court| court.configure("jev.enabled = false"),
        |court| court.hearing.evidence[0].quote = "x".repeat(64_000),
        |court| court.hearing.evidence.extend((2..255).map(|n| evidence(&format!("words:{n}"), "prompt", "Hi", ""))),
    ];
    for change in changes {
        let (mut court, jev, _) = court([picking(WORDS, 1.0)]);
        change(&mut court);
        assert_eq!(court.decide(), allowed(&[ANSWER]));
        court.hearing.llm = false;
        court.assert_no_verdict("Jev: ");
        assert!(jev.requests().is_empty());
    }
}
