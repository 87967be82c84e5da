//! Which sessions are one another's children, forks and originals.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::catalogue::Catalogue;
use super::entry::Entry;
use super::index::Trait;
use super::outline::Outline;
use crate::base::key::{KeyMap, KeySet, key_of};
use crate::base::order::sorted;
use crate::host::{self, Source};

/// A file that was made this long after its latest call was copied here, so its own time says nothing.
const WRITING_DELAY_MS: i64 = 5_000;
/// A fork of a fork of a fork… is followed back this far, which also ends a circle.
const MAX_BASES: usize = 32;

/// The other sessions that one session's figures depend on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Family {
    /// Its children and theirs, as far as they are stored like sessions. What they spend counts as its own.
    pub children: Vec<Source>,
    /// Older sessions that it may have copied calls from, eldest first, each with its id.
    pub elders: Vec<(String, Source)>,
    /// For a file that copied nothing: the sessions that it goes on from, eldest first, and how many bytes of each.
    pub bases: Vec<(String, Source, u64)>,
    /// Its own files from before a rewind. All of their calls are its spend, though some have left its context.
    pub earlier_files: Vec<Source>,
}

impl Family {
    /// Whether the session may have calls or context from another file than its own.
    pub(super) fn has_older_files(&self) -> bool {
        !(self.elders.is_empty() && self.bases.is_empty() && self.earlier_files.is_empty())
    }
}

/// Finds the family of the session in a source, given the teams that it has led.
pub type Relatives<'a> = &'a dyn Fn(&Source, &[String]) -> Family;

/// Hands `entries` to `read` in rounds, so that each is read once: as a child where its parent is among them,
/// and otherwise on its own. `read` returns the [names](Source::name) of the children that it took in.
pub fn parents_first(entries: Vec<&Entry>, read: &mut dyn FnMut(&[&Entry]) -> Vec<String>) {
    let (mut children, mut next): (Vec<&Entry>, Vec<&Entry>) =
        entries.into_iter().partition(|entry| entry.outline.info.is_child());
    while !next.is_empty() || !children.is_empty() {
        let taken = sorted(read(&next), Ord::cmp);
        children.retain(|child| taken.binary_search(&child.source.name()).is_err());
        // An orphan's own children wait for it.
        let ids = sorted(children.iter().filter_map(|child| child.id()).collect(), Ord::cmp);
        let waits = |child: &Entry| {
            child.outline.info.parent.as_deref().is_some_and(|id| ids.binary_search(&id).is_ok())
        };
        next = children.extract_if(.., |child| !waits(child)).collect();
        if next.is_empty() {
            // Those that are left name one another in a circle.
            next.extend(children.pop());
        }
    }
}

impl Catalogue {
    /// These entries, and every session whose spend may include one of them.
    pub fn with_ancestors<'a>(&'a self, entries: Vec<&'a Entry>) -> Vec<&'a Entry> {
        let mut found = Distinct::default();
        found.extend(entries);
        let may_lead = |other: &&Entry| !found.has(other) && !other.outline.info.is_child();
        let (mut leaders, mut next) = (Vec::from_iter(self.entries().iter().filter(may_lead)), 0);
        while let Some(&child) = found.entries.get(next) {
            let info = &child.outline.info;
            if info.is_child() {
                found.extend(self.others(child, info.parent.as_deref().map(Trait::Id)));
            }
            if info.is_child() && !info.teams.is_empty() {
                found.extend(leaders.extract_if(.., |leader| {
                    leader.outline.agent == child.outline.agent && leader.was_open_at(info.began_at)
                }));
            }
            next += 1;
        }
        found.entries
    }

