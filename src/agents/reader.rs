//! One file's bytes to events.

use std::io::{self, Read};

use serde::{Deserialize, Serialize};

use super::adapter::Purpose;
use super::event::{Event, Sink};
use super::json;
use super::lines::{Line, Lines};
use super::parsed::Parsed;
use super::plain_lines::PlainLines;
use super::registry::{Agent, Format, Row, output_row};

/// A file that shows no agent's row this early is refused without reading the rest.
pub(super) const RECOGNITION_BYTES: u64 = 4 << 20;
/// An outline stops at the first call, and all that a chunk holds beyond it is read for nothing.
const CHUNK_BYTES: usize = 8 << 10;

/// Reads one file, in chunks of any size.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Reader {
    lines: Lines,
    rows: Rows,
    /// The latest flush left a part of a line, and no byte has come since. A checkpoint does not hold that part.
    is_cut: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Rows {
    format: Option<Format>,
    /// It is a run's saved output, whose rows may look like a transcript's and would give a wrong cost.
    is_output: bool,
    skipped: u64,
    purpose: Purpose,
}

impl Reader {
    pub fn new(purpose: Purpose) -> Self {
        Self { rows: Rows { purpose, ..Rows::default() }, ..Self::default() }
    }

    /// Says what the rest of the file is read for.
    pub fn set_purpose(&mut self, purpose: Purpose) {
        self.rows.purpose = purpose;
        if let Some(format) = &mut self.rows.format {
            format.set_purpose(purpose);
        }
    }

    /// A reader for an earlier file of the same conversation.
    pub fn of_earlier_file(&self) -> Self {
        Self::new(if self.rows.purpose == Purpose::Account { Purpose::Account } else { Purpose::Session })
    }

    pub fn push(&mut self, mut bytes: &[u8], emit: Sink) {
        while !bytes.is_empty() {
            if let Some(agent) = self.agent().filter(|_| self.lines.is_between_lines()) {
                let mut lines = PlainLines::of(bytes);
                while lines.has_more() {
                    let mut row = Row::empty(agent);
                    let (line, is_plain) = lines.next_into(&mut row);
                    if is_plain { self.push_row(line, &row, emit) } else { self.push_any(line, emit) }
                }
                return self.push_any(lines.rest(), emit);
            }
            let line;
            (line, bytes) = bytes.split_at(memchr::memchr(b'\n', bytes).map_or(bytes.len(), |at| at + 1));
            self.push_any(line, emit);
        }
    }

    /// Takes in a line that holds exactly this row.
    fn push_row(&mut self, line: &[u8], row: &Row, emit: Sink) {
        self.rows.read_row(row, emit);
        self.lines.pass_over(line.len());
        self.is_cut = false;
    }

    fn push_any(&mut self, bytes: &[u8], emit: Sink) {
        self.is_cut &= bytes.is_empty();
        self.lines.push(bytes, |line| match line {
            Line::Whole(bytes) if self.rows.read_line(&json::text_of(bytes), emit).is_ok() => {}
            Line::Whole(_) | Line::TooLong => self.rows.skipped += 1,
        });
    }

    pub fn push_parsed(&mut self, parsed: &Parsed, emit: Sink) {
        for (bytes, row) in &parsed.pieces {
            match row {
                // The first piece may be the end of a line that began in an earlier chunk.
                Some(row) if self.agent() == Some(parsed.agent) && self.lines.is_between_lines() => {
                    self.push_row(bytes, row, emit)
                }
                _ => self.push_any(bytes, emit),
            }
        }
    }

    /// Reads the whole objects on a last line that has no newline yet.
    pub fn flush(&mut self, emit: Sink) {
        let text = self.lines.unfinished().utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let read = self.rows.read_line(text, emit).map_or_else(|read| read, |()| text.len());
        self.lines.consume(read);
        self.is_cut |= !self.lines.unfinished().is_empty();
    }

    /// Reads `source` to its end, unless it is no transcript or `goes_on` says no. Returns how many bytes it read.
    pub fn read_while(
        &mut self,
        source: &mut dyn Read,
        emit: Sink,
        goes_on: &dyn Fn() -> bool,
    ) -> io::Result<u64> {
        let (mut buffer, mut read) = (vec![0; CHUNK_BYTES], 0);
        while goes_on() && !self.has_given_up() {
            let length = source.read(&mut buffer)?;
            if length == 0 {
                self.flush(emit);
                break;
            }
            self.push(&buffer[..length], emit);
            read += length as u64;
        }
        Ok(read)
    }

    /// The next bytes come from elsewhere in the file, so reading goes on after their first newline.
    pub fn jump(&mut self) {
        self.lines.drop_line();
    }

    pub fn agent(&self) -> Option<Agent> {
        self.rows.format.as_ref().map(Format::agent)
    }

    /// Whether so much has been read without an agent's row that the file is no transcript.
    pub fn has_given_up(&self) -> bool {
        self.rows.is_output || (self.agent().is_none() && self.lines.judged() >= RECOGNITION_BYTES)
    }

    pub fn skipped_lines(&self) -> u64 {
        self.rows.skipped
    }

    pub fn unknown_calls(&self) -> u64 {
        self.rows.format.as_ref().map_or(0, Format::unknown_calls)
    }

    /// Whether the file ended in the middle of a line when it was last read to its end.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// How many bytes a checkpoint accounts for. An unfinished line is not among them.
    pub fn offset(&self) -> u64 {
        self.lines.offset()
    }
}

impl Rows {
    /// Reads every object on a line. An error holds the length of the part that was read.
    fn read_line(&mut self, line: &str, emit: Sink) -> Result<(), usize> {
        let mut rest = line;
        loop {
            rest = rest.trim_start_matches([' ', '\t', '\r', '\u{feff}']);
            if rest.is_empty() {
                return Ok(());
            }
            let length = rest.starts_with('{').then(|| self.read_object(rest, emit)).flatten();
            rest = &rest[length.ok_or(line.len() - rest.len())?..];
        }
    }

    /// Reads the object that `text` starts with, and returns its length.
    fn read_object(&mut self, text: &str, emit: Sink) -> Option<usize> {
        let known = self.format.as_ref().map(Format::agent);
        if known.is_none() && (self.is_output || output_row(text).is_some()) {
            self.is_output = true;
            return Some(text.len());
        }
        let mut length = 0;
        for &agent in known.as_ref().map_or(Agent::ALL, std::slice::from_ref) {
            let mut row = Row::empty(agent);
            length = row.read(text)?;
            if known.is_none() {
                self.format = row.format();
                if let Some(format) = &mut self.format {
                    format.set_purpose(self.purpose);
                    emit(Event::Format(agent.key()));
                }
            }
            if self.format.is_some() {
                self.read_row(&row, emit);
                break;
            }
        }
        Some(length)
    }

    fn read_row(&mut self, row: &Row, emit: Sink) {
        self.skipped += u64::from(self.format.as_mut().is_none_or(|format| format.read(row, emit).is_err()));
    }
}
