//! What the reading would be with other files carried over, or other prices.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Buckets, Status};
use crate::geometry::{Geometry, Position};
use crate::settings::Ratio;

/// Changes to try on a reading.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(
    default,
    deny_unknown_fields,
    rename_all = "camelCase",
    expecting = "an object with `files` or `cRatio`"
)]
pub struct Selection {
    /// Whether a restart would read each file again, by its `path`. Files left out stay as they are.
    pub files: BTreeMap<String, bool>,
    /// Another write price over read price.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number | null"))]
    pub c_ratio: Option<Ratio>,
}

/// A position together with its geometry.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Preview {
    /// The measurements.
    #[serde(flatten)]
    pub position: Position,
    /// What follows from them.
    #[serde(flatten)]
    pub geometry: Geometry,
}

impl From<Position> for Preview {
    fn from(position: Position) -> Self {
        Self { position, geometry: position.geometry() }
    }
}

/// The position under `selection`; none while the status is not reliable.
pub fn preview(status: &Status, buckets: &Buckets, selection: &Selection) -> Option<Position> {
    let context = status.context?;
    let chosen =
        buckets.files.iter().filter(|file| *selection.files.get(&file.path).unwrap_or(&file.included));
    let baseline = chosen.fold(status.floor?, |sum, file| sum.saturating_add(file.tokens)).min(context);
    let c_ratio = selection.c_ratio.map(|ratio| ratio.0).or(status.c_ratio)?;
    Some(Position::after_calls(context as f64, baseline as f64, status.calls_after_first?, c_ratio))
}
