//! Claude Code's transcripts.

mod calls;
mod facts;
mod files;
mod install;
mod output;
mod preamble;
mod row;
mod settings;
mod subagents;

use std::borrow::Cow;

use calls::Calls;
use facts::Facts;
use preamble::Preamble;
pub(super) use row::Row;
use row::{AttachedText, Attachment, Block, Message};
use serde::{Deserialize, Serialize};
use subagents::Launches;

use super::adapter::{Adapter, Profile, Purpose, TurnEnd};
use super::compaction::Compaction;
use super::control::{Control, PluginControl, SizeSetting, Veto};
use super::event::{Access, Event, LOG_OPENING, Sink, Span, Speech, ToolUse, Words};
use super::json::{self, BadRow, Body};
use super::plan;
use super::tool_input::ToolInput;
use crate::base::key::Key;
use crate::record::{Fact, ItemKind, ThreadKind};

/// The model of a notice that the client wrote itself.
const SYNTHETIC: &str = "<synthetic>";
const SKILL_OPENING: &str = "Base directory for this skill:";
const NOT_TYPED: [&str; 3] = [INTERRUPTED, "<task-notification", "<teammate-message"];
const INTERRUPTED: &str = "[Request interrupted";
/// How the rows open that surround one of the client's own commands.
const LOCAL_OUTPUT: [&str; 2] = ["<local-command-", "Caveat: The messages"];

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Claude {
    facts: Facts,
    calls: Calls,
    launches: Launches,
    preamble: Preamble,
    purpose: Purpose,
    has_been_prompted: bool,
    /// The model has replied since the context was last empty.
    has_replied: bool,
    /// A log has come, and no prompt or reply after it yet.
    follows_log: bool,
    /// Skills that the model launched, whose text follows in a row of its own.
    launched_skills: Vec<(Key, String)>,
}

impl Adapter for Claude {
    type Row<'a> = Row<'a>;

    const PROFILE: Profile = Profile {
        // Its lowest window is 100,000, and it begins to ask about 33,000 short of that.
        compaction: Compaction { stays_cached: 18_000.0, earliest: 70_000.0, ..Compaction::PLAIN },
        session_folders: files::session_folders,
        is_part_of_session: files::is_part_of_session,
        parts_of: files::parts_of,
        is_filed_under: files::is_filed_under,
        turn_end,
        handoff_skill: Some("/carrycost-handoff"),
        control: Some(Control::Plugin(PluginControl {
            deferrable_tools: Some(&[
                "Workflow",
                "ScheduleWakeup",
                "ReportFindings",
                "ListAgents",
                "Agent",
                "AskUserQuestion",
            ]),
            can_ping: true,
            setup_file: "skills/carrycost-autopilot/hooks/program.ts",
            least_version: Some(("claude", "2.1.287")),
            disabled_by: &[Veto::Setting(&["disableAllHooks"], true)],
            compaction_disabled_by: &[
                Veto::Variable("DISABLE_AUTO_COMPACT"),
                Veto::Variable("DISABLE_COMPACT"),
                Veto::Setting(&["autoCompactEnabled"], false),
            ],
            otherwise: Some(SizeSetting {
                margin: 33_000,
                variable: Some("CLAUDE_CODE_AUTO_COMPACT_WINDOW"),
                table_of_models: Some("modelSettings"),
                ..SizeSetting::at("settings.json", &["autoCompactWindow"])
            }),
        })),
        granting: settings::granting,
        user_settings: &["settings.json"],
        project_settings: &[".claude/settings.json", ".claude/settings.local.json"],
        hooks: install::HOOKS,
        installation: install::INSTALLATION,
        output_row: output::row,
        ..Profile::usual("claude", "Claude Code", ("CLAUDE_CONFIG_DIR", ".claude"))
    };

