//! `carrycost progress`.

use std::io::{self, Read};
use std::path::Path;
use std::process::ExitCode;

use serde_json::json;

use super::output;
use crate::ledger::progress::{self, Entry, MAX_MESSAGE_BYTES, evidence_kinds};
use crate::native::progress::{Opening, Store, Task, Tasks, describe_ending, describe_lint, describe_steps};
use crate::native::{files, workspace};
use crate::text::printable;
use crate::{Error, Result};

#[derive(clap::Args)]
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
    /// Add evidence, and say what is due after it
    #[command(after_help = kinds_help())]
    Record(Box<Evidence>),
    /// Print an update for the user, or nothing if nothing changed for them
    Update {
        /// Keep names, ids and paths
        #[arg(long)]
        detail: bool,
    },
    /// Say what the coordinator should do now
    Next,
    /// Check a worker's message on standard input; exits with 1 if it breaks a limit
    Lint {
        /// The kind of message
        #[arg(value_parser = ["checkpoint", "final"], ignore_case = true)]
        kind: String,
    },
    /// Pick the readiness, close the task and read it back; exits with 2 if that is unconfirmed
    Close,
    /// Show a task's present evidence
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
    /// The delegation, check, risk or question that it is about
    #[arg(long)]
    name: Option<String>,
    /// One of the kind's statuses
    #[arg(long)]
    status: Option<String>,
    /// The delegation whose report backs it
    #[arg(long, value_name = "NAME")]
    source: Option<String>,
    /// What it means for the user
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
    /// The delegations that this one needs, and `plan` for an accepted plan
    #[arg(long, value_name = "NAMES")]
    after: Vec<String>,
    /// The host's id for the worker
    #[arg(long, value_name = "ID")]
    worker: Option<String>,
    /// The worker's profile, for audit only
    #[arg(long)]
    profile: Option<String>,
    /// The worker's model, for audit only
    #[arg(long)]
    model: Option<String>,
    /// The worker's reasoning effort, for audit only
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

fn kinds_help() -> String {
    let lines =
        evidence_kinds().map(|(kind, statuses)| format!("\n  {kind:12} {statuses}").trim_end().to_owned());
    format!("Kinds and their statuses:{}", lines.collect::<String>())
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let project = workspace::project_of(&workspace::current_directory()?);
    let (tasks, json) = (Tasks { project: &project, id: arguments.task.as_deref() }, arguments.json);
    match arguments.command {
        Command::Open(opening) => {
            let Task { id, file, .. } = tasks.open(opening)?;
            let opened = json!({"task": id, "file": file.to_string_lossy()});
            output::show(&opened, json, |_| printable(&format!("Opened {id} in {}", file.display())))?;
        }
        Command::Record(evidence) => {
            output::show(&tasks.record((*evidence).into())?, json, |steps| describe_steps(steps))?;
        }
        Command::Update { detail } => match tasks.update(detail)? {
            Some(update) => output::show(&update, json, progress::Update::describe)?,
            None if json => output::print("null")?,
            None => {}
        },
        Command::Next => {
            output::show(&tasks.read()?.record.next_steps(), json, |steps| describe_steps(steps))?
        }
        Command::Lint { kind } => {
            let mut message = Vec::new();
            let read = io::stdin().take(MAX_MESSAGE_BYTES as u64 + 1).read_to_end(&mut message);
            read.map_err(files::failed("read", Path::new("standard input")))?;
            let message = String::from_utf8(message)
                .map_err(|_| Error::Refused("expected a message of at most 1 MB, in UTF-8".to_owned()))?;
            let lint = progress::lint(&kind.to_lowercase(), &message)?;
            output::show(&lint, json, describe_lint)?;
            return Ok(ExitCode::from(u8::from(!lint.problems.is_empty())));
        }
        Command::Close => {
            let ending = tasks.close()?;
            output::show(&ending, json, describe_ending)?;
            return Ok(ExitCode::from(if ending.limitation.is_some() { 2 } else { 0 }));
        }
        Command::Show => show(&tasks.read()?, json)?,
        Command::List => return list(&project, json),
    }
    Ok(ExitCode::SUCCESS)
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
            "No evidence yet.".to_owned()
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
            "No tasks in this project.".to_owned()
        } else {
            output::table(["Task", "State", "Outcome"], rows)
        }
    })?;
    Ok(code)
}
