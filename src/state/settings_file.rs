//! The agents' settings files, and the values that carrycost has set in them.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::stored::text_if_present;
use crate::Result;
use crate::agents::Agent;
use crate::host::{Host, Places};

/// A host that can read the agents' settings. It brings the parsers, which the wasm has no room for.
pub trait SettingsHost: Host {
    /// The values in `text`, by the format of `file`. None if this host cannot read that format.
    fn parse_settings(&self, file: &Path, text: &str) -> Result<Option<Value>>;

    /// `path`, spelled the same from any working directory and by any program.
    fn full_path(&self, path: &Path) -> PathBuf;
}

/// The values in an agent's settings file, which need not exist. None if the host cannot read its format.
fn settings_in(host: &dyn SettingsHost, file: &Path) -> Result<Option<Value>> {
    host.parse_settings(file, &text_if_present(host, file)?.unwrap_or_default())
}

/// Whether `agent` uses `folder` in the host's environment. A user may keep several, as with `CLAUDE_CONFIG_DIR`.
pub fn is_in_use(host: &dyn SettingsHost, agent: Agent, folder: &Path) -> bool {
    agent.profile().folder(Places(host)).is_ok_and(|own| host.full_path(&own) == host.full_path(folder))
}

pub fn is_toml(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "toml")
}

/// A value that carrycost has set in an agent's settings, or added to a list there.
#[derive(Clone, Deserialize)]
pub struct SetValue {
    pub file: PathBuf,
    /// The names that lead to the setting.
    pub key: Vec<String>,
    /// A number, or a string that holds any value as the file spells it.
    #[serde(alias = "item")]
    pub ours: Value,
    /// The user's own value, spelled as in the file; none if they had not set it.
    pub own: Option<String>,
}

impl SetValue {
    /// Whether the file still has our value. Any other is the user's later choice.
    pub fn stands(&self, host: &dyn SettingsHost) -> Result<bool> {
        self.is_found(host, |found, ours| {
            found == ours || ours.is_number() && found.as_f64() == ours.as_f64()
        })
    }

    /// Whether the list in the file still holds our value.
    pub fn is_listed(&self, host: &dyn SettingsHost) -> Result<bool> {
        self.is_found(host, |list, ours| list.as_array().is_some_and(|items| items.contains(ours)))
    }

    /// Our value, as the agent reads it.
    pub fn value(&self, host: &dyn SettingsHost) -> Option<Value> {
        let text = match self.ours.as_str() {
            Some(spelling) if is_toml(&self.file) => format!("it = {spelling}"),
            Some(spelling) => format!("{{\"it\":{spelling}}}"),
            None => return Some(self.ours.clone()),
        };
        host.parse_settings(&self.file, &text).ok()??.get("it").cloned()
    }

    /// A host that cannot read the file's format takes the record's word.
    fn is_found(&self, host: &dyn SettingsHost, matches: fn(&Value, &Value) -> bool) -> Result<bool> {
        let Some(settings) = settings_in(host, &self.file)? else { return Ok(true) };
        let found = self.key.iter().try_fold(&settings, |value, name| value.get(name));
        Ok(found.zip(self.value(host)).is_some_and(|(found, ours)| matches(found, &ours)))
    }
}
