//! `carrycost work cards`.

use super::output;
use crate::Result;
use crate::ledger::work::{WorkBoard, WorkCard, WorkDigest, WorkExcluded, WorkExclusionKind, WorkStage};
use crate::native::work::{Home, Snapshot, settle};
use crate::text::{counted, printable};

pub fn run(home: &Home, json: bool) -> Result<()> {
    settle(home);
    let snapshot = Snapshot::take(home);
    output::show(&snapshot.board()?, json, |board| describe(board, home))?;
    snapshot.failures().into_iter().for_each(output::warn);
    Ok(())
}

fn describe(board: &WorkBoard, home: &Home) -> String {
    let mut parts = Vec::new();
    if board.cards.is_empty() {
        let root = printable(&home.root.to_string_lossy());
        parts.push(format!("No cards in {root}. After `carrycost install`, the hooks record them."));
    } else {
        let headings = ["Card", "Lane", "Stage", ">Rating", ">Minutes", ">Budget", ">Used", "Note"];
        parts.push(output::table(headings, board.cards.iter().map(card_row)));
        let WorkExcluded { unrated, incomplete, unmeasured } = board.excluded;
        parts.push(format!(
            "{}. A budget is the rating times the {}.\n\
             Excluded from pace: {unrated} unrated, {incomplete} incomplete, {unmeasured} unmeasured.",
            counted(board.cards.len() as u64, "card"),
            board.median.label()
        ));
    }
    if !board.digests.is_empty() {
        let headings =
            ["Digest", "Lane", "Until", ">Pts/active-h", ">Active share", ">Mean rating", ">Pts/wall-h"];
        parts.push(output::table(headings, board.digests.iter().map(digest_row)));
    }
    if board.skipped_lines > 0 {
        parts.push(format!(
            "Skipped {}: a row is UTF-8, starts with `v1`, has `ts=`, `id=`, `row=` and, for a turn, `seq=`, \
             and ends in LF or CRLF.",
            counted(board.skipped_lines as u64, "line")
        ));
    }
    parts.join("\n\n")
}

fn card_row(card: &WorkCard) -> [String; 8] {
    let stage = match card.stage {
        WorkStage::Working => "working",
        WorkStage::Idle => "idle",
        WorkStage::Ready => "PR ready",
        WorkStage::Merged => "merged",
    };
    let exclusions = card.exclusions.iter().map(|exclusion| match exclusion.kind {
        WorkExclusionKind::Unrated => "unrated",
        WorkExclusionKind::Incomplete => "incomplete",
        WorkExclusionKind::Unmeasured => "unmeasured",
    });
    let over = (card.over_budget > 0).then(|| format!("over {}x", card.over_budget));
    let notes: Vec<&str> = over.as_deref().into_iter().chain(exclusions.map(|word| word as &str)).collect();
    [
        card.project.as_ref().map_or(card.id.clone(), |project| format!("{} ({project})", card.id)),
        card.lane.clone(),
        stage.to_owned(),
        card.rating.map_or("-".to_owned(), |rating| rating.to_string()),
        figure(card.minutes, 1),
        figure(card.budget_minutes, 1),
        card.of_budget.map_or("-".to_owned(), |times| format!("{times:.1}x")),
        notes.join(", "),
    ]
}

fn digest_row(digest: &WorkDigest) -> [String; 7] {
    [
        format!("{}..{}", digest.first, digest.last),
        digest.lane.clone(),
        output::local_time(Some(digest.to)),
        figure(digest.pace, 2),
        figure(digest.active_share, 2),
        figure(Some(digest.mean_rating), 2),
        figure(digest.points_per_wall_hour, 2),
    ]
}

fn figure(value: Option<f64>, decimals: usize) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.decimals$}"))
}
