//! Matching `[[override]]` entries to hooks, and applying them.

use std::collections::BTreeMap;

use super::compiler::{Compiler, in_load_order};
use super::diagnostic::At;
use super::nodes::Lowered;
use crate::event::EventKind;
use crate::graph::{Effect, Origin};
use crate::syntax::hook::Hook;
use crate::syntax::overrides::{Override, Strength};

/// A hook that overrides may still change.
pub struct Draft<'u> {
    pub written: &'u Hook,
    /// Conditions that must all hold.
    pub parts: Vec<Lowered>,
    pub effect: Option<Effect>,
    pub tickets: Vec<(At, &'u String)>,
    pub confirm: Option<bool>,
    pub observe: bool,
    pub overrides: Vec<Origin>,
}

/// One override, for one hook.
#[derive(Clone)]
pub struct Applied<'u> {
    written: &'u Override,
    at: At,
    /// A glob passes over a hook that a key does not suit. For a hook that is named, that is a mistake.
    by_glob: bool,
}

/// By hook, in the order that they apply.
pub struct Overrides<'u>(BTreeMap<&'u str, Vec<Applied<'u>>>);

impl<'u> Overrides<'u> {
    pub fn of(&self, hook: &str) -> Vec<Applied<'u>> {
        self.0.get(hook).cloned().unwrap_or_default()
    }
}

impl<'u> Compiler<'u> {
    pub(super) fn overrides(&mut self, hooks: &[&'u str]) -> Overrides<'u> {
        // The later one wins, so a pack comes after the packs that it loads, and the policies come last.
        let (mut packs, policies): (Vec<_>, Vec<_>) = in_load_order(self.units).partition(|(_, unit)| unit.embedded);
        packs.sort_by_key(|(_, unit)| !unit.packs.is_empty());
        let mut by_hook: BTreeMap<&str, Vec<Applied>> = BTreeMap::new();
        for (file, unit) in packs.into_iter().chain(policies) {
            for (at, written) in At::root(file).items("override", &unit.policy.overrides) {
                if !changes_something(written) && !self.report.dropped_inside(&at) {
                    let draft = self.report.error(
                        "missing_key",
                        "this override changes nothing",
                        &at.key("hook"),
                        "only names hooks",
                    );
                    draft.help("give it `only_if`, `skip_if`, `tickets`, `confirm`, `observe` or `effect`");
                }
                for (hook, by_glob) in self.targets(written, &at, hooks) {
                    by_hook.entry(hook).or_default().push(Applied { written, at: at.clone(), by_glob });
                }
            }
        }
        Overrides(by_hook)
    }

    /// Each hook that the override matches, and whether only a glob does.
    fn targets(&mut self, written: &Override, at: &At, hooks: &[&'u str]) -> BTreeMap<&'u str, bool> {
        let mut targets = BTreeMap::new();
        for (at, name) in at.items("hook", &written.hook) {
            if let Some(hook) = hooks.iter().find(|hook| *hook == name) {
                targets.insert(*hook, false);
                continue;
            }
            let Some(glob) = self.glob(name, &at) else { continue };
            let matched: Vec<&str> = hooks.iter().copied().filter(|hook| glob.is_match(hook)).collect();
            if matched.is_empty() && !self.report.dropped_a_file() {
                let draft = self.report.error(
                    "unknown_name",
                    format!("there is no hook `{name}` to override"),
                    &at,
                    "not loaded",
                );
                draft.suggest_hook(name, hooks);
            }
            for hook in matched {
                targets.entry(hook).or_insert(true);
            }
        }
        targets
    }

    pub(super) fn apply_override(&mut self, applied: &Applied<'u>, draft: &mut Draft<'u>) {
        let Applied { written, at, by_glob } = applied;
        if *by_glob && draft.confirm == Some(false) && opens(written) {
            return;
        }
        draft.overrides.push(self.origin(at));
        let parts = self.filters(&written.only_if, &written.skip_if, at);
        draft.parts.extend(parts);
        draft.observe = written.observe.unwrap_or(draft.observe);

        let hook = draft.written;
        let mut refuse = |key: &str, why: &str| {
            if !by_glob {
                let message = format!("`{key}` cannot be set on hook `{}`: {why}", hook.name);
                self.report.error("bad_override", message, &at.key(key), "cannot apply").on_key();
            }
        };
        if let Some(strength) = written.effect
            && let Err(why) = set_strength(draft, strength)
        {
            refuse("effect", why);
        }
        let unliftable = why_unliftable(draft);
        match (written.confirm, unliftable) {
            (Some(true), Some(why)) => refuse("confirm", why),
            (Some(confirm), _) => draft.confirm = Some(confirm),
            (None, _) => {}
        }
        let tickets: Vec<_> = at.items("tickets", &written.tickets).collect();
        match unliftable {
            _ if tickets.is_empty() && written.tickets.is_written() => draft.tickets.clear(),
            Some(why) if !tickets.is_empty() => refuse("tickets", why),
            _ => draft.tickets.extend(tickets),
        }
    }
}

fn changes_something(written: &Override) -> bool {
    opens(written)
        || written.tickets.is_written()
        || written.confirm.is_some()
        || written.observe.is_some()
        || written.effect.is_some()
}

/// Whether it could let a call through that the hook would have stopped.
fn opens(written: &Override) -> bool {
    written.only_if.is_written()
        || written.skip_if.is_written()
        || written.tickets.iter().next().is_some()
        || written.confirm == Some(true)
        || written.observe == Some(true)
        || matches!(written.effect, Some(Strength::Ask | Strength::Warn))
}

fn set_strength(draft: &mut Draft, strength: Strength) -> Result<(), &'static str> {
    let Some(Effect::Block { message, .. } | Effect::Ask(message) | Effect::Warn(message)) = &draft.effect else {
        return Err("it is no `block`, `ask` or `warn`");
    };
    let message = message.clone();
    let mut events = draft.written.on.iter().copied();
    draft.effect = Some(match strength {
        Strength::Block if !events.all(EventKind::can_block) => return Err("one of its events cannot be blocked"),
        Strength::Ask if !events.all(|event| event == EventKind::PreToolUse) => {
            return Err("`ask` works only on PreToolUse");
        }
        Strength::Block => Effect::Block { message, kinds: Vec::new() },
        Strength::Ask => Effect::Ask(message),
        Strength::Warn => Effect::Warn(message),
    });
    Ok(())
}

fn why_unliftable(draft: &Draft) -> Option<&'static str> {
    if !matches!(draft.effect, Some(Effect::Block { .. }) | None) {
        Some("it does not block")
    } else if !draft.written.on.iter().all(|event| event.is_gate()) {
        Some("only the block of a tool call can be lifted")
    } else if draft.written.max_fires.is_some() {
        Some("with its `max_fires`, the block ends by itself")
    } else {
        None
    }
}
