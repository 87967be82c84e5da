//! `carrycost audit`.

mod apply;
mod comparison;
mod heading;
mod screen;

pub use screen::describe;

use super::output;
use super::usage::{self, Selection, team};
use crate::native::audit::setup;
use crate::native::team::holds_exports;
use crate::{Result, Settings};

const EXAMPLES: &str = "\
Examples:
  carrycost audit                        the last 30 days: where the money went, and what to change
  carrycost audit --compare --period \"last week\"
                                         what changed from the week before, and why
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
    /// Show what changed from the period before, and why
    #[arg(long, conflicts_with = "details")]
    compare: bool,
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

fn report(
    Arguments { selection, details, compare, json, .. }: &Arguments,
    settings: &Settings,
) -> Result<()> {
    if holds_exports(&selection.paths) {
        return team::audit(selection, *json, settings, |audit, scope| match compare {
            true => comparison::describe(audit, scope),
            false => describe(audit, scope, *details, settings.statusline.ascii),
        });
    }
    let (question, is_usual) = (selection.report_question()?, selection.is_usual());
    let store = selection.store()?;
    let audit = setup::with(|setup| store.audit(&question, settings, setup))?;
    let had_calls = audit.comparison.as_ref().is_some_and(|comparison| comparison.earlier.calls > 0);
    if audit.sessions == 0 && !json && !(*compare && had_calls) {
        return output::print(&usage::nothing(&store, &question, selection, is_usual, &audit.missing)?);
    }
    let scope = usage::scope(&question, is_usual);
    if *compare {
        return output::show(&audit, *json, |audit| comparison::describe(audit, &scope));
    }
    output::show(&audit, *json, |audit| describe(audit, &scope, *details, settings.statusline.ascii))?;
    let is_as_for_apply = is_usual && question.project.is_none() && question.only.given().is_empty();
    if *json || is_as_for_apply || !audit.findings.iter().any(|finding| finding.can_apply) {
        return Ok(());
    }
    output::print(&output::dim(
        "`audit apply` goes by all your own projects, in the last 30 days or its own `--period`.",
    ))
}
