//! Runs a step ledger on disk. The commands and the MCP tools both come here.

mod ccusage;
mod finalize;
mod fingerprint;
mod measure;
mod mirror;
pub mod reports;
pub mod requests;
mod store;

use std::path::Path;

use fingerprint::Fingerprint;
use measure::Span;
use store::{State, Store};

use super::now;
use super::project::workspace;
use crate::base::rfc3339;
use crate::ledger::steps::{self, write};
use crate::project::path;
use crate::{Error, Result, Settings};

const ADVISORY: &str = "Advisory: a separate git worktree keeps this run's changes apart from any others.";

/// A project's step ledgers.
pub struct Ledgers<'a> {
    pub project: &'a str,
    pub settings: &'a Settings,
}

/// What to tell the caller.
#[derive(serde::Serialize)]
pub struct Reply {
    pub text: String,
    /// False when a check failed.
    pub valid: bool,
}

impl Reply {
    /// A mirror that cannot be written is no failure while the live file holds the change.
    fn after(text: String, mirrored: Result<()>) -> Self {
        let text = match mirrored {
            Ok(()) => text,
            Err(error) => format!(
                "{text}\nThe live file has it, but the mirror is behind: {error}. \
                 Mend that, and the next command updates the report"
            ),
        };
        Self { text, valid: true }
    }
}

fn local_day(at: i64) -> String {
    let moment = jiff::Timestamp::from_millisecond(at).unwrap_or_default();
    moment.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d").to_string()
}

fn slug(testee: &str) -> String {
    let lower = testee.to_lowercase();
    let words: Vec<&str> =
        lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "run".to_owned() } else { words.join("-").chars().take(40).collect() }
}

fn live_text(store: &Store, state: &State) -> Result<String> {
    store.live(state)?.ok_or_else(|| {
        let live = &state.live_path;
        Error::Refused(format!(
            "{live} is missing; restore it, or end the run with: carrycost ledger finalize"
        ))
    })
}

