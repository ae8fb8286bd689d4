//! Timing processes from spawn to exit, in turns, so that noise falls on all of them alike.

use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::Value;

use crate::fixtures::{Project, binary};

const ROUNDS: usize = 300;
const WARM_UP: usize = 3;

pub fn heading() {
    println!("| Event | Median | `cat` | Times `cat` | rippy, times `cat` | Peak memory |\n|---|---|---|---|---|---|");
}

pub struct Case<'c> {
    name: &'c str,
    project: &'c Project,
    expected: &'c str,
    rounds: usize,
    rippy: Option<String>,
}

impl<'c> Case<'c> {
    pub fn new(name: &'c str, project: &'c Project, expected: &'c str) -> Self {
        Self { name, project, expected, rounds: ROUNDS, rippy: None }
    }

    pub fn with_rippy(self) -> Self {
        Self { rippy: std::env::var("RIPPY_BIN").ok(), ..self }
    }

    pub fn rounds(self, rounds: usize) -> Self {
        Self { rounds, ..self }
    }

    pub fn run(self, call: impl Fn(usize) -> Value) {
        let (mut ours, mut cat, mut rippy) = (Vec::new(), Vec::new(), Vec::new());
        for round in 0..WARM_UP + self.rounds {
            let trial = Trial { project: self.project, call: &call(round), expected: self.expected };
            cat.push(trial.time_of("/bin/cat"));
            ours.push(trial.time_of_hook(self.name));
            if let Some(program) = &self.rippy {
                rippy.push(trial.time_of(program));
            }
        }
        let (ours, cat) = (warm_median(&ours), warm_median(&cat));
        let rippy = if rippy.is_empty() { String::new() } else { format!("{:.2}", warm_median(&rippy) / cat) };
        let memory =
            peak_memory(self.project, &["run", "PreToolUse"], &self.project.event(&call(WARM_UP + self.rounds)));
        println!("| {} | {ours:.2} ms | {cat:.2} ms | {:.2} | {rippy} | {memory} |", self.name, ours / cat);
    }
}

/// One event in one project.
pub struct Trial<'t> {
    pub project: &'t Project,
    pub call: &'t Value,
    /// What the reply must hold, so that a fast wrong answer cannot pass. Empty for silence.
    pub expected: &'t str,
}

impl Trial<'_> {
    fn time_of(&self, program: &str) -> f64 {
        timed(&mut self.project.command(program), &self.project.event(self.call)).millis
    }

    fn time_of_hook(&self, name: &str) -> f64 {
        let event = self.call["hook_event_name"].as_str().unwrap_or("PreToolUse");
        let Timed { millis, stdout } =
            timed(self.project.command(binary()).args(["run", event]), &self.project.event(self.call));
        assert!(stdout.contains(self.expected) && stdout.is_empty() == self.expected.is_empty(), "{name}: {stdout}");
        millis
    }
}

pub fn comparison_heading() {
    println!("\n| Cost of | Without | With | Added | Added, times `cat` |\n|---|---|---|---|---|");
}

pub fn compare(name: &str, without: &Trial, with: &Trial) {
    let (mut before, mut after, mut cat) = (Vec::new(), Vec::new(), Vec::new());
    // A difference of a few percent needs more rounds, and each side must follow the same neighbour.
    for _ in 0..WARM_UP + 3 * ROUNDS {
        for (trial, times) in [(without, &mut before), (with, &mut after)] {
            cat.push(without.time_of("/bin/cat"));
            times.push(trial.time_of_hook(name));
        }
    }
    let [before, after, cat] = [before, after, cat].map(|times| warm_median(&times));
    let added = after - before;
    println!("| {name} | {before:.2} ms | {after:.2} ms | {:.1}% | {:.2} |", 100.0 * added / before, added / cat);
}

pub fn replay(project: &Project, transcript: &Path) {
    let (mut ours, mut cat) = (Vec::new(), Vec::new());
    for _ in 0..3 {
        cat.push(timed(project.command("/bin/sh").args(["-c", "cat | wc -l"]), transcript).millis);
        let Timed { millis, stdout: report } =
            timed(project.command(binary()).arg("replay").arg(transcript), transcript);
        assert!(report.contains("calls in 1 session"), "{report}");
        ours.push(millis);
    }
    let (ours, cat) = (median(&ours), median(&cat));
    let memory = peak_memory(project, &["replay", transcript.to_str().unwrap()], transcript);
    println!(
        "| `replay` of 1 GB, against `cat \\| wc -l` | {ours:.0} ms | {cat:.0} ms | {:.2} | | {memory} |",
        ours / cat
    );
}

struct Timed {
    millis: f64,
    stdout: String,
}

fn timed(command: &mut Command, stdin: &Path) -> Timed {
    command.stdin(File::open(stdin).unwrap());
    let started = Instant::now();
    let output = command.output().unwrap();
    Timed {
        millis: started.elapsed().as_secs_f64() * 1000.0,
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
    }
}

fn warm_median(times: &[f64]) -> f64 {
    median(&times[WARM_UP..])
}

fn median(times: &[f64]) -> f64 {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}

/// By GNU time, since a child started from here would be charged this process's own peak.
fn peak_memory(project: &Project, args: &[&str], stdin: &Path) -> String {
    let mut command = project.command("/usr/bin/time");
    let output = command.args(["-f", "%M"]).arg(binary()).args(args).stdin(File::open(stdin).unwrap()).output().ok();
    let kilobytes =
        output.and_then(|output| String::from_utf8_lossy(&output.stderr).lines().last()?.parse::<f64>().ok());
    kilobytes.map_or_else(|| "needs GNU time".to_owned(), |kilobytes| format!("{:.1} MB", kilobytes / 1024.0))
}
