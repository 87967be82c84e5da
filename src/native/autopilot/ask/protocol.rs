//! What a plugin asks, and what it is told. Every question is about a session's main thread.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::agents::Agent;
use crate::policy::autopilot::RestartKind;
use crate::state::steered::LighterFloor;

#[derive(Deserialize)]
pub struct Question {
    pub agent: Agent,
    pub session_id: String,
    pub transcript_path: PathBuf,
    pub cwd: Option<String>,
    /// The model that the next request will use.
    pub model: Option<String>,
    /// The percentage used of the fullest of a subscriber's quota windows.
    pub quota_used: Option<f64>,
    #[serde(flatten)]
    pub occasion: Occasion,
}

/// `idle_seconds` count from the start of the thread's last request or ping.
#[derive(Clone, Copy, Deserialize)]
#[serde(tag = "moment", rename_all = "snake_case")]
pub enum Occasion {
    /// Before the first request that a process makes for the session.
    Start,
    /// The floor has been made lighter by so many bytes.
    Lightened { bytes: u64 },
    /// The user has sent a prompt, and no request has followed yet.
    Prompt { idle_seconds: Option<u64> },
    /// Inside a turn, before the next request.
    Step,
    /// The time that the last answer named has passed, in a pause that has had so many pings.
    Idle {
        idle_seconds: u64,
        pings: u64,
        #[serde(default)]
        between_turns: bool,
    },
    /// A restart that was asked for has happened. `window` is the client's own, in tokens.
    Restarted { kind: RestartKind, window: Option<u64> },
}

/// The default is to do nothing.
#[derive(Default, Serialize)]
pub struct Answer {
    #[serde(flatten)]
    pub floor: Option<LighterFloor>,
    /// Ask again once the thread has been idle this long.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idle_seconds: Option<u64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ping: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restart: Option<Restart>,
}

#[derive(Serialize)]
pub struct Restart {
    pub kind: RestartKind,
    /// A log, or what a summary must keep.
    pub text: String,
    /// One line for the user's screen.
    pub shown: String,
}
