//! Stores the calls that a command is watching, since without hooks nothing else may before their transcript goes.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use super::HistoryStore;
use crate::Result;
use crate::agents::source_at;
use crate::host::Source;
use crate::native::follow::discover;
use crate::native::fs::machine::Machine;
use crate::native::fs::{log, notice};
use crate::report::Status;

/// New calls are shown after this long even if they are not stored yet, as when a whole history is being read.
const PATIENCE: Duration = Duration::from_millis(500);
/// The pause after a catch-up lasts this many times as long as it did, which bounds its share of a core.
const PAUSE_PER_CATCH_UP: u32 = 4;
/// A first catch-up is long, and says nothing of the next.
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

/// A thread that brings the history up to date when it is asked.
pub struct Keeper {
    requests: Sender<Request>,
    /// The transcript that was asked for last, with its calls and their cost then, unless it could not be read.
    kept: Option<(PathBuf, Option<(u64, f64)>)>,
}

struct Request {
    path: PathBuf,
    /// The transcript, opened at once, so that it can be stored even if it is deleted meanwhile.
    file: Option<File>,
    /// Is dropped when the request has been met.
    _waiter: Sender<()>,
}

impl Keeper {
    pub fn start() -> Self {
        let (requests, waiting) = mpsc::channel();
        std::thread::spawn(move || serve(&waiting));
        Self { requests, kept: None }
    }

    /// Has the session's new calls stored, and waits a moment for that, so that what is shown next is stored.
    /// A transcript outside the agents' folders may be somebody else's, and stays out of the history.
    pub fn keep(&mut self, path: Option<&Path>, status: Option<&Status>) {
        let Some(path) = path else { return };
        let spend =
            status.map(|status| (status.main.spend.calls + status.subagents.calls, status.priced_cost));
        if self.kept.replace((path.to_owned(), spend)) != self.kept && is_users_own(path) {
            let (_waiter, end) = mpsc::channel();
            let _ = self.requests.send(Request { path: path.to_owned(), file: opened(path), _waiter });
            let _ = end.recv_timeout(PATIENCE);
        }
    }
}

/// None for a database, whose locks this process would lose by closing it.
fn opened(path: &Path) -> Option<File> {
    let is_one_session = source_at(path, &Machine) == Source::lines(path) && path.is_file();
    is_one_session.then(|| File::open(path).ok())?
}

fn is_users_own(file: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let holds = |folder: &PathBuf| file.starts_with(folder) || real(file).starts_with(real(folder));
    discover::agent_folders().is_ok_and(|folders| folders.iter().any(holds))
}

fn serve(waiting: &Receiver<Request>) {
    let mut open = HashMap::new();
    while let Ok(first) = waiting.recv() {
        let (mut requests, start) =
            (Vec::from_iter([first].into_iter().chain(waiting.try_iter())), Instant::now());
        for request in &mut requests {
            open.extend(
                request.file.take().map(|file| (request.path.clone(), Held { file, stored_length: None })),
            );
        }
        if let Err(error) = catch_up(&mut open) {
            log::failure(&error);
            notice::leave(&format!("The history was not brought up to date: {error}."));
        }
        // The followed transcript stays open, since its next call may come just before it goes.
        open.retain(|path, _| requests.last().is_some_and(|latest| latest.path == *path));
        drop(requests);
        std::thread::sleep((start.elapsed() * PAUSE_PER_CATCH_UP).min(LONGEST_PAUSE));
    }
}

/// A transcript that is held open, with its length when it was last stored.
struct Held {
    file: File,
    stored_length: Option<u64>,
}

impl Held {
    fn length(&self) -> Option<u64> {
        self.file.metadata().ok().map(|file| file.len())
    }
}

fn catch_up(open: &mut HashMap<PathBuf, Held>) -> Result<()> {
    let lengths = Vec::from_iter(open.iter().map(|(path, held)| (path.clone(), held.length())));
    let (mut store, _) = HistoryStore::caught_up(&[])?;
    for (path, length) in lengths {
        if path.exists() {
            open.entry(path).and_modify(|held| held.stored_length = length);
        } else if let Some(held) = open.remove(&path).filter(|held| held.length() != held.stored_length) {
            store.catch_up_with_deleted(&path, held.file)?;
        }
    }
    Ok(())
}
