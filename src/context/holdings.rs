//! The tokens that each file, skill and tool holds in one segment, and the rent paid on them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::arrivals::{Arrival, Kind};
use super::held_files::HeldFiles;
use crate::key::key_of;
use crate::project::{Inclusion, path};

/// Past this many ranges a file's closest two merge, which keeps a checkpoint small.
const MAX_RANGES: usize = 32;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Holdings {
    pub files: HeldFiles,
    pub tools: BTreeMap<String, Holding>,
    /// Copies of files that a later read or write replaced. They stay in the context.
    pub superseded: Holding,
    pub file_tokens: u64,
    pub included_tokens: u64,
    /// Dollars that one token has paid since the segment began. Rent is charged from it when asked for.
    pub rent_index: f64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Holding {
    pub tokens: u64,
    pub uses: u32,
    /// The rent so far is `tokens · index − rebate`.
    rebate: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct File {
    pub path: String,
    pub inclusion: Inclusion,
    pub holding: Holding,
    pub rereads: u32,
    pub edits: u32,
    pub last_tick: u64,
    first_tick: u64,
    ranges: Vec<Range>,
    /// Tokens from edits, whose lines are not known.
    unplaced: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Range {
    first: u32,
    last: u32,
    tokens: u64,
}

impl Holding {
    pub fn rent(&self, index: f64) -> f64 {
        (self.tokens as f64 * index - self.rebate).max(0.0)
    }

    fn resize(&mut self, tokens: u64, index: f64) {
        self.rebate += (tokens as f64 - self.tokens as f64) * index;
        self.tokens = tokens;
    }
}

impl Holdings {
    /// Takes in what one call's prompt gained, scaled down to the `growth` that was measured.
    pub fn take_in(
        &mut self,
        arrivals: Vec<Arrival>,
        growth: u64,
        bytes_per_token: f64,
        mut inclusion_of: impl FnMut(&str) -> Inclusion,
    ) {
        let bytes: u64 = arrivals.iter().map(|arrival| arrival.bytes).sum();
        let tokens_per_byte = (1.0 / bytes_per_token).min(growth as f64 / bytes.max(1) as f64);
        let in_tokens = |bytes: u64| (bytes as f64 * tokens_per_byte) as u64;
        for Arrival { name, kind, bytes, tick, .. } in arrivals {
            if let Kind::Output = kind {
                let tool = self.tools.entry(name).or_default();
                tool.uses += 1;
                tool.resize(tool.tokens + in_tokens(bytes), self.rent_index);
                continue;
            }
            let file = self.files.get_or_insert(key_of(&path::comparable(&name)), || File {
                inclusion: inclusion_of(&name),
                path: name,
                holding: Holding::default(),
                rereads: 0,
                edits: 0,
                last_tick: tick,
                first_tick: tick,
                ranges: Vec::new(),
                unplaced: 0,
            });
            let before = file.holding.tokens;
            let after = file.take_in(kind, in_tokens(bytes), in_tokens);
            file.holding.resize(after, self.rent_index);
            file.holding.uses += u32::from(file.holding.uses == 0 || file.last_tick != tick);
            file.last_tick = tick;
            self.file_tokens = self.file_tokens + after - before;
            if file.inclusion.is_included() {
                self.included_tokens = self.included_tokens + after - before;
            }
            let replaced = (before + in_tokens(bytes)).saturating_sub(after);
            self.superseded.resize(self.superseded.tokens + replaced, self.rent_index);
        }
    }

    /// Lets go of the files that were first read after `tick`.
    pub fn rewind(&mut self, tick: u64) {
        for (_, file) in self.files.all_mut().extract_if(.., |_, file| file.first_tick > tick) {
            self.file_tokens -= file.holding.tokens;
            self.included_tokens -= if file.inclusion.is_included() { file.holding.tokens } else { 0 };
        }
    }
}

impl File {
    /// Returns the tokens that the file now holds.
    fn take_in(&mut self, kind: Kind, tokens: u64, in_tokens: impl Fn(u64) -> u64) -> u64 {
        match kind {
            Kind::Read { lines } | Kind::Write { lines } => {
                let is_read = matches!(kind, Kind::Read { .. });
                self.rereads += u32::from(is_read && self.holding.tokens > 0);
                self.edits += u32::from(!is_read);
                self.ranges = vec![Range { first: 1, last: lines.max(1), tokens }];
                self.unplaced = 0;
            }
            Kind::Lines { first, last } => {
                self.rereads += u32::from(self.unite(Range { first, last, tokens }))
            }
            Kind::Hit { first, last } => drop(self.unite(Range { first, last, tokens })),
            Kind::Edit { removed_bytes } => {
                self.edits += 1;
                self.unplaced += tokens.saturating_sub(in_tokens(removed_bytes).min(self.holding.tokens));
            }
            Kind::Output => {}
        }
        self.unplaced + self.ranges.iter().map(|range| range.tokens).sum::<u64>()
    }

    /// Adds the lines of `new` that are not held yet, and tells whether some were.
    fn unite(&mut self, new: Range) -> bool {
        let mut united = Range { tokens: 0, ..new };
        let mut lines_held = 0;
        for held in self.ranges.extract_if(.., |held| held.first <= new.last && new.first <= held.last) {
            lines_held += u64::from(held.last.min(new.last) - held.first.max(new.first)) + 1;
            united = united.merged(held);
        }
        let lines = u64::from(new.last - new.first) + 1;
        united.tokens += (new.tokens as f64 * (lines - lines_held) as f64 / lines as f64) as u64;
        self.ranges.insert(self.ranges.partition_point(|held| held.first < united.first), united);
        if self.ranges.len() > MAX_RANGES {
            let gap = |at: &usize| self.ranges[*at].first - self.ranges[at - 1].last;
            let closest = (1..self.ranges.len()).min_by_key(gap).unwrap_or(1);
            self.ranges[closest - 1] = self.ranges[closest - 1].merged(self.ranges[closest]);
            self.ranges.remove(closest);
        }
        lines_held > 0
    }
}

impl Range {
    fn merged(self, other: Self) -> Self {
        Self {
            first: self.first.min(other.first),
            last: self.last.max(other.last),
            tokens: self.tokens + other.tokens,
        }
    }
}
