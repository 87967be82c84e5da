//! What a transcript says about its session, and about how that is related to others.

use serde::{Deserialize, Serialize};

use super::ThreadKind;
use crate::base::text::clipped;
use crate::project::path;
use crate::secrets::{Kind, masked_as};

const MAX_NAME_CHARACTERS: usize = 200;
const MAX_TEAMS: usize = 16;
const SHORT_ID_CHARACTERS: usize = 8;
/// A shorter piece of an id would match by chance.
const LEAST_ID_CHARACTERS: usize = 4;

/// One statement about the session. Each is given when it is first met, and again when it changes.
#[derive(Clone, Copy)]
pub(crate) enum Fact<'a> {
    Id(&'a str),
    /// The time of its first row, in Unix milliseconds.
    Began(i64),
    Directory(&'a str),
    Branch(&'a str),
    /// The session is a child. Its parent may go unnamed.
    ChildOf(&'a str, ThreadKind),
    Team(&'a str),
    ForkOf(&'a str),
    /// The file copied nothing, and goes on from this many bytes of the one with this id.
    HistoryBase(&'a str, u64),
    /// The id of the first session of the client's process.
    Process(&'a str),
    /// The hash of the account that was signed in when the session began.
    Login(u32),
    FollowsClear,
    /// When the client left it, in Unix milliseconds.
    Closed(i64),
}

/// A session's identity and relations. It holds no conversation text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SessionInfo {
    /// The agent's id for it.
    pub id: Option<String>,
    /// The time of its first row, in Unix milliseconds.
    pub began_at: Option<i64>,
    /// The canonical folder that it began in.
    pub first_directory: Option<String>,
    /// The canonical folder that it works in now.
    pub directory: Option<String>,
    /// The git branch that it is on.
    pub branch: Option<String>,
    /// `Main` unless another session started it.
    pub kind: ThreadKind,
    /// The id of the session that started it.
    pub parent: Option<String>,
    /// The teams that it has led or been part of.
    pub teams: Vec<String>,
    /// The id of the session that it is a fork of.
    pub forked_from: Option<String>,
    /// Where the session's history lies, when it holds no copy: a file's id, and how many bytes of that file.
    /// The file is its parent's after a fork, and an earlier one of its own after a rewind.
    pub history_base: Option<(String, u64)>,
    /// The id of the first session of the client's process, which every `/clear` hands on.
    pub process: Option<String>,
    /// The hash of the account that was signed in when it began, where the client records that.
    pub login: Option<u32>,
    /// The session began with `/clear`.
    pub follows_clear: bool,
    /// When the client last left it, where it records that.
    pub closed_at: Option<i64>,
}

impl SessionInfo {
    pub(crate) fn note(&mut self, fact: Fact) {
        let name = |text: &str| (!text.is_empty()).then(|| clipped(text, MAX_NAME_CHARACTERS).to_owned());
        match fact {
            Fact::Id("") | Fact::Directory("") => {}
            Fact::Id(id) => self.id = name(id),
            Fact::Began(at) => self.began_at = Some(at),
            Fact::Directory(directory) => {
                self.directory = Some(path::canonical(directory, ""));
                self.first_directory = self.first_directory.take().or_else(|| self.directory.clone());
            }
            Fact::Branch(branch) => {
                self.branch = name(&masked_as(clipped(branch, 2 * MAX_NAME_CHARACTERS), Kind::Name))
            }
            Fact::ChildOf(parent, kind) => {
                (self.parent, self.kind) = (name(parent).or(self.parent.take()), kind)
            }
            Fact::Team(team) => {
                let is_wanted = |team: &String| self.teams.len() < MAX_TEAMS && !self.teams.contains(team);
                let team = name(team).filter(is_wanted);
                self.teams.extend(team);
            }
            Fact::ForkOf(parent) => self.forked_from = name(parent),
            Fact::HistoryBase(file, bytes) => self.history_base = name(file).map(|file| (file, bytes)),
            Fact::Process(process) => self.process = name(process),
            Fact::Login(login) => self.login = Some(login),
            Fact::Closed(at) => self.closed_at = Some(at),
            Fact::FollowsClear => self.follows_clear = true,
        }
    }

    /// Whether another session started this one.
    pub fn is_child(&self) -> bool {
        self.kind != ThreadKind::Main
    }
}

/// Eight characters of a session's id: the first, or the last where the id starts with a time.
pub fn short_id(id: &str) -> &str {
    let starts_with_time = id.is_ascii()
        && ((id.len() == 36 && id[13..].starts_with("-7")) || (id.len() == 30 && id.starts_with("ses_")));
    if starts_with_time { &id[id.len() - SHORT_ID_CHARACTERS..] } else { clipped(id, SHORT_ID_CHARACTERS) }
}

/// The sessions that a user may mean by `typed`, in any letter case: those whose id or short id it is, or
/// else those whose id starts or ends with it.
pub(crate) fn sessions_named<'a, T>(
    typed: &str,
    sessions: &'a [T],
    id_of: fn(&T) -> Option<&str>,
) -> Vec<&'a T> {
    let typed = typed.to_ascii_lowercase();
    let matching = |is_match: &dyn Fn(&str) -> bool| {
        let is_named = |session: &&T| id_of(session).is_some_and(|id| is_match(&id.to_ascii_lowercase()));
        Vec::from_iter(sessions.iter().filter(is_named))
    };
    let exact = matching(&|id| id == typed || short_id(id) == typed);
    if !exact.is_empty() || typed.len() < LEAST_ID_CHARACTERS {
        return exact;
    }
    matching(&|id| id.starts_with(&typed) || id.ends_with(&typed))
}
