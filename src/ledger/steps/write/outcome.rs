//! A step's outcome, as people type it.

use super::refuse;
use crate::Result;

/// The protocol's word for an outcome, given that word or an everyday one such as `fail`, in any letter case.
pub fn outcome_named(typed: &str) -> Result<&'static str> {
    match typed.trim().to_ascii_lowercase().as_str() {
        "pass" | "passed" | "ok" => Ok("PASS"),
        "fixed" => Ok("FIXED"),
        "unresolved" | "fail" | "failed" => Ok("UNRESOLVED"),
        "n/a" | "na" | "skip" | "skipped" => Ok("N/A"),
        _ => refuse(
            "an outcome is PASS, FIXED (it failed, and you mended it), UNRESOLVED or FAIL (it still fails), \
             or N/A (it did not apply); give one as --outcome",
        ),
    }
}
