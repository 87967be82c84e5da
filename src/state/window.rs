//! Claude Code's compaction window: the one in force, and the one that the user would have without us.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::settings_file::{SetValue, SettingsHost, settings_in};
use crate::agents::Agent;
use crate::host::Places;
use crate::pricing::canonical_id;
use crate::{Error, Result};

pub const KEY: &str = "autoCompactWindow";
/// Holds a window for each model, which beats the general one. `/autocompact` saves there.
pub const PER_MODEL_KEY: &str = "modelSettings";
/// The client takes no lower one.
pub const LOWEST: u64 = 100_000;
/// The client compacts this far short of its window.
pub const MARGIN: u64 = 33_000;
/// What the window is when nobody has set it, on a model that has the room.
const AUTOMATIC: u64 = 400_000;
/// A model's real window is taken to be no larger until the client has told it.
pub const ASSUMED_REAL_WINDOW: u64 = 200_000;
/// The room for a reply, which the percentage variable leaves out.
const REPLY_ROOM: u64 = 20_000;

/// The client asks the hook for this event before it compacts.
pub const HOOK_EVENT: &str = "PreCompact";
const PROJECT_FILES: [&str; 2] = [".claude/settings.json", ".claude/settings.local.json"];

const WINDOW_VARIABLE: &str = "CLAUDE_CODE_AUTO_COMPACT_WINDOW";
const PERCENT_VARIABLE: &str = "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE";
const DISABLING_VARIABLES: [&str; 2] = ["DISABLE_AUTO_COMPACT", "DISABLE_COMPACT"];

type Object = Map<String, Value>;

/// The settings of the user and of one project.
pub struct WindowSettings<'a> {
    host: &'a dyn SettingsHost,
    /// The weakest first.
    files: Vec<(PathBuf, Object)>,
}

/// One place that sets the window.
struct WindowSource<'a> {
    file: &'a Path,
    key: Vec<&'a str>,
    value: &'a Value,
}

/// The user's own settings of Claude Code.
pub fn user_file(host: &dyn SettingsHost) -> Result<PathBuf> {
    Ok(Agent::Claude.profile().folder(Places(host))?.join("settings.json"))
}

impl<'a> WindowSettings<'a> {
    pub fn read(host: &'a dyn SettingsHost, project: Option<&Path>) -> Result<Self> {
        let own = user_file(host)?;
        let of_project = project.into_iter().flat_map(|root| PROJECT_FILES.map(|file| root.join(file)));
        let mut files = Vec::new();
        // In the home folder, the project's settings are the user's own.
        for path in [own.clone()].into_iter().chain(of_project.filter(|path| *path != own)) {
            let Some(Value::Object(settings)) = settings_in(host, &path)? else {
                return Err(Error::Refused(format!("{}: expected a JSON object", path.display())));
            };
            files.push((path, settings));
        }
        Ok(Self { host, files })
    }

    /// The saved command that the client runs before it compacts, and the program in it, if that is ours.
    pub fn hook(&self) -> Option<(&str, PathBuf)> {
        let lists =
            self.files.iter().filter_map(|(_, settings)| settings.get("hooks")?[HOOK_EVENT].as_array());
        let handlers = lists.flatten().filter_map(|group| group["hooks"].as_array()).flatten();
        handlers.filter_map(|handler| handler["command"].as_str()).find_map(|command| {
            let (program, flags) = command.rsplit_once(" hook")?;
            let [program] = <[String; 1]>::try_from(shlex::split(program)?).ok()?;
            let name = Path::new(&program).file_name()?;
            let is_ours = name == "carrycost" || name == "carrycost.exe" || self.host.program_name()? == name;
            (is_ours && !flags.contains([';', '|', '&', '\n'])).then(|| (command, program.into()))
        })
    }

    /// The strongest file that gives `key` a truth value, if that is `wanted`.
    pub fn file_where(&self, key: &str, wanted: bool) -> Option<&Path> {
        let mut set =
            self.files.iter().filter_map(|(file, settings)| Some((file, settings.get(key)?.as_bool()?)));
        set.next_back().filter(|(_, value)| *value == wanted).map(|(file, _)| file.as_path())
    }

    /// A variable as the client sees it: its settings can set one too.
    fn variable(&self, name: &str) -> Option<String> {
        let saved = self.files.iter().rev().find_map(|(_, settings)| settings.get("env")?.get(name));
        let saved = saved.map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        saved
            .or_else(|| self.host.variable(name)?.into_os_string().into_string().ok())
            .filter(|value| !value.trim().is_empty())
    }

