//! Joins the outputs of each session, so that nothing counts twice.

use std::collections::BTreeMap;

use super::objects::{decoded, objects};
use crate::Tokens;
use crate::agents::output_row::{Billed, OutputRow, Told, Total};
use crate::agents::registry::Agent;
use crate::base::key::{Key, combine, key_of};
use crate::base::text::clipped;
use crate::project::path;
use crate::record::masking::mask_call;
use crate::record::{Call, CallId, Usage};

const MAX_NAME_CHARACTERS: usize = 200;

/// The outputs that were read so far, by session.
#[derive(Default)]
pub struct SavedRuns {
    sessions: BTreeMap<(&'static str, String), Session>,
    /// How many files were read.
    files: usize,
}

/// All that the outputs tell of one session.
#[derive(Debug)]
pub struct SavedRun {
    /// Whose it is.
    pub agent: Agent,
    /// The id that its transcript has too.
    pub session: String,
    /// Single calls, and sums by model where the output has no more than that.
    pub calls: Vec<Call>,
    /// Some of the calls are such sums.
    pub has_sums: bool,
    /// An output ends before it has told all of its usage.
    pub is_cut: bool,
    /// It ran subagents, whose calls the output leaves out.
    pub hides_children: bool,
}

impl SavedRun {
    /// The model of a call whose output names none.
    pub const UNNAMED_MODEL: &str = "unknown";
}

struct Session {
    agent: Agent,
    directory: Option<String>,
    totals: BTreeMap<Key, FiledTotal>,
    /// The calls that no total in their own file includes, each with the number of that file.
    calls: BTreeMap<Key, (usize, Billed)>,
    is_cut: bool,
    hides_children: bool,
}

struct FiledTotal {
    total: Total,
    file: usize,
    at: Option<i64>,
}

/// How far one file has come with one session.
#[derive(Default)]
struct Reading {
    at: Option<i64>,
    is_working: bool,
    has_started: bool,
    calls: BTreeMap<Key, Billed>,
    /// The latest running total, which the next one replaces.
    running: Option<Key>,
}

impl SavedRuns {
    /// Takes in one whole file, which may hold several runs, and tells whether it got as far as any.
    pub fn add(&mut self, bytes: &[u8]) -> bool {
        let text = decoded(bytes);
        let (mut readings, mut latest) = (BTreeMap::<_, Reading>::new(), None::<(&str, String)>);
        self.files += 1;
        for object in objects(&text) {
            let Some(object) = object else {
                // It may have told some usage, which only a later running total makes up for.
                if let Some(reading) = latest.as_ref().and_then(|name| readings.get_mut(name)) {
                    reading.is_working = true;
                }
                continue;
            };
            let Some((agent, row)) = super::output_row(object) else { continue };
            let id = match (row.session, &latest) {
                ("", Some((key, id))) if *key == agent.key() => id.clone(),
                ("", _) if matches!(row.told, Told::Nothing) => continue,
                ("", _) => format!("{:016x}", digest(object)),
                (id, _) => clipped(id, MAX_NAME_CHARACTERS).to_owned(),
            };
            let name = latest.insert((agent.key(), id));
            let session = self.sessions.entry(name.clone()).or_insert_with(|| Session::of(agent));
            session.take(row, object, readings.entry(name.clone()).or_default(), self.files);
        }
        for (name, reading) in readings {
            if let Some(session) = self.sessions.get_mut(&name) {
                session.is_cut |= reading.is_working;
                session.calls.extend(reading.calls.into_iter().map(|(id, call)| (id, (self.files, call))));
            }
        }
        latest.is_some()
    }

    /// Each session, in the order of agent and id.
    pub fn finish(self) -> Vec<SavedRun> {
        self.sessions.into_iter().map(|((_, id), session)| session.finish(id)).collect()
    }
}

impl Session {
    fn of(agent: Agent) -> Self {
        let (totals, calls) = Default::default();
        Self { agent, directory: None, totals, calls, is_cut: false, hides_children: false }
    }

