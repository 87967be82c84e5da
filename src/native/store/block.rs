//! Calls of one session and one UTC day, packed into one object. An object for each call would take SQLite
//! several times as long to hand over as the pricing takes. A block names its session, so it can be salvaged alone.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::contents::{DAY_MS, ReaderVersion, UNDATED};
use super::fault::{Checked, Fault};
use super::notes;
use super::objects::{ObjectKind, Sealed};
use crate::Tokens;
use crate::agents::Agent;
use crate::record::{Call, CallId, Region, ThreadKind, Tier, Usage};

/// A call, and which readers made its record.
#[derive(Clone, PartialEq)]
pub(super) struct StoredCall {
    pub call: Call,
    pub reader: ReaderVersion,
}

impl StoredCall {
    pub fn at(&self) -> i64 {
        self.call.usage.at.unwrap_or(UNDATED)
    }

    pub fn day(&self) -> i64 {
        self.at().div_euclid(DAY_MS)
    }
}

#[derive(Serialize, Deserialize)]
struct Packed<'a> {
    agent: &'a str,
    session: &'a str,
    #[serde(borrow)]
    origins: Vec<Origin<'a>>,
    /// Each with the place of its origin.
    calls: Vec<(u16, Figures)>,
}

/// What many calls have in common.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Origin<'a> {
    pub reader: ReaderVersion,
    pub thread: &'a str,
    pub kind: &'a str,
    pub project: Option<&'a str>,
    pub branch: Option<&'a str>,
    pub model: &'a str,
    pub provider: Option<&'a str>,
    pub tier: &'a str,
    pub region: &'a str,
    pub miss_reason: Option<&'a str>,
}

impl<'a> Origin<'a> {
    fn of(StoredCall { call, reader }: &'a StoredCall) -> Self {
        Self {
            reader: *reader,
            thread: &call.thread,
            kind: call.kind.key(),
            project: call.project.as_deref(),
            branch: call.branch.as_deref(),
            model: &call.model,
            provider: call.provider.as_deref(),
            tier: call.usage.tier.key(),
            region: call.usage.region.key(),
            miss_reason: call.miss_reason.as_deref(),
        }
    }

    /// A call with all that its origin tells, and no figures yet.
    pub fn call(&self, agent: &str, session: &Arc<str>) -> StoredCall {
        let kind = ThreadKind::ALL.iter().copied().find(|known| known.key() == self.kind);
        let region = if self.region == Region::Us.key() { Region::Us } else { Region::Global };
        let call = Call {
            id: CallId(0),
            agent: agent_key(agent),
            session: session.clone(),
            thread: self.thread.into(),
            kind: kind.unwrap_or(ThreadKind::Aside),
            project: self.project.map(Arc::from),
            branch: self.branch.map(Arc::from),
            pr: None,
            person: None,
            model: self.model.into(),
            provider: self.provider.map(Arc::from),
            usage: Usage { tier: Tier::named(self.tier), region, ..Usage::default() },
            miss_reason: self.miss_reason.map(Box::from),
            is_inherited: false,
            note: None,
        };
        StoredCall { call, reader: self.reader }
    }
}

/// All of a call that its origin does not tell.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Figures {
    #[serde(with = "postcard::fixint::le")]
    id: u64,
    at: i64,
    /// Input, cache read, five-minute write, one-hour write and output.
    counts: [u64; 5],
    context: u64,
    searches: u16,
    recorded_cost: Option<f64>,
}

impl Figures {
    fn of(call: &Call) -> Self {
        let Usage { at, tokens, context, searches, recorded_cost, .. } = call.usage;
        let counts =
            [tokens.input, tokens.cache_read, tokens.cache_write_5m, tokens.cache_write_1h, tokens.output];
        Self { id: call.id.0, at: at.unwrap_or(UNDATED), counts, context, searches, recorded_cost }
    }

    /// Writes them over a call that already has its origin's fields.
    pub fn onto(self, call: &mut Call) {
        let Self { id, at, counts, context, searches, recorded_cost } = self;
        let [input, cache_read, cache_write_5m, cache_write_1h, output] = counts;
        let tokens = Tokens { input, cache_read, cache_write_5m, cache_write_1h, output };
        let at = (at != UNDATED).then_some(at);
        (call.id, call.usage) =
            (CallId(id), Usage { at, tokens, context, searches, recorded_cost, ..call.usage });
    }
}

/// One object of the calls, and one of their notes if any has one. A usage report never reads the notes.
pub(super) fn packed(agent: &str, session: &str, calls: &[StoredCall]) -> (Sealed, Option<Sealed>) {
    let mut origins = Vec::new();
    let pack = |stored| {
        let origin = Origin::of(stored);
        let place = origins.iter().rposition(|known| *known == origin).unwrap_or_else(|| {
            origins.push(origin);
            origins.len() - 1
        });
        (place as u16, Figures::of(&stored.call))
    };
    let figures = calls.iter().map(pack).collect();
    let notes = || calls.iter().map(|stored| stored.call.note.as_deref());
    (
        Sealed::of(ObjectKind::Calls, &Packed { agent, session, origins, calls: figures }),
        notes().any(|note| note.is_some()).then(|| notes::sealed(notes())),
    )
}

/// Visits a block's calls, without notes. It reuses one for each origin, which spares allocations.
pub(super) fn each_call(block: &Sealed, mut visit: impl FnMut(&mut StoredCall)) -> Checked<()> {
    let Packed { agent, session, origins, calls } = block.decoded()?;
    let session = Arc::from(session);
    let mut origins = Vec::from_iter(origins.iter().map(|origin| origin.call(agent, &session)));
    for (place, figures) in calls {
        let stored =
            origins.get_mut(usize::from(place)).ok_or_else(|| Fault::damaged("a call has no origin"))?;
        figures.onto(&mut stored.call);
        visit(stored);
    }
    Ok(())
}

/// A block's calls, each with its note.
pub(super) fn unpacked(block: &Sealed, notes: Option<&Sealed>) -> Checked<Vec<StoredCall>> {
    let mut notes = notes.map(notes::unsealed).transpose()?.unwrap_or_default().into_iter();
    let mut calls = Vec::new();
    each_call(block, |stored| calls.push_mut(stored.clone()).call.note = notes.next().flatten())?;
    Ok(calls)
}

/// A later release may have stored an agent that this one does not know.
pub(super) fn agent_key(stored: &str) -> &'static str {
    Agent::named(stored).map_or("other", Agent::key)
}
