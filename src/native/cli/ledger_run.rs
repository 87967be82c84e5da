//! The `carrycost ledger` commands that record a run.

use std::process::ExitCode;

use super::output;
use crate::native::steps::{Ledgers, requests};
use crate::native::{discover, workspace};
use crate::{Result, Settings, text};

#[derive(clap::Subcommand)]
pub enum Action {
    /// Open a run: its live file and its report
    Start(requests::Start),
    /// Record a step the moment it resolves
    Step(Box<requests::Step>),
    /// Add a finding
    Finding(requests::Finding),
    /// Add to the account of what was done
    Note {
        /// The text
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Keep the report unchanged while a pipeline takes its proof
    #[command(subcommand)]
    Proof(Proof),
    /// Check for drift, complete the report and validate it
    Finalize(requests::Finalize),
}

#[derive(clap::Subcommand)]
pub enum Proof {
    /// Freeze the report; rows go to the live file only
    Open,
    /// Bring the report up to date and validate it
    Close,
}

pub fn run(action: Action, settings: &Settings, json: bool) -> Result<ExitCode> {
    let project = workspace::project_of(&workspace::current_directory()?);
    let ledgers = Ledgers { project: &project, settings };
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
        reply.text.lines().map(text::printable).collect::<Vec<_>>().join("\n")
    })?;
    Ok(if reply.valid { ExitCode::SUCCESS } else { ExitCode::from(2) })
}
