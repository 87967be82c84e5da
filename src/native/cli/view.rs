//! `carrycost view`: the viewer, live, in the browser.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::output;
use super::usage::team;
use crate::native::follow::Extent;
use crate::native::follow::live::Live;
use crate::native::serve::{ServedTeam, Server};
use crate::native::team::holds_exports;
use crate::{Error, Result, Settings};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  carrycost view\n  carrycost view session.jsonl --port 7070 --no-open\n  carrycost view team/"
)]
pub struct Arguments {
    /// A transcript, a session's id, or a team's exports [default: this project's newest session, and then its
    /// successors]
    #[arg(value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Only this person's calls, in a team's exports
    #[arg(long, value_name = "NAME")]
    person: Option<String>,
    /// Listen on this port of 127.0.0.1 [default: a free one]
    #[arg(long)]
    port: Option<u16>,
    /// Print the address without opening a browser
    #[arg(long)]
    no_open: bool,
}

pub fn run(
    arguments: &Arguments,
    config: Option<&Path>,
    settings: impl Fn() -> Result<Settings>,
) -> Result<()> {
    let server = Server::bind(arguments.port.unwrap_or(0))?;
    let (paths, person) = (arguments.paths.clone(), arguments.person.clone());
    if holds_exports(&paths) {
        let mut team =
            ServedTeam { paths, person, settings: settings()?, on_read: team::warn_skipped, latest: None };
        team.refresh()?;
        announce(&server, arguments)?;
        return server.run_for_team(team);
    }
    if paths.len() > 1 || person.is_some() {
        return Err(Error::Refused(
            "--person and several files are for a team's exports, and found none".to_owned(),
        ));
    }
    let live = Live::new(paths.first().map(PathBuf::as_path), config, Extent::EVERYTHING)?;
    announce(&server, arguments)?;
    server.run(live)
}

fn announce(server: &Server, arguments: &Arguments) -> Result<()> {
    output::print(&server.url())?;
    if std::io::stdout().is_terminal() {
        output::print("Press Ctrl-C to stop.")?;
        if !arguments.no_open && open::that_detached(server.url()).is_err() {
            output::warn("found no browser to start; open the address yourself");
        }
    }
    Ok(())
}
