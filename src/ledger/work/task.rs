//! Rows and live records, folded into tasks.

use foldhash::HashMap;

use super::row::{self, Row};
use super::{LiveRecord, Store, WorkTurn};
use crate::base::key::{combine, key_of};

const SEQ_GAP: &str = "A row is missing from the sequence, so some time went unrecorded.";
const STRAY_STOP: &str = "A turn ended that was never seen to start.";
const LIVE_AHEAD: &str = "The worker's live record is ahead of the ledger.";
const LEFT_OPEN: &str = "A worker is gone and left a turn open.";
const WENT_SILENT: &str = "A worker stopped showing signs of life in a turn, and may have been killed.";
const MAY_BE_RUNNING: &str = "A turn is open and these files do not say whether its worker still runs, so it is not counted up to now.";

/// The `event` of a row that ends a turn because its worker shows no sign of life.
pub const SILENT: &str = "silent";
/// The `event` of a row that reopens a turn which had not ended after all.
pub const CONTINUED: &str = "continued";

/// A live record's row follows it within this many milliseconds, or is lost.
const WRITING_TIME: i64 = 5_000;

/// What a worker's live record says.
#[derive(Clone, Copy)]
struct Live<'a> {
    generation: &'a str,
    seq: u64,
    is_busy: bool,
    at: Option<i64>,
}

/// One launch of a task's worker.
#[derive(Default)]
struct Incarnation<'a> {
    generation: &'a str,
    seq: u64,
    open: Option<WorkTurn>,
    is_retired: bool,
    is_silent: bool,
}

#[derive(Default)]
pub struct Task<'a> {
    pub lane: &'a str,
    pub id: &'a str,
    /// Of the first spawn row, which alone gives the parent, the rating and the budget.
    pub spawned_at: Option<i64>,
    pub parent: Option<&'a str>,
    pub rating: Option<f64>,
    pub budget_minutes: Option<f64>,
    pub is_misread: bool,
    /// The task is the card of a git branch.
    pub is_branch: bool,
    pub project: Option<&'a str>,
    pub is_unsupported: bool,
    pub first_at: Option<i64>,
    pub last_at: Option<i64>,
    pub is_ready: bool,
    pub merged_at: Option<i64>,
    pub turns: Vec<WorkTurn>,
    /// Why its time is incomplete.
    pub flaw: Option<&'static str>,
    /// The flaw may only be a row that is being written at this moment.
    pub is_unsettled: bool,
    pub in_flight: bool,
    pub is_working: bool,
    /// The rows of its workers that the ledger holds, and those that it lacks.
    pub rows: u64,
    pub rows_behind: u64,
    incarnations: Vec<Incarnation<'a>>,
    live: Option<Live<'a>>,
}

impl<'a> Task<'a> {
    fn take(&mut self, row: &Row<'a>, at: i64) {
        self.project = self.project.or(row.project());
        match row.kind {
            // It only names a card, whose times are those of its sessions.
            "branch" => {
                self.is_branch = true;
                return;
            }
            "spawn" => {
                if self.spawned_at.is_none() {
                    (self.spawned_at, self.parent, self.rating) = (Some(at), row.parent(), row.rating());
                    (self.budget_minutes, self.is_misread) = (row.budget_minutes(), row.is_misread());
                }
                self.is_unsupported |= row.capture == "unsupported";
            }
            "pr-ready" => self.is_ready = true,
            "merged" => self.merged_at = self.merged_at.or(Some(at)),
            _ => self.take_turn(row, at),
        }
        self.first_at = Some(self.first_at.map_or(at, |first| first.min(at)));
        self.last_at = self.last_at.max(Some(at));
    }

    fn take_turn(&mut self, row: &Row<'a>, at: i64) {
        let known = self.incarnations.iter().rposition(|known| known.generation == row.generation);
        let place = known.unwrap_or_else(|| {
            self.incarnations.push(Incarnation { generation: row.generation, ..Incarnation::default() });
            self.incarnations.len() - 1
        });
        let worker = &mut self.incarnations[place];
        let (seq, retires) = (row.seq().unwrap_or(worker.seq + 1), row.kind == "retire");
        if worker.is_retired || (seq <= worker.seq && !retires) {
            return;
        }
        if seq > worker.seq + 1 {
            self.flaw = self.flaw.or(Some(SEQ_GAP));
            // A stop shows that the worker was busy until then. Before any other row it may have rested for hours.
            if retires || row.state == "busy" || row.event == "session-end" {
                self.turns.extend(worker.open.take().map(|turn| WorkTurn { open: false, ..turn }));
            }
        }
        if std::mem::replace(&mut worker.is_silent, row.event == SILENT) && row.event != CONTINUED {
            self.flaw = self.flaw.or(Some(WENT_SILENT));
        }
        (worker.seq, worker.is_retired) = (seq, retires);
        self.rows += 1;
        let reached = worker.open.take().map(|turn| WorkTurn { to: turn.to.max(at), ..turn });
        if row.state == "busy" && !retires {
            worker.open = reached.or(Some(WorkTurn { from: at, to: at, open: true }));
        } else if let Some(turn) = reached {
            self.turns.push(WorkTurn { open: false, ..turn });
        } else if matches!(row.event, "stop" | "stop-failure" | "after-agent") {
            self.flaw = self.flaw.or(Some(STRAY_STOP));
        }
    }

