//! Keeps a session in step with its files: it reads what is new, and starts over when the past changed.

mod archive;
mod checkpoint;
mod mark;
mod parallel;
pub mod subagents;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::Instant;

pub use checkpoint::refresh_cached;
use mark::Mark;
pub use parallel::reading_threads;

use super::files::{self, Stamp};
use super::workspace::Disk;
use crate::{Agent, Error, Result, Session, Settings};

const CHUNK_BYTES: u64 = 256 << 10;
/// A parallel read starts with this much on one core, to learn which agent wrote the file.
const OPENING_BYTES: u64 = 16 << 10;
/// A file that shows no agent's row this early is refused without reading the rest.
const RECOGNITION_BYTES: u64 = 4 << 20;
/// The transcript's own name among the marks.
const MAIN: &str = "";

/// How much of a session a caller needs.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// The main thread's reading.
    Reading,
    /// That, and the subagents' spend.
    Totals,
    /// That, and the history.
    Everything,
}

/// When to stop reading, and whom to tell how far it has come.
#[derive(Clone, Copy, Default)]
pub struct Pace<'a> {
    pub deadline: Option<Instant>,
    /// Use every core for this one file, and read it to its end.
    pub parallel: bool,
    pub on_bytes: Option<&'a (dyn Fn(u64) + Sync)>,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
pub enum Progress {
    Unchanged,
    Advanced,
    /// The deadline came first, so the session holds only a part of the file.
    Unfinished,
}

pub struct Follower {
    pub session: Session,
    path: PathBuf,
    settings: Settings,
    extent: Extent,
    disk: Disk,
    marks: BTreeMap<String, Mark>,
    /// The session came from a checkpoint, which leaves out an unfinished line.
    resumed: bool,
}

impl Follower {
    pub fn new(path: &Path, settings: &Settings, extent: Extent) -> Self {
        let disk = Disk::default();
        let session = Session::in_workspace(settings.clone(), Box::new(disk.clone()));
        Self {
            session: if extent == Extent::Everything { session } else { session.without_history() },
            path: std::path::absolute(path).unwrap_or_else(|_| path.to_owned()),
            settings: settings.clone(),
            extent,
            disk,
            marks: BTreeMap::new(),
            resumed: false,
        }
    }

    /// Reads a whole transcript, and refuses a file that is none.
    pub fn read(path: &Path, settings: &Settings, extent: Extent, pace: Pace) -> Result<Self> {
        let mut follower = Self::new(path, settings, extent);
        follower.refresh(pace)?;
        match (follower.session.agent(), follower.problem()) {
            (None, _) => Err(Error::NotATranscript { name: path.display().to_string() }),
            (_, Some(problem)) => Err(Error::Refused(problem)),
            _ => Ok(follower),
        }
    }

    /// What the user should mend for the reading to be right.
    pub fn problem(&self) -> Option<String> {
        self.disk.consulted().problem.clone()
    }

    pub fn refresh(&mut self, pace: Pace) -> Result<Progress> {
        if self.disk.consulted().has_changed() {
            self.start_over();
        }
        // A file that changes under two attempts in a row is left for the next refresh.
        for _ in 0..2 {
            if let Some(progress) = self.read_new_bytes(pace)? {
                return Ok(progress);
            }
            self.start_over();
        }
        Ok(Progress::Unfinished)
    }

    fn start_over(&mut self) {
        *self = Self::new(&self.path, &self.settings, self.extent);
    }

