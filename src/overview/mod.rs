//! Many sessions on one page: their spend over time, their audit, the quota, and a row for each.

mod redact;
mod report;
mod sessions;
mod spend;

pub use crate::present::gaps::of_file as gaps;
pub use report::{
    AutopilotAccount, AutopilotLever, AutopilotReceipt, Overview, OverviewBar, OverviewSession, QuotaLine,
    SpendShare, SpendStack,
};
use serde::Deserialize;
use sessions::Rows;
use spend::Spending;

use crate::agents::Agent;
use crate::present::quota;
use crate::pricing::Prices;
use crate::query::audit::{AgentSetup, CompareInputs, audit_compared};
use crate::query::compare::Beginnings;
use crate::query::quota::QuotaWindow;
use crate::query::{Day, EachSession, Period, Query, Zone};
use crate::{Result, Settings};

const DAY_MINUTES: i64 = 1_440;

/// Which calls an overview is about. What is left out does not narrow it.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct OverviewQuery {
    /// A date as `carrycost usage` takes it, such as `2026-07` or `7d`.
    pub since: Option<String>,
    /// The last day, likewise.
    pub until: Option<String>,
    /// One whole period in place of `since` and `until`, such as `last week` or `2026-07`.
    pub period: Option<String>,
    /// A project's whole path.
    pub project: Option<String>,
    /// A model, as the transcripts write it.
    pub model: Option<String>,
    /// An agent's key.
    pub agent: Option<String>,
}

impl OverviewQuery {
    /// The query that it stands for on the day `today`.
    pub fn read(self, today: Day) -> Result<Query> {
        let unknown = || crate::Error::Refused(format!("the agent is none of {}", Agent::listed("and")));
        Ok(Query {
            period: Period::asked(
                self.period.as_deref(),
                self.since.as_deref(),
                self.until.as_deref(),
                today,
            )?,
            agent: self.agent.map(|key| Agent::named(&key).ok_or_else(unknown)).transpose()?,
            projects: self.project.map(|project| vec![project]),
            model: self.model,
            ..Query::default()
        })
    }
}

/// What an overview takes from its host besides calls.
pub(crate) struct OverviewInputs<'a> {
    pub settings: &'a Settings,
    pub setup: &'a AgentSetup<'a>,
    pub zone: &'a dyn Zone,
    pub now: i64,
    /// A session's title, by its id.
    pub title_of: &'a dyn Fn(&str) -> Option<String>,
    pub windows: &'a [QuotaWindow],
    /// Empty where the source leaves out no session.
    pub beginnings: &'a Beginnings,
}

/// The overview of the calls that `query` asks for, with no receipts. `source` must cover the period before too.
pub(crate) fn overview(query: &Query, inputs: &OverviewInputs, source: EachSession) -> Overview {
    let OverviewInputs { settings, zone, now, beginnings, title_of, .. } = *inputs;
    let compared = CompareInputs { now, beginnings, title_of };
    let mut audit = audit_compared(inputs.setup, query, settings, zone, &compared, source);
    audit.reword();
    let (span, mut prices) = (query.period.span(zone), Prices::new(settings));
    let (mut spending, mut rows) = (Spending::default(), Rows::default());
    source(&mut |calls| {
        for call in calls {
            if query.counts(call, &span) {
                let cost = prices.cost(call);
                spending.add(call, cost, zone);
                rows.add(call, cost);
            }
        }
    });
    let (step, bars, stacks) = spending.finish(query.period, Day::at(now, zone));
    let is_asked_for = |window: &&QuotaWindow| query.agent.is_none_or(|agent| agent == window.agent);
    let line = |window: &QuotaWindow| QuotaLine {
        headline: quota::headline(window),
        outlook: quota::outlook(window, now, &|at| clock(at, zone)),
        used_percent: if window.has_reset { 0.0 } else { window.used_percent },
    };
    Overview {
        step,
        bars,
        stacks,
        sessions: rows.finish(&audit, inputs.title_of),
        quota: inputs.windows.iter().filter(is_asked_for).map(line).collect(),
        autopilot: None,
        audit,
    }
}

fn clock(at: i64, zone: &dyn Zone) -> String {
    let minute = (at / 60_000 + i64::from(zone.offset_at(at)) / 60).rem_euclid(DAY_MINUTES);
    format!("{} {:02}:{:02}", Day::at(at, zone), minute / 60, minute % 60)
}
