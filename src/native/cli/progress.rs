//! `carrycost progress`.

use std::io::{self, Read};
use std::path::Path;
use std::process::ExitCode;

use serde_json::json;

use super::output;
use crate::base::text::printable;
use crate::ledger::progress::{self, Entry, MAX_MESSAGE_BYTES, ProgressRecord};
use crate::native::fs::files;
use crate::native::progress::{
    Opening, Store, Task, Tasks, describe_ending, describe_lint, describe_steps, guidance,
};
use crate::native::project::workspace;
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(after_help = guidance::OVERVIEW)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The task [default: the project's only open one]
    #[arg(long, global = true, display_order = 100, value_name = "ID")]
    task: Option<String>,
    /// Print JSON
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Start a task
    Open(Opening),
    /// Record what happened, and say what to do next
    #[command(after_help = guidance::kinds_help())]
    Record(Box<Evidence>),
    /// Print what to tell the user, or nothing if there is no news for them
    Update {
        /// Keep names, ids and paths
        #[arg(long)]
        detail: bool,
    },
    /// Say what to do now
    Next,
    /// Check that a worker's message, on standard input, is short enough; exits with 1 if not
    Lint {
        /// A checkpoint, sent while it works (5 bullets, 150 words), or its final message (300 words)
        #[arg(value_parser = ["checkpoint", "final"], ignore_case = true)]
        kind: String,
    },
    /// End the task and say whether it is done; exits with 2 if that could not be saved
    Close,
    /// Show what is recorded for a task
    Show,
    /// List this project's tasks
    List,
}

#[derive(clap::Args)]
struct Evidence {
    /// One of the kinds below
    kind: String,
    /// The fact, in the user's language
    text: Option<String>,
    /// A short name for it; a worker, report or decision takes that of its delegation or question
    #[arg(long)]
    name: Option<String>,
    /// One of the kind's statuses
    #[arg(long)]
    status: Option<String>,
    /// The name of the delegation whose report shows this
    #[arg(long, value_name = "NAME")]
    source: Option<String>,
    /// What the evidence means for the user
    #[arg(long, value_name = "TEXT")]
    impact: Option<String>,
    /// The next safe step, as the user should read it
    #[arg(long, value_name = "TEXT")]
    next: Option<String>,
    /// What a question would change: requirements, scope, acceptance or authority
    #[arg(long)]
    about: Option<String>,
    /// What a delegation's worker must read and report
    #[arg(long, value_name = "TEXT")]
    contract: Option<String>,
    /// Delegations that must finish first, with commas between; `plan` waits for an accepted plan
    #[arg(long, value_name = "NAMES")]
    after: Vec<String>,
    /// The id that your agent gave the worker
    #[arg(long, value_name = "ID")]
    worker: Option<String>,
    /// The worker's profile; only kept on record
    #[arg(long)]
    profile: Option<String>,
    /// The worker's model; only kept on record
    #[arg(long)]
    model: Option<String>,
    /// The worker's reasoning effort; only kept on record
    #[arg(long)]
    effort: Option<String>,
}

impl From<Evidence> for Entry {
    fn from(given: Evidence) -> Self {
        Self {
            kind: given.kind,
            text: given.text.unwrap_or_default(),
            name: given.name.unwrap_or_default(),
            status: given.status.unwrap_or_default(),
            source: given.source.unwrap_or_default(),
            impact: given.impact.unwrap_or_default(),
            next: given.next.unwrap_or_default(),
            about: given.about.unwrap_or_default(),
            contract: given.contract.unwrap_or_default(),
            after: given.after.join(","),
            worker: given.worker.unwrap_or_default(),
            profile: given.profile.unwrap_or_default(),
            model: given.model.unwrap_or_default(),
            effort: given.effort.unwrap_or_default(),
            ..Self::default()
        }
    }
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let project = workspace::project_of(&workspace::current_directory()?);
    let (tasks, json) = (Tasks { project: &project, id: arguments.task.as_deref() }, arguments.json);
    match arguments.command {
        Command::Open(opening) => {
            let Task { id, file, .. } = tasks.open(opening)?;
            let opened = json!({"task": id, "file": file.to_string_lossy()});
            output::show(&opened, json, |_| {
                let place = printable(&format!("Opened {id} in {}", file.display()));
                format!("{place}\nTo see what to do first, run: {} next", command_for(&tasks))
            })?;
        }
        Command::Record(evidence) => show_steps(&tasks.record((*evidence).into())?, json, &tasks)?,
        Command::Update { detail } => match tasks.update(detail)? {
            Some(update) => output::show(&update, json, progress::Update::describe)?,
            None if json => output::print("null")?,
            None => {}
        },
        Command::Next => show_steps(&tasks.read()?.record, json, &tasks)?,
        Command::Lint { kind } => {
            let mut message = Vec::new();
            let read = io::stdin().take(MAX_MESSAGE_BYTES as u64 + 1).read_to_end(&mut message);
            read.map_err(files::failed("read", Path::new("standard input")))?;
            let message = String::from_utf8(message)
                .map_err(|_| Error::Refused("expected a message of at most 1 MB, in UTF-8".to_owned()))?;
            let lint = progress::lint(&kind, &message)?;
            output::show(&lint, json, describe_lint)?;
            return Ok(ExitCode::from(u8::from(!lint.problems.is_empty())));
        }
        Command::Close => {
            let ending = tasks.close()?;
            output::show(&ending, json, |ending| {
                let (meaning, command) = (guidance::meaning_of(ending.readiness), command_for(&tasks));
                format!(
                    "{}\n{meaning} For a summary to pass on, run: {command} update",
                    describe_ending(ending)
                )
            })?;
            return Ok(ExitCode::from(if ending.limitation.is_some() { 2 } else { 0 }));
        }
        Command::Show => show(&tasks.read()?, json)?,
        Command::List => return list(&project, json),
    }
    Ok(ExitCode::SUCCESS)
}

