//! Finds this machine's sessions, through a catalogue that is cached between runs.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::agents::{Agent, FileKind, SavedRun, SavedRuns, output, source_at};
use crate::discovery::{self, Catalogue, Entry, Family, Folders, Scope};
use crate::host::{CacheKind, Source, Storage};
use crate::native::fs::agent_database::kept_open_during;
use crate::native::fs::machine::Machine;
use crate::native::fs::{cache, files, log};
use crate::native::project::workspace;
use crate::project::{label, path};
use crate::record::short_id;
use crate::secrets::{self, Kind};
use crate::{Error, Result, Session};

/// The path that stands for it.
pub const STANDARD_INPUT: &str = "-";

/// The folders that hold the user's transcripts, whether or not they exist.
pub fn agent_folders() -> Result<Vec<PathBuf>> {
    discovery::session_folders(&Machine)
}

/// All of the user's sessions.
pub fn catalogue() -> Result<Catalogue> {
    let folders = Folders::of(&Machine)?;
    Ok(cached(true, |catalogue| catalogue.scan_all(&folders, &Machine)))
}

/// The sessions in these files and folders, or of these ids; with none, all of the user's.
pub fn catalogue_of(paths: &[PathBuf]) -> Result<Catalogue> {
    if paths.is_empty() {
        return catalogue();
    }
    let paths = paths.iter().map(|path| named(path)).collect::<Result<Vec<_>>>()?;
    let mut catalogue = Catalogue::default();
    kept_open_during(|| catalogue.scan(&paths, &Machine));
    for file in paths.iter().filter(|path| !path.is_dir()) {
        let source = source_at(file, &Machine);
        // The scan has listed the sessions of a database that was named as a whole.
        if !matches!(source.storage, Storage::Unreadable(_)) || !file.is_file() {
            if source.path != *file {
                family_of(&source, &[]).children.into_iter().for_each(|child| catalogue.add(child, &Machine));
            }
            catalogue.add(source, &Machine);
        }
    }
    Ok(catalogue)
}

/// The family of one session, wherever its file lies.
pub fn family_of(source: &Source, teams: &[String]) -> Family {
    cached(false, |catalogue| catalogue.scan_around(&source.path, &Machine)).family_of(source, teams)
}

fn cached(is_whole: bool, scan: impl FnOnce(&mut Catalogue)) -> Catalogue {
    let (file, seed) = (cache::path(CacheKind::Catalogue, 0).ok(), CacheKind::Catalogue.seed(0, &Machine));
    let bytes = file.as_ref().and_then(|file| std::fs::read(file).ok()).unwrap_or_default();
    let mut catalogue = Catalogue::remembering(cache::unsealed(&bytes, seed).unwrap_or_default());
    kept_open_during(|| scan(&mut catalogue));
    // One file is outlined sooner than its outline is stored.
    if let Some((file, saved)) =
        file.zip(catalogue.saved(is_whole)).filter(|_| is_whole || catalogue.entries().len() > 1)
    {
        cache::swap_in(&file, &cache::sealed(&saved, seed)).unwrap_or_else(|error| log::failure(&error));
    }
    catalogue
}

/// The scope of the folder that the command runs in.
pub fn here() -> Result<Scope> {
    Ok(Scope::around(&workspace::current_directory()?, Machine::shared()))
}

/// The transcript that the user named: by its path, by its session's id, or by a run's saved output.
pub fn given(name: &Path) -> Result<PathBuf> {
    let source = source_at(name, &Machine);
    let Some(refusal) = FileKind::at(&source, &Machine).refusal(&source.name()) else { return named(name) };
    let (mut runs, own) = (SavedRuns::default(), catalogue()?);
    runs.add(
        &output::opened(&source, &Machine).and_then(output::whole).map_err(files::failed("read", name))?,
    );
    let transcript = if let [run] = &runs.finish()[..] { transcript_of(run, &own) } else { None };
    transcript.map(path_of).ok_or(refusal)
}

