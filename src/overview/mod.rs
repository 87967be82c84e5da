//! Many sessions on one page: their spend over time, their audit, the quota, and a row for each.

mod autopilot;
mod limits;
mod redact;
mod report;
mod sessions;
mod spend;
mod splits;
mod sum;

pub use crate::present::gaps::of_file as gaps;
pub use autopilot::AutopilotState;
pub use limits::{BudgetLine, Pressure, QuotaLine, QuotaUser};
pub use report::{
    AutopilotAccount, AutopilotLever, AutopilotReceipt, Overview, OverviewBar, OverviewMonth,
    OverviewSession, SessionPart, SpendShare, SpendStack,
};
use serde::Deserialize;
use sessions::Rows;
use spend::{SpendOverTime, Spending};

use crate::agents::Agent;
use crate::present;
use crate::pricing::Prices;
use crate::query::audit::{AgentSetup, CompareInputs, audit_compared};
use crate::query::compare::Beginnings;
use crate::query::quota::QuotaWindow;
use crate::query::{Comparison, Day, EachSession, Only, Period, Query, Zone};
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
    /// A git branch's whole name.
    pub branch: Option<String>,
    /// A pull request, such as `42` or `owner/name#42`.
    pub pr: Option<String>,
    /// A person's name in a team's exports.
    pub person: Option<String>,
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
            only: Only::typed(self.branch.as_deref(), self.pr.as_deref(), None, self.person.as_deref())?,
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

/// The overview of the calls that `query` asks for. `source` must cover the period before too.
/// The budgets and the autopilot are the host's to add.
pub(crate) fn overview(query: &Query, inputs: &OverviewInputs, source: EachSession) -> Overview {
    let OverviewInputs { settings, zone, now, beginnings, title_of, .. } = *inputs;
    let compared = CompareInputs { now, beginnings, title_of };
    let mut audit = audit_compared(inputs.setup, query, settings, zone, &compared, source);
    audit.reword();
    let (span, mut prices) = (query.period.span(zone), Prices::new(settings));
    let (mut spending, mut rows) = (Spending::new(), Rows::default());
    source(&mut |calls| {
        for call in calls {
            if query.counts(call, &span) {
                let cost = prices.cost(call);
                spending.add(call, cost, zone);
                rows.add(call, cost);
            }
        }
    });
    let SpendOverTime { step, bars, months, stacks } = spending.finish(query.period, Day::at(now, zone));
    let windows =
        inputs.windows.iter().filter(|window| query.agent.is_none_or(|agent| agent == window.agent));
    Overview {
        made_at: now,
        step,
        bars,
        months,
        stacks,
        rounded_causes: audit.comparison.as_ref().map(Comparison::rounded_causes).unwrap_or_default(),
        sessions: rows.finish(&audit, inputs.title_of),
        quota: windows.map(|window| QuotaLine::of(window, settings, now, zone)).collect(),
        autopilot: None,
        autopilot_states: Vec::new(),
        budgets: Vec::new(),
        price_origin: (!prices.is_for_exports()).then(|| present::prices::origin(&audit.price_check)),
        price_doubts: present::prices::notes(&audit.price_check),
        audit,
    }
}

fn clock(at: i64, zone: &dyn Zone) -> String {
    let minute = (at / 60_000 + i64::from(zone.offset_at(at)) / 60).rem_euclid(DAY_MINUTES);
    format!("{} {:02}:{:02}", Day::at(at, zone), minute / 60, minute % 60)
}
