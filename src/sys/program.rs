//! Running a program under a time-out.
//!
//! There is no shell. The program leads its own process group, and the whole group is killed once the program
//! exits or its time is up. One `poll` loop feeds stdin and reads both outputs, so no full pipe can deadlock it.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

/// The most bytes kept from each of stdout and stderr.
pub const OUTPUT_CAP: usize = 4 * 1024 * 1024;

/// A program's exit wakes no pipe that a grandchild still holds, so it is looked for at growing intervals.
const FIRST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(10);

/// The most bytes read from one pipe before the clock is looked at again. No pipe buffers more than this.
const BURST: u64 = 1024 * 1024;

/// Leaders that are not reaped yet, so that none of these ids can belong to someone else.
static RUNNING: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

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
    let started = Instant::now();
    let mut group = Group::start(run)?;
    let mut input = Input::new(group.leader.stdin.take(), run.stdin)?;
    let mut stdout = Capture::new(group.leader.stdout.take())?;
    let mut stderr = Capture::new(group.leader.stderr.take())?;

    let mut pause = FIRST_PAUSE;
    while !group.leader_exited()? {
        let left = run.timeout.saturating_sub(started.elapsed());
        if left.is_zero() {
            return Err(Failure::TimedOut);
        }
        let woken = wait_for_pipes(&input, [&stdout, &stderr], pause.min(left))?;
        pause = if woken { FIRST_PAUSE } else { (pause * 2).min(LONGEST_PAUSE) };
        input.feed();
        stdout.read_available()?;
        stderr.read_available()?;
    }

    let status = group.finish()?;
    stdout.read_available()?;
    stderr.read_available()?;
    Ok(Output {
        status,
        stdout: String::from_utf8_lossy(&stdout.bytes).into_owned(),
        stderr: String::from_utf8_lossy(&stderr.bytes).into_owned(),
        truncated: stdout.truncated || stderr.truncated,
    })
}

/// Kills every program that is still running, before an exit that runs no destructors. It is called from a signal
/// handler, so it does not wait for the list.
pub fn kill_running() {
    RUNNING.try_lock().iter().flat_map(|running| running.iter().copied()).for_each(kill_group);
}

fn running() -> MutexGuard<'static, Vec<Pid>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn kill_group(leader: Pid) {
    // It fails when nothing is left to kill.
    let _ = kill_process_group(leader, Signal::KILL);
}

/// A started program and whatever it starts. Dropping it kills them all.
struct Group {
    leader: Child,
    reaped: bool,
}

impl Group {
    fn start(run: &Run) -> Result<Self, Failure> {
        let (program, args) = run.argv.split_first().ok_or_else(|| Failure::Other("no program is named".into()))?;
        if run.timeout.is_zero() {
            return Err(Failure::TimedOut);
        }
        let mut command = Command::new(program);
        command.args(args).process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.stdin(if run.stdin.is_empty() { Stdio::null() } else { Stdio::piped() });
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
        let leader = command.spawn().map_err(|error| match error.kind() {
            ErrorKind::NotFound => Failure::NotInstalled,
            _ => error.into(),
        })?;
        running().push(Pid::from_child(&leader));
        Ok(Self { leader, reaped: false })
    }

    /// Leaves the leader unreaped, which keeps the group's id ours until the group is killed.
    fn leader_exited(&self) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(waitid(WaitId::Pid(Pid::from_child(&self.leader)), options)?.is_some())
    }

    fn finish(&mut self) -> io::Result<i32> {
        let pid = Pid::from_child(&self.leader);
        self.reaped = true;
        kill_group(pid);
        running().retain(|other| *other != pid);
        // The leader may have moved to another group. If it cannot be killed at all, waiting would never end.
        self.leader.kill().or_else(|error| if self.leader_exited()? { Ok(()) } else { Err(error) })?;
        let status = self.leader.wait()?;
        Ok(status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or_default()))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if !self.reaped {
            // The caller is already on its way out with the first failure.
            let _ = self.finish();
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