    fn take(&mut self, row: OutputRow, spelling: &str, reading: &mut Reading, file: usize) {
        reading.at = reading.at.max(row.at);
        if let Some(directory) = row.directory {
            self.directory.get_or_insert_with(|| path::canonical(&directory, ""));
        }
        match row.told {
            Told::Nothing => {}
            Told::Working => reading.is_working = true,
            Told::Start => {
                self.is_cut |= reading.has_started;
                (reading.has_started, reading.is_working) = (true, true);
            }
            Told::HiddenChild => self.hides_children = true,
            Told::Call { id, billed, ends_run } => {
                (reading.has_started, reading.is_working) = (false, !ends_run);
                reading.calls.insert(id, billed);
            }
            // A client that has crashed may give zeros.
            Told::Total(total) if total.tokens().is_zero() && !reading.calls.is_empty() => {}
            Told::Total(total) => {
                let (tokens, is_running) = (total.tokens(), total.own_if_running.is_some());
                let counts = [tokens.input, tokens.cache_read, tokens.cache_write(), tokens.output];
                let id = if is_running { counts.into_iter().fold(0, combine) } else { digest(spelling) };
                let is_replaced = |earlier: &Key| {
                    self.totals.get(earlier).is_some_and(|earlier| holds(tokens, earlier.total.tokens()))
                };
                if let Some(earlier) = reading.running.filter(is_replaced) {
                    self.totals.remove(&earlier);
                }
                let known = self.totals.entry(id).or_insert(FiledTotal { total, file, at: None });
                known.at = known.at.max(reading.at);
                *reading = Reading { running: is_running.then_some(id), ..Reading::default() };
            }
        }
    }

    fn finish(self, id: String) -> SavedRun {
        let mut billed = Vec::new();
        for (key, (file, call)) in &self.calls {
            let may_include = |total: &FiledTotal| {
                total.file != *file && total.at.zip(call.usage.at).is_none_or(|(end, made)| end >= made)
            };
            if !self.totals.values().any(may_include) {
                billed.push((*key, call.clone()));
            }
        }
        let single_calls = billed.len();
        for (key, FiledTotal { total, at, .. }) in self.distinct_totals() {
            for (place, sum) in total.models.iter().enumerate().filter(|(_, sum)| !sum.usage.tokens.is_zero())
            {
                let usage = Usage { at: *at, ..sum.usage };
                billed.push((combine(*key, place as u64), Billed { usage, ..sum.clone() }));
            }
        }
        SavedRun {
            has_sums: billed.len() > single_calls,
            calls: billed.into_iter().map(|(key, billed)| self.record(&id, key, billed)).collect(),
            agent: self.agent,
            session: id,
            is_cut: self.is_cut,
            hides_children: self.hides_children,
        }
    }

    /// The totals that no later one includes. An older client starts from nothing at a resume, which shows in
    /// a total that leaves no room for the one before.
    fn distinct_totals(&self) -> Vec<(&Key, &FiledTotal)> {
        let mut rising = Vec::from_iter(&self.totals);
        rising.sort_by_key(|(_, filed)| filed.total.tokens().prompt() + filed.total.tokens().output);
        let mut distinct: Vec<(&Key, &FiledTotal)> = Vec::new();
        for (key, filed) in rising {
            if let Some(own) = filed.total.own_if_running {
                let before = filed.total.tokens().zip(own, u64::saturating_sub);
                distinct.pop_if(|(_, earlier)| holds(before, earlier.total.tokens()));
            }
            distinct.push((key, filed));
        }
        distinct
    }

    fn record(&self, session: &str, key: Key, Billed { model, kind, usage }: Billed) -> Call {
        let model = if model.is_empty() { SavedRun::UNNAMED_MODEL } else { &model };
        let mut call = Call {
            id: CallId(combine(key_of(session), key)),
            agent: self.agent.key(),
            session: session.into(),
            thread: "".into(),
            kind,
            project: self.directory.as_deref().map(Into::into),
            branch: None,
            pr: None,
            person: None,
            model: clipped(model, MAX_NAME_CHARACTERS).into(),
            provider: None,
            usage,
            miss_reason: None,
            is_inherited: false,
            note: None,
        };
        mask_call(&mut call);
        call
    }
}

/// Whether `whole` has room for `part`. Only a model's sum may tell a cache write's lifetime, so those count as one.
fn holds(whole: Tokens, part: Tokens) -> bool {
    whole.prompt() >= part.prompt() && whole.cache_read >= part.cache_read && whole.output >= part.output
}

/// Is the same for a row however it is laid out or encoded.
fn digest(spelling: &str) -> Key {
    key_of(&spelling.replace(|c: char| !c.is_ascii_graphic(), ""))
}
