//! Where carrycost and the agents keep their files on this machine.

use std::path::PathBuf;

use super::machine::Machine;
use crate::Result;
use crate::agents::Agent;
use crate::host::Places;

const PLACES: Places = Places(&Machine);

pub fn settings_file() -> Result<PathBuf> {
    PLACES.settings_file()
}

/// Checkpoints, which may be deleted at any time.
pub fn cache() -> Result<PathBuf> {
    PLACES.cache()
}

/// What the user has stored.
pub fn data() -> Result<PathBuf> {
    PLACES.data()
}

pub fn work_home() -> Result<PathBuf> {
    PLACES.work_home()
}

/// An agent's own folder.
pub fn of(agent: Agent) -> Result<PathBuf> {
    agent.profile().folder(PLACES)
}
