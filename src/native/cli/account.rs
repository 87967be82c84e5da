//! An account for people: the drawings that `audit`, `buckets` and `history` share.

use super::output::{self, bar, local_time};
use crate::account::{Account, Part};
use crate::base::text::{self, counted, dollars, fitted, printable, share, tokens, width};
use crate::record::short_id;

const MOST_BAR_COLUMNS: usize = 24;
const LEAST_BAR_COLUMNS: usize = 8;
const MOST_LABEL_COLUMNS: usize = 44;
/// The parts that are paid for a context's size, where any change that saves will show.
const RENT_PARTS: [&str; 3] = ["floor", "carried", "misses"];
/// The terminal's numbers for the bars' colours.
const YELLOW: u8 = 33;
const CYAN: u8 = 36;

/// How an account is drawn.
#[derive(Clone, Copy)]
pub struct Drawing {
    pub ascii: bool,
    /// How many rows a list has at most.
    pub rows: usize,
    /// The account is of more than one session, so a row names its own.
    pub names_sessions: bool,
}

impl Drawing {
    /// The top-level parts as bars, the dearest first.
    pub fn bars(self, account: &Account) -> String {
        let parts = dearest_first(account);
        let widest = |cell: &dyn Fn(&Part) -> usize| parts.iter().map(|part| cell(part)).max().unwrap_or(0);
        let (label, cost) = (widest(&|part| part.label.len()), widest(&|part| dollars(part.cost).len()));
        let room = output::columns().unwrap_or(usize::MAX).saturating_sub(label + cost + 12);
        let beside_notes =
            room.checked_sub(widest(&|part| part.note.len()) + 2).filter(|room| *room >= LEAST_BAR_COLUMNS);
        let columns = beside_notes.unwrap_or(room).min(MOST_BAR_COLUMNS);
        let line = |part: &&Part| {
            let bar = format!("{:<columns$}", bar(part.cost / parts[0].cost, columns, self.ascii));
            let colour = if RENT_PARTS.contains(&&*part.name) { YELLOW } else { CYAN };
            let figures =
                format!("{:<label$}  {:>cost$} {:>4}", part.label, dollars(part.cost), share(part.share));
            match beside_notes {
                Some(_) => format!("  {figures}  \x1b[{colour}m{bar}\x1b[0m  {}", output::dim(&part.note)),
                None => format!("  {figures}  \x1b[{colour}m{}\x1b[0m", bar.trim_end()),
            }
        };
        Vec::from_iter(parts.iter().map(line)).join("\n")
    }

    /// Each of the named parts, opened to every level.
    pub fn opened(self, account: &Account, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let parts =
            dearest_first(account).into_iter().filter(|part| is_wanted(&part.name) && !part.parts.is_empty());
        let section = |part: &Part| {
            let mut rows = Vec::new();
            self.add_rows(part, &part.name, 0, &mut rows);
            let heading = output::bold(&format!("{}: {}", part.label, dollars(part.cost)));
            format!("{heading}, {}\n{}", part.note, output::table([">", ">", "", ""], rows))
        };
        parts.map(section).collect()
    }

    fn add_rows(self, part: &Part, top: &str, depth: usize, rows: &mut Vec<[String; 4]>) {
        let row = |cost: f64, fraction: f64, label: &str, note: String| {
            [dollars(cost), share(fraction), "  ".repeat(depth) + &self.label(label), note]
        };
        // One row for a rest of one would save nothing.
        let is_cut = depth > 0 && part.parts.len() - 1 > self.rows;
        let (shown, others) = part.parts.split_at(if is_cut { self.rows } else { part.parts.len() });
        for child in shown {
            rows.push(row(child.cost, child.share, &child.label, remark(child, top)));
            if top == "misses" {
                rows.push([String::new(), String::new(), format!("  {}", child.note), String::new()]);
            }
            if !child.parts.is_empty() {
                self.add_rows(child, top, depth + 1, rows);
            }
        }
        if is_cut {
            let sum = |figure: fn(&Part) -> f64| others.iter().map(figure).sum();
            rows.push(row(sum(|part| part.cost), sum(|part| part.share), "all others", String::new()));
        }
    }

    /// None if no result has paid rent.
    pub fn results(self, account: &Account) -> Option<String> {
        let rows = account.results.iter().take(self.rows).map(|result| {
            let figures = [
                dollars(result.rent),
                tokens(result.tokens.into()),
                counted(result.carried_over.into(), "call"),
            ];
            [&figures[..], &self.place(&result.session, result.call), &[self.label(&result.label)]].concat()
        });
        let headings =
            [&[">Rent paid", ">Tokens", ">Carried over"], self.place_headings(), &["Result"]].concat();
        let table = output::table_of(&headings, rows);
        (!account.results.is_empty())
            .then(|| format!("{}\n{table}", output::bold("The dearest single results")))
    }

    /// The latest ones; none if there was no compaction.
    pub fn compactions(self, account: &Account) -> Option<String> {
        let all = &account.compactions;
        let latest = &all[all.len().saturating_sub(self.rows)..];
        let rows = latest.iter().map(|compaction| {
            let place = self.place(&compaction.session, compaction.call);
            [&[local_time(compaction.at)][..], &place, std::slice::from_ref(&compaction.words)].concat()
        });
        let table = output::table_of(&[&[">Time"], self.place_headings(), &["What it cost"]].concat(), rows);
        let which = if latest.len() < all.len() {
            format!(", the latest {} of {}", latest.len(), all.len())
        } else {
            String::new()
        };
        (!all.is_empty()).then(|| format!("{}{which}\n{table}", output::bold("Compactions")))
    }

    fn place_headings(self) -> &'static [&'static str] {
        &["Session", ">Call"][usize::from(!self.names_sessions)..]
    }

    fn place(self, session: &str, call: u32) -> Vec<String> {
        self.names_sessions
            .then(|| short_id(session).to_owned())
            .into_iter()
            .chain([text::count(call.into())])
            .collect()
    }

    /// A long path loses its start, which tells least.
    fn label(self, label: &str) -> String {
        let label = printable(label);
        if width(&label) <= MOST_LABEL_COLUMNS {
            return label;
        }
        let backwards = String::from_iter(label.chars().rev());
        fitted(&backwards, MOST_LABEL_COLUMNS, if self.ascii { '~' } else { '…' }).chars().rev().collect()
    }
}

fn dearest_first(account: &Account) -> Vec<&Part> {
    let mut parts = Vec::from_iter(account.parts.iter().filter(|part| part.cost > 0.0));
    parts.sort_by(|one, other| other.cost.total_cmp(&one.cost));
    parts
}

/// What stands beside a row under the top-level part `top`.
fn remark(part: &Part, top: &str) -> String {
    let Some((count, size)) = part.count.zip(part.tokens.map(|size| tokens(size as f64))) else {
        return part.note.clone();
    };
    match (top, count) {
        ("floor", _) => format!("{size} tokens"),
        ("carried", 1) => format!("once, {size} tokens"),
        ("carried", _) => format!("{}, {size} tokens each", counted(count, "time")),
        ("misses", 1) => "once".to_owned(),
        ("misses", _) => counted(count, "time"),
        _ if part.note.is_empty() => counted(count, "call"),
        _ => part.note.clone(),
    }
}
