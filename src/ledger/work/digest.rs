//! A lane's pace, five merges at a time.

use serde::Serialize;

use super::span::{self, WorkTurn};
use super::{WorkCard, WorkExcluded};

/// The rated merges in one digest.
pub const CARDS: usize = 5;

const HOUR: f64 = 3_600_000.0;

/// Five rated merges of one lane.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct WorkDigest {
    /// The lane.
    pub lane: String,
    /// The card that merged first.
    pub first: String,
    /// The card that merged last.
    pub last: String,
    /// The end of the digest before, or else these cards' first row, in Unix milliseconds.
    pub from: i64,
    /// The fifth merge.
    pub to: i64,
    /// Points per active hour, over its complete and measured cards.
    pub pace: Option<f64>,
    /// The part of the window in which the lane had a busy worker.
    pub active_share: Option<f64>,
    /// Over all five.
    pub mean_rating: f64,
    /// The points of all five over the window.
    pub points_per_wall_hour: Option<f64>,
    /// Of the five, and of the unrated cards that merged meanwhile.
    pub excluded: WorkExcluded,
}

/// What digests are made from.
pub struct Lane<'a> {
    pub name: &'a str,
    pub cards: &'a [WorkCard],
    /// Oldest first.
    pub rated_merges: Vec<&'a WorkCard>,
    unrated_merges: Vec<&'a WorkCard>,
    busy: std::cell::OnceCell<Vec<WorkTurn>>,
}

/// `cards` must be in order of lane, and then of merge.
pub fn lanes(cards: &[WorkCard]) -> impl Iterator<Item = Lane<'_>> {
    cards.chunk_by(|one, other| one.lane == other.lane).map(|cards| {
        let merged = cards.iter().filter(|card| card.merged_at.is_some());
        let (rated_merges, unrated_merges) = merged.partition(|card| card.rating.is_some());
        Lane { name: &cards[0].lane, cards, rated_merges, unrated_merges, busy: Default::default() }
    })
}

impl Lane<'_> {
    pub fn digest(&self, five: &[&WorkCard; CARDS], previous_end: Option<i64>) -> WorkDigest {
        let [first, .., last] = five;
        let from = previous_end.or(five.iter().filter_map(|card| card.started_at).min()).unwrap_or(0);
        let to = last.merged_at.unwrap_or(from).max(from);
        let unrated_by = |end| self.unrated_merges.partition_point(|card| card.merged_at <= end);
        let unrated = unrated_by(Some(to)) - unrated_by(previous_end);
        let mut excluded = WorkExcluded { unrated, ..WorkExcluded::default() };
        let (mut points, mut paced_points, mut paced_minutes) = (0.0, 0.0, 0.0);
        for card in five {
            excluded.count(card);
            points += card.rating.unwrap_or_default();
            let (rating, minutes) = card.pace_figures().unwrap_or_default();
            paced_points += rating;
            paced_minutes += minutes;
        }
        let ratio = |part: f64, whole: f64| (whole > 0.0).then(|| part / whole);
        let (window, busy) = ((to - from) as f64, span::within(self.busy(), from, to));
        let is_seen = busy > 0 || paced_points > 0.0;
        WorkDigest {
            lane: self.name.to_owned(),
            first: first.id.clone(),
            last: last.id.clone(),
            from,
            to,
            pace: ratio(paced_points * 60.0, paced_minutes),
            active_share: ratio(busy as f64, window).filter(|_| is_seen),
            mean_rating: points / CARDS as f64,
            points_per_wall_hour: ratio(points * HOUR, window),
            excluded,
        }
    }

    fn busy(&self) -> &[WorkTurn] {
        self.busy.get_or_init(|| {
            let mut turns = Vec::new();
            for card in self.cards {
                card.tasks.iter().for_each(|task| turns.extend_from_slice(&task.turns));
            }
            span::union(turns)
        })
    }
}
