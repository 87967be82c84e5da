//! A card and its time.

use serde::Serialize;

use super::family::Family;
use super::span::{self, WorkTurn};
use super::task::Task;

/// The multiples of its budget at which a card is reported.
pub const LEVELS: [u8; 2] = [3, 6];

/// Why a card is unrated although its title tried to say how long it should take.
pub const MISREAD: &str = "Its rating or budget could not be read: write (rating: 2) or (budget: 30m).";
/// Why a card is unrated although one of its later tasks has a budget.
pub const BUDGETED_LATER: &str =
    "Its budget came after its work began, so only the work from then on is timed against it.";

/// A piece of work, with all its tasks and sub-cards. Times are in Unix milliseconds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct WorkCard {
    /// The card's name, unique in its lane.
    pub id: String,
    /// The home that it is worked in.
    pub lane: String,
    /// The name of the repository or folder that it is worked in, where a row gives it.
    pub project: Option<String>,
    /// How far it has come.
    pub stage: WorkStage,
    /// One of its workers has not retired.
    pub in_flight: bool,
    /// The card's difficulty in points: its own, or else its first sub-card's.
    pub rating: Option<f64>,
    /// The union of its turns; for an incomplete card, the part that is known.
    pub minutes: Option<f64>,
    /// The time that its title stated, or else its rating times the median.
    pub budget_minutes: Option<f64>,
    /// The card's budget comes from a `(budget: 30m)`.
    pub is_budget_stated: bool,
    /// The card's minutes over its budget.
    pub of_budget: Option<f64>,
    /// The multiple of its budget that it has crossed.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "0 | 3 | 6"))]
    pub over_budget: u8,
    /// The card has crossed a multiple of its budget, is not merged, and has a worker in flight.
    pub is_running_away: bool,
    /// The card's first row.
    pub started_at: Option<i64>,
    /// The card's latest row.
    pub last_at: Option<i64>,
    /// When the card was merged.
    pub merged_at: Option<i64>,
    /// Why it is left out of the pace and the median.
    pub exclusions: Vec<WorkExclusion>,
    /// The tasks that were launched for it.
    pub tasks: Vec<WorkTask>,
    /// A row that is being written may yet make it complete.
    #[serde(skip)]
    pub(super) is_unsettled: bool,
}

/// How far a card has come.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum WorkStage {
    /// A turn is open.
    Working,
    /// No turn is open.
    Idle,
    /// No turn is open, and its pull request is ready.
    Ready,
    /// The card has been merged.
    Merged,
}

/// One reason to leave a card out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct WorkExclusion {
    /// What the card lacks.
    pub kind: WorkExclusionKind,
    /// The cause, as a sentence.
    pub reason: &'static str,
}

/// What a card lacks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum WorkExclusionKind {
    /// A rating.
    Unrated,
    /// Some of its rows.
    Incomplete,
    /// Turns that can be seen.
    Unmeasured,
}

/// Cards that were left out. One card can count under several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct WorkExcluded {
    /// With no rating.
    pub unrated: usize,
    /// With rows missing.
    pub incomplete: usize,
    /// With no turns that can be seen.
    pub unmeasured: usize,
}

/// One task of a card.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct WorkTask {
    /// The task's name.
    pub id: String,
    /// The task's turns.
    pub turns: Vec<WorkTurn>,
}

impl WorkExcluded {
    pub(super) fn count(&mut self, card: &WorkCard) {
        for exclusion in &card.exclusions {
            *match exclusion.kind {
                WorkExclusionKind::Unrated => &mut self.unrated,
                WorkExclusionKind::Incomplete => &mut self.incomplete,
                WorkExclusionKind::Unmeasured => &mut self.unmeasured,
            } += 1;
        }
    }
}

