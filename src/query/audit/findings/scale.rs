//! Weighs changes on top of those that are in force, alone and together.

use super::history::PastSessions;
use super::{Finding, PROPOSERS, Proposal, autopilot};
use crate::base::order::sorted;
use crate::replay::{Rework, Scenario};

/// A change must add this many dollars to the others' saving to count as adding anything.
const LEAST_GAIN: f64 = 0.005;

/// A rework, and its place in the order in which changes build on each other.
type Placed<'a> = (usize, Box<Rework<'a>>);

pub(super) struct Weighed<'a> {
    pub finding: Finding,
    rework: Placed<'a>,
}

pub(super) struct Scale<'a> {
    history: &'a PastSessions<'a>,
    in_force: Vec<Placed<'a>>,
    /// What each session would have cost with only those.
    pub costs: Vec<f64>,
}

impl<'a> Scale<'a> {
    pub fn new(history: &'a PastSessions<'a>) -> Self {
        history.wants_in_force.set(true);
        let proposals =
            PROPOSERS.iter().enumerate().filter_map(|(place, propose)| Some((place, propose(history)?)));
        let settings = proposals.filter(|(_, proposal)| !proposal.changes.is_empty());
        let mut in_force =
            Vec::from_iter(settings.map(|(place, proposal)| (place, within_reach(history, proposal).1)));
        history.wants_in_force.set(false);
        let steering = history.forecasts.iter().filter(|forecast| autopilot::is_in_force(history, forecast));
        in_force.push((PROPOSERS.len(), autopilot::steered_by(steering.cloned().collect())));
        let mut scale = Self { history, in_force, costs: Vec::new() };
        scale.costs = scale.costs_with(&[]);
        scale
    }

    fn costs_with(&self, more: &[&Placed]) -> Vec<f64> {
        let all = Vec::from_iter(self.in_force.iter().map(|(place, rework)| (*place, &**rework)));
        let all = [all, more.iter().map(|(place, rework)| (*place, &**rework)).collect()].concat();
        let in_order = sorted(all, |one, other| one.0.cmp(&other.0));
        self.history.costs(&Vec::from_iter(in_order.into_iter().map(|(_, rework)| rework)))
    }

    /// None if it saves nothing.
    pub fn weigh(&self, place: usize, proposal: Proposal<'a>) -> Option<Weighed<'a>> {
        let autopilot =
            autopilot::autopilot(self.history).filter(|_| proposal.needs_autopilot).and_then(|mut it| {
                it.changes.retain(|(agent, _)| proposal.changes.iter().any(|(own, _)| own == agent));
                (!it.changes.is_empty()).then_some(it)
            });
        let (mut finding, rework) = within_reach(self.history, proposal);
        let rework = (place, rework);
        finding.saving = match autopilot {
            None => total(&self.costs) - total(&self.costs_with(&[&rework])),
            Some(Proposal { changes, gives_up, rework: steering, .. }) => {
                finding.title += ", with the autopilot";
                finding.gives_up = format!("{} It turns the autopilot on. {gives_up}", finding.gives_up);
                finding.evidence += " The saving is on top of the autopilot's.";
                finding.action += " Turn the autopilot on too.";
                finding.changes.extend(changes);
                let steering = (PROPOSERS.len(), steering);
                total(&self.costs_with(&[&steering])) - total(&self.costs_with(&[&rework, &steering]))
            }
        };
        (finding.saving > 0.0).then_some(Weighed { finding, rework })
    }

    /// Takes each of `best_first` that adds to the saving of those taken before it, so that together they never save
    /// less than one alone. Returns what each session would then have cost.
    pub fn choose(&self, best_first: &mut [Weighed]) -> Vec<f64> {
        let (mut chosen, mut costs) = (Vec::new(), self.costs.clone());
        let mut settings = Vec::new();
        for Weighed { finding, rework } in best_first {
            chosen.push(&*rework);
            let with_it = self.costs_with(&chosen);
            finding.is_in_total = chosen.len() == 1 || total(&with_it) <= total(&costs) - LEAST_GAIN;
            // A habit may never be taken up, so only other settings can make a setting needless.
            let adds_to_settings = || {
                let with_it = [&settings[..], &[&*rework]].concat();
                total(&self.costs_with(&with_it)) <= total(&self.costs_with(&settings)) - LEAST_GAIN
            };
            finding.can_apply = finding.can_apply && (finding.is_in_total || adds_to_settings());
            settings.extend(finding.can_apply.then_some(&*rework));
            if finding.is_in_total {
                costs = with_it;
            } else {
                chosen.pop();
            }
        }
        costs
    }
}

fn total(costs: &[f64]) -> f64 {
    costs.iter().sum()
}

/// A proposal's finding with no saving yet, and its rework held to the projects that its settings reach.
fn within_reach<'a>(history: &PastSessions, proposal: Proposal<'a>) -> (Finding, Box<Rework<'a>>) {
    let Proposal { id, title, evidence, action, nameless, gives_up, changes, rework, .. } = proposal;
    let beyond_reach = history.beyond_reach_of(&changes);
    let rework = move |scenario: &mut Scenario| {
        if !beyond_reach.contains(&scenario.past.workplace()) {
            rework(scenario);
        }
    };
    let finding = Finding {
        id,
        title,
        saving: 0.0,
        evidence,
        action,
        nameless,
        gives_up: gives_up.to_owned(),
        can_apply: !changes.is_empty(),
        is_opt_in: false,
        is_in_total: false,
        changes,
    };
    (finding, Box::new(rework))
}
