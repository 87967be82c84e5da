//! `carrycost audit`.

mod screen;

use super::output;
use super::usage::{self, Selection};
use crate::{Result, Settings};

const EXAMPLES: &str = "\
Examples:
  carrycost audit                        the last 30 days: where the money went, and what to change
  carrycost audit --details              each part opened, down to files, commands and single results
  carrycost audit --project . --since 7d this project's week
  carrycost audit ~/backup/projects      other transcripts, which are not stored";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Open each part, and give every change with its evidence
    #[arg(long, alias = "all")]
    details: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let Arguments { selection, details, json } = arguments;
    let mut question = selection.question()?;
    let is_usual = !json && !selection.has_dates() && selection.paths.is_empty();
    if is_usual {
        question.period.since = Some(question.today().plus(1 - usage::USUAL_DAYS));
    }
    let store = selection.store()?;
    let audit = store.audit(&question, settings)?;
    if audit.sessions == 0 && !json {
        return output::print(&usage::nothing(&store, &question, selection, is_usual)?);
    }
    let scope = usage::scope(&question, is_usual);
    output::show(&audit, *json, |audit| screen::describe(audit, &scope, *details, settings.statusline.ascii))
}
