//! The part of reading that needs no state, so that a host can do it on several threads.

use bstr::ByteSlice;

use super::lines::MAX_LINE_BYTES;
use super::{Agent, claude, codex, json, pi};

/// A parsed row takes several hundred bytes, so a flood of lines far shorter than any row is left unparsed.
const BYTES_PER_PIECE: usize = 64;

// Boxing the larger rows would cost an allocation for every line.
#[allow(clippy::large_enum_variant)]
pub(super) enum Row<'a> {
    Claude(claude::Row<'a>),
    Codex(codex::Row<'a>),
    Pi(pi::Row<'a>),
}

impl<'a> Row<'a> {
    /// The object that `text` starts with, and its length.
    pub fn first_in(text: &'a str, agent: Agent) -> Option<(Self, usize)> {
        match agent {
            Agent::Claude => json::first(text).map(|(row, length)| (Self::Claude(row), length)),
            Agent::Codex => json::first(text).map(|(row, length)| (Self::Codex(row), length)),
            Agent::Pi => json::first(text).map(|(row, length)| (Self::Pi(row), length)),
        }
    }
}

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
            // The first piece may be the end of a line that began in an earlier chunk.
            let row = if pieces.is_empty() { None } else { only_row(line, agent) };
            pieces.push((line, row));
        }
        Self { agent, pieces }
    }
}

fn only_row(line: &[u8], agent: Agent) -> Option<Row<'_>> {
    let text = simdutf8::basic::from_utf8(line).ok()?;
    let (row, length) =
        Row::first_in(text, agent).filter(|_| text.starts_with('{') && text.len() <= MAX_LINE_BYTES)?;
    matches!(&text[length..], "\n" | "\r\n").then_some(row)
}
