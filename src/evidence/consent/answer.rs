//! Whether an answer says yes, and whether what it says yes to is the action.

use super::asking::{Reader, Voice};
use super::doubt::{Doubt, puts_off, unhedged};
use super::elsewhere::{leads_out_of_the_conversation, quotes_another_text};
use super::lexicon::*;
use super::message::{Clause, Link, Message};
use super::take_back::falls_to_someone_else;
use super::tokens::{Kind, Token, skip, strip, tails};
use super::topic::{Topic, is_command, starts_with_verb};
use crate::evidence::{Answer, Choice};
use crate::pattern::inflection::Form;
use crate::pattern::matcher::{Matcher, Role};
use crate::pattern::words;

/// A reply in chat that is longer than this many words is not an answer to the question alone.
const SHORT_REPLY: usize = 20;

/// Fails unless the picks and the typed words together are a yes.
pub fn approval(answer: &Answer, topic: &Topic) -> Result<(), Doubt> {
    let mut picked = false;
    for label in &answer.chosen {
        let position = answer.options.iter().position(|option| option.label == *label);
        let description = position.and_then(|at| answer.options.get(at)).map_or("", |option| &option.description);
        picked |= option_approves(label, description, position.is_none_or(|at| at + 1 == answer.options.len()), topic)?;
    }
    Doubt::NoApproval.when(!answer.chosen.is_empty() && !picked)?;
    // The number that picked an option says nothing more.
    let number = |character: char| picked && character.is_ascii_digit();
    reply_approves(&topic.read(answer.typed.trim_start_matches(number)), picked, &answer.question, topic)
}

/// Fails on a refusal; `false` for a label that is neither that nor a yes.
fn option_approves(label: &str, description: &str, is_last: bool, topic: &Topic) -> Result<bool, Doubt> {
    let shows_it = topic.is_shown_in(description);
    let (label, description) = (topic.read(label), topic.read(description));
    label.clauses.iter().try_for_each(|clause| unreserved(clause, topic))?;
    Doubt::PutOff.when(description.clauses.first().is_some_and(|clause| puts_off(&clause.tokens)))?;
    let Some(first) = label.clauses.first() else { return Ok(false) };
    let agrees = ASSENT.starts(&first.tokens) || NODS.starts(&first.tokens);
    let other_verb = label.clauses.iter().any(|clause| starts_with_verb(clause.body()))
        && !label.clauses.iter().any(|clause| acts(clause.body(), topic));
    if (agrees && !other_verb) || label.clauses.iter().any(|clause| acts(clause.body(), topic)) {
        return Ok(true);
    }
    // A label such as "In thread" picks a way to do it. By custom the way out comes last.
    description.clauses.iter().try_for_each(|clause| unreserved(clause, topic))?;
    let names_it = first.tokens.iter().any(|token| token.role.is_some());
    let described = description.clauses.first().is_some_and(|clause| {
        acts(clause.body(), topic)
            || topic.verb_at(clause.body(), Form::S).is_some()
            || clause.tokens.iter().any(|token| token.role.is_some())
    });
    let is_a_way = ADDRESS.starts(&first.tokens) || described || shows_it;
    Ok(!(other_verb && topic.is_known()) && (names_it || (!is_last && (is_a_way || other_verb))))
}

/// Whether the words start with the action's verb, or with a verb for doing anything.
fn acts(body: &[Token], topic: &Topic) -> bool {
    let body = if topic.owns(body) { body } else { strip(body, &[&TOOLS]) };
    topic.owns(body) || topic.verb_at(body, Form::Base).is_some() || GO.starts(body)
}

/// Fails on any refusal, delay, condition, question or wish for a change.
fn unreserved(clause: &Clause, topic: &Topic) -> Result<(), Doubt> {
    let tokens = strip(&clause.tokens, &[&ASSENT]);
    let stops = tails(tokens).any(|tail| STOPPING.starts(tail) && !topic.owns(tail) && !KEEPING_ON.starts(tail));
    Doubt::Refused.when(
        stops || NEGATION.within(tokens) || TAKE_BACK.within(tokens) || DROPPING.within(tokens) || FAULT.within(tokens),
    )?;
    unhedged(tokens)?;
    Doubt::PutOff.when(tokens.iter().any(|token| token.is("first")) || SELF.within(tokens))?;
    Doubt::Refused.when(falls_to_someone_else(clause, topic))?;
    Doubt::Question.when(clause.question || ASKING.starts(tokens))?;
    Doubt::Qualified.when(CHANGE.within(tokens) || matches!(clause.link, Link::But | Link::Or))
}

