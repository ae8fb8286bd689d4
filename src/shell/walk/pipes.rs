//! Where each call's output ends up.

use crate::shell::call::{Call, Destination};

/// Keeps the work linear in a long pipeline.
const MAX_READERS: usize = 16;

#[derive(Clone, Default)]
struct Downstream {
    readers: Vec<usize>,
    shown: bool,
}

/// A reader always comes after its writer, so one pass from the end settles every call.
pub fn connect(calls: &mut [Call], pipes: usize) {
    let mut pipes = vec![Downstream::default(); pipes];
    for (position, call) in calls.iter_mut().enumerate().rev() {
        let downstream = match call.destination {
            Destination::Shown => Downstream { readers: Vec::new(), shown: true },
            Destination::Taken => Downstream::default(),
            Destination::Pipe(pipe) => pipes.get(pipe).cloned().unwrap_or_default(),
        };
        if let Some(pipe) = call.input_pipe.and_then(|pipe| pipes.get_mut(pipe)) {
            pipe.shown |= downstream.shown;
            pipe.readers.push(position);
            pipe.readers.extend(&downstream.readers);
            pipe.readers.sort_unstable();
            pipe.readers.dedup();
            pipe.readers.truncate(MAX_READERS);
        }
        call.piped_to = downstream.readers;
        call.shown = downstream.shown;
    }
}
