//! Bytes to events. This is the only code that knows the shape of a row.

mod claude;
mod codex;
mod event;
mod json;
mod lines;
mod patch;
mod pi;
pub(crate) mod shell;
mod tool_input;

use bstr::ByteSlice;
pub(crate) use event::{Access, Call, Event, Lane, Span, ToolUse};
pub(crate) use json::{Body, Size};
use json::{Object, Raw};
use lines::{Line, Lines};
use serde::{Deserialize, Serialize};

/// The coding agent that wrote a transcript.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Agent {
    /// Claude Code.
    Claude,
    /// Codex.
    Codex,
    /// Pi.
    Pi,
}

impl Agent {
    /// The product's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Pi => "Pi",
        }
    }
}

/// A row that parses but cannot be believed, such as one with a negative count.
struct BadRow;

/// Receives the events of a transcript, in file order.
pub(crate) type Sink<'s> = &'s mut dyn FnMut(Event<'_>);

/// Turns one agent's rows into events.
trait Adapter {
    type Row<'a>: Deserialize<'a>;
    fn read(&mut self, row: Self::Row<'_>, emit: Sink) -> Result<(), BadRow>;
}

#[derive(Serialize, Deserialize)]
enum Format {
    Claude(claude::Claude),
    Codex(codex::Codex),
    Pi(pi::Pi),
}

/// Reads one file, in chunks of any size.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Reader {
    lines: Lines,
    rows: Rows,
}

#[derive(Default, Serialize, Deserialize)]
struct Rows {
    format: Option<Format>,
    skipped: u64,
}

impl Reader {
    pub fn push(&mut self, bytes: &[u8], emit: Sink) {
        self.lines.push(bytes, |line| match line {
            Line::Whole(bytes) if self.rows.read_line(&bytes.to_str_lossy(), emit).is_ok() => {}
            Line::Whole(_) | Line::TooLong => self.rows.skipped += 1,
        });
    }

    /// Reads the whole objects on a last line that has no newline yet.
    pub fn flush(&mut self, emit: Sink) {
        let text = self.lines.unfinished().utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let read = self.rows.read_line(text, emit).map_or_else(|read| read, |()| text.len());
        self.lines.consume(read);
    }

    pub fn agent(&self) -> Option<Agent> {
        self.rows.format.as_ref().map(|format| match format {
            Format::Claude(_) => Agent::Claude,
            Format::Codex(_) => Agent::Codex,
            Format::Pi(_) => Agent::Pi,
        })
    }

    pub fn skipped_lines(&self) -> u64 {
        self.rows.skipped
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
        if self.format.is_none() {
            let (probe, length) = json::first::<Probe>(text)?;
            self.format = probe.format();
            if self.format.is_none() {
                return Some(length);
            }
        }
        let (outcome, length) = match self.format.as_mut()? {
            Format::Claude(adapter) => json::first(text).map(|(row, end)| (adapter.read(row, emit), end)),
            Format::Codex(adapter) => json::first(text).map(|(row, end)| (adapter.read(row, emit), end)),
            Format::Pi(adapter) => json::first(text).map(|(row, end)| (adapter.read(row, emit), end)),
        }?;
        self.skipped += u64::from(outcome.is_err());
        Some(length)
    }
}

/// The few fields that tell the agents apart.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"), rename_all = "camelCase")]
struct Probe<'a> {
    r#type: Raw<'a>,
    payload: Raw<'a>,
    message: Object<ProbeMessage<'a>>,
    session_id: Raw<'a>,
    leaf_uuid: Raw<'a>,
    cwd: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct ProbeMessage<'a> {
    role: Raw<'a>,
    usage: Raw<'a>,
}

impl Probe<'_> {
    fn format(&self) -> Option<Format> {
        let has_message = self.message.role.is_set() || self.message.usage.is_set();
        let has_claude_id = self.session_id.is_set() || self.leaf_uuid.is_set();
        match self.r#type.word() {
            "session_meta" | "turn_context" | "event_msg" | "response_item" | "token_usage_record"
                if self.payload.is_set() =>
            {
                Some(Format::Codex(codex::Codex::default()))
            }
            "session" if self.cwd.is_set() => Some(Format::Pi(pi::Pi::default())),
            "message" if has_message => Some(Format::Pi(pi::Pi::default())),
            "user" | "assistant" if has_message => Some(Format::Claude(claude::Claude::default())),
            "" => None,
            _ => has_claude_id.then(|| Format::Claude(claude::Claude::default())),
        }
    }
}
