//! A session's calls and texts, reduced to what a replay needs.

use std::cell::LazyCell;
use std::sync::Arc;

use crate::Tokens;
use crate::account::Priced;
use crate::agents::Agent;
use crate::agents::wish::{OUTPUT_LIMIT, server_key};
use crate::base::key::{Key, KeySet, combine, key_of};
use crate::pricing::{self, Lifetime, Prices, Rates};
use crate::record::{Call, Item, ItemKind, MissCause, Note, ThreadKind, Tier};

/// An output is long from this many bytes on. A client's own cut to the limit leaves a little more than the limit,
/// as in every long failure in Claude Code, and no setting shortens that.
const LONG_OUTPUT_BYTES: u64 = OUTPUT_LIMIT + 500;

/// One call of a conversation.
#[derive(Clone, Copy)]
pub(super) struct PastCall {
    pub at: Option<i64>,
    /// The seconds since the call before.
    pub pause: u64,
    pub opens_segment: bool,
    pub context: u64,
    pub floor: u64,
    pub tokens: Tokens,
    pub rates: Option<Rates>,
    /// The share of its price that fast mode added.
    pub surcharge: f64,
    /// Of the latest cache write, its own included.
    pub lifetime: Lifetime,
    pub miss: Option<MissCause>,
    /// Its request differs from the one before in a way that no cache would have survived.
    pub voids_cache: bool,
    pub after_prompt: bool,
    pub after_milestone: bool,
    pub after_rewind: bool,
    /// It is priced, and lies in the audit's period. The others only shape the context.
    pub is_counted: bool,
}

/// A text in the context that some finding could shorten.
pub(super) struct HeldText {
    /// The index of the call that first held it.
    pub first_held: usize,
    pub is_floor: bool,
    pub item: Item,
    /// Its kind and name, the same however a client spells them.
    pub key: Key,
    /// The tokens that stay when it is shortened: a skill's name, or a command's output up to the limit.
    pub shortened: u64,
}

/// One session's conversation, with the forks that went on from its last call.
pub(super) struct PastSession {
    pub agent: Agent,
    pub project: Option<Arc<str>>,
    /// Its session and the forks that went on from it, each with the index of its first call.
    pub sessions: Vec<(Arc<str>, usize)>,
    pub calls: Vec<PastCall>,
    /// In the order of their calls.
    pub texts: Vec<HeldText>,
    /// The dollars that fast mode added to the calls beside the conversation.
    pub side_surcharge: f64,
    /// The place in a conversation that a fork goes on from, and that of the last call.
    pub forked_at: Option<Key>,
    pub ends_at: Key,
}

pub(super) fn key_of_named(kind: ItemKind, name: &str) -> Key {
    let name = if kind == ItemKind::McpServer { key_of(&server_key(name)) } else { key_of(name) };
    combine(name, kind as u64)
}

fn key_of_item(item: &Item) -> Key {
    key_of_named(item.kind, &item.name)
}

impl HeldText {
    /// The tokens that go when it is shortened.
    pub fn excess(&self) -> u64 {
        u64::from(self.item.tokens).saturating_sub(self.shortened)
    }

    /// Tells it from a text of the same kind and name in another agent.
    pub fn key_in(&self, agent: Agent) -> Key {
        combine(self.key, agent as u64)
    }
}

impl PastCall {
    pub fn cost(&self) -> f64 {
        self.rates.filter(|_| self.is_counted).map_or(0.0, |rates| rates.cost(&self.tokens))
    }

    fn of(priced: &Priced, note: &Note, before: Option<&Self>, surcharge: f64) -> Self {
        let usage = &priced.call.usage;
        Self {
            at: usage.at,
            pause: seconds_between(before.and_then(|before| before.at), usage.at),
            opens_segment: note.opening.is_some(),
            context: usage.context,
            floor: note.floor,
            tokens: usage.tokens,
            rates: priced.rates,
            surcharge,
            lifetime: Lifetime::of_write(&usage.tokens)
                .or(before.map(|before| before.lifetime))
                .unwrap_or_default(),
            miss: note.miss,
            voids_cache: false,
            after_prompt: note.after_prompt,
            after_milestone: note.after_milestone,
            after_rewind: note.after_rewind,
            is_counted: priced.is_counted && priced.rates.is_some(),
        }
    }

    /// Stands for the start of a segment whose earlier calls are another session's, as in a fork.
    fn unseen_start(self) -> Self {
        let tokens = Tokens { cache_read: self.floor, ..Tokens::default() };
        Self { opens_segment: true, context: self.floor, tokens, miss: None, is_counted: false, ..self }
    }
}

