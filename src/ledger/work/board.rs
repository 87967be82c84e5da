//! Every card, with the median that sets its budget.

use serde::Serialize;

use super::task::Tasks;
use super::{Store, WorkCard, WorkDigest, WorkExcluded, digest, family};
use crate::base::order::sorted;

/// Measured on another project's cards by another method, so it serves only until there are enough here.
const INHERITED_MINUTES_PER_POINT: f64 = 9.9;
pub const CARDS_FOR_OWN_MEDIAN: usize = 13;

/// The whole ledger at one moment.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct WorkBoard {
    /// What a point is expected to take.
    pub median: WorkMedian,
    /// The cards, those in flight first, then by latest activity.
    pub cards: Vec<WorkCard>,
    /// One for every five rated merges, by lane and oldest first.
    pub digests: Vec<WorkDigest>,
    /// Over all cards.
    pub excluded: WorkExcluded,
    /// Lines that are no row, or that have no line end yet.
    pub skipped_lines: usize,
}

/// What a point is expected to take.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct WorkMedian {
    /// A budget is this times the card's rating.
    pub minutes_per_point: f64,
    /// Where the figure comes from.
    pub source: WorkMedianSource,
    /// The ledger's rated, complete and merged cards. From 13 on, the median is theirs.
    pub cards: usize,
}

/// Where a median comes from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum WorkMedianSource {
    /// The built-in figure.
    Inherited,
    /// This ledger's own cards.
    Ledger,
}

impl WorkMedian {
    fn of(cards: &[WorkCard], other_rates: &[f64]) -> Self {
        let rates = cards.iter().filter_map(WorkCard::minutes_per_point).chain(other_rates.iter().copied());
        let rates = sorted(rates.collect(), f64::total_cmp);
        let cards = rates.len();
        let (minutes_per_point, source) = if cards < CARDS_FOR_OWN_MEDIAN {
            (INHERITED_MINUTES_PER_POINT, WorkMedianSource::Inherited)
        } else {
            ((rates[(cards - 1) / 2] + rates[cards / 2]) / 2.0, WorkMedianSource::Ledger)
        };
        Self { minutes_per_point, source, cards }
    }

    /// In words, such as `post hoc inherited median 9.9 min/pt`.
    pub fn label(&self) -> String {
        let source = if self.source == WorkMedianSource::Ledger { "ledger" } else { "inherited" };
        format!("post hoc {source} median {:.1} min/pt", self.minutes_per_point)
    }
}

/// The cards with their budgets, in order of lane and then of merge.
/// `other_rates` are the minutes per point of the cards whose rows were not read.
pub(super) fn measure(tasks: &mut Tasks, other_rates: &[f64]) -> (Vec<WorkCard>, WorkMedian) {
    let families = family::families(tasks);
    let mut cards: Vec<WorkCard> =
        families.iter().map(|family| WorkCard::of(family, &mut tasks.all)).collect();
    let median = WorkMedian::of(&cards, other_rates);
    for card in &mut cards {
        card.budget(median.minutes_per_point);
    }
    let by_merge: Order =
        |one, other| (&one.lane, one.merged_at, &one.id).cmp(&(&other.lane, other.merged_at, &other.id));
    (sorted(cards, by_merge), median)
}

/// One type for both orders, so that they share one copy of the sort.
type Order = fn(&WorkCard, &WorkCard) -> std::cmp::Ordering;

/// The ledger as it stands at `now`, in Unix milliseconds.
pub fn board(store: &Store, now: i64) -> WorkBoard {
    let mut tasks = Tasks::read(store, now);
    let (cards, median) = measure(&mut tasks, &[]);
    let mut digests = Vec::new();
    for lane in digest::lanes(&cards) {
        let mut end = None;
        for five in lane.rated_merges.as_chunks().0 {
            let digest = lane.digest(five, end);
            end = Some(digest.to);
            digests.push(digest);
        }
    }
    let mut excluded = WorkExcluded::default();
    for card in &cards {
        excluded.count(card);
    }
    let by_activity: Order = |one, other| (other.in_flight, other.last_at).cmp(&(one.in_flight, one.last_at));
    WorkBoard {
        median,
        cards: sorted(cards, by_activity),
        digests,
        excluded,
        skipped_lines: tasks.skipped_lines,
    }
}
