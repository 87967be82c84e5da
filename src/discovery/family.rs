//! Which sessions are one another's children, forks and originals.

use std::cmp::Reverse;

use super::catalogue::{Catalogue, Entry};
use crate::host::{self, Source};
use crate::order::sorted;

/// A file that was made this long after its latest call was copied here, so its own time says nothing.
const WRITING_DELAY_MS: i64 = 5_000;
/// A fork of a fork of a fork… is followed back this far, which also ends a circle.
const MAX_BASES: usize = 32;

/// The other sessions that one session's figures depend on.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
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
        let mut is_in = vec![false; self.entries().len()];
        let place = |entry: &Entry| self.entries().binary_search_by(|known| known.source.cmp(&entry.source));
        entries.iter().filter_map(|entry| place(entry).ok()).for_each(|place| is_in[place] = true);
        let (mut found, mut next) = (entries, 0);
        while let Some(child) = found.get(next).map(|child| &child.outline) {
            let others = self.entries().iter().zip(&mut is_in).filter(|(_, is_in)| !**is_in);
            for (other, is_in) in others.take_while(|_| child.info.is_child()) {
                let is_parent = child.info.parent.is_some() && child.info.parent.as_deref() == other.id();
                let may_lead = !child.info.teams.is_empty() && other.was_open_at(child.info.began_at);
                if other.outline.any_agent == child.any_agent && (is_parent || may_lead) {
                    *is_in = true;
                    found.push(other);
                }
            }
            next += 1;
        }
        found
    }

    /// The family of the session in `source`, among those that the scans have met.
    pub fn family_of(&self, source: &Source, teams: &[String]) -> Family {
        self.family(source, teams, false)
    }

    /// The same for a sum over files, where a fuller copy of the session itself counts as an elder too.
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
            earlier_files: (self.of_same_agent(own).filter(|other| own.replaces(other)))
                .map(|earlier| earlier.source.clone())
                .collect(),
        }
    }

    fn of_same_agent<'a>(&'a self, own: &'a Entry) -> impl Iterator<Item = &'a Entry> {
        self.entries()
            .iter()
            .filter(|other| other.outline.any_agent == own.outline.any_agent && !std::ptr::eq(*other, own))
    }

    fn children_of(&self, own: &Entry, teams: &[String], elders: &[&Entry]) -> Vec<Source> {
        let mut others: Vec<&Entry> =
            self.of_same_agent(own).filter(|other| other.outline.info.is_child()).collect();
        // A teammate names only its team. A name is used again, so its leader is the one that was open when it began.
        let is_teammate = |child: &mut &Entry| {
            let began_within = |leader: &Entry| leader.was_open_at(child.outline.info.began_at);
            child.outline.info.teams.iter().any(|team| teams.contains(team))
                && !own.outline.info.is_child()
                && began_within(own)
                && !elders.iter().any(|elder| began_within(elder))
        };
        let mut family = vec![own];
        family.extend(others.extract_if(.., is_teammate));
        let mut next = 0;
        while let Some(parent) = family.get(next).map(|parent| parent.id()) {
            family.extend(
                others.extract_if(.., |child| {
                    parent.is_some() && child.outline.info.parent.as_deref() == parent
                }),
            );
            next += 1;
        }
        family[1..].iter().map(|child| child.source.clone()).collect()
    }

    fn elders_of<'a>(&'a self, own: &'a Entry) -> Vec<&'a Entry> {
        let outline = &own.outline;
        let may_share_calls = |other: &&Entry| {
            // A fork of a compacted session copies only what came after the summary.
            let holds_its_start = || outline.opens_compacted && other.was_at_work_at(outline.first_call_at);
            let is_near = || other.source.path.parent() == own.source.path.parent();
            outline.first_call.is_some()
                && (other.outline.first_call == outline.first_call || (holds_its_start() && is_near()))
        };
        let holders = Vec::from_iter(self.of_same_agent(own).filter(may_share_calls).chain([own]));
        // Copies of one session stand together, the fullest first.
        let rank = |entry: &'a Entry| {
            let copies = holders.iter().filter(|copy| copy.id() == entry.id());
            (
                copies.map(|copy| copy.seniority()).min(),
                Reverse((entry.active_at(), entry.stamp.length)),
                &entry.source,
            )
        };
        let ranked = sorted(holders.iter().map(|&entry| (rank(entry), entry)).collect(), |one, other| {
            one.0.cmp(&other.0)
        });
        ranked.into_iter().map(|(_, entry)| entry).take_while(|entry| entry.source != own.source).collect()
    }

    fn bases_of<'a>(&'a self, own: &'a Entry) -> Vec<(&'a Entry, u64)> {
        let base_of = |&(fork, _): &(&'a Entry, u64)| {
            let (file, bytes) = fork.outline.info.history_base.as_ref()?;
            let older = || {
                self.of_same_agent(fork)
                    .filter(|other| other.outline.info.began_at <= fork.outline.info.began_at)
            };
            // A session's first file has the session's id. A later one has its own id, and only in its name.
            let first = older()
                .filter(|other| other.id() == Some(file))
                .min_by_key(|other| other.outline.info.began_at);
            let later = || older().find(|other| host::file_name(&other.source.path).contains(file));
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

    fn was_at_work_at(&self, moment: Option<i64>) -> bool {
        moment.is_some() && self.outline.info.began_at <= moment && moment <= self.outline.last_call_at
    }

    /// A client that names its process also records when it leaves a session, which is open until then.
    fn was_open_at(&self, moment: Option<i64>) -> bool {
        let (info, last_call_at) = (&self.outline.info, self.outline.last_call_at);
        let was_left = info.closed_at >= last_call_at && info.closed_at < moment;
        self.was_at_work_at(moment) || (info.process.is_some() && moment > last_call_at && !was_left)
    }

    fn seniority(&self) -> Seniority<'_> {
        let (info, active_at) = (&self.outline.info, self.active_at());
        let made_at = self.stamp.created_at.filter(|made| *made <= active_at + WRITING_DELAY_MS);
        Seniority {
            is_child: info.is_child(),
            looks_forked: info.forked_from.is_some() || self.outline.opens_compacted,
            made_at: made_at.unwrap_or(active_at),
            source: &self.source,
        }
    }
}

/// Orders the sessions that hold the same call, so that the least is the one that made it. The rows cannot tell,
/// since a copy keeps their times. The fields decide in their order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Seniority<'a> {
    is_child: bool,
    looks_forked: bool,
    /// When the file was made or, where that says nothing, when its session stopped.
    made_at: i64,
    /// Settles a tie the same way every time.
    source: &'a Source,
}
