//! The stored record of where the autopilot is on, and of the user's own settings that it has replaced.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::agents::Agent;
use crate::native::agent_config::edit::Edit;
use crate::native::fs::{files, places, versioned};

const VERSION: u32 = 1;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    /// While an engagement is being changed, the stored list has the old one and, after it, the new.
    pub on: Vec<Engagement>,
    /// The ids of sessions that the user has left out.
    pub left_out: Vec<String>,
    /// The clients that were running at `off`. They keep the low window until they end.
    pub low_window_pids: Vec<u32>,
}

/// The autopilot in one of an agent's folders. A user may keep several, as with `CLAUDE_CONFIG_DIR`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Engagement {
    pub agent: Agent,
    pub folder: PathBuf,
    /// When it was turned on with this size, in Unix milliseconds.
    pub since: i64,
    /// The context at which the client compacts; none where the hook chooses.
    pub size: Option<u64>,
    /// With a size, how far the user's history shows that the client lets a context grow alone.
    pub ceiling: Option<u64>,
    pub edits: Vec<Edit>,
}

impl Engagement {
    fn shares_place_with(&self, other: &Self) -> bool {
        self.agent == other.agent && self.folder == other.folder
    }
}

impl Record {
    fn file() -> Result<PathBuf> {
        Ok(places::data()?.join("autopilot/record.json"))
    }

    /// An empty record when the autopilot has never been on.
    pub fn load() -> Result<Self> {
        let mut record: Self = versioned::read(&Self::file()?, VERSION)?.unwrap_or_default();
        // After a change that was broken off, the agent's files tell whether it was made.
        for engagement in std::mem::take(&mut record.on) {
            if !record.on.iter().any(|old| old.shares_place_with(&engagement))
                || engagement.edits.iter().all(Edit::stands)
            {
                record.set(engagement);
            }
        }
        Ok(record)
    }

    pub fn save(&self) -> Result<()> {
        versioned::write(&Self::file()?, VERSION, self)
    }

    /// Keeps two commands from changing the record at once.
    pub fn lock() -> Result<std::fs::File> {
        files::lock(&Self::file()?.with_file_name(".lock"))
    }

    /// The engagement in the folder that `agent` uses in this environment.
    pub fn engagement(&self, agent: Agent) -> Option<&Engagement> {
        self.position(agent).map(|at| &self.on[at])
    }

    pub fn set(&mut self, engagement: Engagement) {
        match self.on.iter_mut().find(|old| old.shares_place_with(&engagement)) {
            Some(old) => *old = engagement,
            None => self.on.push(engagement),
        }
    }

    pub fn remove(&mut self, agent: Agent) {
        self.position(agent).map(|at| self.on.remove(at));
    }

    fn position(&self, agent: Agent) -> Option<usize> {
        self.on.iter().position(|engagement| {
            engagement.agent == agent
                && super::folder_of(agent).is_ok_and(|folder| folder == engagement.folder)
        })
    }

    /// Whether the user has left this session out, by its id or by starting it with `CARRYCOST_AUTOPILOT=off`.
    pub fn leaves_out(&self, session: &str) -> bool {
        self.left_out.iter().any(|id| id == session)
            || std::env::var("CARRYCOST_AUTOPILOT")
                .is_ok_and(|value| value.trim().eq_ignore_ascii_case("off"))
    }
}
