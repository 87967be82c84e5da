//! Progress records on disk: what the commands and the MCP tools both do.

pub mod guidance;
mod store;

use std::io::ErrorKind;

use serde::Deserialize;
pub use store::{Store, Task};

use super::fs::files;
use crate::base::rfc3339;
use crate::base::text::{counted, printable};
use crate::ledger::progress::{Ending, Entry, Fault, Lint, NextStep, ProgressRecord, Update};
use crate::{Error, Result};

/// Both a set of flags and a tool's arguments.
#[derive(clap::Args, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Opening {
    /// What should be true at the end, in a sentence
    pub outcome: String,
    /// What the work may and may not touch
    #[arg(long, value_name = "TEXT")]
    pub scope: Option<String>,
    /// The task's id in another system, such as a tracker
    #[arg(long, value_name = "ID")]
    pub anchor: Option<String>,
    /// Keep this and later records in the project, under .carrycost/progress
    #[arg(long)]
    #[serde(skip)]
    pub in_repo: bool,
}

/// A project's tasks, and the one that was named.
pub struct Tasks<'a> {
    pub project: &'a str,
    pub id: Option<&'a str>,
}

fn timestamp() -> String {
    rfc3339::format(super::now())
}

impl Tasks<'_> {
    pub fn open(&self, opening: Opening) -> Result<Task> {
        if opening.outcome.trim().is_empty() {
            return Err(Error::Refused(
                "a task needs an outcome; say in a sentence what should be true at the end".to_owned(),
            ));
        }
        let store = Store::of(self.project)?;
        let _lock = store.lock()?;
        let files = store.files()?;
        let is_taken = |id: &String| files.iter().any(|(taken, _)| taken == id);
        let id = match self.id {
            Some(id) => store::checked_id(id)?,
            None => (1..).map(|number| format!("task-{number}")).find(|id| !is_taken(id)).unwrap_or_default(),
        };
        if store.own_files()?.iter().any(|(taken, _)| *taken == id) {
            return Err(Error::Refused(format!(
                "there is a task called {id} already; give another --task, or leave it out"
            )));
        }
        let record = ProgressRecord::open(Entry {
            name: id.clone(),
            text: opening.outcome,
            scope: opening.scope.unwrap_or_default(),
            root: self.project.to_owned(),
            anchor: opening.anchor.unwrap_or_default(),
            at: timestamp(),
            ..Entry::default()
        })?;
        let task = Task { file: store.place(&id, opening.in_repo)?, id, record };
        task.save().map(|()| task)
    }

    pub fn read(&self) -> Result<Task> {
        Store::of(self.project)?.find(self.id)
    }

    fn locked<T>(&self, act: impl FnOnce(&mut Task) -> Result<T>) -> Result<T> {
        let _lock = Store::of(self.project)?.lock()?;
        act(&mut self.read()?)
    }

    /// Adds evidence, and returns the record with it.
    pub fn record(&self, entry: Entry) -> Result<ProgressRecord> {
        self.locked(|task| {
            task.record.add(Entry { at: timestamp(), ..entry })?;
            task.save().map(|()| task.record.clone())
        })
    }

    pub fn update(&self, detail: bool) -> Result<Option<Update>> {
        self.locked(|task| task.record.update(detail)?.map(|update| task.save().map(|()| update)).transpose())
    }

    pub fn close(&self) -> Result<Ending> {
        self.locked(|Task { file, record, .. }| {
            record.close(timestamp(), &mut |text| {
                files::replace(file, text.as_bytes()).and_then(|()| store::read_text(file)).map_err(fault)
            })
        })
    }
}

fn fault(error: Error) -> Fault {
    use ErrorKind::{Interrupted, ResourceBusy, StaleNetworkFileHandle, StorageFull, TimedOut, WouldBlock};
    let passing = [Interrupted, ResourceBusy, StaleNetworkFileHandle, StorageFull, TimedOut, WouldBlock];
    let is_transient = matches!(&error, Error::File { source, .. } if passing.contains(&source.kind()));
    Fault { reason: error.to_string(), is_transient }
}

pub fn describe_steps(steps: &[NextStep]) -> String {
    let line = |step: &NextStep| {
        let action = serde_json::json!(step.action);
        let mut words = vec![action.as_str().unwrap_or_default().to_owned(), step.name.clone()];
        words.extend((!step.worker.is_empty()).then(|| format!("({})", step.worker)));
        words.extend(step.wait_seconds.map(|seconds| format!("up to {seconds} s")));
        printable(&format!("{}: {}", words.join(" ").trim_end(), step.text))
    };
    steps.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn describe_ending(ending: &Ending) -> String {
    let state = format!("{}, {}", ending.readiness.word(), ending.closure);
    match &ending.limitation {
        Some(reason) => {
            format!("{state}: {}. The outcome stands; say so, and do not retry.", printable(reason))
        }
        None => state,
    }
}

pub fn describe_lint(lint: &Lint) -> String {
    if lint.problems.is_empty() {
        format!("ok: {}, {}", counted(lint.bullets as u64, "bullet"), counted(lint.words as u64, "word"))
    } else {
        lint.problems.join("\n")
    }
}
