//! Turns a request into a stored handoff.

use std::path::{Path, PathBuf};

use super::choose::Wanted;
use super::inspect::{Fence, Sight};
use super::package::{Package, StoredPath, Writer};
use super::stage;
use super::store::{self, HandoffStore};
use crate::handoff::{KeptPath, Origin, Prepared, PreparedPath, Request, content_words};
use crate::native::follow::{self, Extent, Pace};
use crate::native::project::moves::Whereabouts;
use crate::native::project::workspace;
use crate::project::{SKILL_PREFIX, path};
use crate::{Error, Result, Session, Settings};

/// A search goes back through this many sessions.
const MOST_SESSIONS: usize = 10;

/// The session that hands off. It must have been read with its history.
#[derive(Clone, Copy)]
pub struct Author<'a> {
    pub session: &'a Session,
    pub transcript: &'a Path,
}

/// Stores a handoff, or revises the one that the request names.
pub fn prepare(project: &str, request: Request, author: Option<Author>) -> Result<Prepared> {
    save(project, request, author, false)
}

/// Stores the session's model-free draft, in the place of an earlier one that nobody has loaded. It is filed under
/// the session's project, or under the working directory's if that folder is not on this machine.
pub fn draft(author: Author) -> Result<Prepared> {
    let empty = || Error::Refused("the session has no request, to-do or file to hand over".to_owned());
    let project = match author.session.project().filter(|root| Path::new(root).is_dir()) {
        Some(root) => root.to_owned(),
        None => workspace::project_of(&workspace::current_directory()?),
    };
    save(&project, author.session.draft().ok_or_else(empty)?, Some(author), true)
}

/// Stores the draft of a transcript, with a prompt that has not reached it as the latest request.
pub fn draft_with_prompt(transcript: &Path, settings: &Settings, prompt: &str) -> Result<Prepared> {
    let mut session = follow::read(transcript, settings, Extent::EVERYTHING, Pace::default())?.session;
    session.note_unsent(prompt);
    draft(Author { session: &session, transcript })
}

fn save(project: &str, request: Request, author: Option<Author>, is_draft: bool) -> Result<Prepared> {
    request.check()?;
    let session = author.map(|author| author.session);
    let note_tokens = request.note_tokens();
    let status = session.map(Session::status);
    let origin = status.as_ref().and_then(|status| {
        if is_draft { Origin::of_draft(status) } else { Origin::of_note(status, note_tokens) }
    });
    let Request { summary, next_task, paths_to_keep, skills_to_keep, load_token } = request;
    let summary = if is_draft { summary } else { crate::log::disarmed(summary) };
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
    let kept_tokens = weight(&carried).unwrap_or(0);
    let baseline = floor.map(|floor| floor + note_tokens + kept_tokens);
    let context = status.as_ref().and_then(|status| {
        if is_draft {
            Prepared::context_after_draft(status)
        } else {
            Prepared::context_after_note(status, kept_tokens)
        }
    });

    let (paths, stored) = (kept.into_iter().zip(places))
        .map(|(kept, place)| stamped(&fence.look(&kept.path), kept.clone(), weight(&[place])))
        .unzip();
    let revised =
        Some(Wanted::of(load_token.as_deref(), None)?).filter(|wanted| matches!(wanted, Wanted::Token(_)));
    let store = match &revised {
        Some(wanted) => HandoffStore::existing(store::PATIENT)?.ok_or_else(|| wanted.not_found(project))?,
        None => HandoffStore::created()?,
    };
    let sessions = author.map_or(Vec::new(), |author| sessions_behind(author, Some(&store), project));
    let package = Package { summary, next_task, paths: stored, skills, origin, sessions, is_draft }.masked();
    Whereabouts::of(project).remember()?;
    let load_token = match revised {
        Some(wanted) => store.revise(&wanted.among(&store, project)?.entry, project, &package)?,
        None if is_draft => {
            let id = session.and_then(Session::id);
            let mut waiting = store.entries(Some(0))?.into_iter();
            match waiting.find(|entry| entry.is_draft && id.is_some() && entry.session.as_deref() == id) {
                Some(earlier) => store.revise(&earlier, project, &package)?,
                // A draft's next task may be a sentence of ours, which would name every draft alike.
                None => {
                    let requests = session.map(|session| session.agenda().0).unwrap_or_default();
                    let request = requests.into_iter().rfind(|words| content_words(words).nth(1).is_some());
                    store.add(project, request.unwrap_or(&package.next_task), &package)?
                }
            }
        }
        None => store.add(project, &package.next_task, &package)?,
    };
    if let Some(session) = session {
        stage::note_saved(session);
    }
    Ok(Prepared { load_token, paths, baseline, context })
}

/// The author, the session that it forked from, and those behind the handoff that it loaded.
pub(super) fn sessions_behind(
    Author { session, transcript }: Author,
    store: Option<&HandoffStore>,
    project: &str,
) -> Vec<Writer> {
    let writer = |id: Option<&str>, transcript| Writer {
        agent: session.agent().map(|agent| agent.key().to_owned()),
        id: id.map(str::to_owned),
        transcript,
    };
    let absolute = std::path::absolute(transcript).unwrap_or_else(|_| transcript.to_owned());
    let mut sessions = vec![writer(session.id(), PathBuf::from(&*absolute.to_string_lossy()))];
    sessions.extend(session.forked_from().map(|parent| writer(Some(parent), PathBuf::new())));
    let loaded = session.loaded_handoff().and_then(|token| {
        let store = store?;
        store.package(&Wanted::Token(token.to_owned()).among(store, project).ok()?.entry).ok()
    });
    for earlier in loaded.into_iter().flat_map(|package| package.sessions) {
        if sessions.iter().all(|known| known.transcript != earlier.transcript || known.id != earlier.id) {
            sessions.push(earlier);
        }
    }
    sessions.truncate(MOST_SESSIONS);
    sessions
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
