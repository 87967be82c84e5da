//! Prepares, stores and loads handoffs. A project is the canonical path of its root.

mod inspect;
mod store;
mod symbols;

use inspect::{Fence, Sight};
use store::{Package, Store, StoredPath, Wanted};

use crate::handoff::{KeptPath, MAX_NEXT_TASK, Origin, PreparedPath};
pub use crate::handoff::{Listed, Loaded, Prepared, Request};
use crate::project::{SKILL_PREFIX, path};
use crate::{Error, Result, Session};

/// Stores a handoff, or revises the one that the request names. `session` gives the weights.
pub fn prepare(project: &str, request: Request, session: Option<&Session>) -> Result<Prepared> {
    let origin = session.and_then(|session| Origin::of_note(&session.status(), request.note_tokens()));
    save(project, request, session, origin)
}

/// Stores the session's model-free draft. The session must have been read with its history.
pub fn draft(project: &str, session: &Session) -> Result<Prepared> {
    let empty = || Error::Refused("the session has no request, to-do or file to hand over".to_owned());
    save(project, session.draft().ok_or_else(empty)?, Some(session), Origin::of_draft(&session.status()))
}

/// The handoff with that token, or else the best match for `query`, or else the newest. Marks it delivered.
pub fn load(project: &str, load_token: Option<&str>, query: Option<&str>) -> Result<Loaded> {
    let token = load_token.and_then(as_token);
    let wanted = match (&token, query.map(str::trim).filter(|query| !query.is_empty())) {
        (Some(token), _) => Wanted::Token(token),
        (None, Some(query)) if query.chars().count() > MAX_NEXT_TASK => {
            return Err(Error::Refused(format!("query is past the limit of {MAX_NEXT_TASK} characters")));
        }
        (None, Some(query)) => Wanted::Matching(query),
        (None, None) => Wanted::Newest,
    };
    let store = Store::existing(project, store::PATIENT)?.ok_or_else(|| wanted.not_found(project))?;
    let found = store.find(wanted)?.ok_or_else(|| wanted.not_found(project))?;
    let fence = Fence::around(project);
    let (paths, hashes): (Vec<_>, Vec<_>) = (found.package.paths.iter())
        .map(|stored| {
            let sight = fence.look(&stored.path);
            (sight.compared_with(stored), sight.hash())
        })
        .unzip();
    store.mark_delivered(&found, &hashes)?;
    let Package { summary, next_task, skills, origin, .. } = found.package;
    Ok(Loaded { load_token: found.load_token, summary, next_task, paths, skills, origin })
}

/// The project's handoffs, newest first.
pub fn list(project: &str) -> Result<Vec<Listed>> {
    Store::existing(project, store::PATIENT)?.map_or(Ok(Vec::new()), |store| store.list(false))
}

/// Those that were never loaded. Made for a hook: it creates nothing and hardly waits for a lock.
pub fn undelivered(project: &str) -> Result<Vec<Listed>> {
    Store::existing(project, store::HASTY)?.map_or(Ok(Vec::new()), |store| store.list(true))
}

fn save(
    project: &str,
    request: Request,
    session: Option<&Session>,
    origin: Option<Origin>,
) -> Result<Prepared> {
    request.check()?;
    let note_tokens = request.note_tokens();
    let Request { summary, next_task, paths_to_keep, skills_to_keep, load_token } = request;
    let fence = Fence::around(project);
    let kept = merged(project, paths_to_keep);
    let mut skills: Vec<String> = Vec::new();
    for skill in skills_to_keep.iter().map(|skill| skill.trim().trim_start_matches(SKILL_PREFIX)) {
        if skills.iter().all(|known| known != skill) {
            skills.push(skill.to_owned());
        }
    }

    let buckets = session.map(Session::buckets);
    let places: Vec<String> = kept.iter().map(|kept| path::canonical(&kept.path, project)).collect();
    let weight = |places: &[String]| {
        let files = buckets.iter().flat_map(|buckets| &buckets.files);
        let held = files.filter(|file| places.iter().any(|place| path::below(&file.path, place).is_some()));
        held.map(|file| file.tokens).reduce(|sum, tokens| sum + tokens)
    };
    let carried: Vec<String> =
        skills.iter().map(|skill| format!("{SKILL_PREFIX}{skill}")).chain(places.iter().cloned()).collect();
    let floor = buckets.as_ref().and_then(|buckets| buckets.floor);
    let baseline = floor.map(|floor| floor + note_tokens + weight(&carried).unwrap_or(0));

    let (paths, stored) = (kept.into_iter().zip(places))
        .map(|(kept, place)| stamped(&fence.look(&kept.path), kept.clone(), weight(&[place])))
        .unzip();
    let package = Package { summary, next_task, paths: stored, skills, origin };
    let load_token = match load_token.as_deref().and_then(as_token) {
        None => Store::created(project)?.add(&package)?,
        Some(token) => {
            let unknown = || Wanted::Token(&token).not_found(project);
            let store = Store::existing(project, store::PATIENT)?.ok_or_else(unknown)?;
            if !store.revise(&token, &package)? {
                return Err(unknown());
            }
            token
        }
    };
    session.into_iter().for_each(super::stage::note_saved);
    Ok(Prepared { load_token, paths, baseline })
}

fn stamped(sight: &Sight, kept: KeptPath, tokens: Option<u64>) -> (PreparedPath, StoredPath) {
    let stored = StoredPath { path: kept.path, symbols: kept.symbols, hash: sight.hash() };
    let now = sight.compared_with(&stored);
    let gone = now.symbols.into_iter().filter(|symbol| symbol.missing == Some(true));
    let missing_symbols = gone.map(|symbol| symbol.name).collect();
    (PreparedPath { path: now.path, tokens, missing: now.missing, missing_symbols }, stored)
}

/// One entry for each file however it was spelled, named from the project's root where it lies inside.
fn merged(project: &str, given: Vec<KeptPath>) -> Vec<KeptPath> {
    let mut merged: Vec<KeptPath> = Vec::new();
    for kept in given {
        let place = path::canonical(kept.path.trim(), project);
        let name =
            path::below(&place, project).map_or(&*place, |rest| if rest.is_empty() { "." } else { rest });
        let entry = match merged.iter().position(|known| known.path == name) {
            Some(at) => &mut merged[at],
            None => merged.push_mut(KeptPath { path: name.to_owned(), symbols: Vec::new() }),
        };
        for symbol in kept.symbols {
            if !entry.symbols.contains(&symbol) {
                entry.symbols.push(symbol);
            }
        }
    }
    merged
}

/// A token as it is stored, from one as it was typed or pasted.
fn as_token(typed: &str) -> Option<String> {
    let words: Vec<&str> =
        typed.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let token = if words.is_empty() { typed.trim().to_owned() } else { words.join("-").to_lowercase() };
    Some(token).filter(|token| !token.is_empty())
}
