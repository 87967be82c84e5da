//! How the user's agents are set up now, as far as the audit asks.

use super::layers::Layers;
use super::record::{Entry, Made, Record};
use crate::agents::Agent;
use crate::agents::control::{Control, value_for};
use crate::agents::wish::{Placing, Setting};
use crate::native::agent_config::edit::Edit;
use crate::native::autopilot;
use crate::native::fs::files;
use crate::query::audit::{AgentSetup, Applied, Change};

/// Runs `audit` with this machine's setup.
pub fn with<T>(audit: impl FnOnce(&AgentSetup) -> T) -> T {
    let steered = autopilot::record::Record::load().unwrap_or_default();
    // The record is written first, so an `apply` that was broken off may have left only that.
    let is_steered = |agent| steered.engagement(agent).is_some_and(|it| it.edits.iter().any(Edit::stands));
    let layers = Layers::default();
    let is_in_force = |agent: Agent, change: &Change| match (change, agent.profile().control) {
        (Change::Setting(setting), _) => layers.has(agent, setting),
        (Change::AutopilotAtSize { size, .. }, Some(Control::Size(place))) => layers.has(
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
        let standing = Vec::from_iter(edits.iter().filter(|edit| stands(edit)));
        if standing.is_empty() && !(autopilot && is_steered(agent)) {
            continue;
        }
        let id = Applied::group_of(&id).to_owned();
        let earlier = applied.extract_if(.., |earlier| earlier.id == id && earlier.agent == agent);
        let mut turned_off = Vec::from_iter(earlier.flat_map(|earlier| earlier.turned_off));
        turned_off.extend(standing.into_iter().filter_map(Made::turned_off));
        applied.push(Applied { id, agent, at, turned_off });
    }
    audit(&AgentSetup {
        is_in_force: &is_in_force,
        is_overridden: &|agent, project, setting| layers.overrides(agent, project, setting),
        hooked_servers: &|agent, project| layers.hooked_servers(agent, project),
        applied: &applied,
    })
}

fn stands(edit: &Made) -> bool {
    let text = files::read_if_present(edit.file()).ok().flatten();
    text.is_some_and(|text| edit.stands_in(&text).unwrap_or(false))
}
