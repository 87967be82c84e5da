//! What each restart policy would have cost on real sessions: a simulation that holds the work constant.

mod protocol;
mod replay;

use std::collections::HashSet;

pub use protocol::Step;
pub use replay::{Replay, replay, replay_schedule};
use serde::Serialize;

use super::{ALLOWANCE_TOKENS, Tuning, Verdict};
use crate::report::History;

/// A rule for when to restart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// Carry on always: what really happened.
    Never,
    /// Once the context has this many tokens.
    At(u32),
    /// Once the lamp is amber.
    Amber,
    /// Once it is red.
    Red,
    /// When the statusline says so.
    Advice,
    /// The cheapest schedule, knowing every later call.
    Hindsight,
}

impl Policy {
    /// The policies that a backtest reports, from `Never` to `Hindsight`.
    pub const ALL: [Self; 8] = [
        Self::Never,
        Self::At(100_000),
        Self::At(150_000),
        Self::At(200_000),
        Self::Amber,
        Self::Red,
        Self::Advice,
        Self::Hindsight,
    ];

    fn name(self) -> String {
        match self {
            Self::At(limit) => format!("{}k", limit / 1_000),
            named => format!("{named:?}").to_ascii_lowercase(),
        }
    }
}

/// What can be varied.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The advice's parameters.
    pub tuning: Tuning,
    /// The tokens that a restart is charged for finding its feet. The advice does not learn of a change.
    pub allowance: f64,
}

impl Options {
    /// The fixed protocol, with the advice tuned so.
    pub fn new(tuning: Tuning) -> Self {
        Self { tuning, allowance: ALLOWANCE_TOKENS }
    }
}

/// Every policy's result over a set of sessions.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Backtest {
    /// The segments replayed.
    pub segments: usize,
    /// Their calls.
    pub calls: usize,
    /// The segments left out because a call has no known price.
    pub unpriced_segments: usize,
    /// How often the verdict turned to a handoff in the sessions as they really went.
    pub advised: usize,
    /// How often it then turned back within the segment.
    pub withdrawn: usize,
    /// The results.
    pub policies: Vec<PolicyResult>,
}

/// One policy's result.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PolicyResult {
    /// `never`, `100k`, `150k`, `200k`, `amber`, `red`, `advice` or `hindsight`.
    pub name: String,
    /// In US dollars at list price.
    pub cost: f64,
    /// The fraction saved of what `never` costs; null with nothing replayed.
    pub saving: Option<f64>,
    /// That saving over hindsight's; null when hindsight saves nothing.
    pub share: Option<f64>,
    /// The restarts made.
    pub restarts: usize,
    /// The largest rise in one segment's cost, as a fraction.
    pub worst_segment: f64,
}

/// The calls of a history, as the backtest takes them.
pub fn steps_of(history: &History) -> Vec<Step> {
    history.calls.iter().map(Step::from).collect()
}

fn split(steps: &[Step]) -> impl Iterator<Item = &[Step]> {
    steps.chunk_by(|one, next| one.segment == next.segment)
}

fn is_priced(segment: &[Step]) -> bool {
    segment.iter().all(|step| step.rates.is_some())
}

/// The context that each call of one session would have had under the advice; none in an unpriced segment.
pub fn advised_contexts(steps: &[Step], options: Options) -> Vec<Option<f64>> {
    let contexts = |segment| {
        let replayed = replay(segment, Policy::Advice, options).contexts;
        replayed.into_iter().map(move |context| is_priced(segment).then_some(context))
    };
    split(steps).flat_map(contexts).collect()
}

/// Replays every segment of `sessions` under every policy. A call that several hold is replayed once.
pub fn run(sessions: &[Vec<Step>], options: Options) -> Backtest {
    let (segments, unpriced): (Vec<_>, Vec<_>) =
        distinct_segments(sessions).into_iter().partition(|steps| is_priced(steps));
    let costs = |policy| -> Vec<(f64, usize)> {
        let replays = segments.iter().map(|steps| replay(steps, policy, options));
        replays.map(|replay| (replay.cost, replay.restarts.len())).collect()
    };
    let by_policy = Policy::ALL.map(costs);
    let total = |segments: &[(f64, usize)]| segments.iter().fold(0.0, |sum, (cost, _)| sum + cost);
    let [never, .., hindsight] = &by_policy;
    let ratio = |part: f64, whole: f64| (whole > 1e-9).then(|| part / whole);
    let result = |(policy, segments): (&Policy, &Vec<(f64, usize)>)| {
        let saved = total(never) - total(segments);
        let rises = segments.iter().zip(never).filter_map(|((cost, _), (real, _))| ratio(cost - real, *real));
        PolicyResult {
            name: policy.name(),
            cost: total(segments),
            saving: ratio(saved, total(never)),
            share: ratio(saved, total(never) - total(hindsight)),
            restarts: segments.iter().map(|(_, restarts)| restarts).sum(),
            worst_segment: rises.fold(0.0, f64::max),
        }
    };
    let turns = |from: Verdict, to: Verdict| {
        let pairs = segments.iter().flat_map(|steps| steps.windows(2));
        pairs.filter(|pair| !pair[1].is_shared && (pair[0].verdict, pair[1].verdict) == (from, to)).count()
    };
    Backtest {
        segments: segments.len(),
        calls: segments.iter().flatten().filter(|step| !step.is_shared).count(),
        unpriced_segments: unpriced.len(),
        advised: turns(Verdict::KeepGoing, Verdict::HandOff),
        withdrawn: turns(Verdict::HandOff, Verdict::KeepGoing),
        policies: Policy::ALL.iter().zip(&by_policy).map(result).collect(),
    }
}

/// The longest segment gets a shared call, so a session that a fork continues is replayed as one.
fn distinct_segments(sessions: &[Vec<Step>]) -> Vec<Vec<Step>> {
    let segments = sessions.iter().flat_map(|steps| split(steps)).map(<[Step]>::to_vec).collect();
    let rank = |steps: &Vec<Step>| (std::cmp::Reverse(steps.len()), steps.last().and_then(|step| step.id));
    let mut segments = crate::order::sorted(segments, |one, other| rank(one).cmp(&rank(other)));
    let mut seen = HashSet::with_hasher(foldhash::fast::FixedState::default());
    for step in segments.iter_mut().flatten() {
        step.is_shared = step.id.is_some_and(|id| !seen.insert(id));
    }
    segments.retain(|steps| steps.iter().any(|step| !step.is_shared));
    segments
}
