//! `carrycost ledger`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

use super::{ledger_run, output};
use crate::ledger::steps::{self, Check, Trend, TrendRun};
use crate::native::steps::{Ledgers, reports};
use crate::native::workspace;
use crate::text::{counted, printable};
use crate::{Error, Result, Settings};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print JSON
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Run(ledger_run::Action),
    /// Validate a report and recompute its figures; exits with 2 if it breaks a rule
    Check {
        /// The report
        file: PathBuf,
    },
    /// Estimate the tokens in files or standard input, to the nearest 100
    Estimate {
        /// Text files, counted together [default: standard input]
        files: Vec<PathBuf>,
    },
    /// Show the estimated reuse share across runs
    Trend {
        /// The folder of reports [default: the project's]
        dir: Option<PathBuf>,
    },
}

pub fn run(arguments: Arguments, settings: impl Fn() -> Result<Settings>) -> Result<ExitCode> {
    let json = arguments.json;
    match arguments.command {
        Command::Run(action) => return ledger_run::run(action, &settings()?, json),
        Command::Check { file } => {
            let check = steps::check(&reports::read(&file)?);
            output::show(&check, json, |check| describe_check(&file, check))?;
            return Ok(ExitCode::from(if check.ok { 0 } else { 2 }));
        }
        Command::Estimate { files } => {
            let tokens = steps::estimate(reports::characters(&files)?);
            output::show(&json!({ "tokens": tokens }), json, |_| format!("~{tokens} tokens [~estimate]"))?;
        }
        Command::Trend { dir: Some(folder) } => {
            output::show(&reports::trend_in(&folder, warn_left_out)?, json, describe_trend)?
        }
        Command::Trend { dir: None } => {
            let project = workspace::project_of(&workspace::current_directory()?);
            let trend = Ledgers { project: &project, settings: &settings()? }.trend(warn_left_out)?;
            output::show(&trend, json, describe_trend)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn warn_left_out(error: Error) {
    output::warn(&format!("left out: {error}"));
}

fn estimated(figure: Option<impl std::fmt::Display>, unit: &str) -> String {
    figure.map_or_else(|| "n/a".to_owned(), |figure| format!("~{figure}{unit}"))
}

fn describe_check(file: &Path, check: &Check) -> String {
    let mut errors: Vec<_> = check.errors.iter().collect();
    errors.sort_by_key(|error| error.line);
    let place = file.display();
    let lines =
        errors.iter().map(|error| format!("{place}:{}: {}: {}", error.line, error.code, error.message));
    let verdict = if check.ok { "Valid".to_owned() } else { counted(errors.len() as u64, "error") };
    format!(
        "{}{}. {}, {} unknown: {} fresh, {} cached, {} reused [~estimate]",
        lines.map(|line| printable(&line) + "\n").collect::<String>(),
        output::bold(&verdict),
        counted(check.rows as u64, "row"),
        check.unknown_rows,
        estimated(check.fresh, ""),
        estimated(check.cached, ""),
        estimated(check.share, "%"),
    )
}

fn describe_trend(trend: &Trend) -> String {
    if trend.runs.is_empty() {
        return "Found no step report. `carrycost ledger start` begins one.".to_owned();
    }
    let row = |run: &TrendRun| {
        [
            output::local_time(run.started_at),
            run.name.clone(),
            estimated(run.fresh, ""),
            estimated(run.cached, ""),
            estimated(run.share, "%"),
            run.unknown_rows.to_string(),
        ]
    };
    let headings = ["Started", "Report", ">Fresh", ">Cached", ">Reused", ">Unknown rows"];
    format!("{}\n\n{}", output::bold(&trend.label), output::table(headings, trend.runs.iter().map(row)))
}
