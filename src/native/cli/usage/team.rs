//! What the commands share for a team's exports, and their audit.

use std::path::PathBuf;

use super::selection::{self, Selection};
use crate::base::text::{self, counted, printable};
use crate::native::cli::{output, scan};
use crate::native::store::UsageQuestion;
use crate::native::team::{Detail, Listing, Reading, Team};
use crate::present::missing;
use crate::query::{Audit, Key, Missing};
use crate::{Result, Settings};

const MOST_NAMED: usize = 20;

/// The exports at `paths`. Each file that does not count is named. With `--tz`, days are counted anew.
pub fn read(paths: &[PathBuf], question: &UsageQuestion, has_zone: bool, detail: Detail) -> Result<Team> {
    let reading = Reading { detail, keeps_days_in: (!has_zone).then(|| question.zone.clone()) };
    let team = Team::read(&Listing::of(paths), &reading)?;
    warn_skipped(&team);
    Ok(team)
}

pub fn warn_skipped(team: &Team) {
    team.skipped.iter().take(MOST_NAMED).for_each(scan::warn_skipped);
    if let Some(more @ 1..) = team.skipped.len().checked_sub(MOST_NAMED) {
        output::warn(&format!("skipped: {}", counted(more as u64, "more file")));
    }
}

/// `describe` draws an audit that has calls, given which they are in words.
pub fn audit(
    selection: &Selection,
    json: bool,
    settings: &Settings,
    describe: impl FnOnce(&Audit, &str) -> String,
) -> Result<()> {
    let question = selection.question()?;
    let team = read(&selection.paths, &question, selection.has_zone(), Detail::Parts)?;
    let (made, scope) =
        (team.audit(&team.query(&question)?, &question.zone, settings), scope(selection, &question));
    output::show(&made, json, |made| {
        let had_calls = made.comparison.as_ref().is_some_and(|comparison| comparison.earlier.calls > 0);
        if made.sessions > 0 || had_calls {
            describe(made, &scope)
        } else {
            nothing(&team, &question, &scope, &made.missing)
        }
    })
}

pub fn scope(selection: &Selection, question: &UsageQuestion) -> String {
    let scope = selection::scope(question, false);
    match scope.rsplit_once(" (") {
        Some((calls, _zone)) if !selection.has_zone() => format!("{calls} (each person's own days)"),
        _ => scope,
    }
}

/// Why there are no calls, and what to try.
pub fn nothing(team: &Team, question: &UsageQuestion, scope: &str, missing: &Missing) -> String {
    let people = team.people();
    let is_known = people.iter().any(|person| question.only.admits_value(Key::Person, Some(person)));
    let next = match &question.only.person {
        Some(_) if people.is_empty() => "No export names its person; export with --label NAME.".to_owned(),
        Some(_) if !is_known => format!("The exports name {}.", printable(&text::listed(&people, "and"))),
        _ => "With no dates or filters, `--by month,person` shows what the exports hold.".to_owned(),
    };
    let lines = [format!("No calls {scope}."), next].into_iter().chain(missing::notes(missing));
    Vec::from_iter(lines).join("\n")
}
