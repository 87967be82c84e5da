//! A home: the folder that holds one lane's live records, its rows, and the store they are copied to.

use std::path::PathBuf;

use crate::Result;
use crate::ledger::work::TaskId;
use crate::native::fs::places;

#[derive(Debug, Clone)]
pub struct Home {
    pub root: PathBuf,
}

impl Home {
    /// The named home, else `CARRYCOST_WORK_HOME`, else the user's data folder.
    pub fn of(named: Option<PathBuf>) -> Result<Home> {
        let root = named.map_or_else(places::work_home, Ok)?;
        Ok(Home { root })
    }

    /// The live records: `<task>.busy-gen` and `<task>.busy-state`.
    pub fn state(&self) -> PathBuf {
        self.root.join("state")
    }

    /// The tasks that have a file with this ending among the live records.
    pub fn tasks_with(&self, ending: &str) -> Vec<TaskId> {
        let entries = std::fs::read_dir(self.state()).into_iter().flatten().flatten();
        entries
            .filter_map(|entry| TaskId::new(entry.file_name().to_str()?.strip_suffix(ending)?).ok())
            .collect()
    }

    /// The rows as they are written: `<task>.events`.
    pub fn events(&self) -> PathBuf {
        self.state().join("work-ledger")
    }

    /// The copies of every lane's rows: `<lane>/<task>.events`.
    pub fn store(&self) -> PathBuf {
        self.root.join("data/work-ledger")
    }
}
