//! The sessions that lie in some folders, each with its outline.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::entry::Entry;
use super::folders::Folders;
use super::index::{Index, Trait};
use super::outline::Outline;
use crate::agents::Agent;
use crate::base::order::sorted;
use crate::host::{self, Host, Kind, Source, Stamp, Storage};
use crate::project::path;
use crate::record::sessions_named;
use crate::{Error, Result};

/// Deeper than any agent files its sessions, with room for a folder of such homes.
pub(crate) const DEPTH: usize = 10;
/// Starting a thread for fewer files would gain nothing.
const OUTLINES_PER_THREAD: usize = 8;

/// The sessions found so far. A file is outlined again only when it has changed.
#[derive(Default)]
pub struct Catalogue {
    /// Sorted by source.
    entries: Vec<Entry>,
    /// Outlines from an earlier run, by source, which no scan has confirmed yet.
    remembered: Vec<Entry>,
    /// A file has been outlined anew, so there is something to save.
    has_news: bool,
    /// Is made when it is first needed, and dropped when an entry changes.
    index: OnceLock<Index>,
}

impl Catalogue {
    /// An empty catalogue that need not outline again what an earlier one [`saved`](Self::saved).
    pub fn remembering(saved: &[u8]) -> Self {
        Self { remembered: postcard::from_bytes(saved).unwrap_or_default(), ..Self::default() }
    }

    /// The outlines, as bytes that only this build can read; none if there is no new one.
    /// `is_whole` says that the scans covered all of the user's folders, so an outline that none met is dropped.
    pub fn saved(&self, is_whole: bool) -> Option<Vec<u8>> {
        let unmet = self.remembered.iter().filter(|entry| !is_whole && self.entry(&entry.source).is_none());
        let has_changed = self.has_news || (is_whole && self.remembered.len() > self.entries.len());
        let all = has_changed.then(|| self.entries.iter().chain(unmet).collect())?;
        postcard::to_stdvec(&sorted(all, |one: &&Entry, other| one.source.cmp(&other.source))).ok()
    }

    /// Looks at everything in and below these folders afresh.
    pub fn scan(&mut self, folders: &[PathBuf], host: &dyn Host) {
        self.scan_to(DEPTH, folders, host);
    }

    /// Looks afresh at all of the user's folders. A listed one that cannot be used gets an unreadable entry.
    pub fn scan_all(&mut self, folders: &Folders, host: &dyn Host) {
        self.entries.retain(|entry| !entry.is_unreadable());
        self.scan(&folders.of_sessions, host);
        for source in folders.unusable() {
            self.add(source, host);
        }
    }

    /// Looks again at the canonical path `changed`, if it lies in one of these `folders` or holds some.
    pub fn update(&mut self, changed: &str, folders: &[PathBuf], host: &dyn Host) {
        for folder in folders {
            let top = path::canonical(&folder.to_string_lossy(), "");
            match path::below(changed, &top) {
                None if path::below(&top, changed).is_none() => {}
                None | Some("") => self.scan(std::slice::from_ref(folder), host),
                Some(rest) if rest.split('/').any(is_part_of_session) => {}
                Some(rest) => self.update_within(&folder.join(rest), host),
            }
        }
    }

    fn update_within(&mut self, changed: &Path, host: &dyn Host) {
        self.index.take();
        let is_file = host.stamp(changed).is_ok_and(|stamp| stamp.kind == Kind::File);
        let source = Source::lines(changed);
        match self.entries.binary_search_by(|entry| entry.source.cmp(&source)) {
            Ok(place) if is_file => self.entries[place] = self.outlined(source, host),
            _ => self.scan(&[changed.parent().filter(|_| is_file).unwrap_or(changed).to_owned()], host),
        }
    }

    /// Takes in one source, whatever its name and whether or not it can be read.
    pub fn add(&mut self, source: Source, host: &dyn Host) {
        if let Err(place) = self.entries.binary_search_by(|entry| entry.source.cmp(&source)) {
            let entry = self.outlined(source, host);
            self.entries.insert(place, entry);
            self.index.take();
        }
    }

