//! The folders that hold the user's sessions: the agents' own, and those that the settings list.

use std::io;
use std::path::{Path, PathBuf};

use super::outline::Outline;
use super::typed_path::folder_meant;
use crate::Result;
use crate::agents::Agent;
use crate::host::{self, Bytes, Host, Kind, Places, Source, Stamp, Storage};

/// One of these marks a home folder, whose own `projects` or `tmp` is no agent's.
const SIGNS_OF_A_HOME: [&str; 5] = ["AppData", "Library", ".profile", ".bashrc", ".zshrc"];
/// A year, a month, a day and the file.
const DATED_DEPTH: usize = 4;

/// The folder of `agent` that holds `transcript`, whichever one the environment names.
/// None for a file that lies elsewhere. Links are not followed, since profiles with different logins may share sessions.
pub fn agent_folder_of(agent: Agent, transcript: &Path, host: &dyn Host) -> Option<PathBuf> {
    let (profile, places) = (agent.profile(), Places(host));
    let own = profile.folder(places).ok()?;
    let folders = (profile.session_folders)(&own, places);
    let within = Vec::from_iter(folders.iter().filter_map(|folder| folder.strip_prefix(&own).ok()));
    let holds = |folder: &&Path| within.iter().any(|name| transcript.starts_with(folder.join(name)));
    if holds(&own.as_path()) {
        return Some(own);
    }
    let is_moved = || folders.iter().any(|folder| transcript.starts_with(folder));
    transcript.ancestors().find(holds).map(Path::to_owned).or_else(|| is_moved().then(|| own.clone()))
}

/// Where the user's sessions are looked for.
pub struct Folders {
    /// The folders and databases that hold sessions, each once, whether or not they exist.
    pub of_sessions: Vec<PathBuf>,
    /// What the settings list, in their order.
    pub listed: Vec<ListedFolder>,
}

/// One of the settings' `agentFolders`.
pub struct ListedFolder {
    /// Where it is on this machine.
    pub path: PathBuf,
    /// The folders and databases of sessions that it stands for, or why there are none.
    pub of_sessions: std::result::Result<Vec<PathBuf>, String>,
}

impl Folders {
    /// Those of the host's environment and settings.
    pub fn of(host: &dyn Host) -> Result<Self> {
        let listed = Vec::from_iter(host.listed_folders().iter().map(|typed| ListedFolder::at(typed, host)));
        let mut all = Vec::new();
        for &agent in Agent::ALL {
            all.extend(in_environment(agent, host)?);
        }
        // A profile's variable would otherwise hide the usual folder from whatever runs under that profile.
        if let Some(home) = host.home().filter(|_| !listed.is_empty()) {
            all.extend(Surroundings::in_home(&home, host).session_folders());
        }
        all.extend(listed.iter().flat_map(|listed| listed.of_sessions.iter().flatten().cloned()));
        let (mut of_sessions, mut seen) = (Vec::new(), Vec::new());
        for folder in all {
            let real = host.real_path(&folder).unwrap_or_else(|| folder.clone());
            if !seen.contains(&real) {
                seen.push(real);
                of_sessions.push(folder);
            }
        }
        Ok(Self { of_sessions, listed })
    }

    /// A source that stands for each listed folder whose sessions cannot be had.
    pub fn unusable(&self) -> impl Iterator<Item = Source> {
        self.listed.iter().filter_map(|listed| {
            let cause = listed.of_sessions.as_ref().err()?;
            let reason = format!("{cause} (agentFolders in the settings lists it)");
            Some(Source { path: listed.path.clone(), storage: Storage::Unreadable(reason) })
        })
    }
}

/// The folders that hold the user's transcripts, whether or not they exist.
pub fn session_folders(host: &dyn Host) -> Result<Vec<PathBuf>> {
    Ok(Folders::of(host)?.of_sessions)
}

fn in_environment(agent: Agent, host: &dyn Host) -> Result<Vec<PathBuf>> {
    Ok((agent.profile().session_folders)(&agent.profile().folder(Places(host))?, Places(host)))
}

impl ListedFolder {
    fn at(typed: &str, host: &dyn Host) -> Self {
        match folder_meant(typed, host) {
            Ok(path) => Self { of_sessions: sessions_at(&path, host), path },
            Err(cause) => Self { path: typed.into(), of_sessions: Err(cause) },
        }
    }
}

