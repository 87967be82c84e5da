//! The names of tasks and cards.

use crate::base::text::{clipped, printable};
use crate::{Error, Result};

pub(super) const MAX_LENGTH: usize = 200;

/// The name of a task or a card. It is safe as part of a file's name.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct TaskId(String);

pub(super) fn is_id_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '.' | '_' | '-')
}

impl TaskId {
    /// Refuses what is no id as it stands.
    pub fn new(id: &str) -> Result<Self> {
        let is_plain = id.chars().all(is_id_character) && !id.starts_with('.') && id != "-";
        if is_plain && (1..=MAX_LENGTH).contains(&id.len()) {
            return Ok(Self(id.to_owned()));
        }
        Err(Error::Refused(format!(
            "expected a task id of up to {MAX_LENGTH} of A-Z a-z 0-9 . _ - with no dot first, found \"{}\"",
            printable(clipped(id, 60))
        )))
    }

    /// The id nearest to a name such as a branch's: `feat/cart` gives `feat-cart`. None if nothing is left.
    pub fn like(name: &str) -> Option<Self> {
        let mut id = String::new();
        for word in name.split(|character| !is_id_character(character)) {
            let word = if id.is_empty() { word.trim_start_matches('.') } else { word };
            if !id.is_empty() && !word.is_empty() {
                id.push('-');
            }
            id.push_str(word);
        }
        id.truncate(MAX_LENGTH);
        Self::new(&id).ok()
    }

    /// The id's text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for TaskId {
    type Error = Error;

    fn try_from(id: String) -> Result<Self> {
        Self::new(&id)
    }
}
