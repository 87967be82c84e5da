//! A step's row.

use serde::Deserialize;

use super::super::check::fault_at;
use super::super::{StepKind, Violation, estimate, share};
use super::draft::{Draft, Part};
use super::findings::{self, WRITE_MODE};
use super::{issues, outcome_named, refuse, required};
use crate::Result;

const TOKENS_PER_TOOL_CALL: u64 = 100;

/// A step that has resolved.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct ResolvedStep {
    /// The step's label.
    pub name: String,
    /// `PASS`, `FIXED`, `UNRESOLVED` or `N/A`, in any case. `FAIL` means `UNRESOLVED`.
    pub outcome: String,
    /// How often it ran; 2 when fixed, else 1.
    pub attempts: Option<u32>,
    /// The fix applied.
    pub fix: Option<String>,
    /// What was noticed.
    pub finding: Option<String>,
    /// What the estimate rests on.
    pub basis: Option<String>,
    /// The paths that it changed.
    pub changed: Vec<String>,
    /// The step's material. With none, its tokens are unknown.
    pub sizes: Sizes,
    /// The time it took.
    pub elapsed_ms: Option<u64>,
    /// The row is a chained leg's own.
    pub chained: bool,
    /// The row is written after the fact.
    pub batch: bool,
    /// The row replaces the one with its label.
    pub update: bool,
}

/// A step's material, in characters. Each piece is estimated by itself.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct Sizes {
    /// What the step newly read or wrote.
    pub fresh: Vec<u64>,
    /// What the step reused.
    pub cached: Vec<u64>,
    /// The step's tool calls that gave output.
    pub tool_calls: u32,
}

impl Sizes {
    /// Fresh and cached tokens, and their basis.
    fn estimated(&self) -> Option<(u64, u64, String)> {
        let tokens =
            |pieces: &[u64]| pieces.iter().map(|&piece| estimate(piece)).fold(0, u64::saturating_add);
        let characters = |pieces: &[u64]| pieces.iter().copied().fold(0, u64::saturating_add);
        let (fresh, cached, calls) = (&self.fresh, &self.cached, u64::from(self.tool_calls));
        (!fresh.is_empty() || !cached.is_empty()).then(|| {
            let basis = format!(
                "{} new and {} reused characters, {}",
                characters(fresh),
                characters(cached),
                crate::base::text::counted(calls, "tool call")
            );
            (tokens(fresh).saturating_add(calls * TOKENS_PER_TOOL_CALL), tokens(cached), basis)
        })
    }
}

fn optional<'a>(text: &'a Option<String>, what: &str) -> Result<Option<&'a str>> {
    text.as_deref().filter(|text| !text.trim().is_empty()).map(|text| required(text, what)).transpose()
}

/// A rule's message speaks of the report, so this adds the flag that mends it.
fn with_remedy(fault: &Violation) -> String {
    let remedy = match fault.code.as_str() {
        "missing_fix" => "; add --fix TEXT",
        "invalid_attempts" => "; correct --attempts, or leave it out",
        "retry_budget" => {
            "; record it as UNRESOLVED, or raise max_retry at the top of the live file. \
             A run that may fix things begins with: start --fix"
        }
        "invalid_tokens" => "; check the sizes given",
        _ => "",
    };
    format!("{}{remedy}", fault.message)
}

/// Adds the step's row, unless the row would break a rule.
pub fn add_step(text: &str, step: &ResolvedStep) -> Result<String> {
    let name = required(&step.name, "step's name")?;
    let label = if step.chained { format!("chained:{name}") } else { name.to_owned() };
    let outcome = outcome_named(&step.outcome)?;
    let usual_attempts = match outcome {
        "FIXED" => 2,
        "N/A" => 0,
        _ => 1,
    };
    if step.batch && step.attempts.is_none() && outcome != "N/A" {
        return refuse("a row written after the fact must say how often the step ran; add --attempts N");
    }
    let mut draft = Draft::new(text);
    let replaced = draft.row(&label).map(|index| draft.report.rows[index].clone());
    if replaced.is_some() && !step.update {
        return refuse(&format!(
            "{label} has a row already; give another name, or add --update to replace that row"
        ));
    }

    let dash = || "—".to_owned();
    let (fresh, cached, percent, own_basis) = match step.sizes.estimated() {
        Some((fresh, cached, basis)) => {
            (format!("~{fresh}"), format!("~{cached}"), share(fresh, cached), basis)
        }
        None if outcome == "N/A" => (dash(), dash(), None, "not run".to_owned()),
        None => {
            let basis = if step.chained {
                "chained-leg usage not observable from driver"
            } else {
                "usage not observed"
            };
            ("~unknown".to_owned(), "~unknown".to_owned(), None, basis.to_owned())
        }
    };
    let mut basis =
        optional(&step.basis, "basis")?.map_or(String::new(), |given| format!("{given}; ")) + &own_basis;
    if !step.changed.is_empty() {
        basis += &format!("; changed {}", step.changed.join(", "));
    }
    let cells = [
        label.as_str(),
        &step.attempts.unwrap_or(usual_attempts).to_string(),
        outcome,
        optional(&step.fix, "fix")?.unwrap_or("—"),
        optional(&step.finding, "finding")?.unwrap_or("—"),
        &fresh,
        &cached,
        &percent.map_or_else(dash, |percent| format!("{percent}%")),
        &basis,
        &step.elapsed_ms.map_or_else(dash, |ms| format!("{}.{}s", ms / 1_000, ms % 1_000 / 100)),
    ];
    let Some(line) = draft.set_row(cells) else {
        return refuse("the ledger's table is gone; put its header back");
    };
    if draft.report.rows.iter().all(|row| row.line != line || row.kind == StepKind::Drift) {
        return refuse("that name is not a step's, as finalize records drift by itself; give another name");
    }
    if let Some(fault) = fault_at(&draft.text(), line) {
        return refuse(&with_remedy(&fault));
    }
    if let Some(replaced) = &replaced {
        issues::withdraw(&mut draft, replaced);
        findings::withdraw(&mut draft, replaced);
    }
    if step.batch {
        draft.set(Part::Section(2), WRITE_MODE, "batch-finalize");
    }
    draft.finish()
}
