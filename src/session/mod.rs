//! One session, read so far. Any split of the bytes, and any resume from a checkpoint, gives the result of one pass.

mod agenda;
mod breaks;
mod buckets;
mod delegations;
mod intake;
mod item_names;
mod journal;
mod linking;
mod log;
mod notes;
mod payback;
mod pricer;
mod recorder;
mod reports;
mod rereads;
mod skill_names;
mod tally;
mod thread;

use std::collections::BTreeMap;
use std::io::{self, Read};

use intake::{Intake, Transient};
use pricer::Pricer;
use recorder::Recorder;
use serde::{Deserialize, Serialize};

use crate::agents::{Agent, Event, Purpose, Reader};
use crate::context::extent::Extent;
use crate::project::{NoWorkspace, Workspace};
use crate::record::memory::Archive;
use crate::record::{self, CallId, Gaps, Records, SessionInfo};
use crate::{Parsed, Settings};

/// One transcript, with its children's files, read so far.
pub struct Session {
    state: State,
    transient: Transient,
}

/// What a checkpoint holds. Its size follows the open segment, not the transcript.
#[derive(Default, Serialize, Deserialize)]
struct State {
    main: Reader,
    /// Each child's thread number and reader, by the name of its file.
    children: BTreeMap<String, (u32, Reader)>,
    /// What a rewound session's earlier files lack.
    earlier: Gaps,
    intake: Intake,
}

impl Session {
    /// An empty session with no disk at hand: no gitignore rules and no overrides.
    pub fn new(settings: Settings) -> Self {
        Self::in_workspace(settings, Box::new(NoWorkspace))
    }

    /// An empty session that asks `workspace` for ignore rules and overrides.
    pub fn in_workspace(settings: Settings, workspace: Box<dyn Workspace>) -> Self {
        let pricer = Pricer::new(settings);
        let transient =
            Transient { pricer, workspace, journal: None, recorder: None, title: None, first_line: None };
        Self { state: State::default(), transient }.wanting(Extent::default())
    }

    /// The session keeping what `extent` names of all that it reads from now on.
    /// A new session keeps [`Extent::HISTORY`].
    pub fn wanting(mut self, extent: Extent) -> Self {
        let Transient { journal, recorder, .. } = &mut self.transient;
        *journal = extent.history.then(|| journal.take().unwrap_or_default());
        *recorder = extent.records.then(|| recorder.take().unwrap_or_default());
        self.state.main.set_purpose(extent.purpose());
        self.state.intake.want(extent);
        self
    }

    /// Reads the next bytes of the transcript. A chunk may end anywhere.
    pub fn push(&mut self, bytes: &[u8]) {
        let State { main, intake, .. } = &mut self.state;
        main.push(bytes, &mut |event| intake.own(event, &mut self.transient));
    }

    /// Reads a chunk of the transcript that was parsed ahead, perhaps on another thread.
    pub fn push_parsed(&mut self, chunk: &Parsed) {
        let State { main, intake, .. } = &mut self.state;
        main.push_parsed(chunk, &mut |event| intake.own(event, &mut self.transient));
    }

    /// Reads the next bytes of the child's file called `name`.
    pub fn push_subagent(&mut self, name: &str, bytes: &[u8]) {
        let State { children, intake, .. } = &mut self.state;
        let (thread, reader) = children
            .entry(name.to_owned())
            .or_insert_with(|| (intake.thread_of_file(name), Reader::new(Purpose::Calls)));
        reader.push(bytes, &mut |event| intake.of_child(*thread, event, &mut self.transient));
    }

    /// Reads the whole objects on a last line that lacks its newline. More bytes may follow.
    pub fn flush(&mut self) {
        let State { main, children, intake, .. } = &mut self.state;
        main.flush(&mut |event| intake.own(event, &mut self.transient));
        for (thread, reader) in children.values_mut() {
            reader.flush(&mut |event| intake.of_child(*thread, event, &mut self.transient));
        }
    }

    /// Before the transcript is read: takes in something that its rows do not say.
    pub(crate) fn note(&mut self, fact: record::Fact) {
        self.state.intake.own(Event::Fact(fact), &mut self.transient);
    }

    /// Before a fork is read: marks the calls that it copied as those of the session `parent`.
    pub fn inherit_calls(&mut self, parent: &str, calls: impl IntoIterator<Item = CallId>) {
        let intake = &mut self.state.intake;
        calls.into_iter().for_each(|call| record::inherit(call, &mut intake.memory));
        intake.elder = Some(parent.to_owned());
    }

    /// Before a fork that copied nothing is read: reads the part of the session `parent` that it goes on from.
    pub fn inherit_history(&mut self, parent: &str, transcript: &mut dyn Read) -> io::Result<()> {
        let (intake, mut reader) = (&mut self.state.intake, self.state.main.of_earlier_file());
        intake.elder = Some(parent.to_owned());
        reader
            .read_while(transcript, &mut |event| intake.inherited(event, &mut self.transient), &|| true)
            .map(drop)
    }

