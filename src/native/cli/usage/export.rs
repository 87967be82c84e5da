//! `carrycost usage export`.

use std::path::PathBuf;

use super::selection::Selection;
use crate::base::text::{counted, printable};
use crate::native::cli::{output, scan};
use crate::native::export::Export;
use crate::{Result, Settings};

const MAX_LABEL_CHARACTERS: usize = 100;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  carrycost usage export team/ann-laptop.parquet --label ann")]
pub struct Arguments {
    /// The file to write, or an earlier export to replace. Its name ends in .parquet or .csv
    file: PathBuf,
    /// Whose calls they are, for a team's report by person
    #[arg(long, value_name = "NAME", value_parser = label)]
    label: Option<String>,
    /// Leave out projects, branches and pull requests, hash the sessions' ids, and number the models that have no list price
    #[arg(long)]
    redact: bool,
    /// Add the sessions' titles, which are conversation text
    #[arg(long, conflicts_with = "redact")]
    titles: bool,
    #[command(flatten)]
    selection: Selection,
}

fn label(given: &str) -> std::result::Result<String, String> {
    let is_name = (1..=MAX_LABEL_CHARACTERS).contains(&given.trim().chars().count());
    is_name.then(|| given.trim().to_owned()).ok_or(format!("expected 1 to {MAX_LABEL_CHARACTERS} characters"))
}

pub fn run(
    Arguments { file, label, redact, titles, selection }: &Arguments,
    settings: &Settings,
) -> Result<()> {
    let (mut export, question) = (Export::to(file)?, selection.question()?);
    (export.label, export.is_redacted, export.has_titles) = (label.as_deref(), *redact, *titles);
    let store = selection.store()?;
    let count = export.write(&store, &question, settings)?;
    scan::warn_missing(&store.usage(&question, settings)?.missing);
    let holds = match (count, redact, titles) {
        (0, ..) => "It has only the columns; `carrycost usage --since all` shows what the history holds.",
        (_, true, _) => "It names no project, branch, pull request, session or private model.",
        (_, _, true) => "It names your projects and branches, and has the sessions' titles.",
        _ => "It names your projects and branches, which --redact leaves out.",
    };
    let unlabelled =
        if label.is_none() && count > 0 { "\nFor a report by person, add --label NAME." } else { "" };
    let name = printable(&file.display().to_string());
    output::print(&format!(
        "Wrote {} to {name}, which only you can read.\n{holds}{unlabelled}",
        counted(count, "call")
    ))
}
