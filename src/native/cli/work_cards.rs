//! `carrycost work cards`.

use std::collections::HashMap;

use super::output;
use crate::base::text::{counted, percent, printable};
use crate::ledger::work::{
    BUDGETED_LATER, MISREAD, PRIMARY_LANE, WorkBoard, WorkCard, WorkDigest, WorkExclusionKind, WorkStage,
};
use crate::native::store::HistoryStore;
use crate::native::work::{self, Home, Snapshot, settle};
use crate::present::relations;
use crate::{Result, present};

const HOW_TO_RATE: &str = "To give work a budget, put (budget: 30m) or (rating: 2) in its first prompt.";

pub fn run(home: &Home, json: bool) -> Result<()> {
    settle(home);
    let mut snapshot = Snapshot::take(home);
    output::show(&snapshot.board()?, json, |board| describe(board, home))?;
    snapshot.failures().into_iter().for_each(output::warn);
    Ok(())
}

fn describe(board: &WorkBoard, home: &Home) -> String {
    let mut parts = Vec::new();
    if board.cards.is_empty() {
        let root = printable(&home.root.to_string_lossy());
        parts.push(format!(
            "No cards in {root}. A card is one piece of work: a git branch, or a session on the main branch.\n\
             After `carrycost install`, their time is recorded by itself. {HOW_TO_RATE}"
        ));
    } else {
        let headings = ["Card", "Stage", ">Rating", ">Minutes", ">Budget", ">Used", "Note"];
        let titles = titles().unwrap_or_default();
        parts.push(output::table(headings, board.cards.iter().map(|card| card_row(card, &titles))));
        let legend: Vec<String> = legend(board, home).iter().map(|line| output::wrapped(line, 0)).collect();
        parts.push(legend.join("\n"));
    }
    if !board.digests.is_empty() {
        let headings = [
            "Five merged cards",
            "Until",
            ">Points a working hour",
            ">Time working",
            ">Mean rating",
            ">Points a clock hour",
        ];
        parts.push(output::table(headings, board.digests.iter().map(digest_row)));
    }
    if board.skipped_lines > 0 {
        parts.push(format!(
            "Skipped {} of the ledger's files that could not be read. A good line is UTF-8, starts with `v1`, has `ts=`, `id=`, `row=` and, for a turn, `seq=`, \
             and ends in LF or CRLF.",
            counted(board.skipped_lines as u64, "line")
        ));
    }
    parts.join("\n\n")
}

/// Explains the table, and only those of its notes that it has.
fn legend(board: &WorkBoard, home: &Home) -> Vec<String> {
    let mut lines = vec![
        format!(
            "{}. A card is one piece of work, and its minutes are those in which an agent was working on it.",
            counted(board.cards.len() as u64, "card")
        ),
        format!("A rating is its difficulty in points. {}", present::work::point(&board.median)),
    ];
    let has = |note| board.cards.iter().any(|card| notes(card).any(|own| own == note));
    for (note, meaning) in [
        (NO_BUDGET, HOW_TO_RATE),
        (NOT_UNDERSTOOD, MISREAD),
        (LATE_BUDGET, BUDGETED_LATER),
        (
            PARTLY_RECORDED,
            "Some of its time was missed, as when an agent is killed, so its minutes are an estimate.",
        ),
        (NOT_TIMED, "It has not started, or its agent does not report when it works."),
    ] {
        lines.extend(has(note).then(|| format!("\"{note}\": {meaning}")));
    }
    if !work::is_armed(home) {
        lines.push("To be told when a card runs long, run `carrycost work arm`.".to_owned());
    }
    lines
}

const NO_BUDGET: &str = "no budget";
const NOT_UNDERSTOOD: &str = "budget not understood";
const LATE_BUDGET: &str = "budget set later";
const PARTLY_RECORDED: &str = "partly recorded";
const NOT_TIMED: &str = "not timed";

fn notes(card: &WorkCard) -> impl Iterator<Item = &'static str> {
    card.exclusions.iter().filter_map(|exclusion| match exclusion.kind {
        WorkExclusionKind::Unrated if card.is_budget_stated => None,
        WorkExclusionKind::Unrated if exclusion.reason == MISREAD => Some(NOT_UNDERSTOOD),
        WorkExclusionKind::Unrated if exclusion.reason == BUDGETED_LATER => Some(LATE_BUDGET),
        WorkExclusionKind::Unrated => Some(NO_BUDGET),
        WorkExclusionKind::Incomplete => Some(PARTLY_RECORDED),
        WorkExclusionKind::Unmeasured => Some(NOT_TIMED),
    })
}

/// A name, with its lane unless that is the home's own.
fn in_lane(lane: &str, name: &str) -> String {
    if lane == PRIMARY_LANE { name.to_owned() } else { format!("{lane}/{name}") }
}

/// The stored sessions' titles, by their ids. A card with no branch has the id of its first session.
fn titles() -> Result<HashMap<String, String>> {
    let Some(store) = HistoryStore::existing()? else { return Ok(HashMap::new()) };
    let sessions = store.sessions(i64::MIN..i64::MAX)?.into_iter();
    Ok(sessions.filter_map(|session| Some((session.id, session.title?))).collect())
}

fn card_row(card: &WorkCard, titles: &HashMap<String, String>) -> [String; 7] {
    let stage = match card.stage {
        WorkStage::Working => "working",
        WorkStage::Idle => "idle",
        WorkStage::Ready => "PR ready",
        WorkStage::Merged => "merged",
    };
    let over = (card.over_budget > 0).then(|| format!("over {}x its budget", card.over_budget));
    let notes: Vec<String> = over.into_iter().chain(notes(card).map(str::to_owned)).collect();
    let titled = titles.get(&card.id).map(|title| relations::name(Some(&card.id), Some(title)));
    let name = in_lane(&card.lane, titled.as_ref().unwrap_or(&card.id));
    [
        card.project.as_ref().map_or(name.clone(), |project| format!("{name} ({project})")),
        stage.to_owned(),
        card.rating.map_or("-".to_owned(), |rating| rating.to_string()),
        figure(card.minutes, 1),
        figure(card.budget_minutes, 1),
        card.of_budget.map_or("-".to_owned(), |times| format!("{times:.1}x")),
        notes.join(", "),
    ]
}

fn digest_row(digest: &WorkDigest) -> [String; 6] {
    [
        in_lane(&digest.lane, &format!("{} to {}", digest.first, digest.last)),
        output::local_time(Some(digest.to)),
        figure(digest.pace, 2),
        digest.active_share.map_or("-".to_owned(), |share| format!("{}%", percent(share))),
        figure(Some(digest.mean_rating), 2),
        figure(digest.points_per_wall_hour, 2),
    ]
}

fn figure(value: Option<f64>, decimals: usize) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.decimals$}"))
}
