//! What one file or tool holds of the context.

use serde::{Deserialize, Serialize};

use super::arrivals::Kind;
use crate::project::Inclusion;

/// Past this many ranges a file's closest two merge, which keeps a checkpoint small.
const MAX_RANGES: usize = 32;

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
    pub first_tick: u64,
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

    pub fn resize(&mut self, tokens: u64, index: f64) {
        self.rebate += (tokens as f64 - self.tokens as f64) * index;
        self.tokens = tokens;
    }
}

impl File {
    /// A file that holds nothing yet.
    pub fn new(path: String, inclusion: Inclusion, tick: u64) -> Self {
        let (holding, ranges) = (Holding::default(), Vec::new());
        Self {
            path,
            inclusion,
            holding,
            rereads: 0,
            edits: 0,
            last_tick: tick,
            first_tick: tick,
            ranges,
            unplaced: 0,
        }
    }

    /// Returns the tokens that the file now holds.
    pub fn take_in(&mut self, kind: Kind, tokens: u64, in_tokens: impl Fn(u64) -> u64) -> u64 {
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
