//! `ledger check` on a long report, and on one ten times as long.

use crate::bench::{Bench, Contender, race};

const REPORT: &str = include_str!("../cases/step-report.md");

pub fn check(bench: &Bench) {
    let contenders = [("1,000 rows", 1_000), ("10,000 rows", 10_000)].map(|(name, rows)| {
        std::fs::write(bench.home().join(name), report(rows)).unwrap();
        Contender::new(name, 30, move || bench.carrycost(&["ledger", "check", name]))
    });
    race("Checking a step report", contenders.into(), "", || {});
}

/// The sample with its four rows repeated, and the counts to match.
fn report(rows: usize) -> String {
    let steps = &REPORT[REPORT.find("| 1 ").unwrap()..REPORT.find("\n### 4.").unwrap()];
    let times = rows / 4;
    REPORT
        .replace(steps, &steps.repeat(times))
        .replace("4 derived, 4", &format!("{rows} derived, {rows}"))
        .replace("~5750 total", &format!("~{} total", 5_750 * times))
        .replace("~2050 cached", &format!("~{} cached", 2_050 * times))
}
