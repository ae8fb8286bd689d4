//! Running a program under a time-out, or starting one in the background.
//!
//! There is no shell. The program leads its own process group, and the whole group is killed once the program
//! exits or its time is up. One `poll` loop feeds stdin and reads both outputs, so no full pipe can deadlock it.

use std::io::{self, ErrorKind, Read, Seek, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};
use rustix::process::{Pid, Signal, kill_process_group};

use super::deadline;

/// The most bytes kept from each of stdout and stderr.
pub const OUTPUT_CAP: usize = 4 * 1024 * 1024;

/// A program's exit wakes no pipe that a grandchild still holds, so it is looked for at growing intervals.
const FIRST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(10);

/// The most bytes read from one pipe before the clock is looked at again. No pipe buffers more than this.
const BURST: u64 = 1024 * 1024;

/// The leaders of the groups that are running. A signal handler reads them, so they are atomics in a fixed array.
static RUNNING: [AtomicI32; 64] = [const { AtomicI32::new(FREE_SLOT) }; 64];
const FREE_SLOT: i32 = 0;

#[derive(Default)]
pub struct Run<'a> {
    pub argv: &'a [String],
    pub cwd: Option<&'a Path>,
    pub stdin: &'a [u8],
    pub timeout: Duration,
    /// Changes to the inherited environment: a value sets the variable and `None` removes it.
    pub env: Vec<(String, Option<String>)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    /// The exit code, or 128 plus the signal that killed the program.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    /// One of the outputs went past [`OUTPUT_CAP`], and its end is missing.
    pub truncated: bool,
}

/// A program that ran to its end.
pub struct Finished {
    pub output: Output,
    /// Something that it had started was still running, and has been killed.
    pub killed_children: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("not installed")]
    NotInstalled,
    #[error("timed out")]
    TimedOut,
    #[error("{0}")]
    Other(String),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Other(error.to_string())
    }
}

pub fn run(run: &Run) -> Result<Output, Failure> {
    Ok(run_to_end(run)?.output)
}

pub fn run_to_end(run: &Run) -> Result<Finished, Failure> {
    let started = Instant::now();
    let mut group = Group::start(run)?;
    let mut input = Input::new(group.leader.stdin.take(), run.stdin)?;
    let mut stdout = Capture::new(group.leader.stdout.take())?;
    let mut stderr = Capture::new(group.leader.stderr.take())?;

    let mut pause = FIRST_PAUSE;
    let status = loop {
        if let Some(status) = group.leader.try_wait()? {
            break status;
        }
        let left = deadline::within(run.timeout.saturating_sub(started.elapsed()));
        if left.is_zero() {
            return Err(Failure::TimedOut);
        }
        let woken = wait_for_pipes(&input, [&stdout, &stderr], pause.min(left))?;
        pause = if woken { FIRST_PAUSE } else { (pause * 2).min(LONGEST_PAUSE) };
        input.feed();
        stdout.read_available()?;
        stderr.read_available()?;
    };

    let killed_children = group.kill();
    stdout.read_available()?;
    stderr.read_available()?;
    let output = Output {
        status: shell_status(status),
        stdout: String::from_utf8_lossy(&stdout.bytes).into_owned(),
        stderr: String::from_utf8_lossy(&stderr.bytes).into_owned(),
        truncated: stdout.truncated || stderr.truncated,
    };
    Ok(Finished { output, killed_children })
}

/// Starts the program and leaves it: it has no time-out, outlives this process, and its output is dropped.
pub fn start_in_background(run: &Run) -> Result<(), Failure> {
    // A pipe would make us wait until the program had read it.
    let mut input = tempfile::tempfile()?;
    input.write_all(run.stdin)?;
    input.rewind()?;
    // The client waits for whatever holds the hook's own outputs.
    spawn(command(run)?.stdin(input).stdout(Stdio::null()).stderr(Stdio::null()))?;
    Ok(())
}

/// Kills every program that is still running, before an exit that runs no destructors. Safe in a signal handler.
pub fn kill_running() {
    for slot in &RUNNING {
        kill_group(slot.load(Ordering::SeqCst));
    }
}

/// Whether the group had anything left to kill.
fn kill_group(leader: i32) -> bool {
    Pid::from_raw(leader).is_some_and(|leader| kill_process_group(leader, Signal::KILL).is_ok())
}

fn shell_status(status: ExitStatus) -> i32 {
    status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or_default())
}