/// Takes `folder` for a home, for an agent's folder of sessions, for its own folder, or for a folder of transcripts.
fn sessions_at(folder: &Path, host: &dyn Host) -> std::result::Result<Vec<PathBuf>, String> {
    let exists = |path: &PathBuf| !host.stamp(path).is_err_and(|cause| host::is_absent(&cause));
    match host.stamp(folder) {
        Ok(stamp) if stamp.kind == Kind::Folder => _ = host.names_in(folder).map_err(|it| it.to_string())?,
        Ok(_) if is_transcript(folder, host) => return Ok(vec![folder.to_owned()]),
        Ok(_) => return Err("it is a file, and not a folder".to_owned()),
        Err(cause) if host::is_absent(&cause) => return Err("there is no such folder".to_owned()),
        Err(cause) => return Err(cause.to_string()),
    }
    let of_home = Surroundings::in_home(folder, host).session_folders();
    if of_home.iter().any(exists) {
        return Ok(of_home);
    }
    if host.home().as_deref() == Some(folder) || SIGNS_OF_A_HOME.iter().any(|sign| exists(&folder.join(sign)))
    {
        return Err("it is a home folder in which no agent has kept a session".to_owned());
    }
    let by_agent =
        |folder: &Path| Vec::from_iter(Agent::ALL.iter().map(|&agent| kept_in(folder, agent, host)));
    let mut found = folder.parent().map(by_agent).unwrap_or_default();
    found.retain(|folders| folders.iter().any(|own| own == folder));
    if found.is_empty() {
        found = by_agent(folder);
        found.retain(|folders| folders.iter().any(exists));
    }
    match found.concat() {
        found if !found.is_empty() => Ok(found),
        _ if has_transcripts(folder, host) => Ok(vec![folder.to_owned()]),
        _ => {
            Err("it holds no agent's sessions; name a folder such as ~/.claude, or the home that it is in"
                .into())
        }
    }
}

/// Where `agent` would keep its sessions if `folder` were its own or its data folder, or held that.
fn kept_in(folder: &Path, agent: Agent, host: &dyn Host) -> Vec<PathBuf> {
    let (profile, mut kept) = (agent.profile(), Vec::new());
    let plain = Surroundings::in_home(&host.home().unwrap_or_default(), host);
    let usual = in_environment(agent, &plain).unwrap_or_default();
    let inner = profile.folder(Places(&plain)).map(|own| folder.join(host::file_name(&own)));
    let own = inner.ok().filter(|inner| host.stamp(inner).is_ok()).unwrap_or_else(|| folder.to_owned());
    for data in folder.ancestors().take(2) {
        let moved = Surroundings { data: Some(data.to_owned()), ..Surroundings::in_home(&plain.home, host) };
        let is_beside = |found: &PathBuf| data != folder && found.starts_with(data) && !kept.contains(found);
        let mut found = (profile.session_folders)(&own, Places(&moved));
        found.retain(|found| found.starts_with(folder) || !(usual.contains(found) || is_beside(found)));
        kept.extend(found);
    }
    kept
}

/// It looks no further than a folder of projects or of dates, since a mistaken one may hold a whole disk.
fn has_transcripts(folder: &Path, host: &dyn Host) -> bool {
    let mut has_one = false;
    let mut look = |path: PathBuf, _| has_one = has_one || is_transcript(&path, host);
    host::walk(host, folder, 2, &|name| !host::file_name(name).starts_with('.'), &mut look);
    host::walk(host, folder, DATED_DEPTH, &|name| host::file_name(name).parse::<u16>().is_ok(), &mut look);
    has_one
}

fn is_transcript(path: &Path, host: &dyn Host) -> bool {
    let is_known = |source: Source| {
        source.stamp(host).and_then(|_| Outline::of_opening(&source, host)).is_ok_and(|it| it.agent.is_some())
    };
    Agent::ALL.iter().any(|agent| (agent.profile().sources_in)(path, host).into_iter().any(is_known))
}

/// The host's files, as seen by a user who has this home and has moved no agent's folder.
struct Surroundings<'a> {
    host: &'a dyn Host,
    home: PathBuf,
    /// `XDG_DATA_HOME`.
    data: Option<PathBuf>,
}

impl<'a> Surroundings<'a> {
    fn in_home(home: &Path, host: &'a dyn Host) -> Self {
        Self { host, home: home.to_owned(), data: None }
    }

    fn session_folders(&self) -> Vec<PathBuf> {
        Agent::ALL.iter().flat_map(|&agent| in_environment(agent, self).unwrap_or_default()).collect()
    }
}

impl Host for Surroundings<'_> {
    fn variable(&self, name: &str) -> Option<PathBuf> {
        self.data.clone().filter(|_| name == "XDG_DATA_HOME")
    }

    fn home(&self) -> Option<PathBuf> {
        Some(self.home.clone())
    }

    /// The home may be of another system than the host, as under WSL.
    fn is_windows(&self) -> bool {
        self.host.stamp(&self.home.join("AppData")).is_ok()
    }

    fn stamp(&self, path: &Path) -> io::Result<Stamp> {
        self.host.stamp(path)
    }

    fn now(&self) -> i64 {
        self.host.now()
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.host.names_in(folder)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.host.real_path(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Bytes>> {
        self.host.open(path)
    }
}

/// The titles that agents keep outside their transcripts, by session id. A later one replaces an earlier.
pub fn titles(host: &dyn Host) -> Vec<(String, String)> {
    let (folders, mut titles) = (session_folders(host).unwrap_or_default(), Vec::new());
    let mut own = Vec::from_iter(folders.iter().filter_map(|folder| folder.parent()));
    own.dedup();
    // The folder in use comes last, since another may be an older copy of it.
    for folder in own.into_iter().rev() {
        for (id, title) in Agent::ALL.iter().flat_map(|agent| (agent.profile().titles)(folder, host)) {
            titles.push((id, crate::secrets::masked(&title).into_owned()));
        }
    }
    titles
}
