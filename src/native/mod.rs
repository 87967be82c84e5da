//! Everything that touches files, the clock, the environment or sockets.
//! It serves the binary and is not part of the library's interface.

mod agent_config;
mod audit;
mod autopilot;
mod cli;
mod config;
mod export;
mod follow;
mod fs;
mod handoff;
mod hook;
mod install;
mod mcp;
mod output;
mod process;
mod progress;
mod project;
mod quota;
mod serve;
mod statusline;
mod steps;
mod store;
mod team;
mod work;

use std::process::ExitCode;

use autopilot::upgrade::{self, Pace};
pub use cli::main as run;
use fs::clock::now;
pub use fs::machine::Machine;
use process::beside;

/// The commands that an agent or a script waits for.
const AWAITED: [&str; 6] = ["statusline", "hook", "mcp", "work", beside::SUBCOMMAND, upgrade::SUBCOMMAND];

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let command = std::env::args_os().nth(1);
    let is_question = command.as_ref().is_some_and(|command| command == "autopilot")
        && std::env::args_os().nth(2).is_some_and(|action| action == "ask");
    let is_awaited =
        is_question || command.as_ref().is_some_and(|command| AWAITED.iter().any(|it| command == it));
    upgrade::if_due(if is_awaited { Pace::Hurried } else { Pace::Patient });
    // An agent runs the first three on every reply: they skip the full parser, and never fail.
    match command {
        Some(command) if command == "statusline" => statusline::main(),
        Some(command) if command == "hook" && !asks_for_help() => hook::main(),
        _ if is_question => autopilot::ask::main(),
        Some(command) if command == upgrade::SUBCOMMAND => upgrade::main(),
        Some(command) if command == beside::SUBCOMMAND => beside::main(),
        _ => cli::main(std::env::args_os()),
    }
}

fn asks_for_help() -> bool {
    std::env::args_os().any(|word| word == "--help" || word == "-h")
}
