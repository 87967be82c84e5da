//! Streams the calls of a period. Every block is checked before the first call is handed over, so damage is mended
//! while nothing has been summed yet.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Range;

use super::HistoryStore;
use super::block;
use super::contents::{BlockRef, Contents, DAY_MS, SessionRow, UNDATED};
use super::fault::Checked;
use crate::Result;
use crate::query::{Attribution, EachSession};
use crate::record::Call;

impl HistoryStore {
    /// Visits the calls that were made within `span`, in the order of time. It holds one day's at once.
    pub fn each_call(&self, span: Range<i64>, mut visit: impl FnMut(&Call)) -> Result<()> {
        self.read_checked(
            |contents| Ok((contents.checked_blocks(|block| block.overlaps(&span))?, contents.attribution()?)),
            |contents, (mut blocks, attribution)| {
                let day_of = |block: &BlockRef| block.first_at.div_euclid(DAY_MS);
                blocks.sort_unstable_by_key(day_of);
                for day in blocks.chunk_by(|one, other| day_of(one) == day_of(other)) {
                    let mut calls = Vec::new();
                    contents.each_call_in(day, &attribution, |call| calls.push(call.clone()))?;
                    calls.retain(|call| span.contains(&call.usage.at.unwrap_or(UNDATED)));
                    calls.sort_unstable_by_key(|call| (call.usage.at, call.id));
                    calls.iter().for_each(&mut visit);
                }
                Ok(())
            },
        )
    }

    /// Visits the calls that were made within `span`, and some others, in no order. Those with no time or with one
    /// that has not come yet are among them, so that a report can tell of them.
    pub fn each_call_around(&self, span: Range<i64>, visit: impl FnMut(&Call)) -> Result<()> {
        let now = crate::native::now();
        self.read_checked(
            |contents| {
                Ok((contents.checked_blocks(|block| block.bears_on(&span, now))?, contents.attribution()?))
            },
            |contents, (blocks, attribution)| contents.each_call_in(&blocks, &attribution, visit),
        )
    }

    /// What `report` makes of the sessions that were at work within `span`. Each has all its calls, with their notes.
    pub fn over_sessions<T>(&self, span: &Range<i64>, report: impl FnOnce(EachSession) -> T) -> Result<T> {
        self.read_checked(
            |contents| Ok((contents.checked_sessions(span)?, contents.attribution()?)),
            |contents, (sessions, attribution)| {
                let fault = RefCell::new(None);
                let made = report(&|visit| {
                    for session in &sessions {
                        match contents.calls_in(&session.blocks) {
                            Ok(calls) => {
                                let mut calls = Vec::from_iter(calls.into_iter().map(|stored| stored.call));
                                calls.iter_mut().for_each(|call| attribution.apply(call));
                                visit(&calls);
                            }
                            Err(found) => drop(fault.replace(Some(found))),
                        }
                    }
                });
                fault.into_inner().map_or(Ok(made), Err)
            },
        )
    }

    /// What all the sessions together tell of each call. The calls that the store hands out have it applied.
    pub fn attribution(&self) -> Result<Attribution> {
        self.read(|contents| contents.attribution())
    }

    /// Every project that a call is stored under, with the worktrees that were gone by then.
    pub fn projects(&self) -> Result<Vec<String>> {
        self.read(|contents| {
            let rows = contents.sessions.all(&contents.objects)?;
            let projects = BTreeSet::from_iter(rows.flat_map(|(_, session)| &session.projects));
            Ok(projects.into_iter().cloned().collect())
        })
    }
}

impl BlockRef {
    fn bears_on(&self, span: &Range<i64>, now: i64) -> bool {
        self.overlaps(span) || self.first_at == UNDATED || self.last_at > now
    }
}

impl Contents<'_> {
    pub fn attribution(&mut self) -> Checked<Attribution> {
        let (mut projects, mut links) = (BTreeSet::new(), Vec::new());
        for (_, session) in self.sessions.all(&self.objects)? {
            projects.extend(session.projects.iter().map(String::as_str));
            links.extend(session.ties.links.iter().map(|link| (&*session.id, link)));
        }
        Ok(Attribution::new(&Vec::from_iter(projects), links))
    }

    fn checked_blocks(&mut self, is_wanted: impl Fn(&BlockRef) -> bool) -> Checked<Vec<BlockRef>> {
        let all = self.sessions.all(&self.objects)?.flat_map(|(_, session)| &session.blocks);
        let mut blocks = Vec::from_iter(all.copied().filter(is_wanted));
        // In the order that the file holds them.
        blocks.sort_unstable_by_key(|block| block.calls.key);
        for block in &blocks {
            self.objects.get(block.calls)?;
        }
        Ok(blocks)
    }

    /// In the order of their ids.
    fn checked_sessions(&mut self, span: &Range<i64>) -> Checked<Vec<SessionRow>> {
        let now = crate::native::now();
        let all = self.sessions.all(&self.objects)?.map(|(_, session)| session);
        let is_wanted = |session: &&SessionRow| session.blocks.iter().any(|block| block.bears_on(span, now));
        let mut sessions = Vec::from_iter(all.filter(is_wanted).cloned());
        sessions.sort_unstable_by(|one, other| (&one.id, &one.agent).cmp(&(&other.id, &other.agent)));
        for block in sessions.iter().flat_map(|session| &session.blocks) {
            for object in block.notes.into_iter().chain([block.calls]) {
                self.objects.get(object)?;
            }
        }
        Ok(sessions)
    }

    fn each_call_in(
        &self,
        blocks: &[BlockRef],
        attribution: &Attribution,
        mut visit: impl FnMut(&Call),
    ) -> Checked<()> {
        for block in blocks {
            block::each_call(&self.objects.get(block.calls)?, |stored| {
                attribution.apply(&mut stored.call);
                visit(&stored.call);
            })?;
        }
        Ok(())
    }
}
