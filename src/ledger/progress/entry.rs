//! One line of a record, and the fields that each kind of line takes.

use serde::{Deserialize, Serialize};

use super::{listed, privacy, refuse};
use crate::{Error, Result};

const LONGEST_TEXT: usize = 1_000;
const LONGEST_NAME: usize = 64;

/// One piece of evidence. A field that is empty is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields, expecting = "an entry")]
pub struct Entry {
    /// What the entry records, such as `delegation`, `report` or `check`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub kind: String,
    /// What the entry is about. A later entry of the same kind and name supersedes it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// One of its kind's statuses.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub status: String,
    /// The fact, in the user's language.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// What the entry means for the user.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub impact: String,
    /// The next safe step, as the user should read it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub next: String,
    /// The delegation whose report backs it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub source: String,
    /// What a question would change: `requirements`, `scope`, `acceptance` or `authority`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub about: String,
    /// What a delegation's worker must read and report.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub contract: String,
    /// The delegations that this one needs, and `plan` for an accepted plan, separated by commas.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub after: String,
    /// The host's id for a delegation's worker.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub worker: String,
    /// The worker's profile, for audit only.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub profile: String,
    /// The worker's model, for audit only.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub model: String,
    /// The worker's reasoning effort, for audit only.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub effort: String,
    /// The task's scope when it was opened.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub scope: String,
    /// The project's canonical root.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub root: String,
    /// The id that a server issued for the task.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub anchor: String,
    /// When the entry was recorded, in RFC 3339.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub at: String,
}

/// A kind, the fields that it needs, those that it may have, and its statuses. Where the status may be
/// left out, the first is meant.
type Shape = [&'static str; 4];

const EVIDENCE: [Shape; 12] = [
    ["delegation", "name text contract", "status after worker profile model effort next", "running planned"],
    [
        "worker",
        "name status",
        "text worker",
        "running quiet checkpoint failed unavailable idle no_progress cancelled stopped",
    ],
    ["report", "name text", "status impact next", "done partial blocked failed"],
    ["check", "name status text", "source impact next", "pass fail blocked unverified"],
    ["risk", "name text", "status source impact next", "open resolved"],
    ["artifact", "name text source", "impact next", ""],
    ["discrepancy", "name text source", "status impact next", "open resolved"],
    ["question", "name text about", "impact", ""],
    ["decision", "name text", "impact next", ""],
    ["plan", "text", "status source impact next", "accepted proposed rejected"],
    ["scope", "text", "impact next", ""],
    ["outcome", "status text", "source impact next", "achieved unreachable cancelled open"],
];

/// Only the record itself writes these.
const BOOKKEEPING: [Shape; 3] = [
    ["open", "name text root", "scope anchor", ""],
    ["update", "status", "", "work ask close done"],
    ["close", "name status", "", "ready ready_with_risks not_ready"],
];

/// Each kind of evidence with its statuses, separated by spaces.
pub fn evidence_kinds() -> impl Iterator<Item = (&'static str, &'static str)> {
    EVIDENCE.iter().map(|&[kind, .., statuses]| (kind, statuses))
}

/// The fields that a kind of evidence must have, separated by spaces; empty for an unknown kind.
pub fn evidence_needs(kind: &str) -> &'static str {
    EVIDENCE.iter().find(|shape| shape[0] == kind).map_or("", |shape| shape[1])
}

/// How to give a field on the command line, and what belongs in it. A tool's argument has the flag's name.
fn how_to_give(field: &str, statuses: &str) -> String {
    let meaning = match field {
        "text" => return "a text (the fact, in a sentence)".to_owned(),
        "root" => return "root (the project's folder)".to_owned(),
        "name" => "a short name that later entries refer to",
        "contract" => "what the worker must read, and what it must report",
        "source" => "the name of the delegation that reported it",
        "about" => "requirements, scope, acceptance or authority",
        _ => &statuses.replace(' ', ", "),
    };
    format!("--{field} ({meaning})")
}

