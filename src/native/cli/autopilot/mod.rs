//! `carrycost autopilot`.

mod offer;
mod status;
mod turn;

use clap::Subcommand;

use super::scan;
use crate::native::autopilot::learn;
use crate::native::process::background::Job;
use crate::replay::Means;
use crate::{Result, Settings};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    carrycost autopilot on               show what it would have saved you, and ask\n  \
    carrycost autopilot on --lossless    only what loses nothing of a conversation\n  \
    carrycost autopilot off --session    leave this project's newest session out\n  \
    carrycost autopilot status           what it has done, with receipts")]
pub struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Show what it would have saved you and what it gives up, and turn it on
    On {
        #[command(flatten)]
        arguments: turn::Arguments,
        /// Only send less with every call and keep the cache warm; never restart a conversation
        #[arg(long, conflicts_with = "session")]
        lossless: bool,
    },
    /// Remove its plugins, and put your own compaction settings back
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
        Action::On { arguments, lossless } => {
            turn::on(&arguments, if lossless { Means::Lossless } else { Means::All }, settings()?)
        }
        Action::Off(arguments) => turn::off(&arguments),
        Action::Status { json } => status::run(json, &settings()?),
        Action::Learn => Job::Learn.work(|_| learn::allowances(&settings()?, &scan::warn_skipped)),
    }
}
