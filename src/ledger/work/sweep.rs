//! The four edges, each told once.

use serde::Serialize;

use super::card::LEVELS;
use super::cursor::Cursor;
use super::digest::{self, CARDS, Lane};
use super::task::{Task, Tasks};
use super::{Store, WorkCard, WorkExcluded, WorkMedian, board};
use crate::Result;
use crate::order::sorted;
use crate::text::printable;

/// What one check has to say.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct WorkSweep {
    /// The new edges. Show them only once the cursor is stored.
    pub lines: Vec<String>,
    /// The text to give to the next sweep.
    pub cursor: String,
}

/// The edges that `cursor` has not seen, at `now` in Unix milliseconds. Fails on a cursor of another version.
pub fn sweep(store: &Store, cursor: Option<&str>, now: i64) -> Result<WorkSweep> {
    Ok(run(store, Cursor::parse(cursor)?, now, true).0)
}

/// A first sweep for a reader that joins late. The digests that are due count as told, since they are old news.
pub fn catch_up(store: &Store, now: i64) -> Result<WorkSweep> {
    let mut all = WorkSweep { lines: Vec::new(), cursor: String::new() };
    loop {
        let (sweep, has_digested) = run(store, Cursor::parse(Some(&all.cursor))?, now, false);
        all.lines.extend(sweep.lines);
        all.cursor = sweep.cursor;
        if !has_digested {
            return Ok(all);
        }
    }
}

/// Also tells whether a digest was due.
fn run(store: &Store, cursor: Cursor, now: i64, tells_digests: bool) -> (WorkSweep, bool) {
    let mut sweep = Sweep { cursor, lines: Vec::new(), lane: String::new(), tells_digests };
    let mut has_digested = false;
    let mut tasks = Tasks::read(store, now);
    let (cards, median) = board::measure(&mut tasks);
    let tasks = sorted(tasks.all.iter().collect(), |one: &&Task, other| one.lane.cmp(other.lane));
    // Every task is in a card of its own lane, so the two go through the same lanes.
    for (lane, tasks) in digest::lanes(&cards).zip(tasks.chunk_by(|one, other| one.lane == other.lane)) {
        sweep.lane = printable(lane.name);
        lane.cards.iter().for_each(|card| sweep.over_budget(card, &median));
        sweep.capture_dead(tasks);
        has_digested |= sweep.digest(&lane);
    }
    for cause in &store.failures {
        sweep.failure(cause);
    }
    (WorkSweep { cursor: sweep.cursor.text(), lines: sweep.lines }, has_digested)
}

struct Sweep<'a> {
    cursor: Cursor<'a>,
    lines: Vec<String>,
    lane: String,
    tells_digests: bool,
}

impl Sweep<'_> {
    fn tell(&mut self, edge: String) {
        self.lines.push(format!("work-ledger: {edge}"));
    }

    fn mark_of(&self, kind: &str, subject: &str) -> String {
        format!("{kind}\t{}\t{subject}", self.lane)
    }

    /// A line is final, so a card that may be caught between its live record and its row gets one more sweep.
    fn waits_for(&mut self, card: &WorkCard) -> bool {
        card.is_unsettled && self.cursor.mark(self.mark_of("~waited", &card.id))
    }

    fn over_budget(&mut self, card: &WorkCard, median: &WorkMedian) {
        let (Some(rating), Some(minutes), Some(of_budget)) = (card.rating, card.minutes, card.of_budget)
        else {
            return;
        };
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
        let capture = if card.exclusions.is_empty() { "complete" } else { "incomplete" };
        let project = card.project.as_ref().map_or(String::new(), |name| format!("; project {name}"));
        self.tell(format!(
            "over-budget {id} in {} (rated {rating}): {minutes:.0} worker-min = {of_budget:.1}x budget, \
             crossed {crossed}x ({}); capture {capture}{project}",
            self.lane,
            median.label()
        ));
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
            self.tell(format!(
                "capture dead in {}: {in_flight} tasks, ledger {behind} rows behind",
                self.lane
            ));
        }
    }

    fn digest(&mut self, lane: &Lane) -> bool {
        let latest = self.mark_of("digest", "");
        let Some(record) = self.next_digest(lane, self.cursor.after(&latest)) else { return false };
        self.cursor.forget(&latest);
        self.cursor.mark(latest + &record);
        true
    }

    /// Tells the digest that is due, and returns its end and its four figures for the next one to compare with.
    fn next_digest(&mut self, lane: &Lane, previous: Option<&str>) -> Option<String> {
        let is_due = |card: &&WorkCard| !self.cursor.has(&self.mark_of("digested", &card.id));
        let due: Vec<&WorkCard> = lane.rated_merges.iter().copied().filter(is_due).take(CARDS).collect();
        let five = due.first_chunk()?;
        if five.iter().filter(|card| self.waits_for(card)).count() > 0 {
            return None;
        }
        for card in five {
            self.cursor.mark(self.mark_of("digested", &card.id));
        }
        let mut previous = previous.unwrap_or_default().split_ascii_whitespace();
        let digest = lane.digest(five, previous.next().and_then(|end| end.parse().ok()));
        let mut record = digest.to.to_string();
        let mut line =
            format!("digest {} {}..{} ({CARDS} rated cards)", self.lane, digest.first, digest.last);
        for (name, figure, unit) in [
            (": pace", digest.pace, " pts/active-h"),
            ("; active share", digest.active_share, ""),
            ("; mean rating", Some(digest.mean_rating), ""),
            ("; points/wall-h", digest.points_per_wall_hour, ""),
        ] {
            let (figure, unit) =
                figure.map_or(("unknown".to_owned(), ""), |figure| (format!("{figure:.2}"), unit));
            let before = previous.next().map(|before| format!(" (was {before})")).unwrap_or_default();
            line += &format!("{name} {figure}{unit}{before}");
            record += &format!(" {figure}");
        }
        let WorkExcluded { unrated, incomplete, unmeasured } = digest.excluded;
        if self.tells_digests {
            self.tell(format!(
            "{line}. Excluded from pace: {unrated} unrated, {incomplete} incomplete, {unmeasured} unmeasured"
        ));
        }
        Some(record)
    }

    fn failure(&mut self, cause: &str) {
        let edge = format!("check error: {}", printable(cause.trim_ascii()));
        if self.cursor.mark(format!("~{edge}")) && !self.lines.iter().any(|line| line.ends_with(&edge)) {
            self.tell(edge);
        }
    }
}
