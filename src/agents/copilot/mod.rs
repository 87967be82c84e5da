//! GitHub Copilot CLI's sessions. One file holds a session's events, and those of its subagents among them.

mod calls;
mod files;
mod head;
mod output;
mod row;
mod tools;
mod totals;

use serde::{Deserialize, Serialize};

use self::calls::Calls;
use self::head::Head;
pub(super) use self::row::Row;
use self::row::{Data, Usage};
use super::adapter::{Adapter, Profile, Purpose};
use super::event::{Access, Event, Sink, Speech, Words};
use super::installation::Installation;
use super::json::{BadRow, Raw};
use crate::record::{Fact, ItemKind};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Copilot {
    purpose: Purpose,
    /// When the session began, until a row of its own has come. A fork's copied rows keep their earlier times.
    began_at: Option<i64>,
    calls: Calls,
    head: Head,
}

impl Adapter for Copilot {
    type Row<'a> = Row<'a>;

    const PROFILE: Profile = Profile {
        session_folders: |home, _| vec![home.join(files::SESSIONS)],
        source_named: files::named,
        titles: files::titles,
        commented_files: &[".copilot/settings.json", "mcp-config.json"],
        project_settings: &[".github/copilot/settings.json", ".github/copilot/settings.local.json"],
        installation: Installation {
            servers_file: |folder, _| Ok(folder.join("mcp-config.json")),
            has_statusline: true,
            reminder: Some(
                "Copilot CLI gets no hooks of ours, so it shows no notices, and you load a handoff with /carrycost-load.",
            ),
            ..Installation::USUAL
        },
        output_row: output::row,
        ..Profile::usual("copilot", "Copilot CLI", ("COPILOT_HOME", ".copilot"))
    };

    fn recognises(row: &Row) -> bool {
        match row.r#type.word() {
            "session.start" => row.data.session_id.is_set(),
            "session.usage_record" | "user.message" | "assistant.message" => {
                row.data.usage.or(row.data.content.raw()).is_set()
            }
            _ => false,
        }
    }

    fn set_purpose(&mut self, purpose: Purpose) {
        self.purpose = purpose;
    }

    fn unknown_calls(&self) -> u64 {
        if self.calls.is_in_copy { 0 } else { self.calls.totals.unknown_calls() }
    }

    fn read(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        self.look_for_copy(row);
        if self.purpose.wants_uses() {
            tell_uses(row, emit);
        }
        if row.child().is_empty() {
            self.tell_conversation(row, emit);
        }
        let (calls, data) = (&mut self.calls, &row.data);
        match row.r#type.word() {
            "session.usage_record" => {
                let usage: Usage = data.usage.parse();
                if self.purpose == Purpose::Account && row.child().is_empty() {
                    self.head.tell(&usage, emit);
                }
                calls.record(row, &usage, emit)?;
            }
            "model.model_call_success" => calls.side_call(row, emit)?,
            "assistant.message" => calls.reply(row, emit)?,
            "session.compaction_start" => calls.begin_summary(),
            "session.compaction_complete" => {
                let billed = calls.end_summary(row, emit);
                if data.success.is_true() && row.child().is_empty() {
                    self.head.is_told = false;
                    emit(Event::Compaction(row.id.key()));
                    emit(Event::Said(Speech::Summary, data.content));
                }
                billed?;
            }
            "session.shutdown" if row.child().is_empty() => calls.shutdown(row, emit)?,
            "session.resume" if row.child().is_empty() => calls.begin_run(),
            // A rewind deletes the rows of the turns that it takes back.
            "session.info" if data.info_type.word() == "rewind" => calls.totals.lose_a_call(),
            "" => return Err(BadRow),
            _ => {}
        }
        Ok(())
    }
}

impl Copilot {
    fn look_for_copy(&mut self, row: &Row) {
        if row.r#type.word() == "session.start" {
            self.began_at = row.data.start_time.time();
        } else if let Some((began, at)) = self.began_at.and_then(|began| Some((began, row.timestamp.time()?)))
        {
            if at >= began {
                self.began_at = None;
                if self.calls.is_in_copy {
                    self.calls.totals.leave_copy();
                }
            }
            self.calls.is_in_copy = at < began;
        }
    }

    /// All that a row of the main thread tells, besides its calls.
    fn tell_conversation(&mut self, row: &Row, emit: Sink) {
        let data = &row.data;
        match row.r#type.word() {
            kind @ ("session.start" | "session.resume") => {
                if kind == "session.start" {
                    emit(Event::Fact(Fact::Id(data.session_id.word())));
                    let began = data.start_time.or(row.timestamp).time();
                    began.into_iter().for_each(|at| emit(Event::Fact(Fact::Began(at))));
                }
                tell_place(&data.context.parse(), emit);
                self.calls.choose_model(data.model, emit);
            }
            "session.context_changed" => tell_place(data, emit),
            "session.model_change" => {
                self.calls.choose_model(data.model, emit);
                emit(Event::EffortChosen(data.effort.word()));
            }
            "session.title_changed" => {
                emit(Event::Title { text: &data.title.text().unwrap_or_default(), is_chosen: false });
            }
            "system.message" if self.purpose == Purpose::Account => self.head.measure(&data.content.text()),
            "user.message" if matches!(data.source.word(), "" | "user") => {
                emit(Event::Prompt(Words::Spelled(data.content)));
                if data.attachments.spelling().contains("\"image/") {
                    emit(Event::Image);
                }
            }
            "user.message" | "system.notification" => emit(Event::Said(Speech::Notice, data.content)),
            "assistant.message" => {
                let is_final = data.tool_requests.parse::<Vec<Raw>>().is_empty();
                emit(Event::Said(if is_final { Speech::Answer } else { Speech::Remark }, data.content));
            }
            "tool.execution_start" => tools::start(data, emit),
            "tool.execution_complete" => tools::finish(data, emit),
            // A skill that is launched again has only its length written.
            "skill.invoked" | "skill.invoked_ref" => {
                let bytes = data.content_length.number().map_or_else(|| data.content.size().bytes, u64::from);
                let name = data.name.text().unwrap_or_default().into();
                emit(Event::Attached { access: Access::Skill { name }, bytes });
                emit(Event::Said(Speech::Skill, data.content));
            }
            "abort" => emit(Event::Interruption),
            _ => {}
        }
    }
}

impl<'a> Row<'a> {
    /// The subagent whose row it is; empty on the main thread. Older versions name only the tool that started it.
    fn child(&self) -> &'a str {
        self.agent_id.or(self.data.parent_tool).word()
    }
}

fn tell_place(place: &Data, emit: Sink) {
    if let Some(directory) = place.cwd.text() {
        emit(Event::Fact(Fact::Directory(&directory)));
        emit(Event::Fact(Fact::Branch(&place.branch.text().unwrap_or_default())));
    }
}

fn tell_uses(row: &Row, emit: Sink) {
    let (kind, name) = match row.r#type.word() {
        "skill.invoked" | "skill.invoked_ref" => (ItemKind::Skill, row.data.name),
        "subagent.started" | "subagent.selected" => (ItemKind::Agent, row.data.name),
        "tool.execution_start" => (ItemKind::McpServer, row.data.server),
        _ => return,
    };
    if let Some(name) = name.text() {
        emit(Event::Used(kind, &name));
    }
}
