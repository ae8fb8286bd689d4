//! Gathering `[settings]`.

use std::collections::BTreeMap;

use super::compiler::Compiler;
use super::diagnostic::At;
use crate::graph;

const DEFAULT_STOP_LIMIT: u32 = 3;

impl Compiler<'_> {
    pub(super) fn stop_limit(&self) -> u32 {
        self.units.iter().find_map(|unit| unit.policy.settings.stop_limit).unwrap_or(DEFAULT_STOP_LIMIT)
    }

    pub(super) fn settings(&mut self, hooks: &[graph::Hook]) -> graph::Settings {
        let mut settings = graph::Settings { stop_limit: self.stop_limit(), ..graph::Settings::default() };
        let mut first_set: BTreeMap<String, At> = BTreeMap::new();
        for (file, unit) in self.units.iter().enumerate() {
            let at = At::root(file).key("settings");
            for path in leaves(unit.document.json.get("settings"), at.path.clone()) {
                let here = At::new(file, path.clone());
                if let Some(first) = first_set.insert(path, here.clone()) {
                    self.report
                        .error("duplicate", "two files set this setting", &here, "set again")
                        .also(&first, "first set here");
                }
            }
            settings.distrust_headless_prompt |= unit.policy.settings.trust_headless_prompt == Some(false);
            let Some(judge) = &unit.policy.settings.judge else { continue };
            for (path, mistake) in judge.validate() {
                self.report.error(
                    "bad_setting",
                    mistake,
                    &At::new(file, format!("{}/judge{path}", at.path)),
                    "not usable",
                );
            }
            settings.judge = settings.judge.or(judge.clone());
        }
        settings.has_single_use = self.lowered_kinds.iter().any(|kind| kind.single_use);
        settings.has_observers = hooks.iter().any(|hook| hook.observe);
        settings
    }
}

fn leaves(value: Option<&serde_json::Value>, path: String) -> Vec<String> {
    match value {
        Some(serde_json::Value::Object(table)) => {
            table.iter().flat_map(|(key, value)| leaves(Some(value), format!("{path}/{key}"))).collect()
        }
        Some(_) => vec![path],
        None => Vec::new(),
    }
}
