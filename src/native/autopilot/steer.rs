//! Answers Claude Code when it is about to compact. Whatever goes wrong here, the compaction goes ahead.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::keep_list;
use super::receipts::Passed;
use super::record::{Engagement, Record};
use super::thread::{Hold, Thread};
use crate::agents::{Agent, TurnEnd};
use crate::native::follow::{self, Extent, Pace, Progress};
use crate::native::fs::machine::Machine;
use crate::native::fs::{files, log};
use crate::native::{config, now};
use crate::policy::autopilot::{Decision, HEADROOM_TOKENS, Request};
use crate::report::Status;
use crate::state::window::{ASSUMED_REAL_WINDOW, WindowSettings};
use crate::{Error, Result, Session, Settings};

/// The client gives the hook 5 seconds. Reading the transcript, for the decision and the keep-list, gets these.
const READING_BUDGET: Duration = Duration::from_secs(3);
/// The client writes its transcript about 100 ms after the fact, so the hook may not see the latest call.
const WRITING_LAG: Duration = Duration::from_millis(200);
/// The most calls that fit into that time.
const UNSEEN_CALLS: u32 = 4;
/// About the most that those and their tools add to the context.
const UNSEEN_TOKENS: u64 = 30_000;
/// The greatest reluctance.
const NEVER_PAYS: f64 = 100_000.0;
/// A turn that ended this long ago is not being continued.
const IDLE_MILLISECONDS: i64 = 120_000;
/// What the client writes when it stops for lack of room.
const NO_ROOM: &[u8] = br#""text":"Prompt is too long""#;
const MOST_TAIL_BYTES: u64 = 1 << 20;

/// An automatic compaction that the client is about to make.
pub struct Ask<'a> {
    pub session: &'a str,
    /// The main thread's transcript, also when a subagent asks.
    pub transcript: &'a Path,
    pub subagent: Option<&'a str>,
    /// The id of the prompt that is being worked on.
    pub prompt: Option<&'a str>,
    pub project: Option<&'a Path>,
    pub settings_file: Option<&'a Path>,
}

pub enum Answer {
    HoldBack,
    /// With what the summary must keep, unless the session is none of the autopilot's business.
    LetThrough(Option<String>),
}

/// Notes that a tool has run, so the call that asked for it went through, and the real window if the client told it.
pub fn note_tool(session: &str, subagent: Option<&str>, real_window: Option<u64>) {
    if Record::load().is_ok_and(|record| has_low_window(&record)) {
        let thread = Thread::new(session, subagent);
        thread.forget_hold();
        if let Some(tokens) = real_window {
            thread.note_real_window(tokens);
        }
    }
}

pub fn answer(ask: &Ask) -> Answer {
    let answer = Record::load().and_then(|record| match has_low_window(&record) {
        true => Case::new(ask, &record)?.answer(),
        false => Ok(Answer::LetThrough(None)),
    });
    answer.inspect_err(log::failure).unwrap_or(Answer::LetThrough(None))
}

/// The autopilot is on, or was when this client started.
fn has_low_window(record: &Record) -> bool {
    record.engagement(Agent::Claude).is_some()
        || client_pid().is_some_and(|pid| record.low_window_pids.contains(&pid))
}

fn client_pid() -> Option<u32> {
    std::env::var("CLAUDE_PID").ok()?.parse().ok()
}

/// All that an answer rests on, besides the transcript.
struct Case<'a> {
    /// The transcript of the thread that asks.
    file: PathBuf,
    is_subagent: bool,
    engagement: Option<&'a Engagement>,
    is_steered: bool,
    settings: Settings,
    layers: WindowSettings<'static>,
    thread: Thread,
    real_window: u64,
    turn: Option<String>,
    earlier: Option<Hold>,
    pace: Pace<'static>,
}

/// The transcript at one moment.
struct Reading {
    session: Session,
    status: Status,
    /// The context at which the client would have compacted alone.
    ceiling: u64,
}

impl<'a> Case<'a> {
    fn new(ask: &Ask, record: &'a Record) -> Result<Self> {
        let engagement = record.engagement(Agent::Claude);
        let is_steered = engagement.is_some() && !record.leaves_out(&Machine, ask.session);
        let mut settings = config::load(ask.settings_file)?;
        if !is_steered {
            // It has the low window all the same, so it is held until the user's own is full.
            settings.reluctance = NEVER_PAYS.try_into().map_err(Error::Refused)?;
        }
        let thread = Thread::new(ask.session, ask.subagent);
        Ok(Self {
            file: ask
                .subagent
                .map_or_else(|| ask.transcript.to_owned(), |id| subagent_file(ask.transcript, id)),
            is_subagent: ask.subagent.is_some(),
            engagement,
            is_steered,
            settings,
            layers: WindowSettings::read(&Machine, ask.project)?,
            real_window: thread.real_window().unwrap_or(ASSUMED_REAL_WINDOW),
            turn: client_pid().zip(ask.prompt).map(|(pid, prompt)| format!("{pid} {prompt}")),
            earlier: thread.hold(),
            thread,
            pace: Pace { deadline: Some(Instant::now() + READING_BUDGET), ..Pace::default() },
        })
    }