impl WorkCard {
    /// The card, as yet with no budget. It takes the turns out of its tasks.
    pub(super) fn of(family: &Family, tasks: &mut [Task]) -> Self {
        let root = &tasks[family.members[0]];
        let mut card = Self {
            id: root.id.to_owned(),
            lane: root.lane.to_owned(),
            project: family.members.iter().find_map(|&member| tasks[member].project).map(str::to_owned),
            stage: WorkStage::Idle,
            in_flight: false,
            rating: family.rating,
            minutes: None,
            budget_minutes: family.budget_minutes,
            is_budget_stated: family.budget_minutes.is_some(),
            of_budget: None,
            over_budget: 0,
            is_running_away: false,
            started_at: None,
            last_at: None,
            merged_at: family.merged_at,
            exclusions: Vec::new(),
            tasks: Vec::new(),
            is_unsettled: false,
        };
        let (mut flaw, mut is_unsupported, mut is_working, mut is_ready) = (None, false, false, false);
        let mut turns = Vec::new();
        for &member in &family.members {
            let task = &mut tasks[member];
            flaw = flaw.or(task.flaw);
            is_unsupported |= task.is_unsupported;
            is_working |= task.is_working;
            is_ready |= task.is_ready;
            card.in_flight |= task.in_flight;
            card.is_unsettled |= task.is_unsettled;
            card.started_at = card.started_at.or(task.first_at).min(task.first_at.or(card.started_at));
            card.last_at = card.last_at.max(task.last_at);
            turns.extend_from_slice(&task.turns);
            if task.spawned_at.is_some() || task.rows > 0 {
                card.tasks.push(WorkTask { id: task.id.to_owned(), turns: std::mem::take(&mut task.turns) });
            }
        }
        card.stage = match card.merged_at {
            Some(_) => WorkStage::Merged,
            None if is_working => WorkStage::Working,
            None if is_ready => WorkStage::Ready,
            None => WorkStage::Idle,
        };
        if card.rating.is_none() {
            let members = || family.members.iter().map(|&member| &tasks[member]);
            let reason = if members().any(|task| task.is_misread) {
                MISREAD
            } else if !card.is_budget_stated && members().any(|task| task.budget_minutes.is_some()) {
                BUDGETED_LATER
            } else {
                "It had no rating when its work began."
            };
            card.exclusions.push(WorkExclusion { kind: WorkExclusionKind::Unrated, reason });
        }
        card.measure(turns, flaw, is_unsupported);
        card
    }

    fn measure(&mut self, turns: Vec<WorkTurn>, flaw: Option<&'static str>, is_unsupported: bool) {
        let unmeasured = if is_unsupported {
            Some("One of its workers runs where turns cannot be seen.")
        } else {
            (turns.is_empty() && flaw.is_none()).then_some("No turn has been recorded for it.")
        };
        let busy = span::within(&span::union(turns), 0, i64::MAX);
        if unmeasured.is_none() && (busy > 0 || flaw.is_none()) {
            self.minutes = Some(busy as f64 / 60_000.0);
        }
        for (kind, reason) in
            [(WorkExclusionKind::Incomplete, flaw), (WorkExclusionKind::Unmeasured, unmeasured)]
        {
            self.exclusions.extend(reason.map(|reason| WorkExclusion { kind, reason }));
        }
    }

    pub(super) fn budget(&mut self, minutes_per_point: f64) {
        self.budget_minutes = self.budget_minutes.or(self.rating.map(|rating| rating * minutes_per_point));
        self.of_budget = self.minutes.zip(self.budget_minutes).map(|(minutes, budget)| minutes / budget);
        // The margin keeps a card at exactly three budgets from reading as 2.999….
        let is_crossed = |&level: &u8| self.of_budget >= Some(f64::from(level) - 1e-9);
        self.over_budget = LEVELS.into_iter().rfind(is_crossed).unwrap_or(0);
        self.is_running_away = self.over_budget > 0 && self.in_flight && self.merged_at.is_none();
    }

    pub(crate) fn is_incomplete(&self) -> bool {
        self.exclusions.iter().any(|exclusion| exclusion.kind == WorkExclusionKind::Incomplete)
    }

    /// What the card adds to the median. A card that took no time at all would pull every budget towards nothing.
    pub(super) fn minutes_per_point(&self) -> Option<f64> {
        let (points, minutes) = self.pace_figures().filter(|_| self.merged_at.is_some())?;
        Some(minutes / points).filter(|&rate| rate > 0.0)
    }

    /// The card's points and minutes, unless it is left out.
    pub(super) fn pace_figures(&self) -> Option<(f64, f64)> {
        self.rating.zip(self.minutes).filter(|_| self.exclusions.is_empty())
    }
}
