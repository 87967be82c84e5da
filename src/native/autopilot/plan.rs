//! How the autopilot should steer each agent of this machine, by the user's own history.

use std::path::Path;

use super::fixed_size::Place;
use crate::agents::Agent;
use crate::agents::control::PluginControl;
use crate::native::follow::discover;
use crate::native::fs::files;
use crate::native::fs::machine::Machine;
use crate::replay::{self, Conversation, Forecast, Means, Options, Steering};
use crate::state::agent_settings::AgentSettings;
use crate::{Result, Settings};

/// Nearly every row names the client's version, but one row can be long.
const TAIL_BYTES: u64 = 1 << 20;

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

fn too_old(agent: Agent, plugin: &PluginControl) -> Option<String> {
    let (least, catalogue) = (plugin.least_version?, discover::catalogue().ok()?);
    let newest = catalogue.newest_first().into_iter().find(|entry| entry.outline.agent == Some(agent))?;
    let version = client_version(&newest.source.path)?;
    let numbers =
        |version: &str| version.split('.').map(|part| part.parse().ok()).collect::<Option<Vec<u64>>>();
    (numbers(&version)? < numbers(least)?)
        .then(|| format!("its newest session ran on version {version}, and plugins need {least}"))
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
        (_, Some(Limit::NoPlugin(_))) => Means::FixedSize,
        (_, Some(Limit::NoCompaction(_))) => Means::Lossless,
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
