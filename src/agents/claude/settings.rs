//! The settings with which Claude Code grants a wish.

use crate::agents::wish::{NAME_ONLY, OUTPUT_LIMIT, Placing, Setting, Wish, is_plain};

const LIFETIME_VARIABLE: &str = "CLAUDE_CODE_PROMPT_CACHE_TTL";

pub(super) fn granting(wish: Wish) -> Vec<Setting> {
    let setting = |key: &[&str], value: &str, placing| Setting::new("settings.json", key, value, placing);
    let denial = |rule: String| setting(&["permissions", "deny"], &format!("\"{rule}\""), Placing::Item);
    let lifetime =
        |value, beaten_by| Setting { beaten_by, ..setting(&["promptCacheTtl"], value, Placing::Value) };
    match wish {
        Wish::HourCache => vec![lifetime("\"1h\"", &[LIFETIME_VARIABLE, "FORCE_PROMPT_CACHING_5M"])],
        Wish::FiveMinuteCache => vec![lifetime("\"5m\"", &[LIFETIME_VARIABLE])],
        Wish::StandardSpeed => vec![setting(&["fastMode"], "false", Placing::Value)],
        Wish::PreviewOutput => {
            vec![setting(&["bashOutputMaxChars"], &OUTPUT_LIMIT.to_string(), Placing::AtMost)]
        }
        Wish::ShortOutput | Wish::DropOutput => Vec::new(),
        // It saves next to nothing over the name alone. Without `workflow-authoring`, the tools grow by 18 KB.
        Wish::TurnOffSkill(_) => Vec::new(),
        Wish::SkillByName(name) | Wish::TurnOffAgent(name) | Wish::TurnOffServer(name) if !is_plain(name) => {
            Vec::new()
        }
        // The setting does not reach a plugin's skills, which are named `plugin:skill`.
        Wish::SkillByName(name) if name.contains(':') => Vec::new(),
        Wish::SkillByName(name) => vec![setting(&["skillOverrides", name], NAME_ONLY, Placing::UnlessSet)],
        Wish::TurnOffAgent(name) => vec![denial(format!("Agent({name})"))],
        // An editor lends this server, and works through it without the model.
        Wish::TurnOffServer("ide") => Vec::new(),
        Wish::TurnOffServer(name) => {
            let by_name =
                setting(&["deniedMcpServers"], &format!("{{\"serverName\":\"{name}\"}}"), Placing::Item);
            // A name that only its tools told may have had other characters where it has underscores.
            let by_tools = name.contains('_').then(|| denial(format!("mcp__{name}")));
            [by_name].into_iter().chain(by_tools).collect()
        }
    }
}
