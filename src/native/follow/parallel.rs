//! Reads one large file on several cores: each thread reads and parses a chunk, then folds it when the
//! thread before it hands the session on.

use std::fs::File;
use std::io;
use std::ops::{Range, RangeInclusive};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, PoisonError};

use crate::agents::Agent;
use crate::native::fs::cores::on_threads;
use crate::{Parsed, Session};

/// Large chunks spare turns, and small ones the memory that each thread must first be given.
const CHUNK_BYTES: RangeInclusive<u64> = 128 << 10..=512 << 10;
/// Within those sizes, a file has this many.
const CHUNKS: u64 = 32;
/// A chunk grows by up to this much to end with its line, since a line that is cut is parsed serially.
const MAX_OVERHANG: u64 = 1 << 20;
/// Folding is serial, so more threads would only wait.
const MAX_THREADS: usize = 4;

/// Feeds `range` of the file to the session.
pub fn feed(
    session: &mut Session,
    agent: Agent,
    file: &File,
    range: Range<u64>,
    on_bytes: Option<&(dyn Fn(u64) + Sync)>,
) -> io::Result<()> {
    let length = range.end - range.start;
    let chunk_bytes = (length / CHUNKS).clamp(*CHUNK_BYTES.start(), *CHUNK_BYTES.end());
    let chunks = length.div_ceil(chunk_bytes) as usize;
    let (first, session_after_last) = sync_channel(1);
    let _ = first.send(session);
    let queue = Mutex::new(Queue { file, unread: range, chunk_bytes, session_after_last });
    let next_turn = || queue.lock().unwrap_or_else(PoisonError::into_inner).next_turn();
    let work = || -> io::Result<()> {
        let mut buffer = Vec::new();
        while let Some(Turn { start, length, from_previous, to_next }) = next_turn()? {
            buffer.resize(length.max(buffer.len()), 0);
            read_at(file, &mut buffer[..length], start)?;
            let parsed = Parsed::new(&buffer[..length], agent);
            // The session never comes if an earlier thread failed, and that one reports it.
            let Ok(session) = from_previous.recv() else { break };
            session.push_parsed(&parsed);
            let _ = to_next.send(session);
            on_bytes.inspect(|tell| tell(length as u64));
        }
        Ok(())
    };
    on_threads(chunks.min(MAX_THREADS), &work).into_iter().collect()
}

struct Queue<'a> {
    file: &'a File,
    unread: Range<u64>,
    chunk_bytes: u64,
    session_after_last: Receiver<&'a mut Session>,
}

struct Turn<'a> {
    start: u64,
    length: usize,
    from_previous: Receiver<&'a mut Session>,
    to_next: SyncSender<&'a mut Session>,
}

impl<'a> Queue<'a> {
    fn next_turn(&mut self) -> io::Result<Option<Turn<'a>>> {
        if self.unread.is_empty() {
            return Ok(None);
        }
        let (start, end) = (self.unread.start, self.end_of_line(self.unread.start + self.chunk_bytes)?);
        let (to_next, after_this) = sync_channel(1);
        let from_previous = std::mem::replace(&mut self.session_after_last, after_this);
        self.unread.start = end;
        Ok(Some(Turn { start, length: (end - start) as usize, from_previous, to_next }))
    }

    fn end_of_line(&self, from: u64) -> io::Result<u64> {
        let (mut sample, limit) = ([0; 4 << 10], self.unread.end.min(from + MAX_OVERHANG));
        for start in (from..limit).step_by(sample.len()) {
            let length = sample.len().min((limit - start) as usize);
            read_at(self.file, &mut sample[..length], start)?;
            if let Some(newline) = memchr::memchr(b'\n', &sample[..length]) {
                return Ok(start + newline as u64 + 1);
            }
        }
        Ok(limit)
    }
}

#[cfg(unix)]
fn read_at(file: &File, buffer: &mut [u8], start: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, start)
}

#[cfg(windows)]
fn read_at(file: &File, buffer: &mut [u8], start: u64) -> io::Result<()> {
    let length = std::os::windows::fs::FileExt::seek_read(file, buffer, start)?;
    if length == buffer.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}
