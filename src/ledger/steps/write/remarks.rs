//! Narrative, and text that a person wrote in another copy of the report.

use super::super::{Column, StepReport, check, escape_cell, lines_of};
use super::draft::{Draft, Part};
use super::{refuse, required};
use crate::Result;

const NARRATIVE: Part = Part::Section(4);

/// Adds a note to What We Did.
pub fn add_note(text: &str, note: &str) -> Result<String> {
    let mut draft = Draft::new(text);
    match draft.append(NARRATIVE, &format!("- Note: {}", escape_cell(required(note, "note")?))) {
        Some(_) => draft.finish(),
        None => refuse("the heading `### 4. What We Did` is gone; put it back"),
    }
}

fn has_same_record(before: &StepReport, after: &StepReport) -> bool {
    let keys =
        |report: &StepReport, key: &str| report.front_matter.iter().filter(|field| field.key == key).count();
    let numbered =
        |report: &StepReport| report.sections.iter().filter(|section| section.number.is_some()).count();
    let mut rows = before.rows.iter().zip(&after.rows);
    before.rows.len() == after.rows.len()
        && rows.all(|(old, new)| Column::ALL.iter().all(|&column| old.cell(column) == new.cell(column)))
        && before.front_matter.iter().all(|field| keys(before, &field.key) == keys(after, &field.key))
        && numbered(before) == numbered(after)
}

/// Inserts blocks of lines, in rising order, each after so many lines of `text`. A block that would
/// change the record is quoted in What We Did instead.
pub fn add_remarks(text: &str, blocks: &[(usize, &[&str])]) -> String {
    let (mut draft, faults) = (Draft::new(text), check(text).errors.len());
    let mut quoted = Vec::new();
    for &(after, lines) in blocks.iter().rev() {
        let (mut tried, at) = (draft.clone(), after.min(lines_of(text).len()) + 1);
        tried.splice(at..at, &(lines.join("\n") + "\n"));
        if has_same_record(&draft.report, &tried.report) && check(&tried.text()).errors.len() <= faults {
            draft = tried;
        } else {
            quoted.push(format!("- Written in the mirror: {}", escape_cell(lines.join("\n").trim())));
        }
    }
    for quote in quoted.iter().rev() {
        let part = if draft.range(NARRATIVE).is_some() { NARRATIVE } else { Part::Section(1) };
        draft.append_once(part, quote);
    }
    draft.text()
}
