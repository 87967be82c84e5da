//! How much of a subscriber's quota is used.

use serde::{Deserialize, Serialize};

/// One quota window at one moment. Times are Unix milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct QuotaReading {
    /// When the window was read.
    pub at: i64,
    /// The window's length: 300 for five hours.
    pub window_minutes: u32,
    /// How much of it is used, from 0 to 100.
    pub used_percent: f64,
    /// When the window starts afresh.
    pub resets_at: Option<i64>,
}

/// What is known of whose plan a session runs on. No credential is read for it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct QuotaAccount {
    /// A hash of the ids of the user and the workspace, where the transcript has those.
    pub login: Option<u32>,
    /// The agent's folder that holds the session, since each has its own sign-in.
    pub folder: Option<String>,
}

impl QuotaAccount {
    /// The account of a session of which nothing is known.
    pub const UNKNOWN: &Self = &Self { login: None, folder: None };
}

impl QuotaReading {
    /// The length of the five-hour window.
    pub const FIVE_HOURS: u32 = 300;
    /// The length of the weekly window.
    pub const WEEK: u32 = 7 * 24 * 60;

    /// A reading as the clients give it, with the reset in Unix seconds. None if the share cannot be believed.
    pub fn new(at: i64, window_minutes: u32, used_percent: f64, resets_at: Option<f64>) -> Option<Self> {
        let resets_at = resets_at.filter(|seconds| (0.0..1e11).contains(seconds));
        let resets_at = resets_at.map(|seconds| (seconds * 1e3) as i64);
        (0.0..=1_000.0).contains(&used_percent).then_some(Self {
            at,
            window_minutes,
            used_percent,
            resets_at,
        })
    }

    /// Whether two sets of readings differ in nothing but when they were read.
    pub(crate) fn say_the_same(some: &[Self], others: &[Self]) -> bool {
        // A number may come back from JSON a last digit off.
        let figures =
            |reading: &Self| (reading.window_minutes, reading.used_percent as f32, reading.resets_at);
        some.iter().map(figures).eq(others.iter().map(figures))
    }

    /// Whether the window has not been reset by `now`.
    pub fn stands_at(&self, now: i64) -> bool {
        now < self.resets_at.unwrap_or(self.at + i64::from(self.window_minutes) * 60_000)
    }
}
