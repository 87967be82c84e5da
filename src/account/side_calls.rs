//! Tells the main thread's own side calls from the work that it handed to others.

use std::collections::BTreeSet;

use crate::record::{Call, ThreadKind};

impl ThreadKind {
    /// Whether such a call serves a conversation, and is no step of one.
    pub(crate) fn is_side_call(self) -> bool {
        matches!(self, Self::Compaction | Self::CacheWarming | Self::Aside)
    }
}

/// A session's children that hold a conversation, and so pay for their own side calls.
/// Any other child is only a log of the main thread's.
pub(super) struct Delegates<'a>(BTreeSet<&'a str>);

impl<'a> Delegates<'a> {
    pub fn among(calls: &'a [Call]) -> Self {
        let mut threads = BTreeSet::new();
        for call in calls.iter().filter(|call| !call.thread.is_empty() && !call.kind.is_side_call()) {
            threads.insert(&*call.thread);
        }
        Self(threads)
    }

    pub fn is_main_threads_side_call(&self, call: &Call) -> bool {
        call.kind.is_side_call() && !self.0.contains(&*call.thread)
    }
}
