//! Writes one task's live record and rows, under its lock.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Home, bundles, copy};
use crate::base::text::printable;
use crate::ledger::work::{Line, TaskId, field};
use crate::native::fs::files;
use crate::native::now;
use crate::{Error, Result};

/// Claude Code gives all the hooks of a session's end a second and a half.
pub const PATIENCE: Duration = Duration::from_secs(1);

/// What moved a worker to its state.
#[derive(Clone, Copy)]
pub struct Cause<'a> {
    pub source: &'a str,
    pub event: &'a str,
    /// In Unix milliseconds.
    pub at: i64,
}

/// What a task's live incarnation last said.
pub struct Live {
    pub generation: String,
    seq: u64,
    pub is_busy: bool,
    pub event: String,
    /// In Unix milliseconds, to the second.
    pub at: Option<i64>,
}

/// A task that nobody else writes to until this is dropped.
pub struct Recorder<'a> {
    home: &'a Home,
    pub id: &'a TaskId,
    _lock: File,
}

impl<'a> Recorder<'a> {
    pub fn lock(home: &'a Home, id: &'a TaskId) -> Result<Self> {
        Self::lock_within(home, id, PATIENCE)
    }

    pub fn lock_within(home: &'a Home, id: &'a TaskId, patience: Duration) -> Result<Self> {
        let path = live_file(home, id, "lock");
        let mut lock = files::lock_within(&path, patience)?;
        // Tidying may have removed the file meanwhile, and then its lock keeps nobody out.
        let held = files::stamp_of(&lock.metadata().map_err(files::failed("lock", &path))?);
        if files::stamp_at(&path).is_none_or(|named| named.identity != held.identity) {
            drop(lock);
            lock = files::lock_within(&path, patience)?;
        }
        Ok(Self { home, id, _lock: lock })
    }

    /// Whether the task's event file holds no line that `rows` lacks.
    pub fn has_only(&self, rows: &[u8]) -> bool {
        copy::read(&events_file(self.home, self.id)).is_ok_and(|own| copy::is_within(&own, rows))
    }

    /// Removes the task's event file and lock, once its rows are stored elsewhere.
    pub fn erase(self) -> io::Result<()> {
        match fs::remove_file(events_file(self.home, self.id)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => {
                let _ = fs::remove_file(live_file(self.home, self.id, "seen"));
                fs::remove_file(live_file(self.home, self.id, "lock"))
            }
        }
    }

    /// How long ago the task's worker last called a tool.
    pub fn since_seen(&self) -> Option<Duration> {
        files::age_of(&live_file(self.home, self.id, "seen"))
    }

    pub fn live(&self) -> Option<Live> {
        let first_line = |part| {
            let text = fs::read_to_string(live_file(self.home, self.id, part)).ok()?;
            Some(text.trim_start_matches('\u{feff}').trim_start().lines().next()?.trim_end().to_owned())
        };
        let generation = first_line("gen")?;
        let state = first_line("state").filter(|state| field(state, "gen") == Some(&generation));
        let value = |key| field(state.as_deref()?, key);
        Some(Live {
            seq: value("seq").and_then(|seq| seq.parse().ok()).unwrap_or(1),
            is_busy: value("state") == Some("busy"),
            event: value("event").unwrap_or_default().to_owned(),
            at: value("ts").and_then(|seconds| seconds.parse::<i64>().ok()?.checked_mul(1_000)),
            generation,
        })
    }

    /// The live incarnation, which must be `generation` if that is given.
    pub fn live_as(&self, generation: Option<&str>) -> Result<Live> {
        let id = self.id.as_str();
        let live = self.live().ok_or_else(|| {
            Error::Refused(format!("{id} has no live worker; start one with `carrycost work event {id} arm`"))
        })?;
        match generation {
            Some(stale) if stale != live.generation => {
                Err(Error::Refused(format!("gen {stale} of {id} is superseded by {}", live.generation)))
            }
            _ => Ok(live),
        }
    }

    /// Starts an incarnation, which supersedes any other.
    pub fn arm(&self, is_busy: bool, cause: Cause) -> Result<Live> {
        let generation = format!("g{}.{}", now(), std::process::id());
        let mut live = Live { generation, seq: 0, is_busy, event: String::new(), at: None };
        let row = self.advance(&mut live, "arm", is_busy, cause)?;
        overwrite(&live_file(self.home, self.id, "gen"), &format!("{}\n", live.generation))?;
        self.append(row);
        Ok(live)
    }

    pub fn turn(&self, live: &mut Live, is_busy: bool, cause: Cause) -> Result<()> {
        self.advance(live, "turn", is_busy, cause).map(|row| self.append(row))
    }

    pub fn retire(&self, mut live: Live, cause: Cause) -> Result<()> {
        self.abandon()?;
        live.seq = live.seq.saturating_add(1);
        self.append(describe(Line::row(cause.at, self.id, "retire"), &live, "retired", cause));
        Ok(())
    }

