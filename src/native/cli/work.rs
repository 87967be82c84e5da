//! `carrycost work`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::{output, work_cards, work_write};
use crate::Result;
use crate::ledger::work::PRIMARY_LANE;
use crate::native::work::{self, Home, lanes};
use crate::text::counted;

const EXAMPLES: &str = "\
Examples:
  carrycost work cards                    every card, with its minutes against its budget
  carrycost work arm                      have the hooks tell you when a card runs away
  carrycost work check                    print what is new since the last check, if anything
  carrycost work lane add api ~/api       collect another home's rows too
  carrycost work lane retire api          copy them a last time, before you delete that home";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The folder with `state` and `data` [default: CARRYCOST_WORK_HOME, else your data folder]
    #[arg(long, global = true, display_order = 100, value_name = "DIR")]
    home: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show every card, with its minutes against its budget
    #[command(
        after_help = "Example:\n  carrycost work cards --json | jq '.cards[] | select(.isRunningAway)'"
    )]
    Cards {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Copy every lane, and print each new edge once; always exits with 0
    #[command(after_help = "Example:\n  while sleep 60; do carrycost work check; done")]
    Check,
    /// Let the hooks run the check, and show you its lines
    Arm,
    /// Stop the hooks from running the check; they go on recording
    Disarm,
    /// Copy every lane's new rows to the store
    Copy,
    /// Collect the rows of other homes
    #[command(subcommand)]
    Lane(LaneCommand),
    #[command(flatten)]
    Write(work_write::Command),
}

#[derive(clap::Subcommand)]
enum LaneCommand {
    /// Make another home a lane of this one
    #[command(after_help = "Example:\n  carrycost work lane add api ~/api")]
    Add {
        /// What to call the lane
        name: String,
        /// Its home
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Copy a lane a last time and stop reading its home; refused if the copy fails
    #[command(after_help = "Example:\n  carrycost work lane retire api && rm -r ~/api")]
    Retire {
        /// The lane
        name: String,
    },
    /// List the lanes
    List,
}

pub fn run(Arguments { command, home }: Arguments) -> Result<ExitCode> {
    let home = match (Home::of(home), &command) {
        (Err(_), Command::Check) => return Ok(ExitCode::SUCCESS),
        (home, _) => home?,
    };
    match command {
        Command::Cards { json } => work_cards::run(&home, json)?,
        Command::Check => work::check(&home).iter().for_each(|line| drop(output::print(line))),
        Command::Arm => {
            work::arm(&home)?;
            output::print("Armed: the hooks check at most once a minute, and show you only what is new.")?;
        }
        Command::Disarm => {
            work::disarm(&home)?;
            output::print("Disarmed: the hooks go on recording, and show you nothing.")?;
        }
        Command::Copy => return copy(&home),
        Command::Lane(LaneCommand::Add { name, folder }) => {
            work::add_lane(&home, &name, &folder)?;
            output::print(&format!("Added lane {name}."))?;
        }
        Command::Lane(LaneCommand::Retire { name }) => {
            work::retire_lane(&home, &name)?;
            output::print(&format!("Retired lane {name}. Its rows are in the store."))?;
        }
        Command::Lane(LaneCommand::List) => list_lanes(&home)?,
        Command::Write(command) => return work_write::run(command, &home),
    }
    Ok(ExitCode::SUCCESS)
}

fn copy(home: &Home) -> Result<ExitCode> {
    let (lines, failures) = work::copy(home)?;
    output::print(&format!("Copied {}.", counted(lines, "new line")))?;
    failures.iter().for_each(|cause| output::warn(cause));
    Ok(if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn list_lanes(home: &Home) -> Result<()> {
    let own = lanes::Lane { name: PRIMARY_LANE.to_owned(), home: home.root.clone(), retired: false };
    let (listed, board) = (lanes::read(home)?, work::board(home).ok());
    let rows = [own].into_iter().chain(listed).map(|lane| {
        let state = match lane.name.as_str() {
            PRIMARY_LANE if work::is_armed(home) => "armed",
            PRIMARY_LANE => "not armed",
            _ if lane.retired => "retired",
            _ if lane.home.is_dir() => "live",
            _ => "missing",
        };
        let cards = board.as_ref().map_or("unknown".to_owned(), |board| {
            board.cards.iter().filter(|card| lanes::is_within(&card.lane, &lane.name)).count().to_string()
        });
        [lane.name, state.to_owned(), cards, lane.home.display().to_string()]
    });
    output::print(&output::table(["Lane", "State", ">Cards", "Home"], rows))
}
