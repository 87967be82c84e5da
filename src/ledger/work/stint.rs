//! The part of a card's work that one typed time budget is for.

use super::row::rating;
use super::{WorkCard, field, span};
use crate::base::order::sorted;

/// A task with a `(budget: 30m)`, and the later tasks of its card until one has a budget of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Stint {
    /// The task that stated the budget.
    pub first_task: String,
    /// The time that it stated.
    pub budget_minutes: f64,
    /// The time in which any of the tasks had a turn, as far as it was recorded.
    pub minutes: f64,
}

impl Stint {
    /// The stint that `task` is part of. `spawn_of` gives a task's first spawn row.
    pub fn of(card: &WorkCard, task: &str, spawn_of: &dyn Fn(&str) -> Option<String>) -> Option<Self> {
        let tasks = card.tasks.iter().map(|task| {
            let spawn = spawn_of(&task.id).unwrap_or_default();
            let spawned_at = field(&spawn, "ts").and_then(|seconds| seconds.parse::<i64>().ok());
            (spawned_at, field(&spawn, "budget_min").and_then(rating), task)
        });
        let tasks =
            sorted(tasks.collect(), |one, other| (one.0, one.1.is_none()).cmp(&(other.0, other.1.is_none())));
        let mut stints = tasks.chunk_by(|_, (_, budget, _)| budget.is_none());
        let own = stints.find(|stint| stint.iter().any(|(.., member)| member.id == task))?;
        let (_, budget_minutes, first) = own[0];
        let turns = span::union(own.iter().flat_map(|(.., member)| member.turns.iter().copied()).collect());
        let minutes = span::within(&turns, 0, i64::MAX) as f64 / 60_000.0;
        Some(Self { first_task: first.id.clone(), budget_minutes: budget_minutes?, minutes })
    }
}
