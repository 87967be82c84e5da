//! Makes a transcript of a given size by joining sessions, each copy with ids of its own.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::bench::{self, Bench};

const ID_FIELDS: [&str; 5] = ["id", "uuid", "parentUuid", "requestId", "tool_use_id"];

pub struct Transcript {
    pub path: PathBuf,
    pub source: &'static str,
    appended: Cell<u64>,
}

impl Transcript {
    pub fn write(bench: &Bench, megabytes: u64) -> Self {
        let (source, sessions) = sessions(bench);
        let path = folder(bench).join("session.jsonl");
        let mut file = File::create(&path).unwrap();
        file.write_all(
            joined(&mut sessions.iter().cycle().enumerate(), megabytes as usize * 1_000_000).as_bytes(),
        )
        .unwrap();
        file.sync_all().unwrap();
        Self { path, source, appended: Cell::new(0) }
    }

    /// A session whose one search has shown a line of each of `count` files, a hundred to a folder.
    pub fn of_files(bench: &Bench, count: usize) -> Self {
        let path = folder(bench).join(format!("files-{count}.jsonl"));
        let project = bench.home().join("shop");
        fs::create_dir_all(project.join(".git")).unwrap();
        let prompt = json!({"type": "user", "cwd": project, "message": {"role": "user", "content": "Look"}});
        fs::write(&path, format!("{prompt}\n")).unwrap();
        let transcript = Self { path, source: "one search", appended: Cell::new(0) };
        let hits = (0..count).map(|file| format!("src/{}/{file}.rs:1:fn total() {{}}\n", file / 100));
        transcript.append_command("rg -n total", &String::from_iter(hits));
        transcript.append_call();
        transcript
    }

    /// Appends a call that runs a command, and the command's 2 KB of output.
    pub fn append_call(&self) {
        self.append_command("cargo test", &"test cart::total ... ok\n".repeat(85));
    }

    fn append_command(&self, command: &str, output: &str) {
        let number = self.appended.replace(self.appended.get() + 1);
        let usage = json!({
            "input_tokens": 1, "cache_read_input_tokens": 630_000 + number * 900,
            "cache_creation_input_tokens": 900, "output_tokens": 200,
        });
        let (id, timestamp) = (format!("new{number}"), jiff::Timestamp::now().to_string());
        let tool_use = json!({"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}});
        let result = json!({"type": "tool_result", "tool_use_id": id, "content": output});
        let message = json!({"id": id, "role": "assistant", "model": "claude-opus-4-6", "content": [tool_use], "usage": usage});
        let call = json!({"type": "assistant", "timestamp": timestamp, "message": message});
        let answer =
            json!({"type": "user", "timestamp": timestamp, "message": {"role": "user", "content": [result]}});
        let mut file = File::options().append(true).open(&self.path).unwrap();
        file.write_all(format!("{call}\n{answer}\n").as_bytes()).unwrap();
    }
}

/// Where the transcripts go.
pub fn folder(bench: &Bench) -> PathBuf {
    let folder = bench.home().join(".claude/projects/-bench");
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Writes `count` unrelated sessions of about `bytes` each, and returns what they are made of.
pub fn write_sessions(bench: &Bench, count: usize, bytes: usize) -> &'static str {
    let (source, sessions) = sessions(bench);
    let mut sessions = sessions.iter().cycle().enumerate();
    for number in 0..count {
        let text =
            joined(&mut sessions, bytes).replace("\"sessionId\":\"", &format!("\"sessionId\":\"{number}"));
        let day = jiff::Timestamp::now() - std::time::Duration::from_secs((1 + number as u64 % 28) * 86_400);
        fs::write(
            folder(bench).join(format!("{number}.jsonl")),
            dated(&text, &day.strftime("%Y-%m-%d").to_string()),
        )
        .unwrap();
    }
    source
}

/// With every row on `day`, since codeburn passes over what is older than six months.
fn dated(text: &str, day: &str) -> String {
    const FIELD: &str = "\"timestamp\":\"";
    let mut parts = text.split(FIELD);
    let head = parts.next().unwrap_or_default().to_owned();
    parts.fold(head, |text, part| text + FIELD + day + part.get(day.len()..).unwrap_or(part))
}

/// The next sessions, each with its number in its ids, up to the end of the line that reaches `bytes`.
fn joined(sessions: &mut dyn Iterator<Item = (usize, &String)>, bytes: usize) -> String {
    let mut text = String::new();
    while text.len() <= bytes {
        let (copy, session) = sessions.next().unwrap();
        let rename = |text: String, field: &&str| {
            text.replace(&format!("\"{field}\":\""), &format!("\"{field}\":\"{copy}"))
        };
        text += &ID_FIELDS.iter().fold(session.trim_end().to_owned() + "\n", rename);
    }
    text.truncate(bytes + text.bytes().skip(bytes).position(|byte| byte == b'\n').unwrap() + 1);
    text
}

/// The Claude Code transcripts of the corpus, largest first, or else the demo.
fn sessions(bench: &Bench) -> (&'static str, Vec<String>) {
    let Some(corpus) = std::env::var_os("CARRYCOST_CORPUS") else {
        bench::run(bench.carrycost(&["demo", "--save", "demo.jsonl"]), "");
        return ("the demo session", vec![fs::read_to_string(bench.home().join("demo.jsonl")).unwrap()]);
    };
    let files = fs::read_dir(Path::new(&corpus).join("claude")).unwrap();
    let mut sessions: Vec<String> =
        files.filter_map(|file| fs::read_to_string(file.unwrap().path()).ok()).collect();
    sessions.sort_by_key(|session| std::cmp::Reverse(session.len()));
    ("real sessions", sessions)
}
