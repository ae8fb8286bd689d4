//! Whether what a yes was given to is the action.

use super::answer::{acts, does_it, option_approves, reply_approves};
use super::asking::{Reader, Voice};
use super::doubt::{Doubt, puts_off, unhedged};
use super::elsewhere::{leads_out_of_the_conversation, quotes_another_text};
use super::lexicon::*;
use super::message::{Clause, Link, Message};
use super::tokens::{Kind, Token, skip, strip, tails};
use super::topic::Topic;
use crate::history::{Answer, Choice};
use crate::pattern::inflection::Form;
use crate::pattern::matcher::{Matcher, Role};
use crate::pattern::words;

/// A reply in chat that is longer than this many words is not an answer to the question alone.
const SHORT_REPLY: usize = 20;

/// Fails unless the approved thing is what the pattern describes.
pub fn concerns(answer: &Answer, pattern: &Matcher, topic: &Topic) -> Result<(), Doubt> {
    let question = topic.read(&answer.question);
    let asked = match question.clauses.iter().rposition(|clause| clause.question) {
        Some(last) => question.slice(question.sentence_of(last)),
        None => &question.clauses,
    };
    let (chosen, others): (Vec<&Choice>, Vec<&Choice>) =
        answer.options.iter().partition(|option| answer.chosen.contains(&option.label));
    let picked = chosen.iter().copied().map(text_of).chain([answer.typed.clone()]).collect::<Vec<_>>().join("\n");
    let effects: Vec<Message> = chosen.iter().map(|option| topic.read(&option.description)).collect();
    let dialog = Dialog { answer, pattern, topic, asked, picked, effects };
    dialog.check_options(&others)?;
    dialog.check_last_sentence(question.clauses.len() > asked.len())?;
    let labels = topic.read(&format!("{}\n{}", answer.chosen.join("\n"), answer.typed));
    let names_the_action = labels.clauses.iter().any(|clause| dialog.is_own_verb(clause.body()))
        || dialog.effects.iter().any(|effect| does_it(effect, topic));
    if names_the_action { dialog.check_named_action(&labels) } else { dialog.check_bare_yes() }
}

fn text_of(option: &Choice) -> String {
    format!("{}\n{}", option.label, option.description)
}

struct Dialog<'a> {
    answer: &'a Answer,
    pattern: &'a Matcher<'a>,
    topic: &'a Topic<'a>,
    /// The question's last sentence that asks.
    asked: &'a [Clause],
    /// The picked options and the typed words.
    picked: String,
    /// The descriptions of the picked options.
    effects: Vec<Message>,
}

