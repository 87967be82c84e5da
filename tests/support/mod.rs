//! What the test suites share: a transcript builder, and the way to the corpus.
#![allow(dead_code)]

pub mod rollout;
pub mod worker;

use std::path::PathBuf;
use std::sync::LazyLock;

use serde_json::{Value, json};

/// 2026-12-01T10:00:00Z.
pub const START: i64 = 1_796_119_200_000;

/// When every run of the tests begins: 2027-01-13T12:00:00Z, a Wednesday, far from the end of any period.
const TESTS_BEGIN: i64 = START + (43 * 24 + 2) * 3_600_000;

/// How many milliseconds the tests' clock is ahead of the system's.
pub static CLOCK_OFFSET: LazyLock<i64> =
    LazyLock::new(|| TESTS_BEGIN - jiff::Timestamp::now().as_millisecond());

/// The time by the clock that the tests and their commands share.
pub fn now() -> jiff::Timestamp {
    jiff::Timestamp::now() + jiff::SignedDuration::from_millis(*CLOCK_OFFSET)
}

/// The variables that put carrycost and git on the tests' clock.
pub fn clock_variables() -> [(&'static str, String); 3] {
    let date = format!("@{} +0000", now().as_second());
    [
        ("CARRYCOST_CLOCK_OFFSET_MS", CLOCK_OFFSET.to_string()),
        ("GIT_AUTHOR_DATE", date.clone()),
        ("GIT_COMMITTER_DATE", date),
    ]
}

/// The folder of real transcripts with known totals, which CI names and a plain checkout does not have.
/// A test that asks for it needs `#[cfg_attr(not(corpus), ignore = "CARRYCOST_CORPUS is not set")]`.
pub fn corpus() -> PathBuf {
    folder_named_by("CARRYCOST_CORPUS")
}

/// The folder of real transcripts that were not picked for anything.
/// A test that asks for it needs `#[cfg_attr(not(population), ignore = "CARRYCOST_POPULATION is not set")]`.
pub fn population() -> PathBuf {
    folder_named_by("CARRYCOST_POPULATION")
}

fn folder_named_by(variable: &str) -> PathBuf {
    let folder = PathBuf::from(std::env::var_os(variable).unwrap_or_default());
    assert!(folder.is_dir(), "{variable} names no folder: {folder:?}");
    folder
}

pub fn case(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(format!("tests/cases/{name}.jsonl"))
}

/// Gives the same numbers for the same seed.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = xxhash_rust::xxh3::xxh3_64(&self.0.to_le_bytes());
        (self.0 % limit as u64) as usize
    }
}

/// Writes a Claude Code transcript row by row, five seconds apart, each under the one before.
#[derive(Clone)]
pub struct Script {
    pub rows: Vec<Value>,
    pub cwd: String,
    pub model: String,
    pub clock: i64,
    pub context: u64,
}

impl Script {
    pub fn in_folder(cwd: &str) -> Self {
        let model = "claude-opus-4-6".to_owned();
        Self { rows: Vec::new(), cwd: cwd.to_owned(), model, clock: START, context: 0 }
    }

    /// The script, with its next rows written that long before now.
    pub fn hours_ago(self, hours: i64) -> Self {
        Self { clock: now().as_millisecond() - hours * 3_600_000, ..self }
    }

    /// Adds a row, with the usual envelope wherever it has none of its own.
    pub fn row(&mut self, mut row: Value) -> &mut Self {
        let number = self.rows.len();
        self.clock += 5_000;
        let envelope = json!({
            "parentUuid": number.checked_sub(1).map(|parent| format!("u{parent}")),
            "uuid": format!("u{number}"),
            "sessionId": "s1",
            "cwd": self.cwd,
            "timestamp": jiff::Timestamp::from_millisecond(self.clock).unwrap().to_string(),
        });
        for (field, value) in envelope.as_object().unwrap() {
            row.as_object_mut().unwrap().entry(field).or_insert(value.clone());
        }
        self.rows.push(row);
        self
    }

    pub fn prompt(&mut self, text: &str) -> &mut Self {
        self.row(json!({"type": "user", "message": {"role": "user", "content": text}}))
    }

    /// A call with this usage and content.
    pub fn reply(&mut self, usage: Value, content: Value) -> &mut Self {
        let id = format!("m{}", self.rows.len());
        let message =
            json!({"id": id, "role": "assistant", "model": self.model, "content": content, "usage": usage});
        self.row(json!({"type": "assistant", "message": message}))
    }

    fn grown(&mut self, growth: u64) -> Value {
        self.context += growth;
        let read = self.context - growth;
        json!({"cache_read_input_tokens": read, "cache_creation_input_tokens": growth, "output_tokens": 100})
    }

    /// A call that reads the context so far from cache and writes `growth` more.
    pub fn call(&mut self, growth: u64) -> &mut Self {
        let usage = self.grown(growth);
        self.reply(usage, json!([{"type": "text", "text": "Done."}]))
    }

    pub fn calls(&mut self, count: usize, growth: u64) -> &mut Self {
        (0..count).fold(self, |script, _| script.call(growth))
    }

    /// A call that grows the context by 100 and uses a tool, then the tool's result. The next call pays for it.
    pub fn tool(&mut self, name: &str, input: Value, result: &str) -> &mut Self {
        let (id, usage) = (format!("t{}", self.rows.len()), self.grown(100));
        self.reply(usage, json!([{"type": "tool_use", "id": id, "name": name, "input": input}]));
        let content = json!([{"type": "tool_result", "tool_use_id": id, "content": result}]);
        self.row(json!({"type": "user", "message": {"role": "user", "content": content}}))
    }

    /// A whole read of 10 tokens a line, and the call that pays for it.
    pub fn read(&mut self, path: &str, lines: usize) -> &mut Self {
        let text = ("x".repeat(28) + "\n").repeat(lines);
        self.tool("Read", json!({"file_path": path}), &text).call(lines as u64 * 10 + 200)
    }

    pub fn compact(&mut self) -> &mut Self {
        self.context = 0;
        self.row(json!({"type": "system", "subtype": "compact_boundary", "parentUuid": null}))
    }

    /// The rows that Claude Code writes when a mod puts `log` in place of the conversation at `prompt`.
    pub fn log_at(&mut self, log: &str, prompt: &str) -> &mut Self {
        let original = format!("u{}", self.rows.len());
        let message = |text: &str| json!({"role": "user", "content": text});
        self.prompt(prompt)
            .compact()
            .row(json!({"type": "user", "rowSource": "hook", "message": message(log)}));
        self.row(json!({"type": "user", "copyOf": original, "message": message(prompt)}))
    }

    pub fn text(&self) -> String {
        self.rows.iter().map(|row| format!("{row}\n")).collect()
    }
}
