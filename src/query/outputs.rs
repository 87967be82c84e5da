//! What the saved outputs behind a report could not tell.

use serde::Serialize;

use crate::agents::SavedRun;
use crate::pricing::Prices;
use crate::record::{Call, Usage};

/// The sessions that were given as saved outputs. All but the first two counts are of those in `alone`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SavedOutputs {
    /// Those whose transcript was found, and counts in the output's place.
    pub with_transcript: u64,
    /// Those of which there is only the output.
    pub alone: u64,
    /// They have sums by model, each of which counts as one call.
    pub summed: u64,
    /// They have no time.
    pub undated: u64,
    /// They name no model.
    pub without_model: u64,
    /// They end before all their usage is told, or never tell it.
    pub cut: u64,
    /// They leave out subagents that ran.
    pub without_subagents: u64,
    /// They have a sum in which a prompt may have been long enough for a higher price.
    pub without_prompt_sizes: u64,
    /// The US dollars that outputs show beyond their transcripts, which are not in the total.
    pub unrecorded_cost: f64,
}

impl SavedOutputs {
    /// Takes in a run whose transcript counts, and comes to `recorded` dollars.
    pub fn add_with_transcript(&mut self, run: &SavedRun, recorded: f64, prices: &mut Prices) {
        let told: f64 = run.calls.iter().filter_map(|call| prices.cost(call)).sum();
        self.with_transcript += 1;
        // Less than a tenth of a cent is rounding.
        if told - recorded >= 0.001 {
            self.unrecorded_cost += told - recorded;
        }
    }

    /// Takes in a run whose own calls count.
    pub fn add_alone(&mut self, run: &SavedRun, prices: &mut Prices) {
        let any = |is_so: &mut dyn FnMut(&Call) -> bool| u64::from(run.calls.iter().any(is_so));
        self.alone += 1;
        self.summed += u64::from(run.has_sums);
        self.undated += any(&mut |call| call.usage.at.is_none());
        self.without_model += any(&mut |call| *call.model == *SavedRun::UNNAMED_MODEL);
        self.cut += u64::from(run.is_cut);
        self.without_subagents += u64::from(run.hides_children);
        self.without_prompt_sizes += any(&mut |call| {
            let as_one_prompt = Usage { context: call.usage.tokens.prompt(), ..call.usage };
            call.usage.recorded_cost.is_none()
                && prices.cost(&Call { usage: as_one_prompt, ..call.clone() }) > prices.cost(call)
        });
    }

    /// Whether the runs may have cost more than is known.
    pub fn lower_the_total(&self) -> bool {
        self.cut + self.without_subagents + self.without_prompt_sizes > 0
    }
}
