//! Records what no hook reports: an interrupt, an agent that was killed, a branch that was merged.

use std::time::{Duration, Instant};

use super::memory::{Memory, Turn};
use super::merges;
use crate::Result;
use crate::agents::{Agent, TurnEnd};
use crate::host::Client;
use crate::ledger::work::{CONTINUED, SILENT, TaskId};
use crate::native::fs::files;
use crate::native::now;
use crate::native::work::Home;
use crate::native::work::reach::Reach;
use crate::native::work::record::{Cause, Live, Recorder};

/// A hook may be running the check, so the branches that are left over wait for the next one.
const GIT_BUDGET: Duration = Duration::from_millis(300);
const MAX_TURN_BYTES: u64 = 8 << 20;
/// Within this many milliseconds a hook or a transcript's row may only be late.
const LAG: i64 = 60_000;
/// Few first replies take this many milliseconds, and one that does reopens its turn.
const LONGEST_WAIT: i64 = 3 * 60_000;
/// An agent whose process cannot be seen is taken for killed after this long with no sign of life.
/// It is longer than the ten minutes that Claude Code gives a shell command.
const LONGEST_SILENCE: Duration = Duration::from_secs(15 * 60);
/// An agent whose process cannot be seen is retired after this many idle milliseconds. A prompt brings it back.
const LONGEST_REST: i64 = 24 * 3_600_000;
const UNANSWERED: &str = "unanswered";

/// Brings the rows that the hook wrote up to date, in a home and its lanes, which run no check of their own.
/// What cannot be done now is tried again the next time.
pub fn settle(home: &Home) {
    let deadline = Instant::now() + GIT_BUDGET;
    for reached in &Reach::of(home).homes {
        settle_home(&reached.home, deadline);
    }
}

/// Ends the turns that were interrupted or killed in the sessions beside `own`.
pub fn settle_others(home: &Home, own: &TaskId) {
    for id in home.tasks_with(".busy-gen").into_iter().filter(|id| id != own) {
        let _ = settle_session(home, &id);
    }
}

fn settle_home(home: &Home, deadline: Instant) {
    for id in home.tasks_with(".busy-gen") {
        let _ = settle_session(home, &id);
    }
    merges::look_at_all(home, deadline);
}

fn settle_session(home: &Home, id: &TaskId) -> Result<()> {
    // Another orchestrator's task is its own to keep.
    if Memory::of(home, id)?.is_none() {
        return Ok(());
    }
    let task = Recorder::lock(home, id)?;
    let (Some(mut live), Some(memory)) = (task.live(), Memory::of(home, id)?) else { return Ok(()) };
    let is_running = memory.client.as_ref().and_then(Client::is_running);
    if is_running == Some(false) {
        return lose(&task, live, &memory, "process-gone");
    }
    close_turn(&task, &mut live, &memory, false)?;
    if is_running.is_none() { judge_by_silence(&task, live, &memory) } else { Ok(()) }
}

/// For an agent in another container, or on a system without `/proc`.
fn judge_by_silence(task: &Recorder, mut live: Live, memory: &Memory) -> Result<()> {
    let Some(turn) = &memory.turn else { return Ok(()) };
    if !live.is_busy {
        let has_left = live.at.is_some_and(|at| now().saturating_sub(at) >= LONGEST_REST);
        let cause = Cause { source: "carrycost", event: "expired", at: now() };
        return if has_left { task.retire(live, cause) } else { Ok(()) };
    }
    let since_prompt = Duration::from_millis(now().saturating_sub(turn.at).max(0) as u64);
    // With no transcript, no tool call and no process ever seen, silence says nothing.
    let Some(silence) = since_sign_of_life(task, turn).or(memory.client.as_ref().map(|_| since_prompt))
    else {
        return Ok(());
    };
    let silence = silence.min(since_prompt);
    if silence < LONGEST_SILENCE {
        return Ok(());
    }
    task.turn(
        &mut live,
        false,
        Cause { source: "carrycost", event: SILENT, at: now() - silence.as_millis() as i64 },
    )
}

/// How long ago the agent last wrote to its transcript or called a tool.
fn since_sign_of_life(task: &Recorder, turn: &Turn) -> Option<Duration> {
    let written = turn.transcript.as_deref().and_then(files::stamp_at);
    let written = written
        .map(|stamp| Duration::from_millis((now() - (stamp.modified / 1_000_000) as i64).max(0) as u64));
    written.into_iter().chain(task.since_seen()).min()
}

/// Whether the turn was only taken for ended, so that more work reopens it.
pub fn may_go_on(live: &Live) -> bool {
    live.event == UNANSWERED || live.event == SILENT
}

/// Reopens a turn that fell silent if its agent has shown life since. `is_over` as in [`close_turn`].
fn wake(task: &Recorder, live: &mut Live, turn: &Turn, is_over: bool) -> Result<()> {
    let Some(fell_silent) = live.at.filter(|_| live.event == SILENT) else { return Ok(()) };
    // What the user does next is written to the transcript too, and is no work of this turn.
    let since = if is_over { task.since_seen() } else { since_sign_of_life(task, turn) };
    if since.is_some_and(|since| now() - since.as_millis() as i64 > fell_silent + LAG) {
        task.turn(live, true, Cause { source: "carrycost", event: CONTINUED, at: fell_silent })?;
    }
    Ok(())
}

/// Ends an incarnation that did not say goodbye. A turn whose end is unknown stays open, as incomplete.
pub fn lose(task: &Recorder, mut live: Live, memory: &Memory, event: &str) -> Result<()> {
    // A resume writes to the transcript, which must not pass for the silent turn's work.
    if live.event != SILENT {
        close_turn(task, &mut live, memory, false)?;
    }
    if live.is_busy {
        task.abandon()
    } else {
        task.retire(live, Cause { source: "carrycost", event, at: now() })
    }
}

/// Closes an open turn where the transcript shows its end. `is_over` when the user is known to have moved on.
/// False if the turn has been open for long and there is no transcript to ask.
pub fn close_turn(task: &Recorder, live: &mut Live, memory: &Memory, is_over: bool) -> Result<bool> {
    let Some(turn) = &memory.turn else { return Ok(true) };
    wake(task, live, turn, is_over)?;
    if !live.is_busy && live.event != UNANSWERED {
        return Ok(true);
    }
    let age = |at: i64| now().saturating_sub(at);
    let rows =
        turn.transcript.as_ref().and_then(|path| files::read_tail(path, turn.offset, MAX_TURN_BYTES).ok());
    let Some(rows) = rows else { return Ok(!live.is_busy || age(turn.at) < LAG) };
    let is_whole = (rows.len() as u64) < MAX_TURN_BYTES;
    // A reader finds nothing in another agent's rows.
    let mut ends = Agent::ALL.iter().map(|agent| (agent.profile().turn_end)(turn.at, &rows));
    let end = ends.find(|end| *end != TurnEnd::Unanswered).unwrap_or(TurnEnd::Unanswered);
    if !live.is_busy {
        if end == TurnEnd::Unanswered {
            return Ok(true);
        }
        task.turn(live, true, Cause { source: "transcript", event: CONTINUED, at: turn.at })?;
    }
    let (event, at) = match end {
        TurnEnd::Interrupted(at) => ("interrupt", at),
        TurnEnd::Finished(at) if age(at) >= LAG => ("last-reply", at),
        TurnEnd::Unanswered if is_whole && age(turn.at) >= if is_over { LAG } else { LONGEST_WAIT } => {
            (UNANSWERED, turn.at)
        }
        _ => return Ok(true),
    };
    task.turn(live, false, Cause { source: "transcript", event, at }).map(|()| true)
}
