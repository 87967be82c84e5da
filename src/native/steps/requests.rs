//! What the commands and the MCP tools ask of a run. Each type is both a set of flags and a tool's arguments.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::ledger::steps::write::Sizes;
use crate::native::fs::files;
use crate::{Error, Result};

#[derive(clap::Args, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Start {
    /// What you are testing: a skill, a command or a program
    pub testee: String,
    /// How many steps the run will have [default: as many as are recorded]
    #[arg(long, value_name = "N")]
    pub steps: Option<u32>,
    /// You may fix what fails; without this the run only observes
    #[arg(long)]
    pub fix: bool,
    /// How often a step may be retried [default: 2 with --fix, else 0]
    #[arg(long, value_name = "N")]
    pub max_retry: Option<u32>,
    /// What you are testing may change files
    #[arg(long)]
    pub mutates: bool,
    /// What you are testing drives a pipeline: an automated chain of tasks
    #[arg(long)]
    pub pipeline: bool,
    /// What kind of thing it is, such as cli or slash-command
    #[arg(long, value_name = "KIND")]
    pub classification: Option<String>,
    /// The agent that runs it, such as claude
    #[arg(long, value_name = "NAME")]
    pub agent: Option<String>,
}

#[derive(clap::Args, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    /// A short name for the step
    pub name: String,
    /// PASS, FIXED (failed, then mended), UNRESOLVED or FAIL (still fails), or N/A (did not apply)
    #[arg(long)]
    pub outcome: String,
    /// How often it ran [default: 2 when FIXED, else 1]
    #[arg(long, value_name = "N")]
    pub attempts: Option<u32>,
    /// What you changed to make it pass: file:line and a summary
    #[arg(long, allow_hyphen_values = true, value_name = "TEXT")]
    pub fix: Option<String>,
    /// What you noticed, in one line
    #[arg(long, allow_hyphen_values = true, value_name = "TEXT")]
    pub finding: Option<String>,
    /// What the estimate rests on
    #[arg(long, allow_hyphen_values = true, value_name = "TEXT")]
    pub basis: Option<String>,
    /// A file that the step newly read or wrote
    #[arg(long, value_name = "FILE")]
    pub fresh_file: Vec<PathBuf>,
    /// Text that it newly read or wrote
    #[arg(long, allow_hyphen_values = true, value_name = "TEXT")]
    pub fresh_text: Vec<String>,
    /// How many characters it newly read or wrote
    #[arg(long, value_name = "N")]
    pub fresh_chars: Vec<u32>,
    /// A file that the agent had read before, and used again
    #[arg(long, value_name = "FILE")]
    pub cached_file: Vec<PathBuf>,
    /// Text that it had read before, and used again
    #[arg(long, allow_hyphen_values = true, value_name = "TEXT")]
    pub cached_text: Vec<String>,
    /// How many characters it had read before, and used again
    #[arg(long, value_name = "N")]
    pub cached_chars: Vec<u32>,
    /// Tool calls that gave output; each adds 100 fresh tokens
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub tool_calls: u32,
    /// A file or folder that the step changed, so that it is not put down to someone else
    #[arg(long, value_name = "PATH")]
    pub changed: Vec<String>,
    /// The row is for work that the step handed to a subagent or pipeline
    #[arg(long)]
    pub chained: bool,
    /// The row is written after the fact, which only a run under 3 minutes may do
    #[arg(long)]
    pub batch: bool,
    /// Replace the row that has this name
    #[arg(long)]
    pub update: bool,
}

#[derive(clap::Args, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Finding {
    /// P1 (most urgent) to P4
    pub priority: String,
    /// What was found
    #[arg(allow_hyphen_values = true)]
    pub text: String,
    /// feasible (can be acted on), stale (no longer holds) or unverifiable (this run cannot confirm it)
    #[arg(long)]
    pub tag: Option<String>,
    /// The text is a guess at why little was reused; needs no --tag
    #[arg(long)]
    pub low_reuse: bool,
    /// The pipeline run in which you saw this; needs --owner
    #[arg(long, value_name = "ID")]
    pub pipeline_run: Option<String>,
    /// Who follows that up
    #[arg(long, value_name = "NAME")]
    pub owner: Option<String>,
}

#[derive(clap::Args, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Finalize {
    /// Give up: end the run as it stands
    #[arg(long)]
    pub abort: bool,
    /// Measure the steps in this transcript [default: this project's newest session]
    #[arg(long, value_name = "FILE")]
    pub session: Option<PathBuf>,
    /// Add the totals in this output of `ccusage daily --json` or `ccusage session --json`
    #[arg(long, value_name = "FILE")]
    pub ccusage: Option<PathBuf>,
}

/// More than any context holds.
const LARGEST_FILE: u64 = 64 << 20;

fn characters_in(file: &Path) -> Result<u64> {
    let metadata = std::fs::metadata(file).map_err(files::failed("read", file))?;
    if !metadata.is_file() || metadata.len() > LARGEST_FILE {
        let limit = LARGEST_FILE >> 20;
        return Err(Error::Refused(format!(
            "{} is not a file of at most {limit} MiB; give its size in characters instead",
            file.display()
        )));
    }
    Ok(std::fs::read_to_string(file).map_err(files::failed("read", file))?.chars().count() as u64)
}

impl Step {
    pub fn sizes(&self) -> Result<Sizes> {
        let count = |files: &[PathBuf], texts: &[String], counts: &[u32]| {
            let given =
                texts.iter().map(|text| text.chars().count() as u64).chain(counts.iter().map(|&n| n.into()));
            files.iter().map(|file| characters_in(file)).chain(given.map(Ok)).collect::<Result<Vec<u64>>>()
        };
        Ok(Sizes {
            fresh: count(&self.fresh_file, &self.fresh_text, &self.fresh_chars)?,
            cached: count(&self.cached_file, &self.cached_text, &self.cached_chars)?,
            tool_calls: self.tool_calls,
        })
    }
}
