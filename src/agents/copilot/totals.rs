//! Older versions record no call's prompt. They write each model's totals at shutdown, and some a reply's output.

use serde::{Deserialize, Serialize};

use super::row::ByModel;
use crate::Tokens;
use crate::agents::json::{BadRow, MAX_MEMBERS};
use crate::base::key::{Key, key_of};

/// What some calls to one model came to.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Total {
    pub requests: u64,
    pub tokens: Tokens,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Totals {
    /// What the latest shutdown told, by the key of the model.
    earlier: Vec<(Key, Total)>,
    run: Run,
    /// Calls whose usage no later row can tell.
    lost: u64,
}

/// From a start or a resume to its shutdown.
#[derive(Default, Serialize, Deserialize)]
struct Run {
    /// Its version records each call, so its totals add nothing.
    has_records: bool,
    /// The replies whose prompts are not billed yet.
    replies: u64,
    latest_reply: Option<Key>,
    /// The output that those were billed for, by the key of the model.
    billed_output: Vec<(Key, u64)>,
}

impl Totals {
    pub fn unknown_calls(&self) -> u64 {
        self.lost + self.run.replies
    }

    /// What a fork's copy lacks is its parent's loss.
    pub fn leave_copy(&mut self) {
        (self.run, self.lost) = (Run::default(), 0);
    }

    pub fn lose_a_call(&mut self) {
        self.lost += 1;
    }

    /// A run that was killed has left no totals.
    pub fn begin_run(&mut self) {
        self.lost += std::mem::take(&mut self.run).replies;
    }

    pub fn pass_record(&mut self) {
        self.run = Run { has_records: true, ..Run::default() };
    }

    /// Takes in a reply, and tells whether its output is to be billed by itself. A call may write several.
    pub fn pass_reply(&mut self, call: Option<Key>, model: &str, output: u64) -> bool {
        let run = &mut self.run;
        if run.has_records || (call.is_some() && call == run.latest_reply) {
            return false;
        }
        (run.replies, run.latest_reply) = (run.replies + 1, call);
        let (key, has_room) = (key_of(model), run.billed_output.len() < MAX_MEMBERS);
        match run.billed_output.iter_mut().find(|(known, _)| *known == key) {
            Some((_, billed)) => *billed += output,
            None if has_room && !model.is_empty() => run.billed_output.push((key, output)),
            None => return false,
        }
        true
    }

    /// Ends the run, and returns what is still to be billed for each model.
    pub fn shut_down<'a>(&mut self, told: &ByModel<'a>) -> Result<Vec<(&'a str, Total)>, BadRow> {
        let mut totals = Vec::new();
        for (model, total) in &told.0 {
            totals.push((
                *model,
                Total { requests: total.requests.count.count()?, tokens: total.usage.tokens()? },
            ));
        }
        if totals.is_empty() {
            return Ok(totals);
        }
        let now = Vec::from_iter(totals.iter().map(|(model, total)| (key_of(model), *total)));
        let are_running = self.are_running(&now);
        let (earlier, mut run) = (std::mem::replace(&mut self.earlier, now), std::mem::take(&mut self.run));
        if run.replies == 0 {
            return Ok(Vec::new());
        }
        for (model, total) in &mut totals {
            let key = key_of(model);
            if let Some((_, before)) = earlier.iter().find(|(known, _)| are_running && *known == key) {
                total.requests = total.requests.saturating_sub(before.requests);
                total.tokens = total.tokens.zip(before.tokens, u64::saturating_sub);
            }
            for (_, billed) in run.billed_output.iter_mut().filter(|(known, _)| *known == key) {
                offset(&mut total.tokens.output, billed);
            }
        }
        // A reply may spell its model otherwise than the totals do.
        let mut stray = run.billed_output.iter().map(|(_, billed)| billed).sum();
        totals.iter_mut().for_each(|(_, total)| offset(&mut total.tokens.output, &mut stray));
        Ok(totals)
    }

    /// Whether the totals go on from the earlier ones. Some versions start again at a resume, and no field says which.
    /// Running totals never fall, and their requests grow by about the run's replies.
    fn are_running(&self, now: &[(Key, Total)]) -> bool {
        let has_grown = |(model, before): &(Key, Total)| {
            now.iter().any(|(key, total)| {
                key == model
                    && total.requests >= before.requests
                    && total.tokens.prompt() >= before.tokens.prompt()
            })
        };
        let requests = |totals: &[(Key, Total)]| totals.iter().map(|(_, total)| total.requests).sum::<u64>();
        let (all, replies) = (requests(now), self.run.replies);
        self.earlier.iter().all(has_grown)
            && all.abs_diff(requests(&self.earlier) + replies) <= all.abs_diff(replies)
    }
}

/// Takes from both what they have in common.
fn offset(one: &mut u64, other: &mut u64) {
    let common = (*one).min(*other);
    *one -= common;
    *other -= common;
}
