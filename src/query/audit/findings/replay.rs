//! A session as it would have gone with some changes. The work stays the same: only sizes and prices move.

use std::borrow::Cow;

use super::past::{HeldText, PastCall, PastSession};
use crate::Tokens;
use crate::pricing::Lifetime;

/// What one change does to a session.
pub(super) type Rework<'a> = dyn Fn(&mut Replay) + 'a;

pub(super) struct Replay<'a> {
    pub past: &'a PastSession,
    /// One for each of the session's. They are copied only once a change touches them.
    pub calls: Cow<'a, [PastCall]>,
    /// Dollars saved that the calls do not show.
    pub saved_besides: f64,
}

impl<'a> Replay<'a> {
    /// The dollars that `reworks` would have saved in `past`, each made on top of those before it.
    pub fn saving(past: &'a PastSession, reworks: &[&Rework]) -> f64 {
        let mut replay = Self { past, calls: Cow::Borrowed(&past.calls), saved_besides: 0.0 };
        reworks.iter().for_each(|rework| rework(&mut replay));
        let changed = if let Cow::Owned(calls) = &replay.calls { &calls[..] } else { &[] };
        past.calls
            .iter()
            .zip(changed)
            .fold(replay.saved_besides, |sum, (real, call)| sum + real.cost() - call.cost())
    }

    /// Makes each text shorter by the tokens that `cut` gives, in every call that held it.
    pub fn shorten(&mut self, cut: &dyn Fn(&HeldText) -> u64) {
        let mut cuts =
            self.past.texts.iter().map(|text| (text, cut(text))).filter(|(_, cut)| *cut > 0).peekable();
        if cuts.peek().is_none() {
            return;
        }
        let (mut carried, mut of_floor) = (0, 0);
        for (index, call) in self.calls.to_mut().iter_mut().enumerate() {
            if call.opens_segment {
                (carried, of_floor) = (0, 0);
            } else if call.after_rewind {
                // Which texts a rewind dropped is not known, so none after the floor earns any more.
                carried = of_floor;
            }
            let mut fresh = 0;
            while let Some((text, cut)) = cuts.next_if(|(text, _)| text.first_held == index) {
                fresh += cut;
                of_floor += if text.is_floor { cut } else { 0 };
            }
            call.floor = call.floor.saturating_sub(of_floor);
            call.shed(carried, fresh);
            carried += fresh;
        }
    }

    /// Lets each miss that `is_spared` picks, given the call before, read the earlier context from cache.
    pub fn spare_misses(&mut self, is_spared: &dyn Fn(&PastCall, &PastCall) -> bool) {
        for index in 1..self.calls.len() {
            let (before, call) = (&self.calls[index - 1], &self.calls[index]);
            if call.miss.is_some() && is_spared(before, call) {
                let cached = before.context.min(call.context);
                let call = &mut self.calls.to_mut()[index];
                let unread = cached.saturating_sub(call.tokens.cache_read);
                call.tokens.cache_read += unread - take_unread(&mut call.tokens, unread);
                call.miss = None;
            }
        }
    }
}

impl PastCall {
    /// Takes out tokens that the call before held too, and `fresh` ones that this call was the first to hold.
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
    [&mut tokens.cache_write_5m, &mut tokens.cache_write_1h, &mut tokens.input].into_iter().fold(
        wanted,
        |left, count| {
            let taken = left.min(*count);
            *count -= taken;
            left - taken
        },
    )
}
