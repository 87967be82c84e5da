//! What the two ends of a transcript tell, which is enough to place it without reading it all.

use std::cell::Cell;
use std::io::{self, Read, SeekFrom};

use serde::{Deserialize, Serialize};

use crate::agents::{Agent, Event, Reader, Speech, dialogue};
use crate::base::key::{Key, combine, key_of};
use crate::host::{Bytes, Host, Source, Storage};
use crate::record::{SessionInfo, Sighting};

/// How much of a file's end is read first. It grows by [`TAIL_GROWTH`] until it holds a call.
const TAIL_BYTES: u64 = 8 << 10;
const TAIL_GROWTH: u64 = 8;
/// A handoff that is named this near the end is noted too.
const HANDOFF_TAIL_BYTES: u64 = 64 << 10;
/// Another machine's clock may be this far ahead. A call dated later would make its session the newest for years.
const CLOCK_SKEW_MS: i64 = 86_400_000;

/// A session in brief. It holds no conversation text. Times are Unix milliseconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// None for a file that is no transcript.
    pub agent: Option<Agent>,
    /// Its identity and relations.
    pub info: SessionInfo,
    /// When its first call was made, which in a fork is a copy.
    pub first_call_at: Option<i64>,
    /// When the latest call that is not known to be a copy was made.
    pub last_call_at: Option<i64>,
    /// Equal in two files that begin with the same call.
    pub(super) first_call: Option<Key>,
    /// It begins with a summary, as a fork of a compacted session does.
    pub(super) opens_compacted: bool,
    pub(super) handoffs: Option<NamedHandoffs>,
    /// No later time is taken for that of the session's work.
    latest_believed: i64,
}

/// The tokens of the handoffs that a tool's result or a hook named. A session's first is one that it may have loaded,
/// and its latest one that it may have saved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct NamedHandoffs {
    pub first: Key,
    pub latest: Key,
}

impl Outline {
    fn until(now: i64) -> Self {
        Self { latest_believed: now + CLOCK_SKEW_MS, ..Self::default() }
    }

    /// Reads up to the first call.
    pub(super) fn of_opening(source: &Source, host: &dyn Host) -> io::Result<Self> {
        let mut outline = Self::until(host.now());
        outline.read_opening(&mut Reader::default(), source, host)?;
        Ok(outline)
    }

    /// Reads up to the first call, and back from the end to the last.
    pub(super) fn of(source: &Source, length: u64, host: &dyn Host) -> io::Result<Self> {
        let (mut outline, mut reader) = (Self::until(host.now()), Reader::default());
        if source.storage != Storage::Appended {
            reader.read_while(&mut source.read(host)?, &mut |event| _ = outline.note(event), &|| true)?;
            outline.note_place(source, host);
            return Ok(outline);
        }
        outline.read_opening(&mut reader, source, host)?;
        outline.note_place(source, host);
        if reader.offset() < length {
            outline.read_end(&mut reader, &mut *host.open(&source.path)?, length)?;
        }
        Ok(outline)
    }

    fn read_end(&mut self, reader: &mut Reader, file: &mut dyn Bytes, length: u64) -> io::Result<()> {
        // A jump skips to the next line, so it lands on the newline before the first unread one.
        let earliest = reader.offset().saturating_sub(1);
        let start_of = |tail: u64| length.saturating_sub(tail).max(earliest);
        let mut end = Vec::with_capacity(HANDOFF_TAIL_BYTES as usize);
        file.seek(SeekFrom::Start(start_of(HANDOFF_TAIL_BYTES)))?;
        file.take(HANDOFF_TAIL_BYTES).read_to_end(&mut end)?;
        let mut tail = if dialogue::may_name_handoff(&end) { HANDOFF_TAIL_BYTES } else { TAIL_BYTES };
        while !reader.has_given_up() {
            let (start, mut has_call) = (start_of(tail), false);
            file.seek(SeekFrom::Start(start))?;
            reader.jump();
            reader.read_while(file, &mut |event| has_call |= self.note(event), &|| true)?;
            if has_call || start == earliest {
                break;
            }
            tail = tail.saturating_mul(TAIL_GROWTH);
        }
        Ok(())
    }

    fn note_place(&mut self, source: &Source, host: &dyn Host) {
        if let Some(agent) = self.agent {
            (agent.profile().facts_of_place)(&source.path, host, &mut |fact| self.info.note(fact));
        }
    }

    fn read_opening(&mut self, reader: &mut Reader, source: &Source, host: &dyn Host) -> io::Result<()> {
        let has_call = Cell::new(false);
        let note = &mut |event: Event| has_call.set(self.note(event) | has_call.get());
        reader.read_while(&mut source.read(host)?, note, &|| !has_call.get()).map(drop)
    }

    /// Tells whether the event is a call.
    fn note(&mut self, event: Event) -> bool {
        match event {
            Event::Format(agent) => self.agent = Agent::named(agent),
            Event::Fact(fact) => self.info.note(fact),
            Event::Compaction(_) => self.opens_compacted |= self.first_call.is_none(),
            Event::ToolResult { output, .. } | Event::Said(Speech::Hook, output) => {
                if let Some(token) = dialogue::handoff_named_by(output).map(key_of) {
                    let first = self.handoffs.map_or(token, |named| named.first);
                    self.handoffs = Some(NamedHandoffs { first, latest: token });
                }
            }
            Event::Call(Sighting { id, usage, is_inherited, .. }) if !usage.tokens.is_zero() => {
                if self.first_call.is_none() {
                    let id = id.map_or(0, |id| id.key_with_time(usage.at));
                    (self.first_call, self.first_call_at) = (Some(combine(id, usage.context)), usage.at);
                }
                self.last_call_at =
                    self.last_call_at.max(usage.at.filter(|at| !is_inherited && *at <= self.latest_believed));
                return true;
            }
            _ => {}
        }
        false
    }

    /// When the session was last at work: its latest call, or else its first row.
    pub fn active_at(&self) -> Option<i64> {
        self.last_call_at.or(self.info.began_at.filter(|at| *at <= self.latest_believed))
    }
}
