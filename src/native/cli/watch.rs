//! `carrycost watch`: the statusline in a pane of its own, for agents that cannot run one.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::output;
use crate::Result;
use crate::base::text;
use crate::native::follow::Extent;
use crate::native::follow::live::Live;
use crate::native::install::line_options::Appearance;
use crate::native::statusline::live_facts;
use crate::native::store::keeper::Keeper;
use crate::present::statusline::{self, LiveFacts};

#[derive(clap::Args)]
pub struct Arguments {
    /// A transcript, or a session's id [default: this project's newest session, and then its successors]
    file: Option<PathBuf>,
    #[command(flatten)]
    appearance: Appearance,
}

/// Redraws in place on a terminal, and prints each change elsewhere. Ends when nobody listens.
pub fn run(arguments: &Arguments, config: Option<&Path>) -> Result<()> {
    let mut live = Live::new(arguments.file.as_deref(), config, Extent::TOTALS)?;
    let is_terminal = std::io::stdout().is_terminal();
    let (mut shown, mut keeper) = (String::new(), Keeper::start());
    loop {
        live.refresh();
        let columns = output::columns().map(|columns| columns - 1);
        let status = live.session().map(crate::Session::status);
        keeper.keep(live.file(), status.as_ref());
        let known = status.as_ref().map(live_facts::of).unwrap_or_default();
        let facts = LiveFacts { notice: live.problem(), session_name: live.name(), ..known };
        let fitted = |row: &str| text::fitted(row, columns.unwrap_or(usize::MAX), '.');
        let ended = live
            .activity()
            .zip(status.as_ref())
            .and_then(|(activity, status)| activity.line_once_ended(status, facts.session_name.as_deref()));
        let mut line = match ended {
            Some(ended) => fitted(&ended),
            None => statusline::render(
                status.as_ref(),
                &facts,
                arguments.appearance.look(live.settings(), columns),
            ),
        };
        if let Some(offer) = live.offer("watch") {
            line = format!("{line}\n{}", fitted(&offer));
        }
        if line != shown {
            let rows = shown.lines().count();
            let erase = if is_terminal && rows > 0 { format!("\x1b[{rows}F\x1b[J") } else { String::new() };
            let written = if is_terminal {
                writeln!(std::io::stdout(), "{erase}{line}")
            } else {
                writeln!(anstream::stdout(), "{line}")
            };
            if written.is_err() {
                return Ok(());
            }
            shown = line;
        }
        live.wait();
    }
}
