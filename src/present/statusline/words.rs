//! The reading in words, the same on every surface.

use super::LiveFacts;
use crate::base::text;
use crate::policy::Verdict;
use crate::policy::geometry::Lamp;
use crate::pricing::canonical_id;
use crate::report::{AlertKind, Reason, Status};

/// The lamp as a picture.
pub fn emoji(lamp: Lamp) -> &'static str {
    match lamp {
        Lamp::White => "⚪",
        Lamp::Green => "🟢",
        Lamp::Amber => "🟡",
        Lamp::Red => "🔴",
    }
}

/// What the lamp means.
pub fn headline(status: &Status) -> String {
    let premium = text::percent(status.bp.unwrap_or_default());
    match (status.lamp, status.reason) {
        (Lamp::White, Some(Reason::LowPressure)) => "Light context".to_owned(),
        (Lamp::White, _) => "No call to measure yet".to_owned(),
        (Lamp::Green, _) => "Near the cheapest length".to_owned(),
        (Lamp::Amber | Lamp::Red, _) => format!("Paying {premium}% over the cheapest length"),
    }
}

/// The alert on show, if there is one.
pub fn alert(status: &Status) -> Option<String> {
    let paid = text::counted(status.bill_cycles, "restart");
    Some(match status.alert?.kind {
        AlertKind::Gate => format!("Past the sweet spot, by the price of {paid}."),
        AlertKind::Backstop => format!("Still past the sweet spot, by the price of {paid}."),
    })
}

/// The state of the prompt cache.
#[derive(Clone, Copy)]
pub struct Cache {
    /// 0 once it is cold.
    pub seconds_left: u64,
    /// Counted from the last call, because the client gave no expiry.
    pub is_estimate: bool,
    /// It would have expired sooner without the autopilot's pings.
    pub is_kept_warm: bool,
}

impl Cache {
    /// None when the time or the cache's lifetime is unknown, or when there is no cache.
    pub fn of(status: &Status, live: &LiveFacts) -> Option<Self> {
        let now = live.now.filter(|_| !live.has_no_cache)?;
        // The client goes on calling its cache warm after a switch.
        if status.cache_voided || has_switched(status, live) {
            return Some(Self { seconds_left: 0, is_estimate: true, is_kept_warm: false });
        }
        let expiry = live.cache_expires_at.or_else(|| status.advice.away.as_ref()?.expires_at)?;
        let kept = live.kept_warm_until.filter(|&kept| kept >= expiry);
        let seconds_left = kept.unwrap_or(expiry).saturating_sub(now).max(0) as u64 / 1_000;
        Some(Self {
            seconds_left,
            is_estimate: live.cache_expires_at.is_none(),
            is_kept_warm: kept.is_some(),
        })
    }

    /// Such as `cache warm 12m` or `cache cold (est.)`.
    pub fn in_words(self) -> String {
        let label = if self.is_estimate { " (est.)" } else { "" };
        match self.seconds_left {
            0 => format!("cache cold{label}"),
            left if self.is_kept_warm => format!("cache kept warm {}{label}", text::duration(left)),
            left => format!("cache warm {}{label}", text::duration(left)),
        }
    }
}

/// Whether the user has chosen another model or effort since the latest call.
fn has_switched(status: &Status, live: &LiveFacts) -> bool {
    // A proxy answers under a name of its own, and an alias has no version, so neither shows a switch.
    let answered = status.model.as_deref().filter(|model| model.contains("claude"));
    let chosen =
        live.model.as_deref().filter(|model| status.requested_model.is_some() || model.contains("claude"));
    let id = |model: &str| model.contains(|c: char| c.is_ascii_digit()).then(|| canonical_id(model));
    let models = status.requested_model.as_deref().or(answered).and_then(id).zip(chosen.and_then(id));
    models.is_some_and(|(cached, chosen)| cached != chosen)
        || status.effort.as_ref().zip(live.effort.as_ref()).is_some_and(|(cached, chosen)| cached != chosen)
}

/// The advice to restart, in one short sentence.
pub fn handoff(status: &Status) -> Option<String> {
    let handoff = status.advice.best_restart().filter(|_| status.advice.verdict == Verdict::HandOff)?;
    let payback = text::counted(handoff.payback_calls?, "call");
    Some(format!("{}: saves ~{}, pays back in {payback}.", status.advice.headline, handoff.saving_in_words()))
}
