//! A row for each session.

use std::sync::Arc;

use super::sum::Sum;
use super::{Overview, OverviewSession, SessionPart};
use crate::agents::Agent;
use crate::base::order::sorted;
use crate::project::path;
use crate::query::Audit;
use crate::record::{Call, short_id};

/// A session's calls that agree in their project, branch, pull request and person.
struct Part {
    latest: Call,
    sum: Sum,
}

struct Row {
    /// Never empty.
    parts: Vec<Part>,
    sum: Sum,
}

#[derive(Default)]
pub(super) struct Rows(Vec<Row>);

fn place_of(call: &Call) -> [&Option<Arc<str>>; 4] {
    [&call.project, &call.branch, &call.pr, &call.person]
}

impl Rows {
    /// Takes in a call. Those of one session must come together.
    pub fn add(&mut self, call: &Call, cost: Option<f64>) {
        let is_its = |known: &Call| (&known.session, known.agent) == (&call.session, call.agent);
        if !self.0.last().is_some_and(|row| is_its(&row.parts[0].latest)) {
            self.0.push(Row { parts: Vec::new(), sum: Sum::default() });
        }
        let Some(Row { parts, sum }) = self.0.last_mut() else { return };
        sum.add(cost);
        let known = parts.iter().rposition(|part| place_of(&part.latest) == place_of(call));
        let position = known.unwrap_or_else(|| {
            parts.push(Part { latest: call.clone(), sum: Sum::default() });
            parts.len() - 1
        });
        let part = &mut parts[position];
        part.sum.add(cost);
        if call.usage.at > part.latest.usage.at {
            part.latest = call.clone();
        }
    }

    pub fn finish(self, audit: &Audit, title_of: &dyn Fn(&str) -> Option<String>) -> Vec<OverviewSession> {
        let session = |Row { parts, sum }: Row| {
            let parts = sorted(parts, |one, other| other.latest.usage.at.cmp(&one.latest.usage.at));
            let (latest, priced_cost) = (&parts[0].latest, sum.money.dollars());
            let id = &*latest.session;
            let (saving, autopilot_saving) =
                (audit.is_enough && priced_cost > 0.0).then(|| audit.saving_in(id)).unzip();
            let parts = Vec::from_iter(parts.iter().map(Part::finished));
            OverviewSession {
                id: id.to_owned(),
                name: title_of(id).unwrap_or_else(|| short_id(id).to_owned()),
                project: parts[0].project.clone(),
                branch: parts[0].branch.clone(),
                agent: Agent::named(latest.agent),
                last_at: latest.usage.at,
                calls: sum.calls,
                priced_cost,
                unpriced_calls: sum.unpriced_calls,
                is_incomplete: false,
                saving,
                autopilot_saving,
                parts,
            }
        };
        sorted(self.0, |one, other| other.sum.money.cmp(&one.sum.money)).into_iter().map(session).collect()
    }
}

impl Overview {
    /// Marks the sessions that lack calls, once the host has told the audit what is missing.
    pub(crate) fn mark_incomplete_sessions(&mut self) {
        for session in &mut self.sessions {
            session.is_incomplete = self.audit.missing.lacks_some_of(&session.id);
        }
    }
}

impl Part {
    fn finished(&self) -> SessionPart {
        let [project_path, branch, pr, person] =
            place_of(&self.latest).map(|name| name.as_deref().map(str::to_owned));
        SessionPart {
            project: project_path.as_deref().map(|project| path::name(project).to_owned()),
            project_path,
            branch,
            pr,
            person,
            last_at: self.latest.usage.at,
            calls: self.sum.calls,
            priced_cost: self.sum.money.dollars(),
            unpriced_calls: self.sum.unpriced_calls,
        }
    }
}
