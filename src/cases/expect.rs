//! Holding a decision to what a case expects.

use super::world::World;
use crate::eval::Decision;
use crate::event::Permission;
use crate::pattern::regex::{Mode, Regex};
use crate::syntax::case::{Case, Expectation};

/// The first thing that differs: what was expected, and what happened.
pub fn compare(step: &Case, decision: &Decision, world: &World) -> Option<(String, String)> {
    let reply = &decision.reply;
    let told = reply.told();
    let outcome = match reply.permission {
        Some(Permission::Block) => Expectation::Block,
        Some(Permission::Ask) => Expectation::Ask,
        Some(Permission::Allow) if step.expect == Some(Expectation::Allow) => Expectation::Allow,
        _ if reply.output.is_some() => Expectation::Redact,
        _ if reply.rewritten.is_some() => Expectation::Rewrite,
        Some(Permission::Allow) => Expectation::Allow,
        None if told.is_empty() => Expectation::Pass,
        None => Expectation::Warn,
    };
    let word = |expectation: Expectation| format!("{expectation:?}").to_lowercase();
    let happened = if told.is_empty() { word(outcome) } else { format!("{}: {told}", word(outcome)) };
    if let Some(expected) = step.expect.filter(|expected| *expected != outcome) {
        return Some((word(expected), happened));
    }
    // `^` and `$` fit the policy's own messages, whatever guidance stands around them.
    let mut messages = [&reply.reasons[..], &reply.context, &reply.notices].concat();
    messages.retain(|message| !decision.guidance.contains(message));
    let fits = |regex: Regex| regex.is_match(&told) || regex.is_match(&messages.join("\n"));
    let is_told = |text: &str| told.contains(text) || Regex::new(text, Mode::Exact).is_ok_and(fits);
    if let Some(message) = step.message.as_ref().filter(|message| !is_told(message)) {
        return Some((format!("a message with `{message}`"), happened));
    }
    let tickets = decision.tickets.iter().map(|used| {
        format!(
            "a {} ticket {} rule `{}`",
            used.ticket.kind,
            if used.minted { "minted by" } else { "found for" },
            used.ticket.rule
        )
    });
    let tickets = if decision.tickets.is_empty() {
        format!("no ticket; {happened}")
    } else {
        tickets.collect::<Vec<_>>().join(", ")
    };
    if let Some(rule) =
        step.rule.as_ref().filter(|rule| !decision.tickets.iter().any(|used| used.ticket.rule == **rule))
    {
        return Some((format!("a ticket of rule `{rule}`"), tickets));
    }
    if let Some(kind) =
        step.kind.as_ref().filter(|kind| !decision.tickets.iter().any(|used| used.ticket.kind == **kind))
    {
        return Some((format!("a {kind} ticket"), tickets));
    }
    if let Some(minted) = step.minted.filter(|minted| *minted != decision.tickets.iter().any(|used| used.minted)) {
        return Some((if minted { "a new ticket" } else { "no new ticket" }.to_owned(), tickets));
    }
    let judged = |asked: bool| if asked { "a call to the judge" } else { "no call to the judge" }.to_owned();
    if let Some(wanted) = step.judged.filter(|wanted| *wanted != world.judged.get()) {
        return Some((judged(wanted), judged(!wanted)));
    }
    let started: Vec<String> = decision.runs.iter().map(|run| run.invocation.shown.clone()).collect();
    if step.started.is_written() && step.started.to_vec() != started {
        return Some((format!("{:?} to be started", step.started.to_vec()), format!("{started:?}")));
    }
    let input = reply.rewritten.as_ref();
    let (field, wanted) = step
        .rewritten
        .iter()
        .flatten()
        .find(|(field, wanted)| input.and_then(|input| input.get(field)) != Some(wanted))?;
    Some((format!("`{field}` rewritten to {wanted}"), input.map_or(happened, ToString::to_string)))
}
