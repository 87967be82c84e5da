//! Takes back what the earlier autopilot set, which does harm without it: Claude Code's lowest window, and Pi's smaller one.
//!
//! Every run of the program comes here first. The record keeps version 1 until nothing of that is left, and each step
//! can be made again, so the next run finishes what a killed one began.

mod low_window;
mod running_clients;

use std::path::PathBuf;
use std::time::Duration;

pub use running_clients::{SUBCOMMAND, main};

use super::record::{Engagement, Record};
use super::switch::{self, Switch};
use crate::Result;
use crate::agents::Agent;
use crate::base::text;
use crate::native::fs::machine::Machine;
use crate::native::fs::{files, log, notice};
use crate::state::autopilot::{FILE, FIRST_VERSION};
use crate::state::stored::text_if_present;

/// After a failure, such as a file that cannot be written, a hurried run waits this long to try again.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(600);

/// How much time the run has.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// An agent waits for it, so it waits for no other process and reads no history.
    Hurried,
    Patient,
}

/// Never fails its caller: what went wrong is left as a notice.
pub fn if_due(pace: Pace) {
    running_clients::finish_if_due().unwrap_or_else(|error| log::failure(&error));
    let Ok(failure_mark) = beside_record("upgrade-failed") else { return };
    let has_just_failed = || files::age_of(&failure_mark).is_some_and(|age| age < PAUSE_AFTER_FAILURE);
    if !has_first_version() && !low_window::is_in_settings() || pace == Pace::Hurried && has_just_failed() {
        return;
    }
    let marked = match upgrade(pace) {
        Ok(()) => files::remove_if_present(&failure_mark),
        Err(error) => {
            notice::leave(&format!("The earlier autopilot's settings could not be taken back: {error}"));
            files::replace(&failure_mark, b"")
        }
    };
    marked.unwrap_or_else(|error| log::failure(&error));
}

fn beside_record(name: &str) -> Result<PathBuf> {
    Ok(FILE.path(&Machine)?.with_file_name(name))
}

/// Goes by the record's text, since the statusline has no time to parse it again.
fn has_first_version() -> bool {
    let read = || text_if_present(&Machine, &FILE.path(&Machine).ok()?).ok()?;
    let mut text = read().unwrap_or_default();
    text.retain(|character| !character.is_whitespace());
    [',', '}'].iter().any(|end| text.contains(&format!("\"version\":{FIRST_VERSION}{end}")))
}

fn upgrade(pace: Pace) -> Result<()> {
    // Reading the history takes long, so it is done before the lock is taken.
    let size = match pace {
        Pace::Patient => low_window::size_by_history(&Record::load()?),
        Pace::Hurried => None,
    };
    let _lock = match pace {
        Pace::Patient => Record::lock()?,
        Pace::Hurried => match Record::lock_within(Duration::ZERO) {
            Ok(lock) => lock,
            Err(_) => return Ok(()),
        },
    };
    let mut record = Record::load()?;
    low_window::adopt_unrecorded(&mut record)?;
    let outdated = Vec::from_iter(record.on.iter().filter(|engagement| engagement.is_outdated()).cloned());
    if outdated.is_empty() && has_first_version() {
        // A run that was killed after its last edit has told nobody.
        for engagement in record.on.iter().filter(|one| one.agent == Agent::Claude) {
            tell(engagement.agent, engagement.size, false);
        }
        return record.save();
    }
    let mut outcome = Ok(());
    for old in outdated {
        // One agent's damaged file must not keep another at the low window.
        match replace(&old, record.clone(), size.unwrap_or_default()) {
            Ok(after) => record = after,
            Err(error) => (record, outcome) = (Record::load()?, Err(error)),
        }
    }
    outcome
}

/// Returns the record as it is afterwards.
fn replace(old: &Engagement, record: Record, size: low_window::Size) -> Result<Record> {
    let mut switch = Switch::from(record);
    switch.record.on.retain(|other| other != old);
    let is_running = old.size.is_none() && running_clients::any_in(&old.folder);
    let mut successor = None;
    if old.size.is_some() {
        switch::undo_edits(old, &mut switch.plan)?;
    } else {
        let has_plugin = switch.record.on.iter().any(|other| other.shares_place_with(old));
        successor = low_window::take_back(old, Some(size).filter(|_| !has_plugin), &mut switch.plan)?;
    }
    if is_running {
        running_clients::reach(old, &mut switch.plan)?;
    }
    let size = successor.as_ref().and_then(|successor| successor.size);
    switch.record.on.extend(successor);
    switch.apply_telling(|| tell(old.agent, size, is_running))?;
    Ok(switch.record)
}

fn tell(agent: Agent, size: Option<u64>, is_running: bool) {
    let name = agent.name();
    let setting = match size {
        Some(size) => format!("{name} now compacts at a fixed {} tokens", text::tokens(size as f64)),
        None => format!("{name} has your own window back"),
    };
    let restart =
        if is_running { format!(" Restart {name} if it still compacts early.") } else { String::new() };
    notice::leave(&format!(
        "The autopilot no longer sets a low window, so {setting}.{restart} \
         `carrycost autopilot on` shows what its new levers would save you."
    ));
}
