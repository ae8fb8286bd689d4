//! The judge's back ends against stand-ins. Every base URL is a loopback server, and every key is made up.

mod claude;
mod host;
mod jev;
mod live;
mod llm;
mod real_client;
pub mod server;
mod tls;

use std::collections::HashMap;
use std::time::Duration;

use capt_hook::judge::{self, Service};
use capt_hook::syntax::judge::JudgeSettings;
use capt_hook::ticket::verdict::{JudgeRequest, Verdict};
use capt_hook::ticket::{Action, Evidence, Place};
use serde_json::{Map, Value, json};

use crate::support::Sandbox;
use server::{Reply, Server};

const JEV_KEY: &str = "made-up-jev-key";
const ANTHROPIC_KEY: &str = "made-up-anthropic-key";
const OPENAI_KEY: &str = "made-up-openai-key";

const WORDS: &str = "words:1a2b3c4d5e6f";
const ANSWER: &str = "ask:toolu_01#0";

/// For a stand-in that never finishes.
const SHORT_DEADLINE: Duration = Duration::from_millis(1500);

/// A hearing and the whole world that the judge sees. Until a test says otherwise, every URL leads to `unused`.
struct Court {
    hearing: JudgeRequest,
    settings: JudgeSettings,
    variables: HashMap<&'static str, String>,
    sandbox: Sandbox,
    unused: Server,
}

impl Court {
    fn new() -> Self {
        let (sandbox, unused) = (Sandbox::new(), Server::playing([Reply::text(404, "")]));
        let mut variables = HashMap::from([
            ("HOME", sandbox.home.display().to_string()),
            // Only the sandbox, so that a real `claude` is never found.
            ("PATH", sandbox.bin.display().to_string()),
        ]);
        for name in ["TYPESAFE_BASE_URL", "ANTHROPIC_BASE_URL", "OPENAI_BASE_URL"] {
            variables.insert(name, unused.url.clone());
        }
        Self { hearing: hearing(), settings: JudgeSettings::default(), variables, sandbox, unused }
    }

    fn set(&mut self, name: &'static str, value: &str) {
        self.variables.insert(name, value.into());
    }

    fn configure(&mut self, settings: &str) {
        self.settings = toml::from_str(settings).unwrap();
    }

    fn jev(&mut self, script: impl Into<Vec<Reply>>) -> Server {
        self.serve(script, "TYPESAFE_BASE_URL", "TYPESAFE_API_KEY", JEV_KEY)
    }

    fn anthropic(&mut self, script: impl Into<Vec<Reply>>) -> Server {
        self.serve(script, "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", ANTHROPIC_KEY)
    }

    fn openai(&mut self, script: impl Into<Vec<Reply>>) -> Server {
        self.configure("backend = 'openai'\nopenai.model = 'local'");
        self.serve(script, "OPENAI_BASE_URL", "OPENAI_API_KEY", OPENAI_KEY)
    }

    fn serve(&mut self, script: impl Into<Vec<Reply>>, url: &'static str, key: &'static str, value: &str) -> Server {
        let server = Server::playing(script);
        self.set(url, &server.url);
        self.set(key, value);
        server
    }

    fn decide(&self) -> Result<Verdict, String> {
        let outcome = judge::decide(&self.hearing, &self.settings, &|name| self.variables.get(name).cloned());
        assert!(!format!("{outcome:?}").contains("made-up"), "a key is shown: {outcome:?}");
        assert!(self.unused.requests().is_empty(), "a request went to a service that was not chosen");
        outcome
    }

    #[track_caller]
    fn assert_no_verdict(&self, cause: &str) {
        let outcome = self.decide();
        assert!(outcome.as_ref().is_err_and(|said| said.contains(cause)), "wanted {cause:?}, got {outcome:?}");
    }
}

fn evidence(id: &str, source: &str, quote: &str, detail: &str) -> Evidence {
    Evidence { id: id.into(), source: source.into(), quote: quote.into(), said_at: None, detail: detail.into() }
}

