//! Which project and session a tool call comes from.

use std::path::PathBuf;

use serde_json::Value;

use crate::native::config;
use crate::native::follow::{self, Extent, Pace, discover};
use crate::native::project::workspace;
use crate::{Result, Session, Settings};

/// The argument that the hook adds to each call. No schema lists it.
pub const TRANSCRIPT_ARGUMENT: &str = "transcript_path";

pub struct Caller {
    pub project: String,
    transcript: Option<PathBuf>,
    /// The id of the calling thread, where the client sends one.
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

    /// The transcript that the hook or the client named, or else the project's newest. The environment's session id is
    /// not used: it goes stale at `/clear`.
    pub fn transcript(&self) -> Result<Option<PathBuf>> {
        match (&self.transcript, &self.thread) {
            (Some(named), _) => Ok(Some(named.clone()).filter(|named| named.exists())),
            (None, Some(thread)) => {
                Ok(discover::catalogue()?.named(thread)?.map(|entry| entry.source.location()))
            }
            (None, None) => discover::newest_of(&self.project),
        }
    }

    /// The live session; none while it has no transcript.
    pub fn session(&self) -> Result<Option<Session>> {
        let read = |file: PathBuf| {
            Ok(follow::read(&file, &self.settings()?, Extent::Everything, Pace::default())?.session)
        };
        self.transcript()?.map(read).transpose()
    }
}
