//! Which stored handoff is meant, as seen from one checkout.

use std::collections::HashMap;

use super::migration::is_former_token;
use super::store::{HandoffRow, HandoffStore};
use crate::base::text;
use crate::handoff::MAX_NEXT_TASK;
use crate::native::project::moves::{Relation, Whereabouts};
use crate::{Error, Result};

#[derive(Clone)]
pub enum Wanted {
    /// In any project.
    Token(String),
    Matching(String),
    Newest,
}

impl Wanted {
    /// The token if there is one, or else the query, or else the newest.
    pub fn of(load_token: Option<&str>, query: Option<&str>) -> Result<Self> {
        match (load_token.and_then(as_token), query.map(str::trim).filter(|query| !query.is_empty())) {
            (Some(token), _) => Ok(Self::Token(token)),
            (None, Some(query)) => Ok(Self::Matching(checked_query(query)?.to_owned())),
            (None, None) => Ok(Self::Newest),
        }
    }

    pub fn not_found(&self, project: &str) -> Error {
        Error::Refused(match self {
            Self::Token(token) => format!(
                "there is no handoff called \"{}\"; try `carrycost handoff list --all`",
                text::clipped(token, 100)
            ),
            Self::Matching(query) => format!(
                "{project} has no handoff that mentions \"{}\"; try `carrycost handoff list --all`",
                text::clipped(query, 100)
            ),
            Self::Newest => format!(
                "{project} has no handoff; try `carrycost handoff draft`, or `carrycost handoff list --all`"
            ),
        })
    }

    pub fn among(&self, store: &HandoffStore, project: &str) -> Result<Placed> {
        let all = placed(store.entries(None)?, project);
        let mut related = all.iter().filter(|placed| placed.relation != Relation::Foreign);
        let called = |token: &str| {
            let was_called = |entry: &HandoffRow| {
                entry.former_token_check.is_some_and(|check| is_former_token(token, &entry.load_token, check))
            };
            let fitting =
                all.iter().filter(|placed| placed.entry.load_token == token || was_called(&placed.entry));
            fitting.min_by_key(|placed| (placed.entry.load_token != token, placed.relation))
        };
        let found = match self {
            Self::Token(token) => called(token),
            Self::Matching(query) => match called(&query.to_lowercase()) {
                Some(named) => Some(named),
                None => {
                    let by_id: HashMap<i64, &Placed> =
                        related.map(|placed| (placed.entry.id, placed)).collect();
                    store.matching(query)?.iter().find_map(|id| by_id.get(id).copied())
                }
            },
            // Another worktree's comes first only while it waits and this checkout's newest does not.
            Self::Newest => match related.clone().find(|placed| placed.relation == Relation::Own) {
                Some(own) if own.entry.delivered_at.is_none() => Some(own),
                Some(own) => related
                    .find(|placed| placed.entry.id == own.entry.id || placed.entry.delivered_at.is_none()),
                None => related.next(),
            },
        };
        found.cloned().ok_or_else(|| self.not_found(project))
    }
}

pub fn checked_query(query: &str) -> Result<&str> {
    if query.chars().count() > MAX_NEXT_TASK {
        return Err(Error::Refused(format!("query is past the limit of {MAX_NEXT_TASK} characters")));
    }
    Ok(query)
}

/// A stored handoff, and how its project stands to the checkout at hand.
#[derive(Clone)]
pub struct Placed {
    pub entry: HandoffRow,
    pub relation: Relation,
}

pub fn placed(entries: Vec<HandoffRow>, project: &str) -> Vec<Placed> {
    let (here, mut known) = (std::cell::LazyCell::new(|| Whereabouts::of(project)), HashMap::new());
    let place = |entry: HandoffRow| {
        let relation =
            *known.entry(entry.project.clone()).or_insert_with(|| here.relation_of(&entry.project));
        Placed { entry, relation }
    };
    entries.into_iter().map(place).collect()
}

/// A token as it is stored, from one as it was typed or pasted.
fn as_token(typed: &str) -> Option<String> {
    let words: Vec<&str> =
        typed.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let token = if words.is_empty() { typed.trim().to_owned() } else { words.join("-").to_lowercase() };
    Some(token).filter(|token| !token.is_empty())
}
