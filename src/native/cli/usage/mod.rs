//! `carrycost usage`.

mod csv;
mod export;
mod forget;
mod selection;
mod table;

use std::path::PathBuf;

pub(super) use selection::{Filter, Selection, caught_up};
pub(super) use table::{nothing, scope};

use super::output;
use crate::host::Source;
use crate::native::machine::Machine;
use crate::native::store::HistoryStore;
use crate::native::{budgets, discover, log, quota};
use crate::query::Key;
use crate::{Result, Settings};

/// What a table shows when no date is given.
pub(super) const USUAL_DAYS: i64 = 30;

const EXAMPLES: &str = "\
Examples:
  carrycost usage                                  the last 30 days, day by day
  carrycost usage --by month --since all           every month, also after the transcripts are gone
  carrycost usage --by branch --project .          this project's branches
  carrycost usage --by session --since today       today's sessions, with today's cost only
  carrycost usage --by week,model --csv            for a spreadsheet
  carrycost usage ~/backup/projects --since all    other transcripts, which are not stored";

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
    /// Sum by one or more of: day, week, month, project, branch, model, agent, session, thread, card
    #[arg(long, value_name = "KEY[,KEY]", value_delimiter = ',', value_parser = key_named, default_value = "day")]
    by: Vec<Key>,
    #[command(flatten)]
    selection: Selection,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Write one row for each call to a Parquet or CSV file, for a team's SQL engine
    Export(export::Arguments),
    /// Remove a project, a session or all before a date from the history
    Forget(forget::Arguments),
    /// Store what is new, and say nothing. The hook runs this in the background
    #[command(hide = true)]
    CatchUp {
        /// A transcript that may lie outside the agents' folders
        transcript: Option<PathBuf>,
    },
}

fn key_named(word: &str) -> std::result::Result<Key, String> {
    let keys = || Vec::from_iter(Key::ALL.iter().map(|key| key.name())).join(", ");
    Key::named(word).ok_or_else(|| format!("expected one of {}", keys()))
}

pub fn run(arguments: Arguments, settings: impl Fn() -> Result<Settings>) -> Result<()> {
    match arguments.action {
        Some(Action::Export(arguments)) => export::run(&arguments, &settings()?),
        Some(Action::Forget(arguments)) => forget::run(&arguments, &settings()?),
        Some(Action::CatchUp { transcript }) => catch_up(transcript, settings),
        None => report(&arguments, &settings()?),
    }
}

fn report(Arguments { by, selection, json, csv, .. }: &Arguments, settings: &Settings) -> Result<()> {
    let mut question = selection.question()?;
    question.by = by.clone();
    let is_usual = !json && !csv && !selection.has_dates();
    if is_usual {
        question.keep_last(USUAL_DAYS);
    }
    let store = selection.store()?;
    let report = store.usage(&question, settings)?;
    match (json, csv) {
        (true, _) => output::show(&report, true, |_| String::new()),
        (_, true) => output::print(&csv::of(&report)),
        _ if report.rows.is_empty() => {
            output::print(&table::nothing(&store, &question, selection, is_usual)?)
        }
        _ => output::print(&table::describe(&report, &question, is_usual, settings.statusline.ascii)),
    }
}

fn catch_up(transcript: Option<PathBuf>, settings: impl Fn() -> Result<Settings>) -> Result<()> {
    let mut catalogue = discover::catalogue()?;
    transcript.into_iter().for_each(|path| catalogue.add(Source::lines(path), &Machine));
    let mut store = HistoryStore::open()?;
    let mut skipped = store.catch_up(&catalogue)?;
    // The hooks and the statusline read what these two leave in the cache.
    let settings = settings().inspect_err(log::failure).unwrap_or_default();
    budgets::summed(&store, &settings)?;
    quota::windows(&store, &settings, &mut skipped)?;
    skipped.iter().for_each(log::failure);
    Ok(())
}