    /// Holds the rows against the live record, and decides how far each open turn reaches.
    fn settle(&mut self, knows_liveness: bool, now: i64) {
        if self.incarnations.iter().any(|worker| worker.is_silent) {
            self.flaw = self.flaw.or(Some(WENT_SILENT));
        }
        let was_flawed = self.flaw.is_some();
        let is_running = |worker: &Incarnation| !worker.is_retired && !worker.is_silent;
        if let Some(live) = self.live {
            let worker = self.incarnations.iter().rfind(|worker| worker.generation == live.generation);
            self.in_flight = worker.is_none_or(is_running);
            self.rows_behind = live.seq.saturating_sub(worker.map_or(0, |worker| worker.seq));
            if self.rows_behind > 0 {
                self.take_lost_row(live, worker.is_some_and(|worker| worker.open.is_some()), now);
            }
        } else if !knows_liveness {
            self.in_flight = self.incarnations.last().is_some_and(is_running);
        }
        for (place, worker) in self.incarnations.iter().enumerate() {
            let Some(mut turn) = worker.open else { continue };
            let is_latest = place + 1 == self.incarnations.len();
            if let Some(live) = self.live.filter(|live| live.generation == worker.generation) {
                // The row that ended the turn may be lost, but the live record still has its time.
                let end = live.at.filter(|&at| self.rows_behind > 0 && !live.is_busy && at > turn.to);
                self.is_working |= end.is_none();
                turn.to = turn.to.max(end.map_or(now, |end| end.min(now)));
            } else if is_latest && !knows_liveness {
                self.is_working = true;
                self.flaw = self.flaw.or(Some(MAY_BE_RUNNING));
            } else {
                self.flaw = self.flaw.or(Some(LEFT_OPEN));
                self.is_unsettled |= is_latest;
            }
            self.turns.push(turn);
        }
        self.is_unsettled &= !was_flawed;
    }

    /// The live record is ahead of the rows. If the lost row began a turn, the record tells when.
    fn take_lost_row(&mut self, live: Live, has_open_turn: bool, now: i64) {
        self.flaw = self.flaw.or(Some(LIVE_AHEAD));
        let is_recent = live.at.is_none_or(|at| now - at < WRITING_TIME);
        self.is_unsettled = self.rows_behind == 1 && is_recent && !has_open_turn;
        if let Some(from) = live.at.filter(|_| live.is_busy && self.in_flight && !has_open_turn) {
            self.turns.push(WorkTurn { from, to: from.max(now), open: true });
            self.is_working = true;
        }
    }
}

/// Every task of every lane, in the order of first mention.
#[derive(Default)]
pub struct Tasks<'a> {
    pub all: Vec<Task<'a>>,
    pub skipped_lines: usize,
    places: HashMap<u64, usize>,
}

impl<'a> Tasks<'a> {
    pub fn read(store: &Store<'a>, now: i64) -> Self {
        let mut tasks = Self::default();
        for file in &store.files {
            tasks.read_file(file.lane, file.text);
        }
        for record in store.live.iter().flatten() {
            tasks.read_live(record);
        }
        for task in &mut tasks.all {
            task.settle(store.live.is_some(), now);
        }
        tasks
    }

    /// Where a task is in `all`; it is added if it is new.
    pub fn place(&mut self, lane: &'a str, id: &'a str) -> usize {
        let key = combine(key_of(lane), key_of(id));
        self.places.get(&key).copied().unwrap_or_else(|| {
            self.places.insert(key, self.all.len());
            self.all.push(Task { lane, id, ..Task::default() });
            self.all.len() - 1
        })
    }

    fn read_file(&mut self, lane: &'a str, text: &'a str) {
        let (mut start, mut latest) = (0, None);
        for end in memchr::memchr_iter(b'\n', text.as_bytes()) {
            let line = row::bare(&text[start..end]);
            start = end + 1;
            if !line.is_empty() && self.read_line(lane, line, &mut latest).is_none() {
                self.skipped_lines += 1;
            }
        }
        self.skipped_lines += usize::from(!row::bare(&text[start..]).is_empty());
    }

    /// `latest` is the task of the line before, which spares nearly every look-up.
    fn read_line(&mut self, lane: &'a str, line: &'a str, latest: &mut Option<usize>) -> Option<()> {
        let row = Row::parse(line)?;
        let at = row.at()?;
        if !matches!(row.kind, "turn" | "arm" | "retire" | "spawn" | "branch" | "pr-ready" | "merged") {
            return (!row.kind.is_empty()).then_some(());
        }
        // Such a row was cut short, and could not be told from a copy of itself.
        if matches!(row.kind, "turn" | "arm") && row.seq().is_none() {
            return None;
        }
        let same = latest.filter(|&place| self.all[place].id == row.id);
        let place = same.or_else(|| row::is_value(row.id).then(|| self.place(lane, row.id)))?;
        *latest = Some(place);
        self.all[place].take(&row, at);
        Some(())
    }

    fn read_live(&mut self, record: &LiveRecord<'a>) {
        let generation = record.generation.and_then(row::first_line);
        let Some(generation) = generation.filter(|_| row::is_value(record.id)) else { return };
        let state = record.state.and_then(row::first_line).and_then(Row::parse);
        let state = state.filter(|state| state.generation == generation).unwrap_or_default();
        let (seq, is_busy) = (state.seq().unwrap_or(1), state.state == "busy");
        let place = self.place(record.lane, record.id);
        self.all[place].live = Some(Live { generation, seq, is_busy, at: state.at() });
    }
}
