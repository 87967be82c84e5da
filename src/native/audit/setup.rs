//! How the user's agents are set up now, as far as the audit asks.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;

use super::document::Document;
use super::record::{Entry, Made, Record};
use crate::agents::Agent;
use crate::agents::control::{Control, value_for};
use crate::agents::wish::{Placing, Setting};
use crate::native::autopilot::edit::Edit;
use crate::native::{autopilot, files};
use crate::query::audit::{AgentSetup, Applied, Change};

/// Runs `audit` with this machine's setup. A file that does not parse tells nothing here, and `apply` names it.
pub fn with<T>(audit: impl FnOnce(&AgentSetup) -> T) -> T {
    let steered = autopilot::record::Record::load().unwrap_or_default();
    // The record is written first, so an `apply` that was broken off may have left only that.
    let is_steered = |agent| steered.engagement(agent).is_some_and(|it| it.edits.iter().any(Edit::stands));
    let documents = RefCell::new(HashMap::<PathBuf, Option<Document>>::new());
    let has = |agent, setting: &Setting| {
        let Ok(file) = autopilot::folder_of(agent).map(|folder| folder.join(setting.file)) else {
            return false;
        };
        let read = |file: &PathBuf| {
            Document::parse(file, &files::read_if_present(file).ok()?.unwrap_or_default()).ok()
        };
        let mut documents = documents.borrow_mut();
        documents.entry(file).or_insert_with_key(read).as_ref().is_some_and(|document| document.has(setting))
    };
    let is_in_force = |agent: Agent, change: &Change| match (change, agent.profile().control) {
        (Change::Setting(setting), _) => has(agent, setting),
        (Change::AutopilotAtSize { size, .. }, Some(Control::Size(place))) => has(
            agent,
            &Setting::new(
                place.file,
                place.key,
                &value_for(size + place.margin, place.share_of).to_string(),
                Placing::AtMost,
            ),
        ),
        _ => is_steered(agent),
    };
    let mut applied: Vec<Applied> = Vec::new();
    for Entry { id, agent, at, autopilot, edits, .. } in
        Record::load().unwrap_or_default().applied.into_iter().filter(Entry::is_here)
    {
        let still_stands = (autopilot && is_steered(agent)) || edits.iter().any(stands);
        applied.retain(|earlier| !still_stands || (&earlier.id, earlier.agent) != (&id, agent));
        applied.extend(still_stands.then_some(Applied { id, agent, at }));
    }
    audit(&AgentSetup { is_in_force: &is_in_force, applied: &applied })
}

fn stands(edit: &Made) -> bool {
    let text = files::read_if_present(edit.file()).ok().flatten();
    text.is_some_and(|text| edit.stands_in(&text).unwrap_or(false))
}
