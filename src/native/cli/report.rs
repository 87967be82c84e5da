//! `carrycost report`: the viewer and one session in a single file.

use std::path::{Path, PathBuf};

use super::{output, scan};
use crate::host::Storage;
use crate::native::follow::{self, Extent, Pace};
use crate::native::serve::page::{self, NamedReport};
use crate::native::{discover, files};
use crate::{Error, Result, Settings, text};

const REDACTED_NAME: &str = "session";

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  carrycost report\n  carrycost report session.jsonl -o shared.html --redact"
)]
pub struct Arguments {
    /// A transcript, or a session's id [default: this project's newest session]
    file: Option<PathBuf>,
    /// Write the page to this file
    #[arg(short, long, value_name = "FILE", default_value = "report.html")]
    output: PathBuf,
    /// Replace paths, and the names of skills, MCP tools, the project and the session
    #[arg(long)]
    redact: bool,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let file = discover::given_or_newest(arguments.file.as_deref())?;
    check_target(&arguments.output, settings)?;
    let report = scan::read(&file, settings, Extent::Everything)?.report();
    let (session, note) = if arguments.redact {
        (NamedReport::new(REDACTED_NAME.to_owned(), report.redacted()), "with neutral names for paths")
    } else {
        (
            NamedReport::new(page::name_of(&file), report.without_commands()),
            "which names your files; --redact hides them",
        )
    };
    files::replace(&arguments.output, page::report(&[session]).as_bytes())?;
    output::print(&text::printable(&format!("Wrote {}, {note}", arguments.output.display())))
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
