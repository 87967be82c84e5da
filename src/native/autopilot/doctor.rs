//! The autopilot's part of `carrycost doctor`.

use super::health::{self, Health};
use super::plan::Limit;
use super::record::Record;
use crate::agents::Agent;
use crate::base::text;
use crate::native::install::autopilot_plugin::AutopilotPlugin;
use crate::native::install::doctor::Check;
use crate::state::health::TURN_ON_AGAIN;
use crate::{Error, Result};

/// A check for each of `agents` that has the autopilot on.
pub fn examine(agents: &[Agent]) -> Vec<Check> {
    let record = match Record::load() {
        Ok(record) => record,
        Err(error) => return vec![Check { part: "autopilot".to_owned(), outcome: Err(error) }],
    };
    let check = |&agent: &Agent| {
        let outcome = finding(agent, &record).transpose()?;
        Some(Check { part: format!("{} autopilot", agent.name()), outcome })
    };
    agents.iter().filter_map(check).collect()
}

fn finding(agent: Agent, record: &Record) -> Result<Option<String>> {
    match (health::here(agent, record)?, record.engagement(agent).and_then(|engagement| engagement.size)) {
        (Health::Off, _) => Ok(None),
        (Health::Idle(problem) | Health::Broken(problem), _) => Err(Error::Refused(problem)),
        (Health::Working, Some(size)) => Ok(Some(format!("compacts at {}", text::tokens(size as f64)))),
        (Health::Working, None) => plugin(agent),
    }
}

fn plugin(agent: Agent) -> Result<Option<String>> {
    let Some(plugin) = AutopilotPlugin::of(agent)? else { return Ok(None) };
    let command = plugin.command()?.unwrap_or_default();
    let problem = match (plugin.outdated_files(&command).first(), Limit::of(agent)) {
        (Some((file, _)), _) => format!("{} is not this version's", file.display()),
        (None, Some(Limit::NoPlugin(cause))) => cause,
        _ => return Ok(Some(format!("its plugin is installed, and runs {command}"))),
    };
    Err(Error::Refused(format!("{problem}; {TURN_ON_AGAIN}")))
}
