//! Records what no hook reports: an interrupt, an agent that was killed, a branch that was merged.

use std::fs;
use std::time::{Duration, Instant};

use super::branch::Branch;
use super::client::Client;
use super::memory::Memory;
use crate::Result;
use crate::agents::{Agent, TurnEnd};
use crate::ledger::work::TaskId;
use crate::native::work::Home;
use crate::native::work::reach::Reach;
use crate::native::work::record::{Cause, Live, Recorder};
use crate::native::{files, now};

/// A hook may be running the check, so the branches that are left over wait for the next one.
const GIT_BUDGET: Duration = Duration::from_millis(300);
const MAX_TURN_BYTES: u64 = 8 << 20;
/// Within this many milliseconds a hook or a transcript's row may only be late.
const LAG: i64 = 60_000;
/// Few first replies take this many milliseconds, and one that does reopens its turn.
const LONGEST_WAIT: i64 = 3 * 60_000;
pub const UNANSWERED: &str = "unanswered";

/// Brings the rows that the hook wrote up to date, in a home and its lanes, which run no check of their own.
/// What cannot be done now is tried again the next time.
pub fn settle(home: &Home) {
    let deadline = Instant::now() + GIT_BUDGET;
    Reach::of(home).homes.iter().for_each(|reached| settle_home(&reached.home, deadline));
}

fn settle_home(home: &Home, deadline: Instant) {
    for entry in fs::read_dir(home.state()).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if let Some(id) = name.to_str().and_then(|name| TaskId::new(name.strip_suffix(".busy-gen")?).ok()) {
            let _ = settle_session(home, &id);
        }
    }
    for branch in Branch::all(home) {
        let _ = branch.look(home, Some(deadline));
    }
}

fn settle_session(home: &Home, id: &TaskId) -> Result<()> {
    // Another orchestrator's task is its own to keep.
    if Memory::of(home, id)?.is_none() {
        return Ok(());
    }
    let task = Recorder::lock(home, id)?;
    let (Some(mut live), Some(memory)) = (task.live(), Memory::of(home, id)?) else { return Ok(()) };
    if memory.client.as_ref().is_some_and(Client::is_gone) {
        return lose(&task, live, &memory, "process-gone");
    }
    close_turn(&task, &mut live, &memory, false).map(drop)
}

/// Ends an incarnation that did not say goodbye. A turn whose end is unknown stays open, as incomplete.
pub fn lose(task: &Recorder, mut live: Live, memory: &Memory, event: &str) -> Result<()> {
    close_turn(task, &mut live, memory, false)?;
    if live.is_busy {
        task.abandon()
    } else {
        task.retire(live, Cause { source: "carrycost", event, at: now() })
    }
}

/// Closes an open turn where the transcript shows its end. `is_over` when the user is known to have moved on.
/// False if the turn has been open for long and there is no transcript to ask.
pub fn close_turn(task: &Recorder, live: &mut Live, memory: &Memory, is_over: bool) -> Result<bool> {
    let Some(turn) = memory.turn.as_ref().filter(|_| live.is_busy || live.event == UNANSWERED) else {
        return Ok(true);
    };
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
        task.turn(live, true, Cause { source: "transcript", event: "continued", at: turn.at })?;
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
