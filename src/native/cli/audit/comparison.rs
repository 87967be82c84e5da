//! What changed, for people.

use crate::base::text::{dollars, fitted, printable};
use crate::native::cli::output::{self, bold, dim};
use crate::present::comparison::{change, signed};
use crate::query::compare::Unfairness;
use crate::query::{Audit, Comparison, ComparisonMover};
use crate::record::short_id;

const TITLE_COLUMNS: usize = 44;

/// The screen of `audit --compare`.
pub fn describe(audit: &Audit, scope: &str) -> String {
    let mut sections = vec![super::heading::heading(audit, scope)];
    let Some(comparison) = &audit.comparison else {
        let why = match audit.since {
            Some(_) => "This period has not begun, so there is nothing to compare.",
            None => "A period with no first day has none before it.",
        };
        sections.push(output::wrapped(&format!("{why} Name one, such as `--period \"last week\"`."), 0));
        return sections.join("\n\n");
    };
    sections.push(headline(comparison, None));
    // An unknown past has no causes, and nothing has moved from it.
    if !comparison.is_fair && comparison.earlier.calls == 0 {
        return sections.join("\n\n");
    }
    sections.push(causes(comparison));
    sections.extend(movers("Projects that moved most", &["Project"], &comparison.projects, |project| {
        vec![project.label.clone()]
    }));
    let headings = ["Session", "Project", "Title"];
    let has_titles = comparison.sessions.iter().any(|session| title(session).is_some());
    let headings = &headings[..2 + usize::from(has_titles)];
    sections.extend(movers("Sessions that moved most", headings, &comparison.sessions, |session| {
        let names = [short_id(&session.key).to_owned(), session.project.clone().unwrap_or_default()];
        names.into_iter().chain(title(session)).collect()
    }));
    let notes = comparison.words.notes.iter().chain(&audit.words.notes);
    sections.push(Vec::from_iter(notes.map(|note| dim(&output::wrapped(note, 0)))).join("\n"));
    sections.join("\n\n")
}

/// The headline and a next step, which is `next` unless the history is too short.
pub fn headline(comparison: &Comparison, next: Option<&str>) -> String {
    let next = match comparison.unfairness {
        Some(Unfairness::ShortHistory) => Some(shorter_period(comparison)),
        _ => next,
    };
    let next = next.map(|next| format!("\n{}", dim(&output::wrapped(next, 0))));
    output::wrapped(&comparison.words.headline, 0) + &next.unwrap_or_default()
}

fn shorter_period(Comparison { late_starts, later, .. }: &Comparison) -> &'static str {
    match late_starts.iter().map(|start| later.until.number() - start.since.number()).min() {
        Some(13..) => "`carrycost audit --compare --period 7d` compares a shorter period.",
        _ => "A comparison needs a history as long as both periods.",
    }
}

fn title(session: &ComparisonMover) -> Option<String> {
    (session.label != short_id(&session.key)).then(|| fitted(&printable(&session.label), TITLE_COLUMNS, '…'))
}

fn causes(comparison: &Comparison) -> String {
    let total = |cost: f64, name: &str| [format!("${cost:.2}"), name.to_owned(), String::new()];
    let mut rows = vec![total(comparison.before, "Before")];
    for (cause, cost) in comparison.causes.iter().zip(comparison.rounded_causes()) {
        if cost != 0.0 {
            rows.push([signed(cost), cause.label.clone(), cause.note.clone()]);
        }
    }
    rows.push(total(comparison.after, "After"));
    let periods = dim(&format!("({})", comparison.words.periods));
    format!("{} {periods}\n{}", bold("What changed"), output::table([">", "", ""], rows))
}

/// None if nothing moved.
fn movers(
    heading: &str,
    name_headings: &[&str],
    movers: &[ComparisonMover],
    names: impl Fn(&ComparisonMover) -> Vec<String>,
) -> Option<String> {
    let rows = movers.iter().map(|mover| {
        let figures =
            [signed(change(mover.before, mover.after)), dollars(mover.before), dollars(mover.after)];
        figures.into_iter().chain(names(mover)).collect()
    });
    let table = output::table_of(&[&[">Change", ">Before", ">After"], name_headings].concat(), rows);
    (!movers.is_empty()).then(|| format!("{}\n{table}", bold(heading)))
}
