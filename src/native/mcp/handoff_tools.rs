//! The tools of a handoff.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Caller, Tool, answer, arguments};
use crate::native::fs::machine::Machine;
use crate::native::handoff::{self, Author, Question};
use crate::present::SessionWords;
use crate::report::FileBucket;
use crate::{Error, Result};

/// A handoff keeps at most this many paths, so a longer list would only cost context.
const MOST_LISTED: usize = 50;

pub const SEARCH: &str = "search_handoff";

pub fn all() -> Vec<Tool> {
    let strings = json!({"type": "array", "items": {"type": "string"}});
    let kept = json!({"type": "object", "properties": {"path": {"type": "string"}, "symbols": strings}, "required": ["path"]});
    vec![
        Tool {
            name: "get_bucket_summary",
            description: "This session's cost reading, and the files, skills and tool output in its context, in estimated tokens.",
            arguments: json!({}),
            required: &[],
            call: bucket_summary,
        },
        Tool {
            name: "prepare_handoff",
            description: "Save what a fresh session needs to go on, and get its load token.",
            arguments: json!({
                "summary": {"type": "string", "description": "State, decisions and dead ends, briefly"},
                "next_task": {"type": "string", "description": "At most 2,000 characters"},
                "paths_to_keep": {"type": "array", "items": kept, "description": "Only what the next task needs; at most 50"},
                "skills_to_keep": strings,
                "load_token": {"type": "string", "description": "To revise that handoff"},
            }),
            required: &["summary", "next_task", "paths_to_keep"],
            call: prepare,
        },
        Tool {
            name: "load_handoff",
            description: "Load a handoff by token, by free-text query, or with neither this project's newest. Returns no file content.",
            arguments: json!({"load_token": {"type": "string"}, "query": {"type": "string"}}),
            required: &[],
            call: load,
        },
        Tool {
            name: SEARCH,
            description: "Look up what was said or run before a log or summary, or in the sessions behind the loaded handoff. Give words to find, or a turn to read from, or neither to list the user's messages.",
            arguments: json!({
                "query": {"type": "string"},
                "turn": {"type": "integer"},
                "offset": {"type": "integer", "description": "Characters of that turn to skip"},
                "load_token": {"type": "string", "description": "For another handoff"},
            }),
            required: &[],
            call: search,
        },
    ]
}

fn bucket_summary(caller: &Caller, _: Value) -> Result<String> {
    let session =
        caller.session()?.ok_or_else(|| Error::Refused("this session has no transcript yet".to_owned()))?;
    let (status, buckets) = (session.status(), session.buckets());
    let (skills, files): (Vec<_>, Vec<_>) = buckets.files.iter().partition(|file| file.is_skill);
    let listed = |file: &&FileBucket| json!({"path": file.name, "tokens": file.tokens, "included": file.included, "edits": file.edits});
    let skill = |skill: &&FileBucket| json!({"name": skill.name.trim_start_matches(crate::project::SKILL_PREFIX), "tokens": skill.tokens});
    let residual =
        buckets.residual.iter().take(10).map(|bucket| json!({"name": bucket.name, "tokens": bucket.tokens}));
    let rounded = |figure: Option<f64>| figure.map(|figure| (figure * 100.0).round() / 100.0);
    let words = SessionWords::on(&Machine, &status, None);
    let signal = words.standing.as_ref().unwrap_or(&status.advice.signal);
    answer(&json!({
        "reading": {
            "session_id": status.session_id,
            "advice": format!("{}. {}", signal.headline, signal.reason),
            "lamp": status.lamp,
            "signal": signal.lamp,
            "L": status.context,
            "B_default": status.default_baseline,
            "floor": status.floor,
            "g": status.growth.map(f64::round),
            "u": rounded(status.u),
            "bp": rounded(status.bp),
            "cost_at_list_price": rounded(status.cost),
            "cost_gaps": words.gaps,
            "stepping_away": status.advice.away.map(|away| away.while_warm),
            "receipt": status.receipt.map(|receipt| receipt.summary),
        },
        "files": files.iter().take(MOST_LISTED).map(listed).collect::<Vec<_>>(),
        "files_not_listed": files.len().saturating_sub(MOST_LISTED),
        "skills": skills.iter().map(skill).collect::<Vec<_>>(),
        "residual": residual.collect::<Vec<_>>(),
    }))
}

fn prepare(caller: &Caller, given: Value) -> Result<String> {
    // The note has been paid for, so an unreadable session costs it only its weights.
    let (session, transcript) =
        (caller.session().unwrap_or_default(), caller.transcript().unwrap_or_default());
    let author = session.as_ref().zip(transcript.as_deref());
    let author = author.map(|(session, transcript)| Author { session, transcript });
    answer(&handoff::prepare(&caller.project, arguments(given)?, author)?)
}

fn load(caller: &Caller, given: Value) -> Result<String> {
    #[derive(Deserialize)]
    struct Wanted {
        load_token: Option<String>,
        query: Option<String>,
    }
    let Wanted { load_token, query } = arguments(given)?;
    let settings = caller.settings().unwrap_or_default();
    answer(&handoff::open(&caller.project, load_token.as_deref(), query.as_deref(), &settings)?.deliver()?)
}

fn search(caller: &Caller, given: Value) -> Result<String> {
    let mut question: Question = arguments(given)?;
    question.load_token.take_if(|token| token.trim().is_empty());
    let session = question.load_token.is_none().then(|| caller.session().ok()?).flatten();
    if let Some(session) = &session {
        if let Some(transcript) = &caller.transcript()?.filter(|_| session.has_restarted()) {
            return answer(&handoff::search_session(
                &caller.project,
                Author { session, transcript },
                &question,
            )?);
        }
        // Two sessions of one project may each have loaded their own.
        question.load_token = session.loaded_handoff().map(str::to_owned);
    }
    answer(&handoff::search(&caller.project, &question)?)
}
