//! What the autopilot would do in each agent, and what that would have saved.

use std::sync::Arc;

use super::conversation::Conversation;
use super::engine::{Outcome, RestartKind};
use super::policies::{Options, Policy};
use crate::agents::control::Control;
use crate::agents::{Agent, Compaction};
use crate::pricing::canonical_id;

/// The sizes that are tried, in tokens.
const SMALLEST: u64 = 50_000;
const LARGEST: u64 = 1_000_000;
const SIZE_STEP: usize = 10_000;
/// A fixed size that saves less than this share is not worth the detail that it loses.
const LEAST_SAVING: f64 = 0.01;

/// The autopilot in one agent. Money is in US dollars.
#[derive(Clone, Debug, PartialEq)]
pub struct Forecast {
    /// The agent.
    pub agent: Agent,
    /// `Rule`, a `Window`, or `Never` where no size would have saved enough.
    pub policy: Policy<'static>,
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
}

impl Forecast {
    /// What it does in `conversation`; none if that is another agent's or model's.
    pub fn policy_in(&self, conversation: &Conversation) -> Option<Policy<'static>> {
        is_steered(conversation, self.agent, self.model.as_deref()).then_some(self.policy)
    }
}

fn is_steered(conversation: &Conversation, agent: Agent, model: Option<&str>) -> bool {
    conversation.agent == Some(agent) && model.is_none_or(|model| canonical_id(&conversation.model) == model)
}

/// None for an agent whose compaction cannot be steered. Where its size is a model's, that is `chosen_model`, or else
/// the one that it used last.
pub fn forecast(
    conversations: &[Conversation],
    agent: Agent,
    chosen_model: Option<&str>,
    options: Options,
) -> Option<Forecast> {
    let control = agent.profile().control?;
    let latest = || conversations.iter().filter(|one| one.agent == Some(agent)).max_by_key(|one| one.ended());
    let (model, margin) = match control {
        Control::Size(setting) if setting.model_choice.is_some() || setting.locate.is_some() => {
            let model = chosen_model.or_else(|| Some(&latest()?.model)).unwrap_or_default();
            (Some(Arc::from(canonical_id(model))), Some(setting.margin))
        }
        _ => (None, None),
    };
    let own = Vec::from_iter(conversations.iter().filter(|one| is_steered(one, agent, model.as_deref())));
    let peak = own.iter().flat_map(|one| one.counted()).map(|call| call.context).max().unwrap_or(0);
    let cost = own.iter().fold(0.0, |sum, one| sum + one.replay(Policy::Never, options).cost);
    let policy = match control {
        Control::Hook => Policy::Rule,
        // A model's window is only ever lowered, and the history is all that shows how large it is.
        Control::Size(_) => best_window(&own, Compaction::of(Some(agent)).earliest as u64, options)
            .filter(|(size, saved)| {
                *saved >= LEAST_SAVING * cost && margin.is_none_or(|margin| peak >= size + margin)
            })
            .map_or(Policy::Never, |(size, _)| Policy::Window(size)),
    };
    let outcomes = Vec::from_iter(own.iter().map(|one| one.replay(policy, options)));
    Some(Forecast {
        agent,
        policy,
        model,
        sessions: own.len(),
        restarted_sessions: outcomes.iter().filter(|outcome| !outcome.restarts.is_empty()).count(),
        peak,
        cost,
        saved: cost - outcomes.iter().fold(0.0, |sum, outcome| sum + outcome.cost),
        summaries: outcomes.iter().map(|outcome| outcome.count(RestartKind::Summary)).sum(),
    })
}

impl Outcome {
    /// How many of its restarts are of this kind.
    pub fn count(&self, kind: RestartKind) -> usize {
        self.restarts.iter().filter(|(_, own)| *own == kind).count()
    }
}

/// The size from `earliest` on that would have saved most, and how much; none if no size would have saved anything.
pub(super) fn best_window(
    conversations: &[&Conversation],
    earliest: u64,
    options: Options,
) -> Option<(u64, f64)> {
    let peak = |one: &Conversation| one.calls.iter().map(|call| call.context).max().unwrap_or(0);
    let real = |&one| (one, peak(one), Conversation::replay(one, Policy::Never, options).cost);
    let (mut reaching, mut best) = (Vec::from_iter(conversations.iter().map(real)), None);
    for size in (SMALLEST.max(earliest)..=LARGEST).step_by(SIZE_STEP) {
        reaching.retain(|(_, peak, _)| *peak >= size);
        let saved: f64 =
            reaching.iter().map(|(one, _, real)| real - one.replay(Policy::Window(size), options).cost).sum();
        // In a tie the larger size wins, since it keeps more.
        if saved > 1e-9 && best.is_none_or(|(_, most)| saved >= most) {
            best = Some((size, saved));
        }
    }
    best
}
