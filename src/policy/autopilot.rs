//! When the autopilot restarts a context, and how long it keeps a cache warm. The live session, the statusline and the
//! replay all ask this.

use serde::{Deserialize, Serialize};

pub use super::restart_kind::RestartKind;
use super::{Habits, Situation, Tuning};
use crate::base::lifetime::Lifetime;

/// A log on a cold return saves at once, so it only has to shed this many times the least that any restart must.
const COLD_LOG_SHED: f64 = 2.0;
/// A ping is sent this many seconds before the cache would expire.
const PING_LEAD: u64 = 30;

/// What the autopilot has been set to do in an agent that takes its plugin.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Levers {
    /// The built-in tools that the model is told of by name, and loads when it wants one.
    pub deferred_tools: Vec<String>,
    /// The skills that are listed without a description.
    pub shortened_skills: Vec<String>,
    /// How long it keeps the cache warm.
    pub pings: Pings,
    /// Whether it makes logs and summaries, which lose detail.
    pub restarts: bool,
}

/// The most pings for one pause, by the cache's lifetime.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Pings {
    /// On the five-minute cache.
    pub five_minutes: u64,
    /// On the one-hour cache.
    pub one_hour: u64,
}

impl Pings {
    /// The bound on what any history can ask for.
    pub const MOST: Self = Self { five_minutes: 4, one_hour: 2 };
    /// For a lifetime of which the history shows too little.
    pub const USUAL: Self = Self { five_minutes: 2, one_hour: 1 };

    /// The count for a cache of this lifetime.
    pub fn on(self, lifetime: Lifetime) -> u64 {
        if lifetime == Lifetime::OneHour { self.one_hour } else { self.five_minutes }
    }

    /// The seconds from a request to the ping that keeps its cache warm.
    pub fn interval(lifetime: Lifetime) -> u64 {
        lifetime.seconds() - PING_LEAD
    }
}

/// Where in a conversation the next call comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// Inside a turn.
    Step,
    /// After a prompt, with the cache warm.
    Prompt,
    /// After a prompt, when the whole context would have to be written again.
    ColdPrompt,
}

/// What the autopilot goes by. Sizes are in tokens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outlook {
    /// The context now.
    pub context: f64,
    /// The context from which a prompt gets a log.
    pub log_from: f64,
    /// The context from which it does once the cache is cold.
    pub cold_log_from: f64,
    /// The context from which a turn is broken by a summary.
    pub summary_from: f64,
    /// Enough calls have followed the last restart for another.
    pub has_settled: bool,
}

impl Outlook {
    pub(crate) fn of(habits: &Habits, now: &Situation, tuning: Tuning) -> Self {
        let from = |restart: super::Restart, horizon: f64| {
            restart.fresh + habits.shed_that_pays(restart, now, horizon, 0.0).max(tuning.least_shed)
        };
        let log_from = from(now.log(), tuning.log_horizon);
        Self {
            context: now.context,
            log_from,
            cold_log_from: log_from.min(now.log().fresh + COLD_LOG_SHED * tuning.least_shed),
            summary_from: from(now.compaction(), tuning.summary_horizon),
            has_settled: habits.have_settled(),
        }
    }

    /// Whether a warm cache is of any use after the pause that begins now. It is not if a log will replace the context.
    pub fn wants_warmth(&self, is_between_turns: bool) -> bool {
        !is_between_turns || self.restart(Moment::Prompt).is_none()
    }

    /// The restart to make before the next call.
    pub fn restart(&self, moment: Moment) -> Option<RestartKind> {
        let (kind, from) = match moment {
            Moment::Prompt => (RestartKind::Log, self.log_from),
            Moment::ColdPrompt => (RestartKind::Log, self.cold_log_from),
            Moment::Step => (RestartKind::Summary, self.summary_from),
        };
        (self.has_settled && self.context >= from).then_some(kind)
    }
}
