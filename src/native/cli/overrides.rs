//! `carrycost include` and `carrycost exclude`.

use std::path::{Path, PathBuf};

use super::{output, scan};
use crate::native::follow::Extent;
use crate::native::{discover, workspace};
use crate::project::{Choice, SKILL_PREFIX, path};
use crate::{Result, Session, Settings, text};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  carrycost exclude tests/fixtures\n  carrycost include .env.example skill:review\n  \
    carrycost exclude --reset tests/fixtures"
)]
pub struct Arguments {
    /// Files, folders, or skills as `skill:NAME`
    #[arg(required = true)]
    paths: Vec<String>,
    /// Forget your choice for these paths, so that the usual rules apply
    #[arg(long)]
    reset: bool,
    /// Change the project of this transcript [default: the project that you are in]
    #[arg(long, value_name = "FILE")]
    session: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, choice: Choice, settings: &Settings) -> Result<()> {
    let here = workspace::current_directory()?;
    let own_project = workspace::project_of(&here);
    let session = match &arguments.session {
        Some(file) => Some(scan::read(file, settings, Extent::Reading)?),
        None => discover::newest_of(&own_project)?
            .and_then(|file| scan::read(&file, settings, Extent::Reading).ok()),
    };
    let project = session.as_ref().and_then(Session::project).unwrap_or(&own_project);
    let start = if project == own_project { &here } else { project };
    let in_view = session.as_ref().map(|session| session.buckets().files).unwrap_or_default();
    let choice = Some(choice).filter(|_| !arguments.reset);
    let mut lines = Vec::new();
    workspace::change_overrides(project, |overrides| {
        for given in &arguments.paths {
            let place =
                if given.starts_with(SKILL_PREFIX) { given.clone() } else { path::canonical(given, start) };
            let held: Vec<&str> = in_view.iter().filter_map(|file| path::below(&file.path, &place)).collect();
            if Path::new(&place).is_dir() || given.ends_with('/') || held.iter().any(|rest| !rest.is_empty())
            {
                overrides.choose_folder(&place, choice);
            } else {
                overrides.choose_file(&place, choice, in_view.iter().map(|file| file.path.as_str()));
            }
            let verb = match choice {
                Some(Choice::Include) => "Included",
                Some(Choice::Exclude) => "Excluded",
                None => "Reset",
            };
            let unseen = if held.is_empty() && !Path::new(&place).exists() {
                ", which does not exist yet"
            } else {
                ""
            };
            lines.push(text::printable(&format!("{verb} {place}{unseen}")));
        }
    })?;
    output::print(&lines.join("\n"))
}
