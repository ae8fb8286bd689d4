//! Adding, repairing and removing our lines under `hooks`.

use serde_json::{Map, Value, json};

use crate::client::claude::settings::{Form, HookLine, MUTING_KEYS, Places, TIMEOUT, narrowing_matcher};
use crate::event::EventKind;

pub struct Wanted {
    pub program: String,
    pub policies: Vec<String>,
    pub user: bool,
}

/// Gives every event a line for the wanted policies, and repairs the lines that are there.
pub fn wire(settings: &mut Map<String, Value>, wanted: &Wanted, places: &Places) -> Result<(), String> {
    let events = settings.entry("hooks").or_insert(json!({}));
    let events = events.as_object_mut().ok_or("is not valid: `hooks` must be an object")?;
    let mut misplaced = take_hooks(events, |key, group, hook| {
        let is_misplaced = |event: EventKind| key != event.name() || narrowing_matcher(group, event).is_some();
        EventKind::named(key).is_some_and(is_misplaced) && is_ours_alone(hook, places)
    });
    for event in EventKind::ALL {
        let groups = events.entry(event.name()).or_insert(json!([]));
        let groups = groups.as_array_mut().ok_or_else(|| format!("is not valid: `hooks.{event}` must be a list"))?;
        let mut wired: Vec<_> = hooks_in(groups).filter_map(|hook| repair(hook, event, wanted, places)).collect();
        for (_, mut hook) in misplaced.extract_if(.., |(key, _)| EventKind::named(key) == Some(event)) {
            if let Some(policies) = repair(&mut hook, event, wanted, places).filter(|paths| !wired.contains(paths)) {
                wired.push(policies);
                groups.push(json!({ "hooks": [hook] }));
            }
        }
        if !wired.contains(&wanted.policies) {
            let mut hook = Map::from_iter([("type".into(), json!("command"))]);
            set_command(&mut hook, event, &wanted.program, &wanted.policies);
            set_limits(&mut hook, event);
            groups.push(json!({ "hooks": [hook] }));
        }
    }
    Ok(())
}

pub fn unwire(settings: &mut Map<String, Value>, places: &Places) {
    let Some(events) = settings.get_mut("hooks").and_then(Value::as_object_mut) else { return };
    let taken = take_hooks(events, |_, _, hook| is_ours_alone(hook, places));
    if !taken.is_empty() && events.is_empty() {
        settings.shift_remove("hooks");
    }
}

/// A line that also runs other programs is never changed: its matcher and its options are theirs as well.
fn is_ours_alone(hook: &Value, places: &Places) -> bool {
    HookLine::read(hook, places).is_some_and(|line| line.form != Form::Shared)
}

/// Returns the `--policies` paths of the repaired line, or `None` if the hook is not ours.
fn repair(hook: &mut Value, event: EventKind, wanted: &Wanted, places: &Places) -> Option<Vec<String>> {
    let HookLine { form, mut policies, .. } = HookLine::read(hook, places)?;
    if form == Form::Shared {
        return Some(policies);
    }
    let hook = hook.as_object_mut()?;
    if form == Form::Plain {
        let reads_default_folder = policies.is_empty();
        if reads_default_folder && (wanted.user || wanted.policies == [super::policies::SPARE_FOLDER]) {
            policies.clone_from(&wanted.policies);
        }
        set_command(hook, event, &wanted.program, &policies);
    }
    hook.insert("type".into(), json!("command"));
    hook.retain(|key, value| MUTING_KEYS.iter().all(|(muting, _)| key != muting) || *value == false);
    set_limits(hook, event);
    Some(policies)
}

/// With `args`, Claude Code starts no shell, which saves time and needs no quoting.
fn set_command(hook: &mut Map<String, Value>, event: EventKind, program: &str, policies: &[String]) {
    let options = policies.iter().flat_map(|path| ["--policies", path]);
    hook.insert("command".into(), json!(program));
    hook.insert("args".into(), ["run", event.name()].into_iter().chain(options).collect());
}

fn set_limits(hook: &mut Map<String, Value>, event: EventKind) {
    if hook.get("timeout").and_then(Value::as_f64).is_none_or(|seconds| seconds < f64::from(TIMEOUT)) {
        hook.insert("timeout".into(), json!(TIMEOUT));
    }
    if event.is_gate() {
        hook.insert("onFailure".into(), json!("block"));
    }
}

fn hooks_in(groups: &mut [Value]) -> impl Iterator<Item = &mut Value> {
    groups.iter_mut().filter_map(|group| group.get_mut("hooks")?.as_array_mut()).flatten()
}

/// Takes out the chosen hooks, each with its event's key. A group or an event that this empties goes too.
fn take_hooks(events: &mut Map<String, Value>, chosen: impl Fn(&str, &Value, &Value) -> bool) -> Vec<(String, Value)> {
    let mut taken = Vec::new();
    events.retain(|key, groups| {
        let Some(groups) = groups.as_array_mut().filter(|groups| !groups.is_empty()) else { return true };
        groups.retain_mut(|group| {
            let before = group.clone();
            let hooks = group.get_mut("hooks").and_then(Value::as_array_mut);
            let Some(hooks) = hooks.filter(|hooks| !hooks.is_empty()) else { return true };
            taken.extend(hooks.extract_if(.., |hook| chosen(key, &before, hook)).map(|hook| (key.clone(), hook)));
            !hooks.is_empty()
        });
        !groups.is_empty()
    });
    taken
}
