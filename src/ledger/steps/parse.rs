//! A report's parts, found line by line.
//!
//! pulldown-cmark 0.13, with default features off, measures 69,500 bytes of gzipped wasm, where the limit leaves 15,000.
//! It also keeps to CommonMark, in which a blank line or a remark ends a table and drops the steps after it.

use std::ops::Range;

use super::cell::{is_blank, plain, split, unescape_cell};
use super::table::{Outline, Table, TableRow, outlines};
use super::{Column, Row};

/// A report as it was read. What it lacks is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StepReport {
    /// The top-level keys of the front matter.
    pub front_matter: Vec<Field>,
    /// The front matter's lines, with both `---`.
    pub front_matter_lines: Option<Range<usize>>,
    /// Every heading outside a code fence, in order.
    pub sections: Vec<Section>,
    /// The ledger: the first table of steps in section 3, or else anywhere.
    pub table: Option<Table>,
    /// The column that each of the ledger's headers names.
    pub columns: Vec<Option<Column>>,
    /// The ledger's rows.
    pub rows: Vec<Row>,
    /// The items of section 6.
    pub findings: Vec<Finding>,
    /// The table that has the word "measured" in its heading or header.
    pub measured: Option<Table>,
    /// From the last `── Dogfood Summary ──` to the end.
    pub footer: Option<Range<usize>>,
}

/// A `key: value` line of the front matter.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// The field's line.
    pub line: usize,
    /// The key, in lower case.
    pub key: String,
    /// The value, without quotes.
    pub value: String,
}

/// A heading and what stands under it.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    /// How many `#` it has.
    pub level: usize,
    /// The 3 of `### 3. Monitor Ledger`.
    pub number: Option<u8>,
    /// The heading after its number.
    pub title: String,
    /// From the heading to the next that is no deeper, or to the footer.
    pub lines: Range<usize>,
}

/// An item of the Findings section.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Finding {
    /// The item's first line.
    pub line: usize,
    /// The item's text, with any further lines joined on.
    pub text: String,
}

impl StepReport {
    /// A value of the front matter, unless it is empty or `null`.
    pub fn field(&self, key: &str) -> Option<&str> {
        let field = self.front_matter.iter().find(|field| field.key == key)?;
        Some(field.value.as_str()).filter(|value| !matches!(*value, "" | "null" | "~"))
    }

    /// The first section with this number.
    pub fn section(&self, number: u8) -> Option<&Section> {
        self.sections.iter().find(|section| section.number == Some(number))
    }

    /// The first unnumbered section whose title starts with the word `title`, such as `Cost`.
    pub fn subsection(&self, title: &str) -> Option<&Section> {
        self.sections.iter().find(|section| {
            let word = section.title.split([' ', ':']).next().unwrap_or("");
            section.number.is_none() && section.level > 1 && word.eq_ignore_ascii_case(title)
        })
    }

    /// A time in the front matter, in Unix milliseconds.
    pub fn moment(&self, key: &str) -> Option<i64> {
        crate::base::rfc3339::parse(self.field(key)?)
    }
}

/// Reads whatever `text` has of a report.
pub fn parse(text: &str) -> StepReport {
    let source = Source::read(text);
    let [table, measured] =
        [&source.ledger, &source.measured].map(|outline| Some(source.table(outline.as_ref()?)));
    let rows = table
        .iter()
        .flat_map(|table| &table.rows)
        .map(|row| Row::read(row, &source.report.columns))
        .collect();
    StepReport { table, measured, rows, ..source.report }
}

/// A report with its lines, of which those in front matter and code fences are blanked.
pub(super) struct Source<'a> {
    /// All but the report's tables and rows.
    pub report: StepReport,
    pub ledger: Option<Outline>,
    measured: Option<Outline>,
    lines: Vec<&'a str>,
}

impl<'a> Source<'a> {
    pub fn read(text: &'a str) -> Self {
        let lines = lines_of(text.trim_start_matches('\u{feff}'));
        let mut source = Self { report: StepReport::default(), ledger: None, measured: None, lines };
        source.read_front_matter();
        source.blank_fences();
        source.read_sections();
        source.read_tables();
        source.read_findings();
        source
    }

