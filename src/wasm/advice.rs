//! Advice and the backtest.

use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::checked;
use super::convert::{record_from_js, report_from_js, to_js};
use crate::Settings;
use crate::policy::{Basis, Habits, Overstay, Tuning, Verdict};
use crate::pricing::Rates;
use crate::replay::{self, Options, RecordedHistory};
use crate::report::{Advice, Grounds};

/// The part of a status that advice rests on.
#[derive(Deserialize)]
struct Advised {
    rates: Option<Rates>,
    advice: Earlier,
}

#[derive(Deserialize)]
struct Earlier {
    verdict: Verdict,
    habits: Habits,
    tuning: Tuning,
    #[serde(default)]
    basis: Basis,
    overstay: Option<Overstay>,
    away: Option<Expiry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Expiry {
    expires_at: Option<i64>,
}

fn options(tuning: Option<JsValue>) -> Result<Options, JsError> {
    let tuning: Option<Tuning> = tuning.map(|tuning| record_from_js("tuning", &tuning)).transpose()?;
    let usual = Options::under(&Settings::default());
    Ok(Options { tuning: tuning.unwrap_or(usual.tuning), ..usual })
}

/// The advice if the session stood at another position, such as one from `preview`.
#[wasm_bindgen(js_name = adviseAt, unchecked_return_type = "Advice")]
pub fn advise_at(
    #[wasm_bindgen(unchecked_param_type = "Status")] status: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "Position")] position: &JsValue,
) -> Result<JsValue, JsError> {
    let Advised { rates, advice: Earlier { verdict, habits, tuning, basis, overstay, away } } =
        report_from_js("status", status)?;
    let expires_at = away.and_then(|away| away.expires_at);
    to_js(&Advice::at(
        checked(position)?,
        Grounds { verdict, habits, tuning, basis, overstay },
        rates,
        expires_at,
    ))
}

/// What each restart policy would have cost on these sessions, in a simulation that holds the work constant.
/// `tuning` is that of a status's advice.
#[wasm_bindgen(unchecked_return_type = "Backtest")]
pub fn backtest(
    #[wasm_bindgen(unchecked_param_type = "History[]")] histories: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Tuning")] tuning: Option<JsValue>,
) -> Result<JsValue, JsError> {
    let conversations = RecordedHistory::conversations(report_from_js("history", histories)?);
    to_js(&replay::backtest(&conversations, options(tuning)?))
}

/// The context that each call would have had under the advice; null in a segment with an unknown price.
#[wasm_bindgen(js_name = advisedContexts, unchecked_return_type = "(number | null)[]")]
pub fn advised_contexts(
    #[wasm_bindgen(unchecked_param_type = "History")] history: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Tuning")] tuning: Option<JsValue>,
) -> Result<JsValue, JsError> {
    let conversations = RecordedHistory::conversations(vec![report_from_js("history", history)?]);
    to_js(&replay::advised_contexts(&conversations[0], options(tuning)?))
}
