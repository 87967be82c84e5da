//! Runs one of our own commands in a process that the client does not wait for.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

/// It shares neither pipe nor process group with the hook: the client waits on the one and kills the other.
pub fn start<'a>(subcommand: impl IntoIterator<Item = &'a str>, file: Option<&Path>) -> io::Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(subcommand).args(file);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    // DETACHED_PROCESS and CREATE_NEW_PROCESS_GROUP.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x208);
    command.spawn().map(drop)
}
