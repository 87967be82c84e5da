//! Pi's sessions.

use serde::{Deserialize, Serialize};

use super::json::{Object, Raw};
use super::{Adapter, BadRow, Body, Call, Event, Lane, Sink, ToolUse, tool_input};
use crate::Tokens;
use crate::key::{Key, combine, key_of};

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"), rename_all = "camelCase")]
pub(super) struct Row<'a> {
    r#type: Raw<'a>,
    id: Raw<'a>,
    parent_id: Raw<'a>,
    timestamp: Raw<'a>,
    cwd: Raw<'a>,
    message: Object<Message<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"), rename_all = "camelCase")]
struct Message<'a> {
    role: Raw<'a>,
    model: Raw<'a>,
    content: Body<'a>,
    usage: Object<Usage<'a>>,
    tool_call_id: Raw<'a>,
    is_error: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"), rename_all = "camelCase")]
struct Usage<'a> {
    input: Raw<'a>,
    output: Raw<'a>,
    cache_read: Raw<'a>,
    cache_write: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Block<'a> {
    r#type: Raw<'a>,
    id: Raw<'a>,
    name: Raw<'a>,
    arguments: Raw<'a>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Pi {
    latest_entry: Option<Key>,
}

impl Adapter for Pi {
    type Row<'a> = Row<'a>;

    fn read(&mut self, row: Row, emit: Sink) -> Result<(), BadRow> {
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
            ("message", "user", _) => emit(Event::Prompt { text: &message.content.text() }),
            ("message", "assistant", _) => assistant(&row, emit)?,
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
    for block in row.message.content.raw().parse::<Vec<Object<Block>>>() {
        if let ("toolCall", Some(id)) = (block.r#type.word(), block.id.key()) {
            let name = block.name.word();
            let accesses = tool_input::accesses(name, block.arguments);
            emit(Event::ToolUse(ToolUse { id, name, accesses, precedes_its_call: false }));
        }
    }
    Ok(())
}
