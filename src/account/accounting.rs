//! Builds an account one session at a time. Its memory follows the names, not the calls.

use std::ops::Range;
use std::sync::Arc;

use super::holdings::{Holdings, Paid};
use super::parts::{self, ByHeading, ByItem, Sum, opened};
use super::{Account, CompactionCost, DearResult, Heading, Part, Priced, Split};
use crate::base::money::Money;
use crate::base::order::sorted;
use crate::record::{Call, Item, Note, SegmentCause, ThreadKind};

const MOST_RESULTS: usize = 20;

#[derive(Default)]
pub(crate) struct Accounting {
    account: Account,
    total: Money,
    /// The parts that open by item, or not at all.
    sums: Split,
    floor: ByItem,
    carried: ByItem,
    misses: ByHeading,
    written: ByHeading,
    subagents: ByHeading,
    side_calls: ByHeading,
    /// The dearest first, each with the call that brought it.
    results: Vec<(Item, Call, f64, u32)>,
    first_project: Option<Arc<str>>,
    has_many_projects: bool,
}

impl Accounting {
    /// Takes in one session's calls, in the order of time.
    pub fn add(&mut self, session: &[Priced]) {
        let (mut holdings, mut since) = (Holdings::default(), 0);
        for (place, priced) in session.iter().enumerate() {
            let split = if priced.is_counted { self.count(priced) } else { Split::default() };
            let Some(note) = priced.note() else { continue };
            if priced.is_counted && note.opening == Some(SegmentCause::Compaction) {
                self.account.compactions.push(compaction(session, since..place, note));
            }
            holdings.advance(priced, note, &split, &mut |paid| self.credit(&paid));
            since = place + 1;
        }
        holdings.close(&mut |paid| self.credit(&paid));
    }

    fn count(&mut self, priced: &Priced) -> Split {
        let (call, split, note) = (priced.call, Split::of(priced), priced.note());
        let Some(cost) = priced.cost else {
            let unpriced = &mut self.account.unpriced;
            unpriced.calls += 1;
            unpriced.tokens = unpriced.tokens.zip(call.usage.tokens, u64::saturating_add);
            if !unpriced.models.iter().any(|model| **model == *call.model) {
                unpriced.models.push(call.model.to_string());
            }
            return split;
        };
        if let Some(project) = &call.project {
            self.has_many_projects |= self.first_project.get_or_insert_with(|| project.clone()) != project;
        }
        self.total += Money::of(cost);
        self.account.priced_calls += 1;
        self.sums.floor += split.floor;
        self.sums.carried += split.carried;
        self.sums.output += split.output;
        self.sums.fees += split.fees;
        self.sums.unsplit += split.unsplit;
        let tokens = call.usage.tokens;
        if priced.is_side_call {
            self.side_calls
                .add(Heading::of_thread(call.kind), Sum::of_one(split.side_calls, tokens.prompt()));
        } else if call.kind != ThreadKind::Main {
            self.subagents.add(Heading::of_thread(call.kind), Sum::of_one(split.subagents, tokens.prompt()));
        } else if priced.rates.is_some() {
            let (missed, opens) = (priced.missed_tokens(), note.is_some_and(|note| note.opening.is_some()));
            let new = (tokens.prompt() - tokens.cache_read).saturating_sub(missed);
            self.written
                .add(if opens { Heading::STARTS } else { Heading::GROWTH }, Sum::of_one(split.written, new));
            if let Some(cause) = note.and_then(|note| note.miss) {
                self.misses.add(Heading::of_miss(cause), Sum::of_one(split.misses, missed));
            }
        }
        split
    }

    fn credit(&mut self, &Paid { item, call, is_floor, rent, calls }: &Paid) {
        let sums = if is_floor { &mut self.floor } else { &mut self.carried };
        sums.add(item, call.project.as_ref(), rent);
        let rank = self.results.partition_point(|(_, _, known, _)| *known >= rent);
        if !is_floor && rank < MOST_RESULTS {
            self.results.insert(rank, (item.clone(), call.clone(), rent, calls));
            self.results.truncate(MOST_RESULTS);
        }
    }

    pub fn finish(self) -> Account {
        let (sums, names_projects, priced_cost) = (self.sums, self.has_many_projects, self.total.dollars());
        let whole = |heading, cost| opened(heading, cost, Vec::new(), None);
        let mut parts = vec![
            opened(Heading::FLOOR, sums.floor, self.floor.groups(names_projects), Some(Heading::UNEXPLAINED)),
            opened(
                Heading::CARRIED,
                sums.carried,
                self.carried.groups(names_projects),
                Some(Heading::CONVERSATION),
            ),
            self.misses.part(Heading::MISSES),
            self.written.part(Heading::WRITTEN),
            whole(Heading::OUTPUT, sums.output),
            self.subagents.part(Heading::SUBAGENTS),
            whole(Heading::FEES, sums.fees),
        ];
        parts.extend(Some(self.side_calls.part(Heading::SIDE_CALLS)).filter(|part| part.cost > 0.0));
        parts.extend((sums.unsplit > 0.0).then(|| whole(Heading::UNSPLIT, sums.unsplit)));
        set_shares(&mut parts, priced_cost);
        let result = |(item, call, rent, carried_over): (Item, Call, f64, u32)| {
            let project = call.project.as_deref().filter(|_| parts::is_in_project(&item));
            let (name, short) = parts::place(&item.name, project, names_projects);
            DearResult {
                kind: item.kind,
                name,
                label: Heading::item_label(item.kind, &short),
                tokens: item.tokens,
                session: call.session.to_string(),
                call: call.note.map_or(0, |note| note.number),
                at: call.usage.at,
                carried_over,
                rent,
            }
        };
        let Account { priced_calls, compactions, mut unpriced, .. } = self.account;
        unpriced.models = sorted(unpriced.models, Ord::cmp);
        Account {
            priced_cost,
            priced_calls,
            rent: sums.floor + sums.carried,
            parts,
            results: self.results.into_iter().map(result).collect(),
            compactions: sorted(compactions, |one, other| one.at.cmp(&other.at)),
            unpriced,
        }
    }
}

fn set_shares(parts: &mut [Part], whole: f64) {
    for part in parts.iter_mut().filter(|_| whole > 0.0) {
        part.share = part.cost / whole;
        set_shares(&mut part.parts, whole);
    }
}

/// The compaction that lies `between` two calls of the conversation. `note` is that of the later one.
fn compaction(session: &[Priced], between: Range<usize>, note: &Note) -> CompactionCost {
    let (previous, opening) = (session[..between.start].last(), &session[between.end]);
    let costs =
        session[between].iter().filter(|priced| priced.wrote_main_summary()).map(|priced| priced.cost);
    let summary = costs.reduce(|sum, cost| Some(sum? + cost?));
    let (call, rewrite_cost) = (opening.call, opening.rates.map(|_| Split::of(opening).written));
    let (before, after) =
        (previous.map_or(note.previous, |priced| priced.call.usage.context), call.usage.context);
    CompactionCost {
        session: call.session.to_string(),
        segment: note.segment,
        call: note.number,
        at: call.usage.at,
        before,
        after,
        summary_cost: summary.flatten(),
        rewrite_cost,
        words: CompactionCost::describe((before, after), summary, rewrite_cost),
    }
}
