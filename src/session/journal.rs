//! The record per call, kept only when history is wanted.

use std::collections::HashMap;

use super::agenda::Agenda;
use super::rereads::Rereads;
use crate::Tokens;
use crate::key::Key;
use crate::report::{CallPoint, SegmentSpan};

#[derive(Default)]
pub(super) struct Journal {
    pub calls: Vec<CallPoint>,
    pub segments: Vec<SegmentSpan>,
    pub agenda: Agenda,
    pub rereads: Rereads,
    positions: HashMap<Key, usize, foldhash::fast::FixedState>,
    /// The cost of every priced call in either lane, by the key that other files would give it too.
    pub bills: HashMap<Key, f64, foldhash::fast::FixedState>,
}

impl Journal {
    pub fn record(&mut self, key: Option<Key>, point: CallPoint, opening: SegmentSpan) {
        self.positions.extend(key.map(|key| (key, self.calls.len())));
        if self.segments.last().is_none_or(|span| span.segment != point.segment) {
            self.segments.push(SegmentSpan { first_call: self.calls.len(), ..opening });
        }
        if let Some(span) = self.segments.last_mut() {
            span.calls += 1;
        }
        self.calls.push(point);
    }

    /// Takes a later row's larger output.
    pub fn lengthen(&mut self, key: Key, tokens: Tokens, cost: Option<f64>) {
        if let Some(point) = self.positions.get(&key).map(|&position| &mut self.calls[position]) {
            (point.tokens, point.cost) = (tokens, cost);
        }
    }
}
