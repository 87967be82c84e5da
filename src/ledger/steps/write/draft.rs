//! A report's lines under edit. Only lines that the writer itself wrote are ever replaced.

use std::ops::Range;

use super::super::check::too_large;
use super::super::{Column, StepReport, escape_cell, lines_of, parse};
use super::refuse;
use crate::Result;

pub const NOT_REACHED: &str = "⚠ incomplete — not reached";
pub const NOTHING: &str = "(none)";

/// Where in a report a line belongs.
#[derive(Clone, Copy)]
pub enum Part {
    /// A numbered section, up to its first subsection.
    Section(u8),
    Subsection(&'static str),
    Footer,
}

#[derive(Clone)]
pub struct Draft {
    lines: Vec<String>,
    pub report: StepReport,
}

impl Draft {
    pub fn new(text: &str) -> Self {
        Self { lines: lines_of(text).into_iter().map(str::to_owned).collect(), report: parse(text) }
    }

    pub fn text(&self) -> String {
        self.lines.join("\n") + "\n"
    }

    /// The text, unless it has grown too large to be checked.
    pub fn finish(&self) -> Result<String> {
        let text = self.text();
        too_large(&text).map_or(Ok(text), |check| refuse(&check.errors[0].message))
    }

    pub fn line(&self, number: usize) -> &str {
        &self.lines[number - 1]
    }

    /// Puts the lines of `text` in the place of `range`.
    pub fn splice(&mut self, range: Range<usize>, text: &str) {
        let rest = self.lines.split_off(range.end - 1);
        self.lines.truncate(range.start - 1);
        for line in text.split_terminator('\n') {
            self.lines.push(line.to_owned());
        }
        self.lines.extend(rest);
        self.report = parse(&self.text());
    }

    pub fn range(&self, part: Part) -> Option<Range<usize>> {
        let whole = match part {
            Part::Section(number) => &self.report.section(number)?.lines,
            Part::Subsection(title) => &self.report.subsection(title)?.lines,
            Part::Footer => return self.report.footer.clone(),
        };
        let next =
            self.report.sections.iter().map(|section| section.lines.start).find(|&at| at > whole.start);
        Some(whole.start..next.unwrap_or(whole.end).min(whole.end))
    }

    /// The first line of `part` that starts with `prefix`.
    pub fn find(&self, part: Part, prefix: &str) -> Option<usize> {
        self.range(part)?.find(|&at| self.line(at).starts_with(prefix))
    }

    fn placeholder(&self, part: Part) -> Option<usize> {
        self.range(part)?.find(|&at| [NOT_REACHED, NOTHING].contains(&self.line(at).trim_end()))
    }

    /// Adds `text` at the end of `part` and returns its line; none if the part's heading is gone.
    pub fn append(&mut self, part: Part, text: &str) -> Option<usize> {
        if let Some(at) = self.placeholder(part) {
            self.splice(at..at + 1, text);
            return Some(at);
        }
        let at = self.range(part)?.rev().find(|&at| !self.line(at).trim().is_empty())? + 1;
        self.splice(at..at, text);
        Some(at)
    }

    pub fn append_once(&mut self, part: Part, text: &str) {
        if self.find(part, text).is_none() {
            self.append(part, text);
        }
    }

    /// Takes back a line of ours that no longer holds, unless a person has written on it.
    pub fn withdraw(&mut self, part: Part, text: &str) {
        if let Some(at) = self.find(part, text).filter(|&at| self.line(at).trim_end() == text) {
            self.splice(at..at + 1, "");
        }
    }

    /// Sets the line that starts with `label`. What a person typed after its last word stays.
    pub fn set(&mut self, part: Part, label: &str, value: &str) {
        let Some(at) = self.find(part, label) else {
            self.append(part, &format!("{label} {value}"));
            return;
        };
        let last_word = value.rsplit(' ').next().unwrap_or_default();
        let ours = value.matches(last_word).count();
        let remark = self.line(at)[label.len()..].splitn(ours + 1, last_word).nth(ours).unwrap_or_default();
        let text = format!("{label} {value}{remark}");
        self.splice(at..at + 1, &text);
    }

    /// Marks a part that still has nothing in it as reached.
    pub fn settle(&mut self, part: Part) {
        let (Some(at), Some(range)) = (self.placeholder(part), self.range(part)) else { return };
        let has_text = range.filter(|&at| !self.line(at).trim().is_empty()).count() > 2;
        self.splice(at..at + 1, if has_text { "" } else { NOTHING });
    }

    pub fn set_field(&mut self, key: &str, value: &str) {
        let found = self.report.front_matter.iter().find(|field| field.key == key);
        let last = self.report.front_matter_lines.as_ref().map(|lines| lines.end - 1..lines.end - 1);
        if let Some(range) = found.map(|field| field.line..field.line + 1).or(last) {
            self.splice(range, &format!("{key}: {value}"));
        }
    }

    /// The index of the ledger's row with this label.
    pub fn row(&self, label: &str) -> Option<usize> {
        self.report.rows.iter().position(|row| row.cell(Column::Step) == label)
    }

    /// Writes a row in the table's own column order, over any with its label, and returns its line.
    pub fn set_row(&mut self, cells: [&str; 10]) -> Option<usize> {
        let table = self.report.table.as_ref()?;
        let old = self.row(cells[0]).map(|index| &table.rows[index]);
        let mut text = "|".to_owned();
        for (index, column) in self.report.columns.iter().enumerate() {
            let added_by_hand = || old.and_then(|old| old.cells.get(index)).map_or("", String::as_str);
            let cell = column.map_or_else(added_by_hand, |column| cells[column as usize]);
            text += &format!(" {} |", escape_cell(cell));
        }
        let range = old.map_or(table.lines.end..table.lines.end, |old| old.line..old.line + 1);
        self.splice(range.clone(), &text);
        Some(range.start)
    }
}
