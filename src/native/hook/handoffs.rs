//! A handoff in two steps: the user is shown what was saved, and `/clear` loads it.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use super::payload::{Occasion, Payload, agent_hooks, agent_key};
use crate::agents::hooks::HookEvent;
use crate::base::text;
use crate::host::CacheKind;
use crate::log::abridged;
use crate::native::fs::{cache, files, log, places};
use crate::native::handoff::{self, Listing, stage};
use crate::native::now;
use crate::native::output::json;
use crate::present::statusline::signal::Stage;
use crate::{Result, Settings};

/// More waiting handoffs than this are not worth the model's context.
const MOST_ANNOUNCED: usize = 3;
/// A session that made more calls after its handoff has gone on, and the handoff is out of date.
const MOST_LATER_CALLS: usize = 10;
/// Where the client does not say which session was cleared, only a handoff this recent is taken for its.
const UNPAIRED_MS: i64 = 3_600_000;
/// A client starts the next session within this time of ending the last.
const CLEARING_MS: i64 = 30_000;
/// Claude Code and Codex cut a hook's text at about 10,000 bytes.
const MOST_BYTES: usize = 9_500;
const SHOWN_CHARACTERS: usize = 7_000;

const HOW_TO_GO_ON: &str = "If the user's message only says to go on, start on next_task; otherwise their message comes first. \
    Read the kept paths that the task needs, only the given lines where there are symbols. A stale file has changed since. \
    carrycost's search_handoff tool finds what the summary leaves out.";

#[derive(Default)]
pub struct Words {
    pub for_user: Option<String>,
    /// Besides the autopilot's keep-list, the only thing that carrycost puts into the model's context unasked.
    pub for_model: Option<String>,
}

pub fn follow(payload: &Payload) -> Words {
    let is_preparing = payload.our_tool() == Some("prepare_handoff");
    let words = match (payload.event(), payload.source) {
        (Some(HookEvent::PostToolUse), _) if is_preparing => saved(payload),
        (Some(HookEvent::SessionStart), Some(Occasion::Clear)) if agent_hooks().drops_context_at_clear => {
            put_off(payload)
        }
        (Some(HookEvent::UserPromptSubmit), _) if agent_hooks().drops_context_at_clear => take_up(payload),
        (Some(HookEvent::SessionStart), Some(Occasion::Clear)) => start(payload, true, cleared_session()),
        (Some(HookEvent::SessionStart), Some(Occasion::Startup)) => start(payload, false, None),
        (Some(HookEvent::SessionEnd), _) if payload.reason == Some(Occasion::Clear) => {
            note_cleared(payload).map(|()| Words::default())
        }
        _ => return Words::default(),
    };
    words.inspect_err(log::failure).unwrap_or_default()
}

/// The note as it was stored, which costs no call, where the agent's own retelling would.
fn saved(payload: &Payload) -> Result<Words> {
    let (Some(project), Some(response)) = (payload.project(), &payload.tool_response) else {
        return Ok(Words::default());
    };
    let waiting = handoff::undelivered(&project, payload.session_id.as_deref())?;
    let mut tokens = waiting.iter().map(|listing| &listing.listed.load_token);
    let Some(token) = tokens.find(|token| response.get().contains(*token)) else {
        return Ok(Words::default());
    };
    let note = handoff::note(&project, token)?;
    let message = format!(
        "carrycost: saved {token}.\n{}\nNext task: {}\nRun /clear to go on from this, or first say what to change.",
        abridged(&note.summary, SHOWN_CHARACTERS),
        note.next_task.trim()
    );
    Ok(Words { for_user: Some(text::printable_lines(&message)), for_model: None })
}

/// Holds the id of the agent's session that was cleared last, which the next one's payload lacks.
fn cleared_file() -> Result<PathBuf> {
    cache::path(CacheKind::Cleared, crate::base::key::key_of(&agent_key()))
}

fn note_cleared(payload: &Payload) -> Result<()> {
    files::create_private_folder(&places::cache()?)?;
    cache::swap_in(&cleared_file()?, payload.session_id.as_deref().unwrap_or_default().as_bytes())
}

pub fn cleared_session() -> Option<String> {
    let file = cleared_file().ok()?;
    files::stamp_at(&file).filter(|stamp| now() - stamp.modified_at() < CLEARING_MS)?;
    fs::read_to_string(file).ok()
}