    /// Returns none when a file no longer holds what was read from it.
    fn read_new_bytes(&mut self, pace: Pace) -> Result<Option<Progress>> {
        let path = self.path.clone();
        let Some(mut progress) = self.read_file(&path, MAIN, pace).map_err(files::failed("read", &path))?
        else {
            return Ok(None);
        };
        if self.extent == Extent::Reading || self.session.agent() != Some(Agent::Claude) {
            return Ok(Some(progress));
        }
        let found = subagents::files_of(&path, self.session.id());
        let names: Vec<_> = found.iter().map(|file| file.to_string_lossy()).collect();
        if self.marks.keys().any(|marked| marked != MAIN && names.iter().all(|name| name != marked)) {
            return Ok(None);
        }
        for (file, name) in found.iter().zip(&names) {
            if progress == Progress::Unfinished {
                break;
            }
            match self
                .read_file(file, name, Pace { on_bytes: None, ..pace })
                .map_err(files::failed("read", file))?
            {
                Some(more) => progress = progress.max(more),
                None => return Ok(None),
            }
        }
        Ok(Some(progress))
    }

    fn read_file(&mut self, path: &Path, name: &str, pace: Pace) -> io::Result<Option<Progress>> {
        // Asked first, because opening a named pipe would wait for a writer.
        let metadata = std::fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let (stamp, mark) = (Stamp::of(&metadata), self.marks.get(name).copied());
        if mark.is_some_and(|mark| mark.stamp == stamp && mark.read == stamp.length) {
            return Ok(Some(Progress::Unchanged));
        }
        let mut file = File::open(path)?;
        let is_compressed = path.extension().is_some_and(|extension| extension == "zst");
        if mark.is_some_and(|mark| is_compressed || !mark.still_holds(&file, stamp)) {
            return Ok(None);
        }
        let subagent = Some(name).filter(|name| *name != MAIN);
        let (read, progress) = if is_compressed {
            let decoder = ruzstd::decoding::StreamingDecoder::new(&file).map_err(io::Error::other)?;
            (stamp.length, self.feed(decoder, CHUNK_BYTES, subagent, Pace::default())?.1)
        } else {
            let start =
                if self.resumed { self.session.offset(subagent) } else { mark.map_or(0, |mark| mark.read) };
            file.seek(SeekFrom::Start(start))?;
            let remaining = stamp.length.saturating_sub(start);
            let pace = Pace { parallel: pace.parallel && subagent.is_none(), ..pace };
            let chunk = remaining.min(if pace.parallel { OPENING_BYTES } else { CHUNK_BYTES });
            match (self.feed((&file).take(remaining), chunk, subagent, pace)?, self.session.agent()) {
                ((fed, Progress::Unfinished), Some(agent)) if pace.parallel => {
                    match parallel::feed(&mut self.session, agent, &file, start + fed..stamp.length, pace) {
                        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
                        outcome => outcome?,
                    }
                    self.session.flush();
                    (stamp.length, Progress::Advanced)
                }
                ((fed, progress), _) => (start + fed, progress),
            }
        };
        let Ok(mark) = Mark::new(&file, stamp, read) else { return Ok(None) };
        self.marks.insert(name.to_owned(), mark);
        Ok(Some(progress))
    }

    /// Stops at the deadline or, for a parallel read, as soon as the agent is known.
    fn feed(
        &mut self,
        mut source: impl Read,
        chunk: u64,
        subagent: Option<&str>,
        pace: Pace,
    ) -> io::Result<(u64, Progress)> {
        let mut buffer = vec![0; chunk as usize];
        let (start, mut fed) = (self.session.offset(subagent), 0);
        while self.session.agent().is_some() || self.session.offset(None) < RECOGNITION_BYTES {
            let length = source.read(&mut buffer)?;
            if length == 0 {
                break;
            }
            // A checkpoint keeps whole lines only, so stopping before the first would never get further.
            if self.session.offset(subagent) > start && pace.deadline.is_some_and(|end| Instant::now() >= end)
            {
                return Ok((fed, Progress::Unfinished));
            }
            match subagent {
                Some(name) => self.session.push_subagent(name, &buffer[..length]),
                None => self.session.push(&buffer[..length]),
            }
            fed += length as u64;
            pace.on_bytes.inspect(|tell| tell(length as u64));
            if pace.parallel && self.session.agent().is_some() {
                return Ok((fed, Progress::Unfinished));
            }
        }
        self.session.flush();
        Ok((fed, Progress::Advanced))
    }
}
