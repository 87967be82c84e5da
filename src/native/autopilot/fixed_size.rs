//! The compaction size of an agent that runs no plugin of ours.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::Result;
use crate::agents::Agent;
use crate::agents::control::{Located, SizeSetting};
use crate::host::Places;
use crate::native::agent_config::json_file;
use crate::native::fs::machine::Machine;

/// A [`SizeSetting`] with the user's choices filled in.
#[derive(Clone)]
pub struct Place {
    pub file: PathBuf,
    pub key: Vec<String>,
    /// The agent compacts this far short of the value.
    pub margin: u64,
    /// The value is a share of this many tokens.
    pub share_of: Option<u64>,
    /// The one model that the value is the window of.
    pub model: Option<String>,
    /// The values without which the agent refuses this one.
    pub required: Vec<(Vec<String>, u64)>,
}

impl Place {
    /// None if the setting belongs to a model and the user has chosen none.
    pub fn of(agent: Agent, setting: &SizeSetting) -> Result<Option<Self>> {
        let folder = super::folder_of(agent)?;
        if let Some(locate) = setting.locate {
            let read = |file: &Path| Value::Object(json_file::read(file).unwrap_or_default());
            return Ok(locate(&folder, Places(&Machine), &read).map(
                |Located { key, margin, model, required }| Self {
                    file: folder.join(setting.file),
                    key,
                    margin,
                    share_of: None,
                    model: Some(model),
                    required,
                },
            ));
        }
        Ok(Some(Self {
            file: folder.join(setting.file),
            key: setting.key.iter().map(|&name| name.to_owned()).collect(),
            margin: setting.margin,
            share_of: setting.share_of,
            model: None,
            required: Vec::new(),
        }))
    }
}