/// The transcript of a run's session.
pub fn transcript_of<'a>(run: &SavedRun, catalogue: &'a Catalogue) -> Option<&'a Entry> {
    catalogue.with_id(&run.session).filter(|entry| entry.outline.agent == Some(run.agent))
}

/// For a command that an output is not enough for.
pub fn no_transcript(run: &SavedRun) -> Error {
    Error::Refused(format!(
        "found only the output of {}'s session {}, and this needs its transcript. \
         Run it where the agent ran; `carrycost usage` gives the cost from the output alone",
        run.agent.name(),
        short_id(&run.session)
    ))
}

/// The file with this path, or of the session with this id.
fn named(name: &Path) -> Result<PathBuf> {
    if name == Path::new(STANDARD_INPUT) {
        return Err(Error::Refused("this command does not read standard input; give a file".to_owned()));
    }
    let is_like_id = |name: &&str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'))
    };
    let Some(id) = name.to_str().filter(is_like_id).filter(|_| !name.exists()) else {
        return Ok(name.to_owned());
    };
    let unknown = || {
        Error::Refused(format!(
            "found no file {id}, and no transcript of a session with that id. `carrycost sessions` lists the ids, \
             and `carrycost usage --by session` has the cost of those whose transcripts are gone"
        ))
    };
    catalogue()?.named(id)?.map(path_of).ok_or_else(unknown)
}

/// The file that the user named, or else the newest session of the project that the command runs in.
pub fn given_or_newest(name: Option<&Path>) -> Result<PathBuf> {
    if let Some(name) = name {
        return given(name);
    }
    let scope = here()?;
    scope.sessions(&catalogue()?).first().copied().map(path_of).ok_or_else(|| {
        Error::Refused(format!(
            "found no {} session for {}. \
             Name a transcript, list the others with `carrycost sessions`, or try `carrycost demo`",
            Agent::listed("or"),
            scope.checkout.root,
        ))
    })
}

/// The newest session of the checkout at `root`, and never one of another worktree.
pub fn newest_of(root: &str) -> Result<Option<PathBuf>> {
    Ok(Scope::around(root, Machine::shared()).newest_here(&catalogue()?).map(path_of))
}

fn path_of(entry: &Entry) -> PathBuf {
    entry.source.location()
}

/// Sessions' titles, some of which the agents keep outside the transcripts.
pub struct Titles(LazyLock<HashMap<String, String>>);

impl Default for Titles {
    fn default() -> Self {
        Self(LazyLock::new(|| discovery::titles(&Machine).into_iter().collect()))
    }
}

impl Titles {
    /// Without reading the transcript, so only a title that is kept outside it.
    pub fn of_entry(&self, entry: &Entry) -> Option<&str> {
        self.0.get(entry.id()?).map(String::as_str)
    }

    /// The client's title, or else the first line of the first prompt, which is for the user's eyes only.
    pub fn of(&self, session: &Session) -> Option<String> {
        self.given(session).or_else(|| session.first_line().map(str::to_owned))
    }

    /// The client's title.
    pub fn given(&self, session: &Session) -> Option<String> {
        session.id().and_then(|id| self.0.get(id).cloned()).or_else(|| session.title().map(str::to_owned))
    }
}

/// Those of `all` that the user means, by a folder in one, by a name or by a part of a path.
pub fn projects_meant<'a>(typed: &str, all: impl IntoIterator<Item = &'a str>) -> Result<Vec<String>> {
    let mut all = Vec::from_iter(BTreeSet::from_iter(all));
    let folder = path::canonical(typed, &workspace::current_directory()?);
    let is_path = typed.starts_with('.') || typed.contains(['/', '\\']);
    if is_path && Path::new(&folder).is_dir() {
        // The history has a path with any key in it masked.
        let spelt = |project: &str| path::comparable(&secrets::masked_as(project, Kind::Name)).to_string();
        let exact = spelt(&Scope::around(&folder, Machine::shared()).checkout.project);
        all.retain(|project| spelt(project) == exact);
    } else {
        all = label::meant_by(typed, &all);
    }
    Ok(all.into_iter().map(str::to_owned).collect())
}
