//! Reads one large file on several cores: each thread parses a chunk, then folds it when its turn comes.

use std::io::{self, Read};
use std::sync::{Condvar, Mutex, PoisonError};

use super::Pace;
use crate::{Agent, Parsed, Session};

const CHUNK_BYTES: u64 = 512 << 10;
/// Reading and folding are serial, so more threads would only wait.
const MAX_THREADS: usize = 4;

/// Feeds all of `source` to the session, and returns how many bytes that was.
pub fn feed(session: &mut Session, agent: Agent, source: impl Read + Send, pace: Pace) -> io::Result<u64> {
    let (reading, folding, turn_changed) =
        (Mutex::new((source, 0_u64)), Mutex::new((session, 0_u64)), Condvar::new());
    let work = || -> io::Result<u64> {
        let (mut chunk, mut fed) = (Vec::with_capacity(CHUNK_BYTES as usize), 0);
        loop {
            chunk.clear();
            let turn = {
                let (source, taken) = &mut *reading.lock().unwrap_or_else(PoisonError::into_inner);
                if source.take(CHUNK_BYTES).read_to_end(&mut chunk)? == 0 {
                    return Ok(fed);
                }
                std::mem::replace(taken, *taken + 1)
            };
            let parsed = Parsed::new(&chunk, agent);
            let waiting =
                folding.lock().and_then(|guard| turn_changed.wait_while(guard, |(_, next)| *next != turn));
            let (session, next) = &mut *waiting.expect("no other thread panics while folding");
            *next += 1;
            turn_changed.notify_all();
            session.push_parsed(&parsed);
            fed += chunk.len() as u64;
            pace.on_bytes.inspect(|tell| tell(chunk.len() as u64));
        }
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    std::thread::scope(|scope| {
        let others: Vec<_> =
            (1..threads).filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
        let own = work();
        others.into_iter().map(|other| other.join().expect("a reading thread panicked")).chain([own]).sum()
    })
}
