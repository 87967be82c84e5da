//! `carrycost ledger`.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

use super::{ledger_run, output};
use crate::ledger::steps::{self, Check, MAX_REPORT_BYTES, Trend, TrendRun};
use crate::native::{files, workspace};
use crate::text::{counted, printable};
use crate::{Error, Result, Settings};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print JSON
    #[arg(long, global = true)]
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
            let check = steps::check(&read_report(&file)?);
            output::show(&check, json, |check| describe_check(&file, check))?;
            return Ok(ExitCode::from(if check.ok { 0 } else { 2 }));
        }
        Command::Estimate { files } => {
            let tokens = steps::estimate(characters(&files)?);
            output::show(&json!({ "tokens": tokens }), json, |_| format!("~{tokens} tokens [~estimate]"))?;
        }
        Command::Trend { dir: Some(folder) } => output::show(&trend_in(&folder)?, json, describe_trend)?,
        Command::Trend { dir: None } => {
            let project = workspace::project_of(&workspace::current_directory()?);
            let folder = Path::new(&project).join(settings()?.ledger.report_dir);
            output::show(&trend_in(&folder)?, json, describe_trend)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

pub fn read_report(path: &Path) -> Result<String> {
    let failed = files::failed("read", path);
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_REPORT_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(&failed)?;
    if bytes.len() > MAX_REPORT_BYTES {
        return Err(Error::Refused(format!(
            "{} is too large: a report may have 8 MB at most",
            path.display()
        )));
    }
    io::read_to_string(bytes.as_slice()).map_err(failed)
}

pub fn characters(paths: &[PathBuf]) -> Result<u64> {
    let count = |text: io::Result<String>, path: &Path| {
        Ok(text.map_err(files::failed("read", path))?.chars().count() as u64)
    };
    if paths.is_empty() {
        return count(io::read_to_string(io::stdin()), Path::new("standard input"));
    }
    paths.iter().map(|path| count(fs::read_to_string(path), path)).sum()
}

pub fn trend_in(folder: &Path) -> Result<Trend> {
    let failed = files::failed("list the reports in", folder);
    let mut reports = Vec::new();
    for entry in fs::read_dir(folder).map_err(&failed)? {
        let entry = entry.map_err(&failed)?;
        let path = entry.path();
        if path.is_file() && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md")) {
            let name = entry.file_name().to_string_lossy().into_owned();
            match read_report(&path) {
                Ok(text) => reports.extend(steps::inspect(&text).map(|report| (name, report))),
                Err(error) => output::warn(&format!("left out: {error}")),
            }
        }
    }
    Ok(steps::trend(&reports))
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
        return "There is no step report in this folder.".to_owned();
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