    /// The sessions that pay for these entries, each once: an entry itself, or its eldest ancestor that has a file.
    pub fn payers_of<'a>(&'a self, entries: impl IntoIterator<Item = &'a Entry>) -> Vec<&'a Entry> {
        let parent_of = |child: &&'a Entry| {
            let files = self.others(child, child.outline.info.parent.as_deref().map(Trait::Id));
            files.filter(|file| !self.is_lesser_copy(file)).max_by_key(|file| file.fullness())
        };
        let mut payers = Distinct::default();
        for entry in entries {
            let mut line = std::iter::successors(Some(entry), parent_of);
            // Those that name one another in a circle have no eldest.
            let eldest = line.by_ref().take(MAX_BASES).last();
            payers.extend(eldest.filter(|_| line.next().is_none()).or(Some(entry)));
        }
        payers.entries
    }

    /// The sessions, other than `originals`, that may have copied calls from one of those.
    pub fn copiers_of<'a>(&'a self, originals: &[&'a Entry]) -> Vec<&'a Entry> {
        let mut given = Distinct::default();
        given.extend(originals.iter().copied());
        let is_copier =
            |entry: &&Entry| !given.has(entry) && self.elders_of(entry).iter().any(|elder| given.has(elder));
        let mut candidates = Distinct::default();
        let mut folders = KeySet::default();
        for original in originals {
            candidates.extend(self.others(original, original.outline.first_call.map(Trait::FirstCall)));
            let folder = original.source.path.parent();
            if folders.insert(key_of(&folder.unwrap_or(&original.source.path).to_string_lossy())) {
                candidates.extend(self.others(original, Some(Trait::OpensCompacted(folder))));
            }
        }
        candidates.entries.into_iter().filter(is_copier).collect()
    }

    /// Whether another file holds more of the same session, as the original of an archived copy does.
    pub fn is_lesser_copy(&self, own: &Entry) -> bool {
        self.same_session(own).next().is_some()
            && (self.same_session(own).any(|other| other.replaces(own) || own.is_stub_of(other))
                || self.elders_of(own).iter().any(|elder| elder.id() == own.id()))
    }

    /// The family of the session in `source`, among those that the scans have met.
    pub fn family_of(&self, source: &Source, teams: &[String]) -> Family {
        self.family(source, teams, false)
    }

    /// A family for a sum over files, where a fuller copy of the session itself counts as an elder too.
    pub fn family_among_copies(&self, source: &Source, teams: &[String]) -> Family {
        self.family(source, teams, true)
    }

    fn family(&self, source: &Source, teams: &[String], with_copies: bool) -> Family {
        let Some(own) = self.entry(source) else { return Family::default() };
        let mut elders = self.elders_of(own);
        elders.retain(|elder| with_copies || elder.id() != own.id());
        let id = |entry: &Entry| entry.id().unwrap_or_default().to_owned();
        Family {
            children: self.children_of(own, teams, &elders),
            elders: elders.iter().map(|elder| (id(elder), elder.source.clone())).collect(),
            bases: self
                .bases_of(own)
                .into_iter()
                .map(|(base, bytes)| (id(base), base.source.clone(), bytes))
                .collect(),
            earlier_files: (self.same_session(own).filter(|other| own.replaces(other)))
                .map(|earlier| earlier.source.clone())
                .collect(),
        }
    }

    fn children_of(&self, own: &Entry, teams: &[String], elders: &[&Entry]) -> Vec<Source> {
        // A teammate names only its team. A name is used again, so its leader is the one that was open when it began.
        let is_teammate = |child: &&Entry| {
            let began_within = |leader: &Entry| leader.was_open_at(child.outline.info.began_at);
            !own.outline.info.is_child()
                && began_within(own)
                && !elders.iter().any(|elder| began_within(elder))
        };
        let mut family = Distinct::default();
        family.extend([own]);
        for team in teams {
            family.extend(self.others(own, Some(Trait::InTeam(team))).filter(is_teammate));
        }
        let mut next = 0;
        while let Some(&parent) = family.entries.get(next) {
            family.extend(self.others(parent, parent.id().map(Trait::ChildOf)));
            next += 1;
        }
        family.entries[1..].iter().map(|child| child.source.clone()).collect()
    }

    fn elders_of<'a>(&'a self, own: &'a Entry) -> Vec<&'a Entry> {
        let outline = &own.outline;
        let mut holders = Distinct::default();
        holders.extend(self.others(own, outline.first_call.map(Trait::FirstCall)));
        // A fork of a compacted session copies only what came after the summary.
        let start = outline.first_call_at.filter(|_| outline.opens_compacted);
        let near = self.others(own, start.map(|at| Trait::AtWork(own.source.path.parent(), at)));
        holders.extend(near.filter(|other| other.was_at_work_at(start)));
        if holders.entries.is_empty() {
            return Vec::new();
        }
        holders.extend([own]);
        // Copies of one session stand together, the fullest first.
        let (session, mut eldest) =
            (|entry: &Entry| key_of(entry.id().unwrap_or_default()), KeyMap::default());
        for (place, holder) in holders.entries.iter().enumerate() {
            let (known, standing) = (eldest.entry(session(holder)).or_insert(place), Entry::standing);
            if standing(holder) < standing(holders.entries[*known]) {
                *known = place;
            }
        }
        let rank = |entry: &'a Entry| {
            let eldest_copy = holders.entries[eldest[&session(entry)]];
            (eldest_copy.standing(), Reverse(entry.fullness()), &entry.source)
        };
        let ranked = sorted(holders.entries.clone(), |one, other| rank(one).cmp(&rank(other)));
        ranked.into_iter().take_while(|entry| entry.source != own.source).collect()
    }

    fn bases_of<'a>(&'a self, own: &'a Entry) -> Vec<(&'a Entry, u64)> {
        let base_of = |&(fork, _): &(&'a Entry, u64)| {
            let (file, bytes) = fork.outline.info.history_base.as_ref()?;
            let older = |wanted| {
                let others = self.others(fork, Some(wanted));
                others.filter(|other| other.outline.info.began_at <= fork.outline.info.began_at)
            };
            // A session's first file has the session's id. A later one has its own id, and only in its name.
            let first = older(Trait::Id(file)).min_by_key(|other| other.outline.info.began_at);
            let later =
                || older(Trait::HasBase).find(|other| host::file_name(&other.source.path).contains(file));
            Some((first.or_else(later)?, *bytes))
        };
        let mut bases =
            Vec::from_iter(std::iter::successors(Some((own, 0)), base_of).skip(1).take(MAX_BASES));
        bases.reverse();
        bases
    }
}

