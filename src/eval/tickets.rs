//! The ticket check: find a ticket that covers the action, else try the rules in order, else deny.

use chrono::{DateTime, SubsecRound, Utc};

use super::render::Unfilled;
use super::scope::{Reading, Scope, Wording};
use super::{Evaluator, Finding, Mark, UsedTicket};
use crate::graph::{Extraction, Kind, Rule};
use crate::ticket::canonical::digest;
use crate::ticket::{Action, Change, Evidence, Held, Reach, Slot, Ticket};
use crate::value::json::as_text;
use crate::value::text::clip;

const UNCHECKED_LIFETIME: std::time::Duration = std::time::Duration::from_secs(600);
const MOST_EVIDENCE: usize = 8;
const LONGEST_QUOTE: usize = 4000;
const MOST_NEAR_MISSES: usize = 3;

pub struct Lift {
    pub used: UsedTicket,
    pub changes: Vec<Change>,
    /// The input and the shell call that it was for.
    subject: (bool, Option<usize>),
}

/// The state of all the ticket checks of one event.
#[derive(Default)]
pub struct Checks {
    pub lifts: Vec<Lift>,
    pub upkeep: Vec<Change>,
    /// Whether the input being judged is a rewritten one.
    pub rewritten: bool,
    /// Whether a block that no ticket lifts has held.
    pub past_lifting: bool,
}

pub struct Denial {
    /// The declaration's sentence for the agent.
    pub message: Option<String>,
    /// For the user.
    pub detail: String,
}

/// A ticket, and what must be written for it to lift this call.
type Cover = (Ticket, Vec<Change>);
/// The rule that holds and its evidence, or what each rule found.
type Tried<'k> = Result<(&'k Rule, Vec<Evidence>), Vec<String>>;

enum Attempt {
    Lifted,
    /// The next kind may be tried.
    Refused(String),
    /// No later kind is tried.
    Ended(String),
}

pub fn check_failed(cause: &str) -> String {
    format!("The ticket check failed ({cause}).")
}

