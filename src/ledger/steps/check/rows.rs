//! The column contract.

use super::super::cell::plain;
use super::super::{Column, Estimate, Row, StepKind, StepReport, figures};
use super::Check;

pub fn table(report: &StepReport, check: &mut Check) {
    let Some(table) = &report.table else {
        let line = report.section(3).map_or(1, |section| section.lines.start);
        return check.fail("missing_ledger", line, "there is no pipe table with a Step column");
    };
    let has = |column| report.columns.contains(&Some(column));
    for column in Column::ALL.into_iter().filter(|&column| !has(column)) {
        check.lacks("missing_column", column.header(), table.lines.start, "the ledger's header");
    }
    let retries = report.field("max_retry").and_then(figures::count);
    for row in &report.rows {
        // A missing column is named once, above, and not again in each row.
        let mut require = |column, holds: bool, code: &str, message: &str| {
            check.require(holds || !has(column), code, row.line, message);
        };
        if !row.aligned {
            let message = "the row and the header differ in length; write a pipe in a cell as \\|";
            require(Column::Step, false, "row_cells", message);
        } else if row.kind == StepKind::Drift {
            drift(row, &mut require);
        } else {
            outcome(row, retries, &mut require);
            estimates(row, has(Column::Fresh) && has(Column::Cached), &mut require);
        }
    }
}

type Require<'a> = &'a mut dyn FnMut(Column, bool, &str, &str);

fn drift(row: &Row, require: Require) {
    use Column::*;
    let is_drift = plain(row.cell(Outcome)).starts_with("drift");
    require(Outcome, is_drift, "drift_outcome", "a drift row's outcome is `drift`");
    let is_bare = [Fresh, Cached, Share].iter().all(|&column| row.text(column).is_none());
    require(Step, is_bare, "drift_figures", "a drift row has — for its tokens and share");
    let message = "a drift row gives the paths as its fix, a P2 finding, and the fingerprints as its basis";
    require(Fix, row.text(Fix).is_some(), "drift_evidence", message);
    require(Finding, plain(row.cell(Finding)).contains("p2"), "drift_evidence", message);
    require(Basis, row.text(Basis).is_some(), "drift_evidence", message);
}

fn outcome(row: &Row, retries: Option<u64>, require: Require) {
    use Column::*;
    require(Step, !row.cell(Step).is_empty(), "missing_step_label", "the step has no label");
    let outcome = plain(row.cell(Outcome));
    let word = outcome.split([' ', '(', ',']).next().unwrap_or("");
    let is_known = matches!(word, "pass" | "fixed" | "unresolved" | "n/a");
    require(Outcome, is_known, "invalid_outcome", "an outcome is PASS, FIXED, UNRESOLVED or N/A");
    if word == "fixed" {
        let message = "a FIXED step failed first, so it took 2 attempts or more";
        require(Attempts, row.attempts >= Some(2), "invalid_attempts", message);
        let is_within = row.attempts.zip(retries).is_none_or(|(attempts, retries)| attempts <= retries + 1);
        require(Attempts, is_within, "retry_budget", "a FIXED step was retried max_retry times at most");
        require(Fix, row.text(Fix).is_some(), "missing_fix", "a FIXED step says what was changed");
    } else if row.kind != StepKind::NotApplicable {
        require(Attempts, row.attempts >= Some(1), "invalid_attempts", "attempts are a whole number from 1");
    }
}

fn estimates(row: &Row, has_both: bool, require: Require) {
    use Column::*;
    for (column, estimate) in [(Fresh, row.fresh), (Cached, row.cached)] {
        let cell = plain(row.cell(column));
        if let Some(tokens) = estimate.known() {
            require(
                column,
                tokens == 0 || cell.starts_with('~'),
                "unlabelled_estimate",
                "an estimate starts with ~",
            );
        } else if row.text(column).is_some() && !cell.contains("unknown") {
            let found = crate::text::clipped(row.cell(column), 40);
            let message = format!("expected tokens such as ~1200, or ~unknown, but found `{found}`");
            require(column, false, "invalid_tokens", &message);
            return;
        }
    }
    if !has_both {
        return;
    }
    let written = figures::percent(&plain(row.cell(Share)));
    if row.fresh == Estimate::Unknown || row.cached == Estimate::Unknown {
        let message = "an unknown row has — for its share, and never ~0 cached";
        let is_honest = written.is_none() && row.cached != Estimate::Known(0);
        require(Step, is_honest, "unknown_row_with_numeric_cache", message);
    } else if written != row.share().map(u64::from) {
        let share = row.share().map_or("—".to_owned(), |share| format!("{share}%"));
        require(Share, false, "row_share", &format!("the row's tokens give {share}"));
    }
    if row.is_unseen_leg() {
        let message = "the basis must be `chained-leg usage not observable from driver`";
        require(Basis, plain(row.cell(Basis)).contains("not observable"), "chained_basis", message);
    } else if row.kind != StepKind::NotApplicable {
        let message = "say what the estimate rests on, or why there is none";
        require(Basis, row.text(Basis).is_some(), "missing_basis", message);
    }
}
