//! `carrycost usage`.

mod answer;
mod csv;
mod export;
mod forget;
mod limit;
mod selection;
mod table;
pub(super) mod team;

use std::process::ExitCode;

use answer::Answer;
use limit::Verdict;
pub(super) use selection::{Filter, Selection, agent_named, caught_up, scope};
pub(super) use table::{nothing, unmatched_filter};

use super::{output, scan};
use crate::host::Source;
use crate::native::follow::discover;
use crate::native::fs::machine::Machine;
use crate::native::fs::{log, notice};
use crate::native::process::background::Job;
use crate::native::quota::{self, budgets};
use crate::native::store::{HistoryStore, UsageQuestion};
use crate::present::markdown;
use crate::query::Key;
use crate::{Result, Settings};

/// What a report covers when no date is given.
pub(super) const USUAL_DAYS: i64 = 30;

const EXAMPLES: &str = "\
Examples:
  carrycost usage                                  the last 30 days, day by day
  carrycost usage --by month --since all           every month, also after the transcripts are gone
  carrycost usage --by branch --project .          this project's branches
  carrycost usage --by session --since today       today's sessions, with today's cost only
  carrycost usage --by week,model --csv            for a spreadsheet
  carrycost usage ~/backup/projects                other transcripts, which are not stored
  carrycost usage run.json --fail-over 5           a headless run's saved output, against a limit";

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
    /// Sum by one or more of: day, week, month, project, branch, pr, model, agent, session, thread, card, person
    #[arg(long, value_name = "KEY[,KEY]", value_delimiter = ',', value_parser = key_named, default_value = "day")]
    #[arg(default_value_if("markdown", "true", "model"))]
    by: Vec<Key>,
    #[command(flatten)]
    selection: Selection,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Print a short summary for a job's page or a pull request, by model unless --by says otherwise
    #[arg(long, conflicts_with_all = ["json", "csv"])]
    markdown: bool,
    /// Exit with 3 if the cost is above this sum, or cannot be known
    #[arg(long, value_name = "DOLLARS", value_parser = limit::dollars, allow_negative_numbers = true)]
    fail_over: Option<f64>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Write one row for each call to a Parquet or CSV file, for a team's SQL engine
    Export(export::Arguments),
    /// Remove a project, a session or all before a date from the history
    Forget(forget::Arguments),
    /// Store what is new, and say nothing. The hook runs this in the background
    #[command(hide = true)]
    CatchUp,
}

impl Arguments {
    /// Whether nobody sees what the command prints.
    pub fn is_in_background(&self) -> bool {
        matches!(self.action, Some(Action::CatchUp))
    }
}

fn key_named(word: &str) -> std::result::Result<Key, String> {
    let keys = || Vec::from_iter(Key::ALL.iter().map(|key| key.name())).join(", ");
    Key::named(word).ok_or_else(|| format!("expected one of {}", keys()))
}

pub fn run(arguments: Arguments, settings: impl Fn() -> Result<Settings>) -> Result<ExitCode> {
    match arguments.action {
        Some(Action::Export(arguments)) => export::run(&arguments, &settings()?)?,
        Some(Action::Forget(arguments)) => forget::run(&arguments, &settings()?)?,
        Some(Action::CatchUp) => Job::CatchUp.work(|transcripts| {
            catch_up(transcripts, &settings).inspect_err(|error| {
                notice::leave(&format!("The history was not brought up to date: {error}."))
            })
        })?,
        None => return Ok(report(&arguments, &settings()?)?.map_or(ExitCode::SUCCESS, |it| it.tell())),
    }
    Ok(ExitCode::SUCCESS)
}

/// Prints the report, and returns how it stands to the limit, if there is one.
fn report(arguments: &Arguments, settings: &Settings) -> Result<Option<Verdict>> {
    let Arguments { by, selection, json, csv, markdown, fail_over, .. } = arguments;
    let question = UsageQuestion { by: by.clone(), ..selection.report_question()? };
    let answer = match (Answer::to(&question, selection, settings), fail_over) {
        (Err(error), Some(limit)) => return unreadable(&error.to_string(), *limit, *markdown).map(Some),
        (answer, _) => answer?,
    };
    let verdict = fail_over.map(|limit| match answer.doubt {
        Some(why) => Verdict::unknown(limit, why),
        None => Verdict::on(&answer.report, limit),
    });
    if *csv {
        scan::warn_missing(&answer.report.missing);
        output::print(&csv::of(&answer.report))?;
    } else if *markdown {
        output::print(&summary(answer, verdict.as_ref()))?;
    } else {
        output::show(&answer.report, *json, |report| {
            answer.nothing.unwrap_or_else(|| (answer.draw)(report))
        })?;
    }
    Ok(verdict)
}

fn unreadable(problem: &str, limit: f64, is_markdown: bool) -> Result<Verdict> {
    let verdict = Verdict::unknown(limit, "the input could not be read");
    output::warn(problem);
    if is_markdown {
        output::print(&markdown::failure(&verdict.words, problem))?;
    }
    Ok(verdict)
}

fn summary(Answer { report, scope, notes, .. }: Answer, verdict: Option<&Verdict>) -> String {
    let report = markdown::quoted(report);
    let (names, notes) = (table::row_names(&report), notes(&report));
    let verdict = verdict.map(|verdict| verdict.words.clone());
    markdown::usage(&report, &markdown::Words { scope, names, verdict, notes })
}

fn catch_up(transcripts: Vec<String>, settings: impl Fn() -> Result<Settings>) -> Result<()> {
    let mut catalogue = discover::catalogue()?;
    for path in transcripts {
        catalogue.add(Source::lines(path), &Machine);
    }
    let mut store = HistoryStore::own()?;
    let mut skipped = store.catch_up(&catalogue)?;
    // The hooks and the statusline read what these two leave in the cache.
    let settings = settings().inspect_err(log::failure).unwrap_or_default();
    budgets::summed(&store, &settings)?;
    quota::windows(&store, &settings, &mut skipped)?;
    skipped.iter().for_each(log::failure);
    Ok(())
}