    fn answer(self) -> Result<Answer> {
        let mut reading = self.read()?;
        if self.could_change(&reading) {
            std::thread::sleep(WRITING_LAG);
            reading = self.read()?;
        }
        let Reading { session, status, ceiling } = reading;
        let decision = session.autopilot(&Request::below(ceiling));
        if !decision.lets_through() && !self.is_clients_own(&status) {
            let length = files::stamp_at(&self.file).unwrap_or_default().length;
            self.thread.note_hold(&Hold { turn: self.turn, at: now(), length });
            return Ok(Answer::HoldBack);
        }
        self.thread.forget_hold();
        let is_early = status.context < ceiling.checked_sub(HEADROOM_TOKENS);
        if decision == Decision::Pays && is_early && self.layers.is_lowest(status.model.as_deref()) {
            let (transcript, last_call_at) = (self.file.clone(), status.last_call_at);
            let passed =
                Passed { at: now(), transcript, is_subagent: self.is_subagent, last_call_at, ceiling };
            passed.log().unwrap_or_else(|error| log::failure(&error));
        }
        Ok(Answer::LetThrough(self.is_steered.then(|| keep_list::of(self.read_whole().as_ref()))))
    }

    fn read(&self) -> Result<Reading> {
        // The main thread shares its checkpoint with the other hooks.
        let extent = if self.is_subagent { Extent::OWN_READING } else { Extent::READING };
        let refreshed = follow::refresh_cached(&self.file, &self.settings, extent, self.pace)?;
        if refreshed.progress == Progress::Unfinished {
            return Err(Error::Refused(format!("ran out of time reading {}", self.file.display())));
        }
        let session = refreshed.follower.session;
        let (status, edits) = (session.status(), self.engagement.map(Engagement::values).unwrap_or_default());
        let ceiling = self.layers.own_trigger(&edits, status.model.as_deref(), self.real_window);
        Ok(Reading { session, status, ceiling })
    }

    /// A checkpoint holds no conversation text, so the keep-list needs the transcript read from its start.
    fn read_whole(&self) -> Option<Session> {
        let mut follower = follow::follower_of(&self.file, &self.settings, Extent::OWN_HISTORY);
        let progress = follow::refresh(&mut follower, self.pace).inspect_err(log::failure).ok()?;
        (progress != Progress::Unfinished).then_some(follower.session)
    }

    /// Whether rows that are not yet on disk could give another answer. Only then are they worth waiting for.
    fn could_change(&self, Reading { session, status, ceiling }: &Reading) -> bool {
        match session.autopilot(&Request::below(*ceiling)) {
            Decision::CannotJudge => true,
            Decision::TooEarly => {
                session.autopilot(&Request::below(ceiling.saturating_sub(UNSEEN_TOKENS))).lets_through()
                    || session.next_compaction(*ceiling, UNSEEN_CALLS).is_some()
                    || self.is_clients_own(status)
            }
            _ => false,
        }
    }

    /// Whether the client asks for another reason than our window. Its payload is the same for all.
    fn is_clients_own(&self, status: &Status) -> bool {
        let Some(hold) = &self.earlier else { return false };
        let rows_since = || files::read_tail(&self.file, hold.length, MOST_TAIL_BYTES).unwrap_or_default();
        let is_same_turn = hold.turn.is_some() && hold.turn == self.turn;
        let has_no_call_since = status.last_call_at <= Some(hold.at);
        match (is_same_turn, has_no_call_since) {
            // The model has refused the call that we let go ahead.
            (true, true) => true,
            // The client has stopped, and the user tries again.
            (false, true) => memchr::memmem::find(&rows_since(), NO_ROOM).is_some(),
            // No call is coming: the client compacts while it is idle, before its cache expires.
            (true, false) => {
                let end = (Agent::Claude.profile().turn_end)(0, &rows_since());
                matches!(end, TurnEnd::Finished(at) if now() - at > IDLE_MILLISECONDS)
            }
            (false, false) => false,
        }
    }
}

fn subagent_file(transcript: &Path, id: &str) -> PathBuf {
    let name = format!("agent-{id}.jsonl");
    let usual = transcript.with_extension("").join("subagents").join(&name);
    if usual.is_file() {
        return usual;
    }
    let parts = (Agent::Claude.profile().parts_of)(transcript, None, &Machine).into_iter();
    parts.map(|part| part.path).find(|file| file.ends_with(&name)).unwrap_or(usual)
}
