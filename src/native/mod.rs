//! Everything that touches files, the clock, the environment or sockets.
//! It serves the binary and is not part of the library's interface.

mod agent_database;
mod allowance;
mod audit;
mod autopilot;
mod background;
mod beside;
mod budgets;
mod cache;
mod choices;
mod circumstances;
mod cli;
mod config;
mod csv;
mod discover;
mod draft;
mod export;
mod extras;
mod files;
mod follow;
mod handoff;
mod hook;
mod host;
mod install;
mod json;
mod line_options;
mod live;
mod live_catalogue;
mod log;
mod machine;
mod mcp;
mod notice;
mod output_file;
mod overview;
mod places;
mod progress;
mod quota;
mod quoting;
mod serve;
mod shell;
mod skill;
mod stage;
mod statusline;
mod steps;
mod store;
mod versioned;
mod whereabouts;
mod work;
mod workspace;

use std::process::ExitCode;

pub use machine::Machine;

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    // An agent runs these on every reply: they skip the full parser, and never fail.
    match std::env::args_os().nth(1) {
        Some(command) if command == "statusline" => statusline::main(),
        Some(command) if command == "hook" && !asks_for_help() => hook::main(),
        Some(command) if command == beside::SUBCOMMAND => beside::main(),
        _ => cli::main(),
    }
}

fn asks_for_help() -> bool {
    std::env::args_os().any(|word| word == "--help" || word == "-h")
}

/// The time, in Unix milliseconds.
fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}
