//! Keeps a record of each call until it is asked for.

use std::sync::Arc;

use crate::base::key::KeyMap;
use crate::base::text::is_same;
use crate::record::masking::{have_same_texts, mask_call};
use crate::record::{Call, CallId, Note, Records};

const MANY_CALLS: usize = 16_384;

#[derive(Default)]
pub(super) struct Recorder {
    pub records: Records,
    positions: KeyMap<usize>,
    /// The position of the call that was kept last.
    latest: usize,
}

impl Recorder {
    /// A fuller record of a call takes the place of the one before.
    pub fn keep(&mut self, mut call: Call) {
        if self.records.calls.last().is_none_or(|masked| !have_same_texts(masked, &call)) {
            mask_call(&mut call);
        }
        let (CallId(id), calls) = (call.id, &mut self.records.calls);
        let position = *self.positions.entry(id).or_insert(calls.len());
        self.latest = position;
        match calls.get_mut(position) {
            // Its time stays that of its first row.
            Some(known) => {
                let (at, note) = (known.usage.at.or(call.usage.at), known.note.take());
                *known = call;
                (known.usage.at, known.note) = (at, note);
            }
            None => with_room(calls).push(call),
        }
    }

    /// Adds a note to the call that was kept last. A note of uses alone adds to one that it has.
    pub fn annotate(&mut self, note: &Arc<Note>) {
        let Some(call) = self.records.calls.get_mut(self.latest) else { return };
        match &mut call.note {
            Some(known) if note.number == 0 => Arc::make_mut(known).uses.extend_from_slice(&note.uses),
            known => *known = Some(note.clone()),
        }
    }

    /// `text`, shared with the latest record if `field` of that is the same, as it nearly always is.
    pub fn shared(&self, text: &str, field: fn(&Call) -> Option<&Arc<str>>) -> Arc<str> {
        self.records
            .calls
            .last()
            .and_then(field)
            .filter(|known| is_same(known, text))
            .map_or_else(|| text.into(), Arc::clone)
    }
}

/// Makes room for one more. Doubling, as a `Vec` does, would waste up to half of what a long session takes.
pub(super) fn with_room<T>(calls: &mut Vec<T>) -> &mut Vec<T> {
    if calls.len() == calls.capacity() && calls.len() >= MANY_CALLS {
        calls.reserve_exact(calls.len() / 8);
    }
    calls
}
