//! The one clock, which a test can move.

use std::sync::LazyLock;
use std::time::{SystemTime, UNIX_EPOCH};

/// In milliseconds. It is an offset and no fixed time, so that whatever waits for a time still ends.
static OFFSET: LazyLock<i64> = LazyLock::new(|| {
    std::env::var("CARRYCOST_CLOCK_OFFSET_MS").ok().and_then(|offset| offset.parse().ok()).unwrap_or(0)
});

/// The time, in Unix milliseconds.
pub fn now() -> i64 {
    (nanoseconds_of(SystemTime::now()) / 1_000_000) as i64
}

/// The time, for writing as a date.
pub fn timestamp() -> jiff::Timestamp {
    jiff::Timestamp::from_nanosecond(nanoseconds_of(SystemTime::now()).into()).unwrap_or_default()
}

/// A time that the system gave, such as a file's, in nanoseconds since the epoch on this clock.
pub fn nanoseconds_of(time: SystemTime) -> u64 {
    let since_epoch = time.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos() as u64;
    since_epoch.saturating_add_signed(OFFSET.saturating_mul(1_000_000))
}
