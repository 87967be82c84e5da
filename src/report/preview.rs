//! What the reading would be with other files carried over, or other prices.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Buckets, Status};
use crate::policy::geometry::{Geometry, Position};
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

/// The part of a status that a preview rests on.
#[derive(Deserialize)]
pub(crate) struct Standing {
    #[serde(rename = "L")]
    context: Option<u64>,
    floor: Option<u64>,
    #[serde(rename = "n")]
    calls_after_first: Option<f64>,
    #[serde(rename = "cRatio")]
    c_ratio: Option<f64>,
    reliable: bool,
}

impl Standing {
    /// `files` gives each file's path, tokens and whether it is included now.
    pub(crate) fn under<'a>(
        &self,
        selection: &Selection,
        files: impl Iterator<Item = (&'a str, u64, bool)>,
    ) -> Option<Position> {
        let context = self.context.filter(|_| self.reliable)?;
        let chosen = files.filter(|(path, _, included)| *selection.files.get(*path).unwrap_or(included));
        let baseline =
            chosen.fold(self.floor?, |sum, (_, tokens, _)| sum.saturating_add(tokens)).min(context);
        let c_ratio = selection.c_ratio.map(|ratio| ratio.0).or(self.c_ratio)?;
        Some(Position::after_calls(context as f64, baseline as f64, self.calls_after_first?, c_ratio))
    }
}

/// The position under `selection`; none while the status is not reliable.
pub fn preview(status: &Status, buckets: &Buckets, selection: &Selection) -> Option<Position> {
    let Status { context, floor, calls_after_first, c_ratio, reliable, .. } = *status;
    let files = buckets.files.iter().map(|file| (file.path.as_str(), file.tokens, file.included));
    Standing { context, floor, calls_after_first, c_ratio, reliable }.under(selection, files)
}
