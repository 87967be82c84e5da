//! Whatever the workers do and whenever the sweeps run, no edge is told twice.

use std::collections::HashSet;

use carrycost::ledger::work;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::resume::seeded;
use crate::support::worker::Worker;
use crate::work_cards::{at, store};
use crate::work_edges::Watcher;

/// The workers, and the minute, after each step.
fn history() -> impl Strategy<Value = Vec<(Vec<Worker>, i64)>> {
    prop::collection::vec((0..24_usize, 0..9_u8, -5..25_i64), 60..200).prop_map(|steps| {
        let worker = |n: usize| {
            let parent = if n % 6 == 5 { format!("c{}", n - 1) } else { "-".to_owned() };
            let worker = Worker::spawned(&format!("c{n}"), &format!("parent={parent} rating={}", n % 7));
            worker.in_lane(if n < 18 { "@primary" } else { "api" })
        };
        let (mut workers, mut minute): (Vec<Worker>, i64) = ((0..24).map(worker).collect(), 0);
        let after = |(place, action, minutes): (usize, u8, i64)| {
            minute += minutes;
            let worker = workers[place].clone();
            workers[place] = match action {
                0 | 1 => worker.begin(minute),
                2 => worker.end(minute),
                3 => worker.retire(minute),
                4 => worker.gone(),
                5 => worker.unrecorded("busy"),
                _ => worker.row(minute, "merged"),
            };
            (workers.clone(), minute)
        };
        steps.into_iter().map(after).collect()
    })
}

proptest! {
    #![proptest_config(seeded(100))]

    /// The sweeps see the moments in any order, and each of them up to three times.
    #[test]
    fn no_order_of_sweeps_tells_an_edge_twice(
        history in history(),
        sweeps in prop::collection::vec((any::<Index>(), 1..=3), 1..20),
    ) {
        let last @ (workers, minute) = history.last().unwrap();
        let sweeps = sweeps.iter().map(|(moment, times)| (moment.get(&history), *times));
        let (mut watcher, mut levels, mut digest_ends) = (Watcher::default(), HashSet::new(), HashSet::new());
        let mut ever_merged = HashSet::new();
        for ((workers, minute), times) in sweeps.chain([(last, 8)]) {
            let cards = work::board(&store(workers), at(*minute)).cards.into_iter();
            ever_merged.extend(cards.filter(|card| card.rating.and(card.merged_at).is_some()).map(|card| card.id));
            let mut dead = HashSet::new();
            for line in (0..times).flat_map(|_| watcher.sweep_store(&store(workers), *minute)) {
                let words: Vec<String> = line.split(' ').map(str::to_owned).collect();
                let is_new = match words[0].as_str() {
                    "over-budget" => {
                        let level = if line.contains("crossed 6x") { 6 } else { 3 };
                        !levels.contains(&(words[1].clone(), 6)) && levels.insert((words[1].clone(), level))
                    }
                    "digest" => words[2].split("..").all(|card| digest_ends.insert(card.to_owned())),
                    _ => dead.insert(words[3].clone()),
                };
                prop_assert!(is_new, "told twice: {line}");
            }
        }
        // Silence would pass the above, so everything that is due at the end must have been told.
        let board = work::board(&store(workers), at(*minute));
        // A parent that its sub-card completed may have been taken up again since its digest.
        prop_assert!((board.digests.len()..=ever_merged.len() / 5).contains(&(digest_ends.len() / 2)));
        for card in board.cards.iter().filter(|card| card.is_running_away) {
            let is_told = [card.over_budget, 6].iter().any(|&level| levels.contains(&(card.id.clone(), level)));
            prop_assert!(is_told, "never told: {card:?}");
        }
    }
}