/// Typed words must hold a yes, unless a pick gave it, and nothing that could be more than a remark.
fn reply_approves(reply: &Message, picked: bool, question: &str, topic: &Topic) -> Result<(), Doubt> {
    reply.clauses.iter().try_for_each(|clause| unreserved(clause, topic))?;
    Doubt::NoApproval.when(!reply.borrowed.is_empty())?;
    if picked && only_compliments(reply) {
        return Ok(());
    }
    let question = topic.read(question);
    let asked =
        |token: &Token| question.clauses.iter().flat_map(|clause| &clause.tokens).any(|word| word.is(&token.text));
    let (mut agreed, mut nodded) = (picked, false);
    for clause in &reply.clauses {
        let body = clause.body();
        let acting = acts(body, topic);
        let mut rest = skip(body, usize::from(acting));
        // Words from the question only repeat it.
        while let Some(first) = rest.first() {
            let harmless = [&ASSENT, &NODS, &PRAISE, &EMPTY].iter().filter_map(|list| list.prefix(rest)).max();
            let repeats = first.role.is_some() || (acting && first.kind == Kind::Word && asked(first));
            let Some(length) = harmless.or(repeats.then_some(1)) else { break };
            rest = skip(rest, length);
        }
        let opening = clause.tokens.get(..clause.tokens.len() - body.len()).unwrap_or_default();
        if rest.is_empty() {
            agreed |= acting || ASSENT.within(opening) || ASSENT.ends(body);
            nodded |=
                NODS.within(opening) && strip(body, &[&THANKS]).is_empty() || NODS.ends(body) && PRONOUNS.starts(body);
        } else {
            let adds = matches!(clause.link, Link::And | Link::Then | Link::So)
                || opening.iter().any(|token| token.is("also"));
            let remarks = clause.is_statement() && !WISHES.within(&clause.tokens);
            let is_next_step = clause.link == Link::Then;
            Doubt::Qualified
                .when(topic.is_speech() && !is_next_step && EMBELLISHING.starts(body) && !CODE.within(body))?;
            Doubt::NoApproval.when(!agreed || (acting && !is_next_step) || !(adds || remarks))?;
        }
    }
    Doubt::NoApproval.when(!agreed && !nodded)
}

/// "Nice, short and clear." Without the "nice", the same words may be asking for that.
fn only_compliments(note: &Message) -> bool {
    let praises = |clause: &Clause| strip(&clause.tokens, &[&NODS, &THANKS, &COMPLIMENTS]).is_empty();
    let pleads = |clause: &Clause| clause.tokens.iter().any(|token| token.is("please"));
    let applauds = |clause: &Clause| matches!(clause.tokens.as_slice(), [word] if word.is_in(&APPLAUSE));
    note.clauses.first().is_some_and(applauds) && note.clauses.iter().all(|clause| praises(clause) && !pleads(clause))
}

/// Fails unless the approved thing is what the pattern describes.
pub fn concerns(answer: &Answer, pattern: &Matcher, topic: &Topic) -> Result<(), Doubt> {
    let text_of = |option: &Choice| format!("{}\n{}", option.label, option.description);
    let (chosen, others): (Vec<&Choice>, Vec<&Choice>) =
        answer.options.iter().partition(|option| answer.chosen.contains(&option.label));
    let picked =
        chosen.iter().map(|option| text_of(option)).chain([answer.typed.clone()]).collect::<Vec<_>>().join("\n");
    // A board's detail starts with the card that the question stands on.
    let card = answer.evidence.detail.split("question: ").next().unwrap_or_default();
    Doubt::OtherOption.when(!pattern.is_match(&format!("{card}\n{}\n{picked}", answer.question)))?;
    let approved = format!("{}\n{picked}", answer.question);
    let passed_over = others.iter().any(|option| topic.is_shown_in(&text_of(option))) && !topic.is_shown_in(&approved);
    Doubt::OtherText.when(quotes_another_text(&approved, topic) || (topic.is_speech() && passed_over))?;
    let offers_it = |option: &&Choice| option_approves(&option.label, &option.description, false, topic) == Ok(true);
    let names = || pattern.names.iter().flatten().copied().chain(pattern.holds);
    let only_there =
        |option: &Choice| names().any(|name| words::names(&text_of(option), name) && !words::names(&picked, name));
    Doubt::OtherOption.when(others.iter().copied().filter(offers_it).any(only_there))?;

    let question = topic.read(&answer.question);
    let asked = match question.clauses.iter().rposition(|clause| clause.question) {
        Some(last) => question.slice(question.sentence_of(last)),
        None => &question.clauses,
    };
    let labels = topic.read(&format!("{}\n{}", answer.chosen.join("\n"), answer.typed));
    let own_verb = |body: &[Token]| topic.owns(strip(body, &[&TOOLS])) || topic.verb_at(body, Form::Base).is_some();
    if labels.clauses.iter().any(|clause| own_verb(clause.body())) {
        // "Push to dev" does not approve the push to main that the question also spoke of.
        let is_other_place = |next: &Token| {
            next.role.is_none()
                && !next.capitalised
                && ![&EMPTY, &REMOTES, &AUDIENCE].iter().any(|list| next.is_in(list))
        };
        let leads_away = |tail: &[Token]| matches!(tail, [to, next, ..] if to.is("to") && is_other_place(next));
        let is_asked = |word: &Token| asked.iter().flat_map(|clause| &clause.tokens).any(|other| other.is(&word.text));
        let is_detour = |body: &[Token]| {
            body.first().is_some_and(|verb| {
                verb.is_in(&DETOURS) && !is_asked(verb) && topic.venue.is_some_and(|venue| !venue.ends_with("mail"))
            }) || leads_out_of_the_conversation(body, topic)
        };
        Doubt::OtherPlace
            .when(labels.clauses.iter().any(|clause| own_verb(clause.body()) && is_detour(clause.body())))?;
        let elsewhere = |clause: &Clause| !clause.is_statement() && tails(&clause.tokens).any(leads_away);
        return Doubt::OtherOption.when(labels.clauses.iter().any(elsewhere) && !pattern.is_match(&picked));
    }
    // A bare yes means whatever the question meant.
    for clause in asked {
        let body = offered(clause);
        let stops = tails(body).any(|tail| STOPPING.starts(tail) && !topic.owns(tail));
        Doubt::OtherQuestion
            .when(stops || unhedged(body).is_err() || (clause.link == Link::Or && answer.chosen.is_empty()))?;
    }
    let picks_it = !pattern.matches_anything() && pattern.is_match(&picked);
    let offered_it = asked.iter().any(|clause| own_verb(offered(clause)) || GO.starts(offered(clause)));
    let described = chosen.iter().any(|option| {
        let description = topic.read(&option.description);
        let is_own = |body: &[Token]| own_verb(body) || topic.verb_at(body, Form::S).is_some();
        description.clauses.first().is_some_and(|clause| is_own(clause.body()))
    });
    let only_points = |body: &[Token]| {
        let is_pointer = |first: &Token| first.role.is_some() || first.kind != Kind::Word || first.is_in(&ASKING);
        strip(body, &[&EMPTY]).first().is_none_or(is_pointer) || ADDRESS.starts(body) || topic.is_offered_in(body)
    };
    // 'Is "Done." right for C042?' shows the text and asks only for approval.
    let shows_text = topic.is_speech()
        && topic.is_shown_in(&answer.question)
        && asked.iter().any(|clause| NODS.within(&clause.tokens) || ASSENT.within(&clause.tokens))
        && !asked.iter().any(|clause| is_command(offered(clause)));
    let about_something_else =
        !described && !shows_text && asked.first().is_some_and(|clause| !only_points(offered(clause)));
    Doubt::OtherQuestion
        .when(topic.is_known() && !pattern.matches_anything() && !picks_it && !offered_it && about_something_else)
}

