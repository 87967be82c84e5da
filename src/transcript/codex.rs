//! Codex's rollouts.

use serde::{Deserialize, Serialize};

use super::json::{self, Raw, fields};
use super::{Access, BadRow, Body, Call, Event, Lane, Sink, ToolUse, Words, patch, plan, shell};
use crate::Tokens;
use crate::key::{Key, combine, key_of};

fields! {
    pub(super) struct Row {
        r#type = "type": Raw<'a>,
        timestamp = "timestamp": Raw<'a>,
        payload = "payload": Payload<'a>,
    }

    pub(super) struct Payload {
        r#type = "type": Raw<'a>,
        id = "id": Raw<'a>,
        cwd = "cwd": Raw<'a>,
        model = "model": Raw<'a>,
        service_tier = "service_tier": Raw<'a>,
        thread_settings = "thread_settings": Raw<'a>,
        info = "info": Counters<'a>,
        response_id = "response_id": Raw<'a>,
        usage = "usage": Usage<'a>,
        thread_token_usage = "thread_token_usage": Usage<'a>,
        call_id = "call_id": Raw<'a>,
        name = "name": Raw<'a>,
        arguments = "arguments": Raw<'a>,
        input = "input": Raw<'a>,
        output = "output": Body<'a>,
        message = "message": Body<'a>,
        item = "item": Item<'a>,
    }

    pub(super) struct Item {
        content = "content": Body<'a>,
        r#type = "type": Raw<'a>,
    }

    pub(super) struct Counters {
        total_token_usage = "total_token_usage": Usage<'a>,
        last_token_usage = "last_token_usage": Usage<'a>,
    }

    pub(super) struct Usage {
        input_tokens = "input_tokens": Raw<'a>,
        cached_input_tokens = "cached_input_tokens": Raw<'a>,
        cache_write_input_tokens = "cache_write_input_tokens": Raw<'a>,
        output_tokens = "output_tokens": Raw<'a>,
    }

    pub(super) struct Command {
        cmd = "cmd": Raw<'a>,
        command = "command": Raw<'a>,
        workdir = "workdir": Raw<'a>,
    }
}

impl Usage<'_> {
    /// Codex counts cached tokens inside `input_tokens`.
    fn tokens(&self) -> Result<Tokens, BadRow> {
        let prompt = self.input_tokens.count()?;
        let cache_read = self.cached_input_tokens.count()?.min(prompt);
        let cache_write_5m = self.cache_write_input_tokens.count()?.min(prompt - cache_read);
        let (input, output) = (prompt - cache_read - cache_write_5m, self.output_tokens.count()?);
        Ok(Tokens { input, cache_read, cache_write_5m, cache_write_1h: 0, output })
    }

    /// A running total may pass any limit on one call's counts, so it is compared as text.
    fn as_running_total(&self) -> Option<Key> {
        let spelled = self.input_tokens.is_set().then(|| key_of(self.input_tokens.spelling()))?;
        Some(combine(spelled, key_of(self.output_tokens.spelling())))
    }
}

/// The two kinds of row that report a call. Newer versions write both.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Source {
    Record,
    Counter,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Codex {
    identified: bool,
    model: String,
    fast: bool,
    counter_total: Option<Key>,
    record_total: Option<Key>,
    latest_response: Option<Key>,
    /// The latest call, until the other kind of row has reported it too.
    unpaired: Option<(Source, Tokens)>,
}

