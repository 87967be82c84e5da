//! One check: finds the changes that are worth telling, and marks each in the cursor so that it is told once.

use serde::Serialize;

use super::card::LEVELS;
use super::cursor::{Cursor, digested_mark};
use super::digest::{self, CARDS, Lane};
use super::edge::{Edge, digest_figures};
use super::task::{Task, Tasks};
use super::{Store, WorkCard, WorkMedian, board};
use crate::Result;
use crate::base::order::sorted;
use crate::base::text::printable;

/// What one check has to say.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct WorkSweep {
    /// The new edges. Show them only once the cursor is stored.
    pub lines: Vec<String>,
    /// The text to give to the next sweep.
    pub cursor: String,
}

/// What one check found, before it is put into words.
#[derive(Default)]
pub struct Findings {
    pub edges: Vec<Edge>,
    pub cursor: String,
}

impl Findings {
    /// The edges that `cursor` has not seen. `other_rates` are the minutes per point of cards that `store` lacks.
    pub fn since(cursor: Option<&str>, store: &Store, other_rates: &[f64], now: i64) -> Result<Self> {
        Ok(run(store, other_rates, Cursor::parse(cursor)?, now))
    }

    /// For a reader that joins late: the digests that are due count as told, since they are old news.
    pub fn so_far(store: &Store, now: i64) -> Result<Self> {
        let mut all = Self::default();
        loop {
            let found = Self::since(Some(&all.cursor), store, &[], now)?;
            let is_last = !found.has_digest();
            all.edges.extend(found.edges.into_iter().filter(|edge| !edge.is_digest()));
            all.cursor = found.cursor;
            if is_last {
                return Ok(all);
            }
        }
    }

    pub fn has_digest(&self) -> bool {
        self.edges.iter().any(Edge::is_digest)
    }

    pub fn worded(self, wording: fn(&Edge) -> String) -> WorkSweep {
        WorkSweep { lines: self.edges.iter().map(wording).collect(), cursor: self.cursor }
    }
}

/// The edges that `cursor` has not seen, at `now` in Unix milliseconds. Fails on a cursor of another version.
pub fn sweep(store: &Store, cursor: Option<&str>, now: i64) -> Result<WorkSweep> {
    Ok(Findings::since(cursor, store, &[], now)?.worded(Edge::line))
}

/// A first sweep for a reader that joins late. The digests that are due count as told, since they are old news.
pub fn catch_up(store: &Store, now: i64) -> Result<WorkSweep> {
    Ok(Findings::so_far(store, now)?.worded(Edge::line))
}

fn run(store: &Store, other_rates: &[f64], cursor: Cursor, now: i64) -> Findings {
    let mut sweep = Sweep { cursor, edges: Vec::new(), lane: String::new() };
    let mut tasks = Tasks::read(store, now);
    let (cards, median) = board::measure(&mut tasks, other_rates);
    let tasks = sorted(tasks.all.iter().collect(), |one: &&Task, other| one.lane.cmp(other.lane));
    // Every task is in a card of its own lane, so the two go through the same lanes.
    for (lane, tasks) in digest::lanes(&cards).zip(tasks.chunk_by(|one, other| one.lane == other.lane)) {
        sweep.lane = printable(lane.name);
        for card in lane.cards {
            sweep.over_budget(card, &median);
        }
        sweep.capture_dead(tasks);
        sweep.digest(&lane);
    }
    for cause in &store.failures {
        sweep.failure(cause);
    }
    Findings { cursor: sweep.cursor.text(), edges: sweep.edges }
}

struct Sweep<'a> {
    cursor: Cursor<'a>,
    edges: Vec<Edge>,
    lane: String,
}

impl Sweep<'_> {
    fn mark_of(&self, kind: &str, subject: &str) -> String {
        format!("{kind}\t{}\t{subject}", self.lane)
    }

    /// A line is final, so a card that may be caught between its live record and its row gets one more sweep.
    fn waits_for(&mut self, card: &WorkCard) -> bool {
        card.is_unsettled && self.cursor.mark(self.mark_of("~waited", &card.id))
    }

    fn over_budget(&mut self, card: &WorkCard, median: &WorkMedian) {
        let (id, crossed) = (&card.id, card.over_budget);
        if !card.is_running_away {
            return;
        }
        let mark = |sweep: &Self, level: u8| sweep.mark_of("over", &format!("{id}\t{level}"));
        if self.cursor.has(&mark(self, crossed)) || self.waits_for(card) {
            return;
        }
        for level in LEVELS.into_iter().filter(|&level| level <= crossed) {
            self.cursor.mark(mark(self, level));
        }
        self.edges.push(Edge::OverBudget { card: card.clone(), median: *median });
    }

    fn capture_dead(&mut self, tasks: &[&Task]) {
        let (mut rows, mut in_flight, mut lagging, mut stuck, mut behind) = (0, 0_u64, 0, 0, 0);
        for task in tasks {
            rows += task.rows;
            in_flight += u64::from(task.in_flight);
            if task.in_flight && task.rows_behind > 0 {
                lagging += 1;
                behind += task.rows_behind;
                // With the count in the mark, two lags with a landed row between them are not one.
                let mark = self.mark_of("~lag", &format!("{}\t{}", task.id, task.rows));
                stuck += u64::from(!self.cursor.mark(mark));
            }
        }
        let (episode, rows) = (self.mark_of("~dead", ""), rows.to_string());
        let rows_before = self.cursor.after(&episode);
        // An episode lasts while every worker is stuck, and between workers until a row lands.
        let is_stuck = stuck > 0 && stuck == in_flight;
        if is_stuck || (lagging == in_flight && rows_before == Some(&rows)) {
            self.cursor.mark(episode + &rows);
        }
        if is_stuck && rows_before.is_none() {
            self.edges.push(Edge::CaptureDead { lane: self.lane.clone(), tasks: in_flight, rows: behind });
        }
    }

    /// A digest's mark holds its end and its four figures, for the next digest to compare with.
    fn digest(&mut self, lane: &Lane) {
        let is_due = |card: &&WorkCard| !self.cursor.has(&digested_mark(lane.name, &card.id));
        let due: Vec<&WorkCard> = lane.rated_merges.iter().copied().filter(is_due).take(CARDS).collect();
        let Some(five) = due.first_chunk() else { return };
        if five.iter().filter(|card| self.waits_for(card)).count() > 0 {
            return;
        }
        for card in five {
            self.cursor.mark(digested_mark(lane.name, &card.id));
        }
        let latest = self.mark_of("digest", "");
        let mut previous = self.cursor.after(&latest).unwrap_or_default().split_ascii_whitespace();
        let digest = lane.digest(five, previous.next().and_then(|end| end.parse().ok()));
        self.cursor.forget(&latest);
        self.cursor.mark(format!("{latest}{} {}", digest.to, digest_figures(&digest).join(" ")));
        self.edges.push(Edge::Digest { digest, before: previous.map(str::to_owned).collect() });
    }

    fn failure(&mut self, cause: &str) {
        let cause = printable(cause.trim_ascii());
        let is_told = self.edges.iter().any(|edge| matches!(edge, Edge::CheckError(told) if *told == cause));
        if self.cursor.mark(format!("~check error: {cause}")) && !is_told {
            self.edges.push(Edge::CheckError(cause));
        }
    }
}
