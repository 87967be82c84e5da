//! Walks a conversation's real calls with all that the autopilot shed put back, and books each difference once.

use super::facts::{Facts, FactsByCall, OurRestart};
use super::{Lever, Receipt, plus};
use crate::Tokens;
use crate::agents::Compaction;
use crate::policy::autopilot::RestartKind;
use crate::pricing::{self, Rates, canonical_id};
use crate::record::MissCause;
use crate::replay::call::{PastCall, Share};
use crate::replay::conversation::Conversation;
use crate::replay::engine::Segment;
use crate::replay::policies::Options;
use crate::replay::recovery::RECOVERY_CALLS;

/// Books the costs and savings of the conversation's own calls. A fork's copies only tell what it goes on without.
pub(super) fn settle(
    conversation: &Conversation,
    facts: &FactsByCall,
    receipts: &mut [Receipt],
    options: Options,
) {
    let calls = &conversation.calls;
    let Some(first) = calls.first() else { return };
    let mut walk = Walk {
        books: Books { receipts, is_open: false },
        sheds: Vec::new(),
        recovery: Recovery::default(),
        ceiling: 0,
        peak: calls.iter().map(|call| call.context).max().unwrap_or_default(),
        grown: (0, 0),
        stays_cached: Compaction::of(conversation.agent).stays_cached,
        shared_prefix: first.tokens.cache_read.min(first.floor),
        allowance: options.allowance,
    };
    let mut previous = None;
    for segment in conversation.segments(calls, options) {
        for call in segment.calls {
            let own = facts.of(call);
            walk.pass(&Seen::of(call, &own, previous.as_ref()), &segment);
            previous = Some((call, own));
        }
    }
}

struct Walk<'a> {
    books: Books<'a>,
    /// The receipts of the restarts that still save, each with the tokens that the context lacks thanks to it.
    sheds: Vec<(usize, f64)>,
    recovery: Recovery,
    /// The context at which the client would compact alone.
    ceiling: u64,
    /// The largest real context, which the client has shown that it can hold.
    peak: u64,
    /// The tokens that the calls of work so far have added, and the count of those calls.
    grown: (u64, u64),
    /// The start of the prompt that the client's own summary would leave cached.
    stays_cached: f64,
    /// The start of the prompt that other sessions keep cached, so that no pause loses it.
    shared_prefix: u64,
    allowance: f64,
}

/// What is left of finding its feet after the latest restart.
#[derive(Default)]
struct Recovery {
    calls: usize,
    /// The tokens that are taken to be read again, where the history does not tell.
    assumed_tokens: f64,
}

struct Books<'a> {
    receipts: &'a mut [Receipt],
    /// The call at hand is the conversation's own.
    is_open: bool,
}

impl Books<'_> {
    fn get(&mut self, receipt: usize) -> Option<&mut Receipt> {
        self.is_open.then(|| &mut self.receipts[receipt])
    }

    fn charge(&mut self, receipt: usize, dollars: Option<f64>) {
        if let Some(receipt) = self.get(receipt) {
            receipt.cost = plus(receipt.cost, dollars);
        }
    }

    fn credit(&mut self, receipt: usize, dollars: Option<f64>, calls: u64) {
        if let Some(receipt) = self.get(receipt) {
            (receipt.saved, receipt.calls) = (plus(receipt.saved, dollars), receipt.calls + calls);
        }
    }
}

/// A real call, and how the cache would have stood for it without the autopilot.
struct Seen<'a> {
    call: &'a PastCall,
    facts: &'a Facts,
    previous: Option<&'a PastCall>,
    /// It would have read nothing of the conversation from the cache.
    is_cold: bool,
    /// Our pings kept alive whatever it did read.
    is_bridged: bool,
}

