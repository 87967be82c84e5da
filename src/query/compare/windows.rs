//! Which two stretches of time are compared.

use std::ops::Range;

use crate::query::{Day, Period, Zone};

const DAY_MS: i64 = 86_400_000;

/// Some days, and those of their moments that count.
pub(super) struct Window {
    pub since: Day,
    pub until: Day,
    pub span: Range<i64>,
}

pub(super) struct Windows {
    pub earlier: Window,
    pub later: Window,
    pub is_running: bool,
}

impl Windows {
    /// None if the period has no first day, or has not begun.
    pub fn of(period: &Period, zone: &dyn Zone, now: i64) -> Option<Self> {
        let today = Day::at(now, zone);
        let since = period.since.filter(|since| *since <= today)?;
        let end = period.named_end().unwrap_or(today);
        // The last 30 days are no month, also on the day when they happen to fill one.
        let is_months =
            period.named_end().is_some() && since == since.first_of_month() && end == end.last_of_month();
        let first = match is_months {
            true => since.months_earlier(end.months_after(since) + 1),
            false => since.plus(since.number() - end.number() - 1),
        };
        let span = first.start(zone)..since.start(zone);
        let mut earlier = Window { since: first, until: since.plus(-1), span };
        let is_running = end >= today;
        if is_running {
            let days = since.number() - first.number();
            // The same time on the clock, also across a change to or from daylight time.
            let then = now - days * DAY_MS;
            let then = then + i64::from(zone.offset_at(now) - zone.offset_at(then)) * 1_000;
            earlier.span.end = earlier.span.end.min(then + 1);
            earlier.until = earlier.until.min(today.plus(-days));
        }
        let later = Window { since, until: end.min(today), span: period.span(zone) };
        Some(Self { earlier, later, is_running })
    }
}
