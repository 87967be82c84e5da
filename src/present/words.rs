//! What a page says of a session besides its figures.

use serde::Serialize;

use super::{cost, relations};
use crate::report::Status;

/// A session's name, origin and cost, in words.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SessionWords {
    /// Its short id and its title. Empty if it has neither.
    pub name: String,
    /// Whose child or fork it is, and what that means for its cost.
    pub origin: Option<String>,
    /// Its cost and what to know about that, such as the client's own total. Each item is a sentence or two.
    pub cost: Vec<String>,
}

impl SessionWords {
    /// The words for the session with this status and title.
    pub fn of(status: &Status, title: Option<&str>) -> Self {
        Self {
            name: relations::name(status.session_id.as_deref(), title),
            origin: relations::origin(status),
            cost: cost::in_full(status),
        }
    }
}
