//! Claude Code's compaction window on this machine.

use std::path::Path;

use crate::Result;
use crate::native::fs::machine::Machine;
use crate::native::agent_config::program::Program;
use crate::state::window::WindowSettings;
pub use crate::state::window::{KEY, LOWEST, PER_MODEL_KEY, per_model};

pub struct Layers(WindowSettings<'static>);

impl Layers {
    pub fn read(project: Option<&Path>) -> Result<Self> {
        WindowSettings::read(&Machine, project).map(Self)
    }

    /// The saved command that the client runs before it compacts, if it is ours.
    pub fn hook(&self, _: &Program) -> Option<&str> {
        Some(self.0.hook()?.0)
    }
}
