//! Whether a session is running, idle or over, in words.

use serde::Serialize;

use super::cost;
use crate::discovery::Activity;
use crate::policy::geometry::Lamp;
use crate::report::{Signal, Status};

/// How a session stands, for a badge or a list.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ActivityWords {
    /// For a program.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "\"running\" | \"idle\" | \"ended\""))]
    pub state: &'static str,
    /// For a person: `Live`, `Idle` or `Ended`.
    pub label: &'static str,
}

impl Activity {
    /// Its name and its label.
    pub fn in_words(self) -> ActivityWords {
        let (state, label) = match self {
            Self::Running => ("running", "Live"),
            Self::Idle => ("idle", "Idle"),
            Self::Ended { .. } => ("ended", "Ended"),
        };
        ActivityWords { state, label }
    }

    /// What stands in place of the advice. None while the session runs.
    pub fn signal(self) -> Option<Signal> {
        let (headline, reason) = match self {
            Self::Running => return None,
            Self::Idle => (
                "This session is idle",
                "It has been silent for over an hour. Advice returns when it goes on.",
            ),
            Self::Ended { was_cleared: true, .. } => {
                ("This session has ended", "It was cleared, so it costs nothing more.")
            }
            Self::Ended { .. } => (
                "This session has ended",
                "Its agent has left it, so it costs nothing more unless you resume it.",
            ),
        };
        Some(Signal::quiet(Lamp::White, headline, reason))
    }

    /// What stands in place of the statusline. An idle session keeps its line, which prices coming back.
    pub fn line_once_ended(self, status: &Status, name: Option<&str>) -> Option<String> {
        let headline = self.signal().filter(|_| self != Self::Idle)?.headline;
        let fields = [headline, cost::briefly(status)].into_iter().chain(name.map(str::to_owned));
        Some(Vec::from_iter(fields).join(" | "))
    }
}
