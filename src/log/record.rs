//! What was said and run, in order, and what goes first when there is too much of it.

use super::entry::{Entry, Kind};

/// A text up to this size is taken for typed, and is never cut.
const LONG_BYTES: usize = 4_000;
/// Clients keep their latest messages beside a summary, which therefore leaves them out.
const BYTES_BESIDE_SUMMARY: usize = 4_000;
/// The prompts that a summary has covered may keep one part in this many of a log that is full.
const PARTS_FOR_SUMMARISED: usize = 4;
const NOUNS: [&str; 3] = ["tool calls", "replies", "prompts"];

#[derive(Clone, Default)]
pub(super) struct Record {
    pub entries: Vec<Entry>,
    /// How many entries were dropped, for each of [`NOUNS`].
    left_out: [usize; 3],
}

impl Record {
    /// The conversation among the entries of a log, and the counts of what that had left out.
    pub fn among(entries: &[Entry]) -> Self {
        let kept = entries.iter().filter(|entry| entry.kind.is_of_conversation());
        let mut record = Self { entries: kept.cloned().collect(), ..Self::default() };
        let counts = entries.iter().filter(|entry| entry.kind == Kind::LeftOut);
        for (noun, count) in
            counts.flat_map(|entry| entry.text.split(", ")).filter_map(|it| it.split_once(": "))
        {
            if let Some(at) = NOUNS.iter().position(|known| noun.ends_with(known)) {
                record.left_out[at] = count.parse::<u32>().unwrap_or(0) as usize;
            }
        }
        record
    }

    /// None while nothing was dropped.
    pub fn left_out(&self) -> Option<Entry> {
        let counts = NOUNS.iter().zip(self.left_out).filter(|(_, count)| *count > 0);
        let counts = Vec::from_iter(counts.map(|(noun, count)| format!("older {noun}: {count}")));
        (!counts.is_empty()).then(|| Entry::new(Kind::LeftOut, counts.join(", ")))
    }

    /// Drops what a new summary stands for, but for the user's words.
    pub fn make_way_for_summary(&mut self) {
        self.entries.retain(|entry| entry.kind != Kind::Summary);
        self.keep_newest(BYTES_BESIDE_SUMMARY, &|_, kind| kind.is_activity() || kind == Kind::Agent);
    }

    /// Brings it within `room` bytes, and tells whether that could be done. Every prompt since the latest summary stays.
    pub fn fit(&mut self, room: usize) -> bool {
        if self.excess(room) == 0 {
            return true;
        }
        let summarised = self.latest(Kind::Summary).unwrap_or(0);
        for entry in &mut self.entries[..summarised] {
            entry.cut_to(LONG_BYTES);
        }
        // The first prompt usually holds the goal.
        let is_covered = |at, kind: Kind| (1..summarised).contains(&at) && kind.is_users();
        self.keep_newest(room / PARTS_FOR_SUMMARISED, &is_covered);
        self.drop_oldest(self.excess(room), &|_, kind| kind.is_activity());
        // The next prompt may be an answer to the last reply.
        let last_reply = self.latest(Kind::Agent);
        self.drop_oldest(self.excess(room), &|at, kind| kind == Kind::Agent && Some(at) != last_reply);
        let mut longest = room;
        while self.excess(room) > 0 && longest > LONG_BYTES {
            longest = LONG_BYTES.max(longest - longest / 16);
            for entry in &mut self.entries {
                entry.cut_to(longest);
            }
        }
        self.excess(room) == 0
    }

    /// Brings it within `room` bytes, at the cost of the oldest prompts but the first if need be.
    pub fn force_into(&mut self, room: usize) {
        if !self.fit(room) {
            self.drop_oldest(self.excess(room), &|at, _| at > 0);
        }
    }

    fn latest(&self, kind: Kind) -> Option<usize> {
        self.entries.iter().rposition(|entry| entry.kind == kind)
    }

    fn size_of(&self, is_chosen: Choice) -> usize {
        let chosen = self.entries.iter().enumerate().filter(|(at, entry)| is_chosen(*at, entry.kind));
        chosen.map(|(_, entry)| entry.spelled().len()).sum()
    }

    fn excess(&self, room: usize) -> usize {
        self.size_of(&|_, _| true).saturating_sub(room)
    }

    fn keep_newest(&mut self, bytes: usize, is_chosen: Choice) {
        self.drop_oldest(self.size_of(is_chosen).saturating_sub(bytes), is_chosen);
    }

    fn drop_oldest(&mut self, mut bytes: usize, is_chosen: Choice) {
        let mut next = 0;
        self.entries.retain(|entry| {
            let goes = bytes > 0 && is_chosen(next, entry.kind);
            if goes {
                bytes = bytes.saturating_sub(entry.spelled().len());
                let noun = if entry.kind.is_users() { 2 } else { usize::from(!entry.kind.is_activity()) };
                self.left_out[noun] += usize::from(entry.kind != Kind::Notice);
            }
            next += 1;
            !goes
        });
    }
}

/// Picks entries by their place and kind.
type Choice<'a> = &'a dyn Fn(usize, Kind) -> bool;
