//! The judge: Jev answers first, and an LLM decides what Jev does not settle.
//!
//! Only a well-formed allow that cites supplied evidence becomes [`Verdict::Allow`]. Every failure is an `Err`.

mod answer;
mod anthropic;
mod claude;
mod endpoint;
mod environment;
mod error;
mod jev;
mod llm;
mod openai;
mod prompt;
mod retry;

use std::time::Duration;

use crate::secret::{mask_prose, mask_prose_value};
use crate::syntax::judge::{Backend, JudgeSettings};
use crate::ticket::verdict::{JudgeRequest, Verdict};
use answer::Answer;
use environment::{CHOICE, Environment};
pub use error::JudgeError;
use llm::Llm;
use prompt::Detail;
use retry::Deadline;

/// The most characters in an LLM's prompt: at about four to a token, less than any hosted model takes.
const LONGEST_PROMPT: usize = 600_000;

/// Kept back from Jev, so that a short deadline leaves the LLM something.
const LLM_RESERVE: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Service {
    Jev,
    Anthropic,
    OpenAi,
    Claude,
}

impl Service {
    pub fn name(self) -> &'static str {
        match self {
            Self::Jev => "Jev",
            Self::Anthropic => "the Messages API",
            Self::OpenAi => "the OpenAI-compatible server",
            Self::Claude => "claude -p",
        }
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoVerdict {
    #[error("the judge is turned off")]
    TurnedOff,
    /// A guess could send the user's words to a service that they meant to avoid.
    #[error("{CHOICE} must be anthropic, openai, claude or off")]
    UnknownChoice,
    #[error("{}: {error}", service.name())]
    Failed { service: Service, error: JudgeError },
}

/// `variable` reads the environment. An `Err` says why there is no verdict, as one printable line with no key in it.
pub fn decide(
    request: &JudgeRequest,
    settings: &JudgeSettings,
    variable: &dyn Fn(&str) -> Option<String>,
) -> Result<Verdict, String> {
    if request.evidence.is_empty() {
        return Ok(Verdict::Nothing { refusal: String::new() });
    }
    let environment = Environment::new(settings, variable);
    ask(&without_secrets(request), &environment).map_err(|error| environment.showable(&error.to_string()))
}

/// The services that a request would reach, in order, with none of them asked.
pub fn route(settings: &JudgeSettings, variable: &dyn Fn(&str) -> Option<String>) -> Result<Vec<Service>, NoVerdict> {
    let environment = Environment::new(settings, variable);
    let service = chosen_llm(&environment)?;
    connect(service, "small", &environment).map_err(|error| NoVerdict::Failed { service, error })?;
    Ok(if jev::key(&environment).is_ok() { vec![Service::Jev, service] } else { vec![service] })
}

fn ask(request: &JudgeRequest, environment: &Environment) -> Result<Verdict, NoVerdict> {
    let deadline = Deadline::starting_now(request.deadline);
    let service = chosen_llm(environment)?;
    let reserve = if request.llm { LLM_RESERVE } else { Duration::ZERO };
    match jev::settle(request, environment, deadline.left().saturating_sub(reserve)) {
        Ok(Some(id)) => Ok(Verdict::Allow { relied_on: vec![id] }),
        _ if request.llm => match ask_llm(service, request, environment, &deadline) {
            Ok(answer) => Ok(answer.into_verdict(request, environment)),
            Err(error) => Err(NoVerdict::Failed { service, error }),
        },
        Ok(None) => Ok(Verdict::Nothing { refusal: String::new() }),
        Err(error) => Err(NoVerdict::Failed { service: Service::Jev, error }),
    }
}

/// Everything that the user, the agent or a lookup wrote is masked. The policy's rules and the ids are not.
fn without_secrets(request: &JudgeRequest) -> JudgeRequest {
    let mut request = request.clone();
    let mut texts = vec![&mut request.action.summary];
    texts.extend(request.action.place.0.iter_mut().map(|(_, value)| value));
    texts.extend(request.evidence.iter_mut().flat_map(|item| [&mut item.quote, &mut item.detail]));
    texts.extend(request.contexts.iter_mut().map(|(_, text)| text));
    for text in texts {
        *text = mask_prose(text);
    }
    let mut payload = std::mem::take(&mut request.action.payload).into();
    mask_prose_value(&mut payload);
    if let serde_json::Value::Object(payload) = payload {
        request.action.payload = payload;
    }
    request
}

fn chosen_llm(environment: &Environment) -> Result<Service, NoVerdict> {
    match environment.backend().ok_or(NoVerdict::UnknownChoice)? {
        Backend::Anthropic => Ok(Service::Anthropic),
        Backend::OpenAi => Ok(Service::OpenAi),
        Backend::Claude => Ok(Service::Claude),
        Backend::Off => Err(NoVerdict::TurnedOff),
    }
}

fn connect(service: Service, model: &str, environment: &Environment) -> Result<Box<dyn Llm>, JudgeError> {
    Ok(match service {
        Service::Anthropic => Box::new(anthropic::Anthropic::new(model, environment)?),
        Service::OpenAi => Box::new(openai::OpenAi::new(model, environment)?),
        Service::Claude => Box::new(claude::Claude::new(model, environment)?),
        Service::Jev => return Err(JudgeError::Final("it is no LLM".into())),
    })
}

fn ask_llm(
    service: Service,
    request: &JudgeRequest,
    environment: &Environment,
    deadline: &Deadline,
) -> Result<Answer, JudgeError> {
    let llm = connect(service, &request.model, environment)?;
    let ask = |case: &str| {
        if case.chars().count() > LONGEST_PROMPT {
            return Err(JudgeError::TooLong);
        }
        retry::LLM.run(deadline, |timeout| llm.ask(case, timeout))
    };
    let full = environment.without_keys(&prompt::case(request, Detail::Full));
    match ask(&full) {
        Err(JudgeError::TooLong) => {
            let brief = environment.without_keys(&prompt::case(request, Detail::Brief));
            if brief == full { Err(JudgeError::TooLong) } else { ask(&brief) }
        }
        outcome => outcome,
    }
}
