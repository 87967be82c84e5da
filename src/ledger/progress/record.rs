//! A record's text, and the present state that its entries add up to.

use super::entry::unknown_kind;
use super::work::Work;
use super::{Entry, listed, refuse};
use crate::{Error, Result};

/// The first line, which gives the format's version.
const HEADER: &str = r#"{"format":"carrycost-progress","version":1}"#;
const HEADER_REORDERED: &str = r#"{"version":1,"format":"carrycost-progress"}"#;
/// Past this a record takes no more evidence, save what ending the task needs.
const FULL_BYTES: usize = 1_000_000;
/// The largest record that is read.
pub const MAX_RECORD_BYTES: usize = 2 * FULL_BYTES;

/// The latest entry of one kind and name.
#[derive(Clone, Debug)]
pub(super) struct Fact {
    pub entry: Entry,
    /// The fact's gist at the latest update.
    pub told: Option<String>,
    /// Whether the fact was recorded since the latest update.
    pub is_recent: bool,
}

/// One task's record.
#[derive(Clone, Debug, Default)]
pub struct ProgressRecord {
    text: String,
    pub(super) opening: Entry,
    pub(super) works: Vec<Work>,
    /// Oldest first.
    pub(super) facts: Vec<Fact>,
}

impl Fact {
    /// What must differ for the user to hear of it again. A check or report that is only reworded is no news.
    pub fn gist(&self) -> String {
        let Entry { kind, status, text, .. } = &self.entry;
        if listed("check report", kind) { status.clone() } else { format!("{status} {text}") }
    }
}

impl ProgressRecord {
    /// Starts a task from its `name`, its outcome as `text`, its `root`, and any `scope` and `anchor`.
    pub fn open(mut opening: Entry) -> Result<Self> {
        opening.kind = "open".to_owned();
        opening.screen()?;
        let mut record = Self { text: format!("{HEADER}\n"), ..Self::default() };
        record.append(opening)?;
        Ok(record)
    }

    /// Reads a stored record. An error gives `name` and the line.
    pub fn parse(text: &str, name: &str) -> Result<Self> {
        let fault =
            |line, problem: &str| Error::BadLine { name: name.to_owned(), line, problem: problem.to_owned() };
        if text.len() > MAX_RECORD_BYTES {
            return refuse(format!("{name} is over 2 MB, which no progress record is"));
        }
        let mut record = Self { text: text.to_owned(), ..Self::default() };
        let lines = text.trim_start_matches('\u{feff}').split('\n').map(str::trim).zip(1..);
        let mut lines = lines.filter(|(line, _)| !line.is_empty());
        let (header, number) = lines.next().unwrap_or(("", 1));
        if ![HEADER, HEADER_REORDERED].contains(&header.replace(' ', "").as_str()) {
            return Err(fault(
                number,
                &format!("expected {HEADER}; a later version needs a newer carrycost"),
            ));
        }
        for (line, number) in lines {
            Entry::from_json(line)
                .and_then(|mut entry| entry.conform().and_then(|()| record.apply(entry)))
                .map_err(|error| {
                // What follows a semicolon is advice for someone who types an entry.
                let error = error.to_string();
                let problem = error.split("; ").next().unwrap_or_default();
                fault(number, &format!("this entry is cut or damaged ({problem}); mend or delete the line"))
            })?;
        }
        if record.opening.kind.is_empty() {
            return Err(fault(number + 1, "expected the entry that opens the task"));
        }
        Ok(record)
    }

    /// Adds evidence. A refusal leaves the record as it was.
    pub fn add(&mut self, mut entry: Entry) -> Result<()> {
        entry.screen()?;
        entry.conform()?;
        if !entry.is_evidence() {
            return unknown_kind();
        }
        let is_ending = listed("cancelled stopped", &entry.status);
        if self.text.len() > FULL_BYTES + if is_ending { FULL_BYTES / 10 } else { 0 } {
            return refuse(
                "the record is over 1 MB; record the outcome as cancelled and go on in a new task",
            );
        }
        self.append(entry)
    }

    /// The text to store. It only ever grows at its end.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The entry that opened the task.
    pub fn opening(&self) -> &Entry {
        &self.opening
    }

    /// The latest evidence of each kind and name, oldest first.
    pub fn evidence(&self) -> impl Iterator<Item = &Entry> {
        self.facts.iter().map(|fact| &fact.entry).filter(|entry| entry.is_evidence())
    }

