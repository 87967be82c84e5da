//! The resumable fold. Any split of the bytes, and any resume from a checkpoint, gives the result of one pass.

mod agenda;
mod arrivals;
mod autopilot;
mod breaks;
mod fold;
mod holdings;
mod journal;
mod memory;
mod meter;
mod payback;
mod reports;
mod rereads;
mod search_hits;
mod segment;
mod spend;

use std::collections::BTreeMap;

use fold::{Fold, Surroundings};
use journal::Journal;
pub use memory::Archive;
use serde::{Deserialize, Serialize};

use crate::project::{NoWorkspace, Workspace};
use crate::transcript::{Event, Reader};
use crate::{Agent, Parsed, Settings};

/// One transcript, with its subagents' files, read so far.
pub struct Session {
    state: State,
    surroundings: Surroundings,
}

/// What a checkpoint holds. Its size follows the open segment, not the transcript.
#[derive(Default, Serialize, Deserialize)]
struct State {
    main: Reader,
    subagents: BTreeMap<String, Reader>,
    fold: Fold,
}

impl Session {
    /// An empty session with no disk at hand: no gitignore rules and no overrides.
    pub fn new(settings: Settings) -> Self {
        Self::in_workspace(settings, Box::new(NoWorkspace))
    }

    /// An empty session that asks `workspace` for ignore rules and overrides.
    pub fn in_workspace(settings: Settings, workspace: Box<dyn Workspace>) -> Self {
        let journal = Some(Journal::default());
        let surroundings = Surroundings { settings, workspace, archive: None, journal, tariff: None };
        Self { state: State::default(), surroundings }
    }

    /// The same session keeping no record per call, so that its history stays empty.
    pub fn without_history(mut self) -> Self {
        self.surroundings.journal = None;
        self
    }

    /// Reads the next bytes of the transcript. A chunk may end anywhere.
    pub fn push(&mut self, bytes: &[u8]) {
        let State { main, fold, .. } = &mut self.state;
        main.push(bytes, &mut |event| fold.apply(event, &mut self.surroundings));
    }

    /// The same as [`push`](Self::push), for a chunk that was parsed ahead, perhaps on another thread.
    pub fn push_parsed(&mut self, chunk: &Parsed) {
        let State { main, fold, .. } = &mut self.state;
        main.push_parsed(chunk, &mut |event| fold.apply(event, &mut self.surroundings));
    }

    /// Reads the next bytes of the subagent file called `name`.
    pub fn push_subagent(&mut self, name: &str, bytes: &[u8]) {
        let State { subagents, fold, .. } = &mut self.state;
        let reader = subagents.entry(name.to_owned()).or_default();
        reader.push(bytes, &mut |event: Event| fold.apply_subagent(name, event, &mut self.surroundings));
    }

    /// Reads the whole objects on a last line that lacks its newline. More bytes may follow.
    pub fn flush(&mut self) {
        let State { main, subagents, fold } = &mut self.state;
        main.flush(&mut |event| fold.apply(event, &mut self.surroundings));
        for (name, reader) in subagents {
            reader.flush(&mut |event| fold.apply_subagent(name, event, &mut self.surroundings));
        }
    }

    /// The agent that wrote the transcript, once a row has shown it.
    pub fn agent(&self) -> Option<Agent> {
        self.state.main.agent()
    }

    /// The agent's id for the session, once a row has shown it.
    pub fn id(&self) -> Option<&str> {
        self.state.fold.id.as_deref()
    }

    /// The project's root, once a row has shown it.
    pub fn project(&self) -> Option<&str> {
        self.state.fold.project.root.as_deref()
    }

    /// Where to go on reading the transcript, or a subagent's file, after a resume.
    pub fn offset(&self, subagent: Option<&str>) -> u64 {
        subagent
            .map_or(Some(&self.state.main), |name| self.state.subagents.get(name))
            .map_or(0, Reader::offset)
    }

    /// The state as bytes that only this build can resume. It holds paths, but no conversation text.
    pub fn checkpoint(&self) -> Vec<u8> {
        postcard::to_stdvec(&self.state).expect("the state holds only sized collections")
    }

    /// Takes up a checkpoint made under the same settings; history is not part of one.
    /// Returns none if the bytes are no checkpoint.
    pub fn resume(mut self, checkpoint: &[u8]) -> Option<Self> {
        self.state = postcard::from_bytes(checkpoint).ok()?;
        Some(self.without_history())
    }

    /// How many ids the next checkpoint would hold.
    pub fn remembered(&self) -> usize {
        self.state.fold.memory.len()
    }

    /// Hands over the remembered ids, to keep checkpoints small. Before the session reads on, it needs
    /// an archive with these entries laid over those of any earlier one.
    pub fn take_remembered(&mut self) -> Vec<(u64, u64)> {
        self.state.fold.memory.take()
    }

    /// Sets where to look for ids that were handed over.
    pub fn set_archive(&mut self, archive: Box<dyn Archive>) {
        self.surroundings.archive = Some(archive);
    }
}