    /// Ends the live incarnation with no row, so a turn that it left open reads as incomplete.
    pub fn abandon(&self) -> Result<()> {
        let generation = live_file(self.home, self.id, "gen");
        fs::remove_file(&generation).map_err(files::failed("remove", &generation))?;
        for part in ["state", "seen"] {
            let _ = fs::remove_file(live_file(self.home, self.id, part));
        }
        Ok(())
    }

    /// Writes the next live record, and returns the row that goes with it.
    fn advance(&self, live: &mut Live, kind: &str, is_busy: bool, cause: Cause) -> Result<Line> {
        (live.seq, live.is_busy, live.at) = (live.seq.saturating_add(1), is_busy, Some(cause.at));
        live.event = cause.event.to_owned();
        let state = if is_busy { "busy" } else { "idle" };
        let record = describe(Line::live(), live, state, cause).at(cause.at);
        overwrite(&live_file(self.home, self.id, "state"), &record.text())?;
        Ok(describe(Line::row(cause.at, self.id, kind), live, state, cause))
    }

    /// Never fails the caller: the reader finds the missing row by its seq.
    pub fn append(&self, row: Line) {
        let file = events_file(self.home, self.id);
        if let Err(error) = append_line(&file, &row.text()) {
            count_failure(self.home, self.id, &files::failed("append to", &file)(error));
        }
    }
}

fn describe(line: Line, live: &Live, state: &str, cause: Cause) -> Line {
    let line = line.with("gen", &live.generation).with("seq", &live.seq.to_string());
    line.with("state", state).with("source", cause.source).with("event", cause.event)
}

/// Writes rows that have no live record. Like any append, it fails in silence.
pub fn with_task(home: &Home, id: &TaskId, write: impl FnOnce(&Recorder)) {
    match Recorder::lock(home, id) {
        Ok(task) => write(&task),
        Err(error) => count_failure(home, id, &error),
    }
}

/// Writes a `pr-ready` or `merged` row, unless the task has one.
pub fn stamp(home: &Home, id: &TaskId, kind: &str, pull_request: Option<&str>, at: i64) {
    with_task(home, id, |task| {
        if first_row(home, id, kind).is_none() {
            task.append(Line::row(at, id, kind).with("pr", pull_request.unwrap_or_default()));
        }
    });
}

/// Notes that a live worker has just called a tool, for a check that cannot see its process.
pub fn mark_seen(home: &Home, id: &TaskId) {
    if live_file(home, id, "gen").exists() {
        let _ = overwrite(&live_file(home, id, "seen"), "\n");
    }
}

/// The first row of this kind, be it in the task's own file or tidied away.
pub fn first_row(home: &Home, id: &TaskId, kind: &str) -> Option<String> {
    // Its own file goes only once its rows are in a bundle, so that file is read first.
    let recent = recent_row(home, id, kind);
    bundles::rows_of(home, id).and_then(|rows| row_in(&rows, kind)).or(recent)
}

/// The first row of this kind among those that have not been tidied away.
pub fn recent_row(home: &Home, id: &TaskId, kind: &str) -> Option<String> {
    row_in(&fs::read(events_file(home, id)).ok()?, kind)
}

fn row_in(rows: &[u8], kind: &str) -> Option<String> {
    String::from_utf8_lossy(rows).lines().find(|line| field(line, "row") == Some(kind)).map(str::to_owned)
}

pub fn count_failure(home: &Home, id: &TaskId, error: &Error) {
    let line = Line::live().at(now()).with("id", id.as_str()).text();
    let line = format!("{} {}\n", line.trim_end(), printable(&error.to_string()));
    let _ = append_line(&home.events().join(".errors"), &line);
}

fn live_file(home: &Home, id: &TaskId, part: &str) -> PathBuf {
    home.state().join(format!("{}.busy-{part}", id.as_str()))
}

fn events_file(home: &Home, id: &TaskId) -> PathBuf {
    home.events().join(format!("{}.events", id.as_str()))
}

fn append_line(path: &Path, line: &str) -> io::Result<()> {
    let mut file = files::open_creating(path, File::options().read(true).append(true))?;
    let mut last = [b'\n'];
    let length = file.metadata()?.len();
    if length > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    // After a torn row, this one starts a line of its own.
    let written = file.write_all(format!("{}{line}", if last == [b'\n'] { "" } else { "\n" }).as_bytes());
    // A part of a row could pass for a whole one, with `rating=13` cut to `rating=1`.
    written.inspect_err(|_| drop(file.set_len(length)))
}

/// Replaces a one-line file in one write. A rename or an emptied file would make ext4 start a flush.
pub fn overwrite(path: &Path, line: &str) -> Result<()> {
    let write = || {
        let mut file = files::open_creating(path, File::options().write(true))?;
        file.write_all(line.as_bytes())?;
        file.set_len(line.len() as u64)
    };
    write().map_err(files::failed("write", path))
}
