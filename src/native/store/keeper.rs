//! Stores the calls that a command is watching, since without hooks nothing else may before their transcript goes.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use super::HistoryStore;
use crate::native::follow::discover;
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
    /// Each request ends when its sender is dropped.
    requests: Sender<Sender<()>>,
    /// The transcript that was asked for last, with its calls and their cost then.
    kept: Option<(PathBuf, u64, f64)>,
}

impl Keeper {
    pub fn start() -> Self {
        let (requests, waiting) = mpsc::channel();
        std::thread::spawn(move || serve(&waiting));
        Self { requests, kept: None }
    }

    /// Has the session's new calls stored, and waits a moment for that, so that what is shown next is stored.
    /// A transcript outside the agents' folders may be somebody else's, and stays out of the history.
    pub fn keep(&mut self, file: Option<&Path>, status: Option<&Status>) {
        let Some((file, status)) = file.zip(status) else { return };
        let state =
            Some((file.to_owned(), status.main.spend.calls + status.subagents.calls, status.priced_cost));
        if std::mem::replace(&mut self.kept, state) != self.kept && is_users_own(file) {
            let (request, end) = mpsc::channel();
            let _ = self.requests.send(request);
            let _ = end.recv_timeout(PATIENCE);
        }
    }
}

fn is_users_own(file: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let holds = |folder: &PathBuf| file.starts_with(folder) || real(file).starts_with(real(folder));
    discover::agent_folders().is_ok_and(|folders| folders.iter().any(holds))
}

fn serve(waiting: &Receiver<Sender<()>>) {
    while let Ok(first) = waiting.recv() {
        let (requests, start) =
            (Vec::from_iter([first].into_iter().chain(waiting.try_iter())), Instant::now());
        if let Err(error) = HistoryStore::caught_up(&[]) {
            log::failure(&error);
            notice::leave(&format!("The history was not brought up to date: {error}."));
        }
        drop(requests);
        std::thread::sleep((start.elapsed() * PAUSE_PER_CATCH_UP).min(LONGEST_PAUSE));
    }
}
