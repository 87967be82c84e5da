//! The command line.

mod account;
mod audit;
mod autopilot;
mod backtest;
mod buckets;
mod changes;
mod demo;
mod doctor;
mod editor;
mod handoff;
mod handoff_words;
mod help;
mod history;
mod install;
mod ledger;
mod ledger_run;
mod output;
mod overrides;
mod prices;
mod progress;
mod quota;
mod report;
mod scan;
mod sessions;
mod status;
mod usage;
mod view;
mod watch;
mod work;
mod work_cards;
mod work_write;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use super::follow::{Extent, discover};
use super::install::extras::With;
use super::{config, statusline};
use crate::Result;
use crate::project::Choice;

const EXAMPLES: &str = "\
Examples:
  carrycost demo                    try it on a generated month
  carrycost install                 set it up in your agents
  carrycost                         where the last 30 days' money went, and what to change
  carrycost usage --by project      what each project cost
  carrycost status                  this project's newest session
  carrycost status FILE --json      any transcript, for a script
  carrycost autopilot on            compact when it pays, with no habit to change
  carrycost handoff draft           a note for a fresh session, with no model call
  carrycost work arm                hear when a task takes far too long";

const FIRST_STEPS: &str = "
That was `carrycost audit`. Also:
  carrycost install    put a cost line in your agent
  carrycost view       see all this in the browser
  carrycost demo       try it on a generated month
  carrycost --help     every command";

