//! `carrycost include` and `carrycost exclude`.

use std::path::PathBuf;

use super::{output, scan};
use crate::base::text;
use crate::native::project::{choices, workspace};
use crate::project::Choice;
use crate::{Result, Session, Settings};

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
    let session = scan::read_if_any(arguments.session.as_deref(), &own_project, settings)?;
    let named = session.as_ref().filter(|_| arguments.session.is_some());
    let project = named.and_then(Session::project).unwrap_or(&own_project);
    let start = if project == own_project { &here } else { project };
    let choice = Some(choice).filter(|_| !arguments.reset);
    let verb = match choice {
        Some(Choice::Include) => "Included",
        Some(Choice::Exclude) => "Excluded",
        None => "Reset",
    };
    let chosen = choices::save(project, start, session.as_ref(), &arguments.paths, choice)?;
    let lines = chosen.iter().map(|chosen| {
        let unseen = if chosen.is_missing { ", which does not exist yet" } else { "" };
        text::printable(&format!("{verb} {}{unseen}", chosen.place))
    });
    output::print(&lines.collect::<Vec<_>>().join("\n"))
}
