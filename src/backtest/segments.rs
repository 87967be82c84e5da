//! Cuts sessions into the segments that are replayed.

use std::collections::HashSet;

use super::simulator::{Segment, Step};

/// A segment that holds its own steps, so that those which another replays can be marked.
pub(super) struct Distinct {
    /// The index of its session.
    pub session: usize,
    steps: Vec<Step>,
    floor: f64,
}

impl Distinct {
    pub fn segment(&self) -> Segment<'_> {
        Segment { steps: &self.steps, floor: self.floor }
    }
}

/// The segments of one session, in order.
pub(super) fn split(steps: &[Step]) -> impl Iterator<Item = Segment<'_>> {
    steps.chunk_by(|one, next| one.segment == next.segment).scan(f64::INFINITY, |floor, steps| {
        *floor = floor.min(steps[0].context);
        Some(Segment { steps, floor: *floor })
    })
}

pub(super) fn is_priced(segment: Segment) -> bool {
    segment.steps.iter().all(|step| step.rates.is_some())
}

/// The priced segments, and the number of others.
/// The longest segment gets a shared call, so a session that a fork continues is replayed as one.
pub(super) fn distinct(sessions: &[Vec<Step>]) -> (Vec<Distinct>, usize) {
    let mut segments = Vec::new();
    for (session, steps) in sessions.iter().enumerate() {
        segments.extend(split(steps).map(|Segment { steps, floor }| Distinct {
            session,
            steps: steps.to_vec(),
            floor,
        }));
    }
    let rank =
        |one: &Distinct| (std::cmp::Reverse(one.steps.len()), one.steps.last().and_then(|step| step.id));
    let mut segments = crate::base::order::sorted(segments, |one, other| {
        rank(one).cmp(&rank(other)).then(one.floor.total_cmp(&other.floor))
    });
    let mut seen = HashSet::with_hasher(foldhash::fast::FixedState::default());
    for step in segments.iter_mut().flat_map(|one| &mut one.steps) {
        step.is_shared = step.id.is_some_and(|id| !seen.insert(id));
    }
    segments.retain(|one| one.steps.iter().any(|step| !step.is_shared));
    let all = segments.len();
    segments.retain(|one| is_priced(one.segment()));
    let unpriced = all - segments.len();
    (segments, unpriced)
}
