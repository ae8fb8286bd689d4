//! Every TOML block of the cookbook is a policy that loads and passes its own tests.

use serde_json::json;

use super::{event, send};
use crate::support::{Sandbox, repository};

fn recipes() -> Vec<String> {
    let page = std::fs::read_to_string(repository("docs/cookbook.md")).unwrap();
    page.split("```toml\n").skip(1).map(|rest| rest.split_once("```").unwrap().0.to_owned()).collect()
}

#[test]
fn every_recipe_passes_check_and_test() {
    let recipes = recipes();
    assert!(recipes.len() >= 12);
    for recipe in recipes {
        let sandbox = Sandbox::new();
        sandbox.write("policies/recipe.toml", &recipe);
        for command in ["check", "test"] {
            let finished = sandbox.cli(&[command]);
            let output = finished.stdout + &finished.stderr;
            assert!(finished.code == Some(0) && !output.contains("warning:"), "{command}:\n{recipe}\n{output}");
        }
    }
}

#[test]
fn a_notification_reaches_the_notifier_as_one_word() {
    let sandbox = Sandbox::new();
    sandbox.write("policies/recipe.toml", recipes().iter().find(|recipe| recipe.contains("notify-send")).unwrap());
    sandbox.stand_in("notify-send", r#"printf %s "$3" > "$HOME/notified""#);
    let message = "needs $(you); now";
    send(&sandbox, event("Notification", &sandbox.project, json!({"message": message}))).assert("silence", "");
    assert_eq!(std::fs::read_to_string(sandbox.home.join("notified")).unwrap(), message);
}
