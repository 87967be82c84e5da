//! The errors and warnings found so far.

use super::super::figures;
use super::Violation;

/// A file can break one rule on every line, and listing them all would take many times its size.
const MOST_LISTED_PER_RULE: usize = 100;

/// The codes of the rules that only warn.
const WARNINGS: [&str; 10] = [
    "unlabelled_estimate",
    "missing_basis",
    "chained_basis",
    "method_confidence",
    "meter_confidence",
    "meter_scope",
    "batch_note",
    "unlabelled_hypothesis",
    "pipeline_provenance",
    "performance_claim",
];

#[derive(Default)]
pub struct Faults {
    pub errors: FaultList,
    pub warnings: FaultList,
    only_line: Option<usize>,
}

impl Faults {
    /// Keeps the faults of one line alone.
    pub fn only_at(line: usize) -> Self {
        Self { only_line: Some(line), ..Self::default() }
    }

    /// Reports a broken rule: as an error, unless the rule only warns.
    pub fn report(&mut self, code: &str, line: usize, message: &str) {
        if WARNINGS.contains(&code) {
            self.warn(code, line, message);
        } else if self.only_line.is_none_or(|only| only == line) {
            self.errors.add(code, line, message);
        }
    }

    /// Reports a mild case of a rule that is otherwise an error.
    pub fn warn(&mut self, code: &str, line: usize, message: &str) {
        if self.only_line.is_none_or(|only| only == line) {
            self.warnings.add(code, line, message);
        }
    }

    pub fn require(&mut self, holds: bool, code: &str, line: usize, message: &str) {
        if !holds {
            self.report(code, line, message);
        }
    }

    /// Reports that `name` is not there, under the code `kind:name`.
    pub fn lacks(&mut self, kind: &str, name: &str, line: usize, place: &str) {
        self.report(&format!("{kind}:{name}"), line, &format!("{place} has no {name}; add it"));
    }

    /// Reports a written share that is not the right one. One point off is another way of rounding.
    pub fn wrong_share(&mut self, code: &str, line: usize, shares: [Option<u64>; 2], message: &str) {
        match shares {
            [written, right] if written == right => {}
            [Some(written), Some(right)] if written.abs_diff(right) == 1 => {
                self.warn(code, line, &format!("{message}, to the nearest percent"));
            }
            _ => self.report(code, line, message),
        }
    }

    /// Reports a percentage in `text` that no part of a whole can have.
    pub fn require_possible_percentages(&mut self, line: usize, text: &str) {
        if let Some(found) = figures::impossible_percentage(text) {
            let found = crate::base::text::clipped(found, 20);
            let message =
                format!("a share lies between 0% and 100%, so {found}% cannot be; work it out again");
            self.report(&format!("impossible_percentage:{found}%"), line, &message);
        }
    }
}

#[derive(Default)]
pub struct FaultList {
    listed: Vec<Violation>,
    rules: Vec<BrokenRule>,
}

struct BrokenRule {
    /// The rule's code, up to any colon.
    name: String,
    times: usize,
    /// Where in the list it last stands.
    last_listed: usize,
}

impl FaultList {
    fn add(&mut self, code: &str, line: usize, message: &str) {
        let name = code.split(':').next().unwrap_or(code);
        let at = self.rules.iter().position(|rule| rule.name == name).unwrap_or_else(|| {
            self.rules.push(BrokenRule { name: name.to_owned(), times: 0, last_listed: 0 });
            self.rules.len() - 1
        });
        let rule = &mut self.rules[at];
        rule.times += 1;
        if rule.times <= MOST_LISTED_PER_RULE {
            rule.last_listed = self.listed.len();
            self.listed.push(Violation { code: code.to_owned(), line, message: message.to_owned() });
        }
    }

    /// The list, which says where it was cut short, and the count of all faults.
    pub fn end(mut self) -> (Vec<Violation>, usize) {
        for rule in self.rules.iter().filter(|rule| rule.times > MOST_LISTED_PER_RULE) {
            let more = rule.times - MOST_LISTED_PER_RULE;
            self.listed[rule.last_listed].message += &format!(" (and {more} more like this, not listed)");
        }
        (self.listed, self.rules.iter().map(|rule| rule.times).sum())
    }
}
