//! The settings with which Codex grants a wish.

use crate::agents::wish::{OUTPUT_LIMIT, Placing, Setting, Wish, is_plain};

/// Codex lets nearly this many characters through for each token of its limit.
const CHARACTERS_PER_TOKEN: u64 = 5;

pub(super) fn granting(wish: Wish) -> Vec<Setting> {
    let setting = |key: &[&str], value: &str, placing| vec![Setting::new("config.toml", key, value, placing)];
    match wish {
        Wish::StandardSpeed => setting(&["service_tier"], "\"default\"", Placing::Value),
        Wish::DropOutput => {
            let tokens = OUTPUT_LIMIT / CHARACTERS_PER_TOKEN;
            setting(&["tool_output_token_limit"], &tokens.to_string(), Placing::AtMost)
        }
        Wish::TurnOffSkill(name) if is_plain(name) => setting(
            &["skills", "config"],
            &format!("{{ name = \"{name}\", enabled = false }}"),
            Placing::Item,
        ),
        Wish::TurnOffServer(name) if is_plain(name) => {
            setting(&["mcp_servers", name, "enabled"], "false", Placing::OfServer)
        }
        _ => Vec::new(),
    }
}
