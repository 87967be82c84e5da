//! `carrycost statusline`: always a line, always exit 0.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use serde_json::Value;

use super::follow::{self, Extent, Pace, Progress};
use super::shell::Job;
use super::{config, host, log};
use crate::report::Status;
use crate::statusline::{self, Host, Look, Style};
use crate::{Agent, Error, Settings};

/// A longer first scan goes on at the next refresh.
const SCAN_BUDGET: Duration = Duration::from_millis(250);
/// How long the command given as `--beside` may take.
const BESIDE_BUDGET: Duration = Duration::from_secs(2);
/// Claude Code keeps this many of `COLUMNS` for its own margins.
const CLIENT_MARGIN: usize = 4;

/// Print the line for the payload that Claude Code sends on standard input
#[derive(Default, Parser)]
#[command(
    name = "carrycost statusline",
    bin_name = "carrycost statusline",
    after_help = "Example:\n  \
    echo '{\"transcript_path\": \"session.jsonl\"}' | carrycost statusline --style plain"
)]
pub struct Arguments {
    #[command(flatten)]
    appearance: Appearance,
    /// Read the settings from this file
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Also run this shell command on the payload, and show its output first
    #[arg(long, value_name = "COMMAND", allow_hyphen_values = true)]
    pub beside: Option<String>,
}

#[derive(Clone, Copy, Default, clap::Args)]
pub struct Appearance {
    /// How much the line says [default: line]
    #[arg(long, value_enum, ignore_case = true)]
    style: Option<Style>,
    /// Draw with ASCII only
    #[arg(long)]
    ascii: bool,
}

impl Appearance {
    pub fn look(self, settings: &Settings, columns: Option<usize>) -> Look {
        Look {
            style: self.style.unwrap_or(settings.statusline.style),
            ascii: self.ascii || settings.statusline.ascii,
            color: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            columns,
        }
    }
}

pub fn main() -> ExitCode {
    host::survive_panics(
        "measuring...\ncarrycost: an internal error hid the reading; CARRYCOST_LOG=FILE records it\n",
    );
    let words = std::env::args_os().skip(1);
    match (words.len() > 1).then(|| Arguments::try_parse_from(words)).transpose() {
        Ok(arguments) => run(&arguments.unwrap_or_default(), None),
        Err(help) if !help.use_stderr() => drop(help.print()),
        Err(error) => {
            let complaint = error.to_string().lines().next().map(|line| line.replace("error: ", ""));
            run(&Arguments::default(), complaint);
        }
    }
    ExitCode::SUCCESS
}

pub fn run(arguments: &Arguments, mut problem: Option<String>) {
    let payload: Result<Value, String> = host::payload();
    problem = problem.or_else(|| payload.as_ref().err().cloned());
    let payload = payload.unwrap_or_default();
    let theirs = arguments.beside.as_deref().and_then(|command| start_beside(command, &payload));
    let settings = config::load(arguments.config.as_deref()).unwrap_or_else(|error| {
        problem = Some(briefly(error));
        Settings::default()
    });
    let columns = std::env::var("COLUMNS").ok().and_then(|columns| columns.trim().parse::<usize>().ok());
    let room =
        columns.filter(|&columns| columns > 0).map(|columns| columns.saturating_sub(CLIENT_MARGIN).max(2));
    let look = arguments.appearance.look(&settings, room);
    let transcript = payload["transcript_path"].as_str().map(Path::new);
    let status = transcript.and_then(|transcript| reading(transcript, &settings, look.style, &mut problem));
    problem.iter().for_each(log::failure);
    let host =
        Host { notice: problem.map(|problem| format!("carrycost: {problem}")), ..host_facts(&payload) };
    for line in theirs.iter().flat_map(Job::lines).filter(|line| !line.trim().is_empty()) {
        host::print(&(line + "\n"));
    }
    host::print(&(statusline::render(status.as_ref(), &host, look) + "\n"));
}

fn start_beside(command: &str, payload: &Value) -> Option<Job> {
    let mut job = Job::shell(command, BESIDE_BUDGET).ok()?;
    job.send_line(payload);
    job.close_input();
    Some(job)
}

/// A long path would push the line number and the cause off the screen.
fn briefly(mut error: Error) -> String {
    log::failure(&error);
    if let Error::BadLine { name, .. } | Error::File { name, .. } = &mut error {
        *name = Path::new(name).file_name().unwrap_or_default().to_string_lossy().into_owned();
    }
    error.to_string()
}

fn reading(
    transcript: &Path,
    settings: &Settings,
    style: Style,
    problem: &mut Option<String>,
) -> Option<Status> {
    // Only the plain style shows money, so only it pays for finding the subagents' files.
    let extent = if style == Style::Plain { Extent::Totals } else { Extent::Reading };
    let pace = Pace { deadline: Some(Instant::now() + SCAN_BUDGET), ..Pace::default() };
    let refreshed = match follow::refresh_cached(transcript, settings, extent, pace) {
        Ok(refreshed) => refreshed,
        // A new session has no file until its first prompt.
        Err(Error::File { source, .. }) if source.kind() == io::ErrorKind::NotFound => return None,
        Err(error) => {
            problem.get_or_insert(briefly(error));
            return None;
        }
    };
    let (session, is_unfinished) = (&refreshed.follower.session, refreshed.progress == Progress::Unfinished);
    refreshed.unsaved.iter().for_each(log::failure);
    let hidden_by = match refreshed.unsaved {
        Some(error) if is_unfinished => Some(error.to_string()),
        _ if session.agent().is_none() && session.offset(None) > 0 => {
            Some(format!("the transcript holds no row of {}", Agent::listed("or")))
        }
        _ => None,
    };
    *problem = problem.take().or(hidden_by).or_else(|| refreshed.follower.problem());
    (!is_unfinished).then(|| refreshed.follower.session.status())
}

fn host_facts(payload: &Value) -> Host {
    let cache = &payload["prompt_cache"];
    let expiry = if cache["warm"] == false { Some(0.0) } else { cache["expires_at"].as_f64() };
    let quota = |window: &str| payload["rate_limits"][window]["used_percentage"].as_f64();
    Host {
        now: Some(super::now()),
        model: payload["model"]["id"]
            .as_str()
            .or(payload["model"]["display_name"].as_str())
            .map(str::to_owned),
        cache_expires_at: expiry
            .filter(|seconds| (0.0..1e11).contains(seconds))
            .map(|seconds| (seconds * 1e3) as i64),
        five_hour_quota: quota("five_hour"),
        seven_day_quota: quota("seven_day"),
        effort: payload["effort"]["level"].as_str().map(str::to_owned),
        has_no_cache: cache["caching_observed"] == false,
        client_cost: payload["cost"]["total_cost_usd"].as_f64(),
        ..Host::default()
    }
}