impl Entry {
    /// Whether the session of `other` was rewound, and goes on in this file.
    pub(super) fn replaces(&self, other: &Self) -> bool {
        let (new, old) = (&self.outline.info, &other.outline.info);
        new.history_base.is_some() && new.id == old.id && new.began_at > old.began_at
    }

    /// Whether it has no call, as the file that a resume leaves, while `other` of the same session is fuller.
    pub(super) fn is_stub_of(&self, other: &Self) -> bool {
        let is_fuller = (other.fullness(), &self.source) > (self.fullness(), &other.source);
        self.outline.first_call.is_none() && !self.replaces(other) && is_fuller
    }

    /// Orders the files of one session. Of two that end alike, the one that knows its folder is the fuller.
    pub(super) fn fullness(&self) -> impl Ord + use<> {
        let Outline { first_call, info, .. } = &self.outline;
        (first_call.is_some(), self.outline.active_at(), info.directory.is_some(), self.stamp.length)
    }

    fn was_at_work_at(&self, moment: Option<i64>) -> bool {
        moment.is_some() && self.outline.info.began_at <= moment && moment <= self.outline.last_call_at
    }

    /// A client that names its process also records when it leaves a session, which is open until then.
    fn was_open_at(&self, moment: Option<i64>) -> bool {
        let (info, last_call_at) = (&self.outline.info, self.outline.last_call_at);
        let was_left = info.closed_at >= last_call_at && info.closed_at < moment;
        self.was_at_work_at(moment) || (info.process.is_some() && moment > last_call_at && !was_left)
    }

    /// The source settles a tie the same way every time.
    fn standing(&self) -> (Seniority, &Source) {
        (self.seniority(), &self.source)
    }

    /// Its claim to a call that other sessions hold too.
    pub fn seniority(&self) -> Seniority {
        let (info, active_at) = (&self.outline.info, self.active_at());
        let made_at = self.stamp.created_at.filter(|made| *made <= active_at + WRITING_DELAY_MS);
        Seniority {
            is_child: info.is_child(),
            looks_forked: info.forked_from.is_some() || self.outline.opens_compacted,
            made_at: made_at.unwrap_or(active_at),
        }
    }
}

/// Orders the sessions that hold the same call, so that the least is the one that made it. The rows cannot tell,
/// since a copy keeps their times. The fields decide in their order.
/// The history stores it, so this layout is part of the store's version.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Seniority {
    is_child: bool,
    looks_forked: bool,
    /// When the file was made or, where that says nothing, when its session stopped.
    made_at: i64,
}

/// Entries of one catalogue, each once, in the order that they came in.
#[derive(Default)]
struct Distinct<'a> {
    entries: Vec<&'a Entry>,
    addresses: KeySet,
}

impl<'a> Distinct<'a> {
    fn has(&self, entry: &Entry) -> bool {
        self.addresses.contains(&address(entry))
    }

    fn extend(&mut self, entries: impl IntoIterator<Item = &'a Entry>) {
        self.entries.extend(entries.into_iter().filter(|entry| self.addresses.insert(address(entry))));
    }
}

fn address(entry: &Entry) -> u64 {
    std::ptr::from_ref(entry).addr() as u64
}
