//! Where a period's money went, and what to change.

mod report;
mod sessions;
mod words;

pub use report::{Audit, AuditWords, Finding};
pub use sessions::EachSession;
use sessions::Sessions;

use super::{Query, Zone};
use crate::Settings;
use crate::account::Accounting;

/// Fewer priced calls than this are an afternoon's accident, and no habit.
const ENOUGH_CALLS: u64 = 100;

/// Audits the calls that `query` asks for. Its cost is that of a usage report on the same query.
pub fn audit(query: &Query, settings: &Settings, zone: &dyn Zone, source: EachSession) -> Audit {
    let sessions = Sessions { source, query, span: query.period.span(zone), settings };
    let (mut accounting, mut count) = (Accounting::default(), 0);
    sessions.each(&mut |session| {
        accounting.add(session);
        count += 1;
    });
    let account = accounting.finish();
    let mut audit = Audit {
        since: query.period.since,
        until: query.period.until,
        sessions: count,
        price_multiplier: settings.usage.price_multiplier(),
        is_enough: account.priced_calls >= ENOUGH_CALLS && account.priced_cost > 0.0,
        account,
        findings: Vec::new(),
        saving: 0.0,
        words: AuditWords::default(),
    };
    audit.words = AuditWords::of(&audit);
    audit
}
