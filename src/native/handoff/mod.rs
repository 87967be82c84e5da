//! Prepares, stores, loads and searches handoffs. A project is the canonical path of its root.

mod aftermath;
mod choose;
mod inspect;
mod migration;
mod package;
mod save;
mod search;
pub mod stage;
mod store;
mod symbols;
mod turns;

use std::path::Path;

use aftermath::Aftermath;
use choose::{Placed, Wanted};
use inspect::Fence;
use package::Package;
pub use save::{Author, draft, draft_with_prompt, prepare};
pub use search::{Answer, Question};
use serde::Serialize;
use store::HandoffStore;
use turns::Transcripts;

use super::now;
use super::project::moves::{Relation, Whereabouts};
pub use crate::handoff::{Listed, Loaded, Request};
use crate::project::path;
use crate::{Result, Settings};

/// An older handoff is no longer announced. Three days span a weekend.
const RECENT_MS: i64 = 3 * 86_400_000;

/// A stored handoff in a list.
#[derive(Serialize)]
pub struct Listing {
    #[serde(flatten)]
    pub listed: Listed,
    /// The checkout that it was prepared in.
    pub project: String,
    /// Whether `project` is the checkout at hand, perhaps before a move.
    #[serde(skip)]
    pub is_own: bool,
    /// The agent and the id of the session that made it.
    #[serde(skip)]
    pub agent: Option<String>,
    #[serde(skip)]
    pub session: Option<String>,
}

impl Listing {
    fn of(Placed { entry, relation }: Placed) -> Self {
        let store::HandoffRow { load_token, created_at, delivered_at, next_task, .. } = entry;
        Self {
            listed: Listed { load_token, created_at, delivered_at, next_task },
            project: entry.project,
            is_own: relation == Relation::Own,
            agent: entry.agent,
            session: entry.session,
        }
    }
}

/// A handoff that has been read, and is not yet marked as delivered.
pub struct Opened {
    pub loaded: Loaded,
    /// The calls that its session made after it.
    pub later_calls: usize,
    store: HandoffStore,
    id: i64,
    hashes: Vec<Option<String>>,
}

impl Opened {
    pub fn deliver(self) -> Result<Loaded> {
        self.store.mark_delivered(self.id, &self.hashes).map(|()| self.loaded)
    }
}

fn found(project: &str, wanted: &Wanted) -> Result<(HandoffStore, Placed)> {
    let store = HandoffStore::existing(store::PATIENT)?.ok_or_else(|| wanted.not_found(project))?;
    wanted.among(&store, project).map(|placed| (store, placed))
}

/// Every stored handoff, with how its project stands to `project`.
fn all_placed(project: &str) -> Result<Vec<Placed>> {
    let Some(store) = HandoffStore::existing(store::PATIENT)? else { return Ok(Vec::new()) };
    Ok(choose::placed(store.entries(None)?, project))
}

/// The handoff with that token, or else the best match for `query`, or else the newest.
pub fn open(
    project: &str,
    load_token: Option<&str>,
    query: Option<&str>,
    settings: &Settings,
) -> Result<Opened> {
    let (store, placed) = found(project, &Wanted::of(load_token, query)?)?;
    let package = store.package(&placed.entry)?;
    let Aftermath { cost, later_calls } = Aftermath::of(&package, placed.entry.created_at, settings);
    // Another project's files are looked at where they are, and named in full.
    let is_elsewhere = placed.relation == Relation::Foreign && Path::new(&placed.entry.project).is_dir();
    let root = if is_elsewhere { &placed.entry.project } else { project };
    let fence = Fence::around(root);
    let (paths, hashes) = (package.paths.iter())
        .map(|stored| {
            let sight = fence.look(&stored.path);
            let mut kept = sight.compared_with(stored);
            if is_elsewhere {
                kept.path = path::canonical(&kept.path, root);
            }
            (kept, sight.hash())
        })
        .unzip();
    let Package { summary, next_task, skills, mut origin, .. } = package;
    if let Some(origin) = &mut origin {
        origin.cost = cost.or(origin.cost);
    }
    let loaded = Loaded { load_token: placed.entry.load_token, summary, next_task, paths, skills, origin };
    Ok(Opened { loaded, later_calls, store, id: placed.entry.id, hashes })
}

