//! Numbers and dates as spreadsheets write them. What could mean two things gives none.

use jiff::civil::{Date, Time};
use jiff::tz::Offset;

use crate::base::rfc3339;

/// The number that spreadsheets give to 1970-01-01.
const SERIAL_EPOCH: f64 = 25_569.0;

/// A text without the apostrophe that the export puts before a formula's first character.
pub fn without_guard(cell: &[u8]) -> &[u8] {
    if let [b'\'', b'=' | b'+' | b'-' | b'@', ..] = cell { &cell[1..] } else { cell }
}

/// Whether it is a number such as `1.23E+45`.
pub fn has_exponent(cell: &[u8]) -> bool {
    memchr::memchr(b'+', cell).is_some()
        && cell.iter().all(|byte| byte.is_ascii_digit() || b".,Ee+".contains(byte))
}

/// Reads `40000`, `40,000`, `40 000` and `40000.00`.
pub fn count(text: &str) -> Option<i64> {
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    let is_zeros = |digits: &str| digits.len() != 3 && digits.bytes().all(|digit| digit == b'0');
    let whole =
        text.rsplit_once(['.', ',']).filter(|(_, end)| is_zeros(end)).map_or(text, |(whole, _)| whole);
    let groups = Vec::from_iter(whole.split([',', '.', ' ', '\u{a0}', '\u{202f}', '\'', '’']));
    let is_grouped = groups[0].len() <= 3
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    (groups.len() == 1 || is_grouped).then(|| groups.concat().parse().ok())?
}

/// Reads `0.2525`, `0,2525` and `2.525E-01`. An amount with a currency's sign has been rounded to cents.
pub fn dollars(text: &str) -> Option<f64> {
    text.parse().or_else(|_| text.replacen(',', ".", 1).parse()).ok()
}

#[derive(Clone, Copy, PartialEq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// Reads one file's dates.
pub struct Dates {
    order: DateOrder,
    /// Some date would have been another in the other order.
    pub order_mattered: bool,
}

impl Dates {
    pub fn new(order: DateOrder) -> Self {
        Self { order, order_mattered: false }
    }

    /// In Unix milliseconds. A time with no zone is in UTC, as the export wrote it, and a bare date is its start.
    pub fn moment(&mut self, text: &str) -> Option<i64> {
        if let Some(at) = Some(text).filter(|text| text.len() > 19).and_then(rfc3339::parse) {
            return Some(at);
        }
        let (date, time) = text.split_once(['T', ' ']).unwrap_or((text, ""));
        let Some(date) = self.date(date.trim_end_matches(',')) else {
            let serial = dollars(text).filter(|days| (SERIAL_EPOCH..1e5).contains(days))?;
            return Some(((serial - SERIAL_EPOCH) * 86_400_000.0).round() as i64);
        };
        let time = if time.is_empty() { Time::midnight() } else { time_of_day(time)? };
        Some(Offset::UTC.to_timestamp(date.to_datetime(time)).ok()?.as_millisecond())
    }

    fn date(&mut self, text: &str) -> Option<Date> {
        let mut parts = text.split(['-', '/', '.']);
        let (first, second, third) = (parts.next()?, parts.next()?, parts.next()?);
        let (year, month, day) = match self.order {
            _ if first.len() == 4 => (first, second, third),
            _ if text.contains('.') => (third, second, first),
            DateOrder::DayFirst => (third, second, first),
            DateOrder::MonthFirst => (third, first, second),
        };
        self.order_mattered |= first.len() != 4 && !text.contains('.') && first != second;
        let century = if year.len() == 2 { 2_000 } else { 0 };
        Date::new(century + year.parse::<i16>().ok()?, month.parse().ok()?, day.parse().ok()?).ok()
    }
}

/// Reads `9:30`, `09:30:05,250` and `9:30:05 PM`.
fn time_of_day(text: &str) -> Option<Time> {
    let text = text.trim().to_ascii_uppercase().replace(',', ".");
    let text = text.trim_end_matches("UTC").trim_end_matches('Z').trim_end_matches("+00").trim_end();
    let clock = text.trim_end_matches(['A', 'P', 'M']);
    let (hour, rest) = clock.trim_end().split_once(':')?;
    let (minute, second) = rest.split_once(':').unwrap_or((rest, "0"));
    let (hour, second): (i8, f64) = (hour.parse().ok()?, second.parse().ok()?);
    let hour = match &text[clock.len()..] {
        "" => hour,
        "AM" => hour % 12,
        "PM" => hour % 12 + 12,
        _ => return None,
    };
    let nanoseconds = ((second.fract() * 1e3).round() as i32).min(999) * 1_000_000;
    Time::new(hour, minute.parse().ok()?, second as i8, nanoseconds).ok()
}