impl Evaluator<'_> {
    pub(super) fn check_tickets(
        &self,
        hook: &str,
        kinds: &[u32],
        scope: Scope,
        checks: &mut Checks,
    ) -> Result<Option<Denial>, String> {
        let scope = scope.reading(Reading { opens: true, ..Reading::default() });
        let mut first: Option<(&str, Option<String>)> = None;
        let mut details = Vec::new();
        for id in kinds {
            let kind = self.graph.kinds.get(*id)?;
            let hook = kind.hook.as_deref().unwrap_or(hook);
            let action = self.action(kind, &[], scope);
            let blank = Action::default();
            let scope = Scope { ticket: Some((kind, action.as_ref().unwrap_or(&blank))), ..scope };
            let attempt = || match (self.applies(kind, scope), &action) {
                (Finding::Nothing, _) => None,
                (_, Err(cause)) => Some(Attempt::Ended(check_failed(cause))),
                (Finding::Undecided(cause), _) => Some(Attempt::Ended(check_failed(&cause.text))),
                (Finding::Holds(_), Ok(action)) => Some(self.attempt(hook, kind, action, scope, checks)),
            };
            let mark = |attempt: &Option<Attempt>| {
                if matches!(attempt, Some(Attempt::Lifted)) { Mark::Holds } else { Mark::Nothing }
            };
            let (detail, last) =
                match self.trace.step(Some(kind.origin), || format!("ticket {}", kind.name), attempt, mark) {
                    None => continue,
                    Some(Attempt::Lifted) => return Ok(None),
                    Some(Attempt::Refused(detail)) => (detail, false),
                    Some(Attempt::Ended(detail)) => (detail, true),
                };
            first.get_or_insert_with(|| (hook, kind.deny.as_ref().map(|deny| self.message(deny, scope))));
            if last {
                details.clear();
            }
            details.push(detail);
            if last {
                break;
            }
        }
        let (hook, message) = first.unwrap_or((hook, None));
        let detail =
            if details.is_empty() { "no kind of ticket applies to this call".to_owned() } else { details.join("; ") };
        Ok(Some(Denial { message, detail: format!("{hook}: {detail}") }))
    }

    pub(super) fn applies(&self, kind: &Kind, scope: Scope) -> Finding {
        kind.only_if.map_or(Finding::when(true), |only_if| self.find(only_if, scope))
    }

    pub(super) fn could_ask_judge(&self, kinds: &[u32]) -> Result<bool, String> {
        let kinds = kinds.iter().map(|id| self.graph.kinds.get(*id)).collect::<Result<Vec<_>, _>>()?;
        Ok(kinds.iter().flat_map(|kind| &kind.rules).any(|rule| rule.asks_judge))
    }

    /// `given` replaces the declaration's own source for those place keys.
    pub(super) fn action(&self, kind: &Kind, given: &[(String, Extraction)], scope: Scope) -> Result<Action, String> {
        let mut action = Action { kind: kind.name.clone(), ..Action::default() };
        for (key, declared) in &kind.place {
            let source = given.iter().find(|(name, _)| name == key).map_or(declared, |(_, source)| source);
            action
                .place
                .0
                .push((key.clone(), as_text(&self.extract(source, scope).map_err(Unfilled::cause)?).into_owned()));
        }
        for (key, source) in &kind.payload {
            let value =
                self.extract(source, Scope { ticket: Some((kind, &action)), ..scope }).map_err(Unfilled::cause)?;
            action.payload.insert(key.clone(), value);
        }
        action.summary = match &kind.summary {
            Some(summary) => self.message(summary, Scope { ticket: Some((kind, &action)), ..scope }),
            None => format!("{} at {}", kind.name, action.place),
        };
        Ok(action)
    }

    fn attempt(&self, hook: &str, kind: &Kind, action: &Action, scope: Scope, checks: &mut Checks) -> Attempt {
        self.trace.note(|| format!("action: {} (fingerprint {})", action.summary, action.fingerprint()));
        self.memo.no_verdict.set(false);
        if kind.single_use && scope.shell_call().is_some_and(|call| call.in_loop) {
            return Attempt::Refused("one permission covers one call, and this one is in a loop".to_owned());
        }
        let subject = (checks.rewritten, scope.call);
        let here = || {
            checks
                .lifts
                .iter()
                .filter(|lift| lift.used.ticket.kind == kind.name && lift.used.ticket.place == action.place)
        };
        if kind.single_use
            && here().any(|lift| {
                lift.subject.0 == subject.0
                    && lift.subject.1.zip(subject.1).is_some_and(|(ours, theirs)| ours != theirs)
            })
        {
            return Attempt::Refused("one permission covers one call, and this line makes two".to_owned());
        }
        let lift = match here()
            .any(|lift| lift.used.ticket.fingerprint.as_ref().is_none_or(|print| *print == action.fingerprint()))
        {
            true => None,
            false => match self.cover(hook, kind, action, scope, &mut checks.upkeep) {
                Ok(Ok(cover)) => Some(cover),
                Ok(Err(detail)) => {
                    // A verdict might have led to a failed recheck, so an outage must not open the later kinds.
                    let ended = self.memo.no_verdict.get().then(|| self.failed_recheck(kind, scope)).flatten();
                    return ended.unwrap_or(Attempt::Refused(detail));
                }
                Err(cause) => match self.unchecked(hook, kind, action, &cause, scope) {
                    Some(cover) => Some(cover),
                    None => return Attempt::Ended(check_failed(&cause)),
                },
            },
        };
        if let Some(ended) = self.failed_recheck(kind, scope) {
            return ended;
        }
        if let Some((ticket, changes)) = lift {
            let minted = changes.iter().any(|change| matches!(change, Change::Mint { .. } | Change::Record(_)));
            self.trace.note(|| {
                format!("ticket {} {} rule {}", ticket.id, if minted { "minted by" } else { "found for" }, ticket.rule)
            });
            checks.lifts.push(Lift {
                used: UsedTicket { hook: hook.to_owned(), ticket, minted, lifts: true },
                changes,
                subject,
            });
        }
        Attempt::Lifted
    }

    fn failed_recheck(&self, kind: &Kind, scope: Scope) -> Option<Attempt> {
        let (when, message) = kind.recheck.as_ref()?;
        self.memo.facts.take();
        self.sources.forget();
        let afresh = scope.reading(Reading { afresh: true, ..scope.reading });
        let finding = self.trace.step(None, || "recheck".to_owned(), || self.find(*when, afresh), Finding::mark);
        (!matches!(finding, Finding::Holds(_))).then(|| Attempt::Ended(self.message(message, afresh)))
    }

    /// A ticket for the action and what to write for it, or each rule's reason for finding none.
    fn cover(
        &self,
        hook: &str,
        kind: &Kind,
        action: &Action,
        scope: Scope,
        upkeep: &mut Vec<Change>,
    ) -> Result<Result<Cover, String>, String> {
        let (ledger, now) = (self.sources.ledger(), self.now());
        let slot = Slot { kind: &kind.name, tree: self.tree()?, place: &action.place };
        let held = ledger.covering(&slot, &action.fingerprint(), now)?;
        let ended = self.ended_at(kind, scope)?;
        let mut used_by = None;
        if let Some(Held { ticket, reservation }) = held {
            if ended.is_some_and(|ended| ended > ticket.created) {
                self.trace.note(|| format!("ticket {} has ended", ticket.id));
                upkeep.push(Change::End { ticket: ticket.id, at: now });
            } else if let Some(words) = self.taken_back(kind, &ticket, action, scope)? {
                used_by = Some(format!("ticket `{}` was taken back by \"{}\"", ticket.id, clip(words.trim(), 100)));
                upkeep.push(Change::End { ticket: ticket.id, at: now });
            } else {
                let mut changes = Vec::from_iter(self.reserve(kind, &ticket, scope));
                match reservation {
                    None => return Ok(Ok((ticket, changes))),
                    Some(reservation) if self.is_this_call(&reservation)? => {
                        return Ok(Ok((ticket, Vec::new())));
                    }
                    Some(reservation) if self.took_no_effect(&reservation)? => {
                        changes.insert(0, Change::Free { ticket: ticket.id.clone(), call: reservation.call });
                        return Ok(Ok((ticket, changes)));
                    }
                    Some(_) => used_by = Some(format!("ticket `{}` was for one call, and is used", ticket.id)),
                }
            }
        }
        let seen_cutoff = ledger.cutoff(&slot)?;
        let reading = Reading { wording: Wording::Strict, after: seen_cutoff.max(ended), ..scope.reading };
        let outcome = if ended == Some(DateTime::<Utc>::MAX_UTC) {
            Err(vec!["its `until` holds".to_owned()])
        } else {
            self.try_rules(kind, scope.reading(reading))?
        };
        let (rule, mut evidence) = match outcome {
            Ok(found) => found,
            Err(details) => return Ok(Err(used_by.into_iter().chain(details).collect::<Vec<_>>().join("; "))),
        };
        if let Some(source) = &rule.source {
            let id = format!("{source}:{}", action.place.values().collect::<Vec<_>>().join("/"));
            evidence.iter_mut().for_each(|item| (item.id, item.source) = (id.clone(), source.clone()));
        }
        let ticket = self.new_ticket(hook, kind, action, &rule.name, evidence)?;
        let changes = std::iter::once(Change::Mint { ticket: ticket.clone(), seen_cutoff })
            .chain(self.reserve(kind, &ticket, scope));
        Ok(Ok((ticket.clone(), changes.collect())))
    }

    /// When the newest evidence for `until` was given. A condition that holds with no time holds for all time.
    fn ended_at(&self, kind: &Kind, scope: Scope) -> Result<Option<DateTime<Utc>>, String> {
        let Some(until) = kind.until else { return Ok(None) };
        let ending = scope.reading(Reading { wording: Wording::Ending, ..Reading::default() });
        match self.trace.step(None, || "until".to_owned(), || self.find(until, ending), Finding::mark) {
            Finding::Holds(evidence) => {
                Ok(Some(evidence.iter().filter_map(|item| item.said_at).max().unwrap_or(DateTime::<Utc>::MAX_UTC)))
            }
            Finding::Nothing => Ok(None),
            Finding::Undecided(cause) => Err(cause.text),
        }
    }

    fn try_rules<'k>(&self, kind: &'k Kind, scope: Scope) -> Result<Tried<'k>, String> {
        let mut details = Vec::new();
        for rule in &kind.rules {
            // The judge is slow and may be asked only once, so it gets everything that there is to read.
            if rule.asks_judge && self.conversation(None, scope).is_ok() && self.look_harder() {
                return self.try_rules(kind, scope);
            }
            self.near_misses.take();
            let finding = self.trace.step(
                Some(rule.origin),
                || format!("rule {}", rule.name),
                || self.find(rule.when, scope),
                Finding::mark,
            );
            let mut near = self.near_misses.take();
            near.dedup();
            let near = near.split_off(near.len().saturating_sub(MOST_NEAR_MISSES));
            details.push(match finding {
                Finding::Holds(evidence) => return Ok(Ok((rule, evidence))),
                Finding::Nothing if near.is_empty() => format!("{}: nothing found", rule.name),
                Finding::Nothing => format!("{}: nothing found ({})", rule.name, near.join("; ")),
                Finding::Undecided(cause) if cause.from_judge => {
                    self.memo.no_verdict.set(true);
                    format!("{}: the judge gave no verdict ({})", rule.name, cause.text)
                }
                Finding::Undecided(cause) => return Err(cause.text),
            });
        }
        if self.look_harder() {
            return self.try_rules(kind, scope);
        }
        if details.is_empty() {
            details.push("no ticket covers this call".to_owned());
        }
        Ok(Err(details))
    }

    fn unchecked(&self, hook: &str, kind: &Kind, action: &Action, cause: &str, scope: Scope) -> Option<Cover> {
        // The agent chooses its own words, so a doubt that they may have caused is no failure of a source.
        if !kind.lifts_unchecked || !scope.is_literal() {
            return None;
        }
        let (id, source) = (format!("hook:{}", digest(cause, 12)), "hook".to_owned());
        let evidence =
            Evidence { id, source, quote: cause.to_owned(), said_at: Some(self.now()), detail: String::new() };
        let ticket = self.new_ticket(hook, kind, action, "unchecked", vec![evidence]).ok()?;
        let expires = Some(ticket.created + UNCHECKED_LIFETIME);
        let ticket = Ticket { reach: Reach::Once, fingerprint: Some(action.fingerprint()), expires, ..ticket };
        let changes =
            std::iter::once(Change::Record(ticket.clone())).chain(self.reserve(kind, &ticket, scope)).collect();
        Some((ticket, changes))
    }

    pub(super) fn new_ticket(
        &self,
        hook: &str,
        kind: &Kind,
        action: &Action,
        rule: &str,
        mut evidence: Vec<Evidence>,
    ) -> Result<Ticket, String> {
        evidence.drain(..evidence.len().saturating_sub(MOST_EVIDENCE));
        evidence.iter_mut().for_each(|item| item.quote = clip(&item.quote, LONGEST_QUOTE).into_owned());
        let created = self.now();
        Ok(Ticket {
            id: self.sources.new_ticket_id()?,
            kind: kind.name.clone(),
            tree: self.tree()?.to_owned(),
            place: action.place.clone(),
            reach: kind.reach,
            rule: rule.to_owned(),
            evidence,
            fingerprint: (kind.reach == Reach::Once).then(|| action.fingerprint()),
            author: format!("hook:{hook}@{}/{}", self.event.session().unwrap_or_default(), self.event.agent()),
            created,
            expires: kind.ttl.map(|ttl| created + ttl),
            revoked: None,
        })
    }

    /// The store keeps microseconds.
    pub(super) fn now(&self) -> DateTime<Utc> {
        self.sources.now().trunc_subsecs(6)
    }
}
