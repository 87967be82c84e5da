//! Whose rollout this is, and which of its rows are a copy of another's.

use serde::{Deserialize, Serialize};

use super::row::{Detail, Row};
use crate::agents::event::{Delegation, Event, Sink};
use crate::base::key::{Key, combine};
use crate::record::{Fact, ThreadKind};

/// A fork's copied rows all get the time of the fork, so a pause this long ends them.
const LONGEST_PAUSE_IN_COPY_MS: i64 = 500;
/// What stands before and after the child's id in the result of `spawn_agent`, as the file spells it.
const SPAWNED: &str = r#""{\"agent_id\":\""#;
const NICKNAMED: &str = r#",\"nickname\":"#;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Lineage {
    /// The first `session_meta` row has been read.
    is_identified: bool,
    /// The id of the session whose file this is.
    own: Option<Key>,
    /// The session that the rows being read were first written in, as far as the file shows.
    author: Option<Key>,
    /// The time of the latest row, while the rows may be a copy.
    copying_at: Option<i64>,
    has_copied: bool,
}

impl Lineage {
    /// Takes in a `session_meta` row, and tells whether it is the file's own. Later ones are copies or repeats.
    pub fn introduce(&mut self, row: &Row, emit: Sink) -> bool {
        let meta = &row.payload;
        if std::mem::replace(&mut self.is_identified, true) {
            if self.is_copying() {
                (self.author, self.has_copied) = (meta.id.key(), true);
            }
            return false;
        }
        let mut state = |fact: Fact| emit(Event::Fact(fact));
        state(Fact::Id(meta.id.word()));
        row.timestamp.time().map(Fact::Began).into_iter().for_each(&mut state);
        state(Fact::Branch(&meta.git.parse::<Detail>().branch.text().unwrap_or_default()));
        // The members of one workspace each have a quota of their own.
        if let Some(login) =
            [meta.creator_account_id, meta.creator_user_id].iter().filter_map(|id| id.key()).reduce(combine)
        {
            state(Fact::Login(login as u32));
        }
        let origin = meta.source.parse::<Detail>().subagent;
        if origin.is_set() || meta.parent_thread_id.is_set() || meta.thread_source.word() == "subagent" {
            let Detail { thread_spawn, other, .. } = origin.parse();
            let kind = match origin.word() {
                "review" => ThreadKind::Review,
                "compact" => ThreadKind::Compaction,
                _ if other.word() == "guardian" => ThreadKind::Review,
                _ => ThreadKind::Subagent,
            };
            state(Fact::ChildOf(
                meta.parent_thread_id.or(thread_spawn.parse::<Detail>().thread_id).word(),
                kind,
            ));
        }
        let base: Detail = meta.history_base.parse();
        let parent = meta.forked_from_id;
        state(Fact::ForkOf(parent.word()));
        (self.own, self.author) = (meta.id.key(), meta.id.key());
        if let Some(bytes) = base.end_byte_offset.amount() {
            state(Fact::HistoryBase(base.thread_id.word(), bytes as u64));
        } else if parent.is_set() {
            (self.author, self.copying_at) = (parent.key(), row.timestamp.time());
        }
        true
    }

    /// Sees every row, to find where a fork's copy of its parent ends.
    pub fn follow(&mut self, row: &Row) {
        let Some(previous) = self.copying_at else { return };
        let at = row.timestamp.time().unwrap_or(previous);
        let is_own = row.r#type.word() == "token_usage_record" && row.payload.thread_id.key() == self.own;
        self.copying_at = Some(at).filter(|at| !is_own && at - previous < LONGEST_PAUSE_IN_COPY_MS);
        self.has_copied |= self.is_copying() && row.payload.info.is_set();
        // With no sign of a copy, only the parent's file can tell, so the calls get the ids that they have there.
        if !self.is_copying() && self.has_copied {
            self.author = self.own;
        }
    }

    /// Tells of a subagent that the row starts. Versions differ in which row names it.
    pub fn delegation(&self, Row { payload, .. }: &Row, emit: Sink) {
        let child = match payload.r#type.word() {
            _ if self.is_copying() => return,
            "sub_agent_activity" if payload.kind.word() == "started" => payload.child.word(),
            "collab_agent_spawn_end" => payload.child.word(),
            "item_completed" if payload.item.kind.word() == "started" => payload.item.child.word(),
            "function_call_output" => {
                let rest =
                    payload.output.opening().strip_prefix(SPAWNED).and_then(|rest| rest.split_once("\\\""));
                rest.filter(|(_, rest)| rest.starts_with(NICKNAMED) || rest.starts_with('}'))
                    .map_or("", |(id, _)| id)
            }
            _ => return,
        };
        if let Some(delegated) = Delegation::to(child) {
            emit(delegated);
        }
    }

    pub fn is_copying(&self) -> bool {
        self.copying_at.is_some()
    }

    pub fn author(&self) -> Option<Key> {
        self.author
    }
}
