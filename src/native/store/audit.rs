//! Audits a store, one session at a time.

use std::cell::RefCell;
use std::ops::Range;

use super::block::{Block, UNDATED};
use super::{HistoryStore, UsageQuestion, origins};
use crate::query::audit::{AgentSetup, Audit, EachSession, audit_with};
use crate::record::Call;
use crate::{Result, Settings};

impl HistoryStore {
    pub fn audit(&self, question: &UsageQuestion, settings: &Settings, setup: &AgentSetup) -> Result<Audit> {
        let (query, span) = (self.query(question)?, question.period.span(&question.zone));
        self.over_sessions(&span, |sessions| audit_with(setup, &query, settings, &question.zone, sessions))
    }

    /// What `report` makes of the sessions that were at work within `span`.
    pub fn over_sessions<T>(&self, span: &Range<i64>, report: impl FnOnce(EachSession) -> T) -> Result<T> {
        // A report may read more than once, and a hook may be storing meanwhile.
        let mut reading = None;
        self.run(|_| self.connection.unchecked_transaction().map(|begun| reading = Some(begun)))?;
        let failure = RefCell::new(None);
        let made = report(&|visit| {
            if let Err(error) = self.each_session(span, visit) {
                failure.replace(Some(error));
            }
        });
        failure.into_inner().map_or(Ok(made), Err)
    }

    /// Visits all calls, with their notes, of each session that was at work within `span`.
    fn each_session(&self, span: &Range<i64>, visit: &mut dyn FnMut(&[Call])) -> Result<()> {
        self.run(|connection| {
            let mut sessions = connection.prepare_cached(
                "SELECT key FROM sessions WHERE ?1 = ?3 OR (last_at >= ?1 AND first_at < ?2) ORDER BY id, agent",
            )?;
            let of_session = "WHERE origin IN (SELECT key FROM origins WHERE session = ?) ORDER BY origin";
            let mut blocks = connection.prepare_cached(&format!("{} {of_session}", Block::SELECT_NOTED))?;
            let mut calls = Vec::new();
            for session in sessions.query_map([span.start, span.end, UNDATED], |row| row.get::<_, i64>(0))? {
                let mut latest: Option<(i64, Call)> = None;
                for block in blocks.query_map([session?], Block::in_noted_row)? {
                    let block = block?;
                    let (_, origin) = match latest.take().filter(|(key, _)| *key == block.origin) {
                        Some(known) => latest.insert(known),
                        None => latest.insert((block.origin, origins::load(connection, block.origin)?)),
                    };
                    calls.extend(block.calls.iter().map(|call| call.onto(origin).clone()));
                }
                visit(&calls);
                calls.clear();
            }
            Ok(())
        })
    }
}
