//! Shows the changes to the agents' settings, asks, and makes them.

use std::path::PathBuf;

use super::output;
use crate::agents::Agent;
use crate::base::text;
use crate::native::agent_config::kept::Upkeep;
use crate::native::agent_config::plan::Plan;
use crate::native::audit::batch::Batch;
use crate::native::autopilot::health;
use crate::native::autopilot::record::Record;
use crate::native::autopilot::switch::Switch;
use crate::{Error, Result};

/// Changes to the agents' files, with whatever is recorded of them.
pub trait Planned {
    fn plan(&self) -> &Plan;
    fn changes_record(&self) -> bool;
    /// Returns the folder of backups.
    fn apply(&self) -> Result<Option<PathBuf>>;
}

impl Planned for Switch {
    fn plan(&self) -> &Plan {
        &self.plan
    }

    fn changes_record(&self) -> bool {
        self.changes_record()
    }

    fn apply(&self) -> Result<Option<PathBuf>> {
        self.apply()
    }
}

impl Planned for Batch {
    fn plan(&self) -> &Plan {
        &self.switch.plan
    }

    fn changes_record(&self) -> bool {
        self.changes_record()
    }

    fn apply(&self) -> Result<Option<PathBuf>> {
        self.apply()
    }
}

/// The error of a plan that could not be made.
pub fn refusal(error: Error) -> Error {
    error.advising("Nothing was changed.")
}

/// Says whether there was anything to do.
pub fn carry_out<P: Planned>(plan: impl Fn() -> Result<P>, is_confirmed: bool) -> Result<bool> {
    let shown = plan().map_err(refusal)?;
    if !shown.plan().is_empty() {
        let rows = shown.plan().changes.iter().map(|change| {
            [change.owner.agent.name().to_owned(), change.action.clone(), change.path.display().to_string()]
        });
        let packages = shown.plan().packages.iter().map(|package| {
            [package.agent.name().to_owned(), package.action.clone(), package.root.display().to_string()]
        });
        let program = (shown.plan().upkeep.iter())
            .map(|upkeep| ["All".to_owned(), upkeep.action().to_owned(), upkeep.path.display().to_string()]);
        output::print(&output::table(["Agent", "Change", "File"], program.chain(rows).chain(packages)))?;
    }
    if let Some(note) = shown.plan().upkeep.as_ref().and_then(Upkeep::note) {
        output::print(&text::printable_lines(&note))?;
    }
    shown.plan().notes.iter().try_for_each(|note| output::print(&text::printable(note)))?;
    if shown.plan().is_empty() && !shown.changes_record() {
        return Ok(false);
    }
    if !is_confirmed {
        output::confirm("Make these changes?")?;
    }
    let _lock = shown.changes_record().then(Record::lock).transpose()?;
    // A running agent may have rewritten its files while the question stood.
    if let Some(backup) = plan().map_err(refusal)?.apply()? {
        output::print(&text::printable(&format!("The files as they were are in {}", backup.display())))?;
    }
    Ok(true)
}

/// Says what keeps the autopilot from acting in any of `agents`, though `record` has it on.
pub fn tell_of_idle_autopilot(record: &Record, agents: &[Agent]) -> Result<()> {
    for &agent in agents {
        if let Some(fault) = health::here(agent, record)?.fault() {
            output::print(&text::printable(&format!("But in {}, {fault}.", agent.name())))?;
        }
    }
    Ok(())
}
