//! The one rule for "the same call".
//!
//! A client writes a call in several rows, a fork copies them, and a subagent's file may repeat its parent's.
//! Rows are one call when they have the same id and the same prompt counts, and the fullest of them counts.

use serde::{Deserialize, Serialize};

use super::memory::{EntryKind, Memory, Remembered};
use super::{CallId, Region, ThreadKind, Tier, Usage};
use crate::Tokens;
use crate::base::key::{Key, combine};

/// The id that a row gives its call, and how far that can be trusted.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum RowId {
    /// No other call anywhere has this id.
    Unique(Key),
    /// Another session may use this id for another call, as behind a relay that numbers its responses.
    Local(Key),
}

impl RowId {
    pub fn key(self) -> Key {
        let (Self::Unique(key) | Self::Local(key)) = self;
        key
    }

    /// What tells the call from those of other sessions, given the time of its first row.
    pub fn key_with_time(self, at: Option<i64>) -> Key {
        match self {
            Self::Unique(key) => key,
            Self::Local(key) => combine(key, at.unwrap_or_default() as u64),
        }
    }

    /// The id of a call that is derived from this one.
    pub fn map(self, derive: impl FnOnce(Key) -> Key) -> Self {
        match self {
            Self::Unique(key) => Self::Unique(derive(key)),
            Self::Local(key) => Self::Local(derive(key)),
        }
    }
}

/// What one row says of a call. Several rows may describe the same call, which [`admit`] decides.
#[derive(Clone, Copy)]
pub(crate) struct Sighting<'a> {
    pub id: Option<RowId>,
    pub kind: ThreadKind,
    /// The file that it is in: 0 for the session's own, then its children's.
    pub thread: u32,
    pub model: &'a str,
    /// Who served the call, by the client's id for them; empty if the row does not tell.
    pub provider: &'a str,
    pub usage: Usage,
    pub miss_reason: &'a str,
    /// The counts are a guess from the start of the response, which a later row may correct.
    pub is_estimate: bool,
    /// The call's prompt is the main conversation's context, as that of a subagent's or a summary's call is not.
    pub measures_context: bool,
    /// The row is a fork's copy of a call that another session paid for.
    pub is_inherited: bool,
}

impl<'a> Sighting<'a> {
    pub fn new(id: Option<RowId>, kind: ThreadKind, model: &'a str, tokens: Tokens, at: Option<i64>) -> Self {
        Self {
            id,
            kind,
            thread: 0,
            model: if model.is_empty() { "unknown" } else { crate::base::text::clipped(model, 200) },
            provider: "",
            usage: Usage { at, tokens, context: tokens.prompt(), ..Usage::default() },
            miss_reason: "",
            is_estimate: false,
            measures_context: kind == ThreadKind::Main && tokens.prompt() > 0,
            is_inherited: false,
        }
    }

    /// The same call, as served by `provider`, on whom the price of many models depends.
    pub fn served_by(self, provider: &'a str) -> Self {
        Self { provider: crate::base::text::clipped(provider, 100), ..self }
    }

    /// The client's own reason for a cache miss.
    pub fn miss_reason(&self) -> Option<&str> {
        Some(crate::base::text::clipped(self.miss_reason, 100)).filter(|reason| !reason.is_empty())
    }
}

/// What a row adds to the calls that are known.
pub(crate) struct Admission<'a> {
    /// None for a row that has no id.
    pub id: Option<CallId>,
    /// The call as it now stands; none if the row only repeats what was known.
    pub call: Option<Sighting<'a>>,
    /// The call as it stood before, which is to be taken back.
    pub replaced: Option<Sighting<'a>>,
    /// No earlier row had given this call's place in the conversation.
    pub moves_context: bool,
}