/// How a suggested command starts, so that it acts on the same task.
fn command_for(tasks: &Tasks) -> String {
    format!("carrycost progress{}", tasks.id.map(|id| format!(" --task {id}")).unwrap_or_default())
}

/// What is due, each step with the commands that can follow it.
fn show_steps(record: &ProgressRecord, json: bool, tasks: &Tasks) -> Result<()> {
    output::show(&record.next_steps(), json, |steps| {
        let mut lines = Vec::new();
        for step in steps {
            lines.push(describe_steps(std::slice::from_ref(step)));
            for (index, command) in guidance::commands_after(step, record).iter().enumerate() {
                let lead = if index == 0 { "run:" } else { " or:" };
                lines.push(printable(&format!("  {lead} {} {command}", command_for(tasks))));
            }
        }
        lines.join("\n")
    })
}

fn state(task: &Task) -> &'static str {
    if task.record.is_closed() { task.record.readiness().word() } else { "open" }
}

fn show(task: &Task, json: bool) -> Result<()> {
    let (opening, evidence) = (task.record.opening(), task.record.evidence().collect::<Vec<_>>());
    let file = task.file.to_string_lossy();
    let report = json!({"task": task.id, "state": state(task), "file": file, "opening": opening, "evidence": evidence});
    output::show(&report, json, |_| {
        let facts = [
            ("Task", format!("{}, {}", task.id, state(task))),
            ("Outcome", opening.text.clone()),
            ("Scope", opening.scope.clone()),
            ("Anchor", opening.anchor.clone()),
            ("File", file.into_owned()),
        ];
        let facts = facts.into_iter().filter(|(_, value)| !value.is_empty());
        let rows =
            evidence.iter().map(|e| [&e.kind, &e.name, &e.status, &e.source, &e.text].map(String::clone));
        let recorded = if evidence.is_empty() {
            "Nothing is recorded yet. `carrycost progress next` says what to do.".to_owned()
        } else {
            output::table(["Kind", "Name", "Status", "Source", "Text"], rows)
        };
        format!(
            "{}\n\n{recorded}",
            output::table(["", ""], facts.map(|(label, value)| [label.to_owned(), value]))
        )
    })
}

/// A damaged record is named, and hides no other.
fn list(project: &str, json: bool) -> Result<ExitCode> {
    let (mut rows, mut code) = (Vec::new(), ExitCode::SUCCESS);
    for (id, file) in Store::of(project)?.files()? {
        match Task::read(id, file) {
            Ok(task) => {
                rows.push([task.id.clone(), state(&task).to_owned(), task.record.opening().text.clone()])
            }
            Err(error) => {
                output::warn(&error.to_string());
                code = ExitCode::FAILURE;
            }
        }
    }
    let listed: Vec<_> = rows
        .iter()
        .map(|[task, state, outcome]| json!({"task": task, "state": state, "outcome": outcome}))
        .collect();
    output::show(&listed, json, |_| {
        if rows.is_empty() {
            "No tasks in this project. `carrycost progress open OUTCOME` begins one.".to_owned()
        } else {
            output::table(["Task", "State", "Outcome"], rows)
        }
    })?;
    Ok(code)
}
