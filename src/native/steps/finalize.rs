//! Ends a run: drift, the meters, and the last write of both files.

use std::path::PathBuf;

use super::store::{State, Store};
use super::{Ledgers, Reply, ccusage, local_day, measure, requests};
use crate::base::rfc3339;
use crate::ledger::steps::write::{self, Closing, Drift};
use crate::native::now;
use crate::project::path;
use crate::{Error, Result};

impl Ledgers<'_> {
    /// `found` is the transcript to measure when the request names none.
    pub fn finalize(&self, request: requests::Finalize, found: Option<PathBuf>) -> Result<Reply> {
        let (store, mut state) = Store::open_run(self.root(), self.settings)?;
        if std::mem::take(&mut state.in_proof) && !request.abort {
            return Err(Error::Refused(
                "a proof window is open, so the report is frozen; \
                 run carrycost ledger proof close first, or add --abort"
                    .to_owned(),
            ));
        }
        let finished_at = now();
        let mut closing =
            Closing { finished_at: rfc3339::format(finished_at), abort: request.abort, ..Closing::default() };
        let Some(live) = store.live(&state)? else { return abort_without_live(&store, state, closing) };

        let measure = |file: PathBuf| measure::steps(&file, &state.spans, self.settings);
        let measured = match request.session {
            Some(named) => Some(measure(named)?),
            None => found.and_then(|file| measure(file).ok()),
        };
        let (session_id, lines) = measured.unwrap_or_default();
        closing.measured = lines;
        if let Some(file) = &request.ccusage {
            let first = local_day(state.spans.first().map_or(state.timed_from, |span| span.from));
            closing.meter =
                Some(ccusage::read(file, [&first, &local_day(finished_at)], session_id.as_deref())?);
        }
        closing.drift = self.drift(&state);

        let closed = write::finalize(&live, &closing)?;
        let mirrored = store.commit(&mut state, &closed.text)?;
        mirrored
            .map_err(|error| error.advising("The live file is whole, so mend that and finalize again"))?;
        // A run that failed its check stays open, to be mended and finalized again.
        state.closed = request.abort || closed.reasons.is_empty();
        store.save(&state)?;
        Ok(reply(&closed, state.closed))
    }

    fn drift(&self, state: &State) -> Option<Drift> {
        let (before, after) = (state.fingerprint.as_ref()?, self.fingerprint(state)?);
        let is_named = |file: &str| {
            let file = PathBuf::from(path::canonical(file, self.project));
            state.changed.iter().any(|named| file.starts_with(named))
        };
        let changed = before.changed_by(&after, self.root()).into_iter();
        Some(Drift {
            paths: changed.filter(|file| !self.is_own(state, file) && !is_named(file)).collect(),
            basis: format!("{} → {}", before.summary(), after.summary()),
        })
    }
}

/// The mirror is no evidence, so the run cannot complete.
fn abort_without_live(store: &Store, mut state: State, mut closing: Closing) -> Result<Reply> {
    let reason = format!("the live file {} is missing", state.live_path);
    closing.reasons.push(reason.clone());
    let closed = store.read(&state.report_path)?.and_then(|mirror| write::finalize(&mirror, &closing).ok());
    closed.as_ref().map(|closed| store.write(&state.report_path, &closed.text)).transpose()?;
    state.closed = true;
    store.save(&state)?;
    Ok(closed
        .map_or(Reply { text: format!("Aborted: {reason}"), valid: false }, |closed| reply(&closed, true)))
}

fn reply(closed: &write::Closed, is_over: bool) -> Reply {
    let reasons: String = closed.reasons.iter().map(|reason| format!("Aborted: {reason}\n")).collect();
    let advice = if is_over { "" } else { "Mend that and finalize again, or start another run.\n" };
    Reply { text: format!("{reasons}{advice}{}", closed.summary), valid: closed.reasons.is_empty() }
}
