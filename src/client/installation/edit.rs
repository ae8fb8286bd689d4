//! Adding, repairing and removing our lines under `hooks`.

use serde_json::{Map, Value, json};

use super::file::FileError;
use super::layout::{CommandStyle, EventKey, HookFormat, Nesting};
use super::line::{Form, HookLine};
use super::notice;
use super::places::Places;
use super::survey::{MUTING_KEYS, narrowing_matcher};
use crate::event::{Client, EventKind};
use crate::shell::quote;

/// The lines that `init` is to leave behind.
pub struct Wanted {
    pub client: Client,
    pub program: String,
    pub policies: Vec<String>,
    /// A line with no `--policies` is wrong here, and gets these.
    pub replaces_default_folder: bool,
    pub notice: Notice,
}

/// What becomes of the hook for a teammate who lacks the binary.
pub enum Notice {
    Absent,
    /// One that is there stays as it is.
    Present,
    With {
        install_command: String,
    },
}

impl Wanted {
    /// The program and its words. A plugin adds the event itself.
    pub fn argv(&self, event: Option<&str>, policies: &[String]) -> Vec<String> {
        let mut words = vec![self.program.as_str(), "run"];
        words.extend(event);
        if self.client != Client::Claude {
            words.extend(["--client", self.client.name()]);
        }
        words.extend(policies.iter().flat_map(|path| ["--policies", path]));
        words.into_iter().map(String::from).collect()
    }
}

pub struct Editor<'a> {
    pub format: &'a HookFormat,
    pub places: &'a Places,
}

/// A hook that was taken out of the settings.
struct Taken {
    key: String,
    hook: Value,
}

