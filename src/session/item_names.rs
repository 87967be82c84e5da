//! The names of a session's items as they are stored. A few hundred come again and again, and each is worked out once.

use std::sync::Arc;

use crate::base::key::{KeyMap, combine, key_of};
use crate::base::text::clipped;
use crate::project::path;
use crate::record::ItemKind;
use crate::record::masking::mask_item_name;

const MAX_CHARACTERS: usize = 300;
/// Past this many, it starts anew.
const MAX_KNOWN: usize = 5_000;

#[derive(Default)]
pub(super) struct ItemNames(KeyMap<Arc<str>>);

impl ItemNames {
    /// `name`, cut short and masked.
    pub fn stored(&mut self, kind: ItemKind, name: &str) -> Arc<str> {
        self.stored_below(None, kind, name)
    }

    /// The same for a path, which is made relative to `root` if it lies there.
    pub fn stored_below(&mut self, root: Option<&str>, kind: ItemKind, name: &str) -> Arc<str> {
        if self.0.len() == MAX_KNOWN {
            self.0.clear();
        }
        let work_out = || {
            let name = clipped(name, MAX_CHARACTERS);
            let mut name = Arc::from(root.and_then(|root| path::below(name, root)).unwrap_or(name));
            mask_item_name(&mut name, kind);
            name
        };
        let key = combine(key_of(name), root.map_or(0, key_of) ^ kind as u64);
        self.0.entry(key).or_insert_with(work_out).clone()
    }
}
