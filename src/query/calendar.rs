//! Days as a time zone counts them. Moments are Unix milliseconds.

use std::fmt;

use serde::{Serialize, Serializer};
use time::{Date, Month};

const DAY_MS: i64 = 86_400_000;
/// Every zone's offset, and every change of one, falls on a quarter of an hour.
pub(crate) const QUARTER_HOUR_MS: i64 = 900_000;
/// No zone is further ahead of UTC.
const FURTHEST_AHEAD_MS: i64 = 15 * 3_600_000;
const JULIAN_EPOCH: i64 = 2_440_588;

/// A time zone. The core has no table of them, so its host answers.
pub trait Zone {
    /// How many seconds its clocks are ahead of UTC at a moment.
    fn offset_at(&self, at: i64) -> i32;
}

/// The zone that is never ahead or behind.
#[derive(Clone, Copy, Debug)]
pub struct Utc;

impl Zone for Utc {
    fn offset_at(&self, _: i64) -> i32 {
        0
    }
}

/// A date, written as `2026-07-01`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Day(Date);

impl Day {
    /// None if the calendar has no such date.
    pub fn new(year: i32, month: u8, day: u8) -> Option<Self> {
        Date::from_calendar_date(year, Month::try_from(month).ok()?, day).ok().map(Self)
    }

    /// The date in `zone` at a moment.
    pub fn at(at: i64, zone: &dyn Zone) -> Self {
        Self::numbered(at.saturating_add(i64::from(zone.offset_at(at)) * 1_000).div_euclid(DAY_MS))
    }

    /// Its first moment in `zone`, which is not midnight where daylight time skips that.
    pub fn start(self, zone: &dyn Zone) -> i64 {
        let earliest = self.number() * DAY_MS - FURTHEST_AHEAD_MS;
        let mut moments = (earliest..earliest + 2 * DAY_MS).step_by(QUARTER_HOUR_MS as usize);
        moments.find(|&at| Self::at(at, zone) >= self).unwrap_or(earliest + 2 * DAY_MS)
    }

    /// So many days later, or earlier.
    pub fn plus(self, days: i64) -> Self {
        Self::numbered(self.number() + days)
    }

    /// The Monday of its week.
    pub fn first_of_week(self) -> Self {
        self.plus(-i64::from(self.0.weekday().number_days_from_monday()))
    }

    /// The first day of its month.
    pub fn first_of_month(self) -> Self {
        self.plus(1 - i64::from(self.0.day()))
    }

    /// The last day of its month.
    pub fn last_of_month(self) -> Self {
        self.first_of_month().plus(self.days_in_month() - 1)
    }

    /// The same day so many months earlier, or that month's last.
    pub(super) fn months_earlier(self, months: u32) -> Self {
        let first = (0..months).fold(self.first_of_month(), |first, _| first.plus(-1).first_of_month());
        first.plus(i64::from(self.0.day()) - 1).min(first.last_of_month())
    }

    /// How many months its month is after that of `earlier`.
    pub(crate) fn months_after(self, earlier: Self) -> u32 {
        let place = |day: Self| 12 * day.year() + i32::from(day.month());
        (place(self) - place(earlier)).max(0) as u32
    }

    /// The Monday of a year's week by ISO 8601; none if the year has no such week.
    pub(super) fn of_iso_week(year: i32, week: u8) -> Option<Self> {
        Date::from_iso_week_date(year, week, time::Weekday::Monday).ok().map(Self)
    }

    pub(super) fn year(self) -> i32 {
        self.0.year()
    }

    /// From 1.
    pub(super) fn month(self) -> u8 {
        self.0.month().into()
    }

    pub(super) fn days_in_month(self) -> i64 {
        self.0.month().length(self.year()).into()
    }

    /// Days since 1970-01-01.
    pub(crate) fn number(self) -> i64 {
        i64::from(self.0.to_julian_day()) - JULIAN_EPOCH
    }

    fn numbered(number: i64) -> Self {
        let date = (number + JULIAN_EPOCH).try_into().ok().and_then(|day| Date::from_julian_day(day).ok());
        Self(date.unwrap_or(if number < 0 { Date::MIN } else { Date::MAX }))
    }
}

impl fmt::Display for Day {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:04}-{:02}-{:02}", self.year(), self.month(), self.0.day())
    }
}

impl Serialize for Day {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_string())
    }
}
