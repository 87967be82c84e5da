//! What is kept of a child that has a file of its own.

use serde::{Deserialize, Serialize};

use crate::record::{Fact, ThreadKind};
use crate::text::clipped;

const MAX_NAME_CHARACTERS: usize = 200;

#[derive(Serialize, Deserialize)]
pub(super) struct Thread {
    /// Its session id, or else its file's name without the ending.
    pub id: String,
    pub kind: ThreadKind,
    pub branch: Option<String>,
    pub has_calls: bool,
}

impl Thread {
    pub fn in_file(path: &str) -> Self {
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        Self {
            id: name.split(".json").next().unwrap_or_default().to_owned(),
            kind: ThreadKind::Subagent,
            branch: None,
            has_calls: false,
        }
    }

    pub fn note(&mut self, fact: Fact) {
        match fact {
            Fact::Id("") | Fact::Branch("") => {}
            Fact::Id(id) => self.id = clipped(id, MAX_NAME_CHARACTERS).to_owned(),
            Fact::Branch(branch) => self.branch = Some(clipped(branch, MAX_NAME_CHARACTERS).to_owned()),
            Fact::ChildOf(_, kind) => self.kind = kind,
            _ => {}
        }
    }
}
