//! `carrycost report`: the viewer and one session, or the overview of many, in a single file.

use std::path::{Path, PathBuf};

use super::usage::{self, Filter};
use super::{output, scan};
use crate::host::Storage;
use crate::native::follow::{self, Extent, Pace};
use crate::native::serve::page::{self, NamedReport};
use crate::native::{discover, files, overview};
use crate::{Error, Result, Settings, text};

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
    /// Write the page to this file
    #[arg(short, long, value_name = "FILE", default_value = "report.html")]
    output: PathBuf,
    /// Replace paths, and the names of skills, MCP tools, projects and sessions
    #[arg(long)]
    redact: bool,
    /// Write the overview of many sessions
    #[arg(long)]
    overview: bool,
    #[command(flatten)]
    filter: Filter,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    check_target(&arguments.output, settings)?;
    if arguments.overview {
        write_overview(arguments, settings)?;
    } else {
        write_session(arguments, settings)?;
    }
    let note = if arguments.redact {
        "with neutral names for paths"
    } else {
        "which names your files; --redact hides them"
    };
    output::print(&text::printable(&format!("Wrote {}, {note}", arguments.output.display())))
}

fn write_session(Arguments { file, output, redact, .. }: &Arguments, settings: &Settings) -> Result<()> {
    let file = discover::given_or_newest(file.as_deref())?;
    let report = scan::read(&file, settings, Extent::History)?.into_report();
    let sessions = [if *redact {
        NamedReport::new(REDACTED_NAME.to_owned(), report.redacted())
    } else {
        NamedReport::new(page::name_of(&file), report.without_commands())
    }];
    files::replace_with(output, &|out| page::report(&sessions, out))
}

fn write_overview(
    Arguments { file, output, redact, filter, .. }: &Arguments,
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
    files::replace_with(output, &|out| page::overview(&overview, out))
}

/// Goes by content, so that a transcript is safe under any link or spelling, and so is every other one.
fn check_target(target: &Path, settings: &Settings) -> Result<()> {
    let Ok(existing) = target.metadata() else { return Ok(()) };
    let is_transcript = || {
        let mut follower = follow::follower_of(target, settings, Extent::Reading);
        let _ = follow::refresh(&mut follower, Pace::default());
        // An agent's database is no one session, and holds them all.
        follower.session.any_agent().is_some() || matches!(follower.source().storage, Storage::Unreadable(_))
    };
    let obstacle = if !existing.is_file() {
        "is not a regular file"
    } else if is_transcript() {
        "is a transcript"
    } else {
        return Ok(());
    };
    Err(Error::Refused(format!("{} {obstacle}; give -o another name, such as report.html", target.display())))
}