/// Decides which call `row` describes, and remembers it.
pub(crate) fn admit<'a>(row: Sighting<'a>, memory: &mut Memory) -> Admission<'a> {
    let moves_context = row.measures_context;
    let Some(row_id) = row.id else {
        return Admission { id: None, call: Some(row), replaced: None, moves_context };
    };
    let (mut key, now) = (row_id.key(), Billed::of(&row));
    let mut known = memory.get::<Billed>(key);
    if known.is_some_and(|known| known.is_another_call_than(now)) {
        // Some relays give every response the same id.
        key = combine(key, now.prompt.into());
        known = memory.get(key);
    }
    let id = match row_id {
        RowId::Unique(_) => CallId(key),
        RowId::Local(_) => CallId(combine(key, first_seen(key, row.usage.at, memory))),
    };
    let is_inherited = row.is_inherited || memory.get::<Inherited>(id.0).is_some();
    let (mut call, mut replaced) = (Sighting { is_inherited, ..row }, None);
    if let Some(known) = known {
        let earlier = known.recalled(key, &row, memory);
        // A prompt is thousands of tokens, so of two rows the one that has it is the fuller.
        let is_fuller = match (known.prompt, now.prompt) {
            (0, 1..) => true,
            (1.., 0) => false,
            _ => adds_to(&row, &earlier),
        };
        if !is_fuller {
            return Admission { id: Some(id), call: None, replaced: None, moves_context: false };
        }
        call = merged(call, &earlier);
        replaced = Some(earlier);
    }
    remember(key, &call, memory);
    let moves_context = moves_context && !replaced.is_some_and(|earlier| earlier.measures_context);
    Admission { id: Some(id), call: Some(call), replaced, moves_context }
}

/// Marks a call as another session's, before any row of it is read.
pub(crate) fn inherit(id: CallId, memory: &mut Memory) {
    memory.set(id.0, Inherited);
}

/// Whether `row` tells more of a call than the `earlier` one did.
fn adds_to(row: &Sighting, earlier: &Sighting) -> bool {
    if row.is_estimate && !earlier.is_estimate {
        return false;
    }
    // The end of a compaction is what shows that the call before it wrote the summary.
    let is_summary = row.kind == ThreadKind::Compaction && earlier.kind != ThreadKind::Compaction;
    row.usage.tokens.output > earlier.usage.tokens.output
        || (earlier.is_estimate && !row.is_estimate)
        || (row.measures_context && !earlier.measures_context && earlier.kind != ThreadKind::Compaction)
        || (is_summary && row.thread == earlier.thread)
}

/// The fuller `row`, with what only the `earlier` one knew.
fn merged<'a>(mut row: Sighting<'a>, earlier: &Sighting) -> Sighting<'a> {
    if earlier.usage.tokens.prompt() > 0 {
        row.usage.tokens.output = row.usage.tokens.output.max(earlier.usage.tokens.output);
    }
    // A subagent that was forked repeats its parent's calls, which stay the parent's.
    if earlier.kind == ThreadKind::Main && row.kind == ThreadKind::Subagent {
        (row.kind, row.thread) = (earlier.kind, earlier.thread);
    }
    row.measures_context |= earlier.measures_context;
    row.is_inherited |= earlier.is_inherited;
    row
}

fn first_seen(key: Key, at: Option<i64>, memory: &mut Memory) -> u64 {
    let time = memory.get(key).map_or(at.unwrap_or_default() as u64, |FirstSeen(time)| time);
    memory.set(key, FirstSeen(time));
    time
}

fn remember(key: Key, call: &Sighting, memory: &mut Memory) {
    let particulars = Particulars::of(call);
    let has_particulars = particulars != Particulars::default();
    memory.set(key, Billed { has_particulars, ..Billed::of(call) });
    if has_particulars {
        memory.set(key, particulars);
    }
}

/// Enough of a billed call to know it again, and to take it back.
#[derive(Clone, Copy)]
struct Billed {
    /// A digest of the prompt's counts, and 0 for no prompt. An estimate has only input, so this is its count.
    prompt: u32,
    output: u32,
    is_estimate: bool,
    measures_context: bool,
    has_particulars: bool,
}

/// A count is at most a billion, which takes this many bits.
const COUNT_BITS: u32 = 30;
const COUNT_MASK: u32 = (1 << COUNT_BITS) - 1;

impl Billed {
    fn of(call: &Sighting) -> Self {
        let tokens = call.usage.tokens;
        let prompt = match tokens.prompt() {
            0 => 0,
            _ if call.is_estimate => tokens.input,
            _ => combine(combine(tokens.input, tokens.cache_read), tokens.cache_write()) | 1,
        };
        Self {
            prompt: prompt as u32 & COUNT_MASK,
            output: tokens.output as u32 & COUNT_MASK,
            is_estimate: call.is_estimate,
            measures_context: call.measures_context,
            has_particulars: false,
        }
    }

