//! Whether an answer says yes.

use super::doubt::{Doubt, puts_off, unhedged};
use super::elsewhere::leads_out_of_the_conversation;
use super::lexicon::*;
use super::message::{Clause, Link, Message};
use super::stance::{Stance, falls_to_someone_else, stances};
use super::tokens::{Kind, Token, skip, strip};
use super::topic::{Topic, is_command, starts_with_verb};
use super::words::{consults_someone, is_as_asked, is_past, is_setback, is_small_talk, names_work, points_back, stops};
use crate::history::Answer;
use crate::pattern::inflection::Form;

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
pub fn option_approves(label: &str, description: &str, is_last: bool, topic: &Topic) -> Result<bool, Doubt> {
    let shows_it = topic.is_shown_in(description);
    let is_the_text = topic.is_payload(description.trim_matches(['"', '“', '”']));
    let (label, description) = (topic.read(label), topic.read(description));
    label.clauses.iter().try_for_each(|clause| unreserved(clause, topic))?;
    let effect = description.clauses.first().map_or(&[][..], |clause| &clause.tokens);
    Doubt::PutOff.when(puts_off(effect))?;
    Doubt::Conditional.when(CONDITION.within(effect) || REVIEW.within(effect))?;
    Doubt::Refused.when(
        (NEGATION.starts(effect) && !EXTRAS.starts(skip(effect, 1)))
            || (STOPPING.starts(effect) && !acts(effect, topic)),
    )?;

    let Some(first) = label.clauses.first() else { return Ok(false) };
    if REPORT_BACK.starts(first.body())
        || is_to_the_user(first.body())
        || (!is_the_text && describes_something_else(&description, topic))
    {
        return Ok(false);
    }
    let agrees = ASSENT.starts(&first.tokens) || NODS.starts(&first.tokens);
    let other_verb = label.clauses.iter().any(|clause| starts_with_verb(clause.body()))
        && !label.clauses.iter().any(|clause| acts(clause.body(), topic));
    if (agrees && !other_verb)
        || (does_it(&description, topic) && (topic.is_speech() || !other_verb))
        || label.clauses.iter().any(|clause| acts(clause.body(), topic))
    {
        return Ok(true);
    }
    // A label such as "In thread" picks a way to do it. By custom the way out comes last.
    description.clauses.iter().try_for_each(|clause| unreserved(clause, topic))?;
    let names_it = first.tokens.iter().any(|token| token.role.is_some());
    let described = description.clauses.first().is_some_and(|clause| {
        let is_own = acts(clause.body(), topic) || topic.verb_at(clause.body(), Form::S).is_some();
        // "Post a full explanation" is another text.
        (is_own
            && (!topic.is_speech()
                || ADDRESS.starts(skip(clause.body(), 1))
                || PRONOUNS.starts(skip(clause.body(), 1))))
            || clause.tokens.iter().any(|token| token.role.is_some())
    });
    let is_a_way = ADDRESS.starts(&first.tokens) || described || shows_it;
    Ok(!(other_verb && topic.is_known()) && (names_it || (!is_last && (is_a_way || other_verb))))
}

/// "Send me a preview", "post to my DM".
fn is_to_the_user(body: &[Token]) -> bool {
    FIRST_PERSON.starts(strip(skip(body, 1), &[&PRONOUNS, &TOWARDS]))
        && !body.iter().any(|token| token.is("version"))
        && SPEAK.starts(body)
}

