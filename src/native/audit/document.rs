//! An agent's settings as plain values, whether the file is JSON or TOML.

use std::path::Path;

use serde_json::Value;

use crate::agents::wish::{Placing, Setting, server_key};
use crate::native::autopilot::edit::is_toml;
use crate::native::install::{json_file, toml_file};
use crate::{Error, Result};

pub struct Document(Value);

impl Document {
    pub fn parse(file: &Path, text: &str) -> Result<Self> {
        if !is_toml(file) {
            return Ok(Self(json_file::parse(file, text)?.into()));
        }
        let unreadable = |error| Error::Refused(format!("{}: {error}", file.display()));
        toml::from_str(&toml_file::parse(file, text)?.to_string()).map(Self).map_err(unreadable)
    }

    pub fn says_the_same_as(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    pub fn at(&self, key: &[String]) -> Option<&Value> {
        key.iter().try_fold(&self.0, |value, name| value.get(name))
    }

    /// An environment variable that the file sets for its agent.
    pub fn variable(&self, name: &str) -> Option<String> {
        let value = self.0.get("env")?.get(name)?;
        Some(value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    }

    /// The MCP servers that its hooks call.
    pub fn hooked_servers(&self) -> impl Iterator<Item = String> {
        let events = self.0["hooks"].as_object().into_iter().flat_map(|events| events.values());
        let hooks =
            events.filter_map(Value::as_array).flatten().filter_map(|group| group["hooks"].as_array());
        hooks.flatten().filter_map(|hook| Some(hook["server"].as_str()?.to_owned()))
    }

    /// The setting's key as this file spells it; none for a server that the file does not have.
    pub fn key_of(&self, setting: &Setting) -> Option<Vec<String>> {
        let mut key = setting.key.clone();
        if setting.placing == Placing::OfServer {
            let at = key.len().checked_sub(2)?;
            let mut servers = self.at(&key[..at])?.as_object()?.keys();
            key[at] = servers.find(|server| server_key(server) == server_key(&key[at]))?.clone();
        }
        Some(key)
    }

    /// Whether making `setting` would change nothing that it is meant to change.
    pub fn has(&self, setting: &Setting) -> bool {
        let Some(key) = self.key_of(setting) else { return true };
        let Some((own, ours)) = self.at(&key).zip(value_of(setting.file.as_ref(), &setting.value)) else {
            return false;
        };
        match setting.placing {
            Placing::Value | Placing::OfServer => *own == ours,
            Placing::UnlessSet => true,
            Placing::AtMost => own.as_f64().is_some_and(|own| Some(own) <= ours.as_f64()),
            Placing::Item => own.as_array().is_some_and(|items| items.contains(&ours)),
        }
    }
}

/// A value as `file` would spell it.
pub fn value_of(file: &Path, spelling: &str) -> Option<Value> {
    let text = if is_toml(file) { format!("it = {spelling}") } else { format!("{{\"it\":{spelling}}}") };
    Some(Document::parse(file, &text).ok()?.0["it"].take())
}
