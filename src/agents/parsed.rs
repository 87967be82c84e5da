//! The part of reading that needs no state, so that a host can do it on several threads.

use super::plain_lines::PlainLines;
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
        let (mut pieces, mut lines) = (Vec::with_capacity(chunk.len() / 1_024), PlainLines::of(chunk));
        while lines.has_more() && pieces.len() <= chunk.len() / BYTES_PER_PIECE {
            let (bytes, row) = pieces.push_mut((&chunk[..0], None));
            let is_plain;
            (*bytes, is_plain) = lines.next_into(row.insert(Row::empty(agent)));
            if !is_plain {
                *row = None;
            }
        }
        pieces.push((lines.rest(), None));
        Self { agent, pieces }
    }
}
