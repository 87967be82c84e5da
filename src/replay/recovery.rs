//! The restarts that really happened: what each one shows about the allowance.

use crate::agents::Compaction;
use crate::policy::autopilot::RestartKind;
use crate::record::SegmentCause;
use crate::report::{CallPoint, History};

/// After this many calls an agent is taken to have found its feet.
pub const RECOVERY_CALLS: usize = 20;

/// How a context was restarted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The client summarised it.
    Compaction,
    /// A fresh session loaded a handoff.
    Handoff,
    /// The autopilot put a log in its place.
    Log,
}

impl Kind {
    /// The kind of restart whose allowance it is a sample of. A handoff's note is a summary too.
    pub fn learned_as(self) -> RestartKind {
        if self == Self::Log { RestartKind::Log } else { RestartKind::Summary }
    }
}

/// One real restart. Sizes are in tokens, and times in Unix milliseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Restart {
    /// How it was made.
    pub kind: Kind,
    /// The index in the history of the first call after it.
    pub call: usize,
    /// When the first call after it was made.
    pub at: Option<i64>,
    /// The context before.
    pub before: u64,
    /// The context after.
    pub after: u64,
    /// How many of the [`RECOVERY_CALLS`] have followed.
    pub recovery_calls: usize,
    /// What those read again of the files that were held before.
    pub reread_tokens: u64,
    /// How many of them did nothing else.
    pub reread_calls: usize,
    /// The context after all of them, less the usual growth, above the floor and any log: one sample for
    /// [`estimate_allowance`](crate::policy::estimate_allowance). None if the segment ended sooner.
    pub allowance: Option<f64>,
}

/// Every compaction, log and loaded handoff in a session that a call has followed.
pub fn measure(history: &History) -> Vec<Restart> {
    let calls = &history.calls;
    let (mut restarts, mut floors, mut floor) = (Vec::new(), Vec::new(), u64::MAX);
    for span in &history.segments {
        let end = span.first_call + span.calls;
        floor = floor.min(calls[span.first_call].context);
        for call in span.first_call..end {
            let cause = (call == span.first_call && call > 0).then_some(span.cause);
            let (kind, before) = match (calls[call].handoff_from, cause) {
                (Some(before), _) => (Kind::Handoff, before),
                (None, Some(SegmentCause::Compaction)) => (Kind::Compaction, calls[call - 1].context),
                (None, Some(SegmentCause::Log)) => (Kind::Log, calls[call - 1].context),
                _ => continue,
            };
            let recovery = &calls[call + 1..end.min(call + 1 + RECOVERY_CALLS)];
            floors.push(floor);
            restarts.push(Restart {
                kind,
                call,
                at: calls[call].at,
                before,
                after: calls[call].context,
                recovery_calls: recovery.len(),
                reread_tokens: recovery.iter().map(|call| call.reread_tokens).sum(),
                reread_calls: recovery.iter().filter(|call| call.only_reread).count(),
                allowance: None,
            });
        }
    }
    let growth = usual_growth(calls, &restarts);
    let kept = Compaction::of(history.agent).kept;
    for (restart, floor) in restarts.iter_mut().zip(floors) {
        let recovered =
            calls.get(restart.call + RECOVERY_CALLS).filter(|_| restart.recovery_calls == RECOVERY_CALLS);
        // A log, and what a client keeps word for word, are priced beside the allowance.
        let base = match restart.kind {
            Kind::Compaction => floor as f64 + kept,
            Kind::Handoff => floor as f64,
            Kind::Log => restart.after as f64,
        };
        restart.allowance = recovered
            .zip(growth)
            .map(|(call, growth)| call.context as f64 - RECOVERY_CALLS as f64 * growth - base);
    }
    restarts
}

/// The mean growth of the calls that are neither finding their feet after a restart nor opening the session.
fn usual_growth(calls: &[CallPoint], restarts: &[Restart]) -> Option<f64> {
    let (mut starts, mut start) = (restarts.iter().map(|restart| restart.call).peekable(), 0);
    let (mut growth, mut count) = (0.0, 0);
    for (index, pair) in (1..).zip(calls.windows(2)) {
        if starts.next_if(|&call| call <= index).is_some() || pair[0].segment != pair[1].segment {
            start = index;
        } else if index > start + RECOVERY_CALLS {
            (growth, count) = (growth + pair[1].context as f64 - pair[0].context as f64, count + 1);
        }
    }
    (count >= RECOVERY_CALLS / 2).then(|| (growth / count as f64).max(0.0))
}
