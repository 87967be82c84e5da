//! Writes the autopilot's record, which [`crate::state::autopilot`] reads.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use crate::agents::Agent;
use crate::native::agent_config::edit::Edit;
use crate::native::agent_config::plan::Owner;
use crate::native::agent_config::{json_file, toml_file};
use crate::native::fs::machine::Machine;
use crate::native::fs::{files, versioned};
use crate::state::autopilot::{self, AutopilotRecord, FILE, FIRST_VERSION};
use crate::state::settings_file::{SetValue, SettingsHost, is_in_use, is_toml};
use crate::{Error, Result};

/// The record with all that it takes to undo each edit.
pub type Record = AutopilotRecord<Edit>;
pub type Engagement = autopilot::Engagement<Edit>;

impl Record {
    pub fn load() -> Result<Self> {
        Self::read(&Machine)
    }

    /// The first version tells the next run that the upgrade is not finished.
    pub fn save(&self) -> Result<()> {
        let version = if self.on.iter().any(Engagement::is_outdated) { FIRST_VERSION } else { FILE.version };
        versioned::write(&FILE.path(&Machine)?, version, self)
    }

    /// Keeps two commands from changing the record at once.
    pub fn lock() -> Result<std::fs::File> {
        Self::lock_within(files::LOCK_PATIENCE)
    }

    pub fn lock_within(patience: Duration) -> Result<std::fs::File> {
        files::lock_within(&FILE.path(&Machine)?.with_file_name(".lock"), patience)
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

impl Engagement {
    pub fn owner(&self) -> Owner {
        Owner { agent: self.agent, folder: self.folder.clone() }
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
}
