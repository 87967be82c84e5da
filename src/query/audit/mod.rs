//! Where a period's money went, and what to change.

mod findings;
mod report;
mod sessions;

use std::cell::RefCell;

#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
pub(crate) use findings::AUTOPILOT;
pub(crate) use findings::AgentSetup;
use findings::Gathering;
pub(crate) use findings::{Applied, Change};
pub use findings::{Figure, Finding, FollowUp};
pub use report::{Audit, AuditWords};
use sessions::Sessions;

use super::compare::{Beginnings, Comparing};
use super::{EachSession, Query, Zone};
use crate::Settings;
use crate::account::Accounting;
use crate::pricing::{PriceChecking, Prices};
use crate::replay::Conversation;

/// Fewer priced calls than this are an afternoon's accident, and no habit.
pub(crate) const ENOUGH_CALLS: u64 = 100;

/// Audits the calls that `query` asks for. Its cost is that of a usage report on the same query.
/// It has no [comparison](super::compare), and no sentences until it is [reworded](Audit::reword).
pub fn audit(query: &Query, settings: &Settings, zone: &dyn Zone, source: EachSession) -> Audit {
    audit_with(&AgentSetup::UNKNOWN, query, settings, zone, source)
}

/// The conversations that [`audit`] would replay for the same query.
pub fn conversations(
    query: &Query,
    settings: &Settings,
    zone: &dyn Zone,
    source: EachSession,
) -> Vec<Conversation> {
    let (mut prices, mut all) = (Prices::new(settings), Vec::new());
    let sessions = Sessions { source, query, span: query.period.span(zone), settings };
    sessions.each(&mut |session| all.extend(Conversation::of(session, &mut prices)));
    Conversation::join_forks(&mut all);
    all
}

/// What a comparison takes from its host besides calls.
pub(crate) struct CompareInputs<'a> {
    pub now: i64,
    /// Empty where the source leaves out no session.
    pub beginnings: &'a Beginnings,
    /// A session's title, by its id.
    pub title_of: &'a dyn Fn(&str) -> Option<String>,
}

/// An [`audit_with`] its comparison, from one run of `source`, which must [cover](super::span_with_earlier) both periods.
pub(crate) fn audit_compared(
    setup: &AgentSetup,
    query: &Query,
    settings: &Settings,
    zone: &dyn Zone,
    inputs: &CompareInputs,
    source: EachSession,
) -> Audit {
    let comparing = RefCell::new(Comparing::new(query, settings, zone, inputs.now, inputs.beginnings));
    let audit = audit_with(setup, query, settings, zone, &|visit| {
        source(&mut |calls| {
            if let Some(comparing) = &mut *comparing.borrow_mut() {
                comparing.add(calls);
            }
            visit(calls);
        });
    });
    Audit { comparison: comparing.into_inner().map(|comparing| comparing.finish(inputs.title_of)), ..audit }
}

/// An [`audit`] where the agents' own settings are known, so that no change is offered which is in force.
pub(crate) fn audit_with(
    setup: &AgentSetup,
    query: &Query,
    settings: &Settings,
    zone: &dyn Zone,
    source: EachSession,
) -> Audit {
    let sessions = Sessions { source, query, span: query.period.span(zone), settings };
    let (mut accounting, mut count) = (Accounting::default(), 0);
    let mut gathering = Gathering::new(settings);
    let (mut prices, mut has_own_prices) = (Prices::new(settings), false);
    let mut checking = PriceChecking::default();
    let missing = sessions.each(&mut |session| {
        has_own_prices |= session.iter().any(|priced| priced.is_counted && prices.is_own(priced.call));
        for priced in session.iter().filter(|priced| priced.is_counted) {
            checking.add(priced.call, &mut prices);
        }
        gathering.add(session);
        accounting.add(session);
        count += 1;
    });
    let account = accounting.finish();
    let is_enough = account.priced_calls >= ENOUGH_CALLS && account.priced_cost > 0.0;
    let found = findings::find(&gathering.finish(setup), is_enough.then_some(account.priced_cost));
    Audit {
        since: query.period.since,
        until: query.period.until,
        sessions: count,
        price_multiplier: settings.usage.price_multiplier(),
        has_own_prices,
        price_check: checking.finish(settings),
        is_enough,
        account,
        findings: found.findings,
        saving: found.saving,
        applied: found.applied,
        comparison: None,
        missing,
        words: AuditWords::default(),
        savings: found.by_session,
    }
}
