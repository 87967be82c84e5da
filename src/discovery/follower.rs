//! Keeps a session in step with its files: it reads what is new, and starts over when the past changed.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::family::Relatives;
use super::mark::Mark;
use super::outline::Outline;
use super::workspace::{Consulted, HostWorkspace};
use crate::agents::{Agent, FileKind};
use crate::context::extent::{Extent, Reach};
use crate::host::{Host, Source, Storage};
use crate::record::CallId;
use crate::{Error, Result, Session, Settings};

const CHUNK_BYTES: u64 = 128 << 10;
/// A bulk read starts with this much in the usual way, to learn which agent wrote the file.
const OPENING_BYTES: u64 = 16 << 10;
/// The transcript's own name among the marks.
const MAIN: &str = "";

/// Feeds a range of an agent's file to a session, in a way that is quicker for much.
pub type BulkRead<'a> = &'a dyn Fn(&mut Session, Agent, &Path, Range<u64>) -> io::Result<()>;

/// When to stop reading, and whom to tell how far it has come.
#[derive(Clone, Copy, Default)]
pub struct Pace<'a> {
    /// Whether the time is up.
    pub is_late: Option<&'a dyn Fn() -> bool>,
    /// Is told how many more bytes of the transcript were read.
    pub on_bytes: Option<&'a dyn Fn(u64)>,
    /// Reads the transcript to its end, once the agent is known.
    pub bulk: Option<BulkRead<'a>>,
}

/// What a refresh came to.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
pub enum Progress {
    /// No file had changed.
    Unchanged,
    /// All that was new has been read.
    Advanced,
    /// The time was up first, so the session holds only a part of its files.
    Unfinished,
}

/// How far a follower has read, to be kept beside its session's checkpoint.
#[derive(Serialize, Deserialize)]
pub struct Bookmarks {
    marks: BTreeMap<String, Mark>,
    consulted: Consulted,
}

/// One session and its files.
pub struct Follower {
    /// The session as it was at the latest refresh.
    pub session: Session,
    source: Source,
    settings: Settings,
    extent: Extent,
    host: Arc<dyn Host>,
    workspace: HostWorkspace,
    marks: BTreeMap<String, Mark>,
    is_resumed: bool,
    /// Whose the file is, where a catalogue has told that.
    outlined_agent: Option<Agent>,
}

impl Follower {
    /// A follower that has read nothing yet.
    pub fn new(source: Source, settings: &Settings, extent: Extent, host: Arc<dyn Host>) -> Self {
        let workspace = HostWorkspace::new(host.clone());
        let session = Session::in_workspace(settings.clone(), Box::new(workspace.clone())).wanting(extent);
        let (settings, marks) = (settings.clone(), BTreeMap::new());
        Self {
            session,
            source,
            settings,
            extent,
            host,
            workspace,
            marks,
            is_resumed: false,
            outlined_agent: None,
        }
    }

    /// A follower of a catalogue's entry, for a caller that finds its relatives in the same catalogue.
    pub fn of_entry(entry: &Entry, settings: &Settings, extent: Extent, host: Arc<dyn Host>) -> Self {
        Self {
            outlined_agent: entry.outline.agent,
            ..Self::new(entry.source.clone(), settings, extent, host)
        }
    }

    /// Where the session is kept.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The [names](Source::name) of the children that it has read.
    pub fn children(&self) -> impl Iterator<Item = &str> {
        self.marks.keys().map(String::as_str).filter(|name| *name != MAIN)
    }

    /// What the user should mend for the reading to be right.
    pub fn problem(&self) -> Option<String> {
        self.workspace.consulted().problem.clone()
    }

    /// Refuses a run's saved output.
    pub fn refuse_output(&self) -> Result<()> {
        let kind = self.session.agent().is_none().then(|| FileKind::at(&self.source, &*self.host));
        kind.and_then(|kind| kind.refusal(&self.source.name())).map_or(Ok(()), Err)
    }

    /// Refuses a file that has shown no agent's row, and a reading that rests on something broken.
    pub fn check(&self) -> Result<()> {
        self.refuse_output()?;
        let unknown = || Error::NotATranscript { name: self.source.path.display().to_string() };
        match (self.session.agent(), self.problem()) {
            (None, _)
                if self.source.storage == Storage::Document && self.session.status().skipped_lines > 0 =>
            {
                let agents = Agent::listed("and");
                Err(unknown()
                    .because(format!("it is no whole JSON object. carrycost reads what {agents} write")))
            }
            (None, _) => Err(unknown()
                .because(format!("carrycost reads the UTF-8 JSON that {} write", Agent::listed("and")))),
            (_, problem) => problem.map_or(Ok(()), |problem| Err(Error::Refused(problem))),
        }
    }

    /// How far it has read.
    pub fn bookmarks(&self) -> Bookmarks {
        Bookmarks { marks: self.marks.clone(), consulted: self.workspace.consulted().clone() }
    }

