//! Pi's sessions.

mod children;
mod files;

use serde::{Deserialize, Serialize};

use super::adapter::{Adapter, Profile};
use super::compaction::Compaction;
use super::control::{Control, PluginControl, Veto};
use super::event::{Event, LOG_OPENING, Sink, Speech, ToolUse, Words};
use super::installation::{Installation, ServerFormat};
use super::json::{BadRow, Body, Raw, fields};
use super::tool_input::ToolInput;
use crate::Tokens;
use crate::base::key::{Key, combine, key_of};
use crate::record::{Fact, RowId, Sighting, ThreadKind, believable_cost};

fields! {
    pub(super) struct Row {
        r#type = "type": Raw<'a>,
        id = "id": Raw<'a>,
        parent_id = "parentId": Raw<'a>,
        timestamp = "timestamp": Raw<'a>,
        cwd = "cwd": Raw<'a>,
        parent_session = "parentSession" | "branchedFrom": Raw<'a>,
        name = "name": Raw<'a>,
        summary = "summary": Body<'a>,
        content = "content": Body<'a>,
        kind = "kind": Raw<'a>,
        model = "model" | "modelId": Raw<'a>,
        provider = "provider": Raw<'a>,
        thinking_level = "thinkingLevel": Raw<'a>,
        _details = "details": Raw<'a>,
        _system_message = "systemMessage": Raw<'a>,
        usage = "usage": Usage<'a>,
        message = "message": Message<'a>;
        ..strangers
    }

    pub(super) struct Message {
        role = "role": Raw<'a>,
        model = "model": Raw<'a>,
        provider = "provider": Raw<'a>,
        content = "content": Body<'a>,
        usage = "usage": Usage<'a>,
        stop_reason = "stopReason": Raw<'a>,
        tool_call_id = "toolCallId": Raw<'a>,
        is_error = "isError": Raw<'a>,
        _details = "details": Raw<'a>;
        ..strangers
    }

    pub(super) struct Usage {
        input = "input": Raw<'a>,
        output = "output": Raw<'a>,
        cache_read = "cacheRead": Raw<'a>,
        cache_write = "cacheWrite": Raw<'a>,
        cache_write_1h = "cacheWrite1h": Raw<'a>,
        cost = "cost": Cost<'a>,
        total = "totalTokens": Raw<'a>,
        _reasoning = "reasoning": Raw<'a>;
        ..strangers
    }

    pub(super) struct Cost {
        total = "total": Raw<'a>,
    }

    pub(super) struct Block {
        r#type = "type": Raw<'a>,
        id = "id": Raw<'a>,
        name = "name": Raw<'a>,
        text = "text": Body<'a>,
        arguments = "arguments": Raw<'a>,
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Pi {
    latest_entry: Option<Key>,
    /// When the session was forked. Its copied entries keep their earlier times.
    forked_at: Option<i64>,
    /// The model in use, which a summary's entry does not name.
    model: String,
    provider: String,
}

impl Adapter for Pi {
    type Row<'a> = Row<'a>;

    const PROFILE: Profile = Profile {
        // It leaves out thinking and all past 2,000 characters of a result: two thirds of a median real session.
        compaction: Compaction { reads_cache: false, sent_share: 0.35, kept: 20_000.0, ..Compaction::PLAIN },
        session_folders: files::session_folders,
        parts_of: children::of,
        facts_of_place: children::tell_parent,
        clear_command: "/new",
        handoff_skill: Some("/skill:carrycost-handoff"),
        // Pi warms its own cache. Its `contextWindow` also caps replies, so it takes no fixed size.
        control: Some(Control::Plugin(PluginControl {
            deferrable_tools: None,
            can_ping: false,
            setup_file: "extensions/carrycost-autopilot.ts",
            least_version: None,
            disabled_by: &[],
            compaction_disabled_by: &[Veto::Setting(&["compaction", "enabled"], false)],
            otherwise: None,
        })),
        user_settings: &["settings.json"],
        project_settings: &[".pi/settings.json"],
        installation: Installation {
            servers_file: |folder, _| Ok(folder.join("extensions/carrycost.ts")),
            server_format: ServerFormat::Extension,
            skill_sign: "/skill:",
            ..Installation::USUAL
        },
        ..Profile::usual("pi", "Pi", ("PI_CODING_AGENT_DIR", ".pi/agent"))
    };

    fn recognises(row: &Row) -> bool {
        match row.r#type.word() {
            "session" => row.cwd.is_set(),
            "message" => row.message.role.or(row.message.usage.input).is_set(),
            _ => false,
        }
    }

    fn read(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        if row.r#type.word() == "session" {
            self.header(row, emit);
            return Ok(());
        }
        match row.parent_id.key() {
            Some(parent) if Some(parent) != self.latest_entry => emit(Event::ReturnTo(parent)),
            None if row.parent_id.is_null() => emit(Event::Root),
            _ => {}
        }
        self.latest_entry = row.id.key();
        let message = &row.message;
        match (row.r#type.word(), message.role.word()) {
            ("message", "user") => {
                emit(Event::Prompt(Words::Spelled(message.content)));
                if message.content.has_image() {
                    emit(Event::Image);
                }
            }
            ("message", "assistant") => {
                self.assistant(row, emit)?;
                if message.stop_reason.word() == "aborted" {
                    emit(Event::Interruption);
                }
            }
            ("message", "toolResult") => {
                if let Some(id) = message.tool_call_id.key() {
                    emit(Event::ToolResult {
                        id,
                        output: message.content,
                        failed: message.is_error.is_true(),
                    });
                }
                self.call(row, ThreadKind::Aside, &message.usage, emit)?;
            }
            ("compaction", _) => {
                self.call(row, ThreadKind::Compaction, &row.usage, emit)?;
                emit(Event::Compaction(None));
                // A summary that a model wrote is no log, however it begins.
                let is_log =
                    row.summary.raw().word().starts_with(LOG_OPENING) && row.usage.output.count()? == 0;
                emit(Event::Said(if is_log { Speech::Log } else { Speech::Summary }, row.summary));
            }
            ("custom_message", _) => emit(Event::Said(Speech::Hook, row.content)),
            ("branch_summary", _) => self.call(row, ThreadKind::Compaction, &row.usage, emit)?,
            ("usage", _) if row.kind.word() == "cache_warm" => {
                self.call(row, ThreadKind::CacheWarming, &row.usage, emit)?;
            }
            ("usage", _) => self.call(row, ThreadKind::Aside, &row.usage, emit)?,
            ("model_change", _) => {
                self.model = row.model.text().unwrap_or_default().into();
                self.provider = row.provider.word().into();
                emit(Event::ModelChosen(&self.model));
            }
            ("thinking_level_change", _) => emit(Event::EffortChosen(row.thinking_level.word())),
            ("session_info", _) => {
                emit(Event::Title { text: &row.name.text().unwrap_or_default(), is_chosen: true })
            }
            _ => {}
        }
        self.latest_entry.map(Event::Entry).into_iter().for_each(emit);
        if is_misread(row) { Err(BadRow) } else { Ok(()) }
    }
}

