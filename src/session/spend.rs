//! Bills each call once, however many rows and files describe it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::fold::Surroundings;
use super::memory::Memory;
use crate::Tokens;
use crate::key::{Key, combine};
use crate::report::{ModelSpend, Spend};
use crate::transcript::{Call, Lane};

/// Money is summed in whole billionths of a dollar, so that the order of files cannot change a total.
const UNITS_PER_DOLLAR: f64 = 1e9;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Books {
    main: BTreeMap<String, Account>,
    side: BTreeMap<String, Account>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Account {
    calls: u64,
    unpriced_calls: u64,
    tokens: Tokens,
    money: u64,
}

/// What a row turned out to be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Novelty {
    /// The first row to give this call's prompt in this lane.
    New,
    /// A known call, with more output.
    Longer,
    Repeat,
}

/// What is remembered of a billed call, in one word.
#[derive(Clone, Copy)]
struct Billed {
    /// A digest of the input-side counts; 0 when they are all zero.
    prompt: u32,
    output: u32,
    lane: Lane,
}

impl Billed {
    fn of(call: &Call) -> Self {
        let Tokens { input, cache_read, output, .. } = call.tokens;
        let digest = combine(combine(input, cache_read), call.tokens.cache_write()) as u32 | 1;
        Self {
            prompt: if call.tokens.prompt() == 0 { 0 } else { digest },
            output: output as u32,
            lane: call.lane,
        }
    }

    fn packed(self) -> u64 {
        u64::from(self.prompt) << 32 | u64::from(self.output) << 1 | u64::from(self.lane == Lane::Side)
    }

    fn unpacked(word: u64) -> Self {
        let lane = if word & 1 == 1 { Lane::Side } else { Lane::Main };
        Self { prompt: (word >> 32) as u32, output: word as u32 >> 1, lane }
    }
}

impl Books {
    /// Bills a row, and returns the call's key and what the row added.
    pub fn bill(
        &mut self,
        call: &Call,
        memory: &mut Memory,
        around: &mut Surroundings,
    ) -> (Option<Key>, Novelty) {
        let row = Billed::of(call);
        let Some(mut key) = call.id else {
            self.post(call, around, u64::saturating_add, Tokens::plus);
            return (None, Novelty::New);
        };
        let recall = |key| memory.get(key, around.archive.as_deref()).map(Billed::unpacked);
        let mut earlier = recall(key);
        if earlier
            .is_some_and(|earlier| earlier.prompt != row.prompt && earlier.prompt != 0 && row.prompt != 0)
        {
            // Some relays give every response the same id.
            key = combine(key, row.prompt.into());
            earlier = recall(key);
        }
        let mut call = *call;
        let mut novelty = Novelty::New;
        if let Some(earlier) = earlier {
            let gains_its_prompt = earlier.prompt == 0 && row.prompt != 0;
            let joins_main = earlier.lane == Lane::Side && row.lane == Lane::Main;
            // A prompt is thousands of tokens, so the row that has one is taken as the larger total.
            let loses_its_prompt = earlier.prompt != 0 && row.prompt == 0;
            if loses_its_prompt || !(gains_its_prompt || joins_main || row.output > earlier.output) {
                return (Some(key), Novelty::Repeat);
            }
            let prompt = if gains_its_prompt { Tokens::default() } else { call.tokens };
            let tokens = Tokens { output: earlier.output.into(), ..prompt };
            let context = if gains_its_prompt { 0 } else { call.context };
            self.post(
                &Call { lane: earlier.lane, tokens, context, ..call },
                around,
                u64::saturating_sub,
                Tokens::minus,
            );
            call.lane = call.lane.min(earlier.lane);
            if !gains_its_prompt {
                call.tokens.output = call.tokens.output.max(tokens.output);
                novelty = if joins_main { Novelty::New } else { Novelty::Longer };
            }
        }
        self.post(&call, around, u64::saturating_add, Tokens::plus);
        memory.set(key, Billed::of(&call).packed());
        (Some(key), novelty)
    }

    /// Adds a call to its account, or takes one back.
    fn post(
        &mut self,
        call: &Call,
        around: &mut Surroundings,
        change: fn(u64, u64) -> u64,
        change_tokens: fn(Tokens, Tokens) -> Tokens,
    ) {
        let accounts = if call.lane == Lane::Main { &mut self.main } else { &mut self.side };
        let account = accounts.entry(call.model.to_owned()).or_default();
        account.calls = change(account.calls, 1);
        account.tokens = change_tokens(account.tokens, call.tokens);
        match around.rates(call).map(|rates| rates.cost(&call.tokens)) {
            Some(cost) => account.money = change(account.money, (cost * UNITS_PER_DOLLAR).round() as u64),
            None => account.unpriced_calls = change(account.unpriced_calls, 1),
        }
    }

    pub fn report(&self, lane: Lane) -> Spend {
        let accounts = if lane == Lane::Main { &self.main } else { &self.side };
        let mut total = Account::default();
        let mut models = Vec::new();
        for (model, account) in accounts.iter().filter(|(_, account)| account.calls > 0) {
            total.calls += account.calls;
            total.unpriced_calls += account.unpriced_calls;
            total.tokens = total.tokens.plus(account.tokens);
            total.money = total.money.saturating_add(account.money);
            let Account { calls, tokens, .. } = *account;
            models.push(ModelSpend { model: model.clone(), calls, cost: account.cost(), tokens });
        }
        Spend {
            calls: total.calls,
            cost: total.cost(),
            priced_cost: total.money as f64 / UNITS_PER_DOLLAR,
            unpriced_calls: total.unpriced_calls,
            tokens: total.tokens,
            models,
        }
    }
}

impl Account {
    fn cost(&self) -> Option<f64> {
        (self.unpriced_calls == 0).then(|| self.money as f64 / UNITS_PER_DOLLAR)
    }
}
