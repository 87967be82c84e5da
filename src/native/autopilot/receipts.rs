//! The autopilot's receipts on this machine, from the history and the logs of its acts.

use super::record::Record;
use crate::native::fs::machine::Machine;
use crate::native::store::HistoryStore;
use crate::replay::receipts::{Doings, Receipts, receipts};
use crate::state::acts;
use crate::{Result, Settings};

/// All that `record` and the logs tell of the autopilot's doing.
pub fn doings(record: &Record) -> Result<Doings> {
    acts::doings(&Machine, record)
}

/// The receipts of the sessions that were at work from `start` on. `store` has caught up.
pub fn since(start: i64, doings: &Doings, store: &HistoryStore, settings: &Settings) -> Result<Receipts> {
    store.over_sessions(&(start..i64::MAX), |sessions| receipts(doings, settings, sessions))
}