    /// Drops the entries of these sources.
    pub fn leave_out(&mut self, sources: &[Source]) {
        self.entries.retain(|entry| !sources.contains(&entry.source));
        self.index.take();
    }

    /// Looks afresh wherever the relatives of `transcript` may be.
    pub fn scan_around(&mut self, transcript: &Path, host: &dyn Host) {
        let of = |agent: &Agent| (agent.profile().relatives_folders)(transcript);
        match (Vec::from_iter(Agent::ALL.iter().flat_map(of)), transcript.parent()) {
            (folders, Some(own)) if folders.is_empty() => self.scan_to(1, &[own.to_owned()], host),
            (folders, _) => self.scan(&folders, host),
        }
    }

    fn scan_to(&mut self, depth: usize, folders: &[PathBuf], host: &dyn Host) {
        let is_part = |path: &Path| is_part_of_session(host::file_name(path));
        let mut found = Vec::new();
        let mut visit = |path: PathBuf, stamp: Stamp| {
            let mut sources = Agent::ALL.iter().map(|agent| (agent.profile().sources_in)(&path, host));
            if stamp.length > 0 && !is_part(&path) {
                found.extend(sources.find(|sources| !sources.is_empty()).unwrap_or_default());
            }
        };
        let mut obstacles = Vec::new();
        for folder in folders {
            match host.stamp(folder) {
                // A database stands where another agent has a folder.
                Ok(stamp) if stamp.kind == Kind::File => visit(folder.clone(), stamp),
                _ => obstacles.extend(host::walk(host, folder, depth, &|name| !is_part(name), &mut visit)),
            }
        }
        found.extend(obstacles);
        self.index.take();
        let mut entries = self.all_outlined(found, host);
        let is_elsewhere =
            |entry: &Entry| !folders.iter().any(|folder| entry.source.path.starts_with(folder));
        entries.extend(std::mem::take(&mut self.entries).into_iter().filter(is_elsewhere));
        // Two folders may overlap, or a link lead to a file that is listed already.
        let is_twin = |one: &mut Entry, other: &mut Entry| {
            one.stamp.identity != 0 && one.stamp == other.stamp && one.source.storage == other.source.storage
        };
        entries = sorted(entries, |one, other| one.stamp.identity.cmp(&other.stamp.identity));
        entries.dedup_by(is_twin);
        self.entries = sorted(entries, |one, other| one.source.cmp(&other.source));
        self.entries.dedup_by(|one, other| one.source == other.source);
    }

    fn outlined(&mut self, source: Source, host: &dyn Host) -> Entry {
        self.known(&source, host).unwrap_or_else(|| {
            self.has_news = true;
            outline(&source, host)
        })
    }

    /// In no order. Files are outlined on every core; a database's sessions share this thread's connection.
    fn all_outlined(&mut self, sources: Vec<Source>, host: &dyn Host) -> Vec<Entry> {
        let (mut entries, mut new) = (Vec::new(), Vec::new());
        for source in sources {
            if matches!(source.storage, Storage::Rows { .. }) {
                entries.push(self.outlined(source, host));
            } else if let Some(known) = self.known(&source, host) {
                entries.push(known);
            } else {
                new.push((source, OnceLock::new()));
            }
        }
        self.has_news |= !new.is_empty();
        let next = AtomicUsize::new(0);
        host.on_threads(new.len() / OUTLINES_PER_THREAD, &|| {
            while let Some((source, entry)) = new.get(next.fetch_add(1, Ordering::Relaxed)) {
                entry.get_or_init(|| outline(source, host));
            }
        });
        entries.extend(new.into_iter().filter_map(|(_, entry)| entry.into_inner()));
        entries
    }

