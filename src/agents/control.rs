//! What an agent offers for deciding when it compacts.
#![cfg_attr(not(all(feature = "native", not(target_arch = "wasm32"))), allow(dead_code))]

use std::path::Path;

use serde_json::Value;

use crate::host::Places;

/// The autopilot's way to decide when an agent compacts.
#[derive(Clone, Copy)]
pub(crate) enum Control {
    /// It runs our plugin, which asks the binary what to do.
    Plugin(PluginControl),
    /// It can only be given a fixed size.
    Size(SizeSetting),
}

impl Control {
    pub fn plugin(&self) -> Option<PluginControl> {
        if let Self::Plugin(plugin) = self { Some(*plugin) } else { None }
    }

    /// Where the agent takes a fixed size, with or without a plugin.
    pub fn size_setting(&self) -> Option<SizeSetting> {
        match self {
            Self::Plugin(plugin) => plugin.otherwise,
            Self::Size(setting) => Some(*setting),
        }
    }
}

/// Something of the user's that turns a feature of the client off.
#[derive(Clone, Copy)]
pub(crate) enum Veto {
    /// This variable is set.
    Variable(&'static str),
    /// The setting that these names lead to has this value.
    Setting(&'static [&'static str], bool),
}

/// What our plugin can do in an agent, besides logs and summaries.
#[derive(Clone, Copy)]
pub(crate) struct PluginControl {
    /// The built-in tools that stay usable when they are deferred; none where it cannot lighten the floor.
    pub deferrable_tools: Option<&'static [&'static str]>,
    /// It can keep the cache warm, and the agent does not do that itself.
    pub can_ping: bool,
    /// The plugin's file that names this program, within the agent's folder.
    pub setup_file: &'static str,
    /// The client's program, and the first version of it that runs the plugin. A transcript's rows tell their `version`.
    pub least_version: Option<(&'static str, &'static str)>,
    pub disabled_by: &'static [Veto],
    /// The plugin restarts a conversation through the client's automatic compaction.
    pub compaction_disabled_by: &'static [Veto],
    /// For a client that cannot run the plugin.
    pub otherwise: Option<SizeSetting>,
}

impl PluginControl {
    pub fn has_lossless_levers(&self) -> bool {
        self.can_ping || self.deferrable_tools.is_some()
    }
}

/// Where an agent takes the size at which it compacts. Files are in the agent's folder.
#[derive(Clone, Copy)]
pub(crate) struct SizeSetting {
    pub file: &'static str,
    /// The names that lead to the setting.
    pub key: &'static [&'static str],
    /// The agent compacts this far short of the setting.
    pub margin: u64,
    /// The setting is one model's window.
    pub is_per_model: bool,
    /// The setting is no number of tokens, but a share of this many.
    pub share_of: Option<u64>,
    /// For a setting of one model's that the fields above cannot describe.
    pub locate: Option<Locate>,
    /// A variable that takes the setting's place.
    pub variable: Option<&'static str>,
    /// A setting that holds settings for each model, which beat the general ones.
    pub table_of_models: Option<&'static str>,
}

/// Finds the setting, given the agent's folder and a reader of JSON files.
/// None if the user's model or its limits are unknown.
pub(crate) type Locate = fn(&Path, Places, &dyn Fn(&Path) -> Value) -> Option<Located>;

/// Where one model's size is set. The key and the margin are as in [`SizeSetting`].
pub(crate) struct Located {
    pub key: Vec<String>,
    pub margin: u64,
    /// The margin is at least this many percent of the setting.
    pub margin_percent: f64,
    pub model: String,
    /// The values without which the agent refuses the setting.
    pub required: Vec<(Vec<String>, u64)>,
}

impl SizeSetting {
    /// A setting that is the very context to compact at.
    pub(super) const fn at(file: &'static str, key: &'static [&'static str]) -> Self {
        Self {
            file,
            key,
            margin: 0,
            is_per_model: false,
            share_of: None,
            locate: None,
            variable: None,
            table_of_models: None,
        }
    }
}

/// A setting's value for this many tokens. A share has four decimals.
pub(crate) fn value_for(tokens: u64, share_of: Option<u64>) -> serde_json::Number {
    let share = |whole: u64| serde_json::Number::from_f64((tokens as f64 / whole as f64 * 1e4).round() / 1e4);
    share_of.and_then(share).unwrap_or_else(|| tokens.into())
}
