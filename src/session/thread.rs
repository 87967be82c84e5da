//! What is kept of a child that has a file of its own, or whose calls its parent's file relays.

use serde::{Deserialize, Serialize};

use crate::base::key::{Key, key_of};
use crate::base::text::clipped;
use crate::record::{Fact, ThreadKind};
use crate::secrets::{Kind, masked_as};

const MAX_NAME_CHARACTERS: usize = 200;

#[derive(Serialize, Deserialize)]
pub(super) struct Thread {
    /// Its session id, or else its file's name without the ending.
    pub id: String,
    pub kind: ThreadKind,
    pub branch: Option<String>,
    pub has_calls: bool,
    pub has_file: bool,
    /// The key of the id that it had before any row told another.
    pub first_id: Key,
    /// The largest prompt among its calls.
    pub peak_prompt: u64,
}

impl Thread {
    pub fn in_file(path: &str) -> Self {
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        Self { has_file: true, ..Self::relayed(name.split(".json").next().unwrap_or_default()) }
    }

    pub fn relayed(id: &str) -> Self {
        Self {
            id: id.to_owned(),
            kind: ThreadKind::Subagent,
            branch: None,
            has_calls: false,
            has_file: false,
            first_id: key_of(id),
            peak_prompt: 0,
        }
    }

    pub fn note(&mut self, fact: Fact) {
        match fact {
            Fact::Id("") | Fact::Branch("") => {}
            Fact::Id(id) => self.id = clipped(id, MAX_NAME_CHARACTERS).to_owned(),
            Fact::Branch(branch) => {
                self.branch = Some(masked_as(clipped(branch, MAX_NAME_CHARACTERS), Kind::Name).into_owned())
            }
            Fact::ChildOf(_, kind) => self.kind = kind,
            _ => {}
        }
    }
}
