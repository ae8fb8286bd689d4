//! Reading a file's lines in either direction, in bounded memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::{ControlFlow, Range};
use std::path::Path;

use memchr::memrchr;

use crate::client::claude::record::is_bookkeeping;

/// Small at first, because most files of a tree are only glanced at.
const FIRST_CHUNK: u64 = 8 << 10;
const LARGEST_CHUNK: u64 = 64 << 10;
/// A longer line is skipped. No message to or from a model comes near it.
const LONGEST_LINE: u64 = 64 << 20;
/// Enough of a line to tell bookkeeping.
const HEAD: u64 = 32;

/// Lines from the newest to the oldest, without bookkeeping.
pub struct Backward<'a> {
    /// Opened for each chunk, as a tree can have more files than a process has descriptors.
    path: &'a Path,
    buffer: Vec<u8>,
    /// Where in the file the buffer starts.
    start: u64,
    /// How much of the buffer is yet to be returned.
    unread: usize,
    chunk: u64,
}

impl<'a> Backward<'a> {
    pub fn new(path: &'a Path, end: u64) -> Self {
        Self { path, buffer: Vec::new(), start: end, unread: 0, chunk: FIRST_CHUNK }
    }

    /// The next older line and its offset.
    pub fn previous(&mut self) -> io::Result<Option<(u64, &[u8])>> {
        while let Some(range) = self.previous_range()? {
            if self.buffer.get(range.clone()).is_some_and(|line| !line.is_empty() && !is_bookkeeping(line)) {
                return Ok(Some((self.start + range.start as u64, self.buffer.get(range).unwrap_or_default())));
            }
        }
        Ok(None)
    }

    fn previous_range(&mut self) -> io::Result<Option<Range<usize>>> {
        loop {
            let unread = self.unread;
            if let Some(newline) = memrchr(b'\n', self.buffer.get(..unread).unwrap_or_default()) {
                self.unread = newline;
                return Ok(Some(newline + 1..unread));
            }
            if self.start == 0 {
                self.unread = 0;
                return Ok((unread > 0).then_some(0..unread));
            }
            let end = self.start + unread as u64;
            if unread as u64 > LARGEST_CHUNK / 2 {
                return self.long_line(end).map(Some);
            }
            self.load(end.saturating_sub(self.chunk)..end)?;
            self.chunk = LARGEST_CHUNK.min(self.chunk * 2);
        }
    }

    /// Finds where the line starts before loading it, so that it is held once, or not at all.
    fn long_line(&mut self, end: u64) -> io::Result<Range<usize>> {
        let start = loop {
            self.load(self.start.saturating_sub(LARGEST_CHUNK)..self.start)?;
            match memrchr(b'\n', &self.buffer) {
                Some(newline) => break self.start + newline as u64 + 1,
                None if self.start == 0 => break 0,
                None => {}
            }
        };
        self.load(start..start + HEAD)?;
        let skipped = is_bookkeeping(&self.buffer) || end - start > LONGEST_LINE;
        self.load(start..if skipped { start } else { end })?;
        self.unread = 0;
        Ok(0..self.buffer.len())
    }

    fn load(&mut self, range: Range<u64>) -> io::Result<()> {
        self.unread = usize::try_from(range.end - range.start).map_err(io::Error::other)?;
        self.start = range.start;
        self.buffer.resize(self.unread, 0);
        self.buffer.shrink_to(LARGEST_CHUNK as usize);
        crate::sys::file::read_exact_at(&File::open(self.path)?, &mut self.buffer, range.start)
    }
}

/// Visits every line in `range`, bookkeeping included, with where it lies and without its newline.
pub fn forward<T>(
    path: &Path,
    range: Range<u64>,
    mut visit: impl FnMut(Range<u64>, &[u8]) -> ControlFlow<T>,
) -> io::Result<Option<T>> {
    if range.is_empty() {
        return Ok(None);
    }
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(range.start))?;
    let mut reader = BufReader::with_capacity(LARGEST_CHUNK as usize / 2, file.take(range.end - range.start));
    let mut line = Vec::new();
    let mut offset = range.start;
    loop {
        line.clear();
        let mut length = reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64;
        if length == 0 {
            return Ok(None);
        }
        if length == LONGEST_LINE && !line.ends_with(b"\n") {
            length += reader.skip_until(b'\n')? as u64;
        } else if let ControlFlow::Break(found) = visit(offset..offset + length, line.trim_ascii_end()) {
            return Ok(Some(found));
        }
        offset += length;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn both_directions_see_the_same_lines(
            lengths in prop::collection::vec(prop_oneof![0..40_usize, 8190..8194_usize, 32_700..140_000_usize], 0..8),
            closed: bool,
        ) {
            let lines: Vec<Vec<u8>> = lengths.iter().zip(b'a'..).map(|(length, byte)| vec![byte; *length]).collect();
            let mut bytes = lines.join(&b'\n');
            bytes.extend(closed.then_some(b'\n'));
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, &bytes).unwrap();

            let mut forwards = Vec::new();
            forward::<()>(file.path(), 0..bytes.len() as u64, |range, line| {
                forwards.extend((!line.is_empty()).then(|| (range.start, line.to_vec())));
                ControlFlow::Continue(())
            }).unwrap();
            let mut backwards = Vec::new();
            let mut reader = Backward::new(file.path(), bytes.len() as u64);
            while let Some((offset, line)) = reader.previous().unwrap() {
                backwards.insert(0, (offset, line.to_vec()));
            }
            prop_assert!(forwards.iter().map(|(_, line)| line).eq(lines.iter().filter(|line| !line.is_empty())));
            prop_assert!(forwards == backwards);
        }
    }
}
