//! The judge: Jev answers first, and an LLM decides what Jev does not settle.
//!
//! Only a well-formed allow that cites supplied evidence becomes [`Verdict::Allow`]. Every failure is an `Err`.

mod answer;
mod anthropic;
mod claude;
mod environment;
mod jev;
mod openai;
mod prompt;
mod retry;
mod service;

use std::time::Duration;

use crate::syntax::judge::{Backend, JudgeSettings, Models, model_mistake};
use crate::ticket::verdict::{JudgeRequest, Verdict};
use answer::Answer;
use environment::Environment;
use prompt::Detail;
use retry::{Budget, Failure};

/// The most characters in an LLM's prompt: at about four to a token, less than any hosted model takes.
const LONGEST_PROMPT: usize = 600_000;

/// Kept back from Jev, so that a short deadline leaves the LLM something.
const LLM_RESERVE: Duration = Duration::from_millis(500);

trait Llm {
    /// One try, within `timeout`.
    fn ask(&self, case: &str, timeout: Duration) -> Result<Answer, Failure>;
}

/// `variable` reads the environment. An `Err` says why there is no verdict, as one printable line with no key in it.
pub fn decide(
    hearing: &JudgeRequest,
    settings: &JudgeSettings,
    variable: &dyn Fn(&str) -> Option<String>,
) -> Result<Verdict, String> {
    let nothing = Verdict::Nothing { refusal: String::new() };
    if hearing.evidence.is_empty() {
        return Ok(nothing);
    }
    let budget = Budget::starting_now(hearing.deadline);
    let environment = Environment::new(settings, variable);
    let backend = environment.backend()?;
    if backend == Backend::Off {
        return Err(TURNED_OFF.into());
    }

    let reserve = if hearing.llm { LLM_RESERVE } else { Duration::ZERO };
    match jev::settle(hearing, &environment, budget.left().saturating_sub(reserve)) {
        Ok(Some(id)) => Ok(Verdict::Allow { relied_on: vec![id] }),
        _ if hearing.llm => match ask_llm(backend, hearing, &environment, &budget) {
            Ok(answer) => Ok(answer.into_verdict(hearing, &environment)),
            Err(failure) => Err(environment.showable(&format!("{}: {failure}", name_of(backend)))),
        },
        Ok(None) => Ok(nothing),
        Err(failure) => Err(environment.showable(&format!("Jev: {failure}"))),
    }
}

/// The services that a hearing would reach, in order, with no request made. Empty when the judge is off.
pub fn services(settings: &JudgeSettings, variable: &dyn Fn(&str) -> Option<String>) -> Result<Vec<String>, String> {
    let environment = Environment::new(settings, variable);
    let backend = environment.backend()?;
    if backend == Backend::Off {
        return Ok(Vec::new());
    }
    connect(backend, "small", &environment).map_err(|failure| format!("{}: {failure}", name_of(backend)))?;
    let jev = jev::key(&environment).ok().map(|_| "Jev");
    Ok(jev.into_iter().chain([name_of(backend)]).map(String::from).collect())
}

const TURNED_OFF: &str = "the judge is turned off";

fn name_of(backend: Backend) -> &'static str {
    match backend {
        Backend::Anthropic => "the Messages API",
        Backend::OpenAi => "the OpenAI-compatible server",
        Backend::Claude => "claude -p",
        Backend::Off => "off",
    }
}

fn connect(backend: Backend, model: &str, environment: &Environment) -> Result<Box<dyn Llm>, Failure> {
    Ok(match backend {
        Backend::Anthropic => Box::new(anthropic::Anthropic::new(model, environment)?),
        Backend::OpenAi => Box::new(openai::OpenAi::new(model, environment)?),
        Backend::Claude => Box::new(claude::Claude::new(model, environment)?),
        Backend::Off => return Err(Failure::Final(TURNED_OFF.into())),
    })
}

fn ask_llm(
    backend: Backend,
    hearing: &JudgeRequest,
    environment: &Environment,
    budget: &Budget,
) -> Result<Answer, Failure> {
    let llm = connect(backend, &hearing.model, environment)?;
    let ask = |case: &str| {
        if case.chars().count() > LONGEST_PROMPT {
            return Err(Failure::TooLong);
        }
        retry::LLM.run(budget, |timeout| llm.ask(case, timeout))
    };
    let full = environment.without_keys(&prompt::case(hearing, Detail::Full));
    match ask(&full) {
        Err(Failure::TooLong) => {
            let brief = environment.without_keys(&prompt::case(hearing, Detail::Brief));
            if brief == full { Err(Failure::TooLong) } else { ask(&brief) }
        }
        outcome => outcome,
    }
}

/// The id that `model` stands for: a size is looked up in `models` and then in `defaults`, smallest first.
fn model_id(model: &str, models: &Models, defaults: [Option<&str>; 3]) -> Result<String, Failure> {
    let [small, medium, large] = defaults;
    let id = match model {
        "small" => models.small.as_deref().or(small),
        "medium" => models.medium.as_deref().or(medium),
        "large" => models.large.as_deref().or(large),
        id => Some(id),
    };
    let id = id.ok_or_else(|| Failure::Final(format!("`[settings.judge]` names no model for the size `{model}`")))?;
    model_mistake(id).map_or_else(|| Ok(id.to_owned()), |mistake| Err(Failure::Final(mistake)))
}
