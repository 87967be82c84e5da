//! What a session's transcript shows of a handoff, once the calls that made it are on disk.

use std::time::{Duration, Instant};

use super::package::Package;
use crate::Settings;
use crate::native::follow::{self, Extent, Pace, Progress};
use crate::report::CallPoint;

/// A hook is waiting, and the stored estimate will do.
const PATIENCE: Duration = Duration::from_millis(1_500);
/// A turn with more calls than this before the note was doing other work too.
const MOST_CALLS_BEFORE: usize = 4;
const MOST_CALLS_AFTER: usize = 2;
/// The reply to the tool's result comes within this time.
const REPLY_MS: i64 = 300_000;

#[derive(Default)]
pub struct Aftermath {
    /// What the calls of the handoff cost together. None for a draft, and where it is unknown.
    pub cost: Option<f64>,
    /// The calls that the session has made since.
    pub later_calls: usize,
}

impl Aftermath {
    pub fn of(package: &Package, created_at: i64, settings: &Settings) -> Self {
        let Some(writer) = package.sessions.first() else { return Self::default() };
        let mut follower = follow::follower_of(&writer.transcript, settings, Extent::EVERYTHING);
        let pace = Pace { deadline: Some(Instant::now() + PATIENCE), ..Pace::default() };
        if !follow::refresh(&mut follower, pace).is_ok_and(|progress| progress != Progress::Unfinished) {
            return Self::default();
        }
        let calls = follower.session.history().calls;
        let next = calls.iter().position(|call| call.at > Some(created_at)).unwrap_or(calls.len());
        let is_answered = calls.get(next).is_some_and(|call| call.at < Some(created_at + REPLY_MS));
        let cost = (is_answered && !package.is_draft).then(|| cost_around(&calls, next)).flatten();
        Self { cost, later_calls: calls.len() - next }
    }
}

/// The turn that holds `calls[next]`, the first call to end after the note was stored.
fn cost_around(calls: &[CallPoint], next: usize) -> Option<f64> {
    let opening = (next.saturating_sub(MOST_CALLS_BEFORE)..=next).rfind(|&at| calls[at].after_prompt);
    let rest = calls[next + 1..].iter().take(MOST_CALLS_AFTER).take_while(|call| !call.after_prompt).count();
    calls[opening.unwrap_or(next.saturating_sub(1))..=next + rest].iter().map(|call| call.cost).sum()
}
