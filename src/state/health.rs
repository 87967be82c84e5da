//! Whether the autopilot is really at work.

use std::path::Path;

use super::agent_settings::AgentSettings;
use super::autopilot::{AutopilotRecord, Engagement};
use super::plugin_setup::{self, AutopilotSetup};
use super::settings_file::{SetValue, SettingsHost};
use super::steered::SteeredSession;
use super::stored::text_if_present;
use crate::Result;
use crate::agents::control::{Control, PluginControl, SizeSetting};
use crate::pricing::canonical_id;
use crate::report::Status;

pub const TURN_ON_AGAIN: &str = "run `carrycost autopilot on` again";
const NOT_STARTED: &str = "its plugin has not run in this session, so start the agent anew";

#[derive(PartialEq, Eq)]
pub enum Health {
    Off,
    Working,
    /// It is on, but something keeps it from acting. The client compacts as it would alone.
    Idle(String),
    /// A setting of the earlier autopilot does harm, and could not be taken back.
    Broken(String),
}

impl Health {
    /// Its name in JSON.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Working => "on",
            Self::Idle(_) => "idle",
            Self::Broken(_) => "broken",
        }
    }

    /// Why the autopilot does not act, though it is on.
    pub fn fault(self) -> Option<String> {
        match self {
            Self::Idle(fault) | Self::Broken(fault) => Some(fault),
            Self::Off | Self::Working => None,
        }
    }
}

/// The health for one session. It counts as off where it cannot be told; `doctor` then gives the cause.
pub fn of_session(host: &dyn SettingsHost, status: &Status) -> Health {
    let told = || {
        let record: AutopilotRecord = AutopilotRecord::read(host).ok()?;
        let engagement = record.engagement_on(host, status.agent?)?;
        if engagement.levers.is_some() && record.leaves_out(host, status.session_id.as_deref()?) {
            return None;
        }
        let health = in_project(host, engagement, status.project.as_deref(), status.model.as_deref()).ok()?;
        let has_asked =
            || status.session_id.as_deref().and_then(|id| SteeredSession::read(host, id)).is_some();
        Some(match health {
            Health::Working if engagement.levers.is_some() && !has_asked() => {
                // A session that has not gone on since `on` is history, and has nothing to mend.
                (status.last_call_at > Some(engagement.since))
                    .then(|| Health::Idle(NOT_STARTED.to_owned()))?
            }
            health => health,
        })
    };
    told().unwrap_or(Health::Off)
}

/// The health in one project, for one model or, with none, for the one that fares worst.
pub fn in_project<Edit: Clone + Into<SetValue>>(
    host: &dyn SettingsHost,
    engagement: &Engagement<Edit>,
    project: Option<&str>,
    model: Option<&str>,
) -> Result<Health> {
    let Some(control) = engagement.agent.profile().control else { return Ok(Health::Off) };
    if engagement.is_outdated() {
        return Ok(Health::Broken(
            "the earlier autopilot's low window could not be taken back; run `carrycost autopilot off`"
                .to_owned(),
        ));
    }
    let settings = AgentSettings::read(host, engagement.agent, project);
    let obstacle = match (control.plugin().zip(engagement.levers.as_ref()), control.size_setting()) {
        (Some((plugin, _)), _) => to_plugin(host, &engagement.folder, &plugin, &settings)?,
        (None, Some(setting)) => to_size(host, &engagement.values(), &setting, &settings, model)?,
        (None, None) => None,
    };
    let restarts = engagement.levers.as_ref().is_none_or(|levers| levers.restarts);
    let obstacle = obstacle.or_else(|| restarts.then(|| to_restarts(&control, &settings))?);
    Ok(obstacle.map_or(Health::Working, Health::Idle))
}

/// What keeps the client from running our plugin, or that from running this program.
fn to_plugin(
    host: &dyn SettingsHost,
    folder: &Path,
    plugin: &PluginControl,
    settings: &AgentSettings,
) -> Result<Option<String>> {
    let file = folder.join(plugin.setup_file);
    let setup = text_if_present(host, &file)?.and_then(|text| plugin_setup::read(&text));
    Ok(match setup {
        None => Some(format!("{} is missing or damaged; {TURN_ON_AGAIN}", file.display())),
        Some(AutopilotSetup { command }) if host.stamp(command.as_ref()).is_err() => {
            Some(format!("{command} has moved or is gone; {TURN_ON_AGAIN}"))
        }
        Some(_) => settings.veto(plugin.disabled_by).map(|veto| format!("{veto} turns its plugin off")),
    })
}

/// What makes the client go by another size than the one that the first of `edits` sets.
fn to_size(
    host: &dyn SettingsHost,
    edits: &[SetValue],
    setting: &SizeSetting,
    settings: &AgentSettings,
    model: Option<&str>,
) -> Result<Option<String>> {
    for edit in edits {
        if !edit.stands(host)? {
            let (name, file) = (edit.key.join("."), edit.file.display());
            return Ok(Some(format!("{name} in {file} has changed; {TURN_ON_AGAIN}")));
        }
    }
    let Some(SetValue { key, ours, .. }) = edits.first() else { return Ok(None) };
    let by_variable = || {
        let value = settings.variable(setting.variable?)?;
        (value.parse().ok() != ours.as_f64()).then(|| setting.variable.map(str::to_owned))?
    };
    let by_file = || {
        let (file, _) = settings.value(key).filter(|(_, value)| value.as_f64() != ours.as_f64())?;
        Some(format!("{} in {}", key.join("."), file.display()))
    };
    let by_model = || {
        let (table, name) = (setting.table_of_models?, key.last()?);
        let (file, models) = settings.value(&[table])?;
        let is_meant = |id: &str| model.is_none_or(|model| canonical_id(model) == canonical_id(id));
        let (id, _) = models.as_object()?.iter().find(|(id, own)| is_meant(id) && own.get(name).is_some())?;
        Some(format!("{table}.{id}.{name} in {}", file.display()))
    };
    let rival = by_variable().or_else(by_file).or_else(by_model);
    Ok(rival.map(|rival| format!("{rival} takes the place of the autopilot's size")))
}

fn to_restarts(control: &Control, settings: &AgentSettings) -> Option<String> {
    let veto = settings.veto(control.plugin()?.compaction_disabled_by)?;
    Some(format!("{veto} turns automatic compaction off, so the autopilot restarts no conversation"))
}
