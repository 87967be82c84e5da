//! Codex's rollouts.

mod calls;
mod files;
mod install;
mod lineage;
mod output;
mod preamble;
mod processes;
mod row;
mod settings;
mod tools;
mod uses;

use calls::Calls;
use lineage::Lineage;
use preamble::Preamble;
use processes::Processes;
use row::Payload;
pub(super) use row::Row;
use serde::{Deserialize, Serialize};
pub(super) use tools::scripts;

use super::adapter::{Adapter, Profile, Purpose, TurnEnd};
use super::compaction::Compaction;
use super::control::{Control, SizeSetting};
use super::event::{Event, Sink, Speech, ToolUse, Words};
use super::json::{self, BadRow, Body};
use super::plan;
use super::tool_input::ToolInput;
use crate::record::Fact;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Codex {
    lineage: Lineage,
    calls: Calls,
    preamble: Preamble,
    processes: Processes,
    purpose: Purpose,
    /// A command has failed since a script was started. What the script prints need not show that.
    has_failed_command: bool,
}

impl Adapter for Codex {
    type Row<'a> = Row<'a>;

    const PROFILE: Profile = Profile {
        compaction: Compaction { stays_cached: 10_000.0, ..Compaction::PLAIN },
        session_folders: |home, _| files::session_folders(home),
        relatives_folders: files::relatives_folders,
        files_children_as_sessions: true,
        titles: files::titles,
        has_closed: files::has_closed,
        turn_end,
        handoff_skill: Some("$carrycost-handoff"),
        // It has a PreCompact hook, but one that says no ends the turn.
        control: Some(Control::Size(SizeSetting::at("config.toml", &["model_auto_compact_token_limit"]))),
        granting: settings::granting,
        hooks_file: "hooks.json",
        user_settings: &["config.toml", "hooks.json"],
        project_settings: &[".codex/config.toml", ".codex/hooks.json"],
        hooks: install::HOOKS,
        installation: install::INSTALLATION,
        output_row: output::row,
        ..Profile::usual("codex", "Codex", ("CODEX_HOME", ".codex"))
    };

    fn recognises(row: &Row) -> bool {
        let Payload { r#type, id, cwd, model, usage, .. } = &row.payload;
        let has_payload = r#type.or(*id).or(*cwd).or(*model).or(usage.input_tokens).is_set();
        let kinds = ["session_meta", "turn_context", "event_msg", "response_item", "token_usage_record"];
        has_payload && kinds.contains(&row.r#type.word())
    }

    fn read(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        let payload = &row.payload;
        self.lineage.follow(row);
        self.lineage.delegation(row, emit);
        match (row.r#type.word(), payload.r#type.word()) {
            ("session_meta", _) if self.lineage.introduce(row, emit) => self.take_settings(payload, emit),
            ("turn_context", _) => self.take_settings(payload, emit),
            ("event_msg", "thread_settings_applied") => {
                self.take_settings(&payload.thread_settings.parse(), emit)
            }
            ("event_msg", "thread_name_updated") => {
                emit(Event::Title { text: &payload.thread_name.text().unwrap_or_default(), is_chosen: true });
            }
            ("event_msg", "token_count") => self.calls.counter(row, &self.lineage, emit)?,
            ("token_usage_record", _) => self.calls.record(row, &self.lineage, emit)?,
            ("compacted", _) => {
                self.calls.compacted(row, emit);
                emit(Event::Compaction(None));
                emit(Event::Said(Speech::Summary, payload.message));
            }
            ("response_item", "message") => match (payload.role.word(), payload.phase.word()) {
                ("assistant", "commentary") => emit(Event::Said(Speech::Remark, Body::of(payload.contents))),
                ("assistant", _) => emit(Event::Said(Speech::Answer, Body::of(payload.contents))),
                ("developer", _) => emit(Event::Said(Speech::Hook, Body::of(payload.contents))),
                _ => {}
            },
            ("event_msg", "user_message") => {
                emit(Event::Prompt(Words::Spelled(payload.message)));
                if payload.images.spelling().contains('"') {
                    emit(Event::Image);
                }
            }
            ("event_msg", "item_completed") => match payload.item.r#type.word() {
                "UserMessage" => {
                    emit(Event::Prompt(Words::Spelled(payload.item.content)));
                    if payload.item.content.has_image() {
                        emit(Event::Image);
                    }
                }
                "CommandExecution" => {
                    self.has_failed_command |= payload.item.status.word() == "failed";
                    emit(Event::CommandEnded {
                        command: Body::of(payload.item.command),
                        output: payload.item.output,
                    });
                }
                _ => {}
            },
            ("response_item", "function_call" | "custom_tool_call") => {
                self.has_failed_command = false;
                if let Some(id) = payload.call_id.key() {
                    let (name, accesses) =
                        (&*payload.name.text().unwrap_or_default(), tools::accesses(payload));
                    let plan = plan::change(name, payload.arguments);
                    let commits = ToolInput::new(name, payload.arguments).commits();
                    let command =
                        (self.purpose == Purpose::Account).then(|| self.processes.command(id, payload));
                    emit(Event::ToolUse(ToolUse {
                        id,
                        name,
                        accesses,
                        plan,
                        command: &|| command.clone().flatten(),
                        commits,
                        precedes_its_call: true,
                    }));
                    emit(Event::Said(Speech::ToolInput, Body::of(payload.arguments.or(payload.input))));
                }
            }
            ("response_item", kind @ ("function_call_output" | "custom_tool_call_output")) => {
                let script_failed =
                    kind == "custom_tool_call_output" && std::mem::take(&mut self.has_failed_command);
                if let Some(id) = payload.call_id.key() {
                    let output = payload.output;
                    self.processes.output(id, output);
                    emit(Event::ToolResult {
                        id,
                        output,
                        failed: script_failed || tools::has_failed(output),
                    });
                }
            }
            _ if payload.usage.input_tokens.is_set() || payload.info.spelling().contains("token_usage\"") => {
                return Err(BadRow);
            }
            _ => {}
        }
        if self.purpose.wants_uses() {
            uses::tell(row, emit);
        }
        if self.purpose == Purpose::Account {
            self.preamble.read(row, emit);
        }
        Ok(())
    }

    fn set_purpose(&mut self, purpose: Purpose) {
        self.purpose = purpose;
    }
}

impl Codex {
    fn take_settings(&mut self, settings: &Payload, emit: Sink) {
        if let Some(directory) = settings.cwd.text() {
            emit(Event::Fact(Fact::Directory(&directory)));
        }
        self.calls.take_settings(settings, emit);
    }
}

/// The first end decides, since a later one is another turn's.
fn turn_end(start: i64, rows: &[u8]) -> TurnEnd {
    let mut end = TurnEnd::Unanswered;
    for line in rows.split(|&byte| byte == b'\n').map(json::text_of) {
        let Some((row, _)) = json::first::<Row>(&line) else { continue };
        let Some(at) = row.timestamp.time().filter(|&at| at >= start) else { continue };
        match (row.r#type.word(), row.payload.r#type.word()) {
            ("event_msg", "turn_aborted") => return TurnEnd::Interrupted(at),
            ("event_msg", "task_complete") => return TurnEnd::Finished(at),
            ("event_msg" | "response_item", _) => end = TurnEnd::Running,
            _ => {}
        }
    }
    end
}