impl<'a> Seen<'a> {
    fn of(call: &'a PastCall, facts: &'a Facts, before: Option<&(&'a PastCall, Facts)>) -> Self {
        let has_lapsed = before.is_some_and(|(previous, _)| {
            let lasts =
                pricing::provider_cache_seconds(&facts.model).unwrap_or(0).max(previous.lifetime.seconds());
            let since_warming =
                call.at.zip(facts.warmings.1).map(|(now, then)| (now - then).max(0) as u64 / 1_000);
            since_warming.unwrap_or(call.pause) > lasts
        });
        let is_bridged = has_lapsed && facts.pings.is_some() && call.miss.is_none();
        // The first call of a segment is never marked as a miss.
        let opens_cold = call.opens_segment
            && (has_lapsed
                || before.is_some_and(|(_, its)| canonical_id(&its.model) != canonical_id(&facts.model)));
        let is_cold = call.miss.is_some() || is_bridged || opens_cold;
        Self { call, facts, previous: before.map(|(previous, _)| *previous), is_cold, is_bridged }
    }

    fn growth(&self) -> u64 {
        self.previous.map_or(0, |previous| self.call.context.saturating_sub(previous.context))
    }

    fn priced(&self, dollars: impl Fn(Rates) -> f64) -> Option<f64> {
        self.call.rates.map(dollars)
    }

    fn reading(&self, tokens: f64) -> Option<f64> {
        self.priced(|rates| tokens * rates.cache_read / 1e6)
    }

    /// Where nothing is cached, what is not read costs the input price.
    fn writing(&self, tokens: f64) -> Option<f64> {
        let is_uncached = self.call.miss == Some(MissCause::Uncached);
        self.priced(|rates| {
            tokens / 1e6 * if is_uncached { rates.input } else { rates.cache_write(self.call.lifetime) }
        })
    }

    fn writing_over_reading(&self, tokens: f64) -> Option<f64> {
        plus(self.writing(tokens), self.reading(-tokens))
    }
}

impl Walk<'_> {
    fn pass(&mut self, seen: &Seen, segment: &Segment) {
        let Seen { call, facts, .. } = *seen;
        self.books.is_open = call.share == Share::Own;
        if let Some((receipt, cost)) = self.extra_call(seen) {
            return self.books.charge(receipt, cost);
        }
        // `new` is what the restart spared the call from writing, and `charged` what it made it pay.
        let (new, charged) = match facts.restart {
            Some(restart) => self.open(seen, restart, segment),
            None if call.opens_segment => {
                (self.sheds, self.recovery) = Default::default();
                (0.0, Some(0.0))
            }
            None => {
                self.grown = (self.grown.0 + seen.growth(), self.grown.1 + 1);
                (0.0, self.read_again(seen))
            }
        };
        self.credit_floor(seen);
        let shed: f64 = self.sheds.iter().map(|(_, tokens)| tokens).sum();
        let whole = call.context as f64 + shed;
        if shed > 0.0 && whole + facts.floor.map_or(0.0, |(_, tokens)| tokens) > self.ceiling as f64 {
            self.summarise(seen, whole, charged, segment);
        } else {
            self.carry(seen, new);
        }
    }

    /// Takes in the first call after one of our restarts.
    fn open(&mut self, seen: &Seen, restart: OurRestart, segment: &Segment) -> (f64, Option<f64>) {
        let (call, Receipt { lever, before, .. }) = (seen.call, &self.books.receipts[restart.receipt]);
        let before = *before as f64;
        let summary = match restart.summary {
            Some((cost, _)) => cost,
            None if *lever == Lever::Logs => Some(0.0),
            None => seen
                .priced(|rates| segment.summary_cost(rates, call, before, seen.is_cold && !seen.is_bridged)),
        };
        // What came in since the call before shows only in the summary's own request.
        let new = match restart.summary.map(|(_, prompt)| prompt as f64 - before) {
            Some(growth) if growth > 0.0 => growth,
            _ if call.after_prompt => seen.previous.map_or(0.0, |previous| previous.tokens.output as f64),
            _ => self.grown.0 as f64 / self.grown.1.max(1) as f64,
        };
        let unread = Tokens { cache_read: 0, ..call.tokens }.prompt();
        let rewrite =
            seen.priced(|rates| if seen.is_cold { 0.0 } else { rates.over_reading(unread, &call.tokens) });
        self.books.charge(restart.receipt, plus(summary, rewrite));
        self.sheds.push((restart.receipt, before + new - call.context as f64));
        let assumed_tokens = (segment.floor + self.allowance - call.context as f64).max(0.0);
        self.recovery = Recovery { calls: RECOVERY_CALLS, assumed_tokens };
        self.ceiling = restart.ceiling.max(self.peak);
        (new, rewrite)
    }

