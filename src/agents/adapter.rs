//! What an agent's folder has to supply.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::compaction::Compaction;
use super::control::Control;
use super::event::Sink;
use super::hooks::Hooks;
use super::installation::Installation;
use super::json::{BadRow, Field};
use super::output_row::OutputRow;
use super::wish::{Setting, Wish};
use crate::Result;
use crate::host::{self, Host, Places, Source};
use crate::record::Fact;

/// One agent. A value of the type is its state within one file, and goes into checkpoints.
pub(super) trait Adapter: Default + Serialize + DeserializeOwned {
    /// The fields of a row that matter.
    type Row<'a>: Field<'a>;

    const PROFILE: Profile;

    /// Whether only this agent writes such a row.
    fn recognises(row: &Self::Row<'_>) -> bool;

    /// Turns one row into events.
    fn read(&mut self, row: &Self::Row<'_>, emit: Sink) -> std::result::Result<(), BadRow>;

    /// Tells it, before the first row, what the file is read for.
    fn set_purpose(&mut self, _purpose: Purpose) {}

    /// How many calls the rows so far show to have been made, and give no full usage for.
    fn unknown_calls(&self) -> u64 {
        0
    }
}

/// What a file is read for.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Purpose {
    /// The session's context and its calls.
    #[default]
    Session,
    /// The same for a subagent's file, whose rows are to be read as a conversation of their own.
    OwnThread,
    /// Only the calls, the facts and what was used, so an adapter may spare itself the other events.
    Calls,
    /// The session, and also the texts that the client adds to the context and which of them get used.
    Account,
}

impl Purpose {
    /// Whether to tell which skills, agents and servers are used. A child's file tells them too, or the audit would
    /// offer to hide what only subagents use.
    pub(super) fn wants_uses(self) -> bool {
        matches!(self, Self::Account | Self::Calls)
    }
}

pub(crate) type FactSink<'s> = &'s mut dyn FnMut(Fact<'_>);

/// What is known of an agent before any row is read. [`Profile::usual`] has the defaults.
#[cfg_attr(not(all(feature = "native", not(target_arch = "wasm32"))), allow(dead_code))]
pub(crate) struct Profile {
    /// Its name in flags and JSON.
    pub key: &'static str,
    pub name: &'static str,
    /// The environment variable that moves its base folder.
    pub home_variable: &'static str,
    /// Where that folder lies in the user's home when the variable is not set.
    pub usual_home: &'static str,
    /// Its own folder within the base folder; empty if the two are the same.
    pub below_home: &'static str,
    pub compaction: Compaction,
    /// The folders or databases that hold its sessions, given its own folder.
    pub session_folders: fn(&Path, Places) -> Vec<PathBuf>,
    /// The sessions in a file that lies in one of those.
    pub sources_in: fn(&Path, &dyn Host) -> Vec<Source>,
    /// The source that a path stands for, where that is not a file of JSON lines.
    pub source_named: fn(&Path, &dyn Host) -> Option<Source>,
    /// Its sessions are in a database, which only the binary can open.
    #[cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]
    pub has_database: bool,
    /// Whether a file or folder of this name is a part of some session, and no session itself.
    pub is_part_of_session: fn(&str) -> bool,
    /// The files that are parts of a session, such as its subagents', given its transcript and its id.
    pub parts_of: fn(&Path, Option<&str>, &dyn Host) -> Vec<Source>,
    /// Where a transcript's parent and children may lie, besides its own folder.
    pub relatives_folders: fn(&Path) -> Vec<PathBuf>,
    /// Its children are stored like any other session, so only the catalogue can find them.
    pub files_children_as_sessions: bool,
    /// Whether a transcript's place says that it is this project's. It decides only when the rows cannot.
    pub is_filed_under: fn(&Path, &str) -> bool,
    /// Tells what a transcript's place says of its session, where the rows may not.
    pub facts_of_place: fn(&Path, &dyn Host, FactSink),
    /// Titles that it keeps outside the transcripts, by session id, given its own folder.
    pub titles: fn(&Path, &dyn Host) -> Vec<(String, String)>,
    /// Whether the client is known to have let go of the session with this id, given its own folder.
    pub has_closed: fn(&Path, &str, &dyn Host) -> bool,
    /// What the JSON object at the start of a text tells, if it is one that only a headless run prints.
    pub output_row: fn(&str) -> Option<OutputRow<'_>>,
    /// How a turn ended, from its start and the rows written since.
    pub turn_end: fn(i64, &[u8]) -> TurnEnd,
    /// What a user types to start our handoff skill, if it takes skills from us.
    pub handoff_skill: Option<&'static str>,
    /// What a user types to start a fresh session.
    pub clear_command: &'static str,
    /// How the autopilot can decide when it compacts, if at all.
    pub control: Option<Control>,
    /// The settings that make a change which the audit proposes; none if it has no such setting.
    pub granting: fn(Wish) -> Vec<Setting>,
    /// The JSON file in its folder that takes our hooks and statusline.
    pub hooks_file: &'static str,
    /// The files in its folder that have hooks, or can override a setting that we make. The weakest is first.
    pub user_settings: &'static [&'static str],
    /// A project's files that override the user's, the weakest first.
    pub project_settings: &'static [&'static str],
    /// How the paths end of the JSON files in which it allows comments and trailing commas.
    pub commented_files: &'static [&'static str],
    pub hooks: Hooks,
    pub installation: Installation,
}

impl Profile {
    /// An agent that keeps each session as JSON lines under `sessions` in its folder.
    pub(super) const fn usual(
        key: &'static str,
        name: &'static str,
        (home_variable, usual_home): (&'static str, &'static str),
    ) -> Self {
        Self {
            key,
            name,
            home_variable,
            usual_home,
            below_home: "",
            compaction: Compaction::PLAIN,
            session_folders: |home, _| vec![home.join("sessions")],
            sources_in: |path, _| Vec::from_iter(lines_stem(path).map(|_| Source::lines(path))),
            source_named: |_, _| None,
            has_database: false,
            is_part_of_session: |_| false,
            parts_of: |_, _, _| Vec::new(),
            relatives_folders: |_| Vec::new(),
            files_children_as_sessions: false,
            is_filed_under: |_, _| false,
            facts_of_place: |_, _, _| {},
            titles: |_, _| Vec::new(),
            has_closed: |_, _, _| false,
            output_row: |_| None,
            turn_end: |_, _| TurnEnd::Unanswered,
            handoff_skill: None,
            clear_command: "/clear",
            control: None,
            granting: |_| Vec::new(),
            hooks_file: "settings.json",
            user_settings: &[],
            project_settings: &[],
            commented_files: &[],
            hooks: Hooks::USUAL,
            installation: Installation::USUAL,
        }
    }

    /// The agent's own folder, whether or not it exists.
    pub fn folder(&self, places: Places) -> Result<PathBuf> {
        let home = places.named_or(self.home_variable, self.usual_home)?;
        Ok(if self.below_home.is_empty() { home } else { home.join(self.below_home) })
    }
}

/// The name of a file of JSON lines, compressed or not, without its endings.
pub(super) fn lines_stem(path: &Path) -> Option<&str> {
    let name = host::file_name(path);
    name.strip_suffix(".zst").unwrap_or(name).strip_suffix(".jsonl")
}

/// What a transcript shows of a turn, for the ends that no hook reports. Times are in Unix milliseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TurnEnd {
    Interrupted(i64),
    Finished(i64),
    /// The model has not replied, as when a prompt is taken back at once.
    Unanswered,
    Running,
}
