//! What the autopilot would do in each agent, and what that would have saved.

use std::sync::Arc;

use serde::Serialize;

use super::conversation::Conversation;
use super::engine::Outcome;
use super::floor::{self, LEAST_SESSIONS};
use super::policies::{Options, Policy};
use super::scenario::Scenario;
use super::window;
use crate::agents::control::{Control, PluginControl, SizeSetting};
use crate::agents::{Agent, Compaction};
use crate::policy::autopilot::{Levers, Pings, RestartKind};
use crate::pricing::{Lifetime, canonical_id};

/// A fixed size that saves less than this share is not worth the detail that it loses.
const LEAST_SAVING: f64 = 0.01;

/// Which of an agent's means the autopilot may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Means {
    /// All that the agent has.
    #[default]
    All,
    /// Only those that lose nothing of the conversation.
    Lossless,
    /// Only a fixed size, for a client that cannot run the plugin.
    FixedSize,
}

/// How the autopilot steers an agent.
#[derive(Clone, Debug, PartialEq)]
pub enum Steering {
    /// Its plugin pulls these levers.
    Levers(Levers),
    /// The agent compacts at this many tokens.
    Size(u64),
    /// Nothing would have saved enough.
    Nothing,
}

/// The autopilot in one agent. Money is in US dollars.
#[derive(Clone, Debug, PartialEq)]
pub struct Forecast {
    /// The agent.
    pub agent: Agent,
    /// What it would do there.
    pub steering: Steering,
    /// The one model whose sessions it steers, where the agent's size is a model's.
    pub model: Option<Arc<str>>,
    /// How many sessions it would have steered.
    pub sessions: usize,
    /// How many of them it would have restarted.
    pub restarted_sessions: usize,
    /// Their largest context.
    pub peak: u64,
    /// What their replayed calls cost.
    pub cost: f64,
    /// How much of that it would have saved.
    pub saved: f64,
    /// The summaries that it would have had written.
    pub summaries: usize,
    /// The logs that it would have made.
    pub logs: usize,
    /// The pings that it would have sent.
    pub pings: u64,
}

/// What each lever would have saved on top of those before it, in US dollars.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct LeverSavings {
    /// The lighter floor.
    pub floor: f64,
    /// The warm cache.
    pub pings: f64,
    /// Logs at prompts.
    pub logs: f64,
    /// Summaries inside turns, or at the fixed size.
    pub summaries: f64,
}

impl Steering {
    pub(crate) fn apply(&self, scenario: &mut Scenario) {
        match self {
            Self::Levers(levers) => {
                floor::lighten(scenario, levers);
                let (logs, summaries) = (levers.restarts, levers.restarts);
                scenario.policy = Policy::Autopilot { pings: levers.pings, logs, summaries };
            }
            Self::Size(size) => scenario.policy = Policy::Window(*size),
            Self::Nothing => {}
        }
    }
}

impl Forecast {
    fn steers(&self, conversation: &Conversation) -> bool {
        is_steered(conversation, self.agent, self.model.as_deref())
    }

    /// Makes its changes in a session, unless that is another agent's or model's.
    pub(crate) fn apply(&self, scenario: &mut Scenario) {
        if self.steers(scenario.past) {
            self.steering.apply(scenario);
        }
    }

    /// Splits `saved` among the levers, on the `conversations` that it was made from.
    pub fn by_lever(&self, conversations: &[Conversation], options: Options) -> LeverSavings {
        let Steering::Levers(levers) = &self.steering else {
            return LeverSavings { summaries: self.saved, ..LeverSavings::default() };
        };
        let own = Vec::from_iter(conversations.iter().filter(|one| self.steers(one)));
        let saved = |pings, logs| {
            self.cost - cost_with(&own, levers, Policy::Autopilot { pings, logs, summaries: false }, options)
        };
        let (floor, warm) = (saved(Pings::default(), false), saved(levers.pings, false));
        let logged = saved(levers.pings, levers.restarts);
        LeverSavings { floor, pings: warm - floor, logs: logged - warm, summaries: self.saved - logged }
    }
}

fn is_steered(conversation: &Conversation, agent: Agent, model: Option<&str>) -> bool {
    conversation.agent == Some(agent) && model.is_none_or(|model| canonical_id(&conversation.model) == model)
}

/// What `conversations` would have cost under `policy`, with the floor of `levers`.
fn cost_with(
    conversations: &[&Conversation],
    levers: &Levers,
    policy: Policy<'static>,
    options: Options,
) -> f64 {
    let rework = |scenario: &mut Scenario| {
        floor::lighten(scenario, levers);
        scenario.policy = policy;
    };
    conversations.iter().fold(0.0, |sum, one| sum + Scenario::outcome(one, &[&rework], options).cost)
}

