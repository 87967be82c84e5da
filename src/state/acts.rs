//! The logs of what the autopilot has done, as far as no transcript shows it.

use std::path::PathBuf;

use serde::Deserialize;

use super::autopilot::AutopilotRecord;
use super::stored::{StoredJson, text_if_present};
use crate::Result;
use crate::agents::Agent;
use crate::host::Host;
pub use crate::replay::receipts::{Act, Deed};
use crate::replay::receipts::{Doings, FixedSize};

/// Each line is an [`Act`], with a version of its own.
pub const LOG: StoredJson = StoredJson { name: "autopilot/acts.jsonl", version: 1 };
/// Each line is a [`HookPassed`]. Only an earlier carrycost wrote them.
const HOOK_LOG: StoredJson = StoredJson { name: "autopilot/compactions.jsonl", version: 1 };

/// Reads one line of a log; none if it is torn, or of a later version.
type LineReader = fn(&str) -> Option<Act>;

/// Every log, with the reader of its lines.
pub const LOGS: [(StoredJson, LineReader); 2] =
    [(HOOK_LOG, |line| HOOK_LOG.parse::<HookPassed>(line).ok()?.act()), (LOG, |line| LOG.parse(line).ok())];

/// A compaction of Claude Code's that a hook let through because it paid.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct HookPassed {
    at: i64,
    transcript: PathBuf,
    is_subagent: bool,
    ceiling: u64,
}

impl HookPassed {
    /// A transcript is named for its session. A subagent's lies under `SESSION/subagents`.
    fn act(self) -> Option<Act> {
        let name = self.transcript.file_stem()?.to_str()?.to_owned();
        let (session, subagent) = if self.is_subagent {
            let folder = self.transcript.ancestors().find(|folder| folder.ends_with("subagents"))?;
            (folder.parent()?.file_name()?.to_str()?.to_owned(), Some(name))
        } else {
            (name, None)
        };
        let deed = Deed::HookPassed { ceiling: self.ceiling, subagent };
        Some(Act { at: self.at, agent: Agent::Claude, session, deed })
    }
}

/// All that `record` and the logs tell of the autopilot's doing.
pub fn doings<Edit>(host: &dyn Host, record: &AutopilotRecord<Edit>) -> Result<Doings> {
    let sizes = record.on.iter().filter_map(|on| {
        Some(FixedSize { agent: on.agent, size: on.size?, since: on.since, ceiling: on.ceiling })
    });
    Ok(Doings { acts: read(host)?, sizes: sizes.collect() })
}

/// The acts of every log.
pub fn read(host: &dyn Host) -> Result<Vec<Act>> {
    let mut acts = Vec::new();
    for (log, read_line) in LOGS {
        acts.extend(
            text_if_present(host, &log.path(host)?)?.unwrap_or_default().lines().filter_map(read_line),
        );
    }
    Ok(acts)
}