    /// The lines in `range`, with their numbers.
    pub fn lines(&self, range: &Range<usize>) -> impl Iterator<Item = (usize, &'a str)> {
        range.clone().zip(self.lines[range.start - 1..].iter().copied())
    }

    /// The ledger's rows, read one at a time.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let lines = self.ledger.iter().flat_map(|table| &table.row_lines);
        lines.map(|&line| Row::read(&self.table_row(line), &self.report.columns))
    }

    fn table_row(&self, line: usize) -> TableRow {
        TableRow { line, cells: split(self.lines[line - 1]) }
    }

    fn table(&self, outline: &Outline) -> Table {
        Table {
            lines: outline.lines.clone(),
            headers: self.table_row(outline.lines.start).cells,
            rows: outline.row_lines.iter().map(|&line| self.table_row(line)).collect(),
        }
    }

    /// The first line in `range` that starts with `label`, as a list item or not, and the plain text after it.
    pub fn labelled(&self, range: &Range<usize>, label: &str) -> Option<(usize, String)> {
        self.lines(range).find_map(|(line, text)| {
            let text = plain(&unescape_cell(text));
            Some((line, text.trim_start_matches(['-', '+', ' ']).strip_prefix(label)?.trim().to_owned()))
        })
    }

    /// The line of the Execution Summary that starts with `label`, and the plain text after it.
    pub fn summary(&self, label: &str) -> Option<(usize, String)> {
        self.labelled(&self.report.section(2)?.lines, label)
    }

    fn read_front_matter(&mut self) {
        let is_edge = |text: &&str| text.trim_end() == "---";
        let start = self.lines.iter().take_while(|text| text.trim().is_empty()).count();
        if !self.lines.get(start).is_some_and(is_edge) {
            return;
        }
        let Some(length) = self.lines[start + 1..].iter().position(is_edge) else { return };
        let range = start + 1..start + length + 3;
        for line in range.clone() {
            let text = std::mem::take(&mut self.lines[line - 1]);
            if let Some((key, value)) = text.split_once(':').filter(|_| !text.starts_with([' ', '\t', '#'])) {
                self.report.front_matter.push(Field { line, key: plain(key), value: scalar(value.trim()) });
            }
        }
        self.report.front_matter_lines = Some(range);
    }

    /// Blanks the code fences, but for the footer, which reports often put in a fence of its own.
    fn blank_fences(&mut self) {
        let is_title = |text: &&str| {
            let title = text.trim_matches(|c: char| matches!(c, '─' | '*') || c.is_whitespace());
            text.contains('─') && title.eq_ignore_ascii_case("dogfood summary")
        };
        let footer = self.lines.iter().rposition(is_title);
        self.report.footer = footer.map(|index| index + 1..self.lines.len() + 1);
        let mut open: Option<&str> = None;
        for (index, slot) in self.lines.iter_mut().enumerate() {
            let text = slot.trim();
            let (marks, rest) = text.split_at(text.len() - text.trim_start_matches(['`', '~']).len());
            let was_open = open.is_some();
            match open {
                Some(fence) if rest.is_empty() && marks.starts_with(fence) => open = None,
                None if marks.len() >= 3 && !rest.contains('`') => open = Some(marks),
                _ => {}
            }
            let may_be_footer = footer.is_some_and(|footer| index >= footer) && !text.starts_with(['#', '|']);
            if (was_open || open.is_some()) && !may_be_footer {
                *slot = "";
            }
        }
    }

    fn read_sections(&mut self) {
        let (sections, end) = (&mut self.report.sections, self.lines.len() + 1);
        let footer = self.report.footer.as_ref().map_or(end, |footer| footer.start);
        // The section that is open at each level.
        let mut open: [Option<usize>; 7] = [None; 7];
        for (line, text) in (1..).zip(&self.lines) {
            let text = text.trim();
            let rest = text.trim_start_matches('#');
            let level = text.len() - rest.len();
            if !(1..=6).contains(&level) || !rest.starts_with(char::is_whitespace) {
                continue;
            }
            for index in open[level..].iter_mut().filter_map(Option::take) {
                sections[index].lines.end = sections[index].lines.end.min(line);
            }
            let heading = rest.trim_matches(|c: char| c == '*' || c.is_whitespace());
            let (number, title) = match heading.as_bytes() {
                [digit @ b'1'..=b'6', b'.', next, ..] if matches!(level, 2 | 3) && !next.is_ascii_digit() => {
                    (Some(digit - b'0'), heading[2..].trim())
                }
                _ => (None, heading),
            };
            open[level] = Some(sections.len());
            let lines = line..if line < footer { footer } else { end };
            sections.push(Section { level, number, title: title.to_owned(), lines });
        }
    }

    fn read_tables(&mut self) {
        let report = &mut self.report;
        let home = report.section(3).map_or(0..0, |section| section.lines.clone());
        let says_measured = |text: &String| plain(text).contains("measured");
        let mut start = 1;
        for next in 0..=report.sections.len() {
            let end = report.sections.get(next).map_or(self.lines.len() + 1, |section| section.lines.start);
            let is_measured = next > 0
                && report.sections[next - 1].level > 3
                && says_measured(&report.sections[next - 1].title);
            for table in outlines(&self.lines[start - 1..end - 1], start) {
                let headers = split(self.lines[table.lines.start - 1]);
                let columns = columns_of(&headers);
                let has = |column| columns.contains(&Some(column));
                let is_better = |found: &Outline| !home.contains(&found.lines.start) && home.contains(&start);
                if is_measured || headers.iter().any(says_measured) {
                    self.measured.get_or_insert(table);
                } else if has(Column::Step)
                    && (has(Column::Outcome)
                        || has(Column::Fresh)
                        || has(Column::Cached)
                        || home.contains(&start))
                    && self.ledger.as_ref().is_none_or(is_better)
                {
                    (self.ledger, report.columns) = (Some(table), columns);
                }
            }
            start = end;
        }
    }

    fn read_findings(&mut self) {
        let Some(section) = self.report.section(6) else { return };
        let (mut findings, mut adjoins) = (Vec::<Finding>::new(), false);
        for (line, raw) in self.lines(&section.lines) {
            let (text, is_indented) = (raw.trim(), raw.starts_with([' ', '\t']));
            let unnumbered = text.trim_start_matches(|c: char| c.is_ascii_digit());
            let item = ["- ", "* ", "+ ", ". "].iter().find_map(|mark| unnumbered.strip_prefix(mark));
            let is_ranked =
                matches!(text.trim_start_matches(['#', '|', '*', ' ']).as_bytes(), [b'P', b'1'..=b'4', ..]);
            match (findings.last_mut(), item.or(is_ranked.then_some(text))) {
                _ if text.is_empty() => {}
                (Some(last), item)
                    if is_indented || (item.is_none() && adjoins && !text.starts_with('#')) =>
                {
                    last.text.push(' ');
                    last.text.push_str(&unescape_cell(text));
                }
                (_, Some(item)) if !is_blank(item) => {
                    findings.push(Finding { line, text: unescape_cell(item.trim()) })
                }
                _ => {}
            }
            adjoins = !text.is_empty() && (adjoins || item.is_some() || is_ranked);
        }
        self.report.findings = findings;
    }
}

/// Of two headers for one column, the first counts.
fn columns_of(headers: &[String]) -> Vec<Option<Column>> {
    let mut seen = [false; Column::ALL.len()];
    let is_first = &mut |column: &Column| !std::mem::replace(&mut seen[*column as usize], true);
    headers.iter().map(|header| Column::named(header).filter(&mut *is_first)).collect()
}

/// A one-line YAML value.
fn scalar(value: &str) -> String {
    let quoted =
        |quote: char| Some(&value[..=value.rfind(quote).filter(|&end| end > 0 && value.starts_with(quote))?]);
    if let Some(text) = quoted('"') {
        serde_json::from_slice(text.as_bytes()).unwrap_or_else(|_| text[1..text.len() - 1].to_owned())
    } else if let Some(text) = quoted('\'') {
        text[1..text.len() - 1].replace("''", "'")
    } else {
        value.split_once(" #").map_or(value, |(value, _comment)| value).trim_end().to_owned()
    }
}

/// A report's lines, whichever line end it was saved with. Whatever goes by line numbers splits here.
pub(crate) fn lines_of(text: &str) -> Vec<&str> {
    if text.contains('\n') { text.lines().collect() } else { text.split_terminator('\r').collect() }
}
