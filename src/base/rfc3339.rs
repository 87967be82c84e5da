//! Moments as transcripts and reports write them.

use time::UtcDateTime;
use time::format_description::well_known::Rfc3339;

/// The Unix milliseconds that `text` names.
pub(crate) fn parse(text: &str) -> Option<i64> {
    let Ok(moment) = time::OffsetDateTime::parse(text, &Rfc3339) else {
        // `date +%z` writes the offset with no colon.
        let (start, minutes) = text.split_at_checked(text.len().checked_sub(2)?)?;
        let lacks_colon = matches!(start.as_bytes(), [.., b'+' | b'-', _, b'0'..=b'9']);
        return lacks_colon.then(|| parse(&format!("{start}:{minutes}")))?;
    };
    Some(moment.unix_timestamp() * 1_000 + i64::from(moment.millisecond()))
}

/// Unix milliseconds as a time in UTC. One that no calendar holds reads as the epoch.
pub(crate) fn format(at: i64) -> String {
    let moment = UtcDateTime::from_unix_timestamp(at.div_euclid(1_000)).unwrap_or(UtcDateTime::UNIX_EPOCH);
    let ((year, month, day), (hour, minute, second)) = (moment.to_calendar_date(), moment.as_hms());
    let (month, milli) = (u8::from(month), at.rem_euclid(1_000));
    format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{milli:03}Z")
}
