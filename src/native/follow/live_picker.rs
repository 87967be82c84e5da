//! The sessions that a live surface offers in place of the one that it follows.

use std::collections::BTreeMap;

use super::discover::Titles;
use crate::discovery::{Catalogue, Entry};
use crate::host::Stamp;
use crate::native::fs::machine::Machine;
use crate::native::now;
use crate::present::{ActivityWords, relations};

/// How many of the project's sessions are offered, besides the running ones.
const RECENT_OFFERED: usize = 10;

/// A session of the project that the user may pick.
#[derive(Clone, PartialEq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Offered {
    /// Its file, which is what picks it.
    pub source: String,
    pub name: String,
    pub branch: Option<String>,
    pub began_at: Option<i64>,
    /// It is live, and not the followed one.
    pub is_other_live: bool,
    pub activity: ActivityWords,
    #[serde(skip)]
    pub(super) id: Option<String>,
}

/// What a transcript called its session when its file was in this state.
struct Name {
    text: Option<String>,
    stamp: Stamp,
    /// A title may come late, but is not looked for at every write.
    is_due: bool,
}

#[derive(Default)]
pub(super) struct Picker {
    /// The last to begin is first.
    pub offered: Vec<Offered>,
    pub titles: Titles,
    /// By source.
    names: BTreeMap<String, Name>,
}

impl Picker {
    /// Has the next listing look for changed titles.
    pub fn renew_names(&mut self) {
        self.titles = Titles::default();
        for name in self.names.values_mut() {
            name.is_due = true;
        }
    }

    /// Offers the first of `sessions`, and all of the `running` ones.
    pub fn list(&mut self, sessions: &[&Entry], running: &[&Entry], catalogue: &Catalogue) {
        let offer = |(place, entry): (usize, &&Entry)| {
            let is_other_live = running.iter().any(|other| other.source == entry.source);
            (is_other_live || place < RECENT_OFFERED).then(|| Offered {
                source: entry.source.name(),
                name: relations::name(entry.id(), self.title_of(entry).as_deref()),
                branch: entry.outline.info.branch.clone(),
                began_at: entry.outline.info.began_at,
                is_other_live,
                activity: catalogue.activity(entry, &Machine, now()).in_words(),
                id: entry.id().map(str::to_owned),
            })
        };
        self.offered = sessions.iter().enumerate().filter_map(offer).collect();
        // An order that went by the latest write would change at each one.
        self.offered.sort_by(|one, other| (other.began_at, &other.source).cmp(&(one.began_at, &one.source)));
    }

    fn title_of(&mut self, entry: &Entry) -> Option<String> {
        if let Some(title) = self.titles.of_entry(entry) {
            return Some(title.to_owned());
        }
        let read = || Name { text: entry.name(&Machine), stamp: entry.stamp, is_due: false };
        let name = self.names.entry(entry.source.name()).or_insert_with(read);
        if name.stamp != entry.stamp && (name.is_due || name.text.is_none()) {
            *name = read();
        }
        name.text.clone()
    }
}