    fn is_another_call_than(self, row: Self) -> bool {
        self.is_estimate == row.is_estimate
            && self.prompt != row.prompt
            && self.prompt != 0
            && row.prompt != 0
    }

    /// The call as it was billed. What is not remembered is the same in `row`.
    fn recalled<'a>(self, key: Key, row: &Sighting<'a>, memory: &Memory) -> Sighting<'a> {
        let particulars = self.has_particulars.then(|| memory.get(key)).flatten();
        let Particulars { thread, searches, kind, tier, region, is_inherited } =
            particulars.unwrap_or_default();
        let mut usage = Usage { searches, tier, region, ..row.usage };
        if self.is_estimate || self.prompt == 0 {
            usage.tokens = Tokens { input: self.prompt.into(), ..Tokens::default() };
            usage.context = self.prompt.into();
        }
        usage.tokens.output = self.output.into();
        let Self { is_estimate, measures_context, .. } = self;
        Sighting { thread, kind, usage, is_estimate, measures_context, is_inherited, ..*row }
    }
}

/// From the highest bit down: the prompt and the output in [`COUNT_BITS`] each, then the three flags.
impl Remembered for Billed {
    const KIND: EntryKind = EntryKind::Billed;

    fn packed(self) -> u64 {
        let flags = [self.is_estimate, self.measures_context, self.has_particulars];
        let counts = u64::from(self.prompt) << COUNT_BITS | u64::from(self.output);
        flags.into_iter().fold(counts, |word, flag| word << 1 | u64::from(flag))
    }

    fn unpacked(word: u64) -> Self {
        let [is_estimate, measures_context, has_particulars] = [4, 2, 1].map(|bit| word & bit != 0);
        let (prompt, output) = ((word >> 3 >> COUNT_BITS) as u32, (word >> 3) as u32 & COUNT_MASK);
        Self { prompt, output, is_estimate, measures_context, has_particulars }
    }
}

/// What sets a call apart from an ordinary one on the main thread. Most calls need no such entry.
#[derive(Clone, Copy, Default, PartialEq)]
struct Particulars {
    thread: u32,
    searches: u16,
    kind: ThreadKind,
    tier: Tier,
    region: Region,
    is_inherited: bool,
}

impl Particulars {
    fn of(call: &Sighting) -> Self {
        let (Sighting { thread, kind, is_inherited, .. }, Usage { searches, tier, region, .. }) =
            (*call, call.usage);
        Self { thread, searches, kind, tier, region, is_inherited }
    }
}

/// From the highest bit down: the thread in 32 bits, the searches in 16, and the other four fields in 4 each.
impl Remembered for Particulars {
    const KIND: EntryKind = EntryKind::Particulars;

    fn packed(self) -> u64 {
        let nibbles = [self.kind as u8, self.tier as u8, self.region as u8, self.is_inherited.into()];
        let numbers = u64::from(self.thread) << 16 | u64::from(self.searches);
        nibbles.into_iter().fold(numbers, |word, nibble| word << 4 | u64::from(nibble))
    }

    fn unpacked(word: u64) -> Self {
        let [kind, tier, region, inherited] = [12, 8, 4, 0].map(|shift| (word >> shift & 15) as usize);
        Self {
            thread: (word >> 32) as u32,
            searches: (word >> 16) as u16,
            kind: ThreadKind::ALL.get(kind).copied().unwrap_or_default(),
            tier: Tier::ALL.get(tier).copied().unwrap_or_default(),
            region: if region == Region::Us as usize { Region::Us } else { Region::Global },
            is_inherited: inherited != 0,
        }
    }
}

/// The time of a call's first row, which a fork copies and an unrelated session does not share.
struct FirstSeen(u64);

impl Remembered for FirstSeen {
    const KIND: EntryKind = EntryKind::FirstSeen;

    fn packed(self) -> u64 {
        self.0
    }

    fn unpacked(word: u64) -> Self {
        Self(word)
    }
}

/// An older session holds this call too.
struct Inherited;

impl Remembered for Inherited {
    const KIND: EntryKind = EntryKind::Inherited;

    fn packed(self) -> u64 {
        0
    }

    fn unpacked(_: u64) -> Self {
        Self
    }
}
