//! Claude Code's lowest window, and the hooks that held its compactions back.

use serde::Deserialize;
use serde_json::Value;

use crate::Result;
use crate::agents::Agent;
use crate::native::agent_config::edit::Edit;
use crate::native::agent_config::json_file::{self, Object};
use crate::native::agent_config::plan::Plan;
use crate::native::agent_config::program::Program;
use crate::native::agent_config::{folder_of, hooks};
use crate::native::autopilot::fixed_size::Place;
use crate::native::autopilot::record::{Engagement, Record};
use crate::native::fs::machine::Machine;
use crate::native::fs::{files, log};
use crate::native::store::{HistoryStore, UsageQuestion};
use crate::native::{config, now};
use crate::query::Day;
use crate::replay::{self, Means, Options, Steering};
use crate::state::autopilot::{FILE, FIRST_VERSION};

pub(super) const KEY: &str = "autoCompactWindow";
const TABLE_OF_MODELS: &str = "modelSettings";
pub(super) const LOWEST: u64 = 100_000;

/// The context to compact at from now on.
#[derive(Clone, Copy)]
pub(super) struct Size {
    tokens: u64,
    /// How far the history shows that the client lets a context grow alone.
    peak: Option<u64>,
}

impl Default for Size {
    /// On real sessions this gets most of what any size can save, from few summaries.
    fn default() -> Self {
        Self { tokens: 200_000, peak: None }
    }
}

/// By the sessions from before the autopilot: those that it kept small would only speak for a still smaller size.
pub(super) fn size_by_history(record: &Record) -> Option<Size> {
    let since = record.engagement(Agent::Claude).filter(|engagement| engagement.is_outdated())?.since;
    let forecast = || -> Result<_> {
        let last_day = Day::at(since, &jiff::tz::TimeZone::system()).to_string();
        let question = UsageQuestion::between(None, Some(&last_day), None)?;
        let settings = config::load(None)?;
        let history = HistoryStore::caught_up(&[])?.0.conversations(&question, &settings)?;
        Ok(replay::forecast(&history, Agent::Claude, (Means::FixedSize, None), Options::under(&settings)))
    };
    let forecast = forecast().inspect_err(log::failure).ok()??;
    let Steering::Size(tokens) = forecast.steering else { return None };
    Some(Size { tokens, peak: Some(forecast.peak) })
}

/// Whether the user's settings have the low window and its hook. Nearly all are told apart without a parse.
pub(super) fn is_in_settings() -> bool {
    let found = || {
        let file = Agent::Claude.profile().settings_path().ok()?;
        let text = crate::host::text_at(&Machine, &file).ok()?;
        (text.contains(hooks::RETIRED_EVENT) && text.contains(&LOWEST.to_string())).then_some(())?;
        let settings = json_file::parse(&file, &text).ok()?;
        let mut without_hooks = settings.clone();
        hooks::remove_retired(&mut without_hooks, &Program::current().ok()?);
        Some(without_hooks != settings && !low_keys(&settings).is_empty())
    };
    found().unwrap_or(false)
}

fn low_keys(settings: &Object) -> Vec<Vec<String>> {
    let is_low = |window: Option<&Value>| window.is_some_and(|window| *window == LOWEST);
    let models = settings.get(TABLE_OF_MODELS).and_then(Value::as_object).into_iter().flatten();
    let of_models =
        models.filter(|(_, own)| is_low(own.get(KEY))).map(|(id, _)| vec![TABLE_OF_MODELS, id, KEY]);
    let keys = is_low(settings.get(KEY)).then(|| vec![KEY]).into_iter().chain(of_models);
    keys.map(|key| key.into_iter().map(str::to_owned).collect()).collect()
}

/// Settings that came from another machine have no record, so the user's own values are unknown and count as none.
pub(super) fn adopt_unrecorded(record: &mut Record) -> Result<()> {
    let (agent, recorded) = (Agent::Claude, record.engagement(Agent::Claude).cloned());
    if recorded.as_ref().is_some_and(Engagement::is_outdated) {
        return Ok(());
    }
    let (folder, file) = (folder_of(agent)?, agent.profile().settings_path()?);
    let mut old = Engagement {
        agent,
        folder,
        since: now(),
        size: None,
        ceiling: None,
        levers: None,
        edits: Vec::new(),
    };
    if !was_turned_off_while_running() {
        if !is_in_settings() {
            return Ok(());
        }
        for key in low_keys(&json_file::read(&file)?) {
            let known = recorded.iter().flat_map(|recorded| &recorded.edits).find(|edit| edit.key == key);
            let (own, made) = known.map_or((None, 0), |edit| (edit.own.clone(), edit.made));
            old.edits.push(Edit {
                file: old.folder.join(agent.profile().hooks_file),
                key,
                ours: LOWEST.into(),
                own,
                made,
            });
        }
    }
    if recorded.is_none_or(|recorded| recorded.levers.is_none()) {
        record.remove(agent);
    }
    record.on.push(old);
    Ok(())
}

/// Then the hooks stayed for the clients that were running, and any window in the settings is the user's own.
fn was_turned_off_while_running() -> bool {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct FirstRecord {
        version: u32,
        low_window_pids: Vec<u32>,
    }
    let read = || serde_json::from_str(&files::read_if_present(&FILE.path(&Machine).ok()?).ok()??).ok();
    read()
        .is_some_and(|first: FirstRecord| first.version == FIRST_VERSION && !first.low_window_pids.is_empty())
}

/// Removes the hooks and puts the user's own values back. Returns the engagement that has `size` in place of the low
/// window, unless the user's own window is smaller or has been changed since.
pub(super) fn take_back(old: &Engagement, size: Option<Size>, plan: &mut Plan) -> Result<Option<Engagement>> {
    let (owner, program) = (old.owner(), Program::current()?);
    let file = old.folder.join(old.agent.profile().hooks_file);
    let text = json_file::edit(&file, &plan.text_of(&file)?.unwrap_or_default(), |settings| {
        hooks::remove_retired(settings, &program);
        Ok(())
    })?;
    plan.write(&owner, &file, "remove the autopilot's hooks".to_owned(), Some(text.clone()))?;
    let mut edits = Vec::new();
    if let Some(low) = old.edits.iter().find(|edit| edit.key == [KEY])
        && low.stands_in(&text)?
        && let Some((size, place)) = size.zip(Place::within(old.agent, &old.folder))
    {
        edits = place.edits(size.tokens, &old.edits, plan)?;
        edits.retain(|edit| edit.own_if_no_larger().is_none());
    }
    for edit in old.edits.iter().filter(|edit| edits.iter().all(|new| new.key != edit.key)) {
        edit.undo(plan, &owner)?;
    }
    for edit in &edits {
        edit.make(plan, &owner)?;
    }
    Ok(size.filter(|_| !edits.is_empty()).map(|Size { tokens, peak }| Engagement {
        since: now(),
        size: Some(tokens),
        ceiling: peak,
        edits,
        ..old.clone()
    }))
}
