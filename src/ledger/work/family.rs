//! Which tasks make up a card.

use super::task::{Task, Tasks};

/// A card's tasks, and what it takes from its sub-cards.
pub struct Family {
    /// Places among the tasks, the card's own first.
    pub members: Vec<usize>,
    pub rating: Option<f64>,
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
    for place in crate::order::sorted((0..tasks.len()).collect(), |one, other| order(one).cmp(&order(other)))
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
    let mut firstborn = std::iter::successors(Some(root), |&place| children[place].first().copied());
    // A card that is only a name for its sub-cards has merged once they all have.
    let last_of_all =
        || children[root].iter().try_fold(0, |last, &child| Some(tasks[child].merged_at?.max(last)));
    let is_only_a_name = tasks[root].first_at.is_none() && members.len() > 1;
    Family {
        rating: firstborn.find_map(|place| tasks[place].rating),
        merged_at: if is_only_a_name { last_of_all() } else { tasks[root].merged_at },
        members,
    }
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