    /// Before a rewound session's latest file is read: reads the part of an earlier one that it has kept.
    pub(crate) fn read_earlier(&mut self, kept: &mut dyn Read) -> io::Result<()> {
        let intake = &mut self.state.intake;
        self.state
            .main
            .of_earlier_file()
            .read_while(kept, &mut |event| intake.own(event, &mut self.transient), &|| true)
            .map(drop)
    }

    /// Once the kept parts of a rewound session are read: bills the calls of an earlier file that are not known yet, which the rewind dropped.
    pub(crate) fn bill_dropped(&mut self, earlier: &mut dyn Read) -> io::Result<()> {
        let (intake, mut reader) = (&mut self.state.intake, Reader::default());
        reader.read_while(earlier, &mut |event| intake.dropped(event, &mut self.transient), &|| true)?;
        self.state.earlier.skipped_lines += reader.skipped_lines();
        self.state.earlier.cut_files += u64::from(reader.is_cut());
        Ok(())
    }

    /// The calls and quota readings since the last time. Empty unless [`Extent::records`] is set.
    pub fn take_records(&mut self) -> Records {
        let taken: Option<Recorder> = self.transient.recorder.as_mut().map(std::mem::take);
        let mut records = taken.unwrap_or_default().records;
        self.state.intake.note_last_uses(&mut records.calls);
        records
    }

    /// The agent that wrote the transcript, once a row has shown it.
    pub fn agent(&self) -> Option<Agent> {
        self.state.main.agent()
    }

    /// Whether so much has been read without an agent's row that the file is no transcript.
    pub fn has_given_up(&self) -> bool {
        self.state.main.has_given_up()
    }

    /// What the transcript says about the session and its relations.
    pub fn info(&self) -> &SessionInfo {
        &self.state.intake.info
    }

    /// The agent's id for the session, once a row has shown it.
    pub fn id(&self) -> Option<&str> {
        self.info().id.as_deref()
    }

    /// The id of the session that it is a fork of, by its own word or by the calls that it copied.
    pub fn forked_from(&self) -> Option<&str> {
        let Intake { info, elder, .. } = &self.state.intake;
        info.forked_from.as_deref().or(elder.as_deref()).filter(|parent| Some(*parent) != self.id())
    }

    /// The client's title for it, if a row read since any resume has one.
    pub fn title(&self) -> Option<&str> {
        self.transient.title.as_ref().map(|title| title.text.as_str())
    }

    /// The first line of its first real prompt, masked, if that was read since any resume. It is conversation text.
    pub fn first_line(&self) -> Option<&str> {
        self.transient.first_line.as_deref()
    }

    /// What to call it before its user's eyes: its title, or else its first line.
    pub fn name(&self) -> Option<&str> {
        self.title().or(self.first_line())
    }

    /// The root of the checkout that it started in, once a row has shown it. Overrides are kept by this path.
    pub fn project(&self) -> Option<&str> {
        self.state.intake.context.project.root()
    }

    /// The project that its checkout belongs to, once a row has shown that.
    pub(crate) fn repository(&self) -> Option<&str> {
        self.state.intake.context.project.checkout.as_ref().map(|checkout| &*checkout.project)
    }

    /// Where to go on reading the transcript, or a child's file, after a resume.
    pub fn offset(&self, subagent: Option<&str>) -> u64 {
        let of_child = |name| self.state.children.get(name).map_or(0, |(_, reader)| reader.offset());
        subagent.map_or(self.state.main.offset(), of_child)
    }

    /// The state as bytes that only this build can resume. It holds paths, but no conversation text.
    pub fn checkpoint(&self) -> Vec<u8> {
        postcard::to_stdvec(&self.state).expect("the state holds only sized collections")
    }

    /// Takes up a checkpoint made under the same settings; history is not part of one.
    /// Returns none if the bytes are no checkpoint.
    pub fn resume(mut self, checkpoint: &[u8]) -> Option<Self> {
        let mut state: State = postcard::from_bytes(checkpoint).ok()?;
        let threads = 1..=state.intake.children.len() as u32;
        state.children.values().all(|(thread, _)| threads.contains(thread)).then_some(())?;
        state.intake.memory.archive = self.state.intake.memory.archive.take();
        let extent =
            Extent { history: false, records: self.state.intake.extent.records, ..state.intake.extent };
        self.state = state;
        Some(self.wanting(extent))
    }

    /// How many ids the next checkpoint would hold.
    pub fn remembered(&self) -> usize {
        self.state.intake.memory.len()
    }

    /// Hands over the remembered ids, to keep checkpoints small. Before the session reads on, it needs
    /// an archive with these entries laid over those of any earlier one.
    pub fn take_remembered(&mut self) -> Vec<(u64, u64)> {
        self.state.intake.memory.take()
    }

    /// The open segment's files, for a host that archives them.
    #[cfg(all(feature = "native", not(target_arch = "wasm32")))]
    pub(crate) fn held_files(&mut self) -> &mut crate::context::held_files::HeldFiles {
        &mut self.state.intake.context.segment.holdings.files
    }

    /// Sets where to look for ids that were handed over.
    pub fn set_archive(&mut self, archive: Box<dyn Archive>) {
        self.state.intake.memory.archive = Some(archive);
    }
}
