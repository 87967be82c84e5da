//! Which tasks make up a card.

use super::task::{Task, Tasks};

/// A card's tasks, and what it takes from its sub-cards.
pub struct Family {
    /// Places among the tasks, the card's own first.
    pub members: Vec<usize>,
    pub rating: Option<f64>,
    /// The budget that its title stated.
    pub budget_minutes: Option<f64>,
    pub merged_at: Option<i64>,
}

/// A parent that has no row of its own becomes a task here.
pub fn families(tasks: &mut Tasks) -> Vec<Family> {
    let mut parents = Vec::new();
    while let Some(&Task { lane, parent, .. }) = tasks.all.get(parents.len()) {
        parents.push(parent.map(|parent| tasks.place(lane, parent)));
    }
    let tasks = &tasks.all;
    cut_cycles(&mut parents, tasks);
    let mut children = vec![Vec::new(); tasks.len()];
    let order = |&place: &usize| (tasks[place].spawned_at, tasks[place].id);
    let mut roots = Vec::new();
    for place in
        crate::base::order::sorted((0..tasks.len()).collect(), |one, other| order(one).cmp(&order(other)))
    {
        parents[place].map_or(&mut roots, |parent| &mut children[parent]).push(place);
    }
    roots.into_iter().map(|root| family(root, &children, tasks)).collect()
}

fn family(root: usize, children: &[Vec<usize>], tasks: &[Task]) -> Family {
    let (mut members, mut next) = (vec![root], 0);
    while let Some(&member) = members.get(next) {
        members.extend_from_slice(&children[member]);
        next += 1;
    }
    let firstborn = std::iter::successors(Some(root), |&place| children[place].first().copied());
    let mut estimates = firstborn.map(|place| &tasks[place]);
    let rating = estimates.clone().find_map(|task| task.rating);
    // A sub-card's budget does not replace its parent's rating.
    let nearest = estimates.find(|task| task.rating.is_some() || task.budget_minutes.is_some());
    Family {
        rating,
        budget_minutes: nearest.and_then(|task| task.budget_minutes),
        merged_at: tasks[root].merged_at.or_else(|| completed_by_sub_cards(root, children, tasks)),
        members,
    }
}

/// A card with no merge of its own is done at its last sub-card's merge, once nothing of it is still under way.
/// A sub-card that ended without a pull request holds nothing up.
fn completed_by_sub_cards(root: usize, children: &[Vec<usize>], tasks: &[Task]) -> Option<i64> {
    // A branch has a merge of its own to come.
    if tasks[root].is_branch {
        return None;
    }
    let (mut last_merge, mut unseen) = (None, vec![root]);
    while let Some(place) = unseen.pop() {
        let task = &tasks[place];
        let is_yet_to_start = task.rows == 0 && !task.is_unsupported && children[place].is_empty();
        if task.merged_at.is_some() {
            last_merge = last_merge.max(task.merged_at);
        } else if task.in_flight || task.is_ready || is_yet_to_start {
            return None;
        } else {
            unseen.extend_from_slice(&children[place]);
        }
    }
    last_merge
}

/// Of tasks that name each other as parents, the first by id becomes the card.
fn cut_cycles(parents: &mut [Option<usize>], tasks: &[Task]) {
    let mut reached_from = vec![usize::MAX; parents.len()];
    for start in 0..parents.len() {
        let mut next = Some(start);
        while let Some(place) = next.filter(|&place| reached_from[place] == usize::MAX) {
            reached_from[place] = start;
            next = parents[place];
        }
        if let Some(entry) = next.filter(|&place| reached_from[place] == start) {
            let cycle =
                std::iter::successors(Some(entry), |&place| parents[place].filter(|&next| next != entry));
            let first = cycle.min_by_key(|&place| tasks[place].id).unwrap_or(entry);
            parents[first] = None;
        }
    }
}
