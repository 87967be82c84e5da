//! `carrycost ledger`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

use super::{ledger_run, output};
use crate::base::text::{count, counted, printable};
use crate::ledger::steps::{self, Check, Review, Trend, TrendRun};
use crate::native::project::workspace;
use crate::native::steps::{Ledgers, reports};
use crate::{Error, Result, Settings};

const HELP: &str = "\
Use this when you or an agent try out a command or skill. The report, in Markdown, has a row for each step: how it \
went, and an estimate of the tokens that it newly read (fresh) and used again (cached).

Example:
  carrycost ledger start \"the checkout command\"
  carrycost ledger step \"pay by card\" --outcome PASS --fresh-chars 2400
  carrycost ledger step refund --outcome FAIL --finding \"The amount is rounded twice\"
  carrycost ledger finalize";

const FIGURES_EXPLAINED: &str = "\
Fresh tokens were newly read or written, and cached ones used again.
Both are estimates, not a bill. A row that lacks them is unknown, and in no sum.";

/// The terminal shows this many of a report's errors and warnings.
const MOST_SHOWN: usize = 50;

#[derive(clap::Args)]
#[command(after_help = HELP)]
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
    /// Check any report and add up its steps; exits with 2 if it has an error
    Check {
        /// The report
        file: PathBuf,
    },
    /// Estimate the tokens in files or standard input, to the nearest 100
    Estimate {
        /// Text files, counted together [default: standard input]
        files: Vec<PathBuf>,
    },
    /// Show how much of their context the runs reused, by estimate
    Trend {
        /// The folder of reports [default: the project's, usually docs/dogfood]
        dir: Option<PathBuf>,
    },
}

pub fn run(arguments: Arguments, settings: impl Fn() -> Result<Settings>) -> Result<ExitCode> {
    let json = arguments.json;
    match arguments.command {
        Command::Run(action) => return ledger_run::run(action, &settings()?, json),
        Command::Check { file } => {
            let text = reports::read(&file)?;
            let review = steps::review(&text);
            output::show(&review, json, |review| describe_review(&file, &text, review))?;
            return Ok(ExitCode::from(if review.check.ok { 0 } else { 2 }));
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

fn describe_review(file: &Path, text: &str, review: &Review) -> String {
    let Review { check, warnings, error_count, warning_count, .. } = review;
    let mut lines = Vec::new();
    for (faults, label) in [(&check.errors, ""), (warnings, "warning: ")] {
        let mut faults = Vec::from_iter(faults);
        faults.sort_by_key(|fault| fault.line);
        lines.extend(faults.iter().map(|fault| {
            printable(&format!("{}:{}: {label}{}: {}", file.display(), fault.line, fault.code, fault.message))
        }));
    }
    lines.truncate(MOST_SHOWN);
    let unshown = error_count + warning_count - lines.len();
    lines.extend((unshown > 0).then(|| format!("and {unshown} more; --json lists up to 100 of each kind")));
    let verdict = if check.ok { "Valid".to_owned() } else { counted(*error_count as u64, "error") };
    lines.push(format!("{}. {}", output::bold(&verdict), describe_figures(check)));
    if !check.ok {
        lines.push(remedy_for(text).to_owned());
    } else if *warning_count > 0 {
        lines.push(format!("It has {}, which you may leave.", counted(*warning_count as u64, "warning")));
    }
    lines.extend((check.ok && check.rows > 0).then(|| output::dim(FIGURES_EXPLAINED)));
    lines.join("\n")
}

/// What to do about a text with errors, which may all have one cause.
fn remedy_for(text: &str) -> &'static str {
    if text.trim().is_empty() {
        "The file is empty. `carrycost ledger start` begins a report."
    } else if text.contains("\x1b[") {
        "The file holds a terminal's colour codes. Save it as plain text, and check it again."
    } else if !steps::is_report(text) {
        "This does not look like a step report. `carrycost ledger start` begins one."
    } else {
        "Correct the report at the lines named, and check it again."
    }
}

fn describe_figures(check: &Check) -> String {
    format!(
        "{}, {} unknown: {} fresh, {} cached, {} reused [~estimate]",
        counted(check.rows as u64, "row"),
        count(check.unknown_rows as u64),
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
            count(run.unknown_rows as u64),
        ]
    };
    let headings = ["Started", "Report", ">Fresh", ">Cached", ">Reused", ">Unknown rows"];
    let table = output::table(headings, trend.runs.iter().map(row));
    format!("{}\n\n{table}\n\n{}", output::bold(&trend.label), output::dim(FIGURES_EXPLAINED))
}
