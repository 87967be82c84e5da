//! Edits the agents' settings, for `install`, the autopilot and `audit apply`.
//!
//! A [`document`] is one file, JSON or TOML. An [`edit`] or a [`list_item`] changes one setting in it, and is stored so
//! that it can be undone. A [`plan`] gathers the changes to show, backs the files up, and writes them.

pub mod document;
pub mod edit;
pub mod hooks;
pub mod json_file;
mod json_layout;
pub mod kept;
pub mod list_item;
pub mod package;
pub mod plan;
pub mod program;
mod stand_ins;
pub mod toml_file;
mod write;

use std::path::PathBuf;

use super::fs::machine::Machine;
use super::fs::places;
use crate::Result;
use crate::agents::{Agent, Profile};
use crate::host::Places;

/// An agent's folder, spelled the same from any working directory.
pub fn folder_of(agent: Agent) -> Result<PathBuf> {
    places::of(agent).map(|folder| std::path::absolute(&folder).unwrap_or(folder))
}

impl Profile {
    /// The JSON file with the agent's hooks and statusline.
    pub fn settings_path(&self) -> Result<PathBuf> {
        Ok(self.folder(Places(&Machine))?.join(self.hooks_file))
    }

    pub fn servers_path(&self) -> Result<PathBuf> {
        (self.installation.servers_file)(&self.folder(Places(&Machine))?, Places(&Machine))
    }
}