impl Codex {
    pub fn read(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        let payload = &row.payload;
        match (row.r#type.word(), payload.r#type.word()) {
            ("session_meta", _) if !self.identified => {
                self.identified = true;
                emit(Event::Identity(payload.id.word()));
                self.take_settings(payload, emit);
            }
            ("turn_context", _) => self.take_settings(payload, emit),
            ("event_msg", "thread_settings_applied") => {
                self.take_settings(&payload.thread_settings.parse(), emit)
            }
            ("event_msg", "token_count") => self.counter(row, emit)?,
            ("token_usage_record", _) => self.record(row, emit)?,
            ("compacted", _) => emit(Event::Compaction),
            ("event_msg", "user_message") => emit(Event::Prompt(Words::Spelled(payload.message))),
            ("event_msg", "item_completed") if payload.item.r#type.word() == "UserMessage" => {
                emit(Event::Prompt(Words::Spelled(payload.item.content)));
            }
            ("response_item", "function_call" | "custom_tool_call") => {
                if let Some(id) = payload.call_id.key() {
                    let (name, accesses) = (&*payload.name.text().unwrap_or_default(), accesses(payload));
                    let plan = plan::change(name, payload.arguments);
                    let commits = super::tool_input::commits(name, payload.arguments);
                    emit(Event::ToolUse(ToolUse {
                        id,
                        name,
                        accesses,
                        plan,
                        commits,
                        precedes_its_call: true,
                    }));
                }
            }
            ("response_item", "function_call_output" | "custom_tool_call_output") => {
                if let Some(id) = payload.call_id.key() {
                    emit(Event::ToolResult {
                        id,
                        output: payload.output,
                        failed: has_failed(payload.output),
                    });
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn take_settings(&mut self, payload: &Payload, emit: Sink) {
        if let Some(directory) = payload.cwd.text() {
            emit(Event::Directory(&directory));
        }
        if let Some(model) = payload.model.text() {
            self.model = model.into();
        }
        if payload.service_tier.is_set() || payload.service_tier.is_null() {
            self.fast = matches!(payload.service_tier.word(), "priority" | "fast");
        }
    }

    /// A counter repeats until the next call moves its total.
    fn counter(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        let tokens = row.payload.info.last_token_usage.tokens()?;
        let total = row.payload.info.total_token_usage.as_running_total();
        if !tokens.is_zero() && (total.is_none() || total != self.counter_total) {
            self.counter_total = total;
            self.report(Source::Counter, total, tokens, row, emit);
        }
        Ok(())
    }

    /// A record that leaves the total where it was is a compaction's own call.
    fn record(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        let (tokens, response) = (row.payload.usage.tokens()?, row.payload.response_id.key());
        let total = row.payload.thread_token_usage.as_running_total();
        if response.is_some() && response == self.latest_response {
            return Ok(());
        }
        self.latest_response = response;
        if total.is_some() && total == self.record_total {
            let model = row.payload.model.text().unwrap_or(self.model.as_str().into());
            let call = Call::new(response, Lane::Side, &model, tokens, row.timestamp.time());
            emit(Event::Call(Call { fast: self.fast, ..call }));
        } else {
            self.record_total = total;
            self.report(Source::Record, total.or(response), tokens, row, emit);
        }
        Ok(())
    }

    /// The running total serves as the call's id, because a fork copies it and nothing else.
    fn report(&mut self, source: Source, total: Option<Key>, tokens: Tokens, row: &Row, emit: Sink) {
        if self.unpaired.take().is_some_and(|(first, same)| first != source && same == tokens) {
            return;
        }
        self.unpaired = Some((source, tokens));
        let model = row.payload.model.text().unwrap_or(self.model.as_str().into());
        let call = Call::new(total, Lane::Main, &model, tokens, row.timestamp.time());
        emit(Event::Call(Call { fast: self.fast, ..call }));
    }
}

fn accesses(call: &Payload) -> Vec<Access> {
    let input = || call.arguments.or(call.input).text().unwrap_or_default();
    match call.name.word() {
        "apply_patch" => patch::accesses(&input()),
        "exec" => script_accesses(&input()),
        "exec_command" | "shell_command" | "shell" => {
            let arguments = input();
            let Some((command, _)) = json::first::<Command>(&arguments) else { return Vec::new() };
            // `shell` takes a list such as ["bash", "-lc", script].
            let listed = command.command.parse::<Vec<Raw>>().pop().unwrap_or(command.command);
            let script = command.cmd.or(listed).text().unwrap_or_default();
            shell::reads(&script, &command.workdir.text().unwrap_or_default())
        }
        _ => Vec::new(),
    }
}

/// The `exec` tool takes JavaScript, which holds its commands and patches as string literals.
fn script_accesses(script: &str) -> Vec<Access> {
    let literal = |text: &str| Some(json::first::<Raw>(text)?.0.text()?.into_owned());
    if let Some(start) = script.find(patch::OPENING) {
        let text = script.get(start.saturating_sub(1)..).and_then(literal);
        return patch::accesses(text.as_deref().unwrap_or(&script[start..]));
    }
    let field =
        |call: &str, name: &str| literal(call.split_once(name)?.1.trim_start_matches('"').strip_prefix(':')?);
    let reads = |call: &str| {
        let found = shell::reads(&field(call, "cmd")?, &field(call, "workdir").unwrap_or_default());
        (!found.is_empty()).then_some(found)
    };
    script.split("exec_command(").skip(1).map(reads).collect::<Option<Vec<_>>>().unwrap_or_default().concat()
}

fn has_failed(output: Body) -> bool {
    let opening = output.opening();
    let header = opening.split("\\nOutput:").next().unwrap_or_default();
    let exit_code = ["exited with code ", "Exit code: "].iter().find_map(|label| header.split_once(label));
    exit_code.is_some_and(|(_, code)| !code.starts_with('0'))
        || header.contains("Script failed")
        || header.starts_with("\"apply_patch verification failed")
}
