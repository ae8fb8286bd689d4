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
    /// What every reply must hold, so that a fast wrong answer cannot pass. Empty for silence.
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
            let event = self.project.event(&call(round));
            cat.push(timed(&mut self.project.command("/bin/cat"), &event).0);
            let (millis, reply) = timed(self.project.command(binary()).args(["run", "PreToolUse"]), &event);
            assert!(
                reply.contains(self.expected) && reply.is_empty() == self.expected.is_empty(),
                "{}: {reply}",
                self.name
            );
            ours.push(millis);
            rippy.extend(self.rippy.as_ref().map(|rippy| timed(&mut self.project.command(rippy), &event).0));
        }
        let [ours, cat, rippy] = [ours, cat, rippy].map(|times| median(times.get(WARM_UP..).unwrap_or_default()));
        let (ours, cat) = (ours.unwrap(), cat.unwrap());
        let rippy = rippy.map(|rippy| format!("{:.2}", rippy / cat)).unwrap_or_default();
        let memory =
            peak_memory(self.project, &["run", "PreToolUse"], &self.project.event(&call(WARM_UP + self.rounds)));
        println!("| {} | {ours:.2} ms | {cat:.2} ms | {:.2} | {rippy} | {memory} |", self.name, ours / cat);
    }
}

pub fn replay(project: &Project, transcript: &Path) {
    let (mut ours, mut cat) = (Vec::new(), Vec::new());
    for _ in 0..3 {
        cat.push(timed(project.command("/bin/sh").args(["-c", "cat | wc -l"]), transcript).0);
        let (millis, report) = timed(project.command(binary()).arg("replay").arg(transcript), transcript);
        assert!(report.contains("calls in 1 session"), "{report}");
        ours.push(millis);
    }
    let (ours, cat) = (median(&ours).unwrap(), median(&cat).unwrap());
    let memory = peak_memory(project, &["replay", transcript.to_str().unwrap()], transcript);
    println!(
        "| `replay` of 1 GB, against `cat \\| wc -l` | {ours:.0} ms | {cat:.0} ms | {:.2} | | {memory} |",
        ours / cat
    );
}

fn timed(command: &mut Command, stdin: &Path) -> (f64, String) {
    command.stdin(File::open(stdin).unwrap());
    let started = Instant::now();
    let output = command.output().unwrap();
    (started.elapsed().as_secs_f64() * 1000.0, String::from_utf8_lossy(&output.stdout).into_owned())
}

fn median(times: &[f64]) -> Option<f64> {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get(sorted.len() / 2).copied()
}

/// By GNU time, since a child started from here would be charged this process's own peak.
fn peak_memory(project: &Project, args: &[&str], stdin: &Path) -> String {
    let mut command = project.command("/usr/bin/time");
    let output = command.args(["-f", "%M"]).arg(binary()).args(args).stdin(File::open(stdin).unwrap()).output().ok();
    let kilobytes =
        output.and_then(|output| String::from_utf8_lossy(&output.stderr).lines().last()?.parse::<f64>().ok());
    kilobytes.map_or_else(|| "needs GNU time".to_owned(), |kilobytes| format!("{:.1} MB", kilobytes / 1024.0))
}
