//! One real call, reduced to what a replay needs.

use crate::Tokens;
use crate::pricing::{Lifetime, Rates};
use crate::record::MissCause;

/// One main-thread call of a conversation.
#[derive(Clone, Copy, Default)]
pub(crate) struct PastCall {
    /// Its place among the conversation's calls, from 1.
    pub number: u32,
    pub at: Option<i64>,
    /// The seconds since the call before.
    pub pause: u64,
    pub opens_segment: bool,
    pub context: u64,
    /// The context of its segment's first call.
    pub floor: u64,
    /// The tokens of the project's files that its segment has read, which a handoff would read again.
    pub files: u64,
    pub tokens: Tokens,
    pub rates: Option<Rates>,
    /// The share of its price that fast mode added.
    pub surcharge: f64,
    /// The lifetime of the latest cache write, its own included.
    pub lifetime: Lifetime,
    pub miss: Option<MissCause>,
    /// Its request differs from the one before in a way that no cache would have survived.
    pub voids_cache: bool,
    pub after_prompt: bool,
    pub after_rewind: bool,
    /// It lies in the period that is asked about, so a change applies to it.
    pub is_in_period: bool,
    pub share: Share,
}

/// Whose call it is.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Share {
    #[default]
    Own,
    /// A fork's parent made it. It is replayed again for the context that it leaves, and costs the fork nothing.
    Inherited,
    /// It stands for all the calls of a parent that is not at hand.
    Unseen,
}

impl PastCall {
    /// The last of a fork's copied calls, as far as its first own call tells of it.
    pub(super) fn unseen(context: u64, first_own: &Self) -> Self {
        let Self { floor, rates, lifetime, .. } = *first_own;
        let tokens = Tokens { cache_read: context, ..Tokens::default() };
        Self {
            context,
            floor,
            tokens,
            rates,
            lifetime,
            opens_segment: true,
            share: Share::Unseen,
            ..Self::default()
        }
    }

    /// Whether its cost is part of the figure.
    pub fn is_counted(&self) -> bool {
        self.is_in_period && self.share == Share::Own
    }

    /// Fills in what follows from the call before.
    pub(super) fn after(mut self, before: Option<&Self>) -> Self {
        let waited = self.at.zip(before.and_then(|before| before.at)).map(|(now, then)| now - then);
        // A fork does not know when its parent's last call was made, only whether the cache had expired.
        let unknown = if self.miss == Some(MissCause::Pause) { u32::MAX.into() } else { 0 };
        self.pause = waited.map_or(unknown, |waited| waited.max(0) as u64 / 1_000);
        self.lifetime =
            Lifetime::of_write(&self.tokens).or(before.map(|before| before.lifetime)).unwrap_or_default();
        self
    }

    /// In US dollars, and nothing for a call that is not counted.
    pub fn cost(&self) -> f64 {
        self.counted_rates().map_or(0.0, |rates| rates.cost(&self.tokens))
    }

    pub(super) fn counted_rates(&self) -> Option<Rates> {
        self.rates.filter(|_| self.is_counted())
    }

    /// Whether it missed the cache only because the pause before it was too long.
    pub fn missed_for_pause(&self) -> bool {
        self.miss == Some(MissCause::Pause) && !self.voids_cache
    }

    /// Lets it read from the cache what the call before, whose context was `cached`, had put there.
    pub fn hit_cache(&mut self, cached: u64) {
        let unread = cached.min(self.context).saturating_sub(self.tokens.cache_read);
        self.tokens.cache_read += unread - take_unread(&mut self.tokens, unread);
        self.miss = None;
    }

    /// Takes out `carried` tokens that the call before held too, and `fresh` ones that this call was the first to hold.
    pub fn shed(&mut self, carried: u64, fresh: u64) {
        let fresh = fresh.min(self.context.saturating_sub(1));
        let carried = carried.min(self.context.saturating_sub(1) - fresh);
        let from_cache = if self.miss.is_some() { 0 } else { carried.min(self.tokens.cache_read) };
        let left = take_unread(&mut self.tokens, fresh + carried - from_cache);
        self.tokens.cache_read = self.tokens.cache_read.saturating_sub(from_cache + left);
        self.context -= carried + fresh;
    }

    /// Gives all its cache writes this lifetime.
    pub fn write_for(&mut self, lifetime: Lifetime) {
        let written = self.tokens.cache_write();
        (self.tokens.cache_write_5m, self.tokens.cache_write_1h) =
            if lifetime == Lifetime::OneHour { (0, written) } else { (written, 0) };
        self.lifetime = lifetime;
    }
}

/// Takes `wanted` tokens from those that were not read from cache, and returns how many it could not find.
fn take_unread(tokens: &mut Tokens, wanted: u64) -> u64 {
    let mut left = wanted;
    for count in [&mut tokens.cache_write_5m, &mut tokens.cache_write_1h, &mut tokens.input] {
        let taken = left.min(*count);
        *count -= taken;
        left -= taken;
    }
    left
}
