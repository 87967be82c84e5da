//! What a page says of a session besides its figures.

use serde::Serialize;

use super::session_autopilot::SessionSteering;
use super::statusline::{LiveFacts, signal};
use super::{ActivityWords, RestartSteps, Skills, budget, cost, gaps, relations};
use crate::discovery::Activity;
use crate::policy::budget::Level;
use crate::report::{Signal, Status};
use crate::state::health;
use crate::state::settings_file::SettingsHost;

/// A session's name, origin, cost and next steps, in words.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SessionWords {
    /// Its short id and its title. Empty if it has neither.
    pub name: String,
    /// Whose child or fork it is, and what that means for its cost.
    pub origin: Option<String>,
    /// Its cost and what to know about that, such as the client's own total. Each item is a sentence or two.
    pub cost: Vec<String>,
    /// Why its cost may be too low.
    #[serde(default)]
    pub gaps: Option<String>,
    /// Which prices its money is in: `list prices` or `your prices`.
    pub prices: &'static str,
    /// How to restart it.
    pub steps: RestartSteps,
    /// What to show in place of the advice, while the autopilot steers, a handoff is under way or the session is not running.
    pub standing: Option<Signal>,
    /// A handoff is under way, so `standing` is about that.
    #[serde(default)]
    pub is_handing_off: bool,
    /// Why the autopilot, though it is on, does not look after the session.
    pub autopilot_fault: Option<String>,
    /// Whether it is running, idle or over, where that has been looked into.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub activity: Option<ActivityWords>,
    /// Whether the autopilot looks after it; null where that is not known, or it cannot.
    #[serde(default)]
    pub autopilot: Option<SessionSteering>,
    /// How it stands against the budget in its first prompt, if that has one.
    #[serde(default)]
    pub budget: Option<SessionBudget>,
}

/// A session's money budget.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SessionBudget {
    /// How the session stands against it, or why it could not be read.
    pub words: String,
    /// What has been spent over the budget: 1 is all of it. Null for a budget that could not be read.
    pub share: Option<f64>,
    /// More than the budget has been spent.
    pub is_passed: bool,
}

impl SessionBudget {
    fn of(status: &Status) -> Option<Self> {
        let unreadable = || status.is_budget_unreadable.then(|| budget::UNREADABLE.to_owned());
        Some(Self {
            words: budget::of_session(status).or_else(unreadable)?,
            share: status.budget.map(|budget| status.priced_cost / budget.dollars()),
            is_passed: status.budget.and_then(|budget| budget.level(status.priced_cost))
                == Some(Level::Passed),
        })
    }
}

impl SessionWords {
    /// The words for the session with this status and title, where nothing is known to be installed.
    pub fn of(status: &Status, title: Option<&str>) -> Self {
        Self::with_skills(status, title, Skills::Absent)
    }

    /// The words with what `host` knows: the agent's skills, the autopilot, and a handoff under way.
    pub fn on(host: &dyn SettingsHost, status: &Status, title: Option<&str>) -> Self {
        let (live, health) = (LiveFacts::on(host, status), health::of_session(host, status));
        Self {
            standing: signal::standing(status, &live),
            is_handing_off: live.handoff.is_some(),
            autopilot: SessionSteering::of(host, status, &health),
            autopilot_fault: health.fault(),
            ..Self::with_skills(
                status,
                title,
                if live.lacks_skills { Skills::Absent } else { Skills::Current },
            )
        }
    }

    /// The words for a session that stands so, if that is known. One that is not running gets no advice.
    #[must_use]
    pub fn while_it_is(self, activity: Option<Activity>) -> Self {
        let words = Self { activity: activity.map(Activity::in_words), ..self };
        match activity.and_then(Activity::signal) {
            Some(signal) => Self { standing: Some(signal), autopilot_fault: None, ..words },
            None => words,
        }
    }

    fn with_skills(status: &Status, title: Option<&str>, skills: Skills) -> Self {
        Self {
            name: relations::name(status.session_id.as_deref(), title),
            origin: relations::origin(status),
            cost: cost::in_full(status),
            gaps: gaps::in_words(status.gaps()),
            prices: if cost::has_own_prices(status) { "your prices" } else { "list prices" },
            steps: RestartSteps::of(status, skills),
            standing: None,
            autopilot_fault: None,
            activity: None,
            is_handing_off: false,
            autopilot: None,
            budget: SessionBudget::of(status),
        }
    }
}
