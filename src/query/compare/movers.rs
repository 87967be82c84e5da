//! The projects and sessions whose cost moved most.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::ComparisonMover;
use crate::base::money::Money;
use crate::base::order::sorted;
use crate::project::label::Labels;
use crate::project::path;
use crate::record::{Call, short_id};

const MOST_MOVERS: usize = 5;

#[derive(Default)]
pub(super) struct Movers {
    /// Each project's earlier cost and its later one.
    projects: BTreeMap<Option<Arc<str>>, [Money; 2]>,
    sessions: Vec<ComparisonMover>,
    /// The session that is being added, with its project.
    open: Option<(Arc<str>, Option<Arc<str>>)>,
    open_costs: [Money; 2],
}

impl Movers {
    /// `period` is 0 for the earlier one, and 1 for the later.
    pub fn add(&mut self, call: &Call, period: usize, cost: Money) {
        self.projects.entry(call.project.clone()).or_default()[period] += cost;
        self.open.get_or_insert_with(|| (call.session.clone(), call.project.clone()));
        self.open_costs[period] += cost;
    }

    pub fn end_session(&mut self) {
        let Some((id, project)) = self.open.take() else { return };
        let project_path = project.as_deref().map(str::to_owned);
        let project = project.map(|project| path::name(&project).to_owned());
        let costs = std::mem::take(&mut self.open_costs);
        self.sessions.push(ComparisonMover { project, project_path, ..mover(&id, short_id(&id), costs) });
        self.sessions = foremost(std::mem::take(&mut self.sessions));
    }

    /// The projects, and the sessions.
    pub fn finish(
        mut self,
        title_of: &dyn Fn(&str) -> Option<String>,
    ) -> (Vec<ComparisonMover>, Vec<ComparisonMover>) {
        let project = |(path, costs): (&Option<Arc<str>>, &[Money; 2])| {
            mover(path.as_deref().unwrap_or_default(), "Not recorded", *costs)
        };
        let mut projects = foremost(self.projects.iter().map(project).collect());
        let labels = Labels::among(self.projects.keys().flatten().map(|path| &**path));
        for project in projects.iter_mut().filter(|project| !project.key.is_empty()) {
            project.label = labels.of(&project.key);
        }
        for session in &mut self.sessions {
            if let Some(title) = title_of(&session.key) {
                session.label = title;
            }
        }
        (projects, self.sessions)
    }
}

fn mover(key: &str, label: &str, costs: [Money; 2]) -> ComparisonMover {
    let [before, after] = costs.map(Money::dollars);
    ComparisonMover {
        key: key.to_owned(),
        label: label.to_owned(),
        project: None,
        project_path: None,
        before,
        after,
    }
}

fn foremost(mut movers: Vec<ComparisonMover>) -> Vec<ComparisonMover> {
    let size = |mover: &ComparisonMover| (mover.after - mover.before).abs();
    movers.retain(|mover| size(mover) > 0.0);
    let mut movers =
        sorted(movers, |one, other| size(other).total_cmp(&size(one)).then(one.key.cmp(&other.key)));
    movers.truncate(MOST_MOVERS);
    movers
}
