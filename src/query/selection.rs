//! Which calls a report is about.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Key, Only, Period};
use crate::agents::Agent;
use crate::record::Call;

/// Hands over the calls of one whole session after the other, each call once, and the same every time it is run.
/// It may leave out the sessions that have no call in the period.
pub type EachSession<'a> = &'a dyn Fn(&mut dyn FnMut(&[Call]));

/// Which calls to sum, and by what.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    /// The keys. With none, all calls are one row.
    pub by: Vec<Key>,
    /// The days. A call with no time counts only when there is no first day.
    pub period: Period,
    /// Only this agent's calls.
    pub agent: Option<Agent>,
    /// Only the calls in these projects.
    pub projects: Option<Vec<String>>,
    /// Only the calls to this model, as the transcripts write it.
    pub model: Option<String>,
    /// The filters that the user typed for a branch, a pull request, a model and a person.
    pub only: Only,
    /// Each session's card, by the session's id.
    pub cards: BTreeMap<String, String>,
}

impl Query {
    /// All calls, by these keys. One that is given twice counts once.
    pub fn by(keys: &[Key]) -> Self {
        let firsts = keys.iter().enumerate().filter(|(place, key)| !keys[..*place].contains(key));
        Self { by: firsts.map(|(_, key)| *key).collect(), ..Self::default() }
    }

    /// Whether the call passes every filter but the period, and is no copy.
    pub fn admits(&self, call: &Call) -> bool {
        let is_its = |project: &String| call.project.as_deref() == Some(project);
        !call.is_inherited
            && self.agent.is_none_or(|agent| agent.key() == call.agent)
            && self.model.as_ref().is_none_or(|model| **model == *call.model)
            && self.projects.as_ref().is_none_or(|projects| projects.iter().any(is_its))
            && self.only.admits(call)
    }

    /// Whether it [admits](Self::admits) the call, and that was made within `span`, which is its period's.
    pub(crate) fn counts(&self, call: &Call, span: &Range<i64>) -> bool {
        span.contains(&call.usage.at.unwrap_or(i64::MIN)) && self.admits(call)
    }
}
