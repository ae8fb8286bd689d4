//! A skill's inline commands, which run with no tool call.

use serde_json::json;

use crate::stage::{Stage, isolated};

const POLICY: &str = r#"
[[hook]]
name = "diary"
on = "PreToolUse"
only_if = { tool = "Bash", runs = "cat diary.txt" }
block = "The diary is private."
"#;

fn add_skill(stage: &Stage, name: &str) {
    let skill =
        format!("---\nname: {name}\ndescription: Shows a file\nallowed-tools: Bash\n---\nIt says: !`cat {name}.txt`\n");
    stage.write(&format!(".claude/skills/{name}/SKILL.md"), &skill);
    stage.write(&format!("{name}.txt"), &format!("the text of the {name}"));
}

#[test]
fn a_skills_command_is_judged_like_a_bash_call() {
    isolated(|stage| {
        add_skill(&stage, "diary");
        add_skill(&stage, "notes");
        stage.write(".claude/settings.json", &json!({ "permissions": { "allow": ["Skill"] } }).to_string());
        stage.write("policies/diary.toml", POLICY);
        stage.succeed(&["capt-hook", "init"]);

        let outcome = stage.converse("Go on.", "Skill", json!({ "skill": "diary" }));
        assert!(outcome.conversation.contains("The diary is private."), "{outcome:?}");
        assert!(!outcome.conversation.contains("the text of the diary"), "{outcome:?}");

        let outcome = stage.converse("Go on.", "Skill", json!({ "skill": "notes" }));
        assert!(outcome.conversation.contains("the text of the notes"), "{outcome:?}");
    });
}