impl Ledgers<'_> {
    fn root(&self) -> &Path {
        Path::new(self.project)
    }

    fn is_own(&self, state: &State, file: &str) -> bool {
        let whole = |file: &str| path::canonical(file, self.project);
        [&state.live_path, &state.report_path].iter().any(|own| whole(own) == whole(file))
    }

    fn fingerprint(&self, state: &State) -> Option<Fingerprint> {
        Fingerprint::take(self.root(), |file| self.is_own(state, file))
    }

    /// Applies `change` to the open run's text, and writes it.
    fn edit(&self, said: &str, change: impl FnOnce(&str, &mut State) -> Result<String>) -> Result<Reply> {
        let (store, mut state) = Store::open_run(self.root(), self.settings)?;
        let text = change(&live_text(&store, &state)?, &mut state)?;
        Ok(Reply::after(said.to_owned(), store.commit(&mut state, &text)?))
    }

    /// A run's id and paths, such that no earlier run's file is replaced.
    fn unused_paths(&self, testee: &str) -> (String, State) {
        let (name, folders) = (format!("{}-{}", local_day(now()), slug(testee)), &self.settings.ledger);
        // These go into a report that is shared, so they read the same on every system.
        let within =
            |folder: &str, file: String| path::joined(folder.strip_suffix('/').unwrap_or(folder), &file);
        let (mut run_id, mut number) = (name.clone(), 1);
        loop {
            let live_path = within(&folders.live_dir, format!("{run_id}.md"));
            let report_path = within(&folders.report_dir, format!("{run_id}-dogfood.md"));
            if [&live_path, &report_path].iter().all(|file| !self.root().join(file).exists()) {
                return (run_id, State { live_path, report_path, ..State::default() });
            }
            number += 1;
            run_id = format!("{name}-{number}");
        }
    }

    pub fn start(&self, request: requests::Start) -> Result<Reply> {
        let store = Store::lock(self.root(), self.settings)?;
        if let Some(mut earlier) = store.state()?.filter(|earlier| !earlier.closed)
            && let Some(text) = store.live(&earlier)?
        {
            if write::is_running(&text) {
                let live = earlier.live_path;
                return Err(Error::Refused(format!(
                    "{live} is still running; go on with it, or end it with: carrycost ledger finalize --abort"
                )));
            }
            store.commit(&mut earlier, &text)??;
        }
        let (run_id, mut state) = self.unused_paths(&request.testee);
        state.fingerprint = self.fingerprint(&state);
        let started_at = now();
        let text = write::open(&write::Opening {
            run_id,
            testee: request.testee,
            classification: request.classification,
            fix: request.fix,
            max_retry: request.max_retry,
            testee_agent: request.agent,
            started_at: rfc3339::format(started_at),
            live_path: state.live_path.clone(),
            report_path: state.report_path.clone(),
            steps: request.steps,
            fingerprint: state.fingerprint.as_ref().map(|taken| write::WorkspaceFingerprint {
                head: taken.head.clone(),
                porcelain_hash: taken.porcelain_hash.clone(),
            }),
        })?;
        state.timed_from = started_at;
        let mut said = format!("[Live: {}]\n[Report: {}]", state.live_path, state.report_path);
        let is_dirty = state.fingerprint.as_ref().is_some_and(Fingerprint::is_dirty);
        if request.pipeline {
            said += &format!("\n{ADVISORY} What you are testing drives a pipeline.");
        } else if is_dirty && (request.fix || request.mutates) {
            said += &format!("\n{ADVISORY} The tree has uncommitted changes, and this run may change files.");
        }
        Ok(Reply::after(said, store.commit(&mut state, &text)?))
    }

    pub fn step(&self, request: requests::Step) -> Result<Reply> {
        let (sizes, here) = (request.sizes()?, workspace::current_directory()?);
        let name = request.name.trim();
        let (name, chained) =
            name.strip_prefix("chained:").map_or((name, request.chained), |name| (name.trim(), true));
        let mut said = format!("Recorded {name}.");
        let outcome = write::outcome_named(&request.outcome)?;
        if !request.outcome.trim().eq_ignore_ascii_case(outcome) {
            said += &format!(" A report's word for {} is {outcome}.", request.outcome.trim());
        }
        self.edit(&said, |text, state| {
            state.changed.extend(request.changed.iter().map(|file| path::canonical(file, &here)));
            let to = now().max(state.timed_from);
            let from = std::mem::replace(&mut state.timed_from, to);
            // A row written after the fact has no span of its own. A chained leg shares its driver's.
            state.spans.extend((!request.batch).then(|| Span { step: name.to_owned(), from, to }));
            let spans = state.spans.iter().filter(|span| span.step == name);
            let step = write::ResolvedStep {
                name: name.to_owned(),
                outcome: request.outcome,
                attempts: request.attempts,
                fix: request.fix,
                finding: request.finding,
                basis: request.basis,
                changed: request.changed,
                sizes,
                elapsed_ms: spans.map(|span| (span.to - span.from) as u64).reduce(u64::saturating_add),
                chained,
                batch: request.batch,
                update: request.update,
            };
            write::add_step(text, &step)
        })
    }

    pub fn finding(&self, request: requests::Finding) -> Result<Reply> {
        let requests::Finding { priority, text, tag, low_reuse, pipeline_run, owner } = request;
        let finding = write::Finding { priority, text, tag, low_reuse, pipeline_run, owner };
        self.edit("Recorded the finding.", |text, _| write::add_finding(text, &finding))
    }

    pub fn note(&self, note: &str) -> Result<Reply> {
        self.edit("Recorded the note.", |text, _| write::add_note(text, note))
    }

    pub fn open_proof(&self) -> Result<Reply> {
        let (store, mut state) = Store::open_run(self.root(), self.settings)?;
        let text = live_text(&store, &state)?;
        store.commit(&mut state, &text)??;
        state.in_proof = true;
        store.save(&state)?;
        Ok(Reply {
            text: format!("{} is frozen until the proof window closes.", state.report_path),
            valid: true,
        })
    }

    pub fn close_proof(&self) -> Result<Reply> {
        let (store, mut state) = Store::open_run(self.root(), self.settings)?;
        if !std::mem::take(&mut state.in_proof) {
            return Err(Error::Refused(
                "no proof window is open, so the report is not frozen and nothing needs closing".to_owned(),
            ));
        }
        let text = live_text(&store, &state)?;
        store.commit(&mut state, &text)??;
        let faults = steps::check(&store.read(&state.report_path)?.unwrap_or_default()).errors;
        let verdict = if faults.is_empty() { "in step and valid." } else { "in step, but not valid:" };
        let lines: String =
            faults.iter().map(|fault| format!("\n{}: {}", fault.code, fault.message)).collect();
        Ok(Reply { text: format!("{} is {verdict}{lines}", state.report_path), valid: faults.is_empty() })
    }
}