/// Whether a yes with this description does another thing: "Merge the code only", "Write it to reply.txt".
fn describes_something_else(description: &Message, topic: &Topic) -> bool {
    let Some(effect) = description.clauses.first().map(|clause| strip(clause.body(), &[&ACTORS])) else { return false };
    let acts = |clause: &Clause| {
        let body = strip(clause.body(), &[&ACTORS]);
        (acts(body, topic) && !STOPPING.starts(body))
            || RUN.starts(body)
            || (SPEAK_WITH_AUDIENCE.starts(body) && is_as_asked(skip(body, 1)))
            || topic.verb_at(body, Form::S).is_some()
            || GOING.starts(body)
    };
    let is_a_task = starts_with_verb(effect)
        || effect
            .first()
            .is_some_and(|verb| verb.text.strip_suffix('s').is_some_and(|stem| CHORES.phrases().contains(&stem)));
    let is_own = description.clauses.iter().any(acts);
    let objects = [&TAKE_BACK, &STOPPED, &EMBELLISHED].iter().any(|list| list.within(effect))
        || effect.last().is_some_and(|last| last.is("first"));
    objects
        || (!NEGATION.starts(effect) && leads_out_of_the_conversation(effect, topic))
        || (topic.is_speech() && !is_own && (is_a_task || YOU.starts(effect)))
}

/// Whether an option's description says that the action is done, and nothing else: "Posts it now".
pub fn does_it(description: &Message, topic: &Topic) -> bool {
    let [only] = description.clauses.as_slice() else { return false };
    let body = strip(only.body(), &[&ACTORS]);
    let verbs = [Form::Base, Form::S].map(|form| topic.verb_at(body, form));
    let verb = verbs.into_iter().chain([GOING.prefix(body).filter(|_| topic.is_speech())]).max().flatten();
    verb.is_some_and(|length| is_as_asked(skip(body, length)))
}

/// Whether the words start with the action's verb, or with a verb for doing anything.
pub fn acts(body: &[Token], topic: &Topic) -> bool {
    let body = if topic.owns(body) { body } else { strip(body, &[&TOOLS]) };
    topic.owns(body) || topic.verb_at(body, Form::Base).is_some() || GO.starts(body)
}

/// Fails on any refusal, delay, condition, question or wish for a change.
fn unreserved(clause: &Clause, topic: &Topic) -> Result<(), Doubt> {
    Doubt::NoApproval.when(clause.is_cut)?;
    let tokens = strip(&clause.tokens, &[&ASSENT, &OK]);

    Doubt::Refused.when(
        stops(tokens, topic)
            || NEGATION.within(tokens)
            || TAKE_BACK.within(tokens)
            || DROPPING.within(tokens)
            || FAULT.within(tokens),
    )?;
    unhedged(tokens)?;
    Doubt::PutOff.when(tokens.iter().any(|token| token.is("first")) || SELF.within(tokens))?;
    Doubt::Refused.when(falls_to_someone_else(clause, topic))?;
    Doubt::Question.when(clause.question || ASKING.starts(tokens))?;
    Doubt::Qualified
        .when(CHANGE.within(tokens) || EMBELLISHED.within(tokens) || matches!(clause.link, Link::But | Link::Or))
}

/// Typed words must hold a yes, unless a pick gave it, and nothing that could be more than a remark.
pub fn reply_approves(reply: &Message, picked: bool, question: &str, topic: &Topic) -> Result<(), Doubt> {
    Doubt::NoApproval.when(!reply.borrowed.is_empty())?;
    let mut words = reply.clauses.iter().flat_map(|clause| &clause.tokens);
    Doubt::OtherText.when(topic.is_speech() && words.any(|token| token.is_quoted && token.role.is_none()))?;
    if picked && only_compliments(reply) {
        return Ok(());
    }
    let question = topic.read(question);
    let (mut agreed, mut nodded) = (picked, false);
    for (clause, stance) in reply.clauses.iter().zip(stances(reply, 0, topic, false)) {
        let body = clause.body();
        Doubt::Conditional.when(consults_someone(body) && stance != Stance::Urges && !is_past(body))?;
        Doubt::OtherPlace.when(is_to_the_user(body))?;
        Doubt::Qualified.when(embellishes(clause, topic))?;
        if stance == Stance::Urges && clause.link != Link::Or && !RETRYING.starts(body) {
            agreed = true;
            continue;
        } else if stance == Stance::Aside && agreed && stands_apart(clause, picked) {
            continue;
        }
        unreserved(clause, topic)?;
        Doubt::Qualified.when(stance == Stance::Against && clause.is_statement())?;
        let opening = clause.tokens.get(..clause.tokens.len() - body.len()).unwrap_or_default();
        if only_repeats(body, &question, topic) {
            agreed |= acts(body, topic) || ASSENT.within(opening) || ASSENT.ends(body);
            nodded |= (NODS.within(opening) && strip(body, &[&THANKS]).is_empty())
                || (NODS.ends(body) && PRONOUNS.starts(body));
        } else {
            Doubt::NoApproval.when(!agreed || !only_remarks(clause, topic))?;
        }
    }
    Doubt::NoApproval.when(!agreed && !nodded)
}

