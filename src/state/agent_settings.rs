//! What an agent's settings say in one project. The statusline asks, so a file is parsed only if it names the setting.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::settings_file::SettingsHost;
use super::stored::text_if_present;
use crate::agents::Agent;
use crate::agents::control::Veto;
use crate::host::Places;

/// A file that cannot be read tells nothing here.
pub struct AgentSettings<'a> {
    host: &'a dyn SettingsHost,
    /// Each file's text, the strongest first.
    files: Vec<(PathBuf, String)>,
}

impl<'a> AgentSettings<'a> {
    /// The user's own files, and the project's over them.
    pub fn read(host: &'a dyn SettingsHost, agent: Agent, project: Option<&str>) -> Self {
        let profile = agent.profile();
        let folder = profile.folder(Places(host)).ok();
        let mut files = Vec::new();
        for (root, names) in
            [(folder.as_deref(), profile.user_settings), (project.map(Path::new), profile.project_settings)]
        {
            for path in names.iter().filter_map(|name| Some(root?.join(name))) {
                if let Ok(Some(text)) = text_if_present(host, &path) {
                    files.insert(0, (path, text));
                }
            }
        }
        Self { host, files }
    }

    /// The value in force, and the file that sets it.
    pub fn value<Name: AsRef<str>>(&self, key: &[Name]) -> Option<(&Path, Value)> {
        let names = || key.iter().map(AsRef::as_ref);
        let mut naming = self.files.iter().filter(|(_, text)| names().all(|name| text.contains(name)));
        naming.find_map(|(file, text)| {
            let settings = self.host.parse_settings(file, text).ok()??;
            Some((file.as_path(), names().try_fold(&settings, |value, name| value.get(name))?.clone()))
        })
    }

    /// A variable as the client sees it: its settings can set one too.
    pub fn variable(&self, name: &str) -> Option<String> {
        let value = match self.value(&["env", name]) {
            Some((_, Value::String(text))) => text,
            Some((_, other)) => other.to_string(),
            None => self.host.variable(name)?.into_os_string().into_string().ok()?,
        };
        Some(value.trim().to_owned()).filter(|value| !value.is_empty())
    }

    /// The first of `vetoes` that is in force, named so that the user can find it.
    pub fn veto(&self, vetoes: &[Veto]) -> Option<String> {
        vetoes.iter().find_map(|veto| match *veto {
            Veto::Variable(name) => {
                self.variable(name).filter(|value| value != "0" && value != "false").map(|_| name.to_owned())
            }
            Veto::Setting(key, when) => {
                let (file, _) = self.value(key).filter(|(_, value)| *value == when)?;
                Some(format!("{} in {}", key.join("."), file.display()))
            }
        })
    }
}
