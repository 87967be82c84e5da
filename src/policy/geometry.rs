//! The economic order quantity for rent against restart, as pure functions.
//! `docs/reference/model.md` explains each quantity.

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The bill premium at which the lamp turns amber.
pub const AMBER_PREMIUM: f64 = 0.10;
/// The bill premium at which the lamp turns red.
pub const RED_PREMIUM: f64 = 0.25;
/// The least growth per call that the model assumes, in tokens.
pub const MIN_GROWTH: f64 = 100.0;
/// The measurements that the formulas take without overflow.
const MEASURABLE: std::ops::RangeInclusive<f64> = 1e-6..=1e15;
/// A drawn curve has this many steps.
const CURVE_STEPS: u32 = 200;
/// How far a drawn curve runs past the last context of interest.
const CURVE_MARGIN: f64 = 1.15;

/// How far a session is from its cheapest length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Lamp {
    /// No reading, or too early for one to matter.
    White,
    /// Near the sweet spot.
    Green,
    /// Past it by a premium of 10% or more.
    Amber,
    /// Past it by a premium of 25% or more.
    Red,
}

impl Lamp {
    /// Amber or red.
    pub fn is_deep_water(self) -> bool {
        self >= Self::Amber
    }

    /// The colour as a word.
    pub fn name(self) -> &'static str {
        match self {
            Self::White => "white",
            Self::Green => "green",
            Self::Amber => "amber",
            Self::Red => "red",
        }
    }
}

/// The four measurements that the geometry follows from. All are positive.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Position {
    /// The context, in tokens.
    #[serde(rename = "L")]
    pub context: f64,
    /// What a restart would have to write again, in tokens.
    #[serde(rename = "B_default")]
    pub baseline: f64,
    /// Mean growth per call, in tokens.
    #[serde(rename = "g")]
    pub growth: f64,
    /// The price of a cache write over that of a cache read.
    #[serde(rename = "cRatio")]
    pub c_ratio: f64,
}

/// Where a position lies on the cost curve.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Geometry {
    /// The context in baselines.
    pub x: f64,
    /// The growth, in baselines, after which a restart is cheapest.
    pub dhat: f64,
    /// The cheapest context to restart at, in baselines.
    pub x_sweet: f64,
    /// The position: 0 at the baseline, 1 at the sweet spot.
    pub u: f64,
    /// The penalty for restarting here rather than at the sweet spot; null at the baseline.
    pub pp: Option<f64>,
    /// The share of the bill that timing can move.
    pub mf: f64,
    /// The bill premium, `mf · pp`.
    pub bp: Option<f64>,
    /// Avoidable rent per call, in restarts.
    pub rent_rate: f64,
    /// The context, in baselines, at which one call's rent equals a restart.
    pub wall_p: f64,
    /// The lamp.
    pub lamp: Lamp,
}

/// The bill premium of restarting at each context. The four bounds are contexts, in tokens.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Curve {
    /// In ascending order, from a premium of 100% to past both `red` and the present context.
    pub points: Vec<CurvePoint>,
    /// Where the lamp turns green.
    pub early: f64,
    /// The sweet spot.
    pub sweet: f64,
    /// Where the lamp turns amber.
    pub amber: f64,
    /// Where the lamp turns red.
    pub red: f64,
}

/// One point of a curve.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct CurvePoint {
    /// The context, in tokens.
    #[serde(rename = "L")]
    pub context: f64,
    /// The bill premium of restarting there.
    pub bp: f64,
}

impl Position {
    /// Refuses measurements that the formulas cannot take, naming the first.
    pub fn checked(self) -> Result<Self> {
        let Self { context, baseline, growth, c_ratio } = self;
        let named = [("L", context), ("B_default", baseline), ("g", growth), ("cRatio", c_ratio)];
        match named.into_iter().find(|(_, value)| !MEASURABLE.contains(value)) {
            Some((name, value)) => Err(Error::Refused(format!(
                "{name}: expected a positive number from 1e-6 to 1e15, found {value}"
            ))),
            None => Ok(self),
        }
    }

    /// The cost curve that this position lies on.
    pub fn curve(&self) -> Curve {
        let Geometry { dhat, mf, .. } = self.geometry();
        let stride = self.baseline * dhat;
        let context_at = |u: f64| self.baseline + u * stride;
        let ((early, amber), (_, red)) = (u_at(AMBER_PREMIUM, mf), u_at(RED_PREMIUM, mf));
        let first = u_at(1.0, mf).0;
        let last = (context_at(red).max(self.context) * CURVE_MARGIN - self.baseline) / stride;
        // The curve bends hardest near the baseline, so the steps are even in the logarithm of u.
        let points = (0..=CURVE_STEPS)
            .map(|step| first * (last / first).powf(f64::from(step) / f64::from(CURVE_STEPS)))
            .map(|u| CurvePoint { context: context_at(u), bp: mf * positional_penalty(u) })
            .collect();
        let [early, sweet, amber, red] = [early, 1.0, amber, red].map(context_at);
        Curve { points, early, sweet, amber, red }
    }

    /// The position of a context that grew from its baseline over `calls` calls.
    pub fn after_calls(context: f64, baseline: f64, calls: f64, c_ratio: f64) -> Self {
        let mean = if calls > 0.0 { (context - baseline) / calls } else { 0.0 };
        Self { context, baseline, growth: mean.max(MIN_GROWTH), c_ratio }
    }

    /// Applies the formulas.
    pub fn geometry(&self) -> Geometry {
        let Self { context, baseline, growth, c_ratio } = *self;
        let x = context / baseline;
        let dhat = (2.0 * c_ratio * growth / baseline).sqrt();
        let u = (x - 1.0) / dhat;
        let pp = (u > 0.0).then(|| positional_penalty(u));
        let movable = (2.0 * c_ratio * baseline * growth).sqrt();
        let mf = movable / (movable + baseline + c_ratio * growth);
        let bp = pp.map(|pp| mf * pp);
        let lamp = match bp {
            Some(bp) if u >= 1.0 && bp >= RED_PREMIUM => Lamp::Red,
            Some(bp) if u >= 1.0 && bp >= AMBER_PREMIUM => Lamp::Amber,
            _ if u < u_at(AMBER_PREMIUM, mf).0 => Lamp::White,
            _ => Lamp::Green,
        };
        let rent_rate = (context - baseline) / (c_ratio * baseline);
        Geometry { x, dhat, x_sweet: 1.0 + dhat, u, pp, mf, bp, rent_rate, wall_p: 1.0 + c_ratio, lamp }
    }
}

impl Geometry {
    /// N: how many meter cycles in deep water pass between two reminders.
    pub fn backstop_interval(&self) -> u32 {
        u_at(AMBER_PREMIUM, self.mf).1.powi(2).round() as u32
    }
}

/// The penalty for restarting at position `u`, which must be positive.
pub fn positional_penalty(u: f64) -> f64 {
    (u - 1.0).powi(2) / (2.0 * u)
}

/// The two positions, left and right of the sweet spot, at which the bill premium equals `premium`.
pub fn u_at(premium: f64, mf: f64) -> (f64, f64) {
    let p = premium / mf;
    let reach = (p * p + 2.0 * p).sqrt();
    (1.0 + p - reach, 1.0 + p + reach)
}
