//! Bytes to events. This is the only code that knows the shape of a row.

mod claude;
mod codex;
mod event;
mod json;
mod lines;
mod parsed;
mod patch;
mod pi;
pub(crate) mod plan;
pub(crate) mod shell;
mod tool_input;
#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
mod turn_end;

pub(crate) use event::{Access, Call, Event, Lane, Span, ToolUse, Words};
pub(crate) use json::{Body, Size};
use json::{Raw, fields};
use lines::{Line, Lines};
pub use parsed::Parsed;
use parsed::Row;
use serde::{Deserialize, Serialize};
#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
pub(crate) use turn_end::{TurnEnd, turn_end};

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

/// The adapter that turns this file's rows into events.
#[derive(Serialize, Deserialize)]
enum Format {
    Claude(claude::Claude),
    Codex(codex::Codex),
    Pi(pi::Pi),
}

impl Format {
    fn agent(&self) -> Agent {
        match self {
            Self::Claude(_) => Agent::Claude,
            Self::Codex(_) => Agent::Codex,
            Self::Pi(_) => Agent::Pi,
        }
    }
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
            Line::Whole(bytes) if self.rows.read_line(&json::text_of(bytes), emit).is_ok() => {}
            Line::Whole(_) | Line::TooLong => self.rows.skipped += 1,
        });
    }

    pub fn push_parsed(&mut self, parsed: &Parsed, emit: Sink) {
        for (bytes, row) in &parsed.pieces {
            match row {
                // The first piece may be the end of a line that began in an earlier chunk.
                Some(row) if self.agent() == Some(parsed.agent) && self.lines.is_between_lines() => {
                    self.rows.read_row(row, emit);
                    self.lines.pass_over(bytes.len());
                }
                _ => self.push(bytes, emit),
            }
        }
    }

    /// Reads the whole objects on a last line that has no newline yet.
    pub fn flush(&mut self, emit: Sink) {
        let text = self.lines.unfinished().utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let read = self.rows.read_line(text, emit).map_or_else(|read| read, |()| text.len());
        self.lines.consume(read);
    }

    pub fn agent(&self) -> Option<Agent> {
        self.rows.format.as_ref().map(Format::agent)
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
            let Some(format) = &self.format else { return Some(length) };
            emit(Event::Format(format.agent()));
        }
        let mut row = Row::empty(self.format.as_ref()?.agent());
        let length = row.read(text)?;
        self.read_row(&row, emit);
        Some(length)
    }

    fn read_row(&mut self, row: &Row, emit: Sink) {
        let outcome = match (&mut self.format, row) {
            (Some(Format::Claude(adapter)), Row::Claude(row)) => adapter.read(row, emit),
            (Some(Format::Codex(adapter)), Row::Codex(row)) => adapter.read(row, emit),
            (Some(Format::Pi(adapter)), Row::Pi(row)) => adapter.read(row, emit),
            _ => Err(BadRow),
        };
        self.skipped += u64::from(outcome.is_err());
    }
}

fields! {
    /// The few fields that tell the agents apart.
    struct Probe {
        r#type = "type": Raw<'a>,
        payload = "payload": Raw<'a>,
        message = "message": ProbeMessage<'a>,
        session_id = "sessionId": Raw<'a>,
        leaf_uuid = "leafUuid": Raw<'a>,
        cwd = "cwd": Raw<'a>,
    }

    struct ProbeMessage {
        role = "role": Raw<'a>,
        usage = "usage": Raw<'a>,
    }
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
            "file-history-snapshot" => Some(Format::Claude(claude::Claude::default())),
            "" => None,
            _ => has_claude_id.then(|| Format::Claude(claude::Claude::default())),
        }
    }
}
