//! The settings with which Claude Code grants a wish.

use crate::agents::wish::{OUTPUT_LIMIT, Placing, Setting, Wish, is_plain};

pub(super) fn granting(wish: Wish) -> Vec<Setting> {
    let setting = |key: &[&str], value: &str, placing| Setting::new("settings.json", key, value, placing);
    let denial = |rule: String| setting(&["permissions", "deny"], &format!("\"{rule}\""), Placing::Item);
    match wish {
        Wish::HourCache => vec![setting(&["promptCacheTtl"], "\"1h\"", Placing::Value)],
        Wish::FiveMinuteCache => vec![setting(&["promptCacheTtl"], "\"5m\"", Placing::Value)],
        Wish::StandardSpeed => vec![setting(&["fastMode"], "false", Placing::Value)],
        Wish::ShortOutput => {
            vec![setting(&["bashOutputMaxChars"], &OUTPUT_LIMIT.to_string(), Placing::AtMost)]
        }
        Wish::HideSkill(name) | Wish::HideAgent(name) | Wish::HideServer(name) if !is_plain(name) => {
            Vec::new()
        }
        // The setting does not reach a plugin's skills, which are named `plugin:skill`.
        Wish::HideSkill(name) if name.contains(':') => Vec::new(),
        Wish::HideSkill(name) => {
            vec![setting(&["skillOverrides", name], "\"user-invocable-only\"", Placing::UnlessSet)]
        }
        Wish::HideAgent(name) => vec![denial(format!("Agent({name})"))],
        // An editor lends this server, and works through it without the model.
        Wish::HideServer("ide") => Vec::new(),
        Wish::HideServer(name) => {
            let by_name =
                setting(&["deniedMcpServers"], &format!("{{\"serverName\":\"{name}\"}}"), Placing::Item);
            // A name that only its tools told may have had other characters where it has underscores.
            let by_tools = name.contains('_').then(|| denial(format!("mcp__{name}")));
            [by_name].into_iter().chain(by_tools).collect()
        }
    }
}
