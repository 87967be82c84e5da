//! Lets a better reader replace what an older one stored from the same bytes, and nothing else.
//!
//! A call that the new reader finds under the same id is replaced by the merge. One that it does not find was either
//! a misreading, or its rows are gone. The files tell which: a call's row carries its time.

use std::collections::{HashMap, HashSet};
use std::io::{BufRead, BufReader, Read};
use std::sync::Arc;

use serde::de::IgnoredAny;

use super::block::StoredCall;
use super::contents::{Contents, ReaderVersion, UNDATED};
use super::fault::Checked;
use super::sessions::OpenSession;
use super::table::RowKey;
use crate::base::key::{KeyMap, KeySet};
use crate::base::rfc3339;
use crate::host::Source;
use crate::native::fs::machine::Machine;
use crate::record::Call;

/// No reader takes a longer line.
const MOST_LINE_BYTES: u64 = 32 << 20;
const DIGITS_IN_MILLISECONDS: usize = 13;

/// The files behind a reading that began at their first byte.
pub(super) struct WholeReading {
    pub sources: Vec<Source>,
    /// The thread of the first source: empty for a session's own file.
    pub thread: Arc<str>,
    /// They end in mid-line, or have changed since the older reader saw them.
    pub may_be_cut: bool,
}

impl Contents<'_> {
    /// Removes the session's calls that an older reader made of rows which `reader` has now read otherwise.
    /// `found` is all that it read of the session, with the copies that it inherited.
    pub fn revise(
        &mut self,
        session: &mut OpenSession,
        found: &mut [Call],
        reader: ReaderVersion,
        reading: &WholeReading,
    ) -> Checked<()> {
        if session.calls.iter().all(|stored| stored.reader >= reader) {
            return Ok(());
        }
        let outdated = outdated(&session.calls, found, reader, reading);
        for stored in session.calls.extract_if(.., |stored| outdated.contains(&stored.call.id.0)) {
            self.owners.set(&self.objects, RowKey(stored.call.id.0), None)?;
        }
        keep_cut_outputs(&session.calls, found, reading.may_be_cut);
        Ok(())
    }
}

/// The calls of one moment.
#[derive(Default)]
struct Moment<'a> {
    /// Stored by an older reader, and not found now.
    unmatched: Vec<&'a Call>,
    /// Found now, under an id that is not stored.
    new: Vec<&'a Call>,
    matched: usize,
}

fn outdated(stored: &[StoredCall], found: &[Call], reader: ReaderVersion, reading: &WholeReading) -> KeySet {
    let stored_ids = KeySet::from_iter(stored.iter().map(|stored| stored.call.id.0));
    let found_ids = KeySet::from_iter(found.iter().map(|call| call.id.0));
    let mut moments = HashMap::<i64, Moment>::new();
    for stored in
        stored.iter().filter(|stored| stored.reader < reader && !found_ids.contains(&stored.call.id.0))
    {
        moments.entry(stored.at()).or_default().unmatched.push(&stored.call);
    }
    for call in found {
        match moments.get_mut(&call.usage.at.unwrap_or(UNDATED)) {
            Some(moment) if stored_ids.contains(&call.id.0) => moment.matched += 1,
            Some(moment) => moment.new.push(call),
            None => {}
        }
    }
    let threads =
        HashSet::<&str>::from_iter(found.iter().map(|call| &*call.thread).chain([&*reading.thread]));
    let mut outdated = KeySet::default();
    for moment in moments.values_mut() {
        moment.take_out_renamed(&mut outdated);
        moment.unmatched.retain(|call| threads.contains(&*call.thread));
    }
    moments.retain(|at, moment| *at != UNDATED && !moment.unmatched.is_empty());
    let rows = if moments.is_empty() { HashMap::new() } else { rows_at(&moments, &reading.sources) };
    for (at, moment) in &moments {
        if rows.get(at).is_some_and(|rows| *rows >= moment.matched + moment.unmatched.len()) {
            outdated.extend(moment.unmatched.iter().map(|call| call.id.0));
        }
    }
    outdated
}

impl Moment<'_> {
    /// Pairs each new call with a stored one that is the same but for its id: first by its counts, then by its thread.
    fn take_out_renamed(&mut self, outdated: &mut KeySet) {
        let (by_counts, by_thread): (Likeness, Likeness) =
            (|call| ("", call.usage.tokens.prompt(), call.usage.tokens.output), |call| (&call.thread, 0, 0));
        for likeness in [by_counts, by_thread] {
            let mut unmatched = HashMap::<_, Vec<&Call>>::new();
            for call in self.unmatched.drain(..).rev() {
                unmatched.entry(likeness(call)).or_default().push(call);
            }
            let before = self.new.len();
            self.new.retain(|call| {
                let same = unmatched.get_mut(&likeness(call)).and_then(Vec::pop);
                outdated.extend(same.map(|same| same.id.0));
                same.is_none()
            });
            self.matched += before - self.new.len();
            self.unmatched.extend(unmatched.into_values().flatten());
        }
        self.matched += self.new.len();
    }
}

type Likeness = fn(&Call) -> (&str, u64, u64);

/// How many whole rows with counts of tokens carry each of these times. A file that cannot be read has none.
fn rows_at(wanted: &HashMap<i64, Moment>, sources: &[Source]) -> HashMap<i64, usize> {
    let (mut rows, mut line) = (HashMap::new(), Vec::new());
    for mut bytes in sources.iter().filter_map(|source| source.read(&Machine).ok()).map(BufReader::new) {
        while (&mut bytes).take(MOST_LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
            let text = std::str::from_utf8(&line).unwrap_or_default();
            let times = HashSet::<i64>::from_iter(times_in(text).filter(|at| wanted.contains_key(at)));
            let has_counts = || ["tokens\"", "Tokens\"", "\"usage\""].iter().any(|key| text.contains(key));
            if !times.is_empty() && has_counts() && serde_json::from_str::<IgnoredAny>(text).is_ok() {
                for at in times {
                    *rows.entry(at).or_default() += 1;
                }
            }
            line.clear();
        }
    }
    rows
}

/// Every string that is a time, and every number that could be one in Unix milliseconds.
fn times_in(row: &str) -> impl Iterator<Item = i64> {
    let strings =
        row.split('"').filter(|text| text.starts_with('2') && text.len() < 40).filter_map(rfc3339::parse);
    let numbers =
        row.split(|c: char| !c.is_ascii_digit()).filter(|digits| digits.len() == DIGITS_IN_MILLISECONDS);
    strings.chain(numbers.filter_map(|digits| digits.parse().ok()))
}

/// A response's last row has its whole output. Where a file was cut before that row, the stored count is the true one.
fn keep_cut_outputs(stored: &[StoredCall], found: &mut [Call], may_be_cut: bool) {
    let by_id = KeyMap::from_iter(stored.iter().map(|stored| (stored.call.id.0, &stored.call)));
    let mut stored_until = HashMap::<&str, Option<i64>>::new();
    for StoredCall { call, .. } in stored {
        let until = stored_until.entry(&call.thread).or_default();
        *until = call.usage.at.max(*until);
    }
    let mut ended = HashSet::new();
    for last in found.iter_mut().rev().filter(|call| ended.insert(call.thread.clone())) {
        let went_on = stored_until.get(&*last.thread).is_some_and(|until| *until > last.usage.at);
        if let Some(known) = by_id.get(&last.id.0).filter(|_| may_be_cut || went_on)
            && known.usage.context == last.usage.context
        {
            last.usage.tokens.output = last.usage.tokens.output.max(known.usage.tokens.output);
        }
    }
}