    /// The receipt and the cost, if the call was only needed because the one before did nothing but read files again.
    fn extra_call(&mut self, seen: &Seen) -> Option<(usize, Option<f64>)> {
        let Seen { call, facts, .. } = *seen;
        let is_extra = self.recovery.calls > 0 && !call.opens_segment && !call.after_prompt;
        let tally = facts.tally.filter(|tally| is_extra && tally.only_reread)?;
        let (previous, (index, shed)) = (seen.previous?, self.sheds.last_mut()?);
        self.recovery.calls -= 1;
        *shed -= seen.growth() as f64;
        if let Some(receipt) = self.books.get(*index) {
            receipt.reread_tokens += u64::from(tally.reread_tokens);
            receipt.reread_calls += 1;
        }
        // Its own output is work. The output that asked for the files was not.
        Some((
            *index,
            seen.priced(|rates| rates.cost(&Tokens { output: previous.tokens.output, ..call.tokens })),
        ))
    }

    /// Charges the latest restart for the files that the call read again beside its work, and returns those dollars.
    fn read_again(&mut self, seen: &Seen) -> Option<f64> {
        let Some((index, shed)) = self.sheds.last_mut().filter(|_| self.recovery.calls > 0) else {
            return Some(0.0);
        };
        let assumed = self.recovery.assumed_tokens.min(seen.growth() as f64);
        let tokens = seen.facts.tally.map_or(assumed, |tally| tally.reread_tokens.into());
        self.recovery.calls -= 1;
        self.recovery.assumed_tokens -= assumed;
        *shed -= tokens;
        if let Some(receipt) = self.books.get(*index) {
            receipt.reread_tokens += tokens as u64;
        }
        self.books.charge(*index, seen.writing(tokens));
        // Without the restart they would have been in the context already.
        let rent = if seen.is_cold { seen.writing(tokens) } else { seen.reading(tokens) };
        self.books.credit(*index, rent, 0);
        seen.writing(tokens)
    }

    fn credit_floor(&mut self, seen: &Seen) {
        let Some((receipt, tokens)) = seen.facts.floor else { return };
        let is_cached = match seen {
            Seen { is_bridged: true, .. } => self.shared_prefix > 0,
            Seen { is_cold: false, facts: Facts { restart: Some(_), .. }, .. } => true,
            _ => seen.call.tokens.cache_read > 0,
        };
        self.books.credit(receipt, if is_cached { seen.reading(tokens) } else { seen.writing(tokens) }, 1);
    }

    /// Credits what the call would have paid more with the whole context, of which `new` tokens were not cached yet.
    fn carry(&mut self, seen: &Seen, new: f64) {
        if let Some(receipt) = seen.facts.pings.filter(|_| seen.is_bridged) {
            let kept_warm = seen.call.tokens.cache_read.saturating_sub(self.shared_prefix);
            self.books.credit(receipt, seen.writing_over_reading(kept_warm as f64), 0);
        }
        for &(receipt, tokens) in &self.sheds {
            let rent = if seen.is_cold { seen.writing(tokens) } else { seen.reading(tokens) };
            self.books.credit(receipt, plus(rent, seen.reading(tokens * seen.facts.warmings.0 as f64)), 1);
        }
        if let Some(restart) = seen.facts.restart.filter(|_| !seen.is_cold) {
            self.books.credit(restart.receipt, seen.writing_over_reading(new), 0);
        }
    }

    /// Credits the summary that the client would have paid for at a context of `whole` tokens. From then on the
    /// latest restart answers for the difference, which is a loss where the client's context would be the smaller.
    fn summarise(&mut self, seen: &Seen, whole: f64, charged: Option<f64>, segment: &Segment) {
        let Some(&(receipt, _)) = self.sheds.last() else { return };
        let call = seen.call;
        let miss = seen.is_cold.then_some(MissCause::Pause);
        let overfull = PastCall { context: whole as u64, miss, ..*call };
        let before = PastCall { context: overfull.context.saturating_sub(seen.growth()), ..*call };
        let made = segment.restarted(&overfull, RestartKind::Summary, &before, before.context as f64);
        // A replay has the whole fresh context written, which here would flatter the autopilot.
        let spared = seen.writing_over_reading(-self.stays_cached.min(segment.floor));
        let dearer_by = seen.priced(|rates| made.cost - rates.cost(&call.tokens));
        self.books.credit(receipt, plus(plus(dearer_by, spared), charged), 1);
        self.sheds = vec![(receipt, made.context - call.context as f64)];
    }
}