fn offered(clause: &Clause) -> &[Token] {
    strip(&clause.tokens, &[&OFFERS, &OPENERS, &ASSENT, &NODS])
}

/// The question that ends the agent's message, as a range of clauses, when it is the only one there.
pub fn closing_question(agent: &Message) -> Option<std::ops::Range<usize>> {
    let last = agent.clauses.len().checked_sub(1)?;
    let ends_message =
        agent.borrowed.iter().all(|borrowed| agent.span(last).is_some_and(|span| borrowed.end <= span.start));
    (agent.clauses.get(last)?.question && ends_message).then(|| agent.sentence_of(last))
}

pub fn is_short(reply: &str) -> bool {
    reply.split_whitespace().nth(SHORT_REPLY).is_none()
}

/// Fails unless the agent's message ends by offering what the pattern describes, and the reply is a yes.
pub fn chat_approval(agent: &str, reply: &str, pattern: &Matcher, topic: &Topic) -> Result<(), Doubt> {
    let message = topic.read(agent);
    let question = closing_question(&message).ok_or(Doubt::OtherQuestion)?;
    let text = message.span(question.start).and_then(|span| agent.get(span)).unwrap_or_default();
    reply_approves(&topic.read(reply), false, text, topic)?;
    let follows_another = question.start.checked_sub(1).and_then(|previous| message.clauses.get(previous));
    Doubt::Alternative.when(follows_another.is_some_and(|previous| previous.question))?;
    Doubt::OtherText.when(quotes_another_text(agent, topic))?;
    if pattern.matches_anything() {
        return Ok(());
    }
    let reader = Reader { message: &message, topic, voice: Voice::Agent, text: agent, amends: false };
    let mut parts = pattern.parts(agent);
    // The text to send usually stands above the question.
    parts.retain(|part| part.role != Role::Payload);
    let in_question = |reading: &Result<usize, Doubt>| reading.is_ok_and(|index| question.contains(&index));
    if reader.readings(&parts).iter().any(|(_, reading)| in_question(reading)) {
        return Ok(());
    }
    // 'Draft for C042: "Done." Shall I post it?'
    let points_back = question.clone().any(|index| {
        let rest = message.clauses.get(index).and_then(|clause| reader.after_verb(clause));
        let is_bare = |rest: &[Token]| parts.is_empty() || strip(rest, &[&EMPTY]).is_empty();
        rest.is_some_and(is_bare) && reader.stands(index).is_ok()
    });
    Doubt::OtherQuestion.when(!points_back || parts.iter().any(|part| part.role == Role::Wording))
}
