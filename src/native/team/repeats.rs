//! Counts each call once, by the rule of `docs/team-costs.sql`.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::runs::{REPEATED, Run};

/// The ids are sorted in this many shares, so that only one share is copied at a time.
const SHARES: u64 = 16;

/// Of the rows with one id, keeps the fullest, then one that names its project, then the newest, and then the
/// first by label. Returns how many were struck out.
pub fn strike_out(runs: &mut [Run]) -> u64 {
    runs.sort_by_cached_key(|run| {
        (run.project().is_none(), Reverse(run.exported_at()), run.person().is_none(), run.person().cloned())
    });
    let (mut rows, mut struck) = (Vec::new(), 0);
    for share in 0..SHARES {
        rows.clear();
        for (rank, run) in runs.iter().enumerate() {
            for (place, &id) in run.ids.iter().enumerate().filter(|(_, id)| *id % SHARES == share) {
                rows.push((id, Reverse(run.outputs[place]), rank as u32, place as u32));
            }
        }
        rows.par_sort_unstable();
        for &[(first, ..), (id, _, rank, place)] in rows.array_windows() {
            if id == first {
                runs[rank as usize].outputs[place as usize] = REPEATED;
                struck += 1;
            }
        }
    }
    for run in runs {
        run.ids = Vec::new();
    }
    struck
}