/// Holds the id of the session that this one follows, until this one's first prompt.
fn follows_file(payload: &Payload) -> Result<PathBuf> {
    let session = payload.session_id.as_deref().unwrap_or_default();
    cache::path(CacheKind::Cleared, crate::base::key::key_of(session))
}

fn put_off(payload: &Payload) -> Result<Words> {
    let (Some(project), Some(cleared)) = (payload.project(), cleared_session()) else {
        return Ok(Words::default());
    };
    cache::swap_in(&follows_file(payload)?, cleared.as_bytes())?;
    let waiting = handoff::undelivered(&project, Some(&cleared))?;
    let for_user = waiting.iter().find(|listing| listing.session.as_ref() == Some(&cleared)).map(|due| {
        hand_on_card(due, payload);
        format!("carrycost: {} loads with your next message, such as \"go on\".", due.listed.load_token)
    });
    Ok(Words { for_user, for_model: None })
}

fn take_up(payload: &Payload) -> Result<Words> {
    let file = follows_file(payload)?;
    let Ok(cleared) = fs::read_to_string(&file) else { return Ok(Words::default()) };
    fs::remove_file(&file).map_err(files::failed("remove", &file))?;
    start(payload, true, Some(cleared))
}

fn start(payload: &Payload, follows_clear: bool, cleared: Option<String>) -> Result<Words> {
    let Some(project) = payload.project() else { return Ok(Words::default()) };
    let waiting = handoff::undelivered(&project, cleared.as_deref())?;
    let is_due = |listing: &&Listing| match &cleared {
        Some(_) => listing.session == cleared,
        None => {
            let is_recent = now() - listing.listed.created_at < UNPAIRED_MS;
            follows_clear && listing.is_own && is_recent && listing.agent == Some(agent_key())
        }
    };
    let load = |due| {
        let words = load(&project, due, payload.settings()).inspect_err(log::failure).ok().flatten();
        words.inspect(|_| hand_on_card(due, payload))
    };
    let (words, reached) = match waiting.iter().find(is_due).and_then(load) {
        Some(words) => (words, Stage::Loaded),
        None if waiting.is_empty() => return Ok(Words::default()),
        None => (Words { for_user: None, for_model: Some(announcement(&waiting)) }, Stage::Waiting),
    };
    if let Some(session) = &payload.session_id {
        stage::note(session, reached, 0);
    }
    Ok(words)
}

fn hand_on_card(due: &Listing, payload: &Payload) {
    if let Some((earlier, session)) = due.session.as_ref().zip(payload.session_id.as_ref()) {
        crate::native::work::hand_on(earlier, session).unwrap_or_else(|error| log::failure(&error));
    }
}

/// None if the handoff is out of date.
fn load(project: &str, due: &Listing, settings: &Settings) -> Result<Option<Words>> {
    let token = &due.listed.load_token;
    let opened = handoff::open(project, Some(token), None, settings)?;
    if opened.later_calls > MOST_LATER_CALLS {
        return Ok(None);
    }
    let opening = "The user saved a carrycost handoff and cleared the context, to go on from it.";
    let package = json::text(&opened.loaded);
    let mut for_model = format!("{opening}\n{package}\n{HOW_TO_GO_ON}");
    if for_model.len() > MOST_BYTES {
        for_model = format!(
            "{opening} First call carrycost's load_handoff tool with load_token {token}. {HOW_TO_GO_ON}"
        );
    } else {
        opened.deliver()?;
    }
    let task = text::printable(&text::fitted(first_line(due), 100, '…'));
    let for_user = format!("carrycost: going on from {token}. Next task: {task}");
    Ok(Some(Words { for_user: Some(for_user), for_model: Some(for_model) }))
}

fn first_line(listing: &Listing) -> &str {
    listing.listed.next_task.trim().lines().next().unwrap_or_default()
}

fn announcement(waiting: &[Listing]) -> String {
    let lines = waiting.iter().take(MOST_ANNOUNCED).map(|listing| {
        let age = text::duration((now() - listing.listed.created_at).max(0) as u64 / 1_000);
        let place = if listing.is_own { "" } else { ", from another checkout" };
        let task = Value::from(text::clipped(first_line(listing), 80));
        format!("\n- {} ({age} old{place}): {task}", listing.listed.load_token)
    });
    format!("Handoffs waiting in this project; load one only if the user asks:{}", lines.collect::<String>())
}
