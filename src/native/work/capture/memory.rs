//! What is kept of a session from one hook event to the next.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::note;
use crate::Result;
use crate::host::Client;
use crate::ledger::work::{Line, TaskId, TimeBudget, Title, field};
use crate::native::work::{Home, record};

/// What is remembered of a session.
#[derive(Default, Serialize, Deserialize)]
pub struct Memory {
    /// Only a session's start names the model, and its spawn row waits for the first prompt.
    pub model: String,
    pub place: Option<Place>,
    pub client: Option<Client>,
    pub turn: Option<Turn>,
    /// Whether this launch has its spawn row.
    pub is_spawned: bool,
    /// The card of the session whose handoff this one goes on from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub goes_on_with: Option<TaskId>,
}

/// Where a session's time goes. It is settled at the first prompt.
#[derive(Serialize, Deserialize)]
pub struct Place {
    pub card: TaskId,
    /// Whether the card came from the branch that the session began on.
    pub is_branch: bool,
    /// In Unix milliseconds.
    pub since: i64,
    pub title: Title,
    /// Only the first spawn row needs it, and the hook that finds the place writes that row.
    #[serde(skip)]
    pub budget: Option<TimeBudget>,
}

impl Place {
    /// What is kept of the place when its session is tidied away.
    pub fn row(&self, session: &TaskId) -> Line {
        let origin = if self.is_branch { "branch" } else { "session" };
        Line::row(self.since, session, "place").with("card", self.card.as_str()).with("origin", origin)
    }

    /// The place of a session that was tidied away.
    pub fn restored(home: &Home, session: &TaskId) -> Option<Self> {
        let row = record::first_row(home, session, "place")?;
        let spawn = record::first_row(home, session, "spawn").unwrap_or_default();
        let title = Title {
            rating: field(&spawn, "rating").filter(|&rating| rating != "none").map(str::to_owned),
            parent: field(&spawn, "parent").and_then(TaskId::like),
            ..Title::default()
        };
        Some(Self {
            card: TaskId::new(field(&row, "card")?).ok()?,
            is_branch: field(&row, "origin") == Some("branch"),
            since: field(&row, "ts")?.parse::<i64>().ok()?.checked_mul(1_000)?,
            title,
            budget: None,
        })
    }
}

/// A session's latest prompt.
#[derive(Serialize, Deserialize)]
pub struct Turn {
    /// In Unix milliseconds.
    pub at: i64,
    pub transcript: Option<PathBuf>,
    /// The transcript's length then.
    pub offset: u64,
}

impl Memory {
    pub fn folder(home: &Home) -> PathBuf {
        home.state().join("work-sessions")
    }

    pub fn file(home: &Home, id: &TaskId) -> PathBuf {
        Self::folder(home).join(format!("{}.json", id.as_str()))
    }

    pub fn of(home: &Home, id: &TaskId) -> Result<Option<Self>> {
        note::read(&Self::file(home, id))
    }
}
