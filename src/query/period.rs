//! A run of days, and dates as people type them.

use std::ops::Range;

use super::{Day, Zone};
use crate::base::text::{clipped, printable};
use crate::{Error, Result};

const SPELLINGS: &str = "2026-07-01, 2026-07, 2026-W27, 2026, 1 July 2026, today, yesterday, monday, this week, last month, 7d, 4w or all";
const MONTHS: &str = "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
const SEPARATORS: &str = "-/.,_\"\u{feff}‐‑–−年月日";
const FILLERS: [&str; 6] = ["st", "nd", "rd", "th", "of", "the"];
/// Keeps a typing slip such as `2026d` harmless, and `20260701d` from counting for long.
const MOST_UNITS: u32 = 9_999;

/// A run of days, both ends included. An end that is none is open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Period {
    /// The first day.
    pub since: Option<Day>,
    /// The last day.
    pub until: Option<Day>,
    /// Where a period with a first day and no last one ends, since a later date is a wrong clock's.
    today: Option<Day>,
    /// The last day of a week, month or the like that is still running, and that `since` named.
    running_until: Option<Day>,
}

impl Period {
    /// From one day to another.
    pub fn new(since: Option<Day>, until: Option<Day>) -> Self {
        Self { since, until, today: None, running_until: None }
    }

    /// From the start of what `since` names to the end of what `until` names.
    pub fn typed(since: Option<&str>, until: Option<&str>, today: Day) -> Result<Self> {
        let read = |text: Option<&str>| text.map_or(Ok(Self::default()), |text| named(text, today));
        let (first, last) = (read(since)?, read(until)?);
        let running_until = first.until.filter(|day| *day >= today);
        match Self::new(first.since, last.until.or(last.since)) {
            Self { since: Some(since), until: Some(until), .. } if since > until => {
                Err(Error::Refused(format!("the period would start on {since}, after its end on {until}")))
            }
            period => Ok(Self { today: Some(today), running_until, ..period }),
        }
    }

    /// All the days that `period` names, or else those [between](Self::typed) `since` and `until`.
    pub fn asked(period: Option<&str>, since: Option<&str>, until: Option<&str>, today: Day) -> Result<Self> {
        let Some(text) = period else { return Self::typed(since, until, today) };
        if since.or(until).is_some() {
            return Err(Error::Refused("give either a period, or since and until".to_owned()));
        }
        let period = named(text, today)?;
        // As a first day, `2 weeks ago` is a day, and as a period it is that day's week.
        let period = match (&words_of(&text.to_ascii_lowercase())[..], period.since) {
            ([_, unit, "ago"], Some(day)) if unit.starts_with('w') => Self::week_of(day),
            ([_, unit, "ago"], Some(day)) if unit.starts_with('m') => Self::month_of(day),
            ([_, unit, "ago"], Some(day)) if unit.starts_with('y') => Self::year(day.year()),
            _ => period,
        };
        Ok(Self { today: Some(today), ..period })
    }

    /// The last day that was named, which may be still to come; none for a period that only reaches to today.
    pub(super) fn named_end(&self) -> Option<Day> {
        self.until.or(self.running_until)
    }

