//! The meter adds up the rent that a restart would have avoided, in units of that restart's price, and wraps at each 1.
//! While the lamp is amber or red ("deep water"), its wraps time the alerts: the first is the gate, and each reminder
//! after it a backstop.

use serde::{Deserialize, Serialize};

use crate::policy::geometry::Geometry;
use crate::report::{AlertKind, Depth};

/// The gate waits for this many calls in deep water, so that one large result does not trip it.
const CALLS_BEFORE_GATE: u32 = 3;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Meter {
    /// The share of a restart that has been paid since the last wrap.
    pub progress: f64,
    /// How often it has wrapped.
    pub cycles: u64,
    previous_rate: Option<f64>,
    deep_calls: u32,
    wrapped_in_deep_water: bool,
    /// Wraps in deep water since the last alert; none before the gate.
    wraps: Option<u32>,
}

impl Meter {
    pub fn advance(&mut self, geometry: &Geometry) -> Option<AlertKind> {
        if let Some(previous) = self.previous_rate.replace(geometry.rent_rate) {
            self.progress += (previous + geometry.rent_rate) / 2.0;
        }
        let wraps = self.progress.floor();
        self.progress -= wraps;
        self.cycles = self.cycles.saturating_add(wraps as u64);
        if !geometry.lamp.is_deep_water() {
            (self.deep_calls, self.wrapped_in_deep_water) = (0, false);
            return None;
        }
        self.deep_calls += 1;
        self.wrapped_in_deep_water |= wraps > 0.0;
        let alert = match &mut self.wraps {
            None => (self.deep_calls >= CALLS_BEFORE_GATE && self.wrapped_in_deep_water)
                .then_some(AlertKind::Gate),
            Some(count) => {
                *count = count.saturating_add(wraps as u32);
                (*count >= geometry.backstop_interval()).then_some(AlertKind::Backstop)
            }
        };
        alert.inspect(|_| self.wraps = Some(0))
    }

    pub fn depth(&self, geometry: &Geometry) -> Option<Depth> {
        self.wraps.map(|wraps| Depth { wraps, interval: geometry.backstop_interval() })
    }
}
