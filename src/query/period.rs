//! A run of days, and dates as people type them.

use std::ops::Range;

use super::{Day, Zone};
use crate::text::{clipped, printable};
use crate::{Error, Result};

const SPELLINGS: &str =
    "2026-07-01, 2026-07, 2026, 1 July 2026, today, yesterday, monday, this week, last month, 7d, 4w or all";
const MONTHS: &str = "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
/// Keeps a typing slip such as `2026d` harmless, and `20260701d` from counting for long.
const MOST_UNITS: u32 = 9_999;

/// A run of days, both ends included. An end that is none is open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Period {
    /// The first day.
    pub since: Option<Day>,
    /// The last day.
    pub until: Option<Day>,
}

impl Period {
    /// From one day to another.
    pub fn new(since: Option<Day>, until: Option<Day>) -> Self {
        Self { since, until }
    }

    /// From the start of what `since` names to the end of what `until` names.
    pub fn typed(since: Option<&str>, until: Option<&str>, today: Day) -> Result<Self> {
        let read = |text: Option<&str>| text.map_or(Ok(Self::default()), |text| named(text, today));
        match Self::new(read(since)?.since, read(until)?.until) {
            Self { since: Some(since), until: Some(until) } if since > until => {
                Err(Error::Refused(format!("the period would start on {since}, after its end on {until}")))
            }
            period => Ok(period),
        }
    }

    /// Its moments in `zone`, in Unix milliseconds.
    pub fn span(&self, zone: &dyn Zone) -> Range<i64> {
        self.since.map_or(i64::MIN, |day| day.start(zone))
            ..self.until.map_or(i64::MAX, |day| day.plus(1).start(zone))
    }

    fn day(day: Day) -> Self {
        Self::new(Some(day), Some(day))
    }

    fn week_of(day: Day) -> Self {
        Self::new(Some(day.first_of_week()), Some(day.first_of_week().plus(6)))
    }

    fn month_of(day: Day) -> Self {
        Self::new(Some(day.first_of_month()), Some(day.last_of_month()))
    }

    fn year(year: i32) -> Self {
        Self::new(Day::new(year, 1, 1), Day::new(year, 12, 31))
    }
}

fn named(text: &str, today: Day) -> Result<Period> {
    let lower = text.to_ascii_lowercase();
    let words = words_of(&lower);
    let refuse =
        |why: String| Error::Refused(format!("the date \"{}\" {why}", printable(clipped(text.trim(), 40))));
    if let Some(period) = relative(&words, today) {
        return Ok(period);
    }
    match readings(&words, today)[..] {
        [period] => Ok(period),
        [] => Err(refuse(format!("is not one that carrycost knows; write it like {SPELLINGS}"))),
        ref several => {
            let days = several.iter().filter_map(|period| Some(period.since?.to_string()));
            Err(refuse(format!("could be {}; write it as one of these", Vec::from_iter(days).join(" or "))))
        }
    }
}

/// The runs of digits and of letters. Any character but a usual separator is a word that nothing matches.
fn words_of(text: &str) -> Vec<&str> {
    let class = |c: char| (c.is_ascii_digit(), c.is_whitespace() || "-/.,_\u{feff}".contains(c));
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next().map(class) {
        let (word, after) = rest.split_at(rest.find(|c| class(c) != first).unwrap_or(rest.len()));
        words.extend(Some(word).filter(|word| !first.1 && !["st", "nd", "rd", "th", "of"].contains(word)));
        rest = after;
    }
    words
}

/// The place of the name that `word` abbreviates, from 1.
fn place_in(names: &str, word: &str) -> Option<u8> {
    Some(names.split(' ').position(|name| word.len() >= 3 && name.starts_with(word))? as u8 + 1)
}

fn relative(words: &[&str], today: Day) -> Option<Period> {
    let back = |count: &str, unit: &str| {
        let count = count.parse().ok().filter(|count| (1..=MOST_UNITS).contains(count))?;
        Some(match unit.strip_suffix('s').unwrap_or(unit) {
            "d" | "day" => today.plus(-i64::from(count)),
            "w" | "week" => today.plus(-7 * i64::from(count)),
            "mo" | "month" => today.months_earlier(count),
            "y" | "year" => today.months_earlier(12 * count),
            _ => return None,
        })
    };
    Some(match *words {
        ["all"] => Period::default(),
        ["today" | "now"] => Period::day(today),
        ["yesterday"] => Period::day(today.plus(-1)),
        ["week"] | ["this", "week"] => Period::week_of(today),
        ["last", "week"] => Period::week_of(today.plus(-7)),
        ["month"] | ["this", "month"] => Period::month_of(today),
        ["last", "month"] => Period::month_of(today.months_earlier(1)),
        ["year"] | ["this", "year"] => Period::year(today.year()),
        ["last", "year"] => Period::year(today.year() - 1),
        [weekday] => {
            let day = today.first_of_week().plus(i64::from(place_in(WEEKDAYS, weekday)?) - 1);
            Period::day(if day > today { day.plus(-7) } else { day })
        }
        [count, unit, "ago"] => Period::day(back(count, unit)?),
        // Today is one of the seven days of `7d`.
        [count, unit] | ["last", count, unit] => Period::day(back(count, unit)?.plus(1)),
        _ => return None,
    })
}

/// Every way to read the words as a year, a month or a date.
fn readings(words: &[&str], today: Day) -> Vec<Period> {
    let year = |word: &str| word.parse().ok().filter(|year| word.len() == 4 && *year >= 1970);
    let small = |word: &str| word.parse::<u8>().ok().filter(|_| word.len() <= 2);
    let short_year = |word: &str| small(word).filter(|_| word.len() == 2).map(|year| 2000 + i32::from(year));
    let date = |year: Option<i32>, month: &str, day: &str| {
        Day::new(year?, small(month).or_else(|| place_in(MONTHS, month))?, small(day)?)
    };
    // With no year, it is the latest such date that has come.
    let latest = |month, day| {
        (0..8).filter_map(|back| date(Some(today.year() - back), month, day)).find(|day| *day <= today)
    };
    let days = |days: &[Option<Day>]| Vec::from_iter(days.iter().flatten().copied().map(Period::day));
    let month = |first: Option<Day>| Vec::from_iter(first.map(Period::month_of));
    let mut found = match *words {
        [word] if word.starts_with(char::is_alphabetic) => {
            month(latest(word, "1").filter(|_| word.len() > 2))
        }
        [word] if !word.is_ascii() => Vec::new(),
        [word] if word.len() == 8 => days(&[date(year(&word[..4]), &word[4..6], &word[6..])]),
        [word] => Vec::from_iter(year(word).map(Period::year)),
        [first, second] if first.len() == 4 && year(first).is_some() => month(date(year(first), second, "1")),
        [first, second] if year(second).is_some() => month(date(year(second), first, "1")),
        [first, second] => days(&[latest(first, second), latest(second, first)]),
        [first, second, third] if year(first).is_some() => days(&[date(year(first), second, third)]),
        [first, second, third] => {
            let last = year(third).or_else(|| short_year(third));
            let year_first = date(short_year(first), second, third);
            days(&[date(last, first, second), date(last, second, first), year_first])
        }
        _ => Vec::new(),
    };
    found.dedup();
    found
}