/// None for an agent that has none of these `means`. Where its size is a model's, that is `chosen_model`, or else the
/// one that it used last.
pub fn forecast(
    conversations: &[Conversation],
    agent: Agent,
    (means, chosen_model): (Means, Option<&str>),
    options: Options,
) -> Option<Forecast> {
    let control = match (agent.profile().control?, means) {
        (Control::Plugin(plugin), Means::FixedSize) => Control::Size(plugin.otherwise?),
        (Control::Size(_), Means::Lossless) => return None,
        (Control::Plugin(plugin), Means::Lossless) if !plugin.has_lossless_levers() => return None,
        (control, _) => control,
    };
    let latest = || conversations.iter().filter(|one| one.agent == Some(agent)).max_by_key(|one| one.ended());
    let model = matches!(control, Control::Size(setting) if setting.is_per_model).then(|| {
        Arc::from(canonical_id(chosen_model.or_else(|| Some(&latest()?.model)).unwrap_or_default()))
    });
    let own = Vec::from_iter(conversations.iter().filter(|one| is_steered(one, agent, model.as_deref())));
    let peak = own.iter().flat_map(|one| one.counted()).map(|call| call.context).max().unwrap_or(0);
    let cost = cost_with(&own, &Levers::default(), Policy::Never, options);
    let steering = match control {
        Control::Plugin(plugin) => Steering::Levers(levers(&own, &plugin, means == Means::All, options)),
        Control::Size(setting) => size(&own, agent, &setting, (peak, cost), options),
    };
    let steered =
        |one: &&Conversation| Scenario::outcome(one, &[&|scenario| steering.apply(scenario)], options);
    let outcomes: Vec<Outcome> = own.iter().map(steered).collect();
    let count = |kind| outcomes.iter().map(|outcome| outcome.count(kind)).sum();
    Some(Forecast {
        agent,
        model,
        sessions: own.len(),
        restarted_sessions: outcomes.iter().filter(|outcome| !outcome.restarts.is_empty()).count(),
        peak,
        cost,
        saved: cost - outcomes.iter().fold(0.0, |sum, outcome| sum + outcome.cost),
        summaries: count(RestartKind::Summary),
        logs: count(RestartKind::Log),
        pings: outcomes.iter().map(|outcome| outcome.pings).sum(),
        steering,
    })
}

/// The forecast of every agent that has one, by the models that were used last.
pub(super) fn forecasts(conversations: &[Conversation], means: Means, options: Options) -> Vec<Forecast> {
    Agent::ALL.iter().filter_map(|&agent| forecast(conversations, agent, (means, None), options)).collect()
}

fn size(
    own: &[&Conversation],
    agent: Agent,
    setting: &SizeSetting,
    (peak, cost): (u64, f64),
    options: Options,
) -> Steering {
    let savings = window::savings(own, Compaction::of(Some(agent)).earliest as u64, options);
    match window::with_few_summaries(&savings) {
        // A model's window is only ever lowered, and the history is all that shows how large it is.
        Some((size, _)) if setting.is_per_model && peak < size + setting.margin => Steering::Nothing,
        Some((size, saved)) if saved >= LEAST_SAVING * cost => Steering::Size(size),
        _ => Steering::Nothing,
    }
}

fn levers(own: &[&Conversation], plugin: &PluginControl, restarts: bool, options: Options) -> Levers {
    let floor = plugin.deferrable_tools.map(|tools| floor::never_used(own, tools)).unwrap_or_default();
    let best_count = |lifetime: Lifetime| {
        // A session that was really kept warm does not show what its pauses would have cost.
        let shows_pauses =
            |one: &&Conversation| !one.was_kept_warm && one.counted().any(|call| call.lifetime == lifetime);
        let sample = Vec::from_iter(own.iter().copied().filter(shows_pauses));
        if sample.len() < LEAST_SESSIONS {
            return Pings::USUAL.on(lifetime);
        }
        let cost = |count: u64| {
            let pings = match lifetime {
                Lifetime::OneHour => Pings { one_hour: count, ..Pings::default() },
                Lifetime::FiveMinutes => Pings { five_minutes: count, ..Pings::default() },
            };
            let policy = Policy::Autopilot { pings, logs: restarts, summaries: restarts };
            (count, cost_with(&sample, &floor, policy, options))
        };
        let costs = (0..=Pings::MOST.on(lifetime)).map(cost);
        costs.min_by(|one, other| one.1.total_cmp(&other.1)).map_or(0, |(count, _)| count)
    };
    let pings = plugin.can_ping.then(|| Pings {
        five_minutes: best_count(Lifetime::FiveMinutes),
        one_hour: best_count(Lifetime::OneHour),
    });
    Levers { pings: pings.unwrap_or_default(), restarts, ..floor }
}
