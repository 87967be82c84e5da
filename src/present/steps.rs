//! The steps that the advice can name, as text to copy that works for the agent and for what is installed.

use serde::Serialize;

use crate::agents::Agent;
use crate::base::text::printable;
use crate::host::{self, Host, Places};
use crate::record::short_id;
use crate::report::Status;

/// Where the agent is asked to leave its note when it has no skill of ours.
const NOTE_FILE: &str = "HANDOFF.md";

/// Which of our skills an agent has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Skills {
    /// None, or nothing can tell, as in a browser.
    #[default]
    Absent,
    /// The skills that `carrycost install` or the plugin brings.
    Current,
}

impl Skills {
    /// Looks in the agent's folder.
    pub fn on(host: &dyn Host, agent: Agent) -> Self {
        let folder = agent.profile().folder(Places(host));
        let has_skill = folder.is_ok_and(|own| host.stamp(&own.join("skills/carrycost-handoff")).is_ok());
        if has_skill || agent == Agent::Claude && Self::has_plugin(host) {
            Self::Current
        } else {
            Self::Absent
        }
    }

    /// Whether the user's settings of Claude Code turn our plugin on, which brings the skills.
    pub(crate) fn has_plugin(host: &dyn Host) -> bool {
        let is_on = || {
            let file = Agent::Claude.profile().folder(Places(host)).ok()?.join("settings.json");
            let text = host::text_at(host, &file).ok()?;
            let settings: serde_json::Value =
                serde_json::from_slice(&crate::base::surrogates::mended(text.trim_start_matches('\u{feff}')))
                    .ok()?;
            let mut plugins = settings["enabledPlugins"].as_object()?.iter();
            Some(plugins.any(|(name, is_on)| name.starts_with("carrycost@") && is_on == true))
        };
        is_on().unwrap_or(false)
    }
}

/// One step, as a button that copies some text.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct CopiedStep {
    /// The button's words.
    pub button: String,
    /// What it copies.
    pub text: String,
    /// What to do with that.
    pub usage: String,
}

/// The ways to restart one session.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RestartSteps {
    /// The agent summarises its context.
    pub compact: CopiedStep,
    /// The agent writes a handoff. The files to keep may follow the text.
    pub handoff: CopiedStep,
    /// The command drafts a handoff with no model call, for a surface that cannot draft one itself.
    pub draft: CopiedStep,
    /// What to do with a drafted handoff that was copied as text.
    pub draft_usage: String,
}

impl RestartSteps {
    pub(super) fn of(status: &Status, skills: Skills) -> Self {
        let profile = status.agent.unwrap_or(Agent::Claude).profile();
        let (agent, clear) = (profile.name, profile.clear_command);
        let step = |button: &str, text: &str, usage: String| CopiedStep {
            button: format!("Copy {button}"),
            text: text.to_owned(),
            usage,
        };
        let skill = profile.handoff_skill.filter(|_| skills == Skills::Current);
        let handoff = match skill {
            Some(skill) => step(skill, skill, format!("Send it to {agent}, then run {clear}.")),
            None => step(
                "the request",
                &format!(
                    "Write {NOTE_FILE} for a fresh session: what is done, what was decided and why, \
                     the next task, and the files to read first."
                ),
                format!("Send it to {agent}, run {clear}, and say \"Go on from {NOTE_FILE}\"."),
            ),
        };
        let id = status.session_id.as_deref().map(|id| format!(" {}", printable(short_id(id))));
        let loading = if skill.is_some() { "" } else { ", and paste what it printed" };
        Self {
            compact: step("/compact", "/compact", format!("Send it to {agent}.")),
            handoff,
            draft: step(
                "the command for a handoff",
                &format!("carrycost handoff draft{}", id.unwrap_or_default()),
                format!("Run it in another terminal, then run {clear} in {agent}{loading}."),
            ),
            draft_usage: format!("Run {clear} in {agent}, and paste it as the first message."),
        }
    }
}
