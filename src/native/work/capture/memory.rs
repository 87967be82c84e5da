//! What is kept of a session from one hook event to the next.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::client::Client;
use super::note;
use crate::Result;
use crate::ledger::work::{TaskId, Title};
use crate::native::work::Home;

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
    pub fn file(home: &Home, id: &TaskId) -> PathBuf {
        home.state().join(format!("work-sessions/{}.json", id.as_str()))
    }

    pub fn of(home: &Home, id: &TaskId) -> Result<Option<Self>> {
        note::read(&Self::file(home, id))
    }
}
