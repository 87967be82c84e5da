//! OpenCode's sessions. Its rows are those that [`database`] selects.

mod database;
mod settings;
mod tools;

use serde::{Deserialize, Serialize};

use super::adapter::{Adapter, Profile};
use super::compaction::Compaction;
use super::control::Control;
use super::event::{Event, Sink, Speech, Words};
use super::json::{BadRow, Body, Raw, fields};
use crate::Tokens;
use crate::base::key::{Key, combine, key_of};
use crate::record::{Fact, RowId, Sighting, ThreadKind, believable_cost};

fields! {
    pub(super) struct Row {
        session = "opencodeSession": Raw<'a>,
        parent = "parent": Raw<'a>,
        directory = "directory": Raw<'a>,
        title = "title": Raw<'a>,
        created = "created": Raw<'a>,
        message = "opencodeMessage": Message<'a>,
        part = "opencodePart": Part<'a>,
    }

    pub(super) struct Message {
        role = "role": Raw<'a>,
        model = "modelID": Raw<'a>,
        provider = "providerID": Raw<'a>,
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

    pub(super) struct Counts {
        total = "total": Raw<'a>,
        input = "input": Raw<'a>,
        output = "output": Raw<'a>,
        reasoning = "reasoning": Raw<'a>,
        cache = "cache": Raw<'a>;
        ..strangers
    }

    pub(super) struct Cache {
        read = "read": Raw<'a>,
        write = "write": Raw<'a>;
        ..strangers
    }

    pub(super) struct Part {
        r#type = "type": Raw<'a>,
        text = "text": Body<'a>,
        mime = "mime": Raw<'a>,
        synthetic = "synthetic": Raw<'a>,
        ignored = "ignored": Raw<'a>,
        tokens = "tokens": Counts<'a>,
        tool = "tool": Raw<'a>,
        call_id = "callID": Raw<'a>,
        state = "state": Raw<'a>,
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct OpenCode {
    /// A fork's copied messages are older than this.
    began_at: Option<i64>,
    /// The message that the next parts belong to; none for the user's.
    #[serde(skip)]
    reply: Option<Reply>,
}

struct Reply {
    model: String,
    provider: String,
    at: Option<i64>,
    kind: ThreadKind,
    tokens: Tokens,
    has_cost: bool,
    /// It was billed without one of its counts, so the step that repeats it cannot be told from another.
    is_partial: bool,
    speech: Speech,
}

impl Adapter for OpenCode {
    type Row<'a> = Row<'a>;

    const PROFILE: Profile = Profile {
        below_home: "opencode",
        // The summary is asked for under another system prompt, and up to 15,000 tokens of the latest turns stay.
        compaction: Compaction { reads_cache: false, kept: 15_000.0, ..Compaction::PLAIN },
        session_folders: database::files,
        sources_in: database::sessions_in,
        source_named: database::named,
        has_database: true,
        relatives_folders: database::around,
        files_children_as_sessions: true,
        control: Some(Control::Size(settings::SIZE)),
        granting: settings::granting,
        hooks_file: settings::FILE,
        user_settings: &["opencode.jsonc"],
        project_settings: &[settings::FILE, "opencode.jsonc"],
        commented_files: &[settings::FILE, "opencode.jsonc"],
        installation: settings::INSTALLATION,
        ..Profile::usual("opencode", "OpenCode", ("XDG_CONFIG_HOME", ".config"))
    };

    fn recognises(row: &Row) -> bool {
        row.session.is_set()
    }

    fn read(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        match row.message.role.word() {
            "assistant" => return self.assistant(&row.message, emit),
            "" if row.session.is_set() => self.header(row, emit),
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
        self.began_at = milliseconds(row.created);
        let mut state = |fact: Fact| emit(Event::Fact(fact));
        state(Fact::Id(row.session.word()));
        state(Fact::Directory(&row.directory.text().unwrap_or_default()));
        self.began_at.map(Fact::Began).into_iter().for_each(&mut state);
        if row.parent.is_set() {
            state(Fact::ChildOf(row.parent.word(), ThreadKind::Subagent));
        }
        // Until a model has named the session, its title is its time.
        if let Some(title) = row.title.text().filter(|title| !title.starts_with("New session - ")) {
            emit(Event::Title { text: &title, is_chosen: true });
        }
    }

    fn assistant(&mut self, message: &Message, emit: Sink) -> Result<(), BadRow> {
        let counts = tokens(&message.tokens).ok().filter(|_| message.tokens.has_counts());
        let is_summary = message.summary.is_true();
        let has_compacted = is_summary && message.finish.is_set() && !message.error.is_set();
        let cost = believable_cost(message.cost.amount());
        let reply = Reply {
            model: message.model.text().unwrap_or_default().into(),
            provider: message.provider.text().unwrap_or_default().into(),
            at: milliseconds(message.time.created),
            kind: if is_summary { ThreadKind::Compaction } else { ThreadKind::Main },
            tokens: counts.unwrap_or_default(),
            has_cost: cost.is_some() && counts.is_some(),
            is_partial: counts.is_some() && message.tokens.lacks_a_count(),
            speech: match message.finish.word() {
                _ if has_compacted => Speech::Summary,
                "stop" => Speech::Answer,
                _ => Speech::Remark,
            },
        };
        emit(Event::Call(self.call(&reply, reply.tokens, cost)));
        if has_compacted {
            emit(Event::Compaction(None));
        }
        let is_misread = counts.is_none() || reply.is_partial;
        self.reply = Some(reply);
        if is_misread { Err(BadRow) } else { Ok(()) }
    }

    fn part(&self, part: &Part, emit: Sink) -> Result<(), BadRow> {
        match (part.r#type.word(), &self.reply) {
            ("text", _) if part.synthetic.is_true() || part.ignored.is_true() => {}
            ("text", None) => emit(Event::Prompt(Words::Spelled(part.text))),
            ("text", Some(reply)) => emit(Event::Said(reply.speech, part.text)),
            ("file", None) if part.mime.word().starts_with("image/") => emit(Event::Image),
            ("tool", _) => tools::tell(part.tool, part.call_id, part.state, emit),
            // A message of several calls has the tokens of the last, and the cost of all.
            ("step-finish", _) if !part.tokens.has_counts() || part.tokens.lacks_a_count() => {
                return Err(BadRow);
            }
            ("step-finish", Some(reply)) => {
                let tokens = tokens(&part.tokens)?;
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

    fn call<'a>(&self, reply: &'a Reply, tokens: Tokens, cost: Option<f64>) -> Sighting<'a> {
        // A fork gives its copies new ids, and keeps all of these.
        let id = |at: i64| -> Key {
            [at as u64, tokens.prompt(), tokens.output].into_iter().fold(key_of(&reply.model), combine)
        };
        let mut call =
            Sighting::new(reply.at.map(id).map(RowId::Unique), reply.kind, &reply.model, tokens, reply.at)
                .served_by(&reply.provider);
        call.usage.recorded_cost = cost;
        call.is_inherited = reply.at.zip(self.began_at).is_some_and(|(at, began)| at < began);
        call
    }
}

impl Counts<'_> {
    fn has_counts(&self) -> bool {
        self.input.or(self.output).is_set()
    }

    fn lacks_a_count(&self) -> bool {
        let Cache { read, write, strangers } = self.cache.parse();
        let has_odd_cache = !self.cache.is_absent() && !self.cache.spelling().starts_with('{');
        has_odd_cache
            || self.strangers.hide_one_of(&[self.input, self.output, self.reasoning, read, write])
            || strangers.may_replace(&[read, write])
    }
}

fn tokens(counts: &Counts) -> Result<Tokens, BadRow> {
    let cache: Cache = counts.cache.parse();
    let mut tokens = Tokens {
        input: counts.input.count()?,
        cache_read: cache.read.count()?,
        cache_write_5m: cache.write.count()?,
        cache_write_1h: 0,
        output: counts.output.count()?,
    };
    // Output leaves out reasoning, except where the provider's total shows that it is in there.
    if counts.total.count()? != tokens.prompt() + tokens.output {
        tokens.output += counts.reasoning.count()?;
    }
    Ok(tokens)
}

/// A time from 1970 to the year 9999.
fn milliseconds(time: Raw) -> Option<i64> {
    time.amount().filter(|at| *at < 2.5e14).map(|at| at as i64)
}
