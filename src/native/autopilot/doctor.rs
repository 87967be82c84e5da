//! The autopilot's part of `carrycost doctor`.

use std::path::Path;

use super::health::{self, Health};
use super::record::Record;
use crate::agents::Agent;
use crate::base::text;
use crate::native::config;
use crate::native::fs::machine::Machine;
use crate::native::install::doctor::Check;
use crate::native::install::probe;
use crate::state::window::WindowSettings;
use crate::{Error, Result};

/// A check for each of `agents` that has the autopilot on, or has been left with its low window.
pub fn examine(agents: &[Agent], settings_file: Option<&Path>) -> Vec<Check> {
    let record = match Record::load() {
        Ok(record) => record,
        Err(error) => return vec![Check { part: "autopilot".to_owned(), outcome: Err(error) }],
    };
    let check = |&agent: &Agent| {
        let outcome = finding(agent, &record, settings_file).transpose()?;
        Some(Check { part: format!("{} autopilot", agent.name()), outcome })
    };
    agents.iter().filter_map(check).collect()
}

fn finding(agent: Agent, record: &Record, settings_file: Option<&Path>) -> Result<Option<String>> {
    let too_early = |error| Error::Refused(format!("{}: {error}", health::too_early()));
    match (health::here(agent, record)?, record.engagement(agent).and_then(|engagement| engagement.size)) {
        (Health::Off, _) => Ok(None),
        (Health::Idle(problem) | Health::Broken(problem), _) => Err(Error::Refused(problem)),
        (Health::Working, Some(size)) => Ok(Some(format!("compacts at {}", text::tokens(size as f64)))),
        (Health::Working, None) => {
            config::load(settings_file).map_err(too_early)?;
            let run = |(command, _)| probe::hook(agent, command);
            WindowSettings::read(&Machine, None)?.hook().map(run).transpose().map_err(too_early)?;
            Ok(Some("the window is low, and the hook runs".to_owned()))
        }
    }
}