    /// A follower of the same source that goes on from a checkpoint; none if the bytes are no checkpoint.
    pub fn resumed(&self, bookmarks: Bookmarks, checkpoint: &[u8]) -> Option<Self> {
        let mut follower = self.afresh();
        follower.session = follower.session.resume(checkpoint)?;
        *follower.workspace.consulted() = bookmarks.consulted;
        (follower.marks, follower.is_resumed) = (bookmarks.marks, true);
        follower.marks.values_mut().for_each(|mark| mark.is_from_checkpoint = true);
        Some(follower)
    }

    /// Whether the session came from a checkpoint, and has not had to start over since.
    pub fn is_resumed(&self) -> bool {
        self.is_resumed
    }

    /// A follower of the same source that has read nothing yet.
    pub fn afresh(&self) -> Self {
        Self::new(self.source.clone(), &self.settings, self.extent, self.host.clone())
    }

    /// Reads what is new.
    pub fn refresh(&mut self, relatives: Relatives, pace: Pace) -> Result<Progress> {
        if self.workspace.has_changed() {
            *self = self.afresh();
        }
        // A file that changes under two attempts in a row is left for the next refresh.
        for _ in 0..2 {
            if let Some(progress) = self.read_new_bytes(relatives, pace)? {
                return Ok(progress);
            }
            *self = self.afresh();
        }
        Ok(Progress::Unfinished)
    }

    /// Returns none when a file no longer holds what was read from it.
    fn read_new_bytes(&mut self, relatives: Relatives, pace: Pace) -> Result<Option<Progress>> {
        let source = self.source.clone();
        if self.session.offset(None) == 0 && self.session.remembered() == 0 {
            self.inherit(relatives).map_err(unreadable(&source))?;
        }
        match self.read(&source, None, pace).map_err(unreadable(&source))? {
            Some(own @ (Progress::Unchanged | Progress::Advanced)) if self.extent.reach == Reach::Family => {
                Ok(self.read_children(relatives, pace)?.map(|theirs| own.max(theirs)))
            }
            outcome => Ok(outcome),
        }
    }

    fn read_children(&mut self, relatives: Relatives, pace: Pace) -> Result<Option<Progress>> {
        let (source, mut progress) = (self.source.clone(), Progress::Unchanged);
        let Some(profile) = self.session.agent().map(Agent::profile) else { return Ok(Some(progress)) };
        let (mut children, teams) =
            ((profile.parts_of)(&source.path, self.session.id(), &*self.host), &self.session.info().teams);
        if profile.files_children_as_sessions || !teams.is_empty() {
            for child in relatives(&source, teams).children {
                children.extend((profile.parts_of)(&child.path, None, &*self.host));
                children.push(child);
            }
        }
        let names: Vec<String> = children.iter().map(Source::name).collect();
        let present = crate::base::order::sorted(Vec::from_iter(&names), Ord::cmp);
        if self.marks.keys().any(|marked| marked != MAIN && present.binary_search(&marked).is_err()) {
            return Ok(None);
        }
        let pace = Pace { is_late: pace.is_late, ..Pace::default() };
        // One child that cannot be read does not keep the others from being counted.
        let mut failure = None;
        for (child, name) in children.iter().zip(&names) {
            if progress == Progress::Unfinished {
                break;
            }
            match self.read(child, Some(name), pace) {
                Ok(Some(more)) => progress = progress.max(more),
                Ok(None) => return Ok(None),
                Err(cause) => failure = failure.or(Some(unreadable(child)(cause))),
            }
        }
        failure.map_or(Ok(Some(progress)), Err)
    }

    /// Tells a fork or a rewound session what it has from older files. One of those that cannot be read counts as gone.
    fn inherit(&mut self, relatives: Relatives) -> io::Result<()> {
        self.source.stamp(&*self.host)?;
        if let Some(agent) = self.outlined_agent.filter(|_| !relatives(&self.source, &[]).has_older_files()) {
            self.note_place(agent);
            return Ok(());
        }
        let opening = Outline::of_opening(&self.source, &*self.host)?;
        if let Some(agent) = opening.agent {
            self.note_place(agent);
        }
        let may_have_copied =
            self.extent.reach == Reach::Family && opening.first_call.is_some() && !opening.info.is_child();
        if opening.info.history_base.is_none() && !may_have_copied {
            return Ok(());
        }
        let family = relatives(&self.source, &[]);
        for (id, base, bytes) in &family.bases {
            match base.read(&*self.host).map(|history| history.take(*bytes)) {
                Ok(mut history) if family.earlier_files.contains(base) => {
                    self.session.read_earlier(&mut history)?
                }
                Ok(mut history) => self.session.inherit_history(id, &mut history)?,
                Err(_) => {}
            }
        }
        for earlier in family.earlier_files.iter().filter(|_| self.extent != Extent::READING) {
            if let Ok(mut whole) = earlier.read(&*self.host) {
                self.session.bill_dropped(&mut whole)?;
            }
        }
        if may_have_copied && !family.elders.is_empty() {
            // A fork has children of its own, and a copy has those of its original.
            let is_copy = family.elders.iter().any(|(id, _)| opening.info.id.as_ref() == Some(id));
            let calls_in = |source| self.calls_in(source, is_copy.then_some(relatives));
            let (mut own, mut copied) = (calls_in(&self.source), Vec::new());
            for (id, elder) in &family.elders {
                // A mere copy is all accounted for by the first.
                let theirs = if own.is_empty() { break } else { calls_in(elder) };
                copied.push((
                    id,
                    Vec::from_iter(own.extract_if(.., |call| theirs.binary_search(call).is_ok())),
                ));
            }
            // The parent is the last elder that accounts for a call which no earlier one does.
            for (id, shared) in copied.into_iter().filter(|(_, shared)| !shared.is_empty()) {
                self.session.inherit_calls(id, shared);
            }
        }
        Ok(())
    }