    fn recognises(row: &Row) -> bool {
        let Message { role, usage, .. } = &row.message;
        match row.r#type.word() {
            "user" | "assistant" if role.is_set() || usage.input_tokens.or(usage.output_tokens).is_set() => {
                true
            }
            "file-history-snapshot" => true,
            "" => false,
            _ => row.session_id.is_set() || row.leaf_uuid.is_set(),
        }
    }

    fn read(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        let is_main = self.purpose == Purpose::OwnThread || !row.is_sidechain.is_true();
        self.facts.read(row, is_main, emit);
        if is_main {
            self.calls.settle_before(row, emit);
            if row.subtype.word() == "compact_boundary" {
                self.calls.pass_boundary(row);
                (self.preamble, self.has_replied) = (Preamble::default(), false);
                emit(Event::Compaction(row.uuid.key()));
            } else if row.parent_uuid.is_null() {
                emit(Event::Root);
            }
        }
        match row.r#type.word() {
            "assistant" => self.launches.reply(row),
            "user" => self.launches.results(row, emit),
            _ if row.progress.message.is_set() => return self.progress(row, emit),
            _ => {}
        }
        let wants_context = self.purpose != Purpose::Calls;
        let is_synthetic = || row.message.model.word() == SYNTHETIC;
        match (row.r#type.word(), is_main) {
            ("assistant", true) if is_synthetic() && wants_context && row.is_api_error.is_true() => {
                emit(Event::Said(Speech::Notice, row.message.body()));
            }
            ("assistant", _) if is_synthetic() || row.copy_of.is_set() => {}
            ("assistant", true) => {
                (self.has_replied, self.follows_log) = (true, false);
                let precedes_its_call = !self.calls.reply(row, ThreadKind::Main, emit)?;
                let goes_on = row.message.stop_reason.word() == "tool_use" || row.is_aborted.is_true();
                for block in row.message.blocks("text").filter(|_| wants_context) {
                    let speech = if goes_on { Speech::Remark } else { Speech::Answer };
                    emit(Event::Said(speech, Body::of(block.text)));
                }
                for block in row.message.blocks("tool_use").filter(|_| wants_context) {
                    self.tool_use(block, precedes_its_call, emit);
                }
            }
            ("assistant", false) => {
                let is_summary = row.agent_id.word().starts_with("acompact");
                self.calls.reply(
                    row,
                    if is_summary { ThreadKind::Compaction } else { ThreadKind::Subagent },
                    emit,
                )?;
            }
            ("user", true) if wants_context => self.user(row, emit),
            ("attachment", _) if row.attachment.r#type.word() == "model_call" => {
                self.calls.recorded(row, emit)?
            }
            ("attachment", true) if wants_context => {
                if row.attachment.r#type.word() == "hook_additional_context" {
                    let texts = row.attachment.content.parse::<Vec<Body>>();
                    texts.into_iter().for_each(|text| emit(Event::Said(Speech::Hook, text)));
                }
                interjection(&row.attachment, emit);
                attached_file(&row.attachment).into_iter().for_each(&mut *emit)
            }
            _ => {}
        }
        if self.purpose.wants_uses() {
            match row.r#type.word() {
                "attachment" if is_main && wants_context => self.preamble.attachment(row, emit),
                "assistant" => {
                    row.message.blocks("tool_use").for_each(|block| preamble::tool_use(block, emit))
                }
                "user" => {
                    let texts = row.message.blocks("text").map(|block| block.text);
                    for text in texts.chain([row.message.content.text]) {
                        preamble::prompt(text.word(), emit);
                    }
                }
                "system" => preamble::hooks(row.hooks, emit),
                _ => {}
            }
            if let Some(agent) = row.agent_type.text() {
                emit(Event::Used(ItemKind::Agent, &agent));
            }
        }
        calls::check(row)
    }

    fn set_purpose(&mut self, purpose: Purpose) {
        self.purpose = purpose;
    }
}