    /// Whether the task was closed.
    pub fn is_closed(&self) -> bool {
        self.latest("close").is_some()
    }

    pub(super) fn append(&mut self, mut entry: Entry) -> Result<()> {
        entry.conform()?;
        let line = serde_json::to_string(&entry)
            .map_err(|error| Error::Failed { action: "write the entry".to_owned(), source: error.into() })?;
        self.apply(entry)?;
        if !self.text.ends_with('\n') {
            self.text.push('\n');
        }
        self.text.push_str(&line);
        self.text.push('\n');
        Ok(())
    }

    pub(super) fn latest(&self, kind: &str) -> Option<&Entry> {
        self.facts.iter().map(|fact| &fact.entry).rfind(|entry| entry.kind == kind)
    }

    pub(super) fn status_of(&self, kind: &str) -> &str {
        self.latest(kind).map_or("", |entry| &entry.status)
    }

    fn position(&self, kind: &str, name: &str) -> Option<usize> {
        self.facts.iter().position(|fact| fact.entry.name == name && fact.entry.kind == kind)
    }

    pub(super) fn open_question(&self) -> Option<&Entry> {
        let latest = self.evidence().filter(|entry| listed("question decision", &entry.kind)).last();
        latest.filter(|entry| entry.kind == "question")
    }

    fn apply(&mut self, entry: Entry) -> Result<()> {
        let kind = entry.kind.as_str();
        if (kind == "open") != self.opening.kind.is_empty() {
            return refuse("a task is opened once, by its first entry");
        }
        if kind != "update" && self.is_closed() {
            return refuse("this task is closed; begin another with: carrycost progress open OUTCOME");
        }
        self.require_backing(&entry)?;
        match (kind, self.open_question()) {
            ("open", _) => {
                self.opening = entry;
                return Ok(());
            }
            ("question", Some(open)) if open.name != entry.name => {
                return refuse(format!(
                    "one question at a time: {0} has no decision yet; record a decision with --name {0} first",
                    open.name
                ));
            }
            ("decision", open) if open.is_none_or(|open| open.name != entry.name) => {
                return refuse(format!(
                    "there is no open question called {}; a decision takes the --name of the question that it answers",
                    entry.name
                ));
            }
            ("delegation", _) => {
                self.delegate(&entry)?;
                // Work that is done a second time is news again.
                if let Some(at) = self.position("report", &entry.name) {
                    self.facts[at].told = None;
                }
            }
            ("worker" | "report", _) => {
                self.observe(&entry)?;
                self.refresh_delegation(&entry);
            }
            _ => {}
        }
        if !entry.next.is_empty() {
            self.keep(Entry { kind: "next".to_owned(), text: entry.next.clone(), ..Entry::default() });
        }
        let is_update = kind == "update";
        self.keep(entry);
        if is_update {
            for fact in self.facts.iter_mut().filter(|fact| fact.is_recent) {
                (fact.told, fact.is_recent) = (Some(fact.gist()), false);
            }
        }
        Ok(())
    }

    /// A coordinator verifies nothing itself: what it states as fact, a worker has reported.
    fn require_backing(&self, entry: &Entry) -> Result<()> {
        let Entry { kind, status, source, .. } = entry;
        if source.is_empty() && listed("pass fail achieved unreachable", status) {
            return refuse(format!(
                "delegate this: {kind} {status} needs a source, as only a worker's report can show it; \
                 record a delegation and its report, then add --source with that delegation's name"
            ));
        }
        if !source.is_empty() && self.position("report", source).is_none() {
            return refuse(format!(
                "delegate this, or record its report first: there is none from {source}; \
                 --source names a delegation that has reported"
            ));
        }
        Ok(())
    }

    /// The present evidence must not show a worker that has ended as running or quiet.
    fn refresh_delegation(&mut self, seen: &Entry) {
        let status = match seen.status.as_str() {
            _ if seen.kind == "report" => "reported",
            status @ ("running" | "stopped") => status,
            _ => return,
        };
        if let Some(at) = self.position("delegation", &seen.name) {
            status.clone_into(&mut self.facts[at].entry.status);
        }
        if let Some(at) = self.position("worker", &seen.name) {
            self.facts.remove(at);
        }
    }

    fn keep(&mut self, entry: Entry) {
        let told = self.position(&entry.kind, &entry.name).and_then(|at| self.facts.remove(at).told);
        self.facts.push(Fact { entry, told, is_recent: true });
    }
}
