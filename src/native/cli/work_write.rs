//! `carrycost work spawn|event|pr-ready|merged`: the rows that a hook writes, for another orchestrator.

use std::process::ExitCode;

use super::output;
use crate::ledger::work::{Spawn, TaskId, Title};
use crate::native::now;
use crate::native::work::Home;
use crate::native::work::record::{self, Cause, Recorder};
use crate::{Error, Result};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Record that a worker was launched for a task
    Spawn(Launch),
    /// Record that a task's worker started, began or ended a turn, or retired
    Event(Event),
    /// Record that a task's pull request is ready
    PrReady(Milestone),
    /// Record that a task was merged
    Merged(Milestone),
}

#[derive(clap::Args)]
pub struct Launch {
    /// The task
    id: String,
    /// A text that holds "(rating: 3 by=R blind=yes at=T)" or "(parent: ID)"; nothing else of it is stored
    #[arg(long, allow_hyphen_values = true)]
    title: Option<String>,
    /// The card that the task is part of, in place of the title's
    #[arg(long, value_name = "ID")]
    parent: Option<String>,
    /// The agent
    #[arg(long)]
    harness: Option<String>,
    /// Its model
    #[arg(long)]
    model: Option<String>,
    /// The sort of task
    #[arg(long)]
    kind: Option<String>,
    /// Whether the agent's turns will be reported; if not, its card is unmeasured
    #[arg(long, value_parser = ["supported", "unsupported"], default_value = "supported")]
    capture: String,
}

#[derive(clap::Args)]
pub struct Event {
    /// The task
    id: String,
    #[arg(ignore_case = true)]
    change: Change,
    /// Refuse the event unless this gen, which `arm` printed, is still the live one
    #[arg(long = "gen", value_name = "GEN")]
    generation: Option<String>,
    /// Who saw it
    #[arg(long, default_value = "command")]
    source: String,
    /// Its name there, such as stop
    #[arg(long)]
    event: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Change {
    /// A new worker supersedes any other and begins a turn; prints its gen
    Arm,
    /// The same, with no turn yet
    ArmIdle,
    /// A turn begins
    Busy,
    /// The turn ends
    Idle,
    /// The worker is gone
    Retire,
}

#[derive(clap::Args)]
pub struct Milestone {
    /// The task
    id: String,
    /// The pull request's address
    #[arg(long, value_name = "URL")]
    pr: Option<String>,
}

pub fn run(command: Command, home: &Home) -> Result<ExitCode> {
    let stamp = |Milestone { id, pr }, kind| {
        TaskId::new(&id).map(|id| record::stamp(home, &id, kind, pr.as_deref(), now()))
    };
    match command {
        Command::Spawn(launch) => spawn(&launch, home)?,
        Command::Event(event) => advance(&event, home)?,
        Command::PrReady(milestone) => stamp(milestone, "pr-ready")?,
        Command::Merged(milestone) => stamp(milestone, "merged")?,
    }
    Ok(ExitCode::SUCCESS)
}

fn spawn(launch: &Launch, home: &Home) -> Result<()> {
    let id = TaskId::new(&launch.id)?;
    let mut title = Title::read(launch.title.as_deref().as_slice());
    title.parent = launch.parent.as_deref().map(TaskId::new).transpose()?.or(title.parent);
    if title.is_rating_invalid {
        output::warn("the title's rating is no number above 0, so the task is unrated");
    }
    let [harness, model, kind] =
        [&launch.harness, &launch.model, &launch.kind].map(|text| text.as_deref().unwrap_or_default());
    let spawn = Spawn { harness, model, kind, is_captured: launch.capture == "supported", title: &title };
    record::with_task(home, &id, |task| task.spawn(&spawn));
    Ok(())
}

fn advance(event: &Event, home: &Home) -> Result<()> {
    let (id, generation) = (TaskId::new(&event.id)?, event.generation.as_deref());
    let task = Recorder::lock(home, &id)?;
    let cause = Cause { source: &event.source, event: event.event.as_deref().unwrap_or_default(), at: now() };
    match event.change {
        Change::Arm | Change::ArmIdle if generation.is_some() => {
            Err(Error::Refused("arm makes a new gen and prints it; leave out --gen".to_owned()))
        }
        Change::Arm | Change::ArmIdle => {
            output::print(&task.arm(event.change == Change::Arm, cause)?.generation)
        }
        Change::Busy | Change::Idle => {
            task.turn(&mut task.live_as(generation)?, event.change == Change::Busy, cause)
        }
        Change::Retire => task.retire(task.live_as(generation)?, cause),
    }
}
