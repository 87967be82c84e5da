//! Pipe tables.

use std::ops::Range;

use super::cell::split;

/// A table, with its cells unescaped.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// From the header to the last row, so a new row belongs at `lines.end`.
    pub lines: Range<usize>,
    /// The header's cells.
    pub headers: Vec<String>,
    /// The rows that are not empty.
    pub rows: Vec<TableRow>,
}

/// A line of a table.
#[derive(Clone, Debug, PartialEq)]
pub struct TableRow {
    /// The row's line.
    pub line: usize,
    /// The row's cells, which may be more or fewer than the headers.
    pub cells: Vec<String>,
}

fn is_rule(line: &str) -> bool {
    line.contains('|')
        && line.contains('-')
        && line.chars().all(|c| matches!(c, '|' | '-' | ':') || c.is_whitespace())
}

/// Where a table lies. Its cells are read only when wanted, since they take many times the text's memory.
pub(super) struct Outline {
    /// From the header to the last row.
    pub lines: Range<usize>,
    /// The lines of the rows that are not empty.
    pub row_lines: Vec<usize>,
}

/// The tables in `lines`, the first of which has the number `first`. A blank line, a remark or a repeated
/// header between rows does not end a table, since the rows after it would be lost.
pub(super) fn outlines(lines: &[&str], first: usize) -> Vec<Outline> {
    let (mut tables, mut headers) = (Vec::<Outline>::new(), Vec::new());
    for (index, text) in lines.iter().enumerate().filter(|(_, text)| text.contains('|')) {
        let (line, cells) = (first + index, split(text));
        let is_piped = text.trim_start().starts_with('|');
        let is_header = !is_rule(text) && lines.get(index + 1).is_some_and(|next| is_rule(next));
        match tables.last_mut() {
            Some(table) if is_rule(text) || cells == headers => table.lines.end = line + 1,
            Some(table) if table.lines.end == line || (is_piped && !is_header) => {
                table.lines.end = line + 1;
                if cells.iter().any(|cell| !cell.is_empty()) {
                    table.row_lines.push(line);
                }
            }
            _ if is_header || is_piped => {
                tables.push(Outline { lines: line..line + 1, row_lines: Vec::new() });
                headers = cells;
            }
            _ => {}
        }
    }
    tables
}
