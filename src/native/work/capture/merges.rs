//! Looks for merges among all the branches that are watched, and stops watching those that were deleted.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use foldhash::HashMap;

use super::branch::Branch;
use crate::native::now;
use crate::native::work::Home;

/// A branch may be deleted before its merge is pulled, so the newest few are watched a while longer.
const DELETED_TO_WATCH: usize = 5;
/// In seconds from the start of the branch's card.
const LONGEST_WATCH: i64 = 30 * 86_400;
/// So that a command ends even if git is very slow.
const LONGEST_CLEARING: Duration = Duration::from_secs(60);

/// Looks at every watched branch. It may start git until `deadline`.
pub fn look_at_all(home: &Home, deadline: Instant) {
    look_at(home, deadline, |_| true);
}

/// Gives all the deleted branches their last look. Hundreds take seconds, so no hook waits for this.
pub fn clear_deleted_branches(home: &Home) {
    look_at(home, Instant::now() + LONGEST_CLEARING, |is_last_look| is_last_look);
}

fn look_at(home: &Home, deadline: Instant, is_wanted: fn(bool) -> bool) {
    let mut branches: Vec<Branch> = Branch::all(home).collect();
    branches.sort_by_key(|branch| Reverse(branch.since));
    let (mut default_moves, mut deleted) = (HashMap::default(), 0);
    for branch in &branches {
        let repository = &branch.repository;
        let is_deleted = !repository.has_branch(&branch.name);
        deleted += usize::from(is_deleted);
        let is_old = (now() / 1_000).saturating_sub(branch.since) > LONGEST_WATCH;
        let is_last_look = is_deleted && (deleted > DELETED_TO_WATCH || is_old);
        if is_wanted(is_last_look) {
            let defaults = default_moves.entry(repository).or_insert_with(|| repository.default_moves());
            let _ = branch.look_closely(home, defaults, Some(deadline), is_last_look);
        }
    }
}
