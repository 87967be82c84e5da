//! Claude Code's transcripts.

mod row;

use std::borrow::Cow;

pub(super) use row::Row;
use row::{AttachedText, Attachment, Block, Message, Usage};
use serde::{Deserialize, Serialize};

use super::json::Raw;
use super::{Access, BadRow, Call, Event, Lane, Sink, Span, ToolUse, Words, plan, tool_input};
use crate::key::{Key, combine};

const SKILL_OPENING: &str = "Base directory for this skill:";
const NOT_TYPED: [&str; 5] = [
    "[Request interrupted",
    "<task-notification",
    "<teammate-message",
    "<local-command-",
    "Caveat: The messages",
];

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Claude {
    identified: bool,
    directory: Option<Key>,
    /// The latest main-thread call that had usage.
    counted_call: Option<Key>,
    /// Skills that the model launched, whose text follows in a row of its own.
    launched_skills: Vec<(Key, String)>,
    /// The model of a recorded compaction request, whose usage follows in a later row.
    requested_model: String,
}

impl Claude {
    pub fn read(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        let lane = if row.is_sidechain.is_true() { Lane::Side } else { Lane::Main };
        if lane == Lane::Main {
            self.place(row, emit);
        }
        match (row.r#type.word(), lane) {
            ("assistant", _) => self.assistant(row, lane, emit)?,
            ("user", Lane::Main) => self.user(row, emit),
            ("attachment", _) if row.attachment.r#type.word() == "model_call" => {
                self.recorded_call(row, emit)?
            }
            ("attachment", Lane::Main) => attached_file(&row.attachment).into_iter().for_each(emit),
            _ => {}
        }
        Ok(())
    }

    fn place(&mut self, row: &Row, emit: Sink) {
        if !self.identified && row.session_id.is_set() {
            self.identified = true;
            emit(Event::Identity(row.session_id.word()));
        }
        if row.cwd.is_set() && row.cwd.key() != self.directory {
            self.directory = row.cwd.key();
            emit(Event::Directory(&row.cwd.text().unwrap_or_default()));
        }
        if row.subtype.word() == "compact_boundary" {
            emit(Event::Compaction);
        } else if row.parent_uuid.is_null() {
            emit(Event::Root);
        }
    }

    fn assistant(&mut self, row: &Row, lane: Lane, emit: Sink) -> Result<(), BadRow> {
        let message = &row.message;
        let model = message.model.text().unwrap_or_default();
        if model == "<synthetic>" {
            return Ok(());
        }
        let id = message.id.or(row.request_id).or(row.uuid).key();
        let mut call = call(id, lane, &model, &message.usage, row.timestamp)?;
        call.miss_reason = message.diagnostics.cache_miss_reason.r#type.word();
        report_iterations(call, message.usage.iterations, emit)?;
        if lane == Lane::Main {
            if call.context > 0 {
                self.counted_call = id;
            }
            let precedes_its_call = call.context == 0 && self.counted_call != id;
            for block in blocks_of(message, "tool_use") {
                self.tool_use(block, precedes_its_call, emit);
            }
        }
        Ok(())
    }

    fn tool_use(&mut self, block: &Block, precedes_its_call: bool, emit: Sink) {
        let Some(id) = block.id.key() else { return };
        let name = &*block.name.text().unwrap_or_default();
        let accesses = tool_input::accesses(name, block.input);
        if let [Access::Skill { name }] = accesses.as_slice() {
            self.launched_skills.truncate(7);
            self.launched_skills.insert(0, (id, name.clone()));
        }
        let plan = plan::change(name, block.input);
        let commits = tool_input::commits(name, block.input);
        emit(Event::ToolUse(ToolUse { id, name, accesses, plan, commits, precedes_its_call }));
    }

    fn user(&mut self, row: &Row, emit: Sink) {
        let mut answers_a_tool = false;
        for block in blocks_of(&row.message, "tool_result") {
            answers_a_tool = true;
            if let Some(id) = block.tool_use_id.key() {
                emit(Event::ToolResult { id, output: block.content, failed: block.is_error.is_true() });
            }
        }
        if answers_a_tool || row.is_compact_summary.is_true() {
            return;
        }
        let text = text_of(&row.message);
        if row.is_meta.is_true() {
            if let Some(name) = self.skill_named_by(row, &text) {
                emit(Event::Attached { access: Access::Skill { name }, bytes: text.len() as u64 });
            }
        } else if matches!(row.origin.kind.word(), "" | "human") && is_typed(&text) {
            if let (Some(parent), Some(prompt)) = (row.parent_uuid.key(), row.uuid.key()) {
                emit(Event::PromptUnder { parent, prompt });
            }
            emit(Event::Prompt(Words::Decoded(&text)));
        }
    }

    /// The skill whose text a meta row holds, whether the model or a slash command launched it.
    fn skill_named_by(&mut self, row: &Row, text: &str) -> Option<String> {
        let source = row.source_tool_use_id.key();
        if let Some(at) = self.launched_skills.iter().position(|(id, _)| Some(*id) == source) {
            return Some(self.launched_skills.remove(at).1);
        }
        let directory = text.strip_prefix(SKILL_OPENING)?.lines().next()?.trim();
        directory.rsplit(['/', '\\']).find(|part| !part.is_empty()).map(str::to_owned)
    }

    fn recorded_call(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        if let Some(model) = row.attachment.sent.parse::<Message>().model.text() {
            self.requested_model = model.into();
        }
        let reply: Message = row.attachment.came.parse();
        emit(Event::Call(call(
            row.uuid.key(),
            Lane::Side,
            &self.requested_model,
            &reply.usage,
            row.timestamp,
        )?));
        Ok(())
    }
}

