//! Whether what a yes was given to is the action.

use super::answer::{acts, does_it, option_approves, reply_approves};
use super::asking::{Reader, Voice};
use super::doubt::{Doubt, puts_off, unhedged};
use super::elsewhere::{leads_out_of_the_conversation, quotes_another_text};
use super::lexicon::*;
use super::message::{Clause, Link, Message};
use super::tokens::{Kind, Token, skip, strip, tails};
use super::topic::Topic;
use crate::evidence::{Answer, Choice};
use crate::pattern::inflection::Form;
use crate::pattern::matcher::{Matcher, Role};
use crate::pattern::words;

/// A reply in chat that is longer than this many words is not an answer to the question alone.
const SHORT_REPLY: usize = 20;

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
    // An earlier sentence may show the action's text or place only to set it aside.
    let sentence = asked.first().zip(asked.last()).and_then(|(first, last)| {
        answer.question.get(first.tokens.first()?.range.start..last.tokens.last()?.range.end)
    });
    let last_word = format!("{}\n{picked}", sentence.unwrap_or_default());
    Doubt::OtherText.when(quotes_another_text(&last_word, topic))?;
    Doubt::OtherPlace.when(
        topic.is_speech()
            && question.clauses.len() > asked.len()
            && !pattern.is_match(&last_word)
            && last_word.contains(" #"),
    )?;
    let is_not_to_act = |clause: &Clause| {
        let body = offered(clause);
        let asks_first = DETOURS.starts(body) && body.iter().any(|token| token.is("whether") || token.is("permission"));
        asks_first
            || clause.tokens.iter().any(|token| token.is("yourself"))
            || body.first().is_some_and(|verb| verb.is("draft") && ARTICLES.starts(skip(body, 1)))
    };
    let labels = topic.read(&format!("{}\n{}", answer.chosen.join("\n"), answer.typed));
    let own_verb = |body: &[Token]| topic.owns(strip(body, &[&TOOLS])) || topic.verb_at(body, Form::Base).is_some();
    let is_described = chosen.iter().any(|option| does_it(&topic.read(&option.description), topic));
    if is_described || labels.clauses.iter().any(|clause| own_verb(clause.body())) {
        // "Post" means what "Post it tomorrow?" meant, unless it says "now".
        let is_for_later = |clause: &Clause| {
            own_verb(offered(clause)) && (puts_off(&clause.tokens) || waits_for_something(&clause.tokens))
        };
        let is_now = topic.read(&picked).clauses.iter().any(|clause| NOW.within(&clause.tokens));
        Doubt::PutOff.when(!is_now && matches!(asked, [only] if is_for_later(only)))?;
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
        let stops = tails(body).any(|tail| STOPPING.starts(tail) && !acts(tail, topic));
        Doubt::OtherQuestion.when(
            stops
                || is_not_to_act(clause)
                || FAULT.within(body)
                || TAKE_BACK.within(body)
                || unhedged(body).is_err()
                || (clause.link == Link::Or && answer.chosen.is_empty()),
        )?;
    }
    let picks_it = !pattern.matches_anything() && pattern.is_match(&picked);
    let is_action = |body: &[Token]| {
        own_verb(body)
            || GO.starts(body)
            || [Form::Ing, Form::S].iter().any(|&form| topic.verb_at(body, form).is_some())
    };
    let described = chosen
        .iter()
        .any(|option| topic.read(&option.description).clauses.first().is_some_and(|clause| is_action(clause.body())));
    // 'Is "Done." right for C042?' asks only for approval, and 'Is "Done." spelled right?' does not.
    let only_points = |body: &[Token]| {
        let mut rest = body;
        while let Some(first) = rest.first().filter(|_| !is_action(rest)) {
            let lists = [&EMPTY, &ASSENT, &NODS, &AS_ASKED, &ADDRESS, &ASKING, &GOING, &PLAIN_QUESTION];
            let is_part =
                first.role.is_some() || first.kind != Kind::Word || topic.is_mentioned(std::slice::from_ref(first));
            let Some(length) = lists.iter().filter_map(|list| list.prefix(rest)).max().or(is_part.then_some(1)) else {
                return false;
            };
            rest = skip(rest, length);
        }
        true
    };
    let offered_it = asked.iter().map(offered).any(is_action)
        || (asked.iter().all(|clause| only_points(offered(clause)))
            && (!topic.is_speech()
                || topic.is_shown_in(&approved)
                || asked.iter().any(|clause| tails(&clause.tokens).any(is_action) && !NODS.within(&clause.tokens))));
    Doubt::OtherQuestion.when(topic.is_known() && !pattern.matches_anything() && !picks_it && !offered_it && !described)
}

fn waits_for_something(tokens: &[Token]) -> bool {
    tails(strip(tokens, &[&OFFERS])).any(|tail| CONDITION.starts(tail) && !BEFORE_WE.starts(tail))
}

fn offered(clause: &Clause) -> &[Token] {
    let body = strip(&clause.tokens, &[&OFFERS, &OPENERS, &ASSENT, &NODS]);
    // "Have a helper post it?"
    let delegate = body.iter().take(4).position(|token| token.is_in(&DELEGATES)).filter(|_| DELEGATE.starts(body));
    delegate.map_or(body, |at| skip(body, at + 1))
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
