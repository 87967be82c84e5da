//! A change that a check tells once, and its line in the form that `work check` prints for scripts.

use super::digest::CARDS;
use super::{WorkCard, WorkDigest, WorkExcluded, WorkMedian};
use crate::base::text::printable;

pub enum Edge {
    /// A card that is being worked on has passed three or six times its budget.
    OverBudget { card: WorkCard, median: WorkMedian },
    /// All the running `tasks` of a lane have stopped getting rows, and `rows` are missing.
    CaptureDead { lane: String, tasks: u64, rows: u64 },
    /// Five more rated cards have merged. `before` holds the [`digest_figures`] of the five before them.
    Digest { digest: WorkDigest, before: Vec<String> },
    /// A file could not be read or written, for this cause.
    CheckError(String),
}

impl Edge {
    pub fn is_digest(&self) -> bool {
        matches!(self, Self::Digest { .. })
    }

    pub fn line(&self) -> String {
        let edge = match self {
            Self::OverBudget { card, median } => over_budget(card, median),
            Self::CaptureDead { lane, tasks, rows } => {
                format!("capture dead in {lane}: {tasks} tasks, ledger {rows} rows behind")
            }
            Self::Digest { digest, before } => digest_line(digest, before),
            Self::CheckError(cause) => format!("check error: {cause}"),
        };
        printable(&format!("work-ledger: {edge}"))
    }
}

fn over_budget(card: &WorkCard, median: &WorkMedian) -> String {
    let [minutes, budget, times] =
        [card.minutes, card.budget_minutes, card.of_budget].map(Option::unwrap_or_default);
    let rating = card.rating.map_or("unrated".to_owned(), |rating| format!("rated {rating}"));
    let basis = if card.is_budget_stated { format!("stated budget {budget} min") } else { median.label() };
    let capture = if card.is_incomplete() { "incomplete" } else { "complete" };
    let project = card.project.as_ref().map_or(String::new(), |name| format!("; project {name}"));
    format!(
        "over-budget {} in {} ({rating}): {minutes:.0} worker-min = {times:.1}x budget, \
         crossed {}x ({basis}); capture {capture}{project}",
        card.id, card.lane, card.over_budget
    )
}

const UNKNOWN: &str = "unknown";

/// The pace, the active share, the mean rating and the points per wall hour, as lines and the cursor spell them.
pub fn digest_figures(digest: &WorkDigest) -> [String; 4] {
    [digest.pace, digest.active_share, Some(digest.mean_rating), digest.points_per_wall_hour]
        .map(|figure| figure.map_or(UNKNOWN.to_owned(), |figure| format!("{figure:.2}")))
}

fn digest_line(digest: &WorkDigest, before: &[String]) -> String {
    let mut line = format!("digest {} {}..{} ({CARDS} rated cards)", digest.lane, digest.first, digest.last);
    let names =
        [(": pace", " pts/active-h"), ("; active share", ""), ("; mean rating", ""), ("; points/wall-h", "")];
    for (place, ((name, unit), figure)) in names.into_iter().zip(digest_figures(digest)).enumerate() {
        let unit = if figure == UNKNOWN { "" } else { unit };
        let before = before.get(place).map(|before| format!(" (was {before})")).unwrap_or_default();
        line += &format!("{name} {figure}{unit}{before}");
    }
    let WorkExcluded { unrated, incomplete, unmeasured } = digest.excluded;
    format!("{line}. Excluded from pace: {unrated} unrated, {incomplete} incomplete, {unmeasured} unmeasured")
}
