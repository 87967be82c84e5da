//! What the user is told, and when.

use serde::Serialize;

use super::record::Fact;
use super::{Entry, NextAction, ProgressRecord, listed};
use crate::Result;
use crate::base::text::printable;

/// An update, in the order in which it is read. Its texts are the caller's own.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Update {
    /// The outcome. Its status is `in_progress`, `needs_answer` or the readiness.
    pub result: UpdatePart,
    /// What changed since the last update.
    pub changes: Vec<UpdatePart>,
    /// The next safe step. Its status is `work`, `ask`, `close` or `done`; its text is empty if none was given.
    pub next: UpdatePart,
}

/// One line of an update.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct UpdatePart {
    /// `result`, `next`, or the kind of evidence.
    pub kind: String,
    /// The part's status.
    pub status: String,
    /// The caller's wording.
    pub text: String,
    /// What the part means for the user.
    pub impact: String,
    /// The entry's name; empty unless detail was asked for.
    pub name: String,
}

/// Plain words for a kind and status, or for a kind alone.
const LABELS: &str = "result in_progress=In progress|result needs_answer=Waiting for you|result ready=Done|\
    result ready_with_risks=Done, with risks|result not_ready=Not done|report=Finished|check pass=Passed|\
    check fail=Failed|check blocked=Could not be checked|check unverified=Not checked yet|risk open=Risk|\
    risk resolved=No longer a risk|artifact=Ready to view|discrepancy open=The documentation is off|\
    discrepancy resolved=Documentation corrected|decision=Decided|plan accepted=Plan|plan proposed=Proposed plan|\
    plan rejected=Plan dropped|scope=Scope|next ask=Please answer|next=Next";

impl Fact {
    /// Delegating, waiting and recovering are never news. The outcome and a question have their own lines.
    fn is_news(&self) -> bool {
        let Entry { kind, status, .. } = &self.entry;
        let is_for_user =
            !listed("delegation worker update close", kind) && (kind != "report" || status == "done");
        is_for_user && self.is_recent && self.told != Some(self.gist())
    }
}

impl ProgressRecord {
    /// The update that is due, noted in the record as sent; none if nothing changed for the user.
    /// With `detail`, it keeps names, ids and paths.
    pub fn update(&mut self, detail: bool) -> Result<Option<Update>> {
        let stage = match self.next_steps().first().map(|step| step.action) {
            Some(NextAction::Ask) => "ask",
            Some(NextAction::Close) => "close",
            Some(NextAction::Done) => "done",
            _ => "work",
        };
        let news: Vec<&Entry> =
            self.facts.iter().filter(|fact| fact.is_news()).map(|fact| &fact.entry).collect();
        if news.is_empty() && stage == self.latest("update").map_or("work", |sent| &sent.status) {
            return Ok(None);
        }
        let show = |text: &str| if detail { text.to_owned() } else { self.hidden(text) };
        let part = |kind: &str, status: &str, entry: &Entry| UpdatePart {
            kind: kind.to_owned(),
            status: status.to_owned(),
            text: show(&entry.text),
            impact: show(&entry.impact),
            name: if detail { entry.name.clone() } else { String::new() },
        };
        // Only the newest evidence can say what comes next; older wording has been overtaken.
        let newest = self.evidence().filter(|entry| entry.kind != "worker").last();
        let worded = self.latest("next").filter(|_| newest.is_some_and(|entry| !entry.next.is_empty()));
        let (result, next) = match stage {
            "ask" => ("needs_answer", self.open_question()),
            "work" => ("in_progress", worded),
            _ => (self.readiness().word(), worded),
        };
        let changes = news.iter().filter(|entry| !listed("outcome question next", &entry.kind));
        let update = Update {
            result: part("result", result, self.latest("outcome").unwrap_or(&self.opening)),
            changes: changes.map(|entry| part(&entry.kind, &entry.status, entry)).collect(),
            next: part("next", stage, next.unwrap_or(&Entry::default())),
        };
        self.append(Entry { kind: "update".to_owned(), status: stage.to_owned(), ..Entry::default() })?;
        Ok(Some(update))
    }
}

impl UpdatePart {
    fn line(&self) -> String {
        let exact = format!("{} {}", self.kind, self.status);
        let mut labels = LABELS.split('|').filter_map(|label| label.split_once('='));
        let label = labels.find(|(key, _)| *key == exact || *key == self.kind).unwrap_or_default().1;
        let text = match (self.text.as_str(), self.status.as_str()) {
            ("", "work") => "I am carrying on; nothing is needed from you.",
            ("", "close") => "I am wrapping up; nothing is needed from you.",
            ("", _) => "Nothing more is planned.",
            (text, _) => text,
        };
        let mut line = format!("{label}: {text}");
        for (before, extra, after) in [(" — ", &self.impact, ""), (" [", &self.name, "]")] {
            if !extra.is_empty() {
                line = format!("{line}{before}{extra}{after}");
            }
        }
        printable(&line.replace(['\r', '\n', '\t'], " "))
    }
}

impl Update {
    /// The update with English labels, one line a part.
    pub fn describe(&self) -> String {
        let changes: String = self.changes.iter().map(|change| format!("- {}\n", change.line())).collect();
        format!("{}\n{changes}{}", self.result.line(), self.next.line())
    }
}