/// What your coding agent's context costs to carry, and when a restart is cheaper.
///
/// Reads your coding agents' transcripts on this machine, and sends nothing anywhere.
#[derive(Parser)]
#[command(name = "carrycost", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Read the settings from this file
    #[arg(long, global = true, display_order = 100, value_name = "FILE")]
    config: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Show a generated month, for a machine with no agent
    Demo(demo::Arguments),
    /// Show what a session has cost, and whether a restart pays
    Status(scan::Target),
    /// Show a session call by call
    History(history::Arguments),
    /// Show what a session's context holds
    Buckets(buckets::Arguments),
    /// List the recent sessions of every agent
    Sessions(sessions::Arguments),
    /// Show what a day, a month, a project or a branch cost
    Usage(Box<usage::Arguments>),
    /// Show where the money went, and what to change
    Audit(audit::Arguments),
    /// Show how full your quota and budgets are, and which sessions used the quota
    Quota(quota::Arguments),
    /// Show how new the prices are, or load newer ones
    Prices(prices::Arguments),
    /// Replay past sessions, and show what each restart policy would have cost
    Backtest(backtest::Arguments),
    /// Have your agents compact by themselves, at the point where that pays
    Autopilot(autopilot::Arguments),
    /// Keep a live line in this terminal
    Watch(watch::Arguments),
    /// Show your spend and the live session in the browser
    View(view::Arguments),
    /// Save a session, or the overview of many, as one page to share
    Report(report::Arguments),
    /// Carry work over to a fresh session
    Handoff(handoff::Arguments),
    /// Record a trial run step by step, and check its report
    Ledger(ledger::Arguments),
    /// Time each task against its budget, and catch one that runs away
    Work(work::Arguments),
    /// Keep a coordinating agent's evidence on a task, and say what is due
    Progress(progress::Arguments),
    /// Count files in the baseline: a restart would read them again
    Include(overrides::Arguments),
    /// Leave files out of the baseline: a restart would not need them
    Exclude(overrides::Arguments),
    /// Set up the statusline, hooks, MCP server and skills in your agents
    Install {
        #[command(flatten)]
        arguments: install::Arguments,
        #[command(flatten)]
        with: With,
        /// How much the statusline says [default: plain, or what is installed already]
        #[arg(long, value_enum, ignore_case = true)]
        style: Option<crate::settings::Style>,
    },
    /// Take out what install put in
    Uninstall(install::Arguments),
    /// Run what install set up, and say what is wrong
    Doctor(install::Selection),
    Statusline(super::install::line_options::Arguments),
    Hook(super::hook::Arguments),
    /// Serve the tools to an agent, on standard input and output
    Mcp {
        #[command(flatten)]
        with: With,
        /// For the Claude Code plugin: offer no tools if `install` has set up a server
        #[arg(long)]
        plugin: bool,
    },
    /// Print the overview for the VS Code extension
    #[command(hide = true)]
    EditorOverview(editor::Arguments),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(carrycost completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs a command line, whose first word is the program's name.
pub fn main(words: impl IntoIterator<Item = std::ffi::OsString>) -> ExitCode {
    let words = Vec::from_iter(words);
    // Grouping the help takes as long as a small command, so it waits until a help or an error is due.
    let parsed = Cli::command().try_get_matches_from(&words);
    let matches = parsed.unwrap_or_else(|_| help::grouped(Cli::command()).get_matches_from(&words));
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let is_watched = match &cli.command {
        Some(Command::Usage(arguments)) => !arguments.is_in_background(),
        Some(Command::Autopilot(arguments)) => !arguments.is_in_background(),
        Some(
            Command::Mcp { .. } | Command::Work(_) | Command::EditorOverview(_) | Command::Completions { .. },
        ) => false,
        _ => true,
    };
    let show_notices = || {
        for line in is_watched.then(super::fs::notice::take).unwrap_or_default() {
            output::warn(&line);
        }
    };
    // One that waits already tells of a state that the command may change.
    show_notices();
    let code = run(cli).unwrap_or_else(|error| {
        super::fs::log::failure(&error);
        output::warn(&error.to_string());
        ExitCode::FAILURE
    });
    show_notices();
    code
}

fn run(cli: Cli) -> Result<ExitCode> {
    if let Some(file) = &cli.config {
        super::fs::machine::Machine::use_settings(file);
    }
    let settings = || config::load(cli.config.as_deref());
    let Some(command) = cli.command else {
        audit::run(&audit::Arguments::default(), &settings()?)?;
        output::print(FIRST_STEPS)?;
        return Ok(ExitCode::SUCCESS);
    };
    match command {
        Command::Demo(arguments) => demo::run(&arguments, settings()?)?,
        Command::Status(target) => {
            let session = target.read(&settings()?, Extent::TOTALS)?;
            let title = discover::Titles::default().of(&session);
            status::show(session.status(), title.as_deref(), target.json)?;
        }
        Command::History(arguments) => history::run(&arguments, &settings()?)?,
        Command::Buckets(arguments) => buckets::run(&arguments, &settings()?)?,
        Command::Sessions(arguments) => sessions::run(&arguments, &settings()?)?,
        Command::Usage(arguments) => return usage::run(*arguments, settings),
        Command::Audit(arguments) => audit::run(&arguments, &settings()?)?,
        Command::Quota(arguments) => quota::run(&arguments, &settings()?)?,
        Command::Prices(arguments) => prices::run(&arguments)?,
        Command::Backtest(arguments) => backtest::run(&arguments, &settings()?)?,
        Command::Autopilot(arguments) => autopilot::run(arguments, settings)?,
        Command::Watch(arguments) => watch::run(&arguments, cli.config.as_deref())?,
        Command::View(arguments) => view::run(&arguments, cli.config.as_deref(), settings)?,
        Command::Report(arguments) => report::run(&arguments, &settings()?)?,
        Command::Handoff(arguments) => handoff::run(arguments, &settings()?)?,
        Command::Ledger(arguments) => return ledger::run(arguments, settings),
        Command::Work(arguments) => return work::run(arguments),
        Command::Progress(arguments) => return progress::run(arguments),
        Command::Include(arguments) => overrides::run(&arguments, Choice::Include, &settings()?)?,
        Command::Exclude(arguments) => overrides::run(&arguments, Choice::Exclude, &settings()?)?,
        Command::Install { arguments, with, style } => install::install(&arguments, &with, style)?,
        Command::Doctor(selection) => return doctor::run(&selection, cli.config.as_deref()),
        Command::Uninstall(arguments) => install::uninstall(&arguments)?,
        Command::Statusline(arguments) => statusline::run(&arguments, None),
        Command::Hook(_) => return Ok(super::hook::main()),
        Command::Mcp { plugin: true, .. } if super::install::plugin::has_own_server() => {
            super::mcp::run(Vec::new(), None)?
        }
        Command::Mcp { with, .. } => super::mcp::run(super::mcp::tools_with(with.tools()), cli.config)?,
        Command::EditorOverview(arguments) => editor::run(&arguments, &settings()?)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut without_hidden_commands(), "carrycost", &mut script);
            output::print(&String::from_utf8_lossy(&script))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// A completion script would offer even the commands that the help hides.
fn without_hidden_commands() -> clap::Command {
    let all = Cli::command();
    let shown = all.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    clap::Command::new("carrycost")
        .version(env!("CARGO_PKG_VERSION"))
        .args(all.get_arguments())
        .subcommands(shown)
}
