//! The restarts that really happened: what each one shows about the allowance, and what it came to in money.

use serde::Serialize;

use crate::Tokens;
use crate::agents::Compaction;
use crate::record::SegmentCause;
use crate::report::{CallPoint, History};

/// After this many calls an agent is taken to have found its feet.
pub const RECOVERY_CALLS: usize = 20;

/// How a context was restarted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// The client summarised it.
    Compaction,
    /// A fresh session loaded a handoff.
    Handoff,
}

/// One real restart. Sizes are in tokens, and times in Unix milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Restart {
    /// How it was made.
    pub kind: Kind,
    /// The index in the history of the first call after it.
    pub call: usize,
    /// When the last call before it was made.
    pub previous_at: Option<i64>,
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
    /// The context after all of them, less the usual growth, above the session's floor: one sample for
    /// [`estimate_allowance`](crate::policy::estimate_allowance). None if the segment ended sooner.
    pub allowance: Option<f64>,
}

/// What a compaction came to, against carrying the context on. An estimate, at list price.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    /// The compaction.
    #[serde(flatten)]
    pub restart: Restart,
    /// The calls that it has spared rent.
    pub calls: u64,
    /// The summary, writing the fresh context, and reading files again; null with an unknown price.
    pub cost: Option<f64>,
    /// The rent not paid since; null with an unknown price.
    pub saved: Option<f64>,
}

impl Receipt {
    /// What it has saved over what it cost. A loss is negative.
    pub fn net(&self) -> Option<f64> {
        Some(self.saved? - self.cost?)
    }
}

/// Every compaction and loaded handoff in a session that a call has followed.
pub fn measure(history: &History) -> Vec<Restart> {
    let calls = &history.calls;
    let (mut restarts, mut floors, mut floor) = (Vec::new(), Vec::new(), u64::MAX);
    for span in &history.segments {
        let end = span.first_call + span.calls;
        floor = floor.min(calls[span.first_call].context);
        for call in span.first_call..end {
            let compacted = call == span.first_call && call > 0 && span.cause == SegmentCause::Compaction;
            let (kind, before) = match calls[call].handoff_from {
                Some(before) => (Kind::Handoff, before),
                None if compacted => (Kind::Compaction, calls[call - 1].context),
                None => continue,
            };
            let recovery = &calls[call + 1..end.min(call + 1 + RECOVERY_CALLS)];
            floors.push(floor);
            restarts.push(Restart {
                kind,
                call,
                previous_at: calls[..call].last().and_then(|previous| previous.at),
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
        // What a client keeps word for word is priced beside the allowance.
        let base = floor as f64 + if restart.kind == Kind::Compaction { kept } else { 0.0 };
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

/// The account of each compaction among `restarts`, which are some or all of those [measured](measure) in `history`.
///
/// One goes on saving through later ones among `restarts`. All accounts close at any other restart, and when the
/// context that would have been carried reaches `ceiling`, since the client would then have compacted alone.
pub fn receipts(history: &History, restarts: &[Restart], ceiling: u64) -> Vec<Receipt> {
    let compaction = Compaction::of(history.agent);
    let (mut receipts, mut first_open) = (Vec::<Receipt>::new(), 0);
    // What the context lacks thanks to each.
    let mut sheds: Vec<f64> = Vec::new();
    for (index, pair) in (1..).zip(history.calls.windows(2)) {
        let [previous, call] = pair else { continue };
        let ours = restarts.iter().find(|restart| restart.call == index && restart.kind == Kind::Compaction);
        if let Some(&restart) = ours {
            receipts.push(Receipt {
                restart,
                calls: 0,
                cost: price(previous, call, compaction),
                saved: Some(0.0),
            });
            sheds.push(restart.before as f64 - restart.after as f64);
        } else if call.segment != previous.segment {
            first_open = receipts.len();
        } else if let Some((receipt, shed)) = receipts[first_open..].last_mut().zip(sheds.last_mut())
            && index <= receipt.restart.call + RECOVERY_CALLS
        {
            *shed -= call.reread_tokens as f64;
            let extra_call = if call.only_reread { reading_and_output(previous) } else { Some(0.0) };
            let written = write_price(call).map(|price| call.reread_tokens as f64 * price);
            receipt.cost = add(receipt.cost, add(extra_call, written));
        }
        if call.context as f64 + sheds[first_open..].iter().sum::<f64>() >= ceiling as f64 {
            first_open = receipts.len();
        }
        let rent = if call.miss.is_some() { write_price(call) } else { read_price(call) };
        for (receipt, shed) in receipts.iter_mut().zip(&sheds).skip(first_open) {
            receipt.calls += 1;
            receipt.saved = add(receipt.saved, rent.map(|price| shed * price));
        }
    }
    receipts
}

/// The call that wrote the summary, and what `first` paid to write its context over reading it.
fn price(last: &CallPoint, first: &CallPoint, compaction: Compaction) -> Option<f64> {
    let rates = first.rates?;
    // After a long gap the summary's call writes the old context again, as carrying on would have.
    let reading = if compaction.reads_cache { rates.cache_read } else { rates.input };
    let summary = (last.context as f64 * reading + compaction.summary * rates.output) / 1e6;
    let written = Tokens { cache_read: 0, output: 0, ..first.tokens };
    Some(summary + rates.cost(&written) - written.prompt() as f64 * read_price(first)?)
}

/// What a call cost besides writing what was new to it.
fn reading_and_output(call: &CallPoint) -> Option<f64> {
    Some(call.context as f64 * read_price(call)? + call.tokens.output as f64 * call.rates?.output / 1e6)
}

fn read_price(call: &CallPoint) -> Option<f64> {
    Some(call.rates?.cache_read / 1e6)
}

fn write_price(call: &CallPoint) -> Option<f64> {
    Some(call.rates?.cache_write(call.cache_lifetime.unwrap_or_default()) / 1e6)
}

fn add(one: Option<f64>, other: Option<f64>) -> Option<f64> {
    Some(one? + other?)
}
