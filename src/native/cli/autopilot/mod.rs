//! `carrycost autopilot`.

mod status;
mod turn;

use clap::Subcommand;

use super::scan;
use crate::discovery::Follower;
use crate::native::autopilot::forecast;
use crate::native::config::allowance::Learned;
use crate::native::follow::{Extent, discover};
use crate::native::process::background::Job;
use crate::{Result, Settings, restarts};

/// Older sessions than this many say little about how the user works now.
const MOST_SESSIONS: usize = 1_000;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    carrycost autopilot on               show what it would have saved you, and ask\n  \
    carrycost autopilot off --session    leave this project's newest session out\n  \
    carrycost autopilot status           what it has done, with receipts")]
pub struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Have each agent compact at the point where that pays
    On(turn::Arguments),
    /// Put your own compaction settings back
    Off(turn::Arguments),
    /// Say whether it is working, and what its compactions have saved
    Status {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Measure your restarts again. The hook and the statusline run this in the background
    #[command(hide = true)]
    Learn,
}

impl Arguments {
    /// Whether nobody sees what the command prints.
    pub fn is_in_background(&self) -> bool {
        matches!(self.action, Some(Action::Learn))
    }
}

/// `off` needs no settings, so a damaged file does not stand in its way.
pub fn run(arguments: Arguments, settings: impl Fn() -> Result<Settings>) -> Result<()> {
    match arguments.action.unwrap_or(Action::Status { json: false }) {
        Action::On(arguments) => turn::on(&arguments, settings()?),
        Action::Off(arguments) => turn::off(&arguments),
        Action::Status { json } => status::run(json, &settings()?),
        Action::Learn => Job::Learn.work(|_| learn(&settings()?)?.save()),
    }
}

fn learn(settings: &Settings) -> Result<Learned> {
    let catalogue = discover::catalogue()?;
    let mut entries = catalogue.newest_first();
    entries.retain(|entry| entry.outline.agent.is_some());
    entries.truncate(MOST_SESSIONS);
    let measure =
        |_: &_, read: &mut Follower| (read.session.agent(), restarts::measure(&read.session.history()));
    Ok(forecast::learn(&scan::read_each(&entries, &catalogue, (settings, Extent::HISTORY), measure)))
}
