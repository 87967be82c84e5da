//! The reading in words, the same on every surface.

use crate::geometry::Lamp;
use crate::report::{AlertKind, Reason, Status};
use crate::text;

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
        AlertKind::Gate => format!(
            "Past the sweet spot: avoidable rent has cost as much as {paid}. Restart at the next break."
        ),
        AlertKind::Backstop => format!(
            "Still carrying: avoidable rent has now cost as much as {paid}. Restart at the next break."
        ),
    })
}