impl Editor<'_> {
    /// Gives every event a line for the wanted policies, and repairs the lines that are there.
    pub fn wire(&self, settings: &mut Map<String, Value>, wanted: &Wanted) -> Result<(), FileError> {
        if let Some(version) = self.format.version {
            settings.entry("version").or_insert(json!(version));
        }
        let events = settings.entry("hooks").or_insert(json!({}));
        let events = events.as_object_mut().ok_or(FileError::HooksNotAnObject)?;
        let mut misplaced = self.take_hooks(events, |key, group, hook| {
            let is_misplaced = |slot: EventKey| key != slot.key || narrowing_matcher(group, slot).is_some();
            self.format.slot_named(key).is_some_and(is_misplaced) && self.is_ours_alone(hook)
        });
        for &slot in &self.format.slots {
            let list = events.entry(slot.key).or_insert(json!([]));
            let list = list.as_array_mut().ok_or(FileError::EventNotAList(slot.key))?;
            let mut wired = Vec::new();
            for hook in self.hooks_in(list) {
                wired.extend(self.repair(hook, slot, wanted));
            }
            for mut taken in misplaced.extract_if(.., |taken| slot.key.eq_ignore_ascii_case(&taken.key)) {
                if let Some(policies) = self.repair(&mut taken.hook, slot, wanted)
                    && !wired.contains(&policies)
                {
                    wired.push(policies);
                    list.push(self.entry_for(taken.hook));
                }
            }
            if !wired.contains(&wanted.policies) {
                let mut hook = Map::from_iter([("type".into(), json!("command"))]);
                self.set_command(&mut hook, &wanted.argv(Some(slot.argument), &wanted.policies));
                self.set_limits(&mut hook, slot);
                list.push(self.entry_for(hook.into()));
            }
            if slot.kind == EventKind::SessionStart {
                self.place_notice(list, &wanted.notice);
            }
        }
        Ok(())
    }

    pub fn unwire(&self, settings: &mut Map<String, Value>) {
        let Some(events) = settings.get_mut("hooks").and_then(Value::as_object_mut) else { return };
        let taken = self.take_hooks(events, |_, _, hook| self.is_ours_alone(hook) || notice::is_notice(hook));
        if !taken.is_empty() && events.is_empty() {
            settings.shift_remove("hooks");
        }
    }

    /// A line that also runs other programs is never changed: its matcher and its options are theirs as well.
    fn is_ours_alone(&self, hook: &Value) -> bool {
        HookLine::read(hook, self.format.command, self.places).is_some_and(|line| line.form != Form::Shared)
    }

    /// Returns the `--policies` paths of the repaired line, or `None` if the hook is not ours.
    fn repair(&self, hook: &mut Value, slot: EventKey, wanted: &Wanted) -> Option<Vec<String>> {
        let line = HookLine::read(hook, self.format.command, self.places)?;
        let mut policies = line.arguments.policies;
        if line.form == Form::Shared {
            return Some(policies);
        }
        let hook = hook.as_object_mut()?;
        if line.form == Form::Plain {
            if policies.is_empty() && wanted.replaces_default_folder {
                policies.clone_from(&wanted.policies);
            }
            self.set_command(hook, &wanted.argv(Some(slot.argument), &policies));
        }
        hook.insert("type".into(), json!("command"));
        hook.retain(|key, value| MUTING_KEYS.iter().all(|(muting, _)| key != muting) || *value == false);
        hook.shift_remove("matcher");
        self.set_limits(hook, slot);
        Some(policies)
    }

    fn set_command(&self, hook: &mut Map<String, Value>, argv: &[String]) {
        match self.format.command {
            CommandStyle::Direct { program_key } => {
                hook.retain(|key, _| key == program_key || !["command", "bash"].contains(&key.as_str()));
                hook.insert(program_key.into(), json!(argv.first()));
                hook.insert("args".into(), json!(argv.get(1..)));
            }
            CommandStyle::Shell => {
                let words: Vec<_> = argv.iter().map(|word| quote(word)).collect();
                hook.insert("command".into(), json!(words.join(" ")));
                hook.shift_remove("args");
            }
        }
    }

    fn set_limits(&self, hook: &mut Map<String, Value>, slot: EventKey) {
        let timeout = slot.timeout * self.format.timeout_units_per_second;
        if hook.get(self.format.timeout_key).and_then(Value::as_f64).is_none_or(|set| set < f64::from(timeout)) {
            hook.insert(self.format.timeout_key.into(), json!(timeout));
        }
        if self.format.accepts_on_failure_key && slot.kind.fails_closed() {
            hook.insert("onFailure".into(), json!("block"));
        }
    }

    fn place_notice(&self, list: &mut Vec<Value>, wanted: &Notice) {
        let install_command = match wanted {
            Notice::Absent => return,
            Notice::Present => None,
            Notice::With { install_command } => Some(install_command.as_str()),
        };
        match self.hooks_in(list).into_iter().find(|hook| notice::is_notice(hook)) {
            Some(hook) if install_command.is_some() => *hook = notice::hook(install_command),
            Some(_) => {}
            None => list.push(self.entry_for(notice::hook(install_command))),
        }
    }

    fn entry_for(&self, hook: Value) -> Value {
        match self.format.nesting {
            Nesting::Groups => json!({ "hooks": [hook] }),
            Nesting::Flat => hook,
        }
    }

    fn hooks_in<'v>(&self, list: &'v mut [Value]) -> Vec<&'v mut Value> {
        match self.format.nesting {
            Nesting::Groups => list.iter_mut().filter_map(hooks_of_group).flatten().collect(),
            Nesting::Flat => list.iter_mut().collect(),
        }
    }

    /// `is_chosen` gets an event's key, a group and a hook. A group or an event that this empties goes too.
    fn take_hooks(
        &self,
        events: &mut Map<String, Value>,
        is_chosen: impl Fn(&str, &Value, &Value) -> bool,
    ) -> Vec<Taken> {
        let mut taken = Vec::new();
        events.retain(|key, list| {
            let Some(list) = list.as_array_mut().filter(|list| !list.is_empty()) else { return true };
            let mut hooks = Vec::new();
            match self.format.nesting {
                Nesting::Flat => hooks.extend(list.extract_if(.., |hook| is_chosen(key, hook, hook))),
                Nesting::Groups => list.retain_mut(|group| {
                    let whole_group = group.clone();
                    let Some(members) = hooks_of_group(group).filter(|members| !members.is_empty()) else {
                        return true;
                    };
                    hooks.extend(members.extract_if(.., |hook| is_chosen(key, &whole_group, hook)));
                    !members.is_empty()
                }),
            }
            taken.extend(hooks.into_iter().map(|hook| Taken { key: key.clone(), hook }));
            !list.is_empty()
        });
        taken
    }
}

fn hooks_of_group(group: &mut Value) -> Option<&mut Vec<Value>> {
    group.get_mut("hooks")?.as_array_mut()
}
