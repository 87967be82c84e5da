//! Checks that the tuning holds on sessions that it was not chosen on.
//!
//! `cargo run --example leave_one_out -- GROUP...`, where a group is a transcript or a folder of them, such as one
//! repository's. It picks the best of a grid of tunings on all groups but one, scores it on that one, and sums over
//! every choice of group. Give it no two groups that share calls.
#![allow(clippy::disallowed_methods)]

use std::path::{Path, PathBuf};

use carrycost::policy::Tuning;
use carrycost::policy::autopilot::{Pings, RestartKind};
use carrycost::query::{self, CallSet, Query, Utc};
use carrycost::replay::{Conversation, Options, Outcome, Policy};
use carrycost::{Session, Settings};

/// What a summary's wait is taken to be worth, in US dollars, when tunings are compared.
const WAIT: f64 = 0.25;

/// How a policy did.
#[derive(Clone, Copy, Default)]
struct Score {
    cost: f64,
    saved: f64,
    summaries: usize,
    worst_session: f64,
}

impl Score {
    fn of(outcome: &[Outcome], real: &[Outcome]) -> Self {
        let score = |(own, real): (&Outcome, &Outcome)| Self {
            cost: real.cost,
            saved: real.cost - own.cost,
            summaries: own.count(RestartKind::Summary),
            worst_session: if real.cost > 0.0 { own.cost / real.cost - 1.0 } else { 0.0 },
        };
        total(outcome.iter().zip(real).map(score))
    }

    fn in_words(self) -> String {
        let (saving, worst) = (100.0 * self.saved / self.cost, 100.0 * self.worst_session);
        format!("saves {saving:.2}% with {} summaries, worst session +{worst:.1}%", self.summaries)
    }
}

fn total(scores: impl Iterator<Item = Score>) -> Score {
    scores.fold(Score::default(), |sum, one| Score {
        cost: sum.cost + one.cost,
        saved: sum.saved + one.saved,
        summaries: sum.summaries + one.summaries,
        worst_session: sum.worst_session.max(one.worst_session),
    })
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

/// Prints each tuning's score on all `groups`, and what the best on all but one gets on that one.
fn check(name: &str, policy: Policy, grid: &[(String, Tuning)], groups: &[Vec<Conversation>]) {
    let scores = |tuning: Tuning| {
        let options = Options { tuning, ..Options::under(&Settings::default()) };
        let replay = |group: &[Conversation], policy| {
            Vec::from_iter(group.iter().map(|one| one.replay(policy, options)))
        };
        Vec::from_iter(
            groups.iter().map(|group| Score::of(&replay(group, policy), &replay(group, Policy::Never))),
        )
    };
    let results = Vec::from_iter(grid.iter().map(|(_, tuning)| scores(*tuning)));
    let on_unseen = |left_out: usize| {
        let worth = |scores: &&Vec<Score>| {
            let others =
                total(scores.iter().enumerate().filter(|(group, _)| *group != left_out).map(|(_, it)| *it));
            ((others.saved - WAIT * others.summaries as f64) * 100.0) as i64
        };
        Some(results.iter().max_by_key(worth)?[left_out])
    };
    println!(
        "{name}\n  each group left out in turn: {}",
        total((0..groups.len()).filter_map(on_unseen)).in_words()
    );
    for ((label, tuning), scores) in grid.iter().zip(results) {
        let mark = if *tuning == Tuning::default() { '*' } else { ' ' };
        println!("{mark} {label}: {}", total(scores.into_iter()).in_words());
    }
}

fn main() -> std::io::Result<()> {
    let groups =
        std::env::args().skip(1).map(|group| read_group(group.as_ref())).collect::<Result<Vec<_>, _>>()?;
    let (mut for_autopilot, mut for_advice) = (Vec::new(), Vec::new());
    for log_horizon in [0.9, 1.0, 1.1, 1.2, 1.4] {
        for summary_horizon in [0.5, 0.6, 0.65, 0.7, 0.8] {
            let label = format!("log horizon {log_horizon:.1}, summary horizon {summary_horizon:.2}");
            for_autopilot.push((label, Tuning { log_horizon, summary_horizon, ..Tuning::default() }));
        }
    }
    for horizon in [0.8, 0.9, 1.0, 1.1, 1.2] {
        for turn_share in [0.0, 0.05, 0.1, 0.25, 0.5] {
            let label = format!("horizon {horizon:.1}, turn share {turn_share:.2}");
            for_advice.push((label, Tuning { horizon, turn_share, ..Tuning::default() }));
        }
    }
    check(
        "autopilot",
        Policy::Autopilot { pings: Pings::USUAL, logs: true, summaries: true },
        &for_autopilot,
        &groups,
    );
    check("advice", Policy::Advice, &for_advice, &groups);
    Ok(())
}
