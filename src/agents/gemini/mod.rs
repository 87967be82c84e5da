//! Gemini CLI's chats: rows that are appended, or in older versions one JSON document that holds the same messages.

mod files;
mod install;
mod output;
mod row;
mod tools;

pub(super) use row::Row;
use row::{Counts, Part};
use serde::{Deserialize, Serialize};

use super::adapter::{Adapter, Profile, Purpose};
use super::compaction::Compaction;
use super::control::{Control, SizeSetting};
use super::event::{Access, Delegation, Event, Sink, Span, Speech, Words};
use super::json::{BadRow, Body, Raw};
use super::preamble;
use super::wish::{OUTPUT_LIMIT, Placing, Setting, Wish};
use crate::Tokens;
use crate::base::key::Key;
use crate::record::{Fact, ItemKind, RowId, Sighting, ThreadKind};

const SETTINGS: &str = "settings.json";
/// The window of every Gemini model, as the client has it.
const WINDOW: u64 = 1_048_576;

/// How the texts start that the client sends in the user's name.
const SURROUNDINGS: &str = "<session_context>";
const FROM_HOOK: &str = "<hook_context>";
const ATTACHMENT: &str = "\\nContent from @";
/// The model is told to write its summary within this tag.
const SUMMARY: &str = "<state_snapshot>";
/// The reply that the client puts after a summary.
const AFTER_SUMMARY: &str = "Got it. Thanks for the additional context!";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Gemini {
    purpose: Purpose,
    /// The model's latest message, which is written again whenever one of its tools moves on.
    reply: Option<Key>,
    is_reply_billed: bool,
    /// The model of the latest reply. An empty reply names none.
    model: String,
    /// The tools of that message whose results have been told.
    finished_tools: Vec<Key>,
    /// The id of the latest summary's message.
    summary: Option<Key>,
    /// The rows being read are copies, under new ids, of the messages that a compaction kept.
    is_copying: bool,
    /// The chat was opened anew just now, as it is for a resume and for a compaction.
    was_reopened: bool,
}

impl Adapter for Gemini {
    type Row<'a> = Row<'a>;

    const PROFILE: Profile = Profile {
        // It writes its summary twice, under a prompt of its own. It keeps the last 30%, here of 150,000 tokens.
        compaction: Compaction {
            summary: 8_000.0,
            reads_cache: false,
            kept: 45_000.0,
            earliest: 100_000.0,
            ..Compaction::PLAIN
        },
        below_home: ".gemini",
        session_folders: |home, _| files::session_folders(home),
        sources_in: files::sources_in,
        parts_of: files::parts_of,
        facts_of_place: files::facts_of_place,
        handoff_skill: Some("/carrycost-handoff"),
        // Its PreCompress hook cannot say no.
        control: Some(Control::Size(SizeSetting {
            share_of: Some(WINDOW),
            ..SizeSetting::at(SETTINGS, &["model", "compressionThreshold"])
        })),
        granting,
        project_settings: &[".gemini/settings.json"],
        commented_files: &[".gemini/settings.json"],
        hooks: install::HOOKS,
        output_row: output::row,
        ..Profile::usual("gemini", "Gemini CLI", ("GEMINI_CLI_HOME", ""))
    };

