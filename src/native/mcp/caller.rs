//! Which project and session a tool call comes from.

use std::path::PathBuf;

use serde_json::Value;

use crate::discovery::Scope;
use crate::native::follow::{self, Extent, Pace, discover};
use crate::native::fs::machine::Machine;
use crate::native::project::workspace;
use crate::native::{config, now};
use crate::{Error, Result, Session, Settings};

/// The argument that the hook adds to each call. No schema lists it.
pub const TRANSCRIPT_ARGUMENT: &str = "transcript_path";

/// The argument by which a model names its session when several are at work. No schema lists it.
pub const SESSION_ARGUMENT: &str = "calling_session";

pub struct Caller {
    pub project: String,
    transcript: Option<PathBuf>,
    /// The id of the calling thread, where the client or the model names one.
    thread: Option<String>,
    settings_file: Option<PathBuf>,
}

impl Caller {
    pub fn new(
        transcript: Option<Value>,
        thread: Option<&Value>,
        settings_file: Option<PathBuf>,
    ) -> Result<Self> {
        let project = workspace::project_of(&workspace::current_directory()?);
        Ok(Self {
            project,
            transcript: transcript.as_ref().and_then(Value::as_str).map(PathBuf::from),
            thread: thread.and_then(Value::as_str).map(str::to_owned),
            settings_file,
        })
    }

    pub fn settings(&self) -> Result<Settings> {
        config::load(self.settings_file.as_deref())
    }

    /// The transcript that the hook or the client named, or else the only one at work here.
    /// The environment's session id is not used: it goes stale at `/clear`.
    pub fn transcript(&self) -> Result<Option<PathBuf>> {
        match (&self.transcript, &self.thread) {
            (Some(named), _) => Ok(Some(named.clone()).filter(|named| named.exists())),
            (None, Some(thread)) => {
                Ok(discover::catalogue()?.named(thread)?.map(|entry| entry.source.location()))
            }
            (None, None) => self.only_one_at_work(),
        }
    }

    fn only_one_at_work(&self) -> Result<Option<PathBuf>> {
        let catalogue = discover::catalogue()?;
        let at_work = Scope::around(&self.project, Machine::shared()).at_work_here(&catalogue, now());
        if at_work.len() <= 1 {
            return Ok(at_work.first().map(|entry| entry.source.location()));
        }
        Err(Error::Refused(format!(
            "{} sessions are at work in this checkout, and the client does not say which one calls: {}. \
             Call again with this session's id as `{SESSION_ARGUMENT}`. `carrycost sessions` lists their titles",
            at_work.len(),
            Vec::from_iter(at_work.iter().filter_map(|entry| entry.id())).join(", "),
        )))
    }

    /// The live session; none while it has no transcript.
    pub fn session(&self) -> Result<Option<Session>> {
        let read = |file: PathBuf| {
            Ok(follow::read(&file, &self.settings()?, Extent::EVERYTHING, Pace::default())?.session)
        };
        self.transcript()?.map(read).transpose()
    }
}