/// "Yes, and add the link."
fn embellishes(clause: &Clause, topic: &Topic) -> bool {
    let body = clause.body();
    let is_of_the_text = !(CODE.within(body) || names_work(body)) || PARTICULARS.ends(body);
    topic.is_speech() && clause.link != Link::Then && EMBELLISHING.starts(body) && !acts(body, topic) && is_of_the_text
}

/// After a yes, a bare phrase such as "to staging" narrows it, where another task or a remark leaves it alone.
fn stands_apart(clause: &Clause, picked: bool) -> bool {
    let body = clause.body();
    let is_a_task = DO_NOT.starts(body) || (is_command(body) && (picked || clause.link != Link::Pause));
    let is_a_remark = clause.is_statement() || is_small_talk(body) || (clause.question && picked);
    (is_a_task || is_a_remark || REPORT_BACK.starts(body) || ADDING.within(&clause.tokens)) && !DIRECTIONS.starts(body)
}

/// Whether the words hold only agreement, praise, and the action as the question put it.
fn only_repeats(body: &[Token], question: &Message, topic: &Topic) -> bool {
    let acts = acts(body, topic);
    let is_asked =
        |token: &Token| question.clauses.iter().flat_map(|clause| &clause.tokens).any(|word| word.is(&token.text));
    let mut rest = skip(body, usize::from(acts));
    while let Some(first) = rest.first() {
        let harmless = [&ASSENT, &NODS, &PRAISE, &EMPTY].iter().filter_map(|list| list.prefix(rest)).max();
        let repeats = first.role.is_some() || (acts && first.kind == Kind::Word && is_asked(first));
        let Some(length) = harmless.or(repeats.then_some(1)) else { return false };
        rest = skip(rest, length);
    }
    true
}

/// Whether a clause after a yes is the next thing to do, or a statement that asks for nothing.
fn only_remarks(clause: &Clause, topic: &Topic) -> bool {
    let (words, body) = (clause.tokens.as_slice(), clause.body());
    let adds = matches!(clause.link, Link::And | Link::So) || words.iter().any(|token| token.is("also"));
    let expects = WISHES.within(words) || (FUTURE.within(words) && points_back(words) && !is_small_talk(words));
    let remarks = (clause.is_statement() || THANKS.starts(words)) && !expects && !is_setback(body);
    let is_more_of_it = acts(body, topic) || (!clause.is_statement() && topic.is_mentioned(body));
    clause.link == Link::Then || ((adds || remarks) && !is_more_of_it)
}

/// "Nice, short and clear." Without the "nice", the same words may be asking for that.
fn only_compliments(note: &Message) -> bool {
    let praises = |clause: &Clause| strip(&clause.tokens, &[&NODS, &THANKS, &COMPLIMENTS, &LIKING]).is_empty();
    let pleads = |clause: &Clause| clause.tokens.iter().any(|token| token.is("please"));
    let applauds = |clause: &Clause| strip(&clause.tokens, &[&APPLAUSE, &LIKING]).is_empty();
    note.clauses.iter().any(applauds) && note.clauses.iter().all(|clause| praises(clause) && !pleads(clause))
}
