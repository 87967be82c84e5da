//! `carrycost audit`.

mod apply;
mod screen;

pub use screen::describe;

use super::output;
use super::usage::{self, Selection};
use crate::native::audit::setup;
use crate::{Result, Settings};

const EXAMPLES: &str = "\
Examples:
  carrycost audit                        the last 30 days: where the money went, and what to change
  carrycost audit --details              each part opened, down to files, commands and single results
  carrycost audit apply                  make the settings that turn nothing off, after showing them
  carrycost audit --project . --since 7d this project's week
  carrycost audit ~/backup/projects      other transcripts, which are not stored";

#[derive(Default, clap::Args)]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    selection: Selection,
    /// Open each part, and give every change with its evidence
    #[arg(long)]
    details: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Make the changes that are settings. It shows them, asks, and keeps a backup
    Apply(apply::Apply),
    /// Take back the changes that `apply` made
    Undo(apply::Undo),
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    match &arguments.action {
        Some(Action::Apply(arguments)) => apply::apply(arguments, settings),
        Some(Action::Undo(arguments)) => apply::undo(arguments),
        None => report(arguments, settings),
    }
}

fn report(Arguments { selection, details, json, .. }: &Arguments, settings: &Settings) -> Result<()> {
    if crate::native::team::holds_exports(&selection.paths) {
        return super::team::audit(selection, *details, *json, settings);
    }
    let (question, is_usual) = (selection.report_question()?, selection.is_usual());
    let store = selection.store()?;
    let audit = setup::with(|setup| store.audit(&question, settings, setup))?;
    if audit.sessions == 0 && !json {
        return output::print(&usage::nothing(&store, &question, selection, is_usual, &audit.missing)?);
    }
    let scope = usage::scope(&question, is_usual);
    output::show(&audit, *json, |audit| describe(audit, &scope, *details, settings.statusline.ascii))?;
    let is_as_for_apply = is_usual && question.project.is_none();
    if *json || is_as_for_apply || !audit.findings.iter().any(|finding| finding.can_apply) {
        return Ok(());
    }
    output::print(&output::dim(
        "`audit apply` goes by all your own projects, in the last 30 days or from its `--since`.",
    ))
}
