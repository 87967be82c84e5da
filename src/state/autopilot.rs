//! The stored record of where the autopilot is on, and of the user's own settings that it has replaced.

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::settings_file::{SetValue, SettingsHost, is_in_use};
use super::stored::StoredJson;
use crate::Result;
use crate::agents::Agent;
use crate::agents::control::Control;
use crate::host::Host;
use crate::policy::autopilot::{Levers, Pings};
use crate::replay::receipts::Lever;

pub const FILE: StoredJson = StoredJson { name: "autopilot/record.json", version: 2 };
/// A record of this version has no levers, and may hold engagements that are outdated.
pub const FIRST_VERSION: u32 = 1;

/// `Edit` is what is kept of each changed setting: a writer needs more of it than a reader does.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AutopilotRecord<Edit = SetValue> {
    /// While an engagement is being changed, the stored list has the old one and, after it, the new.
    pub on: Vec<Engagement<Edit>>,
    /// The ids of sessions that the user has left out.
    pub left_out: Vec<String>,
}

/// The autopilot in one of an agent's folders.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Engagement<Edit = SetValue> {
    pub agent: Agent,
    pub folder: PathBuf,
    /// When it was turned on with this size, in Unix milliseconds.
    pub since: i64,
    /// The context at which the client compacts; none where our plugin chooses.
    pub size: Option<u64>,
    /// With a size, how far the user's history shows that the client lets a context grow alone.
    pub ceiling: Option<u64>,
    /// What our plugin does there; none where the agent has a size.
    #[serde(default)]
    pub levers: Option<Levers>,
    pub edits: Vec<Edit>,
}

impl<Edit> Engagement<Edit> {
    /// The levers that are set up to act.
    pub fn levers_in_use(&self) -> Vec<Lever> {
        let set = self.levers.clone().unwrap_or_default();
        let can_ping =
            matches!(self.agent.profile().control, Some(Control::Plugin(plugin)) if plugin.can_ping);
        let is_on = |lever: &Lever| match lever {
            Lever::Floor => !set.deferred_tools.is_empty() || !set.shortened_skills.is_empty(),
            Lever::Pings => can_ping && set.pings != Pings::default(),
            Lever::Logs | Lever::Summaries => set.restarts,
            Lever::Size => self.size.is_some(),
        };
        Lever::ALL.into_iter().filter(is_on).collect()
    }
}

impl<Edit: Clone + Into<SetValue>> Engagement<Edit> {
    pub fn values(&self) -> Vec<SetValue> {
        self.edits.iter().cloned().map(Into::into).collect()
    }

    pub fn shares_place_with(&self, other: &Self) -> bool {
        self.agent == other.agent && self.folder == other.folder
    }

    /// Whether it is the earlier autopilot's: Claude Code's lowest window, or a size for an agent that now takes none.
    pub fn is_outdated(&self) -> bool {
        let takes_size = self.agent.profile().control.is_some_and(|control| control.size_setting().is_some());
        self.levers.is_none() && !(self.size.is_some() && takes_size)
    }

    /// Whether the agent's files show that it has taken the place of `old`.
    fn has_replaced(&self, old: &Self, host: &dyn SettingsHost) -> bool {
        let (values, stands) = (self.values(), |value: &SetValue| value.stands(host).unwrap_or(false));
        let is_left_over = |old: &SetValue| {
            let is_carried_on = values.iter().any(|new| new.file == old.file && new.key == old.key);
            !is_carried_on && old.own != Some(old.ours.to_string()) && stands(old)
        };
        values.iter().all(stands) && !old.values().iter().any(is_left_over)
    }
}

impl<Edit> Default for AutopilotRecord<Edit> {
    fn default() -> Self {
        Self { on: Vec::new(), left_out: Vec::new() }
    }
}

impl<Edit: Clone + Into<SetValue> + DeserializeOwned> AutopilotRecord<Edit> {
    /// An empty record when the autopilot has never been on.
    pub fn read(host: &dyn SettingsHost) -> Result<Self> {
        let mut record: Self = FILE.read_from(FIRST_VERSION, host)?;
        // After a change that was broken off, the agent's files tell whether it was made.
        for engagement in std::mem::take(&mut record.on) {
            let old = record.on.iter().find(|old| old.shares_place_with(&engagement));
            if old.is_none_or(|old| engagement.has_replaced(old, host)) {
                record.set(engagement);
            }
        }
        Ok(record)
    }

    pub fn set(&mut self, engagement: Engagement<Edit>) {
        match self.on.iter_mut().find(|old| old.shares_place_with(&engagement)) {
            Some(old) => *old = engagement,
            None => self.on.push(engagement),
        }
    }

    /// The engagement in the folder that `agent` uses on `host`.
    pub fn engagement_on(&self, host: &dyn SettingsHost, agent: Agent) -> Option<&Engagement<Edit>> {
        self.on
            .iter()
            .find(|engagement| engagement.agent == agent && is_in_use(host, agent, &engagement.folder))
    }

    /// Whether the user has left this session out, by its id or by starting it with `CARRYCOST_AUTOPILOT=off`.
    pub fn leaves_out(&self, host: &dyn Host, session: &str) -> bool {
        let is_off = |value: PathBuf| value.to_string_lossy().trim().eq_ignore_ascii_case("off");
        self.left_out.iter().any(|id| id == session)
            || host.variable("CARRYCOST_AUTOPILOT").is_some_and(is_off)
    }
}
