//! The stored record of the findings that were applied, and of what the files held before.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::native::agent_config::edit::Edit;
use crate::native::agent_config::list_item::ListItem;
use crate::native::agent_config::plan::Owner;
use crate::native::agent_config::plan::Plan;
use crate::native::fs::machine::Machine;
use crate::native::fs::versioned;
use crate::state::applied::{AppliedFinding, FILE};
use crate::state::settings_file::is_in_use;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The oldest first.
    pub applied: Vec<Entry>,
    pub originals: Vec<Original>,
}

pub type Entry = AppliedFinding<Made>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Made {
    Value(Edit<String>),
    Item(ListItem),
}

/// A file as the user last left it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Original {
    pub file: PathBuf,
    /// None if there was no such file.
    pub text: Option<String>,
    /// A hash of the text that we last wrote there. With any other, the user has edited it since.
    pub written: String,
}

impl Record {
    /// An empty record when nothing has been applied.
    pub fn load() -> Result<Self> {
        FILE.read(&Machine)
    }

    pub fn save(&self) -> Result<()> {
        versioned::write(&FILE.path(&Machine)?, FILE.version, self)
    }
}

impl Entry {
    /// Whether it is in the folder that its agent uses in this environment.
    pub fn is_here(&self) -> bool {
        is_in_use(&Machine, self.agent, &self.folder)
    }
}

impl Made {
    pub fn make(&self, plan: &mut Plan, owner: &Owner) -> Result<()> {
        match self {
            Self::Value(edit) => edit.make(plan, owner),
            Self::Item(item) => item.make(plan, owner),
        }
    }

    pub fn undo(&self, plan: &mut Plan, owner: &Owner) -> Result<()> {
        match self {
            Self::Value(edit) => edit.undo(plan, owner),
            Self::Item(item) => item.undo(plan, owner),
        }
    }
}
