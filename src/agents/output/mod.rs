//! What a client printed in a run without a terminal, as a job saves it. It tells far less than a transcript.

mod objects;
mod run;

use std::io::{self, Read};

pub use run::{SavedRun, SavedRuns};

use super::reader::RECOGNITION_BYTES;
use super::registry::{Agent, Row, output_row};
use crate::Error;
use crate::host::{Host, Source, Storage};

/// Nearly every file shows what it is within this much.
const OPENING_BYTES: u64 = 16 << 10;
/// An output is read whole, so this bounds the memory.
#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
const MAX_OUTPUT_MEGABYTES: u64 = 256;

/// What the start of a file shows it to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileKind {
    /// A run's saved output.
    Output(Agent),
    /// An agent's own record of a session.
    Transcript,
    /// It is empty, or ends within its first JSON object, as the output of a run that was killed does.
    Unfinished,
    /// Anything else.
    Other,
}

impl FileKind {
    /// By the first row that some agent writes.
    pub fn of(bytes: &[u8]) -> Self {
        let text = objects::decoded(&bytes[..bytes.len().min(RECOGNITION_BYTES as usize)]);
        let mut has_object = false;
        for object in objects::objects(&text).flatten() {
            if let Some(kind) = Self::shown_by(object) {
                return kind;
            }
            has_object = true;
        }
        let is_empty = text.trim_matches(|c: char| c.is_whitespace() || "\u{feff}[".contains(c)).is_empty();
        let is_cut = || objects::objects(&text).next().is_some() && bytes.len() < RECOGNITION_BYTES as usize;
        if is_empty || (!has_object && is_cut()) { Self::Unfinished } else { Self::Other }
    }

    fn shown_by(object: &str) -> Option<Self> {
        let is_transcript = || Agent::ALL.iter().any(|agent| is_in_transcript(*agent, object));
        output_row(object)
            .map(|(agent, _)| Self::Output(agent))
            .or_else(|| is_transcript().then_some(Self::Transcript))
    }

    /// A file that cannot be read is [`Other`](Self::Other).
    pub(crate) fn at(source: &Source, host: &dyn Host) -> Self {
        opened(source, host).and_then(Self::read_from).unwrap_or(Self::Other)
    }

    fn read_from(mut file: impl Read) -> io::Result<Self> {
        let mut bytes = Vec::with_capacity(OPENING_BYTES as usize);
        file.by_ref().take(OPENING_BYTES).read_to_end(&mut bytes)?;
        // What follows a broken object may only be a part of one that the opening has cut.
        let early =
            objects::objects(&objects::decoded(&bytes)).map_while(|whole| whole).find_map(Self::shown_by);
        if let Some(kind) = early {
            return Ok(kind);
        }
        file.take(RECOGNITION_BYTES - bytes.len() as u64).read_to_end(&mut bytes)?;
        Ok(Self::of(&bytes))
    }

    /// Why the file called `name` cannot stand in for a transcript, if it is an output.
    pub(crate) fn refusal(self, name: &str) -> Option<Error> {
        let Self::Output(agent) = self else { return None };
        Some(Error::Refused(format!(
            "{name} is what {} printed in a run, which does not show the context call by call. \
             Give the run's transcript instead; `carrycost usage` gives the cost from this file alone",
            agent.name()
        )))
    }
}

/// The bytes of a source that is one regular file.
pub(crate) fn opened(source: &Source, host: &dyn Host) -> io::Result<Box<dyn Read>> {
    source.stamp(host)?;
    match source.storage {
        Storage::Appended | Storage::Document => Ok(Box::new(host.open(&source.path)?)),
        Storage::Compressed => source.read(host),
        _ => Err(io::Error::other("it is no single file")),
    }
}

/// All of `input`, unless that is more than an output may have.
#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
pub(crate) fn whole(input: impl Read) -> io::Result<Vec<u8>> {
    let (limit, mut bytes) = (MAX_OUTPUT_MEGABYTES << 20, Vec::new());
    if input.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(io::Error::other(format!(
            "it is over {MAX_OUTPUT_MEGABYTES} MB; give the path of the run's transcript instead"
        )));
    }
    Ok(bytes)
}

fn is_in_transcript(agent: Agent, object: &str) -> bool {
    let mut row = Row::empty(agent);
    row.read(object).is_some() && row.format().is_some()
}
