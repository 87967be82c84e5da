//! The ledger's columns, and what each row must have in them.

use super::super::cell::plain;
use super::super::parse::Source;
use super::super::{Column, Row, StepKind, figures};
use super::{Faults, Tally};

/// Checks each row as it is read, and adds them up.
pub fn table(source: &Source, faults: &mut Faults) -> Tally {
    let (report, mut tally) = (&source.report, Tally::default());
    let Some(table) = &source.ledger else {
        let line = report.section(3).map_or(1, |section| section.lines.start);
        let message = "there is no table of steps; add one with the columns Step and Outcome";
        faults.report("missing_ledger", line, message);
        return tally;
    };
    for column in Column::ALL.into_iter().filter(|&column| !report.columns.contains(&Some(column))) {
        let (name, line) = (column.header(), table.lines.start);
        if column == Column::Outcome {
            faults.lacks("missing_column", name, line, "the table of steps");
        } else {
            let message =
                format!("the table of steps has no {name} column; add it if you have that to record");
            faults.warn(&format!("missing_column:{name}"), line, &message);
        }
    }
    let retries = report.field("max_retry").and_then(figures::count);
    for row in source.rows() {
        tally.add(&row);
        RowCheck { row: &row, columns: &report.columns, faults }.all(retries);
    }
    tally
}

struct RowCheck<'a> {
    row: &'a Row,
    columns: &'a [Option<Column>],
    faults: &'a mut Faults,
}

impl RowCheck<'_> {
    fn has(&self, column: Column) -> bool {
        self.columns.contains(&Some(column))
    }

    /// A missing column is named once, for the header, and not again in each row.
    fn require(&mut self, column: Column, holds: bool, code: &str, message: &str) {
        self.faults.require(holds || !self.has(column), code, self.row.line, message);
    }

    fn all(&mut self, retries: Option<u64>) {
        if !self.row.aligned {
            let message = "the row and the header differ in length; write a pipe in a cell as \\|";
            return self.faults.report("row_cells", self.row.line, message);
        }
        // A share may be written without its sign.
        let share = format!("{}%", plain(self.row.cell(Column::Share)));
        self.faults.require_possible_percentages(self.row.line, &share);
        if self.row.kind == StepKind::Drift {
            self.drift();
        } else {
            self.outcome(retries);
            self.estimates();
        }
    }

    fn drift(&mut self) {
        use Column::*;
        let row = self.row;
        let is_drift = plain(row.cell(Outcome)).starts_with("drift");
        self.require(Outcome, is_drift, "drift_outcome", "a drift row's outcome is `drift`");
        let is_bare = [Fresh, Cached, Share].iter().all(|&column| row.text(column).is_none());
        self.require(Step, is_bare, "drift_figures", "a drift row has — for its tokens and share");
        let message =
            "a drift row gives the paths as its fix, a P2 finding, and the fingerprints as its basis";
        self.require(Fix, row.text(Fix).is_some(), "drift_evidence", message);
        self.require(Finding, plain(row.cell(Finding)).contains("p2"), "drift_evidence", message);
        self.require(Basis, row.text(Basis).is_some(), "drift_evidence", message);
    }

    fn outcome(&mut self, retries: Option<u64>) {
        use Column::*;
        let row = self.row;
        self.require(
            Step,
            !row.cell(Step).is_empty(),
            "missing_step_label",
            "the step has no label; name it",
        );
        let outcome = plain(row.cell(Outcome));
        let word = outcome.split([' ', '(', ',']).next().unwrap_or("");
        let is_known = matches!(word, "pass" | "fixed" | "unresolved" | "n/a");
        let message = "an outcome is PASS, FIXED, UNRESOLVED or N/A; a step that still fails is UNRESOLVED";
        self.require(Outcome, is_known, "invalid_outcome", message);
        if word == "fixed" {
            let message = "a FIXED step failed first, so it took 2 attempts or more";
            self.require(Attempts, row.attempts >= Some(2), "invalid_attempts", message);
            if let Some((attempts, retries)) = row.attempts.zip(retries) {
                let message =
                    format!("the step took {attempts} attempts, but the run has max_retry: {retries}");
                self.require(Attempts, attempts <= retries + 1, "retry_budget", &message);
            }
            self.require(Fix, row.text(Fix).is_some(), "missing_fix", "a FIXED step says what was changed");
        } else if row.kind != StepKind::NotApplicable {
            let message = "attempts are a whole number from 1";
            self.require(Attempts, row.attempts >= Some(1), "invalid_attempts", message);
        }
    }

    fn estimates(&mut self) {
        use Column::*;
        let row = self.row;
        for (column, estimate) in [(Fresh, row.fresh), (Cached, row.cached)] {
            let cell = plain(row.cell(column));
            if let Some(tokens) = estimate {
                let is_marked = tokens == 0 || cell.starts_with('~');
                self.require(column, is_marked, "unlabelled_estimate", "an estimate starts with ~");
            } else if row.text(column).is_some() && !cell.contains("unknown") {
                let found = crate::base::text::clipped(row.cell(column), 40);
                let message = format!("expected tokens such as ~1200, or ~unknown, but found `{found}`");
                return self.require(column, false, "invalid_tokens", &message);
            }
        }
        if !self.has(Fresh) || !self.has(Cached) {
            return;
        }
        self.share();
        if row.is_unseen_leg() {
            let message = "write the basis as `chained-leg usage not observable from driver`";
            self.require(Basis, plain(row.cell(Basis)).contains("not observable"), "chained_basis", message);
        } else if row.kind != StepKind::NotApplicable {
            let message = "say under Basis what the estimate rests on, or why there is none";
            self.require(Basis, row.text(Basis).is_some(), "missing_basis", message);
        }
    }

    fn share(&mut self) {
        let row = self.row;
        let written = figures::percent(&plain(row.cell(Column::Share)));
        let right = row.share().map(u64::from);
        if row.fresh.is_none() || row.cached.is_none() {
            let message = "a row with unknown tokens has — for its share, and never ~0 cached";
            let is_honest = written.is_none() && row.cached != Some(0);
            self.require(Column::Step, is_honest, "unknown_row_with_numeric_cache", message);
        } else if written != right && self.has(Column::Share) {
            let share = right.map_or("—".to_owned(), |share| format!("{share}%"));
            let message = format!("the row's tokens give {share}");
            match row.text(Column::Share) {
                Some(_) => self.faults.wrong_share("row_share", row.line, [written, right], &message),
                None => self.faults.warn("row_share", row.line, &format!("{message}; fill that in")),
            }
        }
    }
}
