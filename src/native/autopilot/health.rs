//! The autopilot's health in the project that a command runs in.

use super::record::Record;
use crate::Result;
use crate::agents::Agent;
use crate::native::config;
use crate::native::fs::machine::Machine;
use crate::native::install::autopilot_plugin::AutopilotPlugin;
use crate::native::project::workspace;
pub use crate::state::health::Health;
use crate::state::health::{self, TURN_ON_AGAIN};

/// The health in each agent that can be steered and is on this machine.
pub fn of_agents(record: &Record) -> Result<Vec<(Agent, Health)>> {
    let mut all = Vec::new();
    for agent in super::agents(None) {
        let health = here(agent, record)?;
        if health != Health::Off || super::folder_of(agent)?.is_dir() {
            all.push((agent, health));
        }
    }
    Ok(all)
}

/// It looks further than a session's line has time to: at all of a plugin's files, and at carrycost's settings.
pub fn here(agent: Agent, record: &Record) -> Result<Health> {
    let Some(engagement) = record.engagement(agent) else { return Ok(Health::Off) };
    if let Some(plugin) = AutopilotPlugin::of(agent)?.filter(|_| engagement.levers.is_some()) {
        if let Some(file) = plugin.missing_file() {
            return Ok(Health::Idle(format!("{} is missing; {TURN_ON_AGAIN}", file.display())));
        }
        if let Err(error) = config::load(None) {
            return Ok(Health::Idle(format!(
                "carrycost's settings cannot be read, so its plugin does nothing: {error}"
            )));
        }
    }
    let project = workspace::project_of(&workspace::current_directory()?);
    health::in_project(&Machine, engagement, Some(&project), None)
}