impl Dialog<'_> {
    fn approved(&self) -> String {
        format!("{}\n{}", self.answer.question, self.picked)
    }

    fn is_own_verb(&self, body: &[Token]) -> bool {
        self.topic.owns(strip(body, &[&TOOLS])) || self.topic.verb_at(body, Form::Base).is_some()
    }

    fn is_action(&self, body: &[Token]) -> bool {
        let is_inflected = [Form::Ing, Form::S].iter().any(|&form| self.topic.verb_at(body, form).is_some());
        self.is_own_verb(body) || GO.starts(body) || is_inflected
    }

    /// An option that was only shown approves nothing.
    fn check_options(&self, others: &[&Choice]) -> Result<(), Doubt> {
        let (pattern, topic, approved) = (self.pattern, self.topic, self.approved());
        // A board's detail starts with the card that the question stands on.
        let card = self.answer.evidence.detail.split("question: ").next().unwrap_or_default();
        Doubt::OtherOption.when(!pattern.is_match(&format!("{card}\n{approved}")))?;
        let passed_over =
            others.iter().any(|option| topic.is_shown_in(&text_of(option))) && !topic.is_shown_in(&approved);
        Doubt::OtherText.when(quotes_another_text(&approved, topic) || (topic.is_speech() && passed_over))?;
        let offers_it =
            |option: &&Choice| option_approves(&option.label, &option.description, false, topic) == Ok(true);
        let names = || pattern.names.iter().flatten().copied().chain(pattern.holds);
        let only_there = |option: &Choice| {
            names().any(|name| words::names(&text_of(option), name) && !words::names(&self.picked, name))
        };
        Doubt::OtherOption.when(others.iter().copied().filter(offers_it).any(only_there))
    }

    /// An earlier sentence may show the action's text or place only to set it aside.
    fn check_last_sentence(&self, has_others: bool) -> Result<(), Doubt> {
        let mut words = self.asked.iter().flat_map(|clause| &clause.tokens);
        let span = words.clone().next().zip(words.next_back()).map(|(first, last)| first.range.start..last.range.end);
        let sentence = span.and_then(|span| self.answer.question.get(span)).unwrap_or_default();
        let last_word = format!("{sentence}\n{}", self.picked);
        Doubt::OtherText.when(quotes_another_text(&last_word, self.topic))?;
        let names_a_channel = last_word.contains(" #") && !self.pattern.is_match(&last_word);
        Doubt::OtherPlace.when(self.topic.is_speech() && has_others && names_a_channel)
    }

    /// The answer itself says to act, so the question matters only for when and where.
    fn check_named_action(&self, labels: &Message) -> Result<(), Doubt> {
        let topic = self.topic;
        // "Post" means what "Post it tomorrow?" meant, unless it says "now".
        let is_for_later = |clause: &Clause| {
            self.is_own_verb(offered(clause)) && (puts_off(&clause.tokens) || waits_for_something(&clause.tokens))
        };
        let is_now = topic.read(&self.picked).clauses.iter().any(|clause| NOW.within(&clause.tokens));
        Doubt::PutOff.when(!is_now && matches!(self.asked, [only] if is_for_later(only)))?;

        let is_asked = |word: &Token| self.asked.iter().flat_map(|clause| &clause.tokens).any(|it| it.is(&word.text));

        let is_detour = |body: &[Token]| {
            let is_other_verb = body.first().is_some_and(|verb| verb.is_in(&DETOURS) && !is_asked(verb));
            self.is_own_verb(body)
                && ((is_other_verb && topic.is_not_by_mail()) || leads_out_of_the_conversation(body, topic))
        };
        Doubt::OtherPlace.when(labels.clauses.iter().any(|clause| is_detour(clause.body())))?;

        // "Push to dev" does not approve the push to main that the question also spoke of.
        let is_known = |next: &Token| {
            next.role.is_some() || next.capitalised || [&EMPTY, &REMOTES, &AUDIENCE].iter().any(|list| next.is_in(list))
        };
        let leads_away = |tail: &[Token]| matches!(tail, [to, next, ..] if to.is("to") && !is_known(next));
        let elsewhere = |clause: &Clause| !clause.is_statement() && tails(&clause.tokens).any(leads_away);
        Doubt::OtherOption.when(labels.clauses.iter().any(elsewhere) && !self.pattern.is_match(&self.picked))
    }

    /// A bare yes means whatever the question meant.
    fn check_bare_yes(&self) -> Result<(), Doubt> {
        let (pattern, topic) = (self.pattern, self.topic);
        Doubt::OtherQuestion.when(self.asked.iter().any(|clause| self.offers_something_else(clause)))?;
        if !topic.is_known() || pattern.matches_anything() || pattern.is_match(&self.picked) {
            return Ok(());
        }
        let mut effects = self.effects.iter().filter_map(|effect| effect.clauses.first());
        let is_described = effects.any(|effect| self.is_action(effect.body()));
        let is_offered = self.asked.iter().any(|clause| self.is_action(offered(clause)));
        // "Is C042 the right thread?" has neither a text nor a verb to approve.
        let has_a_verb =
            |clause: &Clause| tails(&clause.tokens).any(|tail| self.is_action(tail)) && !NODS.within(&clause.tokens);
        let has_substance =
            !topic.is_speech() || topic.is_shown_in(&self.approved()) || self.asked.iter().any(has_a_verb);
        let asks_for_approval = has_substance && self.asked.iter().all(|clause| self.only_points(offered(clause)));
        Doubt::OtherQuestion.when(!(is_described || is_offered || asks_for_approval))
    }

    /// "Skip it?", "is it too early?", "draft a reply?", "ask Kim whether to post it?"
    fn offers_something_else(&self, clause: &Clause) -> bool {
        let body = offered(clause);
        let has = |word| clause.tokens.iter().any(|token| token.is(word));
        let stops = tails(body).any(|tail| STOPPING.starts(tail) && !acts(tail, self.topic));
        let asks_first = DETOURS.starts(body) && (has("whether") || has("permission"));
        let drafts = matches!(body, [draft, a, ..] if draft.is("draft") && a.is_in(&ARTICLES));
        let is_a_choice = clause.link == Link::Or && self.answer.chosen.is_empty();
        let doubts = FAULT.within(body) || TAKE_BACK.within(body) || unhedged(body).is_err();
        stops || asks_first || drafts || is_a_choice || doubts || has("yourself")
    }

    /// 'Is "Done." right for C042?' asks only for approval, and 'Is "Done." spelled right?' does not.
    fn only_points(&self, mut words: &[Token]) -> bool {
        let lists = [&EMPTY, &ASSENT, &NODS, &AS_ASKED, &ADDRESS, &ASKING, &GOING, &PLAIN_QUESTION];
        while let Some(first) = words.first().filter(|_| !self.is_action(words)) {
            let is_ours = first.kind != Kind::Word || self.topic.is_mentioned(std::slice::from_ref(first));
            let known = lists.iter().filter_map(|list| list.prefix(words)).max();
            let Some(length) = known.or(is_ours.then_some(1)) else { return false };
            words = skip(words, length);
        }
        true
    }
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
