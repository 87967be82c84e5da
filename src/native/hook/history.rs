//! Gets sessions into the history, from a process of its own that the client does not wait for.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use super::Payload;
use crate::native::log;

/// A session's start also makes up for an earlier one that was killed before its end.
pub fn catch_up(payload: &Payload) {
    let transcript = payload.transcript().filter(|path| path.is_absolute() && path.is_file());
    let is_due = match payload.event() {
        "SessionStart" => payload.transcript().is_some() && payload.source == "startup",
        "Stop" | "StopFailure" | "SessionEnd" => transcript.is_some(),
        _ => false,
    };
    if is_due && let Err(error) = start(transcript) {
        log::failure(&format!("cannot start to store the session: {error}"));
    }
}

/// It shares neither pipe nor process group with the hook: the client waits on the one and kills the other.
fn start(transcript: Option<&Path>) -> io::Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["usage", "catch-up"]).args(transcript);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    // DETACHED_PROCESS and CREATE_NEW_PROCESS_GROUP.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x208);
    command.spawn().map(drop)
}
