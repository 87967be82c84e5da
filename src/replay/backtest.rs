//! What each restart policy would have cost on real sessions.

use serde::Serialize;

use super::call::Share;
use super::conversation::Conversation;
use super::engine::{Outcome, Segment};
use super::forecast::{best_window, forecast};
use super::policies::{self, Options, Policy};
use crate::agents::Agent;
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

/// One segment's cost and its number of restarts, under one policy.
type Tally = (f64, usize);

fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 1e-9).then(|| part / whole)
}

/// Replays every segment of `conversations` under every policy.
pub fn backtest(conversations: &[Conversation], options: Options) -> Backtest {
    let mut segments = Vec::<(usize, Segment)>::new();
    for (place, one) in conversations.iter().enumerate() {
        let has_counted = |segment: &Segment| segment.calls.iter().any(|call| call.is_counted());
        segments
            .extend(one.segments(&one.calls, options).filter(has_counted).map(|segment| (place, segment)));
    }
    let unpriced_segments = segments.extract_if(.., |(_, segment)| !segment.is_priced()).count();
    let tallies = |policy_in: &dyn Fn(&Conversation) -> Policy<'static>| -> Vec<Tally> {
        let replay = |&(place, segment): &(usize, Segment)| {
            let one = &conversations[place];
            let Outcome { cost, restarts, .. } =
                policies::replay(segment, one.agent, policy_in(one), false, options);
            (cost, restarts.len())
        };
        segments.iter().map(replay).collect()
    };
    let size = best_window(&Vec::from_iter(conversations), 0, options).map(|(size, _)| size);
    let forecasts = Agent::ALL.iter().filter_map(|&agent| forecast(conversations, agent, None, options));
    let forecasts = Vec::from_iter(forecasts);
    let mut all = Vec::from_iter(BETWEEN_TURNS.map(|(name, policy)| (name, tallies(&|_| policy))));
    all.extend([
        ("window", tallies(&|_| size.map_or(Policy::Never, Policy::Window))),
        ("autopilot", tallies(&|one| forecasts.iter().find_map(|it| it.policy_in(one)).unwrap_or_default())),
        ("limit", tallies(&|_| Policy::Limit)),
    ]);
    let of = |name: &str| &all[all.iter().position(|(own, _)| *own == name).unwrap_or_default()].1;
    let total = |tallies: &[Tally]| tallies.iter().fold(0.0, |sum, (cost, _)| sum + cost);
    let saved = |tallies: &[Tally]| total(of("never")) - total(tallies);
    let result = |(name, tallies): &(&str, Vec<Tally>)| {
        let rises =
            tallies.iter().zip(of("never")).filter_map(|((cost, _), (real, _))| ratio(cost - real, *real));
        PolicyResult {
            name: (*name).to_owned(),
            size: size.filter(|_| *name == "window"),
            cost: total(tallies),
            saved: saved(tallies),
            saving: ratio(saved(tallies), total(of("never"))),
            share: ratio(saved(tallies), saved(of("hindsight"))),
            share_of_limit: ratio(saved(tallies), saved(of("limit"))),
            restarts: tallies.iter().map(|(_, restarts)| restarts).sum(),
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
        let (session, real) = (&mut backtest.sessions[place], of("never")[index].0);
        session.cost += real;
        for (part, name) in [(&mut session.advice, "advice"), (&mut session.autopilot, "autopilot")] {
            let (cost, restarts) = of(name)[index];
            part.saved += real - cost;
            part.saving = ratio(part.saved, session.cost);
            part.restarts += restarts;
        }
    }
    backtest
}
