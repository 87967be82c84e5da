//! Each step's tokens, from the transcript's calls inside its time span.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::ledger::steps::write::Measured;
use crate::native::follow::{self, Extent, Pace};
use crate::record::{Call, ThreadKind};
use crate::{Result, Settings};

/// The time after `from`, up to and with `to`, in Unix milliseconds.
#[derive(Serialize, Deserialize)]
pub struct Span {
    pub step: String,
    pub from: i64,
    pub to: i64,
}

/// The session's id, and a line for each step and thread that made a call.
pub fn steps(
    transcript: &Path,
    spans: &[Span],
    settings: &Settings,
) -> Result<(Option<String>, Vec<Measured>)> {
    let mut session = follow::read(transcript, settings, Extent::RECORDS, Pace::default())?.session;
    let own = session.take_records().calls.into_iter().filter(|call| !call.is_inherited);
    let (main, delegated): (Vec<Call>, Vec<Call>) = own.partition(|call| call.kind == ThreadKind::Main);

    let mut lines: Vec<Measured> = Vec::new();
    for span in spans {
        for (by_subagents, calls) in [(false, &main), (true, &delegated)] {
            for call in
                calls.iter().filter(|call| call.usage.at.is_some_and(|at| span.from < at && at <= span.to))
            {
                let known = lines
                    .iter()
                    .rposition(|line| line.step == span.step && line.by_subagents == by_subagents);
                let index = known.unwrap_or_else(|| {
                    lines.push(Measured { step: span.step.clone(), by_subagents, ..Measured::default() });
                    lines.len() - 1
                });
                lines[index].calls += 1;
                lines[index].tokens = lines[index].tokens.plus(call.usage.tokens);
            }
        }
    }
    Ok((session.id().map(str::to_owned), lines))
}
