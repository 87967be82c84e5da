//! Each step's tokens, from the transcript's calls inside its time span.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::ledger::steps::write::{Measured, Usage};
use crate::native::files;
use crate::native::follow::{Extent, Follower, Pace, subagents};
use crate::transcript::{Event, Reader};
use crate::{Result, Settings, Tokens};

/// The time after `from`, up to and with `to`, in Unix milliseconds.
#[derive(Serialize, Deserialize)]
pub struct Span {
    pub step: String,
    pub from: i64,
    pub to: i64,
}

type TimedCall = (Option<i64>, Tokens);

/// A session's history has main-thread calls only, so the subagents' are read here.
fn subagent_calls(transcript: &Path, session_id: Option<&str>) -> Result<Vec<TimedCall>> {
    let (mut calls, mut positions) = (Vec::<TimedCall>::new(), HashMap::new());
    let mut keep = |event: Event<'_>| {
        let Event::Call(call) = event else { return };
        if call.tokens.is_zero() {
            return;
        }
        // A call comes in several rows, of which the fullest counts.
        let position = call.id.map_or(calls.len(), |id| *positions.entry(id).or_insert(calls.len()));
        let size = |tokens: &Tokens| tokens.prompt() + tokens.output;
        match calls.get_mut(position) {
            Some((_, tokens)) if size(&call.tokens) > size(tokens) => *tokens = call.tokens,
            Some(_) => {}
            None => calls.push((call.at, call.tokens)),
        }
    };
    for file in subagents::files_of(transcript, session_id) {
        let failed = files::failed("read", &file);
        let (mut source, mut reader) =
            (BufReader::new(File::open(&file).map_err(&failed)?), Reader::default());
        while let chunk @ [_, ..] = source.fill_buf().map_err(&failed)? {
            let length = chunk.len();
            reader.push(chunk, &mut keep);
            source.consume(length);
        }
        reader.flush(&mut keep);
    }
    Ok(calls)
}

/// The session's id, and a line for each step and thread that made a call.
pub fn steps(
    transcript: &Path,
    spans: &[Span],
    settings: &Settings,
) -> Result<(Option<String>, Vec<Measured>)> {
    let session = Follower::read(transcript, settings, Extent::Everything, Pace::default())?.session;
    let main: Vec<TimedCall> = session.history().calls.iter().map(|call| (call.at, call.tokens)).collect();
    let mut delegated = subagent_calls(transcript, session.id())?;
    // A forked subagent's file repeats its parent's calls.
    delegated.retain(|call| !main.contains(call));

    let mut lines: Vec<Measured> = Vec::new();
    for span in spans {
        for (by_subagents, calls) in [(false, &main), (true, &delegated)] {
            for (_, tokens) in
                calls.iter().filter(|(at, _)| at.is_some_and(|at| span.from < at && at <= span.to))
            {
                let known = lines
                    .iter()
                    .rposition(|line| line.step == span.step && line.by_subagents == by_subagents);
                let index = known.unwrap_or_else(|| {
                    lines.push(Measured { step: span.step.clone(), by_subagents, ..Measured::default() });
                    lines.len() - 1
                });
                lines[index].calls += 1;
                lines[index].usage = lines[index].usage.plus(Usage::from(*tokens));
            }
        }
    }
    Ok((session.id().map(str::to_owned), lines))
}
