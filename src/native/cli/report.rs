//! `carrycost report`: the viewer and one session, or the overview of many, in a single file.

use std::io;
use std::path::{Path, PathBuf};

use super::usage::{self, Filter};
use super::{output, scan};
use crate::base::text;
use crate::native::audit::overview;
use crate::native::follow::{Extent, discover};
use crate::native::fs::files;
use crate::native::output::output_file::{OutputFile, OutputKind};
use crate::native::serve::page::{self, NamedReport};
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
  carrycost report --overview --project . --since 7d      this project's week";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_group("Filter", |group| group.requires("overview")))]
pub struct Arguments {
    /// A transcript, or a session's id; with --overview, a folder of transcripts [default: this project's newest
    /// session, or the history]
    file: Option<PathBuf>,
    /// Write the page to this file, which may replace an earlier report
    #[arg(short, long, value_name = "FILE", default_value = "report.html")]
    output: PathBuf,
    /// Replace paths, and the names of skills, MCP tools, projects, sessions and models that have no list price
    #[arg(long)]
    redact: bool,
    /// Write the overview of many sessions
    #[arg(long)]
    overview: bool,
    #[command(flatten)]
    filter: Filter,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let page = OutputFile::named(&arguments.output, &REPORT)?;
    if arguments.overview {
        write_overview(arguments, &page, settings)?;
    } else {
        write_session(arguments, &page, settings)?;
    }
    let note = if arguments.redact {
        "with neutral names for paths and private models"
    } else {
        "which names your files; --redact hides them"
    };
    output::print(&text::printable(&format!("Wrote {}, {note}", arguments.output.display())))
}

fn write_session(
    Arguments { file, redact, .. }: &Arguments,
    output: &OutputFile,
    settings: &Settings,
) -> Result<()> {
    let file = discover::given_or_newest(file.as_deref())?;
    let report = scan::read(&file, settings, Extent::HISTORY)?.into_report();
    let sessions = [if *redact {
        NamedReport::new(REDACTED_NAME.to_owned(), report.redacted())
    } else {
        NamedReport::new(page::name_of(&file), report.without_commands())
    }];
    output.write(|mut out| page::report(&sessions, &mut out).map_err(output.failed()))
}

fn write_overview(
    Arguments { file, redact, filter, .. }: &Arguments,
    output: &OutputFile,
    settings: &Settings,
) -> Result<()> {
    let mut question = filter.question()?;
    if !filter.has_dates() && file.is_none() {
        question.keep_last(usage::USUAL_DAYS);
    }
    let store = usage::caught_up(file.as_slice())?;
    let overview = overview::shared(&store, &store.query(&question)?, &question.zone, settings)?;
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
