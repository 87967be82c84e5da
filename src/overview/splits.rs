//! What each project, model, agent, branch, pull request or person cost.

use super::sum::Sum;
use super::{SpendShare, SpendStack};
use crate::agents::Agent;
use crate::base::key::{KeyMap, combine, key_of};
use crate::base::order::sorted;
use crate::project::label::Labels;
use crate::query::Key;
use crate::record::{Call, PullRequest};

pub(super) const SPLITS: [Key; 6] = [Key::Project, Key::Model, Key::Agent, Key::Branch, Key::Pr, Key::Person];
/// More colours than this cannot be told apart.
const MOST_LAYERS: usize = 6;

struct Value {
    /// Empty where the calls do not tell.
    key: String,
    /// A branch's project, since two projects' `main` are two branches.
    project: Option<String>,
    sum: Sum,
}

/// The values of one key, in the order that they were met.
pub(super) struct Split {
    by: Key,
    values: Vec<Value>,
    positions: KeyMap<usize>,
}

impl Split {
    pub fn by(by: Key) -> Self {
        Self { by, values: Vec::new(), positions: KeyMap::default() }
    }

    /// Returns the position of the call's value.
    pub fn add(&mut self, call: &Call, cost: Option<f64>) -> usize {
        let key = match self.by {
            Key::Project => call.project.as_deref(),
            Key::Model => Some(&*call.model),
            Key::Branch => call.branch.as_deref(),
            Key::Pr => call.pr.as_deref(),
            Key::Person => call.person.as_deref(),
            _ => Some(call.agent),
        };
        let project = call.project.as_deref().filter(|_| self.by == Key::Branch && key.is_some());
        let key = key.unwrap_or_default();
        let digest = combine(key_of(key), project.map_or(0, key_of));
        let position = *self.positions.entry(digest).or_insert(self.values.len());
        if position == self.values.len() {
            let (key, project) = (key.to_owned(), project.map(str::to_owned));
            self.values.push(Value { key, project, sum: Sum::default() });
        }
        self.values[position].sum.add(cost);
        position
    }

    pub fn keys(&self) -> Vec<&str> {
        self.values.iter().map(|value| &*value.key).collect()
    }

    /// A stack with no layers yet, and the layer of the value at each position. `labels` are of all projects with a call.
    pub fn stacked(&self, labels: &Labels) -> (SpendStack, Vec<usize>) {
        let Self { by, values, .. } = self;
        let ranked = sorted(Vec::from_iter(0..values.len()), |&one, &other| {
            let (one, other) = (&values[one], &values[other]);
            other
                .sum
                .money
                .cmp(&one.sum.money)
                .then((&one.key, &one.project).cmp(&(&other.key, &other.project)))
        });
        let (mut layer_of, mut shares) = (vec![0; values.len()], Vec::new());
        for (rank, position) in ranked.into_iter().enumerate() {
            let Value { key, project, sum } = &values[position];
            layer_of[position] = rank.min(MOST_LAYERS);
            shares.push(SpendShare {
                label: match by {
                    Key::Pr if key.is_empty() => "No pull request".to_owned(),
                    _ if key.is_empty() => "Not recorded".to_owned(),
                    Key::Project => labels.of(key),
                    Key::Agent => Agent::named(key).map_or(&**key, |agent| agent.name()).to_owned(),
                    _ => key.clone(),
                },
                key: key.clone(),
                // A redacted export has a neutral name in place of a pull request, which no filter takes.
                can_narrow: !key.is_empty() && (*by != Key::Pr || PullRequest::typed(key).is_some()),
                project: project.clone(),
                project_label: project.as_deref().map(|project| labels.of(project)),
                calls: sum.calls,
                priced_cost: sum.money.dollars(),
                unpriced_calls: sum.unpriced_calls,
            });
        }
        (SpendStack { by: *by, named: shares.len().min(MOST_LAYERS), shares, layers: Vec::new() }, layer_of)
    }
}
