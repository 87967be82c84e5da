//! What each restart policy would have cost on real sessions: a simulation that holds the work constant.

mod policies;
mod segments;
mod simulator;
mod window;

use serde::Serialize;
use simulator::{Chances, Segment, Terms};
pub use simulator::{PROTOCOL_ALLOWANCE, Replay, Step};
pub use window::{Window, best_window};

use crate::agents::Compaction;
use crate::policy::Tuning;
use crate::report::History;

/// A rule for when to restart, for a user who can do so only between turns.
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
    /// The first policies that a backtest reports, from `Never` to `Hindsight`.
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
    /// The parameters of the advice and the autopilot.
    pub tuning: Tuning,
    /// How far above the floor a restart leaves the context. The advice and the autopilot have learned it.
    pub allowance: f64,
}

impl Options {
    /// The fixed protocol, with the advice tuned so.
    pub fn new(tuning: Tuning) -> Self {
        Self { tuning, allowance: PROTOCOL_ALLOWANCE }
    }
}

/// Every policy's result over a set of sessions.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Backtest {
    /// The segments replayed.
    pub segments: usize,
    /// Their calls.
    pub calls: usize,
    /// The segments left out because a call has no known price.
    pub unpriced_segments: usize,
    /// How often the verdict turned to a restart in the sessions as they really went.
    pub advised: usize,
    /// How often it then turned back within the segment.
    pub withdrawn: usize,
    /// The results: those of `Policy::ALL`, then the three that may restart before any call.
    pub policies: Vec<PolicyResult>,
    /// Each session, in the order given.
    pub sessions: Vec<SessionResult>,
}

/// One policy's result.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PolicyResult {
    /// `never`, `100k`, `150k`, `200k`, `amber`, `red`, `advice`, `hindsight`, `window`, `autopilot` or `limit`.
    pub name: String,
    /// For `window`, the context that it restarts at; null for the others, and when no size saves anything.
    pub size: Option<u64>,
    /// In US dollars at list price.
    pub cost: f64,
    /// The dollars saved of what `never` costs.
    pub saved: f64,
    /// The same as a fraction; null with nothing replayed.
    pub saving: Option<f64>,
    /// That saving over hindsight's; null when hindsight saves nothing.
    pub share: Option<f64>,
    /// That saving over the limit's; null when the limit saves nothing.
    pub share_of_limit: Option<f64>,
    /// The restarts made.
    pub restarts: usize,
    /// The largest rise in one segment's cost, as a fraction.
    pub worst_segment: f64,
}

/// One session's part in the result.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SessionResult {
    /// Its transcript, where the caller has named it.
    pub file: Option<String>,
    /// What the calls that were replayed in it cost, in US dollars at list price.
    pub cost: f64,
    /// Under the advice.
    pub advice: Saving,
    /// Under the autopilot.
    pub autopilot: Saving,
}

/// What a policy would have saved in one session. A loss is negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Saving {
    /// In US dollars.
    pub saved: f64,
    /// As a fraction of the session's cost; null with nothing replayed.
    pub saving: Option<f64>,
    /// The restarts made.
    pub restarts: usize,
}

impl Backtest {
    /// The result of the policy called `name`.
    pub fn policy(&self, name: &str) -> Option<&PolicyResult> {
        self.policies.iter().find(|policy| policy.name == name)
    }
}

/// The calls of a history, as the backtest takes them.
pub fn steps_of(history: &History) -> Vec<Step> {
    history.calls.iter().map(|call| Step::from(call).made_by(history.agent)).collect()
}

/// `steps` as the first segment of a session.
fn alone(steps: &[Step]) -> Segment<'_> {
    Segment { steps, floor: steps.first().map_or(0.0, |step| step.context) }
}

/// Replays the calls of one segment under `policy`.
pub fn replay(steps: &[Step], policy: Policy, options: Options) -> Replay {
    policies::between_turns(alone(steps), policy, options)
}

/// Replays one segment with a restart before each call in the ascending `schedule` that follows a prompt.
pub fn replay_schedule(steps: &[Step], mut schedule: &[usize], options: Options) -> Replay {
    alone(steps).replay(&Terms::protocol(options.allowance), Chances::AfterPrompt, &mut schedule)
}

/// Replays each segment of one session under the autopilot. The indices count the session's calls.
pub fn replay_autopilot(steps: &[Step], options: Options) -> Replay {
    let mut whole = Replay::default();
    for replayed in segments::split(steps).map(|segment| policies::autopilot(segment, options)) {
        whole.cost += replayed.cost;
        whole.restarts.extend(replayed.restarts.iter().map(|call| call + whole.contexts.len()));
        whole.contexts.extend(replayed.contexts);
    }
    whole
}

