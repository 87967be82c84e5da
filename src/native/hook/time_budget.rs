//! Tells the user once when a typed time is nearly spent, and once when it is passed.

use crate::base::key::{combine, key_of};
use crate::host::CacheKind;
use crate::ledger::work::{Stint, TaskId, field};
use crate::native::fs::cache;
use crate::native::work::{self, Home, Snapshot, record};
use crate::policy::budget::Level;
use crate::present::budget as words;

/// The notice that is due in this session. Once none can come, it costs one look for a mark.
pub fn untold(home: &Home, session: &str) -> Option<String> {
    let id = TaskId::like(session)?;
    let nothing_to_tell = combine(key_of("time budget"), key_of(session));
    if cache::is_marked(CacheKind::Told, nothing_to_tell) {
        return None;
    }
    let finish = || cache::is_first_to_mark(CacheKind::Told, nothing_to_tell);
    // A session gets its row at its first prompt.
    let spawn = record::recent_row(home, &id, "spawn")?;
    match field(&spawn, "budget_min") {
        Some("invalid") => return finish().then(|| words::UNREADABLE_TIME.to_owned()),
        Some(_) if field(&spawn, "capture") != Some("supported") => {
            return finish().then(|| words::UNTIMED.to_owned());
        }
        _ => {}
    }
    let Some(stint) = stint_of(home, &id) else {
        finish();
        return None;
    };
    let level = level_of(&stint)?;
    if cache::is_marked(CacheKind::Told, mark(&stint, level)) {
        if level == Level::Passed {
            finish();
        }
        return None;
    }
    // Another session of the card may have been interrupted or killed, which leaves its turn open until now.
    work::settle_others(home, &id);
    let stint = stint_of(home, &id)?;
    cache::is_first_to_mark(CacheKind::Told, mark(&stint, level_of(&stint)?)).then(|| words::of_time(&stint))
}

fn stint_of(home: &Home, id: &TaskId) -> Option<Stint> {
    let card = Snapshot::take(home).card_of(id)?;
    Stint::of(&card, id.as_str(), &|task| record::first_row(home, &TaskId::new(task).ok()?, "spawn"))
}

fn level_of(stint: &Stint) -> Option<Level> {
    Level::of(stint.minutes, stint.budget_minutes)
}

fn mark(stint: &Stint, level: Level) -> u64 {
    combine(combine(key_of(&stint.first_task), stint.budget_minutes.to_bits()), level as u64)
}
