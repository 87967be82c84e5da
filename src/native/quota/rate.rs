//! What a dollar takes of the five-hour window, kept in the cache for those who cannot open the store.

use serde::{Deserialize, Serialize};

use crate::agents::Agent;
use crate::base::key::{Key, key_of};
use crate::host::CacheKind;
use crate::native::fs::machine::Machine;
use crate::native::fs::{cache, places};
use crate::query::quota::{QuotaWindow, REACH};
use crate::record::QuotaReading;
use crate::report::Status;
use crate::{Result, discovery};

/// The rate of one account's plan.
#[derive(Serialize, Deserialize)]
struct Rate {
    folders: Vec<Key>,
    /// The sessions that are known to use the plan.
    sessions: Vec<Key>,
    read_at: i64,
    percent_per_dollar: Option<f64>,
}

pub fn save(windows: &[QuotaWindow]) -> Result<()> {
    for windows in windows.chunk_by(|one, other| one.agent == other.agent) {
        let short = windows.iter().filter(|window| window.window_minutes == QuotaReading::FIVE_HOURS);
        let rates = short.map(|window| Rate {
            folders: window.folders.iter().map(|folder| key_of(folder)).collect(),
            sessions: window.sessions.iter().map(|share| key_of(&share.session_id)).collect(),
            read_at: window.read_at,
            percent_per_dollar: window.percent_per_dollar,
        });
        cache::write(CacheKind::QuotaRate, key_of(windows[0].agent.key()), &Vec::from_iter(rates))?;
    }
    Ok(())
}

/// The percentage for each dollar of this session, if its plan has had enough readings lately.
pub fn of(status: &Status, now: i64) -> Option<f64> {
    let agent = status.agent?;
    let rates: Vec<Rate> = CacheKind::QuotaRate.read(key_of(agent.key()), &Machine)?;
    let session = status.session_id.as_deref().map(key_of);
    let own = rates.iter().find(|rate| session.is_some_and(|session| rate.sessions.contains(&session)));
    let rate = own.or_else(|| {
        let folder = key_of(&own_folder(agent)?);
        let of_folder = rates.iter().filter(|rate| rate.folders.is_empty() || rate.folders.contains(&folder));
        of_folder.max_by_key(|rate| rate.read_at)
    })?;
    rate.percent_per_dollar.filter(|_| now - rate.read_at <= REACH)
}

/// The folder of the agent that started this process, as an account names it.
pub fn own_folder(agent: Agent) -> Option<String> {
    Some(discovery::account_folder(&places::of(agent).ok()?, &Machine))
}
