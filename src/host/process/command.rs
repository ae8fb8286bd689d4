//! What a process's command line says about the program it runs.

const INTERPRETERS: [&str; 6] = ["python", "node", "bun", "deno", "ruby", "perl"];
const SCRIPT_SUFFIXES: [&str; 10] = [".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".rb", ".pl", ".sh"];

/// Options whose value can look like a script.
const LOADING_OPTIONS: [&str; 7] =
    ["-r", "--require", "--import", "--loader", "--experimental-loader", "--preload", "--config"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CommandLine(pub Vec<String>);

impl CommandLine {
    pub fn from_text(text: &str) -> Self {
        Self(text.split_whitespace().map(str::to_owned).collect())
    }

    pub fn text(&self) -> String {
        self.0.join(" ")
    }

    pub fn args(&self) -> &[String] {
        self.0.get(1..).unwrap_or_default()
    }

    fn first(&self) -> &str {
        self.0.first().map_or("", String::as_str)
    }

    /// A login shell calls itself `-zsh`, and a server that retitles itself `sshd: ana`.
    pub fn executable(&self) -> &str {
        basename(self.first()).trim_start_matches('-').trim_end_matches(':')
    }

    /// The script of an interpreter, else the executable.
    pub fn program(&self) -> &str {
        self.script().map_or(self.executable(), basename)
    }

    pub fn script(&self) -> Option<&str> {
        let name = self.executable().trim_end_matches(|last: char| last.is_ascii_digit() || last == '.');
        // After these, a file is an argument of code that has no script.
        let inline_options: &[&str] = match INTERPRETERS.into_iter().find(|known| known.eq_ignore_ascii_case(name))? {
            "python" => &["-c", "-m", "-"],
            "ruby" | "perl" => &["-e", "-E", "-ne", "-pe", "-"],
            _ => &["-e", "--eval", "-p", "--print", "eval", "-"],
        };
        let mut previous = "";
        for word in self.args().iter().map(String::as_str).take_while(|word| !inline_options.contains(word)) {
            let is_operand = !word.starts_with('-') && !LOADING_OPTIONS.contains(&previous);
            // A script started through its `#!` line has a path and often no suffix.
            let is_path = word.contains('/') && !previous.starts_with('-');
            if is_operand && (is_path || SCRIPT_SUFFIXES.iter().any(|suffix| word.ends_with(suffix))) {
                return Some(word);
            }
            previous = word;
        }
        None
    }

    pub fn is_claude_code(&self) -> bool {
        let is_bundle = |script: &str| script.strip_suffix("/cli.js").is_some_and(|folder| folder.contains("claude"));
        self.program() == "claude" || self.first().contains("/claude/versions/") || self.script().is_some_and(is_bundle)
    }

    pub fn skips_permissions(&self) -> bool {
        let mut options = self.args().iter().take_while(|word| *word != "--");
        options.any(|word| word == "--dangerously-skip-permissions" || word == "--allow-dangerously-skip-permissions")
    }
}

fn basename(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interpreter_is_known_by_its_script() {
        for (command, program) in [
            ("/usr/bin/Python3.12 -u -X dev tools/sync.py other.py", "sync.py"),
            ("python3 -m http.server", "python3"),
            ("python3 -m pytest test_a.py", "python3"),
            ("python3 /venv/bin/celery worker.py", "celery"),
            ("node -r ./trace.js --inspect server.mjs", "server.mjs"),
            ("node -e x a.js", "node"),
            ("deno run --allow-net main.ts", "main.ts"),
            ("bun run dev", "bun"),
            ("ruby -I /lib job.rb", "job.rb"),
            ("vim sync.py", "vim"),
            ("-zsh", "zsh"),
            ("tmux: server", "tmux"),
            ("", ""),
        ] {
            assert_eq!(CommandLine::from_text(command).program(), program, "{command}");
        }
    }
}