/// Whether a row looks like a call, and was not billed in full.
fn is_misread(row: &Row) -> bool {
    let message = &row.message;
    match (row.r#type.word(), message.role.word()) {
        ("message", "assistant") => !message.usage.has_counts() || message.usage.lacks_a_count(),
        ("message", "toolResult") => {
            message.usage.lacks_a_count() || (message.strangers.has_usage && !message.usage.has_counts())
        }
        ("usage", _) => !row.usage.has_counts() || row.usage.lacks_a_count(),
        ("compaction" | "branch_summary", _) => {
            row.usage.lacks_a_count() || (row.strangers.has_usage && !row.usage.has_counts())
        }
        ("message", "") => true,
        _ => message.usage.has_counts() || row.usage.has_counts(),
    }
}

impl<'a> Usage<'a> {
    fn counts(&self) -> [Raw<'a>; 4] {
        [self.input, self.cache_read, self.cache_write, self.output]
    }

    fn has_counts(&self) -> bool {
        self.counts().iter().any(|count| count.is_set())
    }

    fn lacks_a_count(&self) -> bool {
        let counts = self.counts();
        self.strangers.hide_one_of(&counts)
            || (self.total.is_set() && counts.iter().any(|count| count.is_absent()))
    }
}

impl Pi {
    fn header(&mut self, row: &Row, emit: Sink) {
        let mut state = |fact: Fact| emit(Event::Fact(fact));
        state(Fact::Id(row.id.word()));
        state(Fact::Directory(&row.cwd.text().unwrap_or_default()));
        row.timestamp.time().map(Fact::Began).into_iter().for_each(&mut state);
        if let Some(parent) = row.parent_session.text() {
            state(Fact::ForkOf(files::id_in(&parent)));
            self.forked_at = row.timestamp.time();
        }
    }

    fn assistant(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        if let Some(model) = row.message.model.text().filter(|model| *model != self.model) {
            self.model = model.into();
        }
        if row.message.provider.is_set() && row.message.provider.word() != self.provider {
            self.provider = row.message.provider.word().into();
        }
        self.call(row, ThreadKind::Main, &row.message.usage, emit)?;
        for block in row.message.content.raw().parse::<Vec<Block>>() {
            if block.r#type.word() == "text" {
                let is_final = matches!(row.message.stop_reason.word(), "stop" | "");
                emit(Event::Said(if is_final { Speech::Answer } else { Speech::Remark }, block.text));
            }
            if let ("toolCall", Some(id)) = (block.r#type.word(), block.id.key()) {
                let name = &*block.name.text().unwrap_or_default();
                let input = ToolInput::new(name, block.arguments);
                emit(Event::ToolUse(ToolUse {
                    id,
                    name,
                    accesses: input.accesses(),
                    plan: None,
                    command: &|| input.command(),
                    commits: input.commits(),
                    precedes_its_call: false,
                }));
                emit(Event::Said(Speech::ToolInput, Body::of(block.arguments)));
            }
        }
        Ok(())
    }

    fn call(&self, row: &Row, kind: ThreadKind, usage: &Usage, emit: Sink) -> Result<(), BadRow> {
        let (written, for_an_hour) = (usage.cache_write.count()?, usage.cache_write_1h.count()?);
        let tokens = Tokens {
            input: usage.input.count()?,
            cache_read: usage.cache_read.count()?,
            cache_write_5m: written.saturating_sub(for_an_hour),
            cache_write_1h: for_an_hour,
            output: usage.output.count()?,
        };
        // Entry ids are short and the oldest format has none; a branched file copies both these fields.
        let id = row.timestamp.key().map(|time| RowId::Unique(combine(time, key_of(row.id.word()))));
        let model = row.message.model.or(row.model).text().unwrap_or(self.model.as_str().into());
        let named = row.message.provider.or(row.provider);
        let provider = if named.is_set() || model != self.model { named.word() } else { &self.provider };
        let mut call = Sighting::new(id, kind, &model, tokens, row.timestamp.time()).served_by(provider);
        call.usage.recorded_cost = believable_cost(usage.cost.total.amount());
        call.is_inherited = call.usage.at.zip(self.forked_at).is_some_and(|(at, forked)| at < forked);
        emit(Event::Call(call));
        Ok(())
    }
}
