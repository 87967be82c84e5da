//! Reads a chunk's lines in one pass, as far as each holds one row and nothing else. Nearly all do.

use super::json::Scanner;
use super::lines::MAX_LINE_BYTES;
use super::registry::Row;

/// The whole lines of a chunk. It has none if they are not all UTF-8.
pub(super) struct PlainLines<'a> {
    chunk: &'a [u8],
    /// Where the last whole line ends.
    end: usize,
    scanner: Scanner<'a>,
}

impl<'a> PlainLines<'a> {
    pub fn of(chunk: &'a [u8]) -> Self {
        let whole = &chunk[..memchr::memrchr(b'\n', chunk).map_or(0, |newline| newline + 1)];
        let text = simdutf8::basic::from_utf8(whole).unwrap_or_default();
        Self { chunk, end: text.len(), scanner: Scanner::of_lines(text) }
    }

    pub fn has_more(&self) -> bool {
        self.scanner.position() < self.end
    }

    /// The next line with its newline, and whether it holds exactly the row that was read.
    pub fn next_into(&mut self, row: &mut Row<'a>) -> (&'a [u8], bool) {
        let start = self.scanner.position();
        let is_row = self.chunk[start] == b'{' && row.scan(&mut self.scanner).is_some();
        let is_alone = self.scanner.pass_line();
        let line = &self.chunk[start..self.scanner.position()];
        (line, is_row && is_alone && line.len() <= MAX_LINE_BYTES)
    }

    /// What follows the lines that were taken.
    pub fn rest(&self) -> &'a [u8] {
        &self.chunk[self.scanner.position()..]
    }
}