impl PastSession {
    /// None for a session with no conversation. What it uses goes into `used` either way.
    pub fn of(all: &[Priced], prices: &mut Prices, used: &mut KeySet) -> Option<Self> {
        let first = all.first()?.call;
        let (agent, project) = (Agent::named(first.agent)?, first.project.clone());
        let mut past = Self {
            agent,
            project,
            sessions: vec![(first.session.clone(), 0)],
            calls: Vec::new(),
            texts: Vec::new(),
            side_surcharge: 0.0,
            forked_at: None,
            ends_at: 0,
        };
        let mut conversation = Vec::new();
        for priced in all {
            let (note, surcharge) = (priced.call.note.as_deref(), surcharge(priced.call, prices));
            used.extend(note.iter().flat_map(|note| &note.uses).map(key_of_item));
            match note {
                Some(note) if note.number > 0 && priced.call.kind == ThreadKind::Main => {
                    conversation.push((priced, note, surcharge));
                }
                _ if priced.is_counted => {
                    let cost = priced.rates.map_or(0.0, |rates| rates.cost(&priced.call.usage.tokens));
                    past.side_surcharge += surcharge * cost;
                }
                _ => {}
            }
        }
        let (mut segment_start, mut latest) = (0, None);
        past.calls.reserve(conversation.len());
        for (priced, note, surcharge) in
            crate::base::order::sorted(conversation, |one, other| one.1.number.cmp(&other.1.number))
        {
            let mut call = PastCall::of(priced, note, past.calls.last(), surcharge);
            let before = latest.replace((priced.call, note));
            call.voids_cache =
                note.miss.is_some() && before.is_some_and(|before| differs(before, (priced.call, note)));
            if call.opens_segment {
                segment_start = past.calls.len();
            } else if past.calls.is_empty() {
                past.calls.push(call.unseen_start());
                past.forked_at = Some(past.place(note.number - 1, note.previous));
            }
            past.keep(&note.floor_pieces, segment_start, true, priced.call);
            past.keep(&note.gained, past.calls.len(), false, priced.call);
            past.calls.push(call);
        }
        // Some of a floor is logged only after its first call.
        if !past.texts.is_sorted_by_key(|text| text.first_held) {
            past.texts =
                crate::base::order::sorted(past.texts, |one, other| one.first_held.cmp(&other.first_held));
        }
        let (last, note) = latest?;
        Some(Self { ends_at: past.place(note.number, last.usage.context), ..past })
    }

    /// A call's number and exact context tell it from any other in its project.
    fn place(&self, number: u32, context: u64) -> Key {
        combine(combine(self.workplace(), number.into()), context)
    }

    /// Its agent and project.
    pub fn workplace(&self) -> Key {
        combine(key_of(self.project.as_deref().unwrap_or_default()), self.agent as u64)
    }

    /// Takes in a fork from its last call, so that a change made here lasts into the fork.
    pub fn go_on_with(&mut self, mut fork: Self) {
        let (last, first) = (self.calls[self.calls.len() - 1], &mut fork.calls[1]);
        first.pause = seconds_between(last.at, first.at);
        // A fork's first call tells again of all the texts that it inherited.
        let (own, offset) = (fork.texts.into_iter().filter(|text| text.first_held > 1), self.calls.len() - 1);
        self.texts.extend(own.map(|text| HeldText { first_held: text.first_held + offset, ..text }));
        self.sessions.push((fork.sessions.swap_remove(0).0, self.calls.len()));
        self.calls.extend(&fork.calls[1..]);
        self.side_surcharge += fork.side_surcharge;
        self.ends_at = fork.ends_at;
    }

    fn keep(&mut self, items: &[Item], first_held: usize, is_floor: bool, call: &Call) {
        let bytes_per_token = LazyCell::new(|| pricing::bytes_per_token(&call.model));
        let in_tokens = |bytes: u64| (bytes as f64 / *bytes_per_token) as u64;
        for item in items {
            let (name, tokens) = (&*item.name, u64::from(item.tokens));
            let shortened = match item.kind {
                ItemKind::Skill if !name.is_empty() => in_tokens((name.len() + "- \n".len()) as u64),
                ItemKind::Agent | ItemKind::McpServer if !name.is_empty() => 0,
                ItemKind::Instructions | ItemKind::Hook => 0,
                // No tokenizer gives a token more bytes, so most outputs are passed over without a look at the model.
                ItemKind::Command if tokens > OUTPUT_LIMIT / 4 && tokens > in_tokens(LONG_OUTPUT_BYTES) => {
                    in_tokens(OUTPUT_LIMIT)
                }
                _ => continue,
            };
            self.texts.push(HeldText {
                first_held,
                is_floor,
                item: item.clone(),
                key: key_of_item(item),
                shortened,
            });
        }
    }

    pub fn began(&self) -> Option<i64> {
        self.calls.first()?.at
    }

    pub fn counted(&self) -> impl Iterator<Item = &PastCall> {
        self.calls.iter().filter(|call| call.is_counted)
    }
}

fn seconds_between(then: Option<i64>, now: Option<i64>) -> u64 {
    now.zip(then).map_or(0, |(now, then)| now.saturating_sub(then).max(0) as u64 / 1_000)
}

/// A miss after a pause is put down to the pause, but it may have had another cause as well.
fn differs((before, its_note): (&Call, &Note), (call, note): (&Call, &Note)) -> bool {
    (&before.model, &its_note.effort, before.usage.tier) != (&call.model, &note.effort, call.usage.tier)
        || note.after_rewind
        || call.usage.context < before.usage.context
        || call.miss_reason.as_deref().is_some_and(|reason| reason.ends_with("_changed"))
}

fn surcharge(call: &Call, prices: &mut Prices) -> f64 {
    if !matches!(call.usage.tier, Tier::Fast | Tier::Ultrafast) {
        return 0.0;
    }
    let mut standard = call.clone();
    standard.usage.tier = Tier::Standard;
    match (prices.charge(call).rates, prices.charge(&standard).rates) {
        (Some(fast), Some(standard)) if fast.output > 0.0 => 1.0 - standard.output / fast.output,
        _ => 0.0,
    }
}
