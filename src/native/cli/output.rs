//! Tables, JSON and messages on the terminal.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use comfy_table::{CellAlignment, ContentArrangement, Table, presets};
use serde::Serialize;

use crate::base::text;
use crate::native::fs::files;
use crate::native::output::json::Escaping;
use crate::{Error, Result};

/// Prints `report` as JSON, or as `describe` words it.
pub fn show<R: Serialize>(report: &R, json: bool, describe: impl FnOnce(&R) -> String) -> Result<()> {
    if !json {
        return print(&describe(report));
    }
    let mut stdout = BufWriter::new(io::stdout().lock());
    let written = serde_json::to_writer_pretty(Escaping(&mut stdout), report).map_err(io::Error::from);
    finish(written.and_then(|()| writeln!(stdout)).and_then(|()| stdout.flush()))
}

/// Prints `text` with one final newline, and with colours only on a terminal.
pub fn print(text: &str) -> Result<()> {
    finish(writeln!(anstream::stdout(), "{}", text.trim_end()))
}

/// A reader such as `head` may stop listening, which is no failure.
fn finish(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.map_err(files::failed("write to", Path::new("standard output"))),
    }
}

pub fn warn(message: &str) {
    let _ = writeln!(io::stderr(), "carrycost: {}", text::printable(message));
}

/// Asks on the terminal, and refuses unless the answer is yes.
pub fn confirm(question: &str) -> Result<()> {
    if !io::stdin().is_terminal() {
        return Err(Error::Refused("no terminal to ask on; add --yes to make these changes".to_owned()));
    }
    eprint!("{question} [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer).map_err(files::failed("read", Path::new("standard input")))?;
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(Error::Refused("nothing was changed".to_owned())),
    }
}

pub fn bold(text: &str) -> String {
    format!("\x1b[1m{text}\x1b[0m")
}

pub fn dim(text: &str) -> String {
    format!("\x1b[2m{text}\x1b[0m")
}

/// A bar that fills `fraction` of `columns`, and is never empty.
pub fn bar(fraction: f64, columns: usize, ascii: bool) -> String {
    let eighths = ((fraction * 8.0 * columns as f64).round() as usize).max(1);
    if ascii {
        return "#".repeat(eighths.div_ceil(8));
    }
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

/// `text` indented, and broken between words to fit the terminal.
pub fn wrapped(text: &str, indent: usize) -> String {
    let room = columns().unwrap_or(usize::MAX).saturating_sub(indent);
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| text::width(line) + text::width(word) < room) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    Vec::from_iter(lines.iter().map(|line| " ".repeat(indent) + line)).join("\n")
}

/// The terminal's width. One with no size set, as in a container, reports 0.
pub fn columns() -> Option<usize> {
    Table::new().width().map(usize::from).filter(|&columns| columns > 0)
}

/// A borderless table. A heading that starts with `>` is right-aligned; with all empty there is no header row.
pub fn table<const N: usize>(headings: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    table_of(&headings, rows.into_iter().map(Vec::from))
}

/// A table whose columns are chosen as the command runs.
pub fn table_of(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    // Wrapping to a few columns would be unreadable.
    if columns() >= Some(40) {
        table.set_content_arrangement(ContentArrangement::Dynamic);
    }
    let names = headings.iter().map(|heading| heading.trim_start_matches('>'));
    if names.clone().any(|name| !name.is_empty()) {
        table.set_header(
            names.map(|name| comfy_table::Cell::new(name).add_attribute(comfy_table::Attribute::Bold)),
        );
    }
    table.add_rows(rows.map(|row| row.into_iter().map(|cell| text::printable(&cell))));
    for (column, heading) in table.column_iter_mut().zip(headings) {
        if heading.starts_with('>') {
            column.set_cell_alignment(CellAlignment::Right);
            column.set_constraint(comfy_table::ColumnConstraint::ContentWidth);
        }
    }
    table.trim_fmt()
}

/// A moment in the user's time zone.
pub fn local_time(at: Option<i64>) -> String {
    let moment = at.and_then(|at| jiff::Timestamp::from_millisecond(at).ok());
    let local = moment.map(|moment| moment.to_zoned_datetime(jiff::tz::TimeZone::system()));
    local.map_or_else(|| "unknown".to_owned(), |local| local.strftime("%b %d %H:%M").to_string())
}
