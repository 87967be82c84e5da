//! `(budget: 30m)`, anywhere in a text.

use super::brackets::{self, Field};
use super::{Line, row};
use crate::policy::budget::is_money;

/// What a title says of the time that its card should take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeBudget {
    /// This many minutes, above 0.
    Minutes(f64),
    /// The title has a budget that is neither a time nor a sum of money.
    Unreadable,
}

impl TimeBudget {
    /// The first time in `texts`. A sum of money, such as `(budget: $5)`, is not the ledger's and is passed over.
    pub fn read(texts: &[&str]) -> Option<Self> {
        let stated: Vec<Self> = brackets::fields(texts).iter().filter_map(Self::in_field).collect();
        stated.iter().find(|&&budget| budget != Self::Unreadable).or(stated.first()).copied()
    }

    fn in_field(field: &Field) -> Option<Self> {
        let marked = field.values_of("budget");
        let words = marked.or(field.words.get(1..).filter(|_| field.starts_with("budget")))?;
        let value = words.join(" ").to_ascii_lowercase();
        match minutes_in(&value) {
            Some(minutes) => Some(Self::Minutes(minutes)),
            None => (marked.is_some() && !field.is_attached && !is_money(&value)).then_some(Self::Unreadable),
        }
    }

    /// A spawn row with `budget` in it, if there is one.
    pub fn add_to(budget: Option<Self>, spawn: Line) -> Line {
        match budget {
            Some(Self::Minutes(minutes)) => spawn.with("budget_min", &minutes.to_string()),
            Some(Self::Unreadable) => spawn.with("budget_min", "invalid"),
            None => spawn,
        }
    }
}

fn is_of_number(character: char) -> bool {
    character.is_ascii_digit() || character == '.'
}

/// The minutes in `30m`, `30 min`, `1.5h`, `1h30`, `1 hour and 30 minutes` or `1:30`, in lower case.
fn minutes_in(value: &str) -> Option<f64> {
    let mut rest = value.trim_start_matches(['~', '≈', ' ']).trim_start_matches("about ");
    // Each unit is smaller than the one before it.
    let (mut seconds, mut last_unit) = (0.0, f64::INFINITY);
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(|next| !is_of_number(next)).unwrap_or(rest.len()));
        let end = after.find(|next: char| next.is_ascii_digit()).unwrap_or(after.len());
        let unit = match after[..end].trim().trim_end_matches("and").trim_matches([' ', '.', '-']) {
            "h" | "hr" | "hrs" | "hour" | "hours" | ":" => 3_600.0,
            "m" | "mn" | "min" | "mins" | "minute" | "minutes" => 60.0,
            "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
            "" if last_unit == 3_600.0 => 60.0,
            _ => return None,
        };
        let is_zero = !number.is_empty() && number.bytes().all(|digit| digit == b'0');
        let count = if is_zero { 0.0 } else { row::rating(number)? };
        (unit < last_unit).then_some(())?;
        (seconds, last_unit, rest) = (seconds + count * unit, unit, &after[end..]);
    }
    Some((seconds / 0.6).round() / 100.0).filter(|minutes| (0.01..=1e9).contains(minutes))
}
