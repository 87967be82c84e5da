//! Rows, as they are written.

use super::Title;
use super::id::{MAX_LENGTH, TaskId, is_id_character};

/// A line of an event file, or a live record.
#[derive(Clone, Debug, PartialEq)]
pub struct Line(String);

impl Line {
    /// A row of `kind`, at `at` in Unix milliseconds.
    pub fn row(at: i64, id: &TaskId, kind: &str) -> Self {
        Self::live().at(at).with("id", id.as_str()).with("row", kind)
    }

    /// A live record with no field yet.
    pub fn live() -> Self {
        Self("v1".to_owned())
    }

    /// With its time, from Unix milliseconds.
    pub fn at(self, at: i64) -> Self {
        self.with("ts", &(at.max(0) / 1_000).to_string())
    }

    /// With one more field. A character that a value may not hold becomes `_`, and an empty value `-`.
    pub fn with(mut self, key: &str, value: &str) -> Self {
        for (lead, text) in [(' ', key), ('=', value)] {
            self.0.push(lead);
            for character in if text.is_empty() { "-" } else { text }.chars().take(MAX_LENGTH) {
                let is_allowed = is_id_character(character) || matches!(character, ':' | '+' | '@' | '/');
                self.0.push(if is_allowed { character } else { '_' });
            }
        }
        self
    }

    /// The text, with its newline.
    pub fn text(self) -> String {
        self.0 + "\n"
    }
}

/// One launch of a worker.
#[derive(Clone, Copy, Debug)]
pub struct Spawn<'a> {
    /// The agent.
    pub harness: &'a str,
    /// The agent's model.
    pub model: &'a str,
    /// The sort of task.
    pub kind: &'a str,
    /// Whether the agent's turns can be seen.
    pub is_captured: bool,
    /// The rating and the parent.
    pub title: &'a Title,
}

impl Spawn<'_> {
    /// The spawn's row, at `at` in Unix milliseconds.
    pub fn row(&self, at: i64, id: &TaskId) -> Line {
        let Title { rating, rater, blind, rated_at, parent, is_rating_invalid } = self.title;
        let fields = [
            ("harness", Some(self.harness)),
            ("model", Some(self.model)),
            ("kind", Some(self.kind)),
            ("parent", parent.as_ref().map(TaskId::as_str)),
            ("capture", Some(if self.is_captured { "supported" } else { "unsupported" })),
            ("rating", rating.as_deref().or(Some("none"))),
            ("rater", rater.as_deref()),
            ("blind", blind.as_deref()),
            ("rated_at", rated_at.as_deref()),
            ("rating_read", Some(if *is_rating_invalid { "invalid" } else { "ok" })),
        ];
        let row = Line::row(at, id, "spawn");
        fields.into_iter().fold(row, |row, (key, value)| row.with(key, value.unwrap_or_default()))
    }
}

/// The value of `key` in a line; none if it is absent or empty.
pub fn field<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let value = line.split_ascii_whitespace().find_map(|word| word.strip_prefix(key)?.strip_prefix('='));
    value.filter(|&value| value != "-")
}
