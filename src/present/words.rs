//! What a page says of a session besides its figures.

use serde::Serialize;

use super::statusline::{LiveFacts, signal};
use super::{ActivityWords, RestartSteps, Skills, cost, gaps, relations};
use crate::discovery::Activity;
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
    /// Why the autopilot, though it is on, does not look after the session.
    pub autopilot_fault: Option<String>,
    /// Whether it is running, idle or over, where that has been looked into.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub activity: Option<ActivityWords>,
}

impl SessionWords {
    /// The words for the session with this status and title, where nothing is known to be installed.
    pub fn of(status: &Status, title: Option<&str>) -> Self {
        Self::with_skills(status, title, Skills::Absent)
    }

    /// The words with what `host` knows: the agent's skills, the autopilot, and a handoff under way.
    pub fn on(host: &dyn SettingsHost, status: &Status, title: Option<&str>) -> Self {
        let live = LiveFacts::on(host, status);
        Self {
            standing: signal::standing(status, &live),
            autopilot_fault: health::of_session(host, status).fault(),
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
        }
    }
}
