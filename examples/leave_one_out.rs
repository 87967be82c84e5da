//! Checks that the advice's tuning holds on sessions that it was not chosen on.
//!
//! `cargo run --example leave_one_out -- FILE...` picks the best of a grid of tunings on all files but
//! one, scores it on that one, and sums over every choice of file. Give it no two files that share calls.
#![allow(clippy::disallowed_methods)]

use carrycost::advice::Tuning;
use carrycost::advice::backtest::{self, Options, Step};
use carrycost::{Session, Settings};

/// Dollars saved by the advice and by hindsight, and the advice's restarts.
#[derive(Clone, Copy, Default)]
struct Score {
    saved: f64,
    possible: f64,
    restarts: usize,
}

fn score(steps: &[Step], tuning: Tuning) -> Score {
    let policies = backtest::run(&[steps.to_vec()], Options::new(tuning)).policies;
    let [never, .., advice, hindsight] = policies.as_slice() else {
        unreachable!("every policy is reported")
    };
    Score {
        saved: never.cost - advice.cost,
        possible: never.cost - hindsight.cost,
        restarts: advice.restarts,
    }
}

fn total(scores: impl Iterator<Item = Score>) -> Score {
    scores.fold(Score::default(), |sum, score| Score {
        saved: sum.saved + score.saved,
        possible: sum.possible + score.possible,
        restarts: sum.restarts + score.restarts,
    })
}

fn main() -> std::io::Result<()> {
    let mut sessions = Vec::new();
    for file in std::env::args().skip(1) {
        let mut session = Session::new(Settings::default());
        session.push(&std::fs::read(file)?);
        session.flush();
        sessions.push(backtest::steps_of(&session.history()));
    }
    let mut grid: Vec<Vec<Score>> = Vec::new();
    for horizon in [0.8, 1.0, 1.2, 1.4] {
        for turn_share in [0.0, 0.5, 1.0] {
            for least_shed in [5_000.0, 10_000.0, 20_000.0] {
                let tuning = Tuning { horizon, turn_share, least_shed };
                grid.push(sessions.iter().map(|steps| score(steps, tuning)).collect());
            }
        }
    }
    let on_unseen = |file: usize| {
        let on_others = |scores: &&Vec<Score>| total(scores.iter().copied()).saved - scores[file].saved;
        grid.iter().max_by(|one, other| on_others(one).total_cmp(&on_others(other))).map(|best| best[file])
    };
    let share = |score: Score| 100.0 * score.saved / score.possible;
    let unseen = total((0..sessions.len()).filter_map(on_unseen));
    let worst = grid.iter().map(|scores| share(total(scores.iter().copied()))).fold(f64::INFINITY, f64::min);
    println!(
        "Left out in turn: {:.1}% of hindsight's saving, with {} restarts",
        share(unseen),
        unseen.restarts
    );
    println!("The worst of {} tunings, on all files: {worst:.1}%", grid.len());
    Ok(())
}
