//! What each restart policy would have cost on real sessions.

use serde::Serialize;

use super::call::Share;
use super::conversation::Conversation;
use super::engine::{Outcome, Segment};
use super::forecast::{Means, forecasts};
use super::policies::{self, Options, Policy};
use super::scenario::{Rework, Scenario};
use super::window;
use crate::policy::autopilot::RestartKind;
use crate::policy::geometry::Lamp;

/// The policies that can act only between turns, as a user can, by their names in a backtest.
const BETWEEN_TURNS: [(&str, Policy); 8] = [
    ("never", Policy::Never),
    ("100k", Policy::BetweenTurnsAt(100_000)),
    ("150k", Policy::BetweenTurnsAt(150_000)),
    ("200k", Policy::BetweenTurnsAt(200_000)),
    ("amber", Policy::AtLamp(Lamp::Amber)),
    ("red", Policy::AtLamp(Lamp::Red)),
    ("advice", Policy::Advice),
    ("hindsight", Policy::Hindsight),
];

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
    /// The results: first of those that act between turns, then of those that may restart before any call.
    pub policies: Vec<PolicyResult>,
    /// Each session, in the order given.
    pub sessions: Vec<SessionResult>,
}

/// One policy's result.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PolicyResult {
    /// `never`, `100k`, `150k`, `200k`, `amber`, `red`, `advice`, `hindsight`, `window`, `autopilot`, `lossless` or `limit`.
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
    /// How many of them were logs.
    pub logs: usize,
    /// How many were summaries.
    pub summaries: usize,
    /// The requests that only kept the cache warm.
    pub pings: u64,
    /// The largest rise in one segment's cost, as a fraction.
    pub worst_segment: f64,
}

/// One session's part in the result.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SessionResult {
    /// Its transcript, where the caller has named it.
    pub file: Option<String>,
    /// Its id, where its transcript is gone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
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

/// The context that each of a conversation's calls would have had under the advice; none in an unpriced segment.
pub fn advised_contexts(conversation: &Conversation, options: Options) -> Vec<Option<f64>> {
    let mut contexts = Vec::new();
    for segment in conversation.segments(&conversation.calls, options) {
        let advised = policies::replay(segment, conversation.agent, Policy::Advice, false, options).contexts;
        let own = segment.calls.iter().zip(advised).filter(|(call, _)| call.share != Share::Unseen);
        let is_priced = segment.is_priced();
        contexts.extend(own.map(|(_, context)| is_priced.then_some(context)));
    }
    contexts
}

/// One segment under one policy.
#[derive(Clone, Copy)]
struct Tally {
    cost: f64,
    logs: usize,
    summaries: usize,
    pings: u64,
}

impl Tally {
    fn of(outcome: Outcome) -> Self {
        let [logs, summaries] = [RestartKind::Log, RestartKind::Summary].map(|kind| outcome.count(kind));
        Self { cost: outcome.cost, logs, summaries, pings: outcome.pings }
    }

    fn restarts(&self) -> usize {
        self.logs + self.summaries
    }
}

fn has_counted_call(segment: &Segment) -> bool {
    segment.calls.iter().any(|call| call.is_counted())
}

fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 1e-9).then(|| part / whole)
}

/// Replays every segment of `conversations` under every policy.
pub fn backtest(conversations: &[Conversation], options: Options) -> Backtest {
    let mut segments = Vec::<(usize, Segment)>::new();
    for (place, one) in conversations.iter().enumerate() {
        segments.extend(
            one.segments(&one.calls, options).filter(has_counted_call).map(|segment| (place, segment)),
        );
    }
    let unpriced_segments = segments.extract_if(.., |(_, segment)| !segment.is_priced()).count();
    let tallies = |rework: &Rework| {
        let mut tallies = Vec::with_capacity(segments.len());
        for one in conversations {
            let scenario = Scenario::of(one, &[rework]);
            let outcomes = one.segments(&one.calls, options).zip(scenario.by_segment(options));
            let replayed = outcomes.filter(|(segment, _)| has_counted_call(segment) && segment.is_priced());
            tallies.extend(replayed.map(|(_, outcome)| Tally::of(outcome)));
        }
        tallies
    };
    let under = |policy: Policy<'static>| tallies(&|scenario| scenario.policy = policy);
    let steered = |means| {
        let forecasts = forecasts(conversations, means, options);
        tallies(&|scenario| forecasts.iter().for_each(|forecast| forecast.apply(scenario)))
    };
    let size =
        window::best(&window::savings(&Vec::from_iter(conversations), 0, options)).map(|(size, _)| size);
    let mut all = Vec::from_iter(BETWEEN_TURNS.map(|(name, policy)| (name, under(policy))));
    all.extend([
        ("window", under(size.map_or(Policy::Never, Policy::Window))),
        ("autopilot", steered(Means::All)),
        ("lossless", steered(Means::Lossless)),
        ("limit", under(Policy::Limit)),
    ]);
    let of = |name: &str| &all[all.iter().position(|(own, _)| *own == name).unwrap_or_default()].1;
    let total = |tallies: &[Tally]| tallies.iter().fold(0.0, |sum, tally| sum + tally.cost);
    let saved = |tallies: &[Tally]| total(of("never")) - total(tallies);
    let result = |(name, tallies): &(&str, Vec<Tally>)| {
        let rises =
            tallies.iter().zip(of("never")).filter_map(|(own, real)| ratio(own.cost - real.cost, real.cost));
        PolicyResult {
            name: (*name).to_owned(),
            size: size.filter(|_| *name == "window"),
            cost: total(tallies),
            saved: saved(tallies),
            saving: ratio(saved(tallies), total(of("never"))),
            share: ratio(saved(tallies), saved(of("hindsight"))),
            share_of_limit: ratio(saved(tallies), saved(of("limit"))),
            restarts: tallies.iter().map(Tally::restarts).sum(),
            logs: tallies.iter().map(|tally| tally.logs).sum(),
            summaries: tallies.iter().map(|tally| tally.summaries).sum(),
            pings: tallies.iter().map(|tally| tally.pings).sum(),
            worst_segment: rises.fold(0.0, f64::max),
        }
    };
    let mut backtest = Backtest {
        segments: segments.len(),
        calls: 0,
        unpriced_segments,
        advised: 0,
        withdrawn: 0,
        policies: all.iter().map(result).collect(),
        sessions: vec![SessionResult::default(); conversations.len()],
    };
    for (index, &(place, segment)) in segments.iter().enumerate() {
        let (advised, withdrawn) = policies::verdict_turns(segment, conversations[place].agent, options);
        backtest.advised += advised;
        backtest.withdrawn += withdrawn;
        backtest.calls += segment.calls.iter().filter(|call| call.is_counted()).count();
        let (session, real) = (&mut backtest.sessions[place], of("never")[index].cost);
        session.cost += real;
        for (part, name) in [(&mut session.advice, "advice"), (&mut session.autopilot, "autopilot")] {
            let tally = of(name)[index];
            part.saved += real - tally.cost;
            part.saving = ratio(part.saved, session.cost);
            part.restarts += tally.restarts();
        }
    }
    backtest
}