fn hearing() -> JudgeRequest {
    JudgeRequest {
        rules: "Allow only if the user asked for a reply in this channel, or approved this text.".into(),
        action: Action {
            kind: "slack.reply".into(),
            place: Place(vec![("channel".into(), "C0123".into())]),
            payload: Map::from_iter([("text".into(), json!("Deploy finished."))]),
            summary: "reply in C0123".into(),
        },
        evidence: vec![
            evidence(WORDS, "prompt", "Tell C0123 when the deploy is over.", ""),
            evidence(ANSWER, "ask", "Send it", "Shall I send the reply?"),
        ],
        contexts: vec![("Transcript".into(), "The agent ran the deploy.".into())],
        llm: true,
        model: "small".into(),
        deadline: Duration::from_secs(20),
    }
}

fn allowing(ids: &[&str]) -> Value {
    json!({ "reason": "The user asked.", "allow": true, "relied_on": ids, "refusal": "" })
}

fn refusing(refusal: &str) -> Value {
    json!({ "reason": "The user did not ask.", "allow": false, "relied_on": [WORDS], "refusal": refusal })
}

fn allowed(ids: &[&str]) -> Result<Verdict, String> {
    Ok(Verdict::Allow { relied_on: ids.iter().map(|id| id.to_string()).collect() })
}

fn nothing(refusal: &str) -> Result<Verdict, String> {
    Ok(Verdict::Nothing { refusal: refusal.into() })
}

/// What any LLM might answer, and what that must come to.
fn answers() -> Vec<(Value, Result<Verdict, String>)> {
    let uncited = nothing("The judge cited none of the evidence.");
    vec![
        (allowing(&[ANSWER, WORDS]), allowed(&[ANSWER, WORDS])),
        (allowing(&["words:invented", WORDS, WORDS]), allowed(&[WORDS])),
        (allowing(&[]), uncited.clone()),
        (allowing(&["words:invented", "1a2b3c4d5e6f", "`ask:toolu_01#0`", "WORDS:1A2B3C4D5E6F", ""]), uncited),
        (refusing("You named\nanother \x1b[2Jchannel."), nothing("You named another \\u{1b}[2Jchannel.")),
    ]
}

fn message(text: &str, stop_reason: &str) -> Reply {
    let thinking = json!({ "type": "thinking", "thinking": "", "text": allowing(&[ANSWER]).to_string() });
    Reply::json(200, json!({ "stop_reason": stop_reason, "content": [thinking, { "type": "text", "text": text }] }))
}

fn error(status: u16, message: &str) -> Reply {
    Reply::json(status, json!({ "error": { "message": message } }))
}

#[test]
fn with_no_evidence_nothing_is_sent() {
    let mut court = Court::new();
    court.set("TYPESAFE_API_KEY", JEV_KEY);
    court.set("ANTHROPIC_API_KEY", ANTHROPIC_KEY);
    court.hearing.evidence.clear();
    assert_eq!(court.decide(), nothing(""));
}

#[test]
fn off_or_a_misspelt_choice_sends_nothing_even_to_jev() {
    let mut court = Court::new();
    court.set("TYPESAFE_API_KEY", JEV_KEY);
    court.set("ANTHROPIC_API_KEY", ANTHROPIC_KEY);
    court.configure("backend = 'off'");
    court.assert_no_verdict("turned off");
    court.configure("backend = 'anthropic'");
    court.set("CAPT_HOOK_JUDGE", "off");
    court.assert_no_verdict("turned off");
    court.set("CAPT_HOOK_JUDGE", "of");
    court.assert_no_verdict("CAPT_HOOK_JUDGE must be");
}

fn route(court: &Court) -> Vec<Service> {
    judge::route(&court.settings, &|name| court.variables.get(name).cloned()).unwrap()
}

