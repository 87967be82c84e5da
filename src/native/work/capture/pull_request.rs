//! Stamps the card that a pull request belongs to.

use super::branch::Branch;
use super::gh::{Outcome, Stage};
use super::git::Checkout;
use super::session::Session;
use crate::ledger::work::{TaskId, field};
use crate::native::now;
use crate::native::work::{Home, record};

pub fn record(session: &Session, outcomes: &[Outcome]) {
    for outcome in outcomes {
        let Some(card) = card_of(session, outcome) else { continue };
        let kind = match outcome.stage {
            Stage::Draft => "pr-draft",
            Stage::Ready => "pr-ready",
            Stage::Merged => "merged",
        };
        let named = outcome.target.clone().filter(|target| target.contains("://"));
        record::stamp(
            session.home,
            &card,
            kind,
            named.or_else(|| address(session.home, &card)).as_deref(),
            now(),
        );
    }
}

fn address(home: &Home, card: &TaskId) -> Option<String> {
    let in_row = |kind| Some(field(&record::first_row(home, card, kind)?, "pr")?.to_owned());
    ["pr-ready", "pr-draft"].into_iter().find_map(in_row)
}

/// An agent also merges the pull requests of other cards, and of none.
fn card_of(session: &Session, outcome: &Outcome) -> Option<TaskId> {
    let home = session.home;
    let own = session.place().ok().flatten().map(|place| place.card);
    let checkout = Checkout::at(session.report.directory);
    let Some(target) = outcome.target.as_ref().filter(|_| !outcome.is_new) else {
        let present = checkout.and_then(|at| Branch::find(home, &at.repository, &at.branch?).ok()?);
        return present.map(|branch| branch.card).or(own);
    };
    let is_target = |card: &TaskId| {
        address(home, card).is_some_and(|known| known == *target || known.ends_with(&format!("/{target}")))
    };
    if own.as_ref().is_some_and(is_target) {
        return own;
    }
    let is_here = |branch: &Branch| checkout.as_ref().is_some_and(|at| at.repository == branch.repository);
    let mut neighbours = Branch::all(home).filter(is_here);
    let owner = neighbours.find(|branch| branch.name == *target || is_target(&branch.card));
    // A card whose pull request a person opened is taken to be merging that one, unless it has no branch.
    let has_branch = |card: &TaskId| Branch::all(home).any(|branch| branch.card == *card);
    let is_by_name = target.parse::<u64>().is_err() && !target.contains("://");
    let unclaimed = || own.filter(|card| !is_by_name && address(home, card).is_none() && has_branch(card));
    owner.map(|branch| branch.card).or_else(unclaimed)
}
