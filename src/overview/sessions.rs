//! A row for each session.

use super::OverviewSession;
use super::spend::Sum;
use crate::agents::Agent;
use crate::base::order::sorted;
use crate::project::path;
use crate::query::Audit;
use crate::record::{Call, short_id};

struct Row {
    /// The latest call, which tells where the session is now.
    latest: Call,
    calls: u64,
    sum: Sum,
}

#[derive(Default)]
pub(super) struct Rows(Vec<Row>);

impl Rows {
    /// Takes in a call. Those of one session must come together.
    pub fn add(&mut self, call: &Call, cost: Option<f64>) {
        if self
            .0
            .last()
            .is_none_or(|row| (&row.latest.session, row.latest.agent) != (&call.session, call.agent))
        {
            self.0.push(Row { latest: call.clone(), calls: 0, sum: Sum::default() });
        }
        let Some(row) = self.0.last_mut() else { return };
        row.calls += 1;
        row.sum.add(cost);
        if call.usage.at > row.latest.usage.at {
            row.latest = call.clone();
        }
    }

    pub fn finish(self, audit: &Audit, title_of: &dyn Fn(&str) -> Option<String>) -> Vec<OverviewSession> {
        let session = |Row { latest, calls, sum }: Row| {
            let (id, priced_cost) = (&*latest.session, sum.money.dollars());
            let (saving, autopilot_saving) =
                (audit.is_enough && priced_cost > 0.0).then(|| audit.saving_in(id)).unzip();
            OverviewSession {
                id: id.to_owned(),
                name: title_of(id).unwrap_or_else(|| short_id(id).to_owned()),
                project: latest.project.as_deref().map(|project| path::name(project).to_owned()),
                branch: latest.branch.as_deref().map(str::to_owned),
                agent: Agent::named(latest.agent),
                last_at: latest.usage.at,
                calls,
                priced_cost,
                unpriced_calls: sum.unpriced_calls,
                saving,
                autopilot_saving,
            }
        };
        sorted(self.0, |one, other| other.sum.money.cmp(&one.sum.money)).into_iter().map(session).collect()
    }
}
