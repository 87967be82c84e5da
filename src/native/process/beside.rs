//! The user's own statusline, which runs beside ours. One that is slow runs in the background, and its last output shows.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::background;
use super::shell::{Job, Shell};
use crate::Result;
use crate::base::key::{combine, key_of};
use crate::host::CacheKind;
use crate::native::fs::{cache, files, log};

/// The subcommand that runs a slow one. It is ours alone, so no parser lists it.
pub const SUBCOMMAND: &str = "run-beside";
/// How long a refresh waits for the command.
pub const PATIENCE: Duration = Duration::from_secs(2);
/// How long it may take in the background.
const BACKGROUND_PATIENCE: Duration = Duration::from_secs(60);

/// One run of the command, for one refresh.
pub struct Beside<'a> {
    command: &'a str,
    payload: &'a Value,
    /// None if the command is known to be slow.
    job: Option<Job>,
    last_output: String,
}

/// It exists while the command counts as slow in that session.
fn output_file(command: &str, payload: &Value) -> Result<PathBuf> {
    let session = key_of(payload["session_id"].as_str().unwrap_or_default());
    cache::path(CacheKind::SlowLineOutput, combine(key_of(command), session))
}

/// Whether the command has lately taken too long on this payload's session.
pub fn is_slow(command: &str, payload: &Value) -> bool {
    output_file(command, payload).is_ok_and(|file| file.exists())
}

fn start(command: &str, payload: &str, patience: Duration) -> Option<Job> {
    let started = Shell::here(true).start(command, patience);
    let mut job =
        started.inspect_err(|error| log::failure(&format!("cannot run {command}: {error}"))).ok()?;
    job.send_line(payload);
    job.close_input();
    Some(job)
}

impl<'a> Beside<'a> {
    pub fn start(command: &'a str, payload: &'a Value) -> Self {
        let last_output = output_file(command, payload).ok().and_then(|file| fs::read_to_string(file).ok());
        let job = last_output.is_none().then(|| start(command, &payload.to_string(), PATIENCE)).flatten();
        Self { command, payload, job, last_output: last_output.unwrap_or_default() }
    }

    /// The lines to show, each with its line end.
    pub fn output(mut self) -> String {
        let Some(mut job) = self.job.take() else {
            self.run_in_background(None).unwrap_or_else(|error| log::failure(&error));
            return self.last_output;
        };
        let output = output_of(&job);
        if job.finish().is_none() {
            drop(job);
            self.run_in_background(Some(&output)).unwrap_or_else(|error| log::failure(&error));
        }
        output
    }

    fn run_in_background(&self, first_output: Option<&str>) -> Result<()> {
        let file = output_file(self.command, self.payload)?;
        first_output.map(|output| cache::swap_in(&file, output.as_bytes())).transpose()?;
        cache::swap_in(
            &file.with_extension(CacheKind::SlowLinePayload.name()),
            self.payload.to_string().as_bytes(),
        )?;
        background::start([SUBCOMMAND, self.command], Some(&file))
            .map_err(files::failed("run", self.command.as_ref()))
    }
}

fn output_of(job: &Job) -> String {
    job.lines().filter(|line| !line.trim().is_empty()).map(|line| line + "\n").collect()
}

/// `carrycost run-beside COMMAND FILE`.
pub fn main() -> ExitCode {
    let mut words = std::env::args_os().skip(2);
    if let Some((command, file)) = words.next().zip(words.next()) {
        renew(&command.to_string_lossy(), file.as_ref());
    }
    ExitCode::SUCCESS
}

/// One run at a time. A command that has become quick again goes back to being waited for.
fn renew(command: &str, file: &Path) -> Option<()> {
    let _lock = files::lock_within(&file.with_extension(CacheKind::Running.name()), Duration::ZERO).ok()?;
    let (payload, began) =
        (fs::read_to_string(file.with_extension(CacheKind::SlowLinePayload.name())).ok()?, Instant::now());
    let mut job = start(command, &payload, BACKGROUND_PATIENCE)?;
    let output = output_of(&job);
    job.finish();
    if began.elapsed() < PATIENCE / 2 {
        return fs::remove_file(file).ok();
    }
    cache::swap_in(file, output.as_bytes()).inspect_err(log::failure).ok()
}
