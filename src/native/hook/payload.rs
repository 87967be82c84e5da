//! What an agent tells its hook. A field that is absent or of the wrong type counts as not given.

use std::cell::OnceCell;
use std::path::Path;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::Settings;
use crate::agents::Agent;
use crate::agents::hooks::{HookEvent, Hooks};
use crate::native::config;
use crate::native::follow::{self, Extent, Pace, Progress};
use crate::native::fs::log;
use crate::native::install::plugin;
use crate::native::project::workspace;
use crate::project::path;
use crate::record::ThreadKind;
use crate::report::Status;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Payload {
    #[serde(deserialize_with = "tolerant")]
    pub hook_event_name: String,
    #[serde(deserialize_with = "tolerant")]
    pub transcript_path: Option<String>,
    #[serde(deserialize_with = "tolerant")]
    pub cwd: Option<String>,
    #[serde(deserialize_with = "tolerant")]
    pub session_id: Option<String>,
    /// A subagent's, of whatever type.
    agent_id: Option<IgnoredAny>,
    #[serde(deserialize_with = "tolerant")]
    pub model: Option<String>,
    /// Why a session starts.
    #[serde(deserialize_with = "tolerant")]
    pub source: Option<Occasion>,
    /// Why a session ends.
    #[serde(deserialize_with = "tolerant")]
    pub reason: Option<Occasion>,
    #[serde(deserialize_with = "tolerant")]
    pub stop_hook_active: bool,
    #[serde(deserialize_with = "tolerant")]
    pub prompt_id: Option<String>,
    #[serde(deserialize_with = "tolerant")]
    pub prompt: String,
    #[serde(deserialize_with = "tolerant")]
    tool_name: String,
    /// Each tool has its own shape.
    pub tool_input: Value,
    /// Often large, so it is decoded only when needed.
    pub tool_response: Option<Box<RawValue>>,
    #[serde(skip)]
    settings: OnceCell<Settings>,
}

/// The causes of an event that carrycost acts on.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Occasion {
    Startup,
    Clear,
    Compact,
}

fn tolerant<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(field: D) -> Result<T, D::Error> {
    <&RawValue>::deserialize(field).map(|raw| serde_json::from_str(raw.get()).unwrap_or_default())
}

impl Payload {
    /// None for an event that no agent's hooks name.
    pub fn event(&self) -> Option<HookEvent> {
        let mut known = Agent::ALL.iter().flat_map(|agent| agent.profile().hooks.installed);
        known.find(|hook| hook.event == self.hook_event_name).map(|hook| hook.kind)
    }

    pub fn is_from_main_thread(&self) -> bool {
        self.agent_id.is_none()
    }

    pub fn transcript(&self) -> Option<&Path> {
        self.transcript_path.as_deref().map(Path::new)
    }

    /// The tool's own name, if it is one of our server's.
    pub fn our_tool(&self) -> Option<&str> {
        let prefixes = Agent::ALL.iter().map(|agent| agent.profile().hooks.tool_prefix);
        prefixes.chain([plugin::TOOL_PREFIX]).find_map(|prefix| self.tool_name.strip_prefix(prefix))
    }

    /// A bad setting is the statusline's to name, and here too the defaults apply.
    pub fn settings(&self) -> &Settings {
        self.settings
            .get_or_init(|| config::load(option("--config").as_deref().map(Path::new)).unwrap_or_default())
    }

    /// The session's status, if it can be read in time and a person sits at it.
    pub fn reading(&self, pace: Pace) -> Option<Status> {
        let refreshed = follow::refresh_cached(self.transcript()?, self.settings(), Extent::READING, pace);
        let refreshed =
            refreshed.inspect_err(log::failure).ok().filter(|it| it.progress != Progress::Unfinished)?;
        // A review runs hooks of its own, with nothing in the payload to show that.
        Some(refreshed.follower.session.status()).filter(|status| status.thread == ThreadKind::Main)
    }

    pub fn project(&self) -> Option<String> {
        let directory = self.cwd.as_deref().map(|cwd| path::canonical(cwd, ""));
        Some(workspace::project_of(&directory.or_else(|| workspace::current_directory().ok())?))
    }
}

/// The key of the agent that runs the hook, which need not be one that carrycost knows.
pub fn agent_key() -> String {
    option("--agent").map_or_else(|| Agent::DEFAULT.key().to_owned(), |key| key.to_lowercase())
}

/// How the agent that runs the hook speaks to it.
pub fn agent_hooks() -> &'static Hooks {
    Agent::hooks_of(Agent::with_key(&agent_key()))
}

/// The value of an option. The hook has no parser, since a bad argument must not fail it.
pub fn option(name: &str) -> Option<String> {
    let mut words = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
    loop {
        let word = words.next()?;
        match word.split_once('=') {
            Some((flag, value)) if flag.eq_ignore_ascii_case(name) => return Some(value.to_owned()),
            None if word.eq_ignore_ascii_case(name) => return words.next(),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_of_the_wrong_type_leaves_the_others_whole() {
        let text = r#"{"hook_event_name": "AfterAgent", "cwd": [], "source": 7, "reason": "clear", "agent_id": 7,
            "prompt": {}, "stop_hook_active": "yes", "session_id": "s1"}"#;
        let payload: Payload = serde_json::from_str(text).unwrap();
        assert_eq!((payload.event(), payload.session_id.as_deref()), (Some(HookEvent::Stop), Some("s1")));
        assert!(payload.cwd.is_none() && payload.source.is_none() && payload.reason == Some(Occasion::Clear));
        assert!(!payload.is_from_main_thread() && !payload.stop_hook_active);
        assert!(serde_json::from_str::<Payload>(r#"{"agent_id": null}"#).unwrap().is_from_main_thread());
    }
}