/// The status that an everyday spelling stands for, among `statuses`.
fn status_named(given: &str, statuses: &str) -> String {
    let given = given.replace(['-', ' '], "_");
    let meant = match given.as_str() {
        "passed" => "pass",
        "failed" => "fail",
        "fail" => "failed",
        "canceled" => "cancelled",
        _ => return given,
    };
    if listed(statuses, meant) { meant.to_owned() } else { given }
}

fn one_of(field: &str, list: &str, word: &str) -> Result<()> {
    if listed(list, word) {
        return Ok(());
    }
    refuse(format!("{field}: expected one of {}; give one as --{field}", list.replace(' ', ", ")))
}

impl Entry {
    /// Reads an entry from JSON.
    pub fn from_json(json: &str) -> Result<Self> {
        serde_json::from_slice(&crate::base::surrogates::mended(json)).map_err(|error| {
            let problem = error.to_string();
            Error::Refused(problem.split(" at line ").next().unwrap_or_default().to_owned())
        })
    }

    fn fields(&mut self) -> [(&'static str, &mut String); 17] {
        [
            ("name", &mut self.name),
            ("status", &mut self.status),
            ("text", &mut self.text),
            ("impact", &mut self.impact),
            ("next", &mut self.next),
            ("source", &mut self.source),
            ("about", &mut self.about),
            ("contract", &mut self.contract),
            ("after", &mut self.after),
            ("worker", &mut self.worker),
            ("profile", &mut self.profile),
            ("model", &mut self.model),
            ("effort", &mut self.effort),
            ("scope", &mut self.scope),
            ("root", &mut self.root),
            ("anchor", &mut self.anchor),
            ("at", &mut self.at),
        ]
    }

    /// Refuses a new entry that is too long or holds what a record must not.
    pub(super) fn screen(&mut self) -> Result<()> {
        for (field, value) in self.fields() {
            let limit = if field == "name" { LONGEST_NAME } else { LONGEST_TEXT };
            if value.chars().count() > limit {
                return refuse(format!("{field} is over {limit} characters; shorten it"));
            }
            let is_id = listed("root anchor worker", field);
            if let Some(found) = privacy::forbidden(value, is_id) {
                return refuse(format!(
                    "{field} holds {found}, which a progress record never keeps; nothing was written. Say it without that"
                ));
            }
        }
        Ok(())
    }

    /// Brings the entry to its one spelling, and refuses it unless it fits its kind.
    pub(super) fn conform(&mut self) -> Result<()> {
        self.kind = self.kind.trim().to_ascii_lowercase();
        let shape = EVIDENCE.iter().chain(&BOOKKEEPING).find(|shape| shape[0] == self.kind);
        let Some(&[kind, needs, takes, statuses]) = shape else { return unknown_kind() };
        let mut missing = Vec::new();
        for (field, value) in self.fields() {
            *value = value.trim().to_owned();
            if listed("name status source about after", field) {
                value.make_ascii_lowercase();
            }
            match (listed(needs, field), value.is_empty()) {
                (true, true) => missing.push(field),
                (false, false) if field != "at" && !listed(takes, field) => {
                    return refuse(format!("{kind} takes no {field}; leave --{field} out"));
                }
                _ => {}
            }
        }
        if !missing.is_empty() {
            let ways = Vec::from_iter(missing.iter().map(|field| how_to_give(field, statuses)));
            return refuse(format!("{kind} needs {}; add {}", missing.join(", "), ways.join(" and ")));
        }
        if !self.at.is_empty() && crate::base::rfc3339::parse(&self.at).is_none() {
            return refuse("at: expected a time such as 2026-01-31T09:00:00Z");
        }
        if kind == "question" {
            one_of("about", "requirements scope acceptance authority", &self.about)?;
        }
        self.status = match self.status.as_str() {
            "" => statuses.split(' ').next().unwrap_or_default().to_owned(),
            given => status_named(given, statuses),
        };
        one_of("status", statuses, &self.status)
    }

    pub(super) fn is_evidence(&self) -> bool {
        evidence_kinds().any(|(kind, _)| kind == self.kind)
    }
}

pub(super) fn unknown_kind() -> Result<()> {
    let kinds: Vec<&str> = evidence_kinds().map(|(kind, _)| kind).collect();
    refuse(format!(
        "kind: expected one of {}; carrycost progress record --help says what each is for",
        kinds.join(", ")
    ))
}
