//! A usage report as CSV.

use crate::native::output::csv::line;
use crate::query::{Key, UsageReport, UsageSum};

const FIGURES: [&str; 9] = [
    "calls",
    "input",
    "cacheRead",
    "cacheWrite5m",
    "cacheWrite1h",
    "output",
    "cost",
    "pricedCost",
    "unpricedCalls",
];

/// A heading and the rows. It has no total, which a sum over a column would count twice.
pub fn of(report: &UsageReport) -> String {
    let has_children = report.by.contains(&Key::Session) && report.by.contains(&Key::Thread);
    let has_projects = report.by.contains(&Key::Branch) && !report.by.contains(&Key::Project);
    let keys = report.by.iter().map(|key| key.name()).chain(has_children.then_some("threadId"));
    let rows = report.rows.iter().map(|row| {
        let UsageSum { calls, tokens, cost, priced_cost, unpriced_calls } = row.sum;
        let values = row.values.iter().map(|(_, value)| value).chain(has_children.then_some(&row.thread_id));
        let counts = [
            calls,
            tokens.input,
            tokens.cache_read,
            tokens.cache_write_5m,
            tokens.cache_write_1h,
            tokens.output,
        ];
        let costs = [cost.map(|cost| cost.to_string()).unwrap_or_default(), priced_cost.to_string()];
        let texts = values.map(|value| value.clone().unwrap_or_default());
        line(
            texts
                .chain(counts.map(|count| count.to_string()))
                .chain(costs)
                .chain([unpriced_calls.to_string()])
                .chain(has_projects.then(|| row.branch_project.clone().unwrap_or_default())),
        )
    });
    std::iter::once(line(keys.chain(FIGURES).chain(has_projects.then_some("project")))).chain(rows).collect()
}
