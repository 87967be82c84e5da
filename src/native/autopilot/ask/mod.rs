//! `carrycost autopilot ask`: answers a client's plugin, which holds no rule. In any doubt the answer is to do nothing.

mod protocol;
mod restart;
mod warmth;

use std::io::ErrorKind;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use protocol::{Answer, Occasion, Question};

use super::acts;
use super::record::Record;
use crate::host::CacheKind;
use crate::native::config::{self, allowance};
use crate::native::follow::{self, Extent, Pace, Progress};
use crate::native::fs::machine::Machine;
use crate::native::fs::{cache, log};
use crate::native::now;
use crate::native::output::json;
use crate::native::process::hosted;
use crate::policy::autopilot::{Levers, Moment, Pings};
use crate::present::statusline::LiveFacts;
use crate::present::statusline::words::Cache;
use crate::pricing::Lifetime;
use crate::report::Status;
use crate::state::acts::{Act, Deed};
use crate::state::steered::{LighterFloor, SteeredSession};
use crate::{Error, Result, Session, Settings};

/// The plugins wait five seconds for an answer.
const READING_BUDGET: Duration = Duration::from_secs(3);

pub fn main() -> ExitCode {
    hosted::survive_panics("{}\n");
    let question = hosted::payload::<Question>().map_err(Error::Refused);
    let answer = question.and_then(|question| answer(&question.value)).inspect_err(log::failure);
    hosted::print(&(json::text(&answer.unwrap_or_default()) + "\n"));
    ExitCode::SUCCESS
}

/// All that an answer rests on, besides the transcript.
struct Case<'a> {
    question: &'a Question,
    levers: &'a Levers,
    settings: Settings,
    session: SteeredSession,
    pace: Pace<'static>,
}

fn answer(question: &Question) -> Result<Answer> {
    let record = Record::load()?;
    let levers = record.engagement(question.agent).and_then(|engagement| engagement.levers.as_ref());
    let Some(levers) = levers.filter(|_| !record.leaves_out(&Machine, &question.session_id)) else {
        return Ok(Answer::default());
    };
    let before = SteeredSession::read(&Machine, &question.session_id);
    let mut case = Case {
        question,
        levers,
        settings: config::load(None)?,
        session: before.clone().unwrap_or_default(),
        pace: Pace { deadline: Some(Instant::now() + READING_BUDGET), ..Pace::default() },
    };
    let answer = match question.occasion {
        Occasion::Start => case.at_start()?,
        Occasion::Prompt { idle_seconds } => case.at_prompt(idle_seconds)?,
        Occasion::Step => restart::before_call(&mut case, &|_| Moment::Step)?,
        Occasion::Idle { idle_seconds, pings, between_turns } => {
            warmth::in_pause(&mut case, idle_seconds, pings, between_turns)?
        }
        Occasion::Lightened { bytes } => case.log(Deed::Lightened { bytes })?,
        Occasion::Restarted { kind, window } => case.log(Deed::Restarted { kind, window })?,
    };
    // A restart that cannot be remembered could be asked for again and again, so it fails with this write.
    if before.as_ref() != Some(&case.session) {
        cache::write(CacheKind::Steered, SteeredSession::key(&question.session_id), &case.session)?;
    }
    Ok(answer)
}

impl Case<'_> {
    fn at_start(&mut self) -> Result<Answer> {
        if self.session.floor.is_none() {
            // A session that began without us keeps its floor while its cache lasts.
            let is_warm = self.status()?.is_some_and(|status| {
                Cache::of(&status, &self.live_facts(&status, None))
                    .is_some_and(|cache| cache.seconds_left > 0)
            });
            let (defer, shorten) = (self.levers.deferred_tools.clone(), self.levers.shortened_skills.clone());
            self.session.floor =
                Some(if is_warm { LighterFloor::default() } else { LighterFloor { defer, shorten } });
        }
        let idle_seconds =
            (self.levers.pings != Pings::default()).then(|| Pings::interval(Lifetime::FiveMinutes));
        Ok(Answer { floor: self.session.floor.clone(), idle_seconds, ..Answer::default() })
    }

    fn at_prompt(&mut self, idle_seconds: Option<u64>) -> Result<Answer> {
        restart::before_call(self, &|(case, status)| {
            allowance::learn_if_due(status);
            match Cache::of(status, &case.live_facts(status, idle_seconds)) {
                Some(Cache { seconds_left: 0, .. }) => Moment::ColdPrompt,
                _ => Moment::Prompt,
            }
        })
    }

    fn log(&self, deed: Deed) -> Result<Answer> {
        let (agent, session) = (self.question.agent, self.question.session_id.clone());
        acts::log(&Act { at: now(), agent, session, deed }).map(|()| Answer::default())
    }

    /// What tells whether the cache is warm. `idle_seconds` is the plugin's count since it was last read.
    fn live_facts(&self, status: &Status, idle_seconds: Option<u64>) -> LiveFacts {
        let left =
            status.cache_seconds.zip(idle_seconds).map(|(lifetime, idle)| lifetime as i64 - idle as i64);
        LiveFacts {
            now: Some(now()),
            model: self.question.model.clone(),
            cache_expires_at: left.map(|seconds| now().saturating_add(seconds.saturating_mul(1_000))),
            kept_warm_until: self.session.warm_until.filter(|_| left.is_none()),
            ..LiveFacts::default()
        }
    }

    /// The main thread's reading; none while it has no call.
    fn status(&self) -> Result<Option<Status>> {
        match follow::refresh_cached(
            &self.question.transcript_path,
            &self.settings,
            Extent::READING,
            self.pace,
        ) {
            Err(Error::File { source, .. }) if source.kind() == ErrorKind::NotFound => Ok(None),
            Ok(read) if read.progress == Progress::Unfinished => Err(self.out_of_time()),
            read => Ok(Some(read?.follower.session.status()).filter(|status| status.reliable)),
        }
    }

    /// A checkpoint holds no conversation text, so a log or a keep-list needs the transcript read from its start.
    fn read_whole(&self) -> Result<Session> {
        let mut follower =
            follow::follower_of(&self.question.transcript_path, &self.settings, Extent::OWN_HISTORY);
        match follow::refresh(&mut follower, self.pace)? {
            Progress::Unfinished => Err(self.out_of_time()),
            _ => Ok(follower.session),
        }
    }

    fn out_of_time(&self) -> Error {
        Error::Refused(format!("ran out of time reading {}", self.question.transcript_path.display()))
    }
}
