//! `carrycost report`: the viewer and one session, or the overview of many, in a single file.

use std::io;
use std::path::{Path, PathBuf};

use super::usage::{self, Filter, team};
use super::{output, scan};
use crate::base::text;
use crate::native::audit::overview;
use crate::native::follow::{Extent, discover};
use crate::native::fs::files;
use crate::native::fs::machine::Machine;
use crate::native::output::output_file::{OutputFile, OutputKind};
use crate::native::serve::page::{self, NamedReport};
use crate::native::team::{Detail, holds_exports};
use crate::present::session_autopilot::receipts_on;
use crate::report::Report;
use crate::{Error, Result, Settings};

const REPORT: OutputKind = OutputKind {
    name: "report",
    is_earlier_one: is_report,
    advice: "give -o another name, such as costs.html",
};
/// A saved page's data begins within this many bytes, even if the whole viewer comes first.
const VIEWER_BYTES: u64 = 4 << 20;
const REDACTED_NAME: &str = "session";
const EXAMPLES: &str = "\
Examples:
  carrycost report                                        this project's newest session
  carrycost report session.jsonl -o shared.html --redact  one session, with neutral names
  carrycost report --overview --redact                    all sessions of the last 30 days
  carrycost report --overview --project . --since 7d      this project's week
  carrycost report team/ --period 2026-07                 a team's month, from a folder of exports";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A transcript, a session's id, or a team's exports; with --overview, folders of transcripts [default: this
    /// project's newest session, or the history]
    #[arg(value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Write the page to this file, which may replace an earlier report
    #[arg(short, long, value_name = "FILE", default_value = "report.html")]
    output: PathBuf,
    /// Replace paths, and the names of skills, MCP tools, projects, branches, pull requests, people, sessions and
    /// models that have no list price
    #[arg(long)]
    redact: bool,
    /// Write the overview of many sessions
    #[arg(long)]
    overview: bool,
    #[command(flatten)]
    filter: Option<Filter>,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let page = OutputFile::named(&arguments.output, &REPORT)?;
    let is_team = holds_exports(&arguments.paths);
    if arguments.overview || is_team {
        write_overview(arguments, is_team, &page, settings)?;
    } else if arguments.filter.is_some() || arguments.paths.len() > 1 {
        return Err(Error::Refused("dates, filters and several files need --overview".to_owned()));
    } else {
        write_session(arguments, &page, settings)?;
    }
    let note = if arguments.redact && (arguments.overview || is_team) {
        "with neutral names for projects, branches, pull requests, people, paths and private models"
    } else if arguments.redact {
        "with neutral names for paths and private models"
    } else if is_team {
        "which names the team's people, projects, branches and pull requests; --redact hides them"
    } else if arguments.overview {
        "which names your projects, branches, pull requests and files; --redact hides them"
    } else {
        "which names your files; --redact hides them"
    };
    output::print(&text::printable(&format!("Wrote {}, {note}", arguments.output.display())))
}

fn write_session(
    Arguments { paths, redact, .. }: &Arguments,
    output: &OutputFile,
    settings: &Settings,
) -> Result<()> {
    let file = discover::given_or_newest(paths.first().map(PathBuf::as_path))?;
    let session = scan::read(&file, settings, Extent::HISTORY)?;
    let report = Report { receipts: receipts_on(&Machine, &session), ..session.into_report() };
    let sessions = [if *redact {
        NamedReport::new(REDACTED_NAME.to_owned(), report.redacted())
    } else {
        NamedReport::new(page::name_of(&file), report.without_commands())
    }];
    output.write(|mut out| page::report(&sessions, &mut out).map_err(output.failed()))
}

fn write_overview(
    Arguments { paths, redact, filter, .. }: &Arguments,
    is_team: bool,
    output: &OutputFile,
    settings: &Settings,
) -> Result<()> {
    let unfiltered = Filter::default();
    let filter = filter.as_ref().unwrap_or(&unfiltered);
    let mut question = filter.question()?;
    if !filter.has_dates() && paths.is_empty() {
        question.keep_last(usage::USUAL_DAYS);
    }
    let overview = if is_team {
        let team = team::read(paths, &question, filter.has_zone(), Detail::Parts)?;
        team.overview(&team.query(&question)?, &question.zone, settings, false)
    } else {
        let store = usage::caught_up(paths)?;
        overview::shared(&store, paths.is_empty(), &store.query(&question)?, &question.zone, settings)?
    };
    if overview.sessions.is_empty() {
        return Err(Error::Refused("found no call to report; `--since all` takes every day".to_owned()));
    }
    let overview = if *redact { overview.redacted() } else { overview.without_commands() };
    output.write(|mut out| page::overview(&overview, &mut out).map_err(output.failed()))
}

fn is_report(file: &Path) -> io::Result<bool> {
    let start = files::read_start(file, VIEWER_BYTES)?;
    Ok(start.starts_with(b"<!doctype html>")
        && memchr::memmem::find(&start, br#"id="carrycost-data">{"mode":"#).is_some())
}
