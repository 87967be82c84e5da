//! `carrycost work`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::{output, work_cards, work_write};
use crate::base::text::{count, counted};
use crate::ledger::work::PRIMARY_LANE;
use crate::native::work::{self, Home, lanes};
use crate::{Result, present};

const INTRODUCTION: &str = "\
To start:
  Say in a session's first prompt how long the work should take: (budget: 30m).
  You are told at 80% of that time, and when it is passed.

  Or run `carrycost work arm` once, and rate the work's difficulty: (rating: 2).
  A point is about 10 minutes of an agent's work, until 13 of your own rated pieces
  of work have merged and set the scale. You are told at 3 and at 6 times that time.

A card is one piece of work: a git branch, or a session on the main branch.
A lane is the work of another ledger folder, such as a container's, collected in this one.
Only time is recorded: no tokens, no cost and no text of yours.

Examples:
  carrycost work cards                    how long each piece of work has taken
  carrycost work lane add api ~/api       also watch the work recorded in ~/api";

#[derive(clap::Args)]
#[command(after_help = INTRODUCTION)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The ledger's folder, which holds `state` and `data` [default: CARRYCOST_WORK_HOME, else your data folder]
    #[arg(long, global = true, display_order = 100, value_name = "DIR")]
    home: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show how long each piece of work has taken, against how long it should
    #[command(
        after_help = "Example:\n  carrycost work cards --json | jq '.cards[] | select(.isRunningAway)'"
    )]
    Cards {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Turn the notices on: your agent's window tells you when a piece of work runs long
    Arm,
    /// Turn the notices off; time is still recorded
    Disarm,
    /// Print each new notice once, as a fixed line for scripts; always exits with 0
    #[command(after_help = "Example:\n  while sleep 60; do carrycost work check --plain; done")]
    Check {
        /// Use plain words, as the notices in your agent's window do
        #[arg(long)]
        plain: bool,
    },
    /// Copy the newest records of this folder and its lanes for keeping, and name what cannot be read
    Copy,
    /// Pack the files of finished work into a few, losing nothing; this also happens by itself
    Tidy,
    /// Also watch the work that is recorded in other ledger folders
    #[command(subcommand)]
    Lane(LaneCommand),
    #[command(flatten)]
    Write(work_write::Command),
}

#[derive(clap::Subcommand)]
enum LaneCommand {
    /// Collect another ledger folder's work in this one, under a name
    #[command(after_help = "Example:\n  carrycost work lane add api ~/api")]
    Add {
        /// What to call the lane
        name: String,
        /// The lane's ledger folder: the --home or CARRYCOST_WORK_HOME that its agents use
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Copy a lane's work a last time and stop reading its folder; refused if the copy fails
    #[command(after_help = "Example:\n  carrycost work lane retire api && rm -r ~/api")]
    Retire {
        /// The lane
        name: String,
    },
    /// List the folders whose work is collected here
    List,
}

pub fn run(Arguments { command, home }: Arguments) -> Result<ExitCode> {
    let home = match (Home::of(home), &command) {
        (Err(_), Command::Check { .. }) => return Ok(ExitCode::SUCCESS),
        (home, _) => home?,
    };
    match command {
        Command::Cards { json } => work_cards::run(&home, json)?,
        Command::Check { plain } => {
            for edge in work::check(&home) {
                let _ = output::print(&if plain { present::work::notice(&edge) } else { edge.line() });
            }
        }
        Command::Arm => {
            work::arm(&home)?;
            output::print(&output::wrapped(&armed(&home), 0))?;
        }
        Command::Disarm => {
            work::disarm(&home)?;
            output::print("Notices are off. Time is still recorded, and `carrycost work cards` shows it.")?;
        }
        Command::Copy => return copy(&home),
        Command::Tidy => {
            let packed = counted(work::tidy(&home)? as u64, "finished task");
            output::print(&format!("Packed {packed}. `carrycost work cards` still shows everything."))?;
        }
        Command::Lane(LaneCommand::Add { name, folder }) => {
            work::add_lane(&home, &name, &folder)?;
            output::print(&format!("Added lane {name}. Its work now shows in `carrycost work cards`."))?;
        }
        Command::Lane(LaneCommand::Retire { name }) => {
            work::retire_lane(&home, &name)?;
            output::print(&format!(
                "Retired lane {name}. Its work is kept here, so you may delete its folder."
            ))?;
        }
        Command::Lane(LaneCommand::List) => list_lanes(&home)?,
        Command::Write(command) => return work_write::run(command, &home),
    }
    Ok(ExitCode::SUCCESS)
}

fn armed(home: &Home) -> String {
    let scale = work::board(home).map(|board| present::work::point(&board.median)).unwrap_or_default();
    format!(
        "Notices are on: you will be told when a piece of work has taken 3 times as long as it should, and again \
         at 6 times. Say how long that is in a session's first prompt, as a time, (budget: 30m), or as points of \
         difficulty, (rating: 2). {scale}"
    )
}

fn copy(home: &Home) -> Result<ExitCode> {
    let (lines, failures) = work::copy(home)?;
    output::print(&format!("Copied {}.", counted(lines, "new line")))?;
    for cause in &failures {
        output::warn(cause);
    }
    Ok(if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn list_lanes(home: &Home) -> Result<()> {
    let own = lanes::Lane { name: PRIMARY_LANE.to_owned(), home: home.root.clone(), retired: false };
    let (listed, board) = (lanes::all(home)?, work::board(home).ok());
    let rows = [own].into_iter().chain(listed).map(|lane| {
        let state = match lane.name.as_str() {
            PRIMARY_LANE if work::is_armed(home) => "armed",
            PRIMARY_LANE => "not armed",
            _ if lane.retired => "retired",
            _ if lane.home.is_dir() => "live",
            _ => "missing",
        };
        let cards = board.as_ref().map_or("unknown".to_owned(), |board| {
            count(board.cards.iter().filter(|card| lanes::is_within(&card.lane, &lane.name)).count() as u64)
        });
        [lane.name, state.to_owned(), cards, lane.home.display().to_string()]
    });
    output::print(&output::table(["Lane", "State", ">Cards", "Folder"], rows))
}
