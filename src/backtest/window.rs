//! The one context size that it would have been cheapest to compact at.

use serde::Serialize;

use super::policies::at_size;
use super::segments::{self, Distinct};
use super::simulator::{Chances, Step, Terms};
use crate::agents::Compaction;

/// The sizes that are tried, in tokens.
const SMALLEST: u64 = 50_000;
const LARGEST: u64 = 1_000_000;
const SIZE_STEP: usize = 10_000;

/// A fixed compaction size, and how the simulation went with it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Window {
    /// The context to compact at, in tokens.
    pub size: u64,
    /// What the sessions really cost, in US dollars at list price.
    pub cost: f64,
    /// How much of that it would have saved.
    pub saved: f64,
    /// How often it would have compacted.
    pub restarts: usize,
}

/// The best fixed size for `sessions` of one client, at the price of that client's own `compaction`.
/// None if no size would have saved anything.
pub fn best_window(sessions: &[Vec<Step>], compaction: Compaction, allowance: f64) -> Option<Window> {
    search(&segments::distinct(sessions).0, &terms_of(compaction, allowance), compaction.earliest as u64)
}

pub(super) fn terms_of(compaction: Compaction, allowance: f64) -> Terms {
    let Compaction { summary, reads_cache, stays_cached, kept, .. } = compaction;
    Terms { allowance: allowance + kept, summary, reads_cache, stays_cached }
}

pub(super) fn search(segments: &[Distinct], terms: &Terms, earliest: u64) -> Option<Window> {
    let replay = |one: &Distinct, size| at_size(one.segment(), size, terms, Chances::AnyCall);
    let real: Vec<f64> = segments.iter().map(|one| replay(one, f64::INFINITY).cost).collect();
    let mut best: Option<Window> = None;
    for size in (SMALLEST.max(earliest)..=LARGEST).step_by(SIZE_STEP) {
        let mut window = Window { size, cost: real.iter().sum(), saved: 0.0, restarts: 0 };
        for (one, real) in segments.iter().zip(&real) {
            if one.segment().steps.iter().any(|step| step.context >= size as f64) {
                let replayed = replay(one, size as f64);
                window.saved += real - replayed.cost;
                window.restarts += replayed.restarts.len();
            }
        }
        if window.restarts == 0 {
            break;
        }
        // In a tie the larger size wins, since it keeps more.
        if window.saved > 0.0 && best.is_none_or(|best| window.saved >= best.saved) {
            best = Some(window);
        }
    }
    best
}
