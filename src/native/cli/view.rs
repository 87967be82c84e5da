//! `carrycost view`: the viewer, live, in the browser.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::output;
use crate::Result;
use crate::native::follow::Extent;
use crate::native::follow::live::Live;
use crate::native::serve::Server;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  carrycost view\n  carrycost view session.jsonl --port 7070 --no-open")]
pub struct Arguments {
    /// A transcript, or a session's id [default: this project's newest session, and then its successors]
    file: Option<PathBuf>,
    /// Listen on this port of 127.0.0.1 [default: a free one]
    #[arg(long)]
    port: Option<u16>,
    /// Print the address without opening a browser
    #[arg(long)]
    no_open: bool,
}

pub fn run(arguments: &Arguments, config: Option<&Path>) -> Result<()> {
    let server = Server::bind(arguments.port.unwrap_or(0))?;
    let live = Live::new(arguments.file.as_deref(), config, Extent::EVERYTHING)?;
    output::print(&server.url())?;
    if std::io::stdout().is_terminal() {
        output::print("Press Ctrl-C to stop.")?;
        if !arguments.no_open && open::that_detached(server.url()).is_err() {
            output::warn("found no browser to start; open the address yourself");
        }
    }
    server.run(live)
}
