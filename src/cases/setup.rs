//! Turning a written step into additions to the world.

use std::path::Path;

use chrono::{DateTime, TimeDelta, Utc};

use super::disk::{HOME, PROJECT};
use super::event::names_call;
use super::world::World;
use crate::client::claude::transcript::{ClaudeHistory, Session};
use crate::eval::Decision;
use crate::event::{Client, Event, EventKind};
use crate::history::{Answer, Choice, Outcome, PastCall, Ruling};
use crate::pattern::path::normalize;
use crate::syntax::Short;
use crate::syntax::case::{CallOutcome, Case, EarlierCall, GivenAnswer, GivenRuling, ProgramStub, SeededTicket};
use crate::ticket::{Action, Change, Owner, Reach, Ticket};
use crate::value::duration;

fn time(text: Option<&String>) -> Option<DateTime<Utc>> {
    text.and_then(|text| DateTime::parse_from_rfc3339(text).ok()).map(|time| time.to_utc())
}

pub fn prepare(world: &mut World, step: &Case, event: &Event, folder: &Path) -> Result<(), String> {
    if let Some(name) = &step.transcript {
        let transcript = folder.join(name);
        std::fs::metadata(&transcript).map_err(|error| format!("transcript {}: {error}", transcript.display()))?;
        let agent = event.subagent().map(str::to_owned);
        world.recorded = Some(match event.client {
            Client::Claude => {
                Box::new(ClaudeHistory::new(Session { transcript, agent, end: Some(u64::MAX), ..Session::default() }))
            }
            other => other.history_in(&transcript)?,
        });
        world.clock = Utc::now();
    }
    world.clock += step.wait.as_deref().map(duration::parse).transpose()?.unwrap_or_default();
    let now = time(step.now.as_ref());
    if let Some(now) = now {
        world.clock = now - TimeDelta::seconds(1);
    }
    let began = *world.began.get_or_insert(world.clock);
    world.script.set_started(began);
    world.script.set_agent(event.subagent().map(str::to_owned));
    for line in step.said.iter() {
        let (agent, user) = match line {
            Short::Text(text) => (None, Some(text)),
            Short::Full(line) => (line.agent.as_ref(), line.user.as_ref()),
        };
        let at = world.tick();
        if let Some(text) = agent {
            world.script.push_agent(text, at);
        }
        if let Some(text) = user {
            world.script.push_said(text, at);
        }
    }
    for given in step.answers.iter() {
        add_answer(world, given);
    }
    for call in step.touches.iter() {
        match call {
            Short::Text(command) => {
                add_touch(world, &EarlierCall { command: Some(command.clone()), ..EarlierCall::default() })
            }
            Short::Full(call) => add_touch(world, call),
        }
    }
    if step.rulings.is_written() {
        world.rulings = (1..).zip(step.rulings.iter()).map(|(number, given)| ruling(number, given, began)).collect();
    }
    for seeded in step.tickets.iter() {
        add_ticket(world, seeded, event, began);
    }
    add_stubs(world, step);
    world.clock = now.unwrap_or_else(|| world.tick());
    Ok(())
}

fn add_stubs(world: &mut World, step: &Case) {
    world.programs.extend(step.programs.iter().map(|(start, stub)| match stub {
        Short::Text(stdout) => (start.to_owned(), ProgramStub { stdout: stdout.clone(), ..ProgramStub::default() }),
        Short::Full(stub) => (start.to_owned(), stub.clone()),
    }));
    world.mounts.extend(step.mounts.clone());
    world.afresh = step.afresh.clone();
    world.unreadable = step.unreadable.to_vec();
    world.processes.extend(step.processes.clone());
    world.terminals.extend(step.terminals.clone());
    world.disk.files.extend(step.files.iter().map(|(path, text)| (normalize(path, PROJECT, HOME), text.clone())));
    world.variables.extend(step.env.iter().map(|(name, value)| (name.to_owned(), value.clone())));
    world.skip_permissions = step.skip_permissions.unwrap_or(world.skip_permissions);
    world.attended = step.attended.unwrap_or(world.attended);
    world.verdict = step.judge.clone().or(world.verdict.take());
    world.judged.set(false);
}

fn add_answer(world: &mut World, given: &GivenAnswer) {
    let labels = if given.options.is_written() { given.options.to_vec() } else { vec!["Yes".into(), "No".into()] };
    let options = labels.into_iter().map(|label| Choice { label, description: String::new() }).collect();
    let picked = given.chosen.to_vec().join(", ");
    let (answer, notes) =
        if picked.is_empty() { (given.typed.as_str(), "") } else { (picked.as_str(), given.typed.as_str()) };
    let (id, at) = (format!("ask:{}#0", world.next_call()), world.tick());
    world.script.push_answer(Answer::new(id, "ask", Some(at), &given.question, options, answer, notes));
}

