//! Other names for an account's items, before it is shared.

use super::{Account, Heading};
use crate::record::ItemKind;

/// Gives an item's new whole name and short name, or none to leave it as it is.
type Rename<'a> = &'a mut dyn FnMut(ItemKind, &str) -> Option<(String, String)>;

impl Account {
    /// Gives named items other names.
    pub(crate) fn rename(&mut self, rename: Rename) {
        for part in self.parts.iter_mut().flat_map(|part| &mut part.parts).flat_map(|group| &mut group.parts)
        {
            if let Some(names) = part.kind.and_then(|kind| rename(kind, &part.name)) {
                (part.name, part.label) = names;
            }
        }
        for result in self.results.iter_mut().filter(|result| !result.name.is_empty()) {
            if let Some((name, short)) = rename(result.kind, &result.name) {
                (result.name, result.label) = (name, Heading::item_label(result.kind, &short));
            }
        }
    }
}