    fn source(&self, model: Option<&str>) -> Option<WindowSource<'_>> {
        self.files.iter().rev().find_map(|(file, settings)| {
            let is_model = |name: &str| model.is_some_and(|model| canonical_id(model) == canonical_id(name));
            let of_model = per_model(settings).find(|(name, _)| is_model(name));
            let of_model = of_model.map(|(name, value)| (vec![PER_MODEL_KEY, name, KEY], value));
            let (key, value) = of_model.or_else(|| Some((vec![KEY], settings.get(KEY)?)))?;
            Some(WindowSource { file, key, value })
        })
    }

    /// Whether the files give `model` the lowest window.
    pub fn is_lowest(&self, model: Option<&str>) -> bool {
        self.variable(WINDOW_VARIABLE).is_none() && self.source(model).is_some_and(|at| at.value == LOWEST)
    }

    /// The window without our `edits`. A value that cannot be read counts as the lowest, so nothing is held back.
    pub fn own_window(&self, edits: &[SetValue], model: Option<&str>, real_window: u64) -> u64 {
        let from_files = || {
            let WindowSource { file, key, value } = self.source(model)?;
            match edits.iter().find(|edit| {
                self.host.full_path(&edit.file) == self.host.full_path(file)
                    && edit.key == key
                    && *value == edit.ours
            }) {
                Some(edit) => edit.own.clone(),
                None => Some(value.to_string()),
            }
        };
        let window = match self
            .variable(WINDOW_VARIABLE)
            .or_else(from_files)
            .as_deref()
            .map(|text| text.trim_matches('"'))
        {
            None | Some("null" | "auto") => AUTOMATIC,
            Some(number) => number.trim().parse::<f64>().map_or(LOWEST, |number| (number as u64).max(LOWEST)),
        };
        window.min(real_window)
    }

    /// The context at which the client would compact without our `edits`.
    pub fn own_trigger(&self, edits: &[SetValue], model: Option<&str>, real_window: u64) -> u64 {
        let window = self.own_window(edits, model, real_window);
        let percent = self.variable(PERCENT_VARIABLE).and_then(|percent| percent.trim().parse::<f64>().ok());
        let by_percent = percent
            .filter(|percent| *percent > 0.0)
            .map_or(u64::MAX, |percent| (window.saturating_sub(REPLY_ROOM) as f64 * percent / 100.0) as u64);
        window.saturating_sub(MARGIN).min(by_percent)
    }

    /// What keeps the client from asking the hook at the lowest window, and how to mend it.
    pub fn obstacle(&self, edits: &[SetValue], model: Option<&str>) -> Option<String> {
        let is_set =
            |name: &&str| self.variable(name).is_some_and(|value| !["0", "false"].contains(&value.trim()));
        if let Some(name) = DISABLING_VARIABLES.into_iter().find(is_set) {
            return Some(format!("{name} turns automatic compaction off; unset it"));
        }
        if let Some(file) = self.file_where("autoCompactEnabled", false) {
            return Some(format!("autoCompactEnabled in {} turns automatic compaction off", file.display()));
        }
        if self.variable(WINDOW_VARIABLE).is_some() {
            return Some(format!("{WINDOW_VARIABLE} fixes the window; unset it"));
        }
        let again = "run `carrycost autopilot on` again";
        match self.source(model) {
            None => Some(format!("{KEY} has been removed; {again}")),
            Some(WindowSource { file, key, .. }) if file != self.files[0].0 => {
                Some(format!("{} in {} fixes the window in this project", key.join("."), file.display()))
            }
            Some(WindowSource { key, value, .. }) if *value != LOWEST => {
                Some(format!("{} has been set to {value}; {again}", key.join(".")))
            }
            _ if self.own_window(edits, model, u64::MAX) == LOWEST => Some(format!(
                "your own {KEY} is already the lowest, and the autopilot never waits longer than it"
            )),
            _ => None,
        }
    }

    /// The models that have a window of their own.
    pub fn models(&self) -> impl Iterator<Item = &str> {
        self.files.iter().flat_map(|(_, settings)| per_model(settings)).map(|(name, _)| name)
    }
}

/// Each model's own window in one file.
pub fn per_model(settings: &Object) -> impl Iterator<Item = (&str, &Value)> {
    let models = settings.get(PER_MODEL_KEY).and_then(Value::as_object).into_iter().flatten();
    models.filter_map(|(name, settings)| Some((name.as_str(), settings.get(KEY)?)))
}
