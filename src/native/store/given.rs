//! A store in memory for the paths on a command line, saved outputs included.

use std::collections::HashMap;
use std::path::PathBuf;

use super::HistoryStore;
use super::block::StoredCall;
use super::merge::Seniorities;
use super::update::READER_VERSION;
use crate::agents::SavedRun;
use crate::native::follow::discover;
use crate::native::follow::given::Given;
use crate::pricing::Prices;
use crate::query::SavedOutputs;
use crate::{Error, Result, Settings};

impl HistoryStore {
    /// The calls in `paths`, and an error for each file that could not be read. An output without its transcript
    /// counts only if there are `settings` to judge it by, which a report that needs single calls does not give.
    pub fn of_paths(paths: &[PathBuf], settings: Option<&Settings>) -> Result<(Self, Vec<Error>)> {
        let (mut store, given) = (Self::in_memory()?, Given::at(paths)?);
        let mut skipped = store.catch_up(&given.catalogue)?;
        match settings {
            Some(settings) if !given.runs.is_empty() => store.add_runs(&given.runs, settings)?,
            _ => {
                let alone =
                    given.runs.iter().filter(|run| discover::transcript_of(run, &given.catalogue).is_none());
                skipped.extend(alone.map(discover::no_transcript));
            }
        }
        skipped.extend(given.skipped);
        store.unreadable_files = skipped.len() as u64;
        Ok((store, skipped))
    }

    /// Adds the calls of each run of which no transcript has any.
    fn add_runs(&mut self, runs: &[SavedRun], settings: &Settings) -> Result<()> {
        let (mut prices, mut recorded) = (Prices::new(settings), HashMap::new());
        self.each_call_around(i64::MIN..i64::MAX, |call| {
            *recorded.entry((call.agent, call.session.clone())).or_default() +=
                prices.cost(call).unwrap_or(0.0);
        })?;
        let (mut outputs, mut alone) = (SavedOutputs::default(), Vec::new());
        for run in runs {
            match recorded.get(&(run.agent.key(), run.session.as_str().into())) {
                Some(cost) => outputs.add_with_transcript(run, *cost, &mut prices),
                None => {
                    outputs.add_alone(run, &mut prices);
                    alone.push(run);
                }
            }
        }
        self.outputs = Some(outputs);
        self.change(|contents| {
            for run in &alone {
                let Some(first) = run.calls.first() else { continue };
                let mut session = contents.session(first.agent, &first.session)?;
                let calls = run.calls.iter().cloned().map(|call| StoredCall { call, reader: READER_VERSION });
                contents.merge(&mut session, calls.collect(), &Seniorities::new())?;
                contents.save_session(session)?;
            }
            Ok(())
        })
    }
}
