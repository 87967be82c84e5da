//! What a dollar takes of the five-hour window, kept in the cache for those who cannot open the store.

use std::path::PathBuf;

use crate::Result;
use crate::agents::Agent;
use crate::native::fs::{cache, files, places};
use crate::query::quota::{QuotaWindow, REACH};
use crate::record::QuotaReading;
use crate::report::Status;

/// The rate does not depend on the build, so the file outlives an update.
const FINGERPRINT: u64 = 1;

fn file_of(agent: Agent) -> Result<PathBuf> {
    Ok(places::cache()?.join(format!("{}.quota-rate", agent.key())))
}

pub fn save(windows: &[QuotaWindow]) -> Result<()> {
    for window in windows.iter().filter(|window| window.window_minutes == QuotaReading::FIVE_HOURS) {
        let content = postcard::to_stdvec(&(window.read_at, window.percent_per_dollar)).unwrap_or_default();
        files::create_private_folder(&places::cache()?)?;
        cache::swap_in(&file_of(window.agent)?, &cache::sealed(&content, FINGERPRINT))?;
    }
    Ok(())
}

/// The percentage for each dollar of this session, if its agent's plan has had enough readings lately.
pub fn of(status: &Status, now: i64) -> Option<f64> {
    let bytes = std::fs::read(file_of(status.agent?).ok()?).ok()?;
    let (read_at, rate): (i64, Option<f64>) =
        postcard::from_bytes(cache::unsealed(&bytes, FINGERPRINT)?).ok()?;
    rate.filter(|_| now - read_at <= REACH)
}
