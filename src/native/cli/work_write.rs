//! `carrycost work spawn|event|pr-ready|merged`: the rows that a hook writes, for another orchestrator.

use std::process::ExitCode;

use super::output;
use crate::ledger::work::{Spawn, TaskId, TimeBudget, Title};
use crate::native::now;
use crate::native::work::Home;
use crate::native::work::record::{self, Cause, Recorder};
use crate::{Error, Result};

#[derive(clap::Subcommand)]
pub enum Command {
    /// For your own scripts: record a new task, with its rating or budget
    Spawn(Launch),
    /// For your own scripts: record that a task's agent started, began or stopped working, or left
    Event(Event),
    /// Record that a task's pull request is ready
    PrReady(Milestone),
    /// Record that a task was merged
    Merged(Milestone),
}

#[derive(clap::Args)]
pub struct Launch {
    /// A name for the task
    id: String,
    /// A text that holds "(budget: 30m)", "(rating: 2)" or "(parent: ID)"; nothing else of it is stored
    #[arg(long, allow_hyphen_values = true)]
    title: Option<String>,
    /// The larger piece of work that the task is part of, in place of the title's
    #[arg(long, value_name = "ID")]
    parent: Option<String>,
    /// The agent
    #[arg(long)]
    harness: Option<String>,
    /// The agent's model
    #[arg(long)]
    model: Option<String>,
    /// The sort of task
    #[arg(long)]
    kind: Option<String>,
    /// Whether `work event` will report when the agent works; if not, the task is not timed
    #[arg(long, value_parser = ["supported", "unsupported"], default_value = "supported")]
    capture: String,
}

#[derive(clap::Args)]
pub struct Event {
    /// The task
    id: String,
    /// What happened
    #[arg(ignore_case = true)]
    change: Change,
    /// Refuse the event unless it is from the latest agent: give the id that `event ID arm` printed
    #[arg(long = "gen", value_name = "GEN")]
    generation: Option<String>,
    /// What reported it, such as your script
    #[arg(long, default_value = "command")]
    source: String,
    /// The reporter's own word for it, such as stop
    #[arg(long)]
    event: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Change {
    /// A new agent takes over and begins working; prints its id, for --gen
    Arm,
    /// A new agent takes over, but is not working yet; prints its id, for --gen
    ArmIdle,
    /// The agent begins working
    Busy,
    /// The agent stops working, and waits
    Idle,
    /// The agent has left for good
    Retire,
}

#[derive(clap::Args)]
pub struct Milestone {
    /// The task, or a card's name from `work cards`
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
        output::warn("the title's rating is no number above 0, so the task is unrated; write (rating: 2)");
    }
    let budget = TimeBudget::read(launch.title.as_deref().as_slice());
    if budget == Some(TimeBudget::Unreadable) {
        output::warn(
            "the title's budget is no length of time, so it is ignored; write (budget: 30m) or (budget: 1h30m)",
        );
    }
    let [harness, model, kind] =
        [&launch.harness, &launch.model, &launch.kind].map(|text| text.as_deref().unwrap_or_default());
    let spawn = Spawn { harness, model, kind, is_captured: launch.capture == "supported", title: &title };
    record::with_task(home, &id, |task| task.append(TimeBudget::add_to(budget, spawn.row(now(), &id))));
    Ok(())
}

fn advance(event: &Event, home: &Home) -> Result<()> {
    let (id, generation) = (TaskId::new(&event.id)?, event.generation.as_deref());
    let task = Recorder::lock(home, &id)?;
    let cause = Cause { source: &event.source, event: event.event.as_deref().unwrap_or_default(), at: now() };
    match event.change {
        Change::Arm | Change::ArmIdle if generation.is_some() => {
            Err(Error::Refused("arm makes a new id and prints it; leave out --gen".to_owned()))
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
