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
mod work;

use std::process::ExitCode;

use fs::clock::now;
pub use fs::machine::Machine;
use process::beside;

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    // An agent runs these on every reply: they skip the full parser, and never fail.
    match std::env::args_os().nth(1) {
        Some(command) if command == "statusline" => statusline::main(),
        Some(command) if command == "hook" && !asks_for_help() => hook::main(),
        Some(command)
            if command == "autopilot" && std::env::args_os().nth(2).is_some_and(|it| it == "ask") =>
        {
            autopilot::ask::main()
        }
        Some(command) if command == beside::SUBCOMMAND => beside::main(),
        _ => cli::main(),
    }
}

fn asks_for_help() -> bool {
    std::env::args_os().any(|word| word == "--help" || word == "-h")
}
