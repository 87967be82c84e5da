//! The one line of a plugin of ours that an install fills in, and that says how to run this program.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

const START: &str = "const SETUP = ";

/// The line of the autopilot's plugins.
#[derive(Deserialize)]
pub struct AutopilotSetup {
    pub command: String,
}

/// None for a file that we did not write.
pub fn read<Setup: DeserializeOwned>(text: &str) -> Option<Setup> {
    serde_json::from_str(text.lines().find_map(|line| line.strip_prefix(START))?.strip_suffix(';')?).ok()
}

/// `source` with `setup` in its line, if it has one.
pub fn filled(source: &str, setup: &Value) -> String {
    match source.lines().find(|line| line.starts_with(START)) {
        Some(blank) => source.replacen(blank, &format!("{START}{setup};"), 1),
        None => source.to_owned(),
    }
}
