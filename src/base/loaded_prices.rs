//! The price table that a user has loaded, as settings carry it.

use std::sync::Arc;

use serde::{Serialize, Serializer};

/// A table's text, which only `pricing` reads.
#[derive(Clone, Debug, PartialEq)]
pub struct LoadedPrices {
    pub(crate) checksum: u64,
    pub(crate) text: Arc<str>,
}

/// Settings are serialised only to key what was priced by them, for which the checksum will do.
impl Serialize for LoadedPrices {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(self.checksum)
    }
}
