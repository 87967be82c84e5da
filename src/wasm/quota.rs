//! The quota query.

use std::collections::BTreeMap;

use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::convert::{record_from_js, to_js};
use super::moment;
use crate::Settings;
use crate::agents::Agent;
use crate::pricing::Prices;
use crate::query::CallSet;
use crate::query::quota::{Observation, QuotaWindow, REACH, Spent, windows};
use crate::record::{QuotaAccount, QuotaReading};

/// What the transcripts that were read tell of quotas.
#[derive(Default)]
pub(super) struct QuotaReadings {
    readings: Vec<(Agent, QuotaAccount, Vec<QuotaReading>)>,
    /// By the id of the session that pays.
    accounts: BTreeMap<String, QuotaAccount>,
}

impl QuotaReadings {
    pub fn add(&mut self, agent: Agent, session: &str, account: QuotaAccount, readings: Vec<QuotaReading>) {
        // A child's file may tell less of the account than its parent's.
        let known = self.accounts.entry(session.to_owned()).or_default();
        *known = account.clone().max(known.clone());
        if !readings.is_empty() {
            self.readings.push((agent, account, readings));
        }
    }

    /// Every agent's windows, split among the sessions of `calls`. Those have no titles yet.
    pub fn windows(&self, calls: &CallSet, settings: &Settings, now: i64) -> Vec<QuotaWindow> {
        let (mut all, mut prices) = (Vec::new(), Prices::new(settings));
        for &agent in Agent::ALL {
            let own = self.readings.iter().filter(|(own, ..)| *own == agent);
            let observations = Vec::from_iter(own.flat_map(|(_, account, readings)| {
                readings.iter().map(move |&reading| Observation { reading, account, lists_plan: true })
            }));
            if observations.is_empty() {
                continue;
            }
            let (mut spent, mut recent) = (Vec::new(), Vec::new());
            for call in calls.calls().iter().filter(|call| call.agent == agent.key()) {
                let Some(at) = call.usage.at.filter(|at| (now - REACH..=now).contains(at)) else { continue };
                let account = self.accounts.get(&*call.session).unwrap_or(QuotaAccount::UNKNOWN);
                spent.push(Spent { at, session: &call.session, cost: prices.charge(call).cost, account });
                recent.push(call);
            }
            let (mut windows, attribution) =
                (windows(agent, &observations, &spent, now), calls.attribution());
            for share in windows.iter_mut().flat_map(|window| &mut window.sessions) {
                let first = recent.iter().find(|call| *call.session == *share.session_id);
                let project = first.and_then(|call| call.project.as_deref());
                share.project = project.map(|project| attribution.repository(project).to_owned());
            }
            all.extend(windows);
        }
        all
    }
}

/// What the quota query needs to know of a call.
#[derive(Deserialize, tsify::Tsify)]
#[serde(rename_all = "camelCase")]
struct QuotaCall {
    /// When it was made, in Unix milliseconds.
    at: i64,
    /// The session that pays for it.
    session_id: String,
    /// Its list cost; null if it has none.
    cost: Option<f64>,
}

/// One agent's quota windows at `nowMs`, from its readings and each of its calls once, both in any order.
#[wasm_bindgen(unchecked_return_type = "QuotaWindow[]")]
pub fn quota(
    #[wasm_bindgen(unchecked_param_type = "Agent")] agent: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "QuotaReading[]")] readings: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "QuotaCall[]")] calls: &JsValue,
    #[wasm_bindgen(js_name = nowMs)] now_ms: f64,
) -> Result<JsValue, JsError> {
    let readings: Vec<QuotaReading> = record_from_js("readings", readings)?;
    let readings = Vec::from_iter(readings.into_iter().map(Observation::from));
    let calls: Vec<QuotaCall> = record_from_js("calls", calls)?;
    let calls = Vec::from_iter(calls.iter().map(|call| Spent::new(call.at, &call.session_id, call.cost)));
    to_js(&windows(record_from_js("agent", agent)?, &readings, &calls, moment("nowMs", now_ms)?))
}
