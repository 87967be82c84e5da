//! `carrycost statusline`: always a line, always exit 0.

pub mod live_facts;

use std::io;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use serde_json::Value;

use super::config::{self, allowance};
use super::follow::{self, Extent, Pace, Progress};
use super::fs::machine::Machine;
use super::fs::{files, log};
use super::install::line_options::Arguments;
use super::process::beside::Beside;
use super::process::hosted;
use super::quota;
use crate::agents::Agent;
use crate::present::statusline::{self, LiveFacts};
use crate::report::Status;
use crate::settings::Style;
use crate::{Error, Session, Settings};

/// A longer first scan goes on at the next refresh.
const SCAN_BUDGET: Duration = Duration::from_millis(250);
/// A file that has ended in the middle of a line for this long is cut.
const LONGEST_WRITE_MS: i64 = 10_000;
/// Claude Code keeps this many of `COLUMNS` for its own margins.
const CLIENT_MARGIN: usize = 4;

pub fn main() -> ExitCode {
    hosted::survive_panics(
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
    let payload: Result<Value, String> = hosted::payload().map(|received| received.value);
    problem = problem.or_else(|| payload.as_ref().err().cloned());
    let payload = payload.unwrap_or_default();
    let settings = config::load(arguments.config.as_deref()).map_err(briefly);
    let their_command = arguments.beside();
    let theirs = their_command.as_deref().map(|command| Beside::start(command, &payload));
    let bad_setting = settings.as_ref().err().cloned();
    problem = bad_setting.clone().or(problem);
    let settings = settings.unwrap_or_default();
    let columns = std::env::var("COLUMNS").ok().and_then(|columns| columns.trim().parse::<usize>().ok());
    let room =
        columns.filter(|&columns| columns > 0).map(|columns| columns.saturating_sub(CLIENT_MARGIN).max(2));
    let look = arguments.appearance.look(&settings, room);
    let transcript = payload["transcript_path"].as_str().map(Path::new);
    let session = transcript.and_then(|transcript| reading(transcript, &settings, look.style, &mut problem));
    let status =
        session.as_ref().zip(transcript).map(|(session, transcript)| steady_status(session, transcript));
    if let Some(problem) = &problem {
        log::failure(problem);
    }
    if let Some(status) = &status {
        allowance::learn_if_due(status);
    }
    let notice = problem.map(|problem| format!("carrycost: {problem}"));
    let quota_per_dollar = quota::for_the_line(&payload, status.as_ref());
    let mut live = LiveFacts { notice, quota_per_dollar, ..client_facts(&payload) };
    live_facts::add_handoff(payload["session_id"].as_str(), status.as_ref(), &mut live);
    // With a setting that cannot be read, the plugin is told to do nothing.
    if let Some(status) = status.as_ref().filter(|_| bad_setting.is_none()) {
        live = live.with_autopilot(&Machine, status);
    }
    if let Some(theirs) = theirs {
        hosted::print(&theirs.output());
    }
    hosted::print(&(statusline::render(status.as_ref(), &live, look) + "\n"));
}

/// The status without the files that are cut only because a row is on its way, which would make the line flicker.
fn steady_status(session: &Session, transcript: &Path) -> Status {
    let is_at_rest = |child: &Option<&str>| {
        let stamp = files::stamp_at(child.map_or(transcript, Path::new));
        stamp.is_none_or(|stamp| super::now() - (stamp.modified / 1_000_000) as i64 > LONGEST_WRITE_MS)
    };
    Status { cut_files: session.cut_files().filter(is_at_rest).count() as u64, ..session.status() }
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
) -> Option<Session> {
    // Only the plain style shows money, so only it pays for finding the subagents' files.
    let extent = if style == Style::Plain { Extent::TOTALS } else { Extent::READING };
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
    if let Some(error) = &refreshed.unsaved {
        log::failure(error);
    }
    let hidden_by = match refreshed.unsaved {
        Some(error) if is_unfinished => Some(error.to_string()),
        _ if session.agent().is_none() && session.offset(None) > 0 => {
            Some(format!("the transcript holds no row of {}", Agent::listed("or")))
        }
        _ => None,
    };
    *problem = problem.take().or(hidden_by).or_else(|| refreshed.follower.problem());
    (!is_unfinished).then_some(refreshed.follower.session)
}

fn client_facts(payload: &Value) -> LiveFacts {
    let cache = &payload["prompt_cache"];
    let expiry = if cache["warm"] == false { Some(0.0) } else { cache["expires_at"].as_f64() };
    let quota = |window: &str| payload["rate_limits"][window]["used_percentage"].as_f64();
    LiveFacts {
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
        ..LiveFacts::default()
    }
}