#[test]
fn the_default_follows_the_keys() {
    let mut court = Court::new();
    court.sandbox.stand_in("claude", "");
    court.set("OPENAI_API_KEY", OPENAI_KEY);
    court.set("ANTHROPIC_API_KEY", " ");
    assert_eq!(route(&court), [Service::Claude]);
    court.set("ANTHROPIC_API_KEY", ANTHROPIC_KEY);
    court.set("TYPESAFE_API_KEY", JEV_KEY);
    court.set("CLAUDE_CODE_USE_BEDROCK", "0");
    assert_eq!(route(&court), [Service::Jev, Service::Anthropic]);
    court.set("ANTHROPIC_DEFAULT_HAIKU_MODEL", "our-haiku");
    assert_eq!(route(&court), [Service::Jev, Service::Claude]);
    court.configure("backend = 'claude'\njev.enabled = false");
    assert_eq!(route(&court), [Service::Claude]);
}

#[test]
fn a_stray_key_sends_nothing_past_a_cloud_provider_or_a_gateway() {
    let clouds = ["CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"];
    for set_up in clouds.into_iter().chain(["ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_CUSTOM_HEADERS"]) {
        let mut court = Court::new();
        court.sandbox.stand_in("claude", "echo asked >&2; exit 1");
        court.set("ANTHROPIC_API_KEY", ANTHROPIC_KEY);
        court.set("TYPESAFE_API_KEY", JEV_KEY);
        court.set(set_up, "1");
        court.assert_no_verdict("claude -p: exit status 1, asked");
        court.configure("backend = 'anthropic'\njev.enabled = true");
        assert_eq!(route(&court), [Service::Jev, Service::Anthropic]);
    }
}

#[test]
fn no_service_is_sent_the_users_other_secrets() {
    let mut court = Court::new();
    let jev = court.jev([error(422, "no")]);
    let anthropic = court.anthropic([message(&allowing(&[WORDS]).to_string(), "end_turn")]);
    let text = "Deploy with mysql -phunter2 now";
    let request = &mut court.hearing;
    request.evidence[0] = evidence(WORDS, "prompt", text, text);
    request.action.summary = text.into();
    request.action.place.0[0].1 = text.into();
    request.action.payload.extend([("text".into(), json!([text])), ("password".into(), json!("hunter2"))]);
    request.contexts[0].1 = text.into();
    assert_eq!(court.decide(), allowed(&[WORDS]));
    for server in [jev, anthropic] {
        let sent = format!("{:?}", server.requests());
        assert!(sent.contains("mysql -pMASKED now") && !sent.contains("hunter2"), "{sent}");
    }
}

#[test]
fn a_chosen_back_end_that_is_not_set_up_says_what_it_lacks() {
    let mut court = Court::new();
    court.assert_no_verdict("claude -p: not installed");
    court.set("CAPT_HOOK_JUDGE", "anthropic");
    court.assert_no_verdict("ANTHROPIC_API_KEY is not set");
    court.set("CAPT_HOOK_JUDGE", "openai");
    court.assert_no_verdict("names no model for the size `small`");
    court.variables.remove("OPENAI_BASE_URL");
    court.assert_no_verdict("set `openai.base_url`");
}

#[test]
fn each_key_reaches_only_its_own_service_even_from_a_transcript() {
    let mut court = Court::new();
    let jev = court.jev([error(422, "no")]);
    let anthropic = court.anthropic([message(&refusing(ANTHROPIC_KEY).to_string(), "end_turn")]);
    court.set("OPENAI_API_KEY", OPENAI_KEY);
    court.hearing.evidence[0].quote = format!("My keys are {JEV_KEY}, {ANTHROPIC_KEY} and {OPENAI_KEY}.");
    assert_eq!(court.decide(), nothing("(key hidden)"));
    for (server, own) in [(jev, JEV_KEY), (anthropic, ANTHROPIC_KEY)] {
        let sent = format!("{:?}", server.requests());
        assert!(sent.contains(own) && sent.matches("made-up").count() == 1, "{sent}");
    }
}
