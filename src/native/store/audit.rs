//! Audits a store's calls, and sets them beside those of the period before.

use std::collections::HashMap;
use std::ops::Range;

use super::{HistoryStore, UsageQuestion};
use crate::native::now;
use crate::query::audit::{AgentSetup, Audit, CompareInputs, audit_compared};
use crate::query::compare::Beginnings;
use crate::query::{Missing, Query, span_with_earlier};
use crate::{Result, Settings};

impl HistoryStore {
    pub fn audit(&self, question: &UsageQuestion, settings: &Settings, setup: &AgentSetup) -> Result<Audit> {
        let (query, zone, now) = (self.query(question)?, &question.zone, now());
        let both = span_with_earlier(&query.period, zone, now);
        let titles: HashMap<_, _> =
            self.sessions(both.clone())?.into_iter().map(|session| (session.id, session.title)).collect();
        let title_of = &|id: &str| titles.get(id)?.clone();
        let inputs = CompareInputs { now, beginnings: &self.beginnings()?, title_of };
        let mut audit = self.over_sessions(&both, |sessions| {
            audit_compared(setup, &query, settings, zone, &inputs, sessions)
        })?;
        self.complete_audit(&query, &query.period.span(zone), &mut audit)?;
        Ok(audit)
    }

    pub(crate) fn beginnings(&self) -> Result<Beginnings> {
        let mut beginnings = Beginnings::new();
        for session in self.sessions(i64::MIN..i64::MAX)? {
            if let Some(first_at) = session.first_at {
                beginnings.entry(session.agent.to_owned()).or_insert(first_at);
            }
        }
        Ok(beginnings)
    }

    /// Adds what may be missing in `span`, which is the audit's period, and in the one before. Then words the audit.
    pub fn complete_audit(&self, query: &Query, span: &Range<i64>, audit: &mut Audit) -> Result<()> {
        self.add_missing(query, span, &mut audit.missing)?;
        if let Some(comparison) = &mut audit.comparison {
            let mut missing = Missing::default();
            self.add_missing(query, &comparison.earlier.span, &mut missing)?;
            comparison.earlier.is_incomplete = missing.lowers_the_total();
        }
        audit.reword();
        Ok(())
    }
}
