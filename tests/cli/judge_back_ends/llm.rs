//! The two LLM back ends that speak HTTP.

use super::*;

#[derive(Clone, Copy)]
enum Api {
    Anthropic,
    OpenAi,
}

const BOTH: [Api; 2] = [Api::Anthropic, Api::OpenAi];

fn completion(message: Value, finish_reason: &str) -> Reply {
    Reply::json(200, json!({ "choices": [{ "finish_reason": finish_reason, "message": message }] }))
}

impl Api {
    fn court(self, script: impl Into<Vec<Reply>>) -> (Court, Server) {
        let mut court = Court::new();
        let server = match self {
            Self::Anthropic => court.anthropic(script),
            Self::OpenAi => court.openai(script),
        };
        (court, server)
    }

    fn saying(self, text: &str) -> Reply {
        match self {
            Self::Anthropic => message(text, "end_turn"),
            Self::OpenAi => completion(json!({ "content": text }), "stop"),
        }
    }

    fn allow(self) -> Reply {
        self.saying(&allowing(&[WORDS]).to_string())
    }
}

fn case_in(request: &server::Request) -> Value {
    let last = request.body["messages"].as_array().unwrap().last().unwrap();
    assert_eq!(last["role"], "user");
    serde_json::from_str(last["content"].as_str().unwrap()).unwrap()
}

#[test]
fn an_allow_counts_only_for_supplied_ids_and_nothing_is_asked_twice() {
    for api in BOTH {
        for (answer, verdict) in answers() {
            let (court, server) = api.court([api.saying(&answer.to_string()), api.allow()]);
            assert_eq!(court.decide(), verdict);
            assert_eq!(server.requests().len(), 1);
        }
    }
}

