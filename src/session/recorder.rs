//! Keeps a record of each call until it is asked for.

use std::collections::HashMap;
use std::sync::Arc;

use crate::record::{Call, CallId, Records};

#[derive(Default)]
pub(super) struct Recorder {
    pub records: Records,
    positions: HashMap<u64, usize, foldhash::fast::FixedState>,
}

impl Recorder {
    /// A fuller record of a call takes the place of the one before.
    pub fn keep(&mut self, call: Call) {
        let (CallId(id), calls) = (call.id, &mut self.records.calls);
        let position = *self.positions.entry(id).or_insert(calls.len());
        match calls.get_mut(position) {
            // Its time stays that of its first row.
            Some(known) => {
                let at = known.usage.at.or(call.usage.at);
                *known = call;
                known.usage.at = at;
            }
            None => calls.push(call),
        }
    }

    /// `text`, shared with the latest record if `field` of that is the same, as it nearly always is.
    pub fn shared(&self, text: &str, field: fn(&Call) -> Option<&Arc<str>>) -> Arc<str> {
        self.records
            .calls
            .last()
            .and_then(field)
            .filter(|known| ***known == *text)
            .map_or_else(|| text.into(), Arc::clone)
    }
}