    fn recognises(row: &Row) -> bool {
        (row.session_id.is_set() && row.project_hash.is_set())
            || (row.r#type.word() == "gemini" && row.id.is_set())
    }

    fn read(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        if row.session_id.is_set() {
            header(row, emit);
            return row::each(row.messages, &mut |message| self.message(message, emit));
        }
        if row.set.is_set() {
            return self.update(&row.set.parse(), emit);
        }
        row.rewind_to.key().map(Event::ReturnTo).into_iter().for_each(&mut *emit);
        self.is_copying &= !row.patch.is_set();
        self.message(row, emit)
    }

    fn set_purpose(&mut self, purpose: Purpose) {
        self.purpose = purpose;
    }
}

fn granting(wish: Wish) -> Vec<Setting> {
    let Wish::ShortOutput = wish else { return Vec::new() };
    let key = ["tools", "truncateToolOutputThreshold"];
    vec![Setting::new(SETTINGS, &key, &OUTPUT_LIMIT.to_string(), Placing::AtMost)]
}

fn header(row: &Row, emit: Sink) {
    emit(Event::Fact(Fact::Id(row.session_id.word())));
    row.start_time.time().into_iter().for_each(|at| emit(Event::Fact(Fact::Began(at))));
    if row.kind.word() == "subagent" {
        emit(Event::Fact(Fact::ChildOf("", ThreadKind::Subagent)));
        let directories = row.directories.parse::<Vec<Raw>>();
        let directory = directories.first().and_then(|first| first.text()).unwrap_or_default();
        emit(Event::Fact(Fact::Directory(&directory)));
    }
    title(row, emit);
}

fn title(row: &Row, emit: Sink) {
    if let Some(text) = row.summary.text() {
        emit(Event::Title { text: &text, is_chosen: false });
    }
}

impl Gemini {
    /// Takes in a change to the header's fields.
    fn update(&mut self, fields: &Row, emit: Sink) -> Result<(), BadRow> {
        title(fields, emit);
        self.was_reopened |= fields.session_id.is_set();
        // Some versions write all the messages anew here. Only the client's own texts among them can be news.
        row::each(fields.messages, &mut |message| {
            let Some(first) = message.parts().into_iter().next() else { return Ok(()) };
            match (message.r#type.word(), first.spelling()) {
                ("user", text) if text.starts_with(SURROUNDINGS) => tell_directory(first.text, emit),
                ("user", text) if text.contains(SUMMARY) && self.summary != message.id.key() => {
                    self.compact(message, emit);
                    self.is_copying = false;
                }
                _ => {}
            }
            Ok(())
        })
    }

    fn message(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        match row.r#type.word() {
            "user" if !self.is_copying => self.user(row, emit),
            "gemini" => return self.model(row, emit),
            _ if row.tokens.is_set() => return Err(BadRow),
            _ => {}
        }
        Ok(())
    }

    fn compact(&mut self, summary: &Row, emit: Sink) {
        (self.summary, self.is_copying) = (summary.id.key(), true);
        emit(Event::Compaction(None));
        emit(Event::Said(Speech::Summary, summary.content));
    }

    /// A tool's result is such a row too, and is left to the reply that asked for it.
    fn user(&mut self, row: &Row, emit: Sink) {
        let parts = row.parts();
        if parts.iter().any(|part| part.function_response.is_set()) {
            return;
        }
        let starts = |part: &Part, tag| part.spelling().starts_with(tag);
        if let Some(part) = parts.iter().find(|part| starts(part, SURROUNDINGS)) {
            tell_directory(part.text, emit);
            return self.add(ItemKind::Notes, part.text, emit);
        }
        if std::mem::take(&mut self.was_reopened)
            && parts.iter().any(|part| part.spelling().contains(SUMMARY))
        {
            return self.compact(row, emit);
        }
        if self.purpose == Purpose::Calls {
            return;
        }
        row.id.key().map(Event::Entry).into_iter().for_each(&mut *emit);
        if let Some(typed) = parts.iter().find(|part| !starts(part, FROM_HOOK)) {
            let shown = Some(row.display_content).filter(|shown| shown.raw().is_set());
            emit(Event::Prompt(Words::Spelled(shown.unwrap_or(typed.text))));
        }
        if parts.iter().any(|part| part.inline_data.is_set()) {
            emit(Event::Image);
        }
        for (at, part) in parts.iter().enumerate() {
            if starts(part, FROM_HOOK) {
                emit(Event::Said(Speech::Hook, part.text));
                self.add(ItemKind::Hook, part.text, emit);
            } else if let Some(file) = parts.get(at + 1).filter(|_| starts(part, ATTACHMENT)) {
                let label = part.text.text();
                let path =
                    label.split_once('@').map_or("", |(_, path)| path.trim_end().trim_end_matches(':'));
                let access = Access::Read { path: path.to_owned(), span: Span::Whole };
                emit(Event::Attached { access, bytes: file.text.size().bytes });
            }
        }
    }