impl Claude {
    /// Some versions relay a subagent's replies in `progress` rows, all but its last.
    fn progress(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        let Some(reply) = subagents::relayed_by(row) else { return Ok(()) };
        if reply.r#type.word() == "assistant" && reply.message.model.word() != SYNTHETIC {
            if self.purpose.wants_uses() {
                reply.message.blocks("tool_use").for_each(|block| preamble::tool_use(block, emit));
            }
            let child = subagents::thread_id(row.progress.agent_id);
            self.calls.reply(&reply, ThreadKind::Subagent, &mut |event| {
                if let Event::Call(call) = event {
                    emit(Event::Relayed(&child, call));
                }
            })?;
        }
        calls::check(&reply)
    }

    fn tool_use(&mut self, block: &Block, precedes_its_call: bool, emit: Sink) {
        let Some(id) = block.id.key() else { return };
        let name = &*block.name.text().unwrap_or_default();
        let input = ToolInput::new(name, block.input);
        let accesses = input.accesses();
        if let [Access::Skill { name }] = accesses.as_slice() {
            self.launched_skills.truncate(7);
            self.launched_skills.insert(0, (id, name.clone()));
        }
        let plan = plan::change(name, block.input);
        let (command, commits) = (&|| input.command(), input.commits());
        emit(Event::ToolUse(ToolUse { id, name, accesses, plan, command, commits, precedes_its_call }));
        emit(Event::Said(Speech::ToolInput, Body::of(block.input)));
    }

    fn user(&mut self, row: &Row, emit: Sink) {
        let mut answers_a_tool = false;
        for block in row.message.blocks("tool_result") {
            answers_a_tool = true;
            if let Some(id) = block.tool_use_id.key() {
                emit(Event::ToolResult { id, output: block.content, failed: block.is_error.is_true() });
            }
        }
        if row.is_compact_summary.is_true() {
            emit(Event::Said(Speech::Summary, row.message.body()));
        }
        if answers_a_tool || row.is_compact_summary.is_true() {
            return;
        }
        let text = text_of(&row.message);
        let origin = row.origin.kind.word();
        if text.starts_with(LOG_OPENING) && origin != "human" && !self.has_replied {
            self.follows_log = true;
            emit(Event::Said(Speech::Log, row.message.body()));
        } else if row.is_meta.is_true() {
            if let Some(name) = self.skill_named_by(row, &text) {
                emit(Event::Attached { access: Access::Skill { name }, bytes: text.len() as u64 });
                emit(Event::Said(Speech::Skill, row.message.body()));
            }
        } else if matches!(origin, "" | "human") && is_typed(&text) {
            self.prompt(row, &text, emit);
        } else {
            if text.starts_with(INTERRUPTED) {
                emit(Event::Interruption);
            }
            let is_local = LOCAL_OUTPUT.iter().any(|start| text.trim_start().starts_with(start));
            emit(Event::Said(Speech::Notice, if is_local { Body::default() } else { row.message.body() }));
        }
    }

    fn prompt(&mut self, row: &Row, text: &str, emit: Sink) {
        if !std::mem::replace(&mut self.has_been_prompted, true) && text.starts_with("<command-name>/clear<")
        {
            emit(Event::Fact(Fact::FollowsClear));
        }
        if let (Some(parent), Some(prompt)) = (row.parent_uuid.key(), row.uuid.key()) {
            emit(Event::PromptUnder { parent, prompt });
        }
        let (words, is_copy) =
            (Words::Decoded(text), std::mem::take(&mut self.follows_log) || row.copy_of.is_set());
        emit(if is_copy { Event::PromptAgain(words) } else { Event::Prompt(words) });
        if row.message.blocks("image").chain(row.message.blocks("document")).next().is_some() {
            emit(Event::Image);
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
}

/// The latest reply or interrupt decides.
fn turn_end(start: i64, rows: &[u8]) -> TurnEnd {
    let end = |line: &str| {
        let (row, _) = json::first::<Row>(line)?;
        let at = row.timestamp.time().filter(|&at| at >= start && !row.is_sidechain.is_true())?;
        let Message { model, stop_reason, content, .. } = &row.message;
        let mut texts = content.blocks.iter().map(|block| block.text).chain([content.text]);
        match row.r#type.word() {
            "user" if texts.any(|text| text.word().starts_with("[Request interrupted by user")) => {
                Some(TurnEnd::Interrupted(at))
            }
            "assistant" if model.word() == SYNTHETIC => None,
            "assistant" if stop_reason.word() == "end_turn" => Some(TurnEnd::Finished(at)),
            "assistant" => Some(TurnEnd::Running),
            _ => None,
        }
    };
    json::last_answer(rows, end).unwrap_or(TurnEnd::Unanswered)
}

fn text_of<'a>(message: &Message<'a>) -> Cow<'a, str> {
    let in_blocks = || message.blocks("text").filter_map(|block| block.text.text()).collect::<Vec<_>>();
    message.content.text.text().unwrap_or_else(|| json::within_limit(in_blocks().join("\n")).into())
}

fn is_typed(text: &str) -> bool {
    let text = text.trim_start();
    let tag = text.strip_prefix('<').and_then(|rest| rest.split('>').next()).unwrap_or_default();
    !(tag.ends_with("-stdout")
        || tag.ends_with("-stderr")
        || NOT_TYPED.iter().chain(&LOCAL_OUTPUT).any(|start| text.starts_with(start)))
}

/// Tells of a message that reached the model in the middle of a turn.
fn interjection(attachment: &Attachment, emit: Sink) {
    if attachment.r#type.word() != "queued_command" || attachment.is_meta.is_true() {
        return;
    }
    let is_users = matches!(attachment.origin.kind.word(), "" | "human")
        && attachment.mode.word() != "task-notification"
        && is_typed(&attachment.prompt.text());
    emit(Event::Said(if is_users { Speech::Interjection } else { Speech::Notice }, attachment.prompt));
    if is_users && attachment.prompt.has_image() {
        emit(Event::Image);
    }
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
