//! Pi's sessions.

use serde::{Deserialize, Serialize};

use super::json::{Raw, fields};
use super::{BadRow, Body, Call, Event, Lane, Sink, ToolUse, Words, tool_input};
use crate::Tokens;
use crate::key::{Key, combine, key_of};

fields! {
    pub(super) struct Row {
        r#type = "type": Raw<'a>,
        id = "id": Raw<'a>,
        parent_id = "parentId": Raw<'a>,
        timestamp = "timestamp": Raw<'a>,
        cwd = "cwd": Raw<'a>,
        message = "message": Message<'a>,
    }

    pub(super) struct Message {
        role = "role": Raw<'a>,
        model = "model": Raw<'a>,
        content = "content": Body<'a>,
        usage = "usage": Usage<'a>,
        tool_call_id = "toolCallId": Raw<'a>,
        is_error = "isError": Raw<'a>,
    }

    pub(super) struct Usage {
        input = "input": Raw<'a>,
        output = "output": Raw<'a>,
        cache_read = "cacheRead": Raw<'a>,
        cache_write = "cacheWrite": Raw<'a>,
    }

    pub(super) struct Block {
        r#type = "type": Raw<'a>,
        id = "id": Raw<'a>,
        name = "name": Raw<'a>,
        arguments = "arguments": Raw<'a>,
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Pi {
    latest_entry: Option<Key>,
}

impl Pi {
    pub fn read(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        if row.r#type.word() == "session" {
            emit(Event::Identity(row.id.word()));
            emit(Event::Directory(&row.cwd.text().unwrap_or_default()));
            return Ok(());
        }
        match row.parent_id.key() {
            Some(parent) if Some(parent) != self.latest_entry => emit(Event::ReturnTo(parent)),
            None if row.parent_id.is_null() => emit(Event::Root),
            _ => {}
        }
        self.latest_entry = row.id.key();
        let message = &row.message;
        match (row.r#type.word(), message.role.word(), message.tool_call_id.key()) {
            ("compaction", ..) => emit(Event::Compaction),
            ("message", "user", _) => emit(Event::Prompt(Words::Spelled(message.content))),
            ("message", "assistant", _) => assistant(row, emit)?,
            ("message", "toolResult", Some(id)) => {
                emit(Event::ToolResult { id, output: message.content, failed: message.is_error.is_true() });
            }
            _ => {}
        }
        self.latest_entry.map(Event::Entry).into_iter().for_each(emit);
        Ok(())
    }
}

fn assistant(row: &Row, emit: Sink) -> Result<(), BadRow> {
    let usage = &row.message.usage;
    let tokens = Tokens {
        input: usage.input.count()?,
        cache_read: usage.cache_read.count()?,
        cache_write_5m: usage.cache_write.count()?,
        cache_write_1h: 0,
        output: usage.output.count()?,
    };
    // Entry ids are short and the oldest format has none; a branched file copies both these fields.
    let id = row.timestamp.key().map(|time| combine(time, key_of(row.id.word())));
    let model = row.message.model.text().unwrap_or_default();
    emit(Event::Call(Call::new(id, Lane::Main, &model, tokens, row.timestamp.time())));
    for block in row.message.content.raw().parse::<Vec<Block>>() {
        if let ("toolCall", Some(id)) = (block.r#type.word(), block.id.key()) {
            let name = &*block.name.text().unwrap_or_default();
            let accesses = tool_input::accesses(name, block.arguments);
            let commits = tool_input::commits(name, block.arguments);
            emit(Event::ToolUse(ToolUse {
                id,
                name,
                accesses,
                plan: None,
                commits,
                precedes_its_call: false,
            }));
        }
    }
    Ok(())
}
