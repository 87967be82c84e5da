//! The `Changes` class.

use wasm_bindgen::prelude::*;

use super::catalogue::{Catalogue, paths_of};
use crate::discovery::Entry;
use crate::host::{Source, Stamp};

/// Tells which sessions of a catalogue have to be read again.
#[wasm_bindgen]
pub struct Changes {
    /// Each transcript's stamp and those of its subagents' files, sorted by source as the catalogue is.
    seen: Vec<(Source, Vec<Stamp>)>,
}

#[wasm_bindgen]
impl Changes {
    /// Notes how the catalogue's files stand now.
    #[wasm_bindgen(constructor)]
    pub fn new(catalogue: &Catalogue) -> Self {
        let seen = |entry: &Entry| (entry.source.clone(), stamps_of(entry, catalogue));
        Self { seen: catalogue.core.entries().iter().map(seen).collect() }
    }

    /// The paths of the sessions that are new or have changed since the last time, also by a subagent or a child.
    pub fn take(&mut self, catalogue: &Catalogue) -> Vec<String> {
        let before = std::mem::replace(self, Self::new(catalogue)).seen;
        let is_as_before = |(source, stamps): &(Source, Vec<Stamp>)| {
            before.binary_search_by(|(known, _)| known.cmp(source)).is_ok_and(|at| before[at].1 == *stamps)
        };
        let changed = (catalogue.core.entries().iter().zip(&self.seen))
            .filter(|(entry, seen)| entry.outline.agent.is_some() && !is_as_before(seen))
            .map(|(entry, _)| entry);
        let mut payers = catalogue.core.payers_of(catalogue.core.with_ancestors(changed.collect()));
        // A teammate names no parent, and is read with its leader.
        payers.retain(|entry| !entry.outline.info.is_child() || entry.outline.info.teams.is_empty());
        paths_of(payers)
    }
}

fn stamps_of(entry: &Entry, Catalogue { host, .. }: &Catalogue) -> Vec<Stamp> {
    let parts =
        entry.outline.agent.map(|agent| (agent.profile().parts_of)(&entry.source.path, entry.id(), host));
    let of_parts = parts.into_iter().flatten().filter_map(|part| part.stamp(host).ok());
    std::iter::once(entry.stamp).chain(of_parts).collect()
}
