//! What a parent's rows tell of its subagents: that they ran, and in some versions their replies.

use serde::{Deserialize, Serialize};

use super::row::{Row, Usage};
use crate::agents::event::{Delegation, Event, Sink};
use crate::agents::json::{Raw, fields};
use crate::base::key::{Key, key_of};

/// Past this many launches without a result, the oldest is forgotten.
const MAX_WAITING: usize = 128;

fields! {
    /// The client's own record of a launch's result.
    struct Outcome {
        agent_id = "agentId": Raw<'a>,
        last_call = "usage": Usage<'a>,
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Launches {
    waiting: Vec<Launch>,
}

#[derive(Serialize, Deserialize)]
struct Launch {
    tool: Key,
    /// A skill runs in a subagent only if its result names one.
    is_skill: bool,
}

impl Launches {
    pub fn reply(&mut self, row: &Row) {
        for block in row.message.blocks("tool_use") {
            if let (name @ ("Agent" | "Task" | "Skill"), Some(tool)) = (block.name.word(), block.id.key()) {
                self.waiting.truncate(MAX_WAITING - 1);
                self.waiting.insert(0, Launch { tool, is_skill: name == "Skill" });
            }
        }
    }

    /// Tells of each subagent whose launch the row answers. One that was refused never ran.
    pub fn results(&mut self, row: &Row, emit: Sink) {
        if self.waiting.is_empty() {
            return;
        }
        for block in row.message.blocks("tool_result") {
            let tool = block.tool_use_id.key();
            let Some(at) = self.waiting.iter().position(|launch| Some(launch.tool) == tool) else { continue };
            let Launch { tool, is_skill } = self.waiting.remove(at);
            if block.is_error.is_true() || row.forked_from.is_set() {
                continue;
            }
            let Outcome { agent_id, last_call } = row.tool_use_result.parse();
            if agent_id.is_set() {
                let last_prompt = last_call.tokens().map_or(0, |tokens| tokens.prompt());
                emit(Event::Delegated(Delegation::Named {
                    child: key_of(&thread_id(agent_id)),
                    last_prompt,
                }));
            } else if !is_skill {
                emit(Event::Delegated(Delegation::Unnamed { tool }));
            }
        }
    }
}

/// A subagent goes by the name of its file, whether or not that is there.
pub(super) fn thread_id(agent_id: Raw) -> String {
    format!("agent-{}", crate::base::text::clipped(agent_id.word(), 100))
}

/// The subagent's row that a `progress` row holds, unless it is only a tool's result.
pub(super) fn relayed_by<'a>(row: &Row<'a>) -> Option<Row<'a>> {
    let held = row.progress.message;
    let is_wanted = held.spelling().starts_with('{') && !held.spelling().starts_with(r#"{"type":"user""#);
    let held: Row = is_wanted.then(|| held.parse())?;
    Some(Row { forked_from: row.forked_from, timestamp: held.timestamp.or(row.timestamp), ..held })
}
