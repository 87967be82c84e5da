//! Plays an agent's hooks, and reads back the rows.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use carrycost::ledger::work::field;
use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

pub const PATH: &str = "/usr/local/bin:/usr/bin:/bin";

pub fn now() -> i64 {
    crate::support::now().as_millisecond()
}

pub fn state(sandbox: &Sandbox) -> PathBuf {
    sandbox.home.join(".local/share/carrycost/state")
}

pub fn events(sandbox: &Sandbox, id: &str) -> String {
    fs::read_to_string(state(sandbox).join(format!("work-ledger/{id}.events"))).unwrap_or_default()
}

/// A task's rows, each as the values that it has of `keys`.
pub fn rows(sandbox: &Sandbox, id: &str, keys: &str) -> Vec<String> {
    let values = |line| keys.split(' ').filter_map(|key| field(line, key)).collect::<Vec<_>>().join(" ");
    events(sandbox, id).lines().map(values).collect()
}

pub fn cards(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.command(&["work", "cards", "--json"]).env("PATH", PATH).json()["cards"]
        .as_array()
        .unwrap()
        .clone()
}

#[track_caller]
pub fn card(sandbox: &Sandbox, id: &str) -> Value {
    let cards = cards(sandbox);
    cards.iter().find(|card| card["id"] == id).unwrap_or_else(|| panic!("no {id} in {cards:?}")).clone()
}

pub fn exclusions(card: &Value) -> Vec<&str> {
    card["exclusions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|exclusion| exclusion["kind"].as_str().unwrap())
        .collect()
}

/// Runs a script in the project, with a git identity.
#[track_caller]
pub fn shell(sandbox: &Sandbox, script: &str) {
    sandbox.write(sandbox.home.join(".gitconfig"), "[user]\nname = Test\nemail = test@example.invalid\n");
    let mut shell = Command::new("sh");
    shell
        .args(["-ec", script])
        .current_dir(&sandbox.project)
        .env_clear()
        .envs(crate::support::clock_variables());
    let output = shell.env("HOME", &sandbox.home).env("PATH", PATH).output().unwrap();
    assert!(output.status.success(), "{script}: {output:?}");
}

pub struct Agent<'a> {
    pub sandbox: &'a Sandbox,
    pub id: &'a str,
    pub name: &'a str,
    pub folder: PathBuf,
    pub variables: Vec<(&'a str, &'a str)>,
}

impl<'a> Agent<'a> {
    pub fn new(sandbox: &'a Sandbox, id: &'a str) -> Self {
        Self { sandbox, id, name: "claude", folder: sandbox.project.clone(), variables: Vec::new() }
    }

    pub fn transcript(&self) -> PathBuf {
        self.sandbox.home.join(format!("{}.jsonl", self.id))
    }

    pub fn payload(&self, event: &str, mut fields: Value) -> Value {
        fields["hook_event_name"] = event.into();
        fields["session_id"] = self.id.into();
        fields["cwd"] = json!(self.folder);
        fields["transcript_path"] = json!(self.transcript());
        fields
    }

    pub fn hook(&self, event: &str, fields: Value) -> Run {
        let run = self.sandbox.command(&["hook", "--agent", self.name]).stdin(self.payload(event, fields));
        self.variables.iter().fold(run, |run, (name, value)| run.env(name, value))
    }

    #[track_caller]
    pub fn send(&self, event: &str, fields: Value) -> &Self {
        assert_eq!(self.hook(event, fields).ok(), "");
        self
    }

    pub fn prompt(&self, prompt: &str) -> &Self {
        self.send("UserPromptSubmit", json!({"prompt": prompt}))
    }

    pub fn stop(&self) -> &Self {
        self.send("Stop", json!({"stop_hook_active": false}))
    }

    pub fn ran(&self, command: &str, output: &str) -> &Self {
        let response =
            if self.name == "codex" { json!(output) } else { json!({"stdout": output, "stderr": ""}) };
        self.send(
            "PostToolUse",
            json!({"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": response}),
        )
    }

    /// Runs a script, and reports it as a tool call.
    pub fn runs(&self, script: &str) -> &Self {
        shell(self.sandbox, script);
        self.ran(script, "")
    }

    pub fn log(&self, at: i64, mut row: Value) -> &Self {
        row["timestamp"] = jiff::Timestamp::from_millisecond(at).unwrap().to_string().into();
        self.sandbox.append(self.transcript(), format!("{row}\n"));
        self
    }

    /// Moves all that has been recorded of the session `minutes` back, and returns when its turn began.
    pub fn backdate(&self, minutes: i64) -> i64 {
        let state = state(self.sandbox);
        for name in [format!("work-ledger/{}.events", self.id), format!("{}.busy-state", self.id)] {
            let moved =
                fs::read_to_string(state.join(&name)).unwrap().lines().fold(String::new(), |text, line| {
                    let at: i64 = field(line, "ts").unwrap().parse().unwrap();
                    text + &line.replace(&format!("ts={at}"), &format!("ts={}", at - minutes * 60)) + "\n"
                });
            fs::write(state.join(name), moved).unwrap();
        }
        let file = state.join(format!("work-sessions/{}.json", self.id));
        let mut memory: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
        let start = memory["note"]["turn"]["at"].as_i64().unwrap() - minutes * 60_000;
        memory["note"]["turn"]["at"] = start.into();
        fs::write(file, memory.to_string()).unwrap();
        start
    }

    pub fn rows(&self, keys: &str) -> Vec<String> {
        rows(self.sandbox, self.id, keys)
    }
}