fn outcome(written: Option<CallOutcome>) -> Outcome {
    match written {
        None | Some(CallOutcome::Succeeded) => Outcome::Succeeded,
        Some(CallOutcome::Failed) => Outcome::Failed,
        Some(CallOutcome::Rejected) => Outcome::Rejected,
    }
}

fn add_touch(world: &mut World, call: &EarlierCall) {
    let mut input = call.input.clone();
    input.extend(call.command.as_ref().map(|command| ("command".to_owned(), command.as_str().into())));
    let (id, at) = (world.next_call(), Some(world.tick()));
    world.script.push_touch(PastCall {
        id,
        tool: call.tool.clone().unwrap_or_else(|| "Bash".to_owned()),
        input: input.into(),
        result_text: call.result.clone(),
        response: call.response.clone().unwrap_or_default(),
        outcome: outcome(call.outcome),
        cwd: PROJECT.to_owned(),
        agent: call.agent_id.clone(),
        started: at,
        finished: at,
    });
}

fn ruling(number: u32, given: &Short<GivenRuling>, began: DateTime<Utc>) -> Ruling {
    let given = match given {
        Short::Text(body) => &GivenRuling { body: body.clone(), ..GivenRuling::default() },
        Short::Full(given) => given,
    };
    Ruling {
        id: given.id.clone().unwrap_or_else(|| format!("{number:07}")),
        title: given.title.clone(),
        body: given.body.clone(),
        tags: given.tags.to_vec(),
        updated_at: time(given.updated_at.as_ref()).unwrap_or(began - TimeDelta::days(1)),
    }
}

fn add_ticket(world: &mut World, seeded: &SeededTicket, event: &Event, began: DateTime<Utc>) {
    let place = seeded.place.iter().map(|(key, value)| (key.to_owned(), value.clone())).collect();
    let action = Action { place, payload: seeded.payload.clone().unwrap_or_default(), ..Action::default() };
    let is_bound = seeded.payload.is_some() || seeded.fingerprint.is_some();
    let reach = seeded.reach.unwrap_or(if is_bound { Reach::Once } else { Reach::Place });
    let ticket = Ticket {
        id: seeded.id.clone().unwrap_or_else(|| world.next_ticket_id()),
        kind: seeded.kind.clone(),
        tree: seeded.tree.as_deref().or(event.session()).unwrap_or_default().to_owned(),
        fingerprint: (reach == Reach::Once).then(|| seeded.fingerprint.clone().unwrap_or_else(|| action.fingerprint())),
        place: action.place,
        reach,
        rule: seeded.rule.clone().unwrap_or_else(|| "seed".to_owned()),
        evidence: Vec::new(),
        author: seeded.author.clone().unwrap_or_else(|| "test".to_owned()),
        created: time(seeded.created.as_ref()).unwrap_or(began),
        expires: time(seeded.expires.as_ref()),
        revoked: time(seeded.revoked.as_ref()),
        owner: Owner::Everyone,
    };
    world.ledger.get_mut().insert(ticket);
}

/// Puts the step's own prompt or call into the history that later steps see.
pub fn conclude(world: &mut World, step: &Case, event: &Event, decision: &Decision) {
    if let Some(prompt) = event.text("prompt").filter(|_| event.kind == EventKind::UserPromptSubmit) {
        let at = world.tick();
        world.script.push_said(prompt, at);
    }
    let is_new_call = event.kind == EventKind::PreToolUse || event.kind == EventKind::PostToolUse && names_call(step);
    let Some((tool, id)) = event.tool().zip(event.call_id()).filter(|_| is_new_call) else { return };
    let outcome = if decision.reply.is_blocked() { Outcome::NeverRan } else { outcome(step.outcome) };
    if outcome == Outcome::Failed {
        let _ = world.ledger.get_mut().apply(&[Change::CallFailed { call: id.to_owned() }]);
    }
    let at = Some(world.tick());
    world.script.push_touch(PastCall {
        id: id.to_owned(),
        tool: tool.to_owned(),
        input: decision.reply.rewritten.clone().unwrap_or_else(|| event.raw_input().clone()),
        response: step.payload.get("tool_response").cloned().unwrap_or_default(),
        outcome,
        cwd: event.cwd().unwrap_or(PROJECT).to_owned(),
        agent: event.subagent().map(str::to_owned),
        started: at,
        finished: at,
        ..PastCall::default()
    });
}