    /// Its moments in `zone`, in Unix milliseconds.
    pub fn span(&self, zone: &dyn Zone) -> Range<i64> {
        let last = self.until.or(self.today.filter(|today| self.since.is_some_and(|since| since <= *today)));
        self.since.map_or(i64::MIN, |day| day.start(zone))
            ..last.map_or(i64::MAX, |day| day.plus(1).start(zone))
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

    fn quarter_of(day: Day) -> Self {
        let first = day.first_of_month().months_earlier(u32::from(day.month() - 1) % 3);
        // That many days after its first, a quarter is in its third month.
        Self::new(Some(first), Some(first.plus(70).last_of_month()))
    }

    fn year(year: i32) -> Self {
        Self::new(Day::new(year, 1, 1), Day::new(year, 12, 31))
    }
}

/// A stretch such as `7d` has a first day and no last one.
fn named(text: &str, today: Day) -> Result<Period> {
    let lower = text.to_ascii_lowercase();
    let words = words_of(&lower);
    let refuse =
        |why: String| Error::Refused(format!("the date \"{}\" {why}", printable(clipped(text.trim(), 40))));
    if let Some(period) = relative(&words, today) {
        return Ok(period);
    }
    let has_hours = words.iter().any(|word| ["h", "hr", "hrs", "hour", "hours"].contains(word));
    // The date says which day it is, so a weekday before it only rules readings out.
    let weekday = words.first().and_then(|word| place_in(WEEKDAYS, word)).filter(|_| words.len() > 2);
    let mut found = readings(&words[usize::from(weekday.is_some())..], today);
    if let Some(weekday) = weekday.filter(|_| !found.is_empty()) {
        found.retain(|period| {
            period.until.is_some_and(|day| *period == Period::day(in_week_of(day, weekday)))
        });
        if found.is_empty() {
            return Err(refuse("does not fall on that weekday; leave the weekday out".to_owned()));
        }
    }
    match found[..] {
        [period] => Ok(period),
        [] if has_hours || text.contains(':') => {
            Err(refuse(format!("has hours, and a period is whole days; write it like {SPELLINGS}")))
        }
        [] => Err(refuse(format!("is not one that carrycost knows; write it like {SPELLINGS}"))),
        ref several => {
            let days = several.iter().filter_map(|period| Some(period.since?.to_string()));
            Err(refuse(format!("could be {}; write it as one of these", Vec::from_iter(days).join(" or "))))
        }
    }
}

/// The runs of digits and of letters. Any character but a usual separator is a word that nothing matches.
fn words_of(text: &str) -> Vec<&str> {
    let class = |c: char| (c.is_ascii_digit(), c.is_whitespace() || SEPARATORS.contains(c));
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next().map(class) {
        let (word, after) = rest.split_at(rest.find(|c| class(c) != first).unwrap_or(rest.len()));
        words.extend(Some(word).filter(|word| !first.1 && !FILLERS.contains(word)));
        rest = after;
    }
    words
}

/// The place of the name that `word` abbreviates, from 1.
fn place_in(names: &str, word: &str) -> Option<u8> {
    Some(names.split(' ').position(|name| word.len() >= 3 && name.starts_with(word))? as u8 + 1)
}

/// The day of that week which is its `weekday`th, from Monday as 1.
fn in_week_of(day: Day, weekday: u8) -> Day {
    day.first_of_week().plus(i64::from(weekday) - 1)
}

fn relative(words: &[&str], today: Day) -> Option<Period> {
    let back = |count: &str, unit: &str| {
        let count = if matches!(count, "a" | "one") { "1" } else { count };
        let count = count.parse().ok().filter(|count| (1..=MOST_UNITS).contains(count))?;
        Some(match unit.strip_suffix('s').unwrap_or(unit) {
            "d" | "day" => today.plus(-i64::from(count)),
            "w" | "wk" | "week" => today.plus(-7 * i64::from(count)),
            "mo" | "month" => today.months_earlier(count),
            "y" | "yr" | "year" => today.months_earlier(12 * count),
            _ => return None,
        })
    };
    let latest = |weekday: &str, last: Day| {
        let day = in_week_of(last, place_in(WEEKDAYS, weekday)?);
        Some(Period::day(if day > last { day.plus(-7) } else { day }))
    };
    Some(match *words {
        ["all"] | ["all", "time"] => Period::default(),
        ["today" | "now"] => Period::day(today),
        ["yesterday"] => Period::day(today.plus(-1)),
        ["week" | "wtd"] | ["this" | "current", "week"] => Period::week_of(today),
        ["last" | "previous", "week"] => Period::week_of(today.plus(-7)),
        ["month" | "mtd"] | ["this" | "current", "month"] => Period::month_of(today),
        ["last" | "previous", "month"] => Period::month_of(today.months_earlier(1)),
        ["quarter" | "qtd"] | ["this" | "current", "quarter"] => Period::quarter_of(today),
        ["last" | "previous", "quarter"] => Period::quarter_of(today.months_earlier(3)),
        ["year" | "ytd"] | ["this" | "current", "year"] => Period::year(today.year()),
        ["last" | "previous", "year"] => Period::year(today.year() - 1),
        [weekday] => latest(weekday, today)?,
        ["last", month] if place_in(MONTHS, month).is_some() => {
            let months_back = (today.month() + 11 - place_in(MONTHS, month)?) % 12 + 1;
            Period::month_of(today.months_earlier(months_back.into()))
        }
        ["last", weekday] => latest(weekday, today.plus(-1))?,
        ["this", weekday] => Period::day(in_week_of(today, place_in(WEEKDAYS, weekday)?)),
        ["past", unit] => Period::new(Some(back("1", unit)?.plus(1)), None),
        [count, unit, "ago"] => Period::day(back(count, unit)?),
        // Today is one of the seven days of `7d`.
        [count, unit] | ["last" | "past", count, unit] => Period::new(Some(back(count, unit)?.plus(1)), None),
        _ => return None,
    })
}

/// Every way to read the words as a year, a quarter, a month, a week or a date.
fn readings(words: &[&str], today: Day) -> Vec<Period> {
    let year = |word: &str| word.parse().ok().filter(|year| word.len() == 4 && *year >= 1970);
    let small = |word: &str| word.parse::<u8>().ok().filter(|_| word.len() <= 2);
    let short_year = |word: &str| small(word).filter(|_| word.len() == 2).map(|year| 2000 + i32::from(year));
    let date = |year: Option<i32>, month: &str, day: &str| {
        Day::new(year?, small(month).or_else(|| place_in(MONTHS, month))?, small(day)?)
    };
    // With no year, it is the latest such date that has come.
    let latest = |month: &str, day: &str| {
        (0..8).filter_map(|back| date(Some(today.year() - back), month, day)).find(|day| *day <= today)
    };
    let days = |days: &[Option<Day>]| Vec::from_iter(days.iter().flatten().copied().map(Period::day));
    let month = |first: Option<Day>| Vec::from_iter(first.map(Period::month_of));
    let quarter = |first: &dyn Fn(&str) -> Option<Day>, number: &str| {
        let month = small(number).filter(|number| (1..=4).contains(number)).map(|number| 3 * number - 2);
        Vec::from_iter(month.and_then(|month| first(&month.to_string())).map(Period::quarter_of))
    };
    let monday = |year: Option<i32>, number: &str| Day::of_iso_week(year?, small(number)?);
    let week = |monday: Option<Day>| Vec::from_iter(monday.map(Period::week_of));
    let mut found = match *words {
        ["w" | "wk" | "week" | "cw" | "kw", number] => {
            // The first week of a year may begin in the year before.
            let mut mondays = (-1..8).filter_map(|back| monday(Some(today.year() - back), number));
            week(mondays.find(|day| *day <= today))
        }
        ["w" | "wk" | "week" | "cw" | "kw", number, in_year]
        | [in_year, "w" | "wk" | "week" | "cw" | "kw", number]
            if year(in_year).is_some() =>
        {
            week(monday(year(in_year), number))
        }
        ["week", ref rest @ ..] if rest.first() != Some(&"week") => {
            let days = readings(rest, today).into_iter().filter(|period| period.since == period.until);
            days.filter_map(|period| period.since.map(Period::week_of)).collect()
        }
        ["q", number] => quarter(&|month| latest(month, "1"), number),
        ["q", number, in_year] | [in_year, "q", number] => {
            quarter(&|month| date(year(in_year), month, "1"), number)
        }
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