fn command(run: &Run) -> Result<Command, Failure> {
    let (program, args) = run.argv.split_first().ok_or_else(|| Failure::Other("no program is named".into()))?;
    let mut command = Command::new(program);
    command.args(args).process_group(0);
    if let Some(cwd) = run.cwd {
        // A missing folder and a missing program give the same error code.
        if !cwd.is_dir() {
            return Err(Failure::Other(format!("the folder {} does not exist", cwd.display())));
        }
        command.current_dir(cwd);
    }
    for (name, value) in &run.env {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    Ok(command)
}

fn spawn(command: &mut Command) -> Result<Child, Failure> {
    command.spawn().map_err(|error| match error.kind() {
        ErrorKind::NotFound => Failure::NotInstalled,
        _ => error.into(),
    })
}

/// A started program and whatever it starts. Dropping it kills them all.
struct Group {
    leader: Child,
    /// Its place in [`RUNNING`], until it is killed.
    slot: Option<&'static AtomicI32>,
}

impl Group {
    fn start(run: &Run) -> Result<Self, Failure> {
        let mut command = command(run)?;
        if deadline::within(run.timeout).is_zero() {
            return Err(Failure::TimedOut);
        }
        let stdin = if run.stdin.is_empty() { Stdio::null() } else { Stdio::piped() };
        let leader = spawn(command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped()))?;
        let id = leader.id().cast_signed();
        let claim =
            |slot: &&AtomicI32| slot.compare_exchange(FREE_SLOT, id, Ordering::SeqCst, Ordering::SeqCst).is_ok();
        let group = Self { leader, slot: RUNNING.iter().find(claim) };
        if group.slot.is_none() {
            kill_group(id);
            return Err(Failure::Other(format!("more than {} programs are running at once", RUNNING.len())));
        }
        Ok(group)
    }

    /// Whether anything was left to kill. A group's id stays taken while it has members, even with its leader gone.
    fn kill(&mut self) -> bool {
        self.slot.take().is_some_and(|slot| kill_group(slot.swap(FREE_SLOT, Ordering::SeqCst)))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
        // The leader may have moved to another group. If it cannot be killed at all, waiting would never end.
        if self.leader.kill().is_ok() {
            let _ = self.leader.wait();
        }
    }
}

fn non_blocking<Pipe: From<OwnedFd>>(pipe: Option<impl Into<OwnedFd>>) -> io::Result<Option<Pipe>> {
    let Some(descriptor) = pipe.map(Into::into) else { return Ok(None) };
    ioctl_fionbio(&descriptor, true)?;
    Ok(Some(descriptor.into()))
}

struct Input<'a> {
    pipe: Option<io::PipeWriter>,
    unsent: &'a [u8],
}

impl<'a> Input<'a> {
    fn new(pipe: Option<impl Into<OwnedFd>>, unsent: &'a [u8]) -> io::Result<Self> {
        Ok(Self { pipe: non_blocking(pipe)?, unsent })
    }

    fn feed(&mut self) {
        let Some(pipe) = &mut self.pipe else { return };
        match pipe.write(self.unsent) {
            Ok(count) => self.unsent = self.unsent.get(count..).unwrap_or_default(),
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            // A program is free to stop reading.
            Err(_) => self.unsent = &[],
        }
        if self.unsent.is_empty() {
            self.pipe = None;
        }
    }
}

struct Capture {
    pipe: Option<io::PipeReader>,
    bytes: Vec<u8>,
    truncated: bool,
}

impl Capture {
    fn new(pipe: Option<impl Into<OwnedFd>>) -> io::Result<Self> {
        Ok(Self { pipe: non_blocking(pipe)?, bytes: Vec::new(), truncated: false })
    }

    /// Goes on reading past the cap, so that the program is not left blocked on a full pipe.
    fn read_available(&mut self) -> io::Result<()> {
        let Some(pipe) = &mut self.pipe else { return Ok(()) };
        match pipe.take(BURST).read_to_end(&mut self.bytes) {
            Ok(count) if (count as u64) < BURST => self.pipe = None,
            Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error),
            _ => {}
        }
        self.truncated |= self.bytes.len() > OUTPUT_CAP;
        self.bytes.truncate(OUTPUT_CAP);
        Ok(())
    }
}

/// Whether a pipe became ready within `pause`.
fn wait_for_pipes(input: &Input, outputs: [&Capture; 2], pause: Duration) -> io::Result<bool> {
    let writable = input.pipe.iter().map(|pipe| (pipe.as_fd(), PollFlags::OUT));
    let readable = outputs.iter().flat_map(|output| &output.pipe).map(|pipe| (pipe.as_fd(), PollFlags::IN));
    let mut pipes: Vec<_> = writable.chain(readable).map(|(fd, flags)| PollFd::from_borrowed_fd(fd, flags)).collect();
    if pipes.is_empty() {
        std::thread::sleep(pause);
        return Ok(false);
    }
    match poll(&mut pipes, Some(&Timespec::try_from(pause).map_err(io::Error::other)?)) {
        Ok(ready) => Ok(ready > 0),
        Err(Errno::INTR) => Ok(false),
        Err(error) => Err(error.into()),
    }
}