    fn add(&self, kind: ItemKind, text: Body, emit: Sink) {
        if self.purpose == Purpose::Account {
            preamble::add(kind, "", text.size().bytes, emit);
        }
    }

    fn model(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        let is_new = std::mem::replace(&mut self.reply, row.id.key()) != self.reply || self.reply.is_none();
        if is_new {
            (self.is_reply_billed, self.finished_tools) = (false, Vec::new());
        }
        if let Some(model) = row.model.text().filter(|model| !model.is_empty() && *model != self.model) {
            self.model = crate::base::text::clipped(&model, 200).to_owned();
        }
        // Many replies rightly have no counts, such as a copy and one that the client wrote itself.
        let mut outcome =
            if row.tokens.is_absent() && row.strangers.has_usage { Err(BadRow) } else { Ok(()) };
        if row.tokens.is_set() {
            (self.is_copying, self.was_reopened) = (false, false);
            if !self.is_reply_billed {
                outcome = self.bill(row, emit);
            }
            let says_something = is_new && self.purpose != Purpose::Calls && row.content.size().bytes > 0;
            if says_something {
                let speech = if row.tool_calls.is_empty() { Speech::Answer } else { Speech::Remark };
                emit(Event::Said(speech, row.content));
            }
        } else if !self.is_copying && row.content.opening().contains(AFTER_SUMMARY) {
            // The model left the tag out, so its summary has passed as a prompt.
            self.is_copying = true;
            emit(Event::Compaction(None));
        }
        row.tool_calls.iter().filter_map(|tool| Delegation::to(tool.child.word())).for_each(&mut *emit);
        for tool in
            row.tool_calls.iter().filter(|tool| tool.result.is_set() && self.purpose != Purpose::Calls)
        {
            if let Some(id) = tool.id.key().filter(|id| !self.finished_tools.contains(id)) {
                self.finished_tools.push(id);
                tools::tell(id, tool, emit);
            }
        }
        outcome
    }

    fn bill(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        let counts: Counts = row.tokens.parse();
        let call = call(row, &self.model, &counts)?;
        emit(Event::Call(call));
        self.is_reply_billed = true;
        let Counts { output, thoughts, tool, total, strangers, .. } = counts;
        let lacks_a_count = if total.is_set() {
            [output, thoughts, tool].iter().any(|count| !count.is_set())
                && total.count()? > call.usage.tokens.prompt() + call.usage.tokens.output
        } else {
            strangers.hide_one_of(&[output, thoughts, tool])
        };
        if lacks_a_count { Err(BadRow) } else { Ok(()) }
    }
}

/// The counts are the API's: `input` includes what was cached, and leaves out what the API's own tools added.
fn call<'a>(row: &Row, model: &'a str, counts: &Counts) -> Result<Sighting<'a>, BadRow> {
    // With its cached part unknown, a prompt would cost too much.
    let lacks_cached = counts.total.is_set() && counts.cached.is_absent();
    if !counts.input.is_set() || lacks_cached || counts.strangers.hide_one_of(&[counts.cached]) {
        return Err(BadRow);
    }
    let (prompt, cache_read) = (counts.input.count()?, counts.cached.count()?);
    let tokens = Tokens {
        input: prompt.saturating_sub(cache_read) + counts.tool.count()?,
        cache_read,
        output: counts.output.count()? + counts.thoughts.count()?,
        ..Tokens::default()
    };
    let id = row.id.key().map(RowId::Unique);
    let mut call = Sighting::new(id, ThreadKind::Main, model, tokens, row.timestamp.time());
    call.usage.context = prompt.max(cache_read);
    call.measures_context = call.usage.context > 0;
    Ok(call)
}

/// The project is the first of the folders that the client lists for the model.
fn tell_directory(surroundings: Body, emit: Sink) {
    let text = surroundings.text();
    let listed = text.split_once("**Workspace Directories:**").and_then(|(_, list)| list.lines().nth(1));
    let directory = listed.and_then(|line| line.trim().strip_prefix("- "));
    emit(Event::Fact(Fact::Directory(directory.unwrap_or_default())));
}
