//! Checks that the tuning holds on sessions that it was not chosen on.
//!
//! `cargo run --example leave_one_out -- GROUP...`, where a group is a transcript or a folder of them, such as one
//! repository's. It picks the best of a grid of tunings on all groups but one, scores it on that one, and sums over
//! every choice of group. Give it no two groups that share calls.
#![allow(clippy::disallowed_methods)]

use std::path::{Path, PathBuf};

use carrycost::policy::Tuning;
use carrycost::query::{self, CallSet, Query, Utc};
use carrycost::replay::{self, Backtest, Conversation, Options};
use carrycost::{Session, Settings};

/// A tuning should make no segment dearer by more than this.
const WORST_SEGMENT: f64 = 0.15;

/// How a policy did, beside the best schedule that had the same chances.
#[derive(Clone, Copy, Default)]
struct Score {
    saved: f64,
    restarts: usize,
    worst_segment: f64,
    best_saved: f64,
    best_restarts: usize,
}

impl Score {
    fn of(backtest: &Backtest, policy: &str, best: &str) -> Self {
        let [policy, best] =
            [policy, best].map(|name| backtest.policy(name).expect("every policy is reported"));
        Self {
            saved: policy.saved,
            restarts: policy.restarts,
            worst_segment: policy.worst_segment,
            best_saved: best.saved,
            best_restarts: best.restarts,
        }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            saved: self.saved + other.saved,
            restarts: self.restarts + other.restarts,
            worst_segment: self.worst_segment.max(other.worst_segment),
            best_saved: self.best_saved + other.best_saved,
            best_restarts: self.best_restarts + other.best_restarts,
        }
    }

    /// Keeping within the bounds comes before any saving.
    fn rank(self) -> (bool, bool, i64) {
        (
            self.restarts <= self.best_restarts,
            self.worst_segment <= WORST_SEGMENT,
            (self.saved * 100.0) as i64,
        )
    }

    fn in_words(self) -> String {
        format!(
            "{:.1}% of the best saving, {} restarts against {}, worst segment +{:.1}%",
            100.0 * self.saved / self.best_saved,
            self.restarts,
            self.best_restarts,
            100.0 * self.worst_segment
        )
    }
}

fn total(scores: impl Iterator<Item = Score>) -> Score {
    scores.fold(Score::default(), Score::plus)
}

fn read_group(group: &Path) -> std::io::Result<Vec<Conversation>> {
    let files: Vec<PathBuf> = match group.is_dir() {
        true => group.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>()?,
        false => vec![group.to_owned()],
    };
    let mut calls = CallSet::default();
    for file in files {
        let mut session = Session::new(Settings::default()).wanting(carrycost::Extent::EVERYTHING);
        session.push(&std::fs::read(file)?);
        session.flush();
        calls.add(session.take_records().calls);
    }
    Ok(query::conversations(&Query::default(), &Settings::default(), &Utc, &|visit| {
        calls.each_session(visit)
    }))
}

fn main() -> std::io::Result<()> {
    let groups =
        std::env::args().skip(1).map(|group| read_group(group.as_ref())).collect::<Result<Vec<_>, _>>()?;
    let mut grid: Vec<(Tuning, Vec<Backtest>)> = Vec::new();
    for horizon in [0.8, 0.85, 0.9, 0.95, 1.0, 1.1, 1.2] {
        for turn_share in [0.0, 0.05, 0.1, 0.25, 0.5] {
            let tuning = Tuning { horizon, turn_share, ..Settings::default().tuning() };
            grid.push((
                tuning,
                groups
                    .iter()
                    .map(|group| {
                        replay::backtest(group, Options { tuning, ..Options::under(&Settings::default()) })
                    })
                    .collect(),
            ));
        }
    }
    for (policy, best) in [("autopilot", "limit"), ("advice", "hindsight")] {
        let score = |backtest: &Backtest| Score::of(backtest, policy, best);
        let chosen_without = |left_out: Option<usize>| {
            grid.iter().max_by_key(|(_, results)| {
                let others = results.iter().enumerate().filter(|(group, _)| Some(*group) != left_out);
                total(others.map(|(_, result)| score(result))).rank()
            })
        };
        let unseen =
            (0..groups.len()).filter_map(|group| Some(score(&chosen_without(Some(group))?.1[group])));
        println!("{policy}, against {best}\n  each group left out in turn: {}", total(unseen).in_words());
        for (tuning, results) in &grid {
            let mark =
                if chosen_without(None).is_some_and(|(chosen, _)| chosen == tuning) { '*' } else { ' ' };
            let on_all = total(results.iter().map(score)).in_words();
            // The autopilot does not wait for a turn's end.
            if policy == "advice" || tuning.turn_share == 0.5 {
                println!("{mark} horizon {:<4} turn share {:<4} {on_all}", tuning.horizon, tuning.turn_share);
            }
        }
    }
    Ok(())
}
