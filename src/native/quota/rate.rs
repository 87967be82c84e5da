//! What a dollar takes of the five-hour window, kept in the cache for those who cannot open the store.

use crate::Result;
use crate::base::key::key_of;
use crate::host::CacheKind;
use crate::native::fs::cache;
use crate::native::fs::machine::Machine;
use crate::query::quota::{QuotaWindow, REACH};
use crate::record::QuotaReading;
use crate::report::Status;

pub fn save(windows: &[QuotaWindow]) -> Result<()> {
    for window in windows.iter().filter(|window| window.window_minutes == QuotaReading::FIVE_HOURS) {
        cache::write(
            CacheKind::QuotaRate,
            key_of(window.agent.key()),
            &(window.read_at, window.percent_per_dollar),
        )?;
    }
    Ok(())
}

/// The percentage for each dollar of this session, if its agent's plan has had enough readings lately.
pub fn of(status: &Status, now: i64) -> Option<f64> {
    let (read_at, rate): (i64, Option<f64>) =
        CacheKind::QuotaRate.read(key_of(status.agent?.key()), &Machine)?;
    rate.filter(|_| now - read_at <= REACH)
}
