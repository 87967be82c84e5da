//! Commands that outlast their tool call. Codex fetches the rest of their output with `write_stdin`.

use serde::{Deserialize, Serialize};

use super::row::Payload;
use super::tools;
use crate::agents::json::{self, Body, Raw, fields};
use crate::base::key::Key;

/// Older ones have most likely ended.
const MOST_KEPT: usize = 16;
/// In an output's header, before the number of a process that is still running.
const STILL_RUNNING: &str = " with session ID ";

fields! {
    struct Poll { process = "session_id": Raw<'a> }
}

/// The latest first.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Processes(Vec<Process>);

#[derive(Serialize, Deserialize)]
struct Process {
    call: Key,
    /// None until the call's output tells it.
    number: Option<u32>,
    command: String,
}

impl Processes {
    /// Takes in a tool call, and returns the program and subcommand that its output will come from.
    pub fn command(&mut self, id: Key, call: &Payload) -> Option<String> {
        if call.name.word() == "write_stdin" {
            let number = json::first::<Poll>(&call.arguments.text()?)?.0.process.number()?;
            return Some(self.0.iter().find(|process| process.number == Some(number))?.command.clone());
        }
        let command = tools::command(call)?;
        self.0.truncate(MOST_KEPT - 1);
        self.0.insert(0, Process { call: id, number: None, command: command.clone() });
        Some(command)
    }

    pub fn output(&mut self, id: Key, output: Body) {
        let Some(at) = self.0.iter().position(|process| process.call == id) else { return };
        let number = |(_, rest): (&str, &str)| rest.split('\\').next()?.parse().ok();
        match output.opening().split_once(STILL_RUNNING).and_then(number) {
            Some(number) => self.0[at].number = Some(number),
            None => drop(self.0.remove(at)),
        }
    }
}