fn call<'a>(id: Option<Key>, lane: Lane, model: &'a str, usage: &Usage, at: Raw) -> Result<Call<'a>, BadRow> {
    Ok(Call {
        fast: usage.speed.word() == "fast",
        us_only: usage.inference_geo.word() == "us",
        ..Call::new(id, lane, model, usage.tokens()?, at.time())
    })
}

/// The top-level usage sums the `message` iterations and leaves out advisors and compaction.
fn report_iterations(mut call: Call, iterations: Raw, emit: Sink) -> Result<(), BadRow> {
    let iterations: Vec<Usage> = iterations.parse();
    for (index, iteration) in iterations.iter().enumerate().filter(|_| iterations.len() > 1) {
        let tokens = iteration.tokens()?;
        if iteration.r#type.word() != "message" {
            let model = iteration.model.text().unwrap_or(Cow::Borrowed(call.model));
            let id = call.id.map(|id| combine(id, index as u64));
            emit(Event::Call(Call {
                us_only: call.us_only,
                ..Call::new(id, Lane::Side, &model, tokens, call.at)
            }));
        } else if tokens.prompt() > 0 && call.context > 0 {
            call.context = tokens.prompt();
        }
    }
    emit(Event::Call(call));
    Ok(())
}

fn blocks_of<'m, 'a>(message: &'m Message<'a>, kind: &'m str) -> impl Iterator<Item = &'m Block<'a>> {
    message.content.blocks.iter().filter(move |block| block.r#type.word() == kind)
}

fn text_of<'a>(message: &Message<'a>) -> Cow<'a, str> {
    let in_blocks = || blocks_of(message, "text").filter_map(|block| block.text.text()).collect::<Vec<_>>();
    message.content.text.text().unwrap_or_else(|| in_blocks().join("\n").into())
}

fn is_typed(text: &str) -> bool {
    let text = text.trim_start();
    let tag = text.strip_prefix('<').and_then(|rest| rest.split('>').next()).unwrap_or_default();
    !(tag.ends_with("-stdout")
        || tag.ends_with("-stderr")
        || NOT_TYPED.iter().any(|start| text.starts_with(start)))
}

fn attached_file(attachment: &Attachment) -> Option<Event<'static>> {
    let path = || attachment.filename.or(attachment.path).text().map(String::from);
    let whole = |text: AttachedText| {
        let bytes = text.content.size().bytes;
        Some(Event::Attached { access: Access::Read { path: path()?, span: Span::Whole }, bytes })
    };
    match attachment.r#type.word() {
        "nested_memory" => whole(attachment.content.parse()),
        "file" => whole(attachment.content.parse::<AttachedText>().file.parse()),
        "edited_text_file" => {
            // The snippet shows lines that changed, so it stands in for as much as it adds.
            let bytes = attachment.snippet.size().bytes;
            let access = Access::Edit { path: path()?, added_bytes: bytes, removed_bytes: bytes };
            Some(Event::Attached { access, bytes })
        }
        _ => None,
    }
}
