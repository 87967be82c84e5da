//! Signs that an agent has lost its way, after the autopilot's restarts and otherwise.

use serde::Serialize;

use super::Lever;
use crate::record::ToolTally;

/// Counts over some calls of the main thread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Conduct {
    /// The calls.
    pub calls: u64,
    /// The results of their tools.
    pub tool_results: u64,
    /// The results that were errors.
    pub tool_errors: u64,
    /// How often the user stopped the agent.
    pub interruptions: u64,
    /// Reads of a file that the session had read or written before.
    pub repeated_reads: u64,
}

/// The conduct in the calls that follow each kind of restart, and in those that follow none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct ConductByRestart {
    /// Away from any restart.
    pub usual: Conduct,
    /// After the autopilot's logs.
    pub logs: Conduct,
    /// After the summaries that it asked for.
    pub summaries: Conduct,
}

impl Conduct {
    pub(super) fn add(&mut self, tally: ToolTally) {
        self.calls += 1;
        self.tool_results += u64::from(tally.results);
        self.tool_errors += u64::from(tally.errors);
        self.interruptions += u64::from(tally.was_interrupted);
        self.repeated_reads += u64::from(tally.repeated_reads);
    }
}

impl ConductByRestart {
    /// The counts for the calls after a restart by `lever`, where they are kept.
    pub(super) fn after(&mut self, lever: Option<Lever>) -> Option<&mut Conduct> {
        match lever? {
            Lever::Logs => Some(&mut self.logs),
            Lever::Summaries => Some(&mut self.summaries),
            _ => None,
        }
    }
}
