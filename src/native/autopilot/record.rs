//! Writes the autopilot's record, which [`crate::state::autopilot`] reads.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::agents::Agent;
use crate::native::agent_config::edit::Edit;
use crate::native::agent_config::{json_file, toml_file};
use crate::native::fs::machine::Machine;
use crate::native::fs::{files, versioned};
use crate::state::autopilot::{self, AutopilotRecord, FILE};
use crate::state::settings_file::{SetValue, SettingsHost, is_in_use, is_toml};
use crate::{Error, Result};

/// The record with all that it takes to undo each edit.
pub type Record = AutopilotRecord<Edit>;
pub type Engagement = autopilot::Engagement<Edit>;

impl Record {
    pub fn load() -> Result<Self> {
        Self::read(&Machine)
    }

    pub fn save(&self) -> Result<()> {
        versioned::write(&FILE.path(&Machine)?, FILE.version, self)
    }

    /// Keeps two commands from changing the record at once.
    pub fn lock() -> Result<std::fs::File> {
        files::lock(&FILE.path(&Machine)?.with_file_name(".lock"))
    }

    /// The engagement in the folder that `agent` uses in this environment.
    pub fn engagement(&self, agent: Agent) -> Option<&Engagement> {
        self.engagement_on(&Machine, agent)
    }

    pub fn remove(&mut self, agent: Agent) {
        self.on.retain(|engagement| {
            engagement.agent != agent || !is_in_use(&Machine, agent, &engagement.folder)
        });
    }
}

impl From<Edit> for SetValue {
    fn from(Edit { file, key, ours, own, .. }: Edit) -> Self {
        Self { file, key, ours: ours.into(), own }
    }
}

impl SettingsHost for Machine {
    fn parse_settings(&self, file: &Path, text: &str) -> Result<Option<Value>> {
        if !is_toml(file) {
            return Ok(Some(json_file::parse(file, text)?.into()));
        }
        let values = toml::from_str(&toml_file::parse(file, text)?.to_string());
        values.map(Some).map_err(|error| Error::cannot(format!("read {}", file.display()), error))
    }

    fn full_path(&self, path: &Path) -> PathBuf {
        std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
    }

    fn program_name(&self) -> Option<OsString> {
        Some(std::env::current_exe().ok()?.file_name()?.to_owned())
    }
}
