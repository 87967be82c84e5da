//! How the autopilot should steer each agent of this machine, by the user's own history.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::fixed_size::Place;
use crate::agents::Agent;
use crate::agents::control::PluginControl;
use crate::native::follow::discover;
use crate::native::fs::files;
use crate::native::fs::machine::Machine;
use crate::native::process::shell::Job;
use crate::replay::{self, Conversation, Forecast, Means, Options, Steering};
use crate::state::agent_settings::AgentSettings;
use crate::{Result, Settings};

/// Nearly every row names the client's version, but one row can be long.
const TAIL_BYTES: u64 = 1 << 20;
const VERSION_PATIENCE: Duration = Duration::from_secs(5);

pub enum Plan {
    Steer(Forecast),
    /// No fixed size would have saved enough on this many sessions.
    NoSize(usize),
    /// The size belongs to a model, and the user has chosen none.
    NoModel,
    /// The agent has nothing that the user allows.
    NoLever,
}

/// Why an agent on this machine cannot have all that its plugin offers.
pub enum Limit {
    NoPlugin(String),
    NoCompaction(String),
}

impl Limit {
    /// What it leaves the autopilot.
    pub fn means(&self) -> Means {
        match self {
            Self::NoPlugin(_) => Means::FixedSize,
            Self::NoCompaction(_) => Means::Lossless,
        }
    }

    pub fn of(agent: Agent) -> Option<Self> {
        let (plugin, settings) =
            (agent.profile().control?.plugin()?, AgentSettings::read(&Machine, agent, None));
        let disabled = settings.veto(plugin.disabled_by).map(|veto| format!("{veto} turns plugins off"));
        disabled.or_else(|| too_old(agent, &plugin)).map(Self::NoPlugin).or_else(|| {
            let veto = settings.veto(plugin.compaction_disabled_by)?;
            Some(Self::NoCompaction(format!("{veto} turns automatic compaction off")))
        })
    }
}

/// The client may have been updated since its last session, and a plugin that cannot run does no harm. So it only
/// counts as too old if it says so itself, which it is asked only where its newest session gives cause.
fn too_old(agent: Agent, plugin: &PluginControl) -> Option<String> {
    let ((program, least), catalogue) = (plugin.least_version?, discover::catalogue().ok()?);
    let newest = catalogue.newest_first().into_iter().find(|entry| entry.outline.agent == Some(agent))?;
    let numbers =
        |version: &str| version.split('.').map(|part| part.parse().ok()).collect::<Option<Vec<u64>>>();
    let is_old = |version: &String| numbers(version).is_some_and(|own| Some(own) < numbers(least));
    client_version(&newest.source.path).filter(is_old)?;
    let version = installed_version(program).filter(is_old)?;
    Some(format!("it is version {version}, and plugins need {least}"))
}

fn installed_version(program: &str) -> Option<String> {
    let name = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    let folders = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH")?));
    let path =
        folders.iter().map(|folder| folder.join(&name)).find(|path| path.is_absolute() && path.is_file())?;
    let line = Job::start(Command::new(path).arg("--version"), VERSION_PATIENCE).ok()?.lines().next()?;
    line.split_whitespace().next().map(str::to_owned)
}

fn client_version(transcript: &Path) -> Option<String> {
    #[derive(serde::Deserialize)]
    struct Row {
        version: String,
    }
    let tail = files::read_tail(transcript, 0, TAIL_BYTES).ok()?;
    tail.rsplit(|&byte| byte == b'\n')
        .find_map(|line| Some(serde_json::from_slice::<Row>(line).ok()?.version))
}

/// `wanted` is what the user allows, and `limit` what the client does.
pub fn plan(
    agent: Agent,
    (wanted, limit): (Means, Option<&Limit>),
    history: &[Conversation],
    settings: &Settings,
) -> Result<Plan> {
    let means = match (wanted, limit) {
        (Means::Lossless, Some(Limit::NoPlugin(_))) => return Ok(Plan::NoLever),
        (_, Some(limit)) => limit.means(),
        (_, None) => wanted,
    };
    let place = Place::of(agent)?;
    let model = place.as_ref().and_then(|place| place.model.as_deref());
    let Some(forecast) = replay::forecast(history, agent, (means, model), Options::under(settings)) else {
        return Ok(Plan::NoLever);
    };
    Ok(match (&forecast.steering, &place) {
        (Steering::Levers(_), _) => Plan::Steer(forecast),
        (_, None) => Plan::NoModel,
        (_, Some(place)) if place.suits(&forecast) => Plan::Steer(forecast),
        _ => Plan::NoSize(forecast.sessions),
    })
}
