//! Turns one window's readings, which come late, twice and out of order, into the rises between them.

use crate::record::QuotaReading;

const MINUTE: i64 = 60_000;
/// Reset times this close are one reset, since a provider works the time out anew for each reply.
const RESET_JITTER: i64 = 10 * MINUTE;
/// A fall is believed once this many readings have climbed from it, over `FALL_SPAN`, without reaching the peak.
const FALL_READINGS: usize = 3;
const FALL_SPAN: i64 = 30 * MINUTE;
/// How many periods back a reading may belong. It keeps the search short.
const REMEMBERED_PERIODS: usize = 32;

/// The use that was added after `from`, up to and including `to`.
#[derive(Clone, Copy)]
pub(super) struct Rise {
    pub from: i64,
    pub to: i64,
    pub points: f64,
}

/// A window from one reset to the next.
pub(super) struct QuotaCycle {
    /// The highest reading, which is the newest that is not stale.
    pub peak: QuotaReading,
    /// What was used already when the readings began.
    pub unseen: f64,
    pub rises: Vec<Rise>,
}

impl QuotaCycle {
    fn first_seen(reading: QuotaReading) -> Self {
        Self { peak: reading, unseen: reading.used_percent, rises: Vec::new() }
    }

    /// The period after one that was read. It started at nothing, unless it was under way by then.
    fn after(earlier: QuotaReading, reading: QuotaReading) -> Self {
        let start = start_of(&reading).unwrap_or(earlier.at);
        if start < earlier.at - RESET_JITTER {
            return Self::first_seen(reading);
        }
        let from = start.max(earlier.at);
        let mut period = Self::first_seen(QuotaReading { at: from, used_percent: 0.0, ..reading });
        period.climb(reading);
        period
    }

    fn climb(&mut self, reading: QuotaReading) {
        let points = reading.used_percent - self.peak.used_percent;
        self.rises.extend((points > 0.0).then_some(Rise { from: self.peak.at, to: reading.at, points }));
        self.peak = reading;
    }
}

/// When the reading's window began.
pub(super) fn start_of(reading: &QuotaReading) -> Option<i64> {
    Some(reading.resets_at?.saturating_sub(i64::from(reading.window_minutes) * MINUTE))
}

/// Whether two readings of a window are of one period.
pub(super) fn share_a_reset(one: &QuotaReading, other: &QuotaReading) -> bool {
    match one.resets_at.zip(other.resets_at) {
        Some((one, other)) => one.abs_diff(other) <= RESET_JITTER as u64,
        None => one.stands_at(other.at) && other.stands_at(one.at),
    }
}

/// The periods that `readings` show, which are of one window and in the order of time. The last is the one in force.
///
/// A session that sat idle, or ran a long tool, repeats what it was last told. Use only grows within a period,
/// so a reading that is no higher than its period's peak is such a repeat. Any other is news, also where its reset is
/// earlier than the one before, as after a change of plan or of sign-in.
pub(super) fn periods(readings: &[QuotaReading]) -> Vec<QuotaCycle> {
    let (mut periods, mut below_peak) = (Vec::<QuotaCycle>::new(), Vec::<QuotaReading>::new());
    for &reading in readings {
        let Some(latest) = periods.last().map(|period| period.peak) else {
            periods.push(QuotaCycle::first_seen(reading));
            continue;
        };
        if !reading.stands_at(reading.at) {
            continue;
        }
        let mut recent = periods.iter().enumerate().rev().take(REMEMBERED_PERIODS);
        match recent.find(|(_, period)| share_a_reset(&period.peak, &reading)) {
            None => periods.push(QuotaCycle::after(latest, reading)),
            Some((place, period)) if reading.used_percent > period.peak.used_percent => {
                let mut period = periods.remove(place);
                // The calls up to the latest reading were another period's.
                period.peak.at = latest.at;
                period.climb(reading);
                periods.push(period);
            }
            Some((place, _)) if place + 1 < periods.len() => continue,
            Some(_) if reading.used_percent < latest.used_percent => {
                periods.extend(real_fall(&mut below_peak, reading));
                continue;
            }
            Some(_) => {}
        }
        below_peak.clear();
    }
    periods
}

/// The period that begins with a real fall, as after a change of plan, once `reading` has shown it to be one.
fn real_fall(below_peak: &mut Vec<QuotaReading>, reading: QuotaReading) -> Option<QuotaCycle> {
    match below_peak.last().map(|last| reading.used_percent - last.used_percent) {
        Some(0.0) => return None,
        Some(..0.0) => below_peak.clear(),
        _ => {}
    }
    below_peak.push(reading);
    if below_peak.len() < FALL_READINGS || reading.at - below_peak[0].at < FALL_SPAN {
        return None;
    }
    let mut period = QuotaCycle::first_seen(below_peak[0]);
    below_peak.drain(..).skip(1).for_each(|reading| period.climb(reading));
    Some(period)
}
