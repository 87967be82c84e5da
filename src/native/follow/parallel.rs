//! Reads one large file on several cores: each thread parses a chunk, then folds it when its turn comes.

use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, TryLockError};

use super::Pace;
use crate::{Agent, Parsed, Session};

const CHUNK_BYTES: u64 = 256 << 10;
/// Reading and folding are serial, so more threads would only wait.
const MAX_THREADS: usize = 4;

/// What the allocator reserves for a thread, and room for the longest line.
#[cfg(unix)]
const ADDRESS_SPACE_PER_THREAD: u64 = 256 << 20;

/// A thread for each core, or as many as fit under `ulimit -v`.
pub fn reading_threads() -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    #[cfg(unix)]
    if let Some(cap) = rustix::process::getrlimit(rustix::process::Resource::As).current {
        return ((cap / ADDRESS_SPACE_PER_THREAD) as usize).clamp(1, cores);
    }
    cores
}

/// Feeds all of `source` to the session, and returns how many bytes that was.
pub fn feed(session: &mut Session, agent: Agent, source: impl Read + Send, pace: Pace) -> io::Result<u64> {
    let (reading, folding, next_turn) = (Mutex::new((source, 0)), Mutex::new(session), AtomicU64::new(0));
    let work = || -> io::Result<u64> {
        let (mut chunk, mut fed) = (Vec::with_capacity(CHUNK_BYTES as usize), 0);
        loop {
            chunk.clear();
            let turn = {
                let (source, taken) = &mut *lock_when(&reading, || true);
                if source.take(CHUNK_BYTES).read_to_end(&mut chunk)? == 0 {
                    return Ok(fed);
                }
                std::mem::replace(taken, *taken + 1)
            };
            let parsed = Parsed::new(&chunk, agent);
            lock_when(&folding, || next_turn.load(Ordering::Acquire) == turn).push_parsed(&parsed);
            next_turn.store(turn + 1, Ordering::Release);
            fed += chunk.len() as u64;
            pace.on_bytes.inspect(|tell| tell(chunk.len() as u64));
        }
    };
    let threads = reading_threads().min(MAX_THREADS);
    std::thread::scope(|scope| {
        let others: Vec<_> =
            (1..threads).filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
        let own = work();
        others.into_iter().map(|other| other.join().expect("a reading thread panicked")).chain([own]).sum()
    })
}

/// Waits without sleeping: a turn is shorter than the time that it takes to wake a core.
fn lock_when<T>(mutex: &Mutex<T>, is_due: impl Fn() -> bool) -> MutexGuard<'_, T> {
    loop {
        match is_due().then(|| mutex.try_lock()) {
            Some(Ok(guard)) => return guard,
            None | Some(Err(TryLockError::WouldBlock)) if !mutex.is_poisoned() => std::thread::yield_now(),
            _ => panic!("another reading thread panicked"),
        }
    }
}
