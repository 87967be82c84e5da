//! The findings that were applied, and which of them are still in force.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::autopilot::AutopilotRecord;
use super::settings_file::{SetValue, SettingsHost, is_in_use};
use super::stored::StoredJson;
use crate::agents::Agent;
use crate::agents::wish::{NAME_ONLY, Setting};
use crate::query::audit::{AgentSetup, Applied, Change};
use crate::replay::Steering;

pub const FILE: StoredJson = StoredJson { name: "audit/applied.json", version: 1 };

/// One finding in one of an agent's folders. `Edit` is what is kept of each changed setting.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct AppliedFinding<Edit> {
    pub id: String,
    pub agent: Agent,
    pub folder: PathBuf,
    /// In Unix milliseconds.
    pub at: i64,
    /// It turned the autopilot on, whose own record has those edits.
    pub autopilot: bool,
    pub edits: Vec<Edit>,
}

#[derive(Default, Deserialize)]
struct AppliedRecord {
    /// The oldest first.
    applied: Vec<AppliedFinding<AppliedEdit>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum AppliedEdit {
    Value(SetValue),
    Item(SetValue),
}

impl AppliedEdit {
    fn stands(&self, host: &dyn SettingsHost) -> bool {
        match self {
            Self::Value(value) => value.stands(host),
            Self::Item(item) => item.is_listed(host),
        }
        .unwrap_or(false)
    }

    fn makes(&self, setting: &Setting) -> bool {
        let (Self::Value(made) | Self::Item(made)) = self;
        made.file.ends_with(setting.file) && made.key == setting.key && made.ours == *setting.value
    }

    /// The skill, agent or server that it turns off. Older records have those under `unused`.
    fn turned_off(&self, host: &dyn SettingsHost) -> Option<String> {
        match self {
            Self::Value(SetValue { key, ours, .. }) => {
                let is_of_one = matches!(key.first()?.as_str(), "skillOverrides" | "mcp_servers");
                key.get(1).filter(|_| is_of_one && *ours != NAME_ONLY).cloned()
            }
            Self::Item(item) => {
                let item = item.value(host)?;
                let agent = item.as_str().and_then(|rule| rule.strip_prefix("Agent(")?.strip_suffix(')'));
                agent.or(item["serverName"].as_str()).or(item["name"].as_str()).map(str::to_owned)
            }
        }
    }
}

/// Runs `audit` with the agents' setup as far as carrycost's own records tell it.
/// A record that cannot be read counts as empty; `doctor` names it.
pub(crate) fn with_setup<T>(host: &dyn SettingsHost, audit: impl FnOnce(&AgentSetup) -> T) -> T {
    let autopilot: AutopilotRecord = AutopilotRecord::read(host).unwrap_or_default();
    // A record is written first, so a command that was broken off may have left only that.
    let steering = |agent| {
        let engagement = autopilot.engagement_on(host, agent)?;
        let stands = |edit: &SetValue| edit.stands(host).unwrap_or(false);
        (engagement.levers.is_some() || engagement.edits.iter().any(stands)).then_some(engagement)
    };
    let mut findings = FILE.read::<AppliedRecord>(host).unwrap_or_default().applied;
    findings.retain_mut(|finding| {
        finding.edits.retain(|edit| edit.stands(host));
        let stands = !finding.edits.is_empty() || finding.autopilot && steering(finding.agent).is_some();
        stands && is_in_use(host, finding.agent, &finding.folder)
    });
    let mut applied: Vec<Applied> = Vec::new();
    for &AppliedFinding { ref id, agent, at, ref edits, .. } in &findings {
        let id = Applied::group_of(id).to_owned();
        let earlier = applied.extract_if(.., |earlier| earlier.id == id && earlier.agent == agent);
        let mut turned_off = Vec::from_iter(earlier.flat_map(|earlier| earlier.turned_off));
        turned_off.extend(edits.iter().filter_map(|edit| edit.turned_off(host)));
        applied.push(Applied { id, agent, at, turned_off });
    }
    let is_in_force = |agent: Agent, change: &Change| match change {
        Change::Setting(setting) => {
            let of_agent = findings.iter().filter(|finding| finding.agent == agent);
            of_agent.flat_map(|finding| &finding.edits).any(|edit| edit.makes(setting))
        }
        // A fixed size does not stand for the levers of a plugin.
        Change::Autopilot(forecast) => steering(agent).is_some_and(|engagement| {
            engagement.levers.is_some() || !matches!(forecast.steering, Steering::Levers(_))
        }),
    };
    audit(&AgentSetup { is_in_force: &is_in_force, applied: &applied, ..AgentSetup::UNKNOWN })
}
