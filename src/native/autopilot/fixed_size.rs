//! The compaction size of an agent that runs no plugin of ours.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::Result;
use crate::agents::Agent;
use crate::agents::control::{Located, value_for};
use crate::host::Places;
use crate::native::agent_config::edit::Edit;
use crate::native::agent_config::json_file;
use crate::native::agent_config::plan::Plan;
use crate::native::fs::machine::Machine;
use crate::pricing::canonical_id;
use crate::replay::{Forecast, Steering};

/// An agent's setting of the size, with the user's choices filled in.
pub struct Place {
    file: PathBuf,
    key: Vec<String>,
    /// The agent compacts this far short of the value.
    margin: u64,
    /// The margin is at least this many percent of the value.
    margin_percent: f64,
    /// The value is a share of this many tokens.
    share_of: Option<u64>,
    /// The one model that the value is the window of.
    pub model: Option<String>,
    /// The values without which the agent refuses this one.
    required: Vec<(Vec<String>, u64)>,
}

impl Place {
    /// None if the agent takes no size, or that belongs to a model and the user has chosen none.
    pub fn of(agent: Agent) -> Result<Option<Self>> {
        Ok(Self::within(agent, &super::folder_of(agent)?))
    }

    pub fn within(agent: Agent, folder: &Path) -> Option<Self> {
        let setting = agent.profile().control?.size_setting()?;
        let (file, share_of) = (folder.join(setting.file), setting.share_of);
        let Some(locate) = setting.locate else {
            let key = setting.key.iter().map(|&name| name.to_owned()).collect();
            return Some(Self {
                file,
                key,
                margin: setting.margin,
                margin_percent: 0.0,
                share_of,
                model: None,
                required: Vec::new(),
            });
        };
        let read = |file: &Path| Value::Object(json_file::read(file).unwrap_or_default());
        let Located { key, margin, margin_percent, model, required } =
            locate(folder, Places(&Machine), &read)?;
        Some(Self { file, key, margin, margin_percent, share_of, model: Some(model), required })
    }

    /// The tokens that the setting must stand for, so that the agent compacts at `size`.
    fn limit_for(&self, size: u64) -> u64 {
        let share = size as f64 * self.margin_percent / (100.0 - self.margin_percent);
        size + self.margin.max(share as u64)
    }

    /// Whether `forecast` has a size for this place. A model's window is only ever lowered, and only that model's
    /// history shows how large it is.
    pub fn suits(&self, forecast: &Forecast) -> bool {
        let Steering::Size(size) = forecast.steering else { return false };
        self.model.as_deref().is_none_or(|model| {
            forecast.model.as_deref().is_some_and(|meant| canonical_id(model) == meant)
                && forecast.peak >= size + self.margin
        })
    }

    /// The edits that set `size`, the size itself first. What the `earlier` ones wrote is not the user's own value.
    pub fn edits(&self, size: u64, earlier: &[Edit], plan: &Plan) -> Result<Vec<Edit>> {
        let (file, text) = (&self.file, plan.text_of(&self.file)?);
        let required = self.required.iter().map(|(key, value)| (key, (*value).into()));
        let values =
            [(&self.key, value_for(self.limit_for(size), self.share_of))].into_iter().chain(required);
        let edit = |(key, ours): (&Vec<String>, _)| match earlier
            .iter()
            .find(|old| old.file == *file && old.key == *key)
        {
            Some(old) if old.stands_in(text.as_deref().unwrap_or_default())? => {
                Ok(Edit { ours, ..old.clone() })
            }
            _ => Edit::new(file, text.as_deref(), key.clone(), ours),
        };
        values.map(edit).collect()
    }
}
