//! `--fail-over`.

use std::process::ExitCode;

use crate::native::cli::output;
use crate::present::spend_limit;
use crate::query::{Standing, UsageReport};

/// 1 is any failure, and 2 a mistake in the arguments.
const OVER_OR_UNKNOWN: u8 = 3;

/// How a report stands to the limit.
pub struct Verdict {
    pub words: String,
    is_within: bool,
}

impl Verdict {
    pub fn on(report: &UsageReport, limit: f64) -> Self {
        let standing = report.standing(limit);
        Self { words: spend_limit::verdict(standing, limit), is_within: standing == Standing::Within }
    }

    pub fn unknown(limit: f64, why: &str) -> Self {
        Self { words: spend_limit::unknown(limit, why), is_within: false }
    }

    /// Says it on standard error, so that it reaches a job's log wherever the report went.
    pub fn tell(&self) -> ExitCode {
        output::warn(&self.words);
        if self.is_within { ExitCode::SUCCESS } else { ExitCode::from(OVER_OR_UNKNOWN) }
    }
}

pub fn dollars(typed: &str) -> Result<f64, String> {
    let number = typed.trim().trim_matches('$').trim().parse().ok();
    number
        .filter(|dollars| (0.0..=1e9).contains(dollars))
        .ok_or_else(|| "expected US dollars with no comma, such as 5 or 0.50".to_owned())
}