#[test]
fn a_malformed_reply_is_no_verdict() {
    for api in BOTH {
        let prose = api.saying(&format!("Sure! {}", allowing(&[WORDS])));
        let partial = api.saying(r#"{"allow":true}"#);
        for reply in [prose, partial, api.saying(""), Reply::text(200, "<html>"), Reply::json(200, json!({}))] {
            api.court([reply]).0.assert_no_verdict("not a verdict");
        }
    }
    let api = Api::Anthropic;
    assert_eq!(api.court([api.saying(""), api.allow()]).0.decide(), allowed(&[WORDS]));
    assert_eq!(api.court([message("", "schema_enforcement_failed"), api.allow()]).0.decide(), allowed(&[WORDS]));
}

#[test]
fn a_local_server_gets_a_temperature_and_a_cap_only_when_they_are_set() {
    let (mut court, server) = Api::OpenAi.court([Api::OpenAi.allow()]);
    assert_eq!(court.decide(), allowed(&[WORDS]));
    court.configure("backend = 'openai'\nopenai = { model = 'local', temperature = 0, max_tokens = 300 }");
    assert_eq!(court.decide(), allowed(&[WORDS]));
    let sent = server.requests().into_iter().map(|sent| json!([sent.body["temperature"], sent.body["max_tokens"]]));
    assert_eq!(sent.collect::<Value>(), json!([[null, null], [0.0, 300]]));
}

#[test]
fn an_allow_from_a_reply_that_did_not_end_normally_is_no_verdict() {
    let allow = allowing(&[WORDS]).to_string();
    for reason in ["max_tokens", "refusal", "stop_sequence", "tool_use", "pause_turn"] {
        Api::Anthropic.court([message(&allow, reason)]).0.assert_no_verdict(reason);
    }
    for reason in ["length", "content_filter"] {
        Api::OpenAi.court([completion(json!({ "content": allow }), reason)]).0.assert_no_verdict(reason);
    }
    let declined = completion(json!({ "content": allow, "refusal": "I cannot." }), "stop");
    Api::OpenAi.court([declined]).0.assert_no_verdict("declined");
}

#[test]
fn a_rejected_request_is_not_repeated() {
    for api in BOTH {
        for status in [400, 401, 403, 404] {
            let (mut court, server) = api.court([error(status, &format!("{ANTHROPIC_KEY} {OPENAI_KEY}")), api.allow()]);
            court.set("ANTHROPIC_API_KEY", ANTHROPIC_KEY);
            court.set("OPENAI_API_KEY", OPENAI_KEY);
            court.assert_no_verdict(&format!("HTTP {status}"));
            assert_eq!(server.requests().len(), 1);
        }
    }
}

#[test]
fn a_busy_service_is_tried_twice_more() {
    for api in BOTH {
        for status in [429, 500, 503, 529] {
            let busy = error(status, "Busy").header("retry-after", "0");
            assert_eq!(api.court([busy.clone(), busy.clone(), api.allow()]).0.decide(), allowed(&[WORDS]));
            let (court, server) = api.court([busy]);
            court.assert_no_verdict(&format!("HTTP {status}, Busy"));
            assert_eq!(server.requests().len(), 3);
        }
        api.court([error(429, "Later").header("retry-after", "60"), api.allow()]).0.assert_no_verdict("HTTP 429");
    }
}

#[test]
fn a_lost_connection_is_tried_again_and_half_a_reply_never_counts() {
    for api in BOTH {
        assert_eq!(api.court([Reply::Dropped, api.allow()]).0.decide(), allowed(&[WORDS]));
        let Reply::Http(_, _, allow) = api.allow() else { unreachable!() };
        for reply in [Reply::Dropped, Reply::CutShort(allow)] {
            let (mut court, _) = api.court([reply]);
            court.hearing.deadline = Duration::from_secs(5);
            court.assert_no_verdict("lost the connection");
        }
    }
}

#[test]
fn a_slow_reply_ends_at_the_deadline() {
    for (api, reply) in [(Api::Anthropic, Reply::Silent), (Api::OpenAi, Reply::Silent), (Api::OpenAi, Reply::Trickle)] {
        let (mut court, _) = api.court([reply, api.allow()]);
        court.hearing.deadline = SHORT_DEADLINE;
        court.assert_no_verdict("timed out");
    }
}

#[test]
fn a_redirect_is_not_followed() {
    for api in BOTH {
        let elsewhere = Server::playing([api.allow()]);
        api.court([Reply::text(307, "").header("location", &elsewhere.url)]).0.assert_no_verdict("redirect");
        assert!(elsewhere.requests().is_empty());
    }
}

#[test]
fn a_prompt_that_does_not_fit_is_sent_once_more_without_its_background() {
    let llama = Reply::json(400, json!({ "error": { "type": "exceed_context_size_error" } }));
    let overflows = [
        (Api::Anthropic, error(400, "prompt is too long: 250000 tokens > 200000 maximum")),
        (Api::Anthropic, message("", "model_context_window_exceeded")),
        (Api::OpenAi, llama),
    ];
    for (api, overflow) in overflows {
        let (court, server) = api.court([overflow.clone(), api.allow()]);
        assert_eq!(court.decide(), allowed(&[WORDS]));
        let sent: Vec<_> = server.requests().iter().map(|sent| case_in(sent).get("background").is_some()).collect();
        assert_eq!(sent, [true, false]);
        api.court([overflow]).0.assert_no_verdict("too long");
    }
}

#[test]
fn evidence_is_never_cut_to_fit() {
    let (mut court, server) = Api::Anthropic.court([Api::Anthropic.allow()]);
    court.hearing.evidence[0].quote = "word ".repeat(130_000);
    court.assert_no_verdict("too long");
    assert!(server.requests().is_empty());
}

#[test]
fn an_allow_from_a_server_that_cut_the_prompt_is_no_verdict() {
    let decide = |prompt_tokens: u32| {
        let choice = json!({ "finish_reason": "stop", "message": { "content": allowing(&[WORDS]).to_string() } });
        let reply = Reply::json(200, json!({ "choices": [choice], "usage": { "prompt_tokens": prompt_tokens } }));
        let (mut court, _) = Api::OpenAi.court([reply]);
        court.hearing.evidence[0].quote = "word ".repeat(8000);
        court.decide()
    };
    assert!(decide(4096).unwrap_err().contains("too long"));
    assert_eq!(decide(9000), allowed(&[WORDS]));
}

#[test]
fn the_messages_api_request() {
    let (mut court, server) = Api::Anthropic.court([Api::Anthropic.allow()]);
    court.configure("anthropic.models.large = 'my-large'");
    for model in ["small", "medium", "large", "an-id"] {
        court.hearing.model = model.into();
        assert_eq!(court.decide(), allowed(&[WORDS]));
    }
    let sent = server.requests();
    let models: Vec<_> = sent.iter().map(|request| &request.body["model"]).collect();
    assert_eq!(models, ["claude-haiku-5-5", "claude-sonnet-5-5", "my-large", "an-id"]);
    assert_eq!(sent[0].path, "/v1/messages");
    assert_eq!(sent[0].header("x-api-key"), Some(ANTHROPIC_KEY));
    assert_eq!(sent[0].header("anthropic-version"), Some("2026-10-21"));
    let keys = |object: &Value| object.as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    assert_eq!(keys(&sent[0].body), ["model", "max_tokens", "system", "messages", "output_config"]);
    let properties = &sent[0].body["output_config"]["format"]["schema"]["properties"];
    assert_eq!(keys(properties), ["reason", "allow", "relied_on", "refusal"]);
    let case = case_in(&sent[0]);
    assert_eq!(case["rules"], court.hearing.rules);
    assert_eq!([&case["evidence"][0]["id"], &case["evidence"][1]["id"]], [WORDS, ANSWER]);
    assert_eq!(case["action"]["payload"]["text"], "Deploy finished.");
}

#[test]
fn the_openai_key_stays_with_its_own_server() {
    let (mut court, own) = Api::OpenAi.court([Api::OpenAi.allow()]);
    assert_eq!(court.decide(), allowed(&[WORDS]));
    assert_eq!(own.requests()[0].header("authorization").unwrap(), format!("Bearer {OPENAI_KEY}"));

    let other = Server::playing([Api::OpenAi.allow()]);
    court.settings.openai.base_url = Some(format!("{}/v1/", other.url));
    assert_eq!(court.decide(), allowed(&[WORDS]));
    court.settings.openai.api_key_env = Some("OTHER_KEY".into());
    court.assert_no_verdict("is not set");
    court.set("OTHER_KEY", "made-up-other-key");
    assert_eq!(court.decide(), allowed(&[WORDS]));

    let sent = other.requests();
    let keys: Vec<_> = sent.iter().map(|request| request.header("authorization")).collect();
    assert_eq!(keys, [None, Some("Bearer made-up-other-key")]);
    assert_eq!(sent[0].path, "/v1/chat/completions");
    assert_eq!(sent[0].body["model"], "local");
    assert_eq!(sent[0].body["response_format"]["json_schema"]["strict"], true);
}
