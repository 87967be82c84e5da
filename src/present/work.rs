//! The work ledger in plain words.

use crate::Result;
use crate::base::text::{counted, printable};
use crate::ledger::work::{
    CARDS_FOR_OWN_MEDIAN, Edge, Findings, PRIMARY_LANE, Store, WorkCard, WorkDigest, WorkMedian,
    WorkMedianSource, WorkSweep, decimal,
};

/// A [sweep](crate::ledger::work::sweep) whose lines are for a person to read.
/// With no `cursor` it starts as [`catch_up`](crate::ledger::work::catch_up) does.
pub fn notices(store: &Store, cursor: Option<&str>, now: i64) -> Result<WorkSweep> {
    let findings = match cursor {
        Some(_) => Findings::since(cursor, store, &[], now),
        None => Findings::so_far(store, now),
    };
    Ok(findings?.worded(notice))
}

/// What happened, and what to do about it.
pub(crate) fn notice(edge: &Edge) -> String {
    printable(&match edge {
        Edge::OverBudget { card, median } => over_budget(card, median),
        Edge::CaptureDead { lane, tasks, .. } => format!(
            "The working time of {}{} is no longer being recorded, so work that runs long may go unnoticed. \
             See whether the disk is full; the ledger's file state/work-ledger/.errors gives the cause.",
            counted(*tasks, "running session"),
            of_lane(lane)
        ),
        Edge::Digest { digest, before } => five_merged(digest, before),
        Edge::CheckError(cause) => format!(
            "The check for work that runs long met a problem: {cause}. \
             Once that is mended, `carrycost work copy` shows whether any other is left."
        ),
    })
}

/// What one point of a rating stands for, and where that figure comes from.
pub(crate) fn point(median: &WorkMedian) -> String {
    let basis = match median.source {
        WorkMedianSource::Ledger => format!("the median of your {} merged pieces of work", median.cards),
        WorkMedianSource::Inherited => {
            format!("a starting estimate until {CARDS_FOR_OWN_MEDIAN} rated pieces of work have merged")
        }
    };
    format!("One point is about {} of an agent's work, {basis}.", time(median.minutes_per_point))
}

/// `40 seconds`, `1 minute` or `70 minutes`.
pub(super) fn time(minutes: f64) -> String {
    if minutes < 1.0 {
        counted(((minutes * 60.0).round() as u64).max(1), "second")
    } else {
        counted(minutes.round() as u64, "minute")
    }
}

/// Most people have one lane, and need never hear of it.
fn of_lane(lane: &str) -> String {
    if lane == PRIMARY_LANE { String::new() } else { format!(" in the ledger \"{lane}\"") }
}

fn over_budget(card: &WorkCard, median: &WorkMedian) -> String {
    let [minutes, budget] = [card.minutes, card.budget_minutes].map(|known| time(known.unwrap_or_default()));
    let project = card.project.as_ref().map_or(String::new(), |name| format!(" ({name})"));
    let expected = match card.rating.filter(|_| !card.is_budget_stated) {
        Some(rating) => format!("the {budget} that its rating of {rating} allows. {}", point(median)),
        None => format!("its budget of {budget}."),
    };
    let doubt =
        if card.is_incomplete() { " Part of its record is missing, so the time is an estimate." } else { "" };
    let next = if card.over_budget < 6 {
        "You will be told once more, at 6 times."
    } else {
        "This is the last notice."
    };
    format!(
        "The work on {}{project}{} has taken {minutes}, {:.1} times {expected}{doubt} \
         See whether the agent is stuck, then let it go on, split the work or stop it. {next}",
        card.id,
        of_lane(&card.lane),
        card.of_budget.unwrap_or_default()
    )
}

fn five_merged(digest: &WorkDigest, before: &[String]) -> String {
    let per_point = |pace: f64| time(60.0 / pace);
    let earlier = before.first().and_then(|pace| decimal(pace));
    let earlier = earlier.map_or(String::new(), |pace| format!(" (the five before: {})", per_point(pace)));
    let left_out = match digest.excluded.incomplete + digest.excluded.unmeasured {
        0 => "They",
        _ => "Those that were fully recorded",
    };
    let pace = digest.pace.map_or("How long they took was not recorded.".to_owned(), |pace| {
        format!("{left_out} took {} of work for each point of their rating{earlier}.", per_point(pace))
    });
    format!(
        "Five more rated pieces of work{} have merged, from {} to {}. {pace} \
         There is nothing to do; `carrycost work cards` has the details.",
        of_lane(&digest.lane),
        digest.first,
        digest.last
    )
}