    /// The entry of a source that has not changed since it was outlined.
    fn known(&self, source: &Source, host: &dyn Host) -> Option<Entry> {
        let mut known =
            [&self.entries, &self.remembered].into_iter().filter_map(|all| find(all, source)).peekable();
        let stamp = known.peek().and_then(|_| source.stamp(host).ok())?;
        known.find(|entry| entry.stamp == stamp).cloned()
    }

    /// Every entry, children and files that are no transcripts included.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The entries without the files that a rewind has left behind, which are read with the latest,
    /// and without the empty files of a resume and the second copies of children.
    pub fn current(&self) -> Vec<&Entry> {
        let is_spare = |entry: &Entry| {
            self.same_session(entry).any(|other| other.replaces(entry) || entry.is_stub_of(other))
                || (entry.outline.info.is_child() && self.is_lesser_copy(entry))
        };
        self.entries.iter().filter(|entry| !is_spare(entry)).collect()
    }

    /// The entries of the same agent as `own` that have a trait, without `own`.
    pub(super) fn others<'a>(
        &'a self,
        own: &'a Entry,
        wanted: Option<Trait>,
    ) -> impl Iterator<Item = &'a Entry> + use<'a> {
        let index = self.index.get_or_init(|| Index::of(&self.entries));
        let places = wanted.map_or(&[][..], |wanted| index.places(wanted));
        let is_other =
            move |other: &&Entry| other.outline.agent == own.outline.agent && !std::ptr::eq(*other, own);
        places.iter().map(|&place| &self.entries[place]).filter(is_other)
    }

    /// The other files that have the same session's id.
    pub(super) fn same_session<'a>(&'a self, own: &'a Entry) -> impl Iterator<Item = &'a Entry> {
        self.others(own, own.id().map(Trait::Id))
    }

    /// The entry for this source, if a scan has met it.
    pub fn entry(&self, source: &Source) -> Option<&Entry> {
        find(&self.entries, source)
    }

    /// The sessions that are nobody's child, the latest at work first.
    pub fn newest_first(&self) -> Vec<&Entry> {
        let own = self.entries.iter().filter(|entry| {
            entry.outline.agent.is_some() && !entry.outline.info.is_child() && !self.is_lesser_copy(entry)
        });
        let time = |entry: &Entry| (entry.outline.active_at(), entry.stamp.modified);
        sorted(own.collect(), |one, other| time(other).cmp(&time(one)))
    }

    /// The file that stands for the session with exactly this id.
    pub fn with_id(&self, id: &str) -> Option<&Entry> {
        let files = self.entries.iter().filter(|entry| entry.id() == Some(id));
        files.max_by_key(|entry| (!self.is_lesser_copy(entry), entry.fullness()))
    }

    /// The session whose id is `given`, or starts or ends with it. Of several copies, the fullest.
    pub fn named(&self, given: &str) -> Result<Option<&Entry>> {
        let found = sessions_named(given, &self.entries, Entry::id);
        match found.iter().find(|entry| entry.id() != found[0].id()) {
            None => Ok(found.first().and_then(|entry| self.with_id(entry.id()?))),
            Some(other) => Err(Error::Refused(format!(
                "{given} could be {} or {}; give more of the id",
                found[0].id().unwrap_or_default(),
                other.id().unwrap_or_default()
            ))),
        }
    }
}

pub(crate) fn is_part_of_session(name: &str) -> bool {
    Agent::ALL.iter().any(|agent| (agent.profile().is_part_of_session)(name))
}

fn find<'a>(entries: &'a [Entry], source: &Source) -> Option<&'a Entry> {
    entries.binary_search_by(|entry| entry.source.cmp(source)).ok().map(|at| &entries[at])
}

/// A file that cannot be read is listed with an empty outline, and gets its message when it is opened.
fn outline(source: &Source, host: &dyn Host) -> Entry {
    let read = source.stamp(host).and_then(|stamp| Ok((stamp, Outline::of(source, stamp.length, host)?)));
    let (stamp, outline) = read.unwrap_or_default();
    Entry { source: source.clone(), stamp, outline }
}
