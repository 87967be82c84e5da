//! Splits chunks into lines, on the newline byte only.

use serde::{Deserialize, Serialize};

/// A longer line is skipped and counted, so that memory stays bounded.
pub(super) const MAX_LINE_BYTES: usize = 32 << 20;
/// Past this much in such lines, a file is taken to be some other JSON.
const MAX_LONG_ROW_BYTES: u64 = 256 << 20;
/// The room that stays reserved between lines. Each child's file has its own.
const KEPT_BYTES: usize = 256 << 10;

pub(super) enum Line<'a> {
    Whole(&'a [u8]),
    TooLong,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Lines {
    /// Left out of a checkpoint, which would otherwise hold conversation text.
    #[serde(skip)]
    unfinished: Vec<u8>,
    offset: u64,
    in_long_line: bool,
    /// The line that is being skipped began as a row does.
    in_long_row: bool,
    long_row_bytes: u64,
}

impl Lines {
    pub fn push(&mut self, mut bytes: &[u8], mut on_line: impl FnMut(Line)) {
        while !bytes.is_empty() {
            let newline = memchr::memchr(b'\n', bytes);
            let (piece, rest) = bytes.split_at(newline.map_or(bytes.len(), |at| at + 1));
            let length = self.unfinished.len() + piece.len();
            if self.in_long_line || length > MAX_LINE_BYTES {
                if !self.in_long_line {
                    on_line(Line::TooLong);
                    self.in_long_row = self.unfinished.first().or(piece.first()) == Some(&b'{');
                }
                self.long_row_bytes += if self.in_long_row { length as u64 } else { 0 };
                self.in_long_line = newline.is_none();
                self.unfinished = Vec::new();
                self.offset += length as u64;
            } else if let Some(end) = newline {
                if self.unfinished.is_empty() {
                    on_line(Line::Whole(&piece[..end]));
                } else {
                    self.hold(&piece[..end]);
                    on_line(Line::Whole(&self.unfinished));
                    self.unfinished.clear();
                    self.unfinished.shrink_to(KEPT_BYTES);
                }
                self.offset += length as u64;
            } else {
                self.hold(piece);
            }
            bytes = rest;
        }
    }

    /// Doubling could take twice the room of the longest line.
    fn hold(&mut self, piece: &[u8]) {
        if self.unfinished.len() > MAX_LINE_BYTES / 4 {
            self.unfinished.reserve_exact(MAX_LINE_BYTES - self.unfinished.len());
        }
        self.unfinished.extend_from_slice(piece);
    }

    /// Skips to the next newline, without counting the line as unread.
    pub fn drop_line(&mut self) {
        (self.unfinished, self.in_long_line, self.in_long_row) = (Vec::new(), true, false);
    }

    /// The bytes that tell whether this is a transcript. A row that is too long to read tells nothing.
    pub fn judged(&self) -> u64 {
        self.offset - self.long_row_bytes.min(MAX_LONG_ROW_BYTES)
    }

    pub fn is_between_lines(&self) -> bool {
        self.unfinished.is_empty() && !self.in_long_line
    }

    /// Accounts for a whole line that was read without being pushed.
    pub fn pass_over(&mut self, length: usize) {
        self.offset += length as u64;
    }

    pub fn unfinished(&self) -> &[u8] {
        &self.unfinished
    }

    /// Marks the first `length` bytes of the unfinished line as read.
    pub fn consume(&mut self, length: usize) {
        self.unfinished.drain(..length);
        self.unfinished.shrink_to(KEPT_BYTES);
        self.offset += length as u64;
    }

    pub fn offset(&self) -> u64 {
        self.offset
    }
}
