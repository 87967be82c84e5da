//! A subscriber's quota in words, and money as a share of it.

use crate::base::text::{dollars, duration};
use crate::policy::Verdict;
use crate::query::quota::QuotaWindow;
use crate::report::Status;

/// How a window is split among sessions.
pub const METHOD: &str = "The split is an estimate: each rise is shared among this machine's calls since
the reading before, by their list cost.";

/// What a window is called: `5-hour`, `weekly`, `2-day`.
pub fn window_name(minutes: u32) -> String {
    match minutes {
        10_080 => "weekly".to_owned(),
        _ if minutes.is_multiple_of(1_440) => format!("{}-day", minutes / 1_440),
        _ if minutes.is_multiple_of(60) => format!("{}-hour", minutes / 60),
        _ => format!("{minutes}-minute"),
    }
}

/// Points of a window, with a decimal only where they are few: `42%`, `3.5%`, `<0.1%`.
pub fn points(percent: f64) -> String {
    match percent {
        0.0 => "0%".to_owned(),
        ..0.05 => "<0.1%".to_owned(),
        ..9.95 => format!("{}%", (percent * 10.0).round() / 10.0),
        // A window is not called full before it is.
        99.0..100.0 => "99%".to_owned(),
        _ => format!("{percent:.0}%"),
    }
}

/// Whose window it is and how full: `Codex, 5-hour window: 42% used`.
pub fn headline(window: &QuotaWindow) -> String {
    let (name, used) = (window_name(window.window_minutes), points(window.used_percent));
    let state =
        if window.has_reset { format!("reset, after reaching {used}") } else { format!("{used} used") };
    let account = window.account.as_ref().map_or(String::new(), |account| format!(" ({account})"));
    format!("{}{account}, {name} window: {state}", window.agent.name())
}

/// When the window resets and whether it will last, in a sentence or two. `clock` writes a moment in the user's zone.
pub fn outlook(window: &QuotaWindow, now: i64, clock: &dyn Fn(i64) -> String) -> String {
    let between = |early: i64, late: i64| span(late.saturating_sub(early).max(0) as u64 / 1_000);
    let read = format!("Read {} ago", between(window.read_at, now));
    let reset = match window.resets_at {
        _ if window.has_reset => return format!("{read}. The next call gives a new reading."),
        None => return format!("{read}, with no reset time."),
        Some(reset) => reset,
    };
    let pace = match window.pace.map(|pace| (pace.full_at, pace.percent_at_reset)) {
        _ if window.used_percent >= 100.0 => "It is full until then.".to_owned(),
        None => "It is too early to tell the pace.".to_owned(),
        Some((None, at_reset)) => format!("At this pace it lasts, and ends at about {}.", points(at_reset)),
        Some((Some(full), _)) => {
            format!("At this pace it is full {} before that ({}).", between(full, reset), clock(full))
        }
    };
    format!("{read}. It resets in {} ({}).\n{pace}", between(now, reset), clock(reset))
}

/// What a point of the window is worth at `prices`; none until that is known.
pub fn worth(window: &QuotaWindow, prices: &str) -> Option<String> {
    window.percent_per_dollar.map(|rate| format!("1% of it is about {} at {prices}.", dollars(1.0 / rate)))
}

/// The parts of the window that no session accounts for, each with its points.
pub fn unaccounted(window: &QuotaWindow) -> impl Iterator<Item = (&'static str, f64)> {
    let parts = [
        ("elsewhere (no call here)", window.elsewhere_percent),
        ("before the first reading", window.before_readings_percent),
    ];
    parts.into_iter().filter(|(_, used)| *used > 0.0)
}

/// A span with its hours, which matter to someone who waits for a reset: `2d 22h`.
fn span(seconds: u64) -> String {
    match seconds % 86_400 / 3_600 {
        hours @ 1.. if seconds >= 86_400 => format!("{} {hours}h", duration(seconds)),
        _ => duration(seconds),
    }
}

/// A list cost as part of the five-hour window: `about 4% of your 5-hour window`.
pub fn share(cost: f64, percent_per_dollar: f64) -> String {
    match cost * percent_per_dollar {
        ..0.5 => "under 1% of your 5-hour window".to_owned(),
        percent @ ..150.0 => format!("about {}% of your 5-hour window", percent.round()),
        percent => format!("about {:.1} times your 5-hour window", percent / 100.0),
    }
}

/// What the advised restart takes from the window and gives back; none while no restart is advised.
pub fn restart(status: &Status, percent_per_dollar: f64) -> Option<String> {
    let option = status.advice.best_restart().filter(|_| status.advice.verdict == Verdict::HandOff)?;
    let saving = share(option.saving_per_call? * 20.0, percent_per_dollar);
    Some(format!("Every 20 calls then save {saving}."))
}

/// What waiting has taken from the window, once the signal speaks of a loss.
pub fn loss(status: &Status, percent_per_dollar: f64) -> Option<String> {
    let loss = status.advice.loss_in_words().and(status.advice.overstay?.loss)?;
    Some(format!("That is {}.", share(loss, percent_per_dollar)))
}

/// What resuming with a cold cache takes from the window.
pub fn resume(status: &Status, percent_per_dollar: f64) -> Option<String> {
    let cost = status.advice.away.as_ref()?.resume_cost?;
    Some(format!("Resuming cold takes {}.", share(cost, percent_per_dollar)))
}
