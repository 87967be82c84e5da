//! Shares each call's cache reads among the items that its context holds, by their sizes.

use super::{Priced, Split};
use crate::record::{Call, Item, ItemKind, Note};

/// A context that has shrunk to less than this share holds nothing of what it held.
const LEAST_SCALE: f64 = 1e-6;

/// The items of one conversation's open segment.
#[derive(Default)]
pub(super) struct Holdings<'a> {
    segment: Option<u32>,
    floor: Pool<'a>,
    carried: Pool<'a>,
}

/// What one item has paid, once it has left the context.
pub(super) struct Paid<'a> {
    pub item: &'a Item,
    /// The call that brought it.
    pub call: &'a Call,
    pub is_floor: bool,
    pub rent: f64,
    /// The counted calls that read it.
    pub calls: u32,
}

/// Items that pay one rent for each token. A running index spares visiting them at every call.
struct Pool<'a> {
    held: Vec<Held<'a>>,
    weight: f64,
    /// Tokens for each unit of weight. It falls when the context shrinks, and nothing tells what has left.
    scale: f64,
    /// The dollars that a unit of weight has paid so far.
    index: f64,
    calls: u32,
}

struct Held<'a> {
    item: &'a Item,
    call: &'a Call,
    weight: f64,
    /// The pool's index and calls when it came.
    since: (f64, u32),
}

impl<'a> Holdings<'a> {
    /// Takes in the conversation's next call. `split` is what is counted of it.
    pub fn advance(
        &mut self,
        priced: &Priced<'a>,
        note: &'a Note,
        split: &Split,
        on_paid: &mut dyn FnMut(Paid<'a>),
    ) {
        let (call, context) = (priced.call, priced.call.usage.context);
        if self.segment.replace(note.segment) != Some(note.segment) || note.opening.is_some() {
            self.close(on_paid);
        }
        let before = if note.opening.is_some() { context } else { note.previous };
        let [held, now] = [before, context].map(|size| size.saturating_sub(note.floor) as f64);
        if note.after_rewind {
            self.carried.release(&|held| held.call.usage.context > context, false, on_paid);
        } else if now < held {
            self.carried.scale *= now / held;
        }
        if self.carried.scale < LEAST_SCALE {
            std::mem::take(&mut self.carried).release(&|_| true, false, on_paid);
        }
        self.floor.add(&note.floor_pieces, call);
        self.carried.add(&note.inherited, call);
        self.floor.charge(split.floor, note.floor as f64);
        self.carried.charge(split.carried, held.min(now));
        self.carried.add(&note.gained, call);
    }

    /// Ends the segment.
    pub fn close(&mut self, on_paid: &mut dyn FnMut(Paid<'a>)) {
        std::mem::take(&mut self.floor).release(&|_| true, true, on_paid);
        std::mem::take(&mut self.carried).release(&|_| true, false, on_paid);
    }
}

impl Default for Pool<'_> {
    fn default() -> Self {
        Self { held: Vec::new(), weight: 0.0, scale: 1.0, index: 0.0, calls: 0 }
    }
}

impl<'a> Pool<'a> {
    fn add(&mut self, items: &'a [Item], call: &'a Call) {
        // The item for all tools already holds each built-in one.
        for item in items.iter().filter(|item| item.kind != ItemKind::BuiltInTool) {
            let weight = f64::from(item.tokens) / self.scale;
            self.weight += weight;
            self.held.push(Held { item, call, weight, since: (self.index, self.calls) });
        }
    }

    /// Spreads `dollars` over `tokens`, of which the items are a part. Where their estimates come to more, they pay it all.
    fn charge(&mut self, dollars: f64, tokens: f64) {
        if dollars > 0.0 && !self.held.is_empty() {
            self.index += dollars * self.scale / tokens.max(self.weight * self.scale).max(1.0);
            self.calls += 1;
        }
    }

    fn release(&mut self, leaves: &dyn Fn(&Held) -> bool, is_floor: bool, on_paid: &mut dyn FnMut(Paid<'a>)) {
        for Held { item, call, weight, since: (index, calls) } in
            self.held.extract_if(.., |held| leaves(held))
        {
            self.weight -= weight;
            if self.index > index {
                on_paid(Paid {
                    item,
                    call,
                    is_floor,
                    rent: weight * (self.index - index),
                    calls: self.calls - calls,
                });
            }
        }
    }
}
