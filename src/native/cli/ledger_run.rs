//! The `carrycost ledger` commands that record a run.

use std::process::ExitCode;

use super::output;
use crate::base::text;
use crate::native::follow::discover;
use crate::native::project::workspace;
use crate::native::steps::{Ledgers, requests};
use crate::{Result, Settings};

const STEP_HELP: &str = "\
The --fresh and --cached flags give the step's token estimate. They and --changed may be repeated. \
With none of them, its tokens are unknown, which is fine.

Example:
  carrycost ledger step build --outcome PASS --fresh-file build.log --cached-file README.md";

const AFTER_START: &str = "\
The run has begun. Steps are saved in the live file first, and copied to the report.
After each step, run: carrycost ledger step NAME --outcome PASS (or FIXED, FAIL, N/A)
At the end, run: carrycost ledger finalize";

#[derive(clap::Subcommand)]
pub enum Action {
    /// Begin a run, and create its report
    Start(requests::Start),
    /// Record how a step went, as soon as it ends
    #[command(after_help = STEP_HELP)]
    Step(Box<requests::Step>),
    /// Record a problem or an idea that the run turned up
    Finding(requests::Finding),
    /// Add a remark to the report
    Note {
        /// The text
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Freeze the report while another tool checks that the project's files stay unchanged
    #[command(subcommand)]
    Proof(Proof),
    /// End the run: add up the steps, note files that others changed, and check the report
    Finalize(requests::Finalize),
}

#[derive(clap::Subcommand)]
pub enum Proof {
    /// Freeze the report; steps are still recorded, in its working copy
    Open,
    /// Bring the report up to date, and check it
    Close,
}

pub fn run(action: Action, settings: &Settings, json: bool) -> Result<ExitCode> {
    let project = workspace::project_of(&workspace::current_directory()?);
    let ledgers = Ledgers { project: &project, settings };
    // Not in the reply itself: an agent that calls the tools has its skill for this.
    let next_step = match &action {
        Action::Start(_) => Some(AFTER_START),
        Action::Proof(Proof::Open) => Some("To close it, run: carrycost ledger proof close"),
        Action::Finalize(_) => Some("The run is over. Read or share the file named after Report."),
        _ => None,
    };
    let reply = match action {
        Action::Start(request) => ledgers.start(request),
        Action::Step(request) => ledgers.step(*request),
        Action::Finding(request) => ledgers.finding(request),
        Action::Note { text } => ledgers.note(&text),
        Action::Proof(Proof::Open) => ledgers.open_proof(),
        Action::Proof(Proof::Close) => ledgers.close_proof(),
        Action::Finalize(request) => {
            ledgers.finalize(request, discover::newest_of(&project).unwrap_or_default())
        }
    }?;
    output::show(&reply, json, |reply| {
        let lines = reply.text.lines().map(text::printable);
        lines
            .chain(next_step.filter(|_| reply.valid).map(|step| format!("\n{step}")))
            .collect::<Vec<_>>()
            .join("\n")
    })?;
    Ok(if reply.valid { ExitCode::SUCCESS } else { ExitCode::from(2) })
}
