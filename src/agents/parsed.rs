//! The part of reading that needs no state, so that a host can do it on several threads.

use bstr::ByteSlice;

use super::lines::MAX_LINE_BYTES;
use super::registry::{Agent, Row};

/// A parsed row takes several hundred bytes, so a flood of lines far shorter than any row is left unparsed.
const BYTES_PER_PIECE: usize = 64;

/// A chunk of a transcript with its ordinary lines parsed, for [`Session::push_parsed`](crate::Session::push_parsed).
pub struct Parsed<'a> {
    pub(super) agent: Agent,
    /// The chunk's bytes in order. A piece with a row is one line that holds exactly that row.
    pub(super) pieces: Vec<(&'a [u8], Option<Row<'a>>)>,
}

impl<'a> Parsed<'a> {
    /// Parses a chunk of `agent`'s transcript. It may start and end anywhere.
    pub fn new(chunk: &'a [u8], agent: Agent) -> Self {
        let mut pieces = Vec::with_capacity(chunk.len() / 1_024);
        let mut rest = chunk;
        for line in chunk.lines_with_terminator() {
            if pieces.len() > chunk.len() / BYTES_PER_PIECE {
                pieces.push((rest, None));
                break;
            }
            rest = &rest[line.len()..];
            let (_, row) = pieces.push_mut((line, None));
            if read_only_row(row.insert(Row::empty(agent)), line).is_none() {
                *row = None;
            }
        }
        Self { agent, pieces }
    }
}

fn read_only_row<'a>(row: &mut Row<'a>, line: &'a [u8]) -> Option<()> {
    (line.starts_with(b"{") && line.len() <= MAX_LINE_BYTES).then_some(())?;
    let text = simdutf8::basic::from_utf8(line).ok()?;
    matches!(&text[row.read(text)?..], "\n" | "\r\n").then_some(())
}
