//! OpenCode's sessions. Its rows are those that [`database`] selects, or the JSON files of versions up to 1.1.
//! OpenCode 1 writes messages and their parts. OpenCode 2 writes entries, and a reply's entry has its contents.

mod counts;
mod database;
mod files;
mod output;
mod settings;
mod tools;

use serde::{Deserialize, Serialize};

use self::counts::{Circumstances, Counted, Counts, Origin};
use super::adapter::{Adapter, Profile};
use super::compaction::Compaction;
use super::control::Control;
use super::event::{Event, Sink, Speech, Words};
use super::json::{BadRow, Body, Raw, fields};
use crate::base::key::{Key, combine, key_of};
use crate::record::{Fact, RowId, Sighting, ThreadKind, believable_cost};

fields! {
    pub(super) struct Row {
        session = "opencodeSession": Raw<'a>,
        parent = "parent": Raw<'a>,
        directory = "directory": Raw<'a>,
        title = "title": Raw<'a>,
        created = "created": Raw<'a>,
        version = "version": Raw<'a>,
        fork_of = "forkOf": Raw<'a>,
        session_file = "sessionFile": SessionFile<'a>,
        message = "opencodeMessage" | "messageFile": Message<'a>,
        part = "opencodePart" | "partFile": Part<'a>,
        entry = "opencodeEntry": Message<'a>,
        kind = "kind": Raw<'a>,
        content = "opencodeContent": Part<'a>,
    }

    pub(super) struct SessionFile {
        id = "id": Raw<'a>,
        parent = "parentID": Raw<'a>,
        directory = "directory": Raw<'a>,
        title = "title": Raw<'a>,
        version = "version": Raw<'a>,
        time = "time": Time<'a>,
    }

    pub(super) struct Model {
        id = "id": Raw<'a>,
        provider = "providerID": Raw<'a>,
    }

    pub(super) struct Message {
        role = "role": Raw<'a>,
        model = "modelID": Raw<'a>,
        provider = "providerID": Raw<'a>,
        chosen = "model": Model<'a>,
        status = "status": Raw<'a>,
        text = "text": Body<'a>,
        files = "files": Raw<'a>,
        content = "content": Raw<'a>,
        time = "time": Time<'a>,
        tokens = "tokens": Counts<'a>,
        cost = "cost": Raw<'a>,
        finish = "finish": Raw<'a>,
        summary = "summary": Raw<'a>,
        error = "error": Raw<'a>,
    }

    pub(super) struct Time {
        created = "created": Raw<'a>,
    }

    pub(super) struct Part {
        r#type = "type": Raw<'a>,
        text = "text": Body<'a>,
        mime = "mime": Raw<'a>,
        synthetic = "synthetic": Raw<'a>,
        ignored = "ignored": Raw<'a>,
        tokens = "tokens": Counts<'a>,
        tool = "tool" | "name": Raw<'a>,
        call_id = "callID": Raw<'a>,
        id = "id": Raw<'a>,
        state = "state": Raw<'a>,
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct OpenCode {
    origin: Origin,
    /// The provider and model of the latest reply, since a compaction that failed names none.
    #[serde(skip)]
    latest_model: (String, String),
    /// The message that the next parts belong to; none for the user's.
    #[serde(skip)]
    reply: Option<Reply>,
}

struct Reply {
    model: String,
    provider: String,
    at: Option<i64>,
    kind: ThreadKind,
    tokens: Counted,
    is_entry: bool,
    has_cost: bool,
    /// It was billed without one of its counts, so the step that repeats it cannot be told from another.
    is_partial: bool,
    speech: Speech,
}

impl Adapter for OpenCode {
    type Row<'a> = Row<'a>;

    const PROFILE: Profile = Profile {
        below_home: "opencode",
        // OpenCode 1 asks for the summary under another system prompt, and up to 15,000 tokens of the latest turns stay.
        compaction: Compaction { reads_cache: false, kept: 15_000.0, ..Compaction::PLAIN },
        session_folders: files::session_folders,
        sources_in: files::sources_in,
        source_named: files::named,
        has_database: true,
        relatives_folders: files::around,
        files_children_as_sessions: true,
        control: Some(Control::Size(settings::SIZE)),
        granting: settings::granting,
        hooks_file: settings::FILE,
        user_settings: &["opencode.jsonc"],
        project_settings: &[settings::FILE, "opencode.jsonc"],
        commented_files: &[settings::FILE, "opencode.jsonc"],
        installation: settings::INSTALLATION,
        output_row: output::row,
        ..Profile::usual("opencode", "OpenCode", ("XDG_CONFIG_HOME", ".config"))
    };

    fn recognises(row: &Row) -> bool {
        row.session.or(row.session_file.id).is_set()
    }

    fn read(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        match row.message.role.word() {
            "assistant" => return self.assistant(&row.message, emit),
            "" if Self::recognises(row) => self.header(row, emit),
            "" if row.kind.is_set() => return self.entry(row.kind.word(), &row.entry, emit),
            "" if row.content.r#type.is_set() => return self.part(&row.content, emit),
            "" if row.part.r#type.is_set() => return self.part(&row.part, emit),
            "" => return Err(BadRow),
            _ if row.message.tokens.has_counts() => return Err(BadRow),
            _ => self.reply = None,
        }
        Ok(())
    }
}

impl OpenCode {
    fn header(&mut self, row: &Row, emit: Sink) {
        let file = &row.session_file;
        let began_at = milliseconds(row.created.or(file.time.created));
        self.origin = Origin::new(began_at, row.version.or(file.version).word());
        emit(Event::Fact(Fact::Id(row.session.or(file.id).word())));
        emit(Event::Fact(Fact::Directory(&row.directory.or(file.directory).text().unwrap_or_default())));
        if let Some(at) = began_at {
            emit(Event::Fact(Fact::Began(at)));
        }
        let parent = row.parent.or(file.parent);
        if parent.is_set() {
            emit(Event::Fact(Fact::ChildOf(parent.word(), ThreadKind::Subagent)));
        }
        if row.fork_of.is_set() {
            emit(Event::Fact(Fact::ForkOf(row.fork_of.word())));
        }
        // Until a model has named the session, its title is its time.
        let title = row.title.or(file.title).text();
        if let Some(title) = title.filter(|title| !title.starts_with("New session - ")) {
            emit(Event::Title { text: &title, is_chosen: true });
        }
    }

    fn assistant(&mut self, message: &Message, emit: Sink) -> Result<(), BadRow> {
        let is_summary = message.summary.is_true();
        let has_compacted = is_summary && message.finish.is_set() && !message.error.is_set();
        let kind = if is_summary { ThreadKind::Compaction } else { ThreadKind::Main };
        let outcome = self.bill(message, kind, false, emit);
        if let Some(reply) = self.reply.as_mut().filter(|_| has_compacted) {
            reply.speech = Speech::Summary;
            emit(Event::Compaction(None));
        }
        outcome
    }

    /// An entry has no counts while its call runs, after a failure, and for a summary that OpenCode 1 wrote.
    fn entry(&mut self, kind: &str, entry: &Message, emit: Sink) -> Result<(), BadRow> {
        self.reply = None;
        let has_counts = entry.tokens.has_counts() || entry.tokens.lacks_a_count() || entry.cost.is_set();
        match kind {
            "assistant" => {
                let should_have_counts = has_counts || (entry.finish.is_set() && !entry.error.is_set());
                let billed = self.bill(entry, ThreadKind::Main, true, emit);
                for content in entry.content.parse::<Vec<Part>>() {
                    self.part(&content, emit)?;
                }
                if should_have_counts { billed } else { Ok(()) }
            }
            "compaction" => {
                let billed =
                    if has_counts { self.bill(entry, ThreadKind::Compaction, true, emit) } else { Ok(()) };
                if entry.status.word() == "completed" {
                    emit(Event::Compaction(None));
                    emit(Event::Said(Speech::Summary, Body::of(entry.summary)));
                }
                billed
            }
            _ if has_counts => Err(BadRow),
            "user" => {
                emit(Event::Prompt(Words::Spelled(entry.text)));
                if entry.files.parse::<Vec<Part>>().iter().any(Part::is_image) {
                    emit(Event::Image);
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Tells a message's call, and keeps the reply for the parts that follow.
    fn bill(
        &mut self,
        message: &Message,
        kind: ThreadKind,
        is_entry: bool,
        emit: Sink,
    ) -> Result<(), BadRow> {
        let model = message.model.or(message.chosen.id);
        if model.is_set() || kind == ThreadKind::Main {
            let names = [message.provider.or(message.chosen.provider), model];
            self.latest_model = names.map(|name| name.text().unwrap_or_default().into_owned()).into();
        }
        let (provider, model) = self.latest_model.clone();
        let mut reply = Reply {
            model,
            provider,
            at: milliseconds(message.time.created),
            kind,
            tokens: Counted::default(),
            is_entry,
            has_cost: false,
            is_partial: false,
            speech: if message.finish.word() == "stop" { Speech::Answer } else { Speech::Remark },
        };
        let counts = self.counted(&message.tokens, &reply).ok().filter(|_| message.tokens.has_counts());
        let cost = believable_cost(message.cost.amount());
        if let Some(counts) = counts {
            reply.tokens = counts;
            reply.has_cost = cost.is_some();
            reply.is_partial = message.tokens.lacks_a_count();
        }
        emit(Event::Call(self.call(&reply, reply.tokens, cost)));
        let is_misread = counts.is_none() || reply.is_partial;
        self.reply = Some(reply);
        if is_misread { Err(BadRow) } else { Ok(()) }
    }

    fn counted(&self, counts: &Counts, reply: &Reply) -> Result<Counted, BadRow> {
        let Reply { at, is_entry, ref provider, ref model, .. } = *reply;
        counts.counted(&Circumstances { origin: self.origin, at, provider, model, is_entry })
    }

    fn part(&self, part: &Part, emit: Sink) -> Result<(), BadRow> {
        match (part.r#type.word(), &self.reply) {
            ("text", _) if part.synthetic.is_true() || part.ignored.is_true() => {}
            ("text", None) => emit(Event::Prompt(Words::Spelled(part.text))),
            ("text", Some(reply)) => emit(Event::Said(reply.speech, part.text)),
            ("file", None) if part.is_image() => emit(Event::Image),
            ("tool", _) => tools::tell(part.tool, part.call_id.or(part.id), part.state, emit),
            // A message of several calls has the tokens of the last, and the cost of all.
            ("step-finish", _) if !part.tokens.has_counts() || part.tokens.lacks_a_count() => {
                return Err(BadRow);
            }
            ("step-finish", Some(reply)) => {
                let tokens = self.counted(&part.tokens, reply)?;
                if tokens != reply.tokens && !reply.is_partial {
                    let call = self.call(reply, tokens, reply.has_cost.then_some(0.0));
                    emit(Event::Call(Sighting { measures_context: false, ..call }));
                }
            }
            _ if part.tokens.has_counts() => return Err(BadRow),
            _ => {}
        }
        Ok(())
    }

    fn call<'a>(&self, reply: &'a Reply, tokens: Counted, cost: Option<f64>) -> Sighting<'a> {
        let Counted { literal, billed } = tokens;
        // A fork gives its copies new ids, and keeps all of these.
        let id = |at: i64| -> Key {
            [at as u64, literal.prompt(), literal.output].into_iter().fold(key_of(&reply.model), combine)
        };
        let mut call =
            Sighting::new(reply.at.map(id).map(RowId::Unique), reply.kind, &reply.model, billed, reply.at)
                .served_by(&reply.provider);
        call.usage.recorded_cost = cost;
        call.is_inherited = self.origin.has_inherited(reply.at);
        call
    }
}

impl Part<'_> {
    fn is_image(&self) -> bool {
        self.mime.word().starts_with("image/")
    }
}

/// A time from 1970 to the year 9999.
fn milliseconds(time: Raw) -> Option<i64> {
    time.amount().filter(|at| *at < 2.5e14).map(|at| at as i64)
}