    fn note_place(&mut self, agent: Agent) {
        (agent.profile().facts_of_place)(&self.source.path, &*self.host, &mut |fact| self.session.note(fact));
    }

    /// The calls in one source, with its children's if given a way to find them, in the order of their ids.
    fn calls_in(&self, source: &Source, relatives: Option<Relatives>) -> Vec<CallId> {
        let mut reading = Self::new(source.clone(), &Settings::default(), Extent::RECORDS, self.host.clone());
        if let (Ok(_), Some(relatives)) = (reading.read(source, None, Pace::default()), relatives) {
            let _ = reading.read_children(relatives, Pace::default());
        }
        crate::base::order::sorted(
            reading.session.take_records().calls.iter().map(|call| call.id).collect(),
            Ord::cmp,
        )
    }

    fn read(&mut self, source: &Source, child: Option<&str>, pace: Pace) -> io::Result<Option<Progress>> {
        let name = child.unwrap_or(MAIN);
        let (stamp, mark) = (source.stamp(&*self.host)?, self.marks.get(name).copied());
        if mark.is_some_and(|mark| mark.stamp == stamp && mark.read == stamp.length) {
            return Ok(Some(Progress::Unchanged));
        }
        if source.storage != Storage::Appended {
            if mark.is_some() {
                return Ok(None);
            }
            self.feed(&mut source.read(&*self.host)?, CHUNK_BYTES, child, Pace::default())?;
            pace.on_bytes.inspect(|tell| tell(stamp.length));
            self.marks.insert(name.to_owned(), Mark::of_whole(stamp));
            return Ok(Some(Progress::Advanced));
        }
        let mut file = self.host.open(&source.path)?;
        if mark.is_some_and(|mark| !mark.still_holds(&mut *file, stamp)) {
            return Ok(None);
        }
        let held = mark.filter(|mark| !mark.is_from_checkpoint);
        let start = held.map_or_else(|| self.session.offset(child), |mark| mark.read);
        file.seek(SeekFrom::Start(start))?;
        let remaining = stamp.length.saturating_sub(start);
        let chunk = remaining.min(if pace.bulk.is_some() { OPENING_BYTES } else { CHUNK_BYTES });
        let (fed, mut progress) = self.feed(&mut (&mut file).take(remaining), chunk, child, pace)?;
        let mut read = start + fed;
        if let (Progress::Unfinished, Some(bulk), Some(agent)) = (progress, pace.bulk, self.session.agent()) {
            match bulk(&mut self.session, agent, &source.path, read..stamp.length) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
                outcome => outcome?,
            }
            self.session.flush();
            (read, progress) = (stamp.length, Progress::Advanced);
        }
        let Ok(mark) = Mark::new(&mut *file, stamp, read) else { return Ok(None) };
        self.marks.insert(name.to_owned(), mark);
        Ok(Some(progress))
    }

    /// Stops when the time is up or, before a bulk read, as soon as the agent is known.
    fn feed(
        &mut self,
        bytes: &mut dyn Read,
        chunk: u64,
        child: Option<&str>,
        pace: Pace,
    ) -> io::Result<(u64, Progress)> {
        let mut buffer = vec![0; chunk as usize];
        let (start, mut fed) = (self.session.offset(child), 0);
        while !self.session.has_given_up() {
            let length = bytes.read(&mut buffer)?;
            if length == 0 {
                break;
            }
            // A checkpoint keeps whole lines only, so stopping before the first would never get further.
            if self.session.offset(child) > start && pace.is_late.is_some_and(|is_late| is_late()) {
                return Ok((fed, Progress::Unfinished));
            }
            match child {
                Some(name) => self.session.push_subagent(name, &buffer[..length]),
                None => self.session.push(&buffer[..length]),
            }
            fed += length as u64;
            pace.on_bytes.inspect(|tell| tell(length as u64));
            if pace.bulk.is_some() && self.session.agent().is_some() {
                return Ok((fed, Progress::Unfinished));
            }
        }
        self.session.flush();
        Ok((fed, Progress::Advanced))
    }
}

fn unreadable(source: &Source) -> impl Fn(io::Error) -> Error {
    move |cause| Error::File { action: "read", name: source.name(), source: cause }
}