/// The dollars that the autopilot would have saved in one session, and its compactions: by its hook, or at a fixed `size`.
pub(crate) fn steered(steps: &[Step], size: Option<u64>, options: Options) -> (f64, usize) {
    segments::split(steps).fold((0.0, 0), |(saved, restarts), segment| {
        let replayed = match size {
            Some(size) => {
                let terms = window::terms_of(Compaction::of(segment.steps[0].agent), options.allowance);
                policies::at_size(segment, size as f64, &terms, Chances::AnyCall)
            }
            None => policies::autopilot(segment, options),
        };
        let real = policies::between_turns(segment, Policy::Never, options);
        (saved + real.cost - replayed.cost, restarts + replayed.restarts.len())
    })
}

/// The context that each call of one session would have had under the advice; none in an unpriced segment.
pub fn advised_contexts(steps: &[Step], options: Options) -> Vec<Option<f64>> {
    let contexts = |segment| {
        let (replayed, is_priced) =
            (policies::between_turns(segment, Policy::Advice, options), segments::is_priced(segment));
        replayed.contexts.into_iter().map(move |context| is_priced.then_some(context))
    };
    segments::split(steps).flat_map(contexts).collect()
}

/// The cost and the number of restarts of each segment under one policy.
type Outcomes = Vec<(f64, usize)>;

fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 1e-9).then(|| part / whole)
}

/// Replays every segment of `sessions` under every policy. A call that several hold is replayed once.
pub fn run(sessions: &[Vec<Step>], options: Options) -> Backtest {
    let (segments, unpriced_segments) = segments::distinct(sessions);
    let outcomes = |policy: &dyn Fn(Segment) -> Replay| -> Outcomes {
        let replays = segments.iter().map(|one| policy(one.segment()));
        replays.map(|replay| (replay.cost, replay.restarts.len())).collect()
    };
    let between_turns =
        Policy::ALL.map(|policy| outcomes(&|one| policies::between_turns(one, policy, options)));
    let terms = Terms::protocol(options.allowance);
    let size = window::search(&segments, &terms, 0).map(|window| window.size);
    let at = size.map_or(f64::INFINITY, |size| size as f64);
    let window = outcomes(&|one| policies::at_size(one, at, &terms, Chances::AnyCall));
    let autopilot = outcomes(&|one| policies::autopilot(one, options));
    let limit = outcomes(&|one| policies::limit(one, options));
    let [never, .., advice, hindsight] = &between_turns;

    let total = |outcomes: &Outcomes| outcomes.iter().fold(0.0, |sum, (cost, _)| sum + cost);
    let saved = |outcomes: &Outcomes| total(never) - total(outcomes);
    let result = |name: String, size, outcomes: &Outcomes| {
        let rises = outcomes.iter().zip(never).filter_map(|((cost, _), (real, _))| ratio(cost - real, *real));
        PolicyResult {
            name,
            size,
            cost: total(outcomes),
            saved: saved(outcomes),
            saving: ratio(saved(outcomes), total(never)),
            share: ratio(saved(outcomes), saved(hindsight)),
            share_of_limit: ratio(saved(outcomes), saved(&limit)),
            restarts: outcomes.iter().map(|(_, restarts)| restarts).sum(),
            worst_segment: rises.fold(0.0, f64::max),
        }
    };
    let mut backtest = Backtest {
        segments: segments.len(),
        calls: 0,
        unpriced_segments,
        advised: 0,
        withdrawn: 0,
        policies: Vec::new(),
        sessions: vec![SessionResult::default(); sessions.len()],
    };
    for (policy, outcomes) in Policy::ALL.iter().zip(&between_turns) {
        backtest.policies.push(result(policy.name(), None, outcomes));
    }
    for (name, size, outcomes) in
        [("window", size, &window), ("autopilot", None, &autopilot), ("limit", None, &limit)]
    {
        backtest.policies.push(result(name.to_owned(), size, outcomes));
    }
    for (index, one) in segments.iter().enumerate() {
        let (advised, withdrawn) = policies::verdict_turns(one.segment(), options);
        backtest.advised += advised;
        backtest.withdrawn += withdrawn;
        backtest.calls += one.segment().steps.iter().filter(|step| !step.is_shared).count();
        let (session, real) = (&mut backtest.sessions[one.session], never[index].0);
        session.cost += real;
        for (part, (cost, restarts)) in
            [(&mut session.advice, advice[index]), (&mut session.autopilot, autopilot[index])]
        {
            part.saved += real - cost;
            part.saving = ratio(part.saved, session.cost);
            part.restarts += restarts;
        }
    }
    backtest
}