/// The stored text of the handoff with that token.
pub fn note(project: &str, load_token: &str) -> Result<Request> {
    let (store, placed) = found(project, &Wanted::Token(load_token.to_owned()))?;
    let Package { summary, next_task, .. } = store.package(&placed.entry)?;
    Ok(Request { summary, next_task, ..Request::default() })
}

/// Searches the sessions behind the handoff that the question names, or else the one that was loaded last here.
pub fn search(project: &str, question: &Question) -> Result<Answer> {
    let loaded_last = || -> Result<Option<String>> {
        let loaded =
            list(project, false)?.into_iter().filter(|listing| listing.listed.delivered_at.is_some());
        let last = loaded.max_by_key(|listing| (listing.is_own, listing.listed.delivered_at));
        Ok(last.map(|listing| listing.listed.load_token))
    };
    let token = question.load_token.clone().map_or_else(loaded_last, |token| Ok(Some(token)))?;
    let (store, placed) = found(project, &Wanted::of(token.as_deref(), None)?)?;
    let transcripts = Transcripts::of(&store.package(&placed.entry)?.sessions)?;
    question.answer(Some(placed.entry.load_token), &transcripts)
}

/// Searches a session's own transcript, the one that it forked from, and those behind the handoff that it loaded.
pub fn search_session(project: &str, author: Author, question: &Question) -> Result<Answer> {
    let store =
        author.session.loaded_handoff().map(|_| HandoffStore::existing(store::PATIENT)).transpose()?;
    let sessions = save::sessions_behind(author, store.flatten().as_ref(), project);
    question.answer(None, &Transcripts::of(&sessions)?)
}

/// The handoffs of the project and its worktrees, or of `all` projects, newest first.
pub fn list(project: &str, all: bool) -> Result<Vec<Listing>> {
    let mut placed = all_placed(project)?;
    // A handoff that was stored without its project's marks can then follow a move too.
    if placed.iter().any(|placed| placed.entry.project == path::comparable(project)) {
        Whereabouts::of(project).remember().unwrap_or_else(|error| super::fs::log::failure(&error));
    }
    placed.retain(|placed| all || placed.relation != Relation::Foreign);
    Ok(placed.into_iter().map(Listing::of).collect())
}

/// The recent handoffs that were never loaded, and any of `session`'s. Made for a hook: it creates nothing and hardly
/// waits for a lock.
pub fn undelivered(project: &str, session: Option<&str>) -> Result<Vec<Listing>> {
    let Some(store) = HandoffStore::existing(store::HASTY)? else { return Ok(Vec::new()) };
    let mut placed = choose::placed(store.entries(Some(now() - RECENT_MS))?, project);
    placed.retain(|placed| {
        placed.relation != Relation::Foreign
            || (session.is_some() && placed.entry.session.as_deref() == session)
    });
    Ok(placed.into_iter().map(Listing::of).collect())
}

/// Erases the handoffs with these tokens, and their revisions. Returns the tokens as they were stored.
pub fn forget(project: &str, load_tokens: &[String]) -> Result<Vec<String>> {
    let mut chosen = Vec::new();
    for token in load_tokens {
        let wanted = Wanted::of(Some(token), None)?;
        let Wanted::Token(_) = wanted else { return Err(Wanted::Token(token.clone()).not_found(project)) };
        chosen.push(found(project, &wanted)?.1);
    }
    erase(&chosen)
}

/// Erases all of this checkout's handoffs.
pub fn forget_own(project: &str) -> Result<Vec<String>> {
    let mut placed = all_placed(project)?;
    placed.retain(|placed| placed.relation == Relation::Own);
    erase(&placed)
}

fn erase(chosen: &[Placed]) -> Result<Vec<String>> {
    if let Some(store) = HandoffStore::existing(store::PATIENT)? {
        store.erase(chosen.iter().map(|placed| &placed.entry))?;
    }
    // Their sessions' lines would go on asking for /clear.
    let waiting = chosen.iter().filter(|placed| placed.entry.delivered_at.is_none());
    waiting.filter_map(|placed| placed.entry.session.as_deref()).for_each(super::handoff::stage::clear);
    Ok(chosen.iter().map(|placed| placed.entry.load_token.clone()).collect())
}
