//! Pi's extension: one file, which draws the line, runs the hook and starts the MCP server.

use std::path::Path;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::status_entry;
use crate::settings::Style;
use crate::state::plugin_setup;
use crate::{Error, Result};

const SOURCE: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/plugin/pi/carrycost.ts"));

/// How the extension runs this program.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub command: String,
    /// The server's arguments.
    pub args: Vec<String>,
    /// The statusline's.
    line: Vec<String>,
}

/// The file that starts the `wanted` command and arguments, or none. Its line keeps its style unless `style` names another.
pub fn set(
    path: &Path,
    present: Option<String>,
    wanted: Option<(String, Vec<String>)>,
    style: Option<Style>,
) -> Result<Option<String>> {
    let earlier = present.as_deref().and_then(plugin_setup::read::<Setup>);
    let is_foreign = present.is_some() && earlier.is_none();
    let Some((command, args)) = wanted else { return Ok(present.filter(|_| is_foreign)) };
    if is_foreign {
        return Err(Error::Refused(format!("{} is another extension; rename or remove it", path.display())));
    }
    let line = match (earlier, style) {
        (Some(earlier), None) => earlier.line,
        _ => {
            let style = style.or_else(status_entry::first_style).and_then(|style| style.to_possible_value());
            let flag = style.map(|style| format!("--style={}", style.get_name()));
            ["statusline".to_owned()].into_iter().chain(flag).collect()
        }
    };
    Ok(Some(plugin_setup::filled(SOURCE, &serde_json::json!(Setup { command, args, line }))))
}
