//! Answers on cc-present boards.

mod board;

use std::path::Path;
use std::time::Duration;

use self::board::Board;
use crate::history::Answer;
use crate::sys::program::{Failure, Run, run};

const TIMEOUT: Duration = Duration::from_secs(5);

/// The answers on the board of the session tree `tree`. No board, and no cc-present, mean none.
pub fn answers(tree: &str, cwd: &Path) -> Result<Vec<Answer>, String> {
    // Most machines lack it, and a failed start costs as much as a whole event.
    if which::which("cc-present").is_err() {
        return Ok(Vec::new());
    }
    answers_from(&["cc-present"], TIMEOUT, tree, cwd)
}

fn answers_from(program: &[&str], timeout: Duration, tree: &str, cwd: &Path) -> Result<Vec<Answer>, String> {
    if tree.is_empty() || tree.starts_with('-') {
        return Ok(Vec::new());
    }
    let argv: Vec<String> = program.iter().chain(&["outcomes", "--session", tree]).map(|&word| word.into()).collect();
    // The agent may have removed the folder that it was in.
    let cwd = Some(cwd).filter(|cwd| cwd.is_dir());
    match run(&Run { argv: &argv, cwd, timeout, ..Run::default() }) {
        Ok(output) if output.status != 0 || output.stdout.trim().is_empty() => Ok(Vec::new()),
        Ok(output) => serde_json::from_str::<Board>(&output.stdout)
            .map(|board| board.answers())
            .map_err(|error| format!("cc-present printed something other than a board: {error}")),
        Err(Failure::NotInstalled) => Ok(Vec::new()),
        Err(failure) => Err(format!("cc-present did not answer: {failure}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOARD: &str = r#"{"doc":{"blocks":[{"id":"k","type":"card","title":"Notice","summary":"For C7","children":[
        {"id":"m","type":"markdown","md":"We shipped."},
        {"id":"c","type":"choice","prompt":"Where?","options":[{"id":"a","label":"Here","hint":"quiet"},{"id":"b","label":"Nowhere"}]},
        {"id":"p","type":"approval"}]}]},
        "interactions":{"choices":{"c":{"optionIds":["a"]}},"inputs":{"lost":{"text":"thanks"},"blank":{"text":""}},
        "feedback":{"p":[{"id":"f","text":"shorter"}]},
        "decisions":{"p":{"verdict":"rejected","note":"fine"},"c":{"verdict":"cleared"}}}}"#;

    fn from_script(script: &str) -> Result<Vec<Answer>, String> {
        answers_from(&["sh", "-c", script, "cc-present"], TIMEOUT, "root", Path::new("/"))
    }

    #[test]
    fn every_kind_of_interaction_is_an_answer() {
        let answers = from_script(&format!("[ \"$*\" = 'outcomes --session root' ] && echo '{BOARD}'")).unwrap();
        let seen: Vec<_> = answers.iter().map(|it| (&*it.evidence.id, &*it.question, &*it.evidence.quote)).collect();
        let expected = [
            ("board:choice:c", "Where?", "Here"),
            ("board:input:lost", "", "thanks"),
            ("board:feedback:p:f", "Notice", "shorter"),
            ("board:decision:p", "Notice", "rejected\nfine"),
        ];
        assert_eq!(seen, expected);
        let detail =
            "Notice\nFor C7\nWe shipped.\nquestion: Where?\noption (chosen) Here: quiet\noption (shown) Nowhere";
        assert_eq!(answers[0].evidence.detail, detail);
    }

    /// The questions that count as approved. Each round is a prompt and its verdict.
    fn approved(present: Option<&str>, rounds: &[(&str, &str)]) -> Vec<String> {
        use serde_json::json;
        let block = |prompt: &str| json!({"id": "p", "type": "approval", "prompt": prompt});
        let round = |(prompt, verdict): &(&str, &str)| json!({"number": 1, "blocks": [block(prompt)], "decisions": {"p": {"verdict": verdict}}});
        let board = json!({
            "doc": {"blocks": Vec::from_iter(present.map(block))},
            "interactions": {"decisions": {"p": {"verdict": "approved"}}},
            "rounds": {"history": Vec::from_iter(rounds.iter().map(round))},
        });
        from_script(&format!("echo '{board}'")).unwrap().into_iter().map(|answer| answer.question).collect()
    }

    #[test]
    fn an_answer_does_not_follow_its_block_through_a_rewrite() {
        let (topic, main) = ("Push to topic?", "Push to main?");
        assert_eq!(approved(Some(topic), &[(topic, "approved")]), [topic]);
        assert_eq!(approved(None, &[(topic, "approved")]), [topic]);
        assert_eq!(approved(Some(main), &[(topic, "approved")]), [""; 0]);
        assert_eq!(approved(Some(main), &[(topic, "approved"), (main, "approved")]), [""; 0]);
        assert_eq!(approved(Some(main), &[(topic, "rejected"), (main, "approved")]), [main]);
    }

    #[test]
    fn absence_is_no_answers_and_a_fault_names_the_service() {
        for script in ["exit 1", "echo", "echo {}"] {
            assert_eq!(from_script(script), Ok(Vec::new()), "{script}");
        }
        assert_eq!(answers_from(&["/absent/cc-present"], TIMEOUT, "root", Path::new("/")), Ok(Vec::new()));
        assert!(from_script("echo oops").unwrap_err().starts_with("cc-present"));
        let hung = answers_from(&["sh", "-c", "sleep 30"], Duration::from_millis(20), "root", Path::new("/"));
        assert_eq!(hung.unwrap_err(), "cc-present did not answer: timed out");
    }
}
