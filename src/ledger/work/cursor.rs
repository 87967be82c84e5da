//! What earlier sweeps have seen and said: a version line, then one mark a line.

use super::row;
use crate::base::order::sorted;
use crate::base::text::printable;
use crate::{Error, Result};

pub const HEADER: &str = "work-ledger-cursor v1";

/// A mark that starts with this lasts one sweep, unless that sweep makes it again.
const PASSING: char = '~';

pub struct Cursor<'a> {
    old: Vec<&'a str>,
    new: Vec<String>,
}

impl<'a> Cursor<'a> {
    pub fn parse(text: Option<&'a str>) -> Result<Self> {
        let mut lines = text.unwrap_or_default().lines().map(row::bare).filter(|line| !line.is_empty());
        if lines.next().is_some_and(|header| header != HEADER) {
            return Err(Error::Refused(format!(
                "the cursor does not start with `{HEADER}`: it is damaged, or from a newer carrycost"
            )));
        }
        Ok(Self { old: in_order(lines.collect()), new: Vec::new() })
    }

    /// Whether an earlier sweep left this mark.
    pub fn has(&self, mark: &str) -> bool {
        self.after(mark) == Some("")
    }

    /// The rest of the first earlier mark that starts with `start`.
    pub fn after(&self, start: &str) -> Option<&'a str> {
        self.old.get(self.old.partition_point(|mark| *mark < start))?.strip_prefix(start)
    }

    /// Leaves a mark, and says whether it is news.
    pub fn mark(&mut self, mark: String) -> bool {
        let is_new = !self.has(&mark);
        self.new.push(mark);
        is_new
    }

    /// Drops the earlier marks that start with `start`.
    pub fn forget(&mut self, start: &str) {
        self.old.retain(|mark| !mark.starts_with(start));
    }

    pub fn text(&self) -> String {
        let lasting = self.old.iter().copied().filter(|mark| !mark.starts_with(PASSING));
        let mut marks = in_order(lasting.chain(self.new.iter().map(String::as_str)).collect());
        marks.dedup();
        format!("{HEADER}\n") + &marks.iter().flat_map(|mark| [mark, "\n"]).collect::<String>()
    }
}

/// The mark of a card that a digest has covered.
pub fn digested_mark(lane: &str, card: &str) -> String {
    format!("digested\t{}\t{card}", printable(lane))
}

fn in_order(marks: Vec<&str>) -> Vec<&str> {
    sorted(marks, Ord::cmp)
}
