//! A session's calls and texts, reduced to what a replay needs.

use std::cell::LazyCell;
use std::sync::Arc;

use super::call::{PastCall, Share};
use super::engine::{Outcome, Segment, Terms};
use super::policies::{self, Options, Policy};
use crate::Settings;
use crate::account::Priced;
use crate::agents::Agent;
use crate::agents::wish::{OUTPUT_LIMIT, server_key};
use crate::base::key::{Key, KeyMap, KeySet, combine, key_of};
use crate::base::order::sorted;
use crate::pricing::{self, Prices};
use crate::record::{Call, Item, ItemKind, Note, ThreadKind, Tier};

/// An output is long from this many bytes on. A client's own cut to the limit leaves a little more than the limit,
/// as in every long failure in Claude Code, and no setting shortens that.
const LONG_OUTPUT_BYTES: u64 = OUTPUT_LIMIT + 500;

/// A text in the context that some finding could shorten.
#[derive(Clone)]
pub(crate) struct HeldText {
    /// The index of the call that first held it.
    pub first_held: usize,
    pub is_floor: bool,
    pub item: Item,
    /// Its kind and name, the same however a client spells them.
    pub key: Key,
    /// The tokens that stay when it is shortened: a skill's name, or a command's output up to the limit.
    pub shortened: u64,
}

/// The main thread of one session. A fork's begins with its parent's calls, so that a change lasts into it.
#[derive(Default)]
pub struct Conversation {
    /// The session's id; empty where it is not known.
    pub session: Arc<str>,
    pub(crate) agent: Option<Agent>,
    pub(crate) project: Option<Arc<str>>,
    /// The model of its last call.
    pub(super) model: Arc<str>,
    pub(crate) calls: Vec<PastCall>,
    /// In the order of their calls.
    pub(crate) texts: Vec<HeldText>,
    /// The dollars that fast mode added to the calls beside the conversation.
    pub(crate) side_surcharge: f64,
    /// The skills, agents, servers and built-in tools that any of its threads used.
    pub(super) used: KeySet,
    /// It has requests that only kept the cache warm.
    pub(super) was_kept_warm: bool,
    /// For a fork, the [place](Self::place_of) of the last call that it copied.
    pub(super) forked_at: Option<Key>,
}

pub(crate) fn key_of_named(kind: ItemKind, name: &str) -> Key {
    let name = if kind == ItemKind::McpServer { key_of(&server_key(name)) } else { key_of(name) };
    combine(name, kind as u64)
}

impl HeldText {
    /// The tokens that go when it is shortened.
    pub fn excess(&self) -> u64 {
        u64::from(self.item.tokens).saturating_sub(self.shortened)
    }

    /// Tells it from a text of the same kind and name in another agent.
    pub fn key_in(&self, agent: Option<Agent>) -> Key {
        combine(self.key, agent.map_or(u64::MAX, |agent| agent as u64))
    }
}

impl Conversation {
    /// Of all of one session's records, at the prices of `settings`. None if it has no conversation.
    pub fn of_records(records: &[Call], settings: &Settings) -> Option<Self> {
        let mut prices = Prices::new(settings);
        let priced = Priced::all(records, &mut prices, settings.usage.price_multiplier(), &|_| true);
        Self::of(&priced, &mut prices)
    }

    /// Of one session's own calls, in all its threads. None if it has no conversation.
    pub(crate) fn of(all: &[Priced], prices: &mut Prices) -> Option<Self> {
        // An export holds neither prompts' times nor tools' results, which every replay goes by.
        if prices.is_for_exports() {
            return None;
        }
        let (first, mut main) = (all.first()?.call, Vec::new());
        let (session, project) = (first.session.clone(), first.project.clone());
        let mut own = Self { session, agent: Agent::named(first.agent), project, ..Self::default() };
        for priced in all {
            let surcharge = surcharge(priced.call, prices);
            own.note_uses(priced.call);
            match (priced.note(), priced.rates.filter(|_| priced.is_counted)) {
                (Some(note), _) => main.push((priced, note, surcharge)),
                (None, Some(rates)) => {
                    own.side_surcharge += surcharge * rates.cost(&priced.call.usage.tokens)
                }
                (None, None) => {}
            }
        }
        own.calls.reserve(main.len());
        let (mut segment_start, mut latest, mut files) = (0, None, FilesRead::default());
        for (priced, note, surcharge) in sorted(main, |one, other| one.1.number.cmp(&other.1.number)) {
            let (usage, before) = (&priced.call.usage, latest.replace((priced.call, note)));
            let Note { floor, miss, after_prompt, after_rewind, .. } = *note;
            let call = PastCall {
                number: note.number,
                at: usage.at,
                opens_segment: note.opening.is_some(),
                context: usage.context,
                floor,
                files: files.after(note),
                tokens: usage.tokens,
                rates: priced.rates,
                surcharge,
                miss,
                voids_cache: miss.is_some()
                    && before.is_some_and(|before| differs(before, (priced.call, note))),
                after_prompt,
                after_rewind,
                is_in_period: priced.is_counted,
                ..PastCall::default()
            };
            if own.calls.is_empty() && note.number > 1 {
                own.forked_at = Some(own.place_of(note.number - 1, note.previous));
                own.calls.extend(
                    (!call.opens_segment).then(|| PastCall::unseen(note.previous, &call.after(None))),
                );
            }
            own.calls.push(call.after(own.calls.last()));
            let index = own.calls.len() - 1;
            segment_start = if call.opens_segment { index } else { segment_start };
            own.keep(&note.floor_pieces, segment_start, true, priced.call);
            own.keep(&note.inherited, segment_start, false, priced.call);
            own.keep(&note.gained, index, false, priced.call);
        }
        // Some of a floor is logged only after its first call.
        if !own.texts.is_sorted_by_key(|text| text.first_held) {
            own.texts = sorted(own.texts, |one, other| one.first_held.cmp(&other.first_held));
        }
        Some(Self { model: latest?.0.model.clone(), ..own })
    }

    fn note_uses(&mut self, call: &Call) {
        self.was_kept_warm |= call.kind == ThreadKind::CacheWarming;
        let Some(note) = call.note.as_deref() else { return };
        self.used.extend(note.uses.iter().map(|used| key_of_named(used.kind, &used.name)));
        // Where a transcript is gone, its notes may know of a built-in tool only by its result.
        let results = note.gained.iter().filter(|item| item.kind == ItemKind::Output);
        self.used.extend(results.map(|result| key_of_named(ItemKind::BuiltInTool, &result.name)));
    }

    /// A call's number and exact context tell it from any other in its project.
    fn place_of(&self, number: u32, context: u64) -> Key {
        combine(combine(self.workplace(), number.into()), context)
    }

    /// Puts its parent's calls before each fork's own, where the parent is among `all`.
    pub(crate) fn join_forks(all: &mut [Self]) {
        let forks = Vec::from_iter((0..all.len()).filter(|&fork| all[fork].forked_at.is_some()));
        let mut sources =
            KeyMap::from_iter(forks.iter().filter_map(|&fork| Some((all[fork].forked_at?, None))));
        for (parent, one) in all.iter().enumerate().filter(|_| !forks.is_empty()) {
            for call in one.calls.iter().filter(|call| call.share == Share::Own) {
                if let Some(source) = sources.get_mut(&one.place_of(call.number, call.context)) {
                    *source = Some((parent, call.number));
                }
            }
        }
        let source_of = |&fork: &usize| Some((fork, sources[&all[fork].forked_at?]?));
        // A fork of a fork goes on from a later call, and so finds its parent complete.
        let joins =
            sorted(forks.iter().filter_map(source_of).collect(), |one, other| one.1.1.cmp(&other.1.1));
        for (fork, (parent, last)) in joins {
            if let Ok([fork, parent]) = all.get_disjoint_mut([fork, parent]) {
                fork.go_on_from(parent, last);
            }
        }
    }

    /// Takes in the calls of `parent` up to the one numbered `last`, in the place of what it only knew of them.
    fn go_on_from(&mut self, parent: &Self, last: u32) {
        let copied = parent.calls.iter().take_while(|call| call.number <= last);
        let share = |call: &PastCall| if call.share == Share::Own { Share::Inherited } else { call.share };
        let mut calls = Vec::from_iter(copied.map(|call| PastCall { share: share(call), ..*call }));
        let (count, unseen) = (calls.len(), usize::from(self.calls[0].share == Share::Unseen));
        for call in &self.calls[unseen..] {
            calls.push(call.after(calls.last()));
        }
        let inherited = parent.texts.iter().take_while(|text| text.first_held < count).cloned();
        let own = self.texts.drain(..).filter(|text| text.first_held >= unseen);
        let own = own.map(|text| HeldText { first_held: text.first_held + count - unseen, ..text });
        (self.texts, self.calls) = (inherited.chain(own).collect(), calls);
    }

    /// The whole conversation under `policy`. A segment with an unknown price is left as it was, and costs nothing.
    pub fn replay(&self, policy: Policy, options: Options) -> Outcome {
        Outcome::of_all(
            self.segments(&self.calls, options)
                .map(|it| policies::replay(it, self.agent, policy, false, options)),
        )
    }

    /// Cuts `calls`, which are its own or stand for them, at each real restart.
    pub(super) fn segments<'a>(
        &self,
        calls: &'a [PastCall],
        options: Options,
    ) -> impl Iterator<Item = Segment<'a>> + use<'a> {
        let was_kept_warm = self.was_kept_warm;
        let (terms, mut floor, mut end) = (Terms::of(self.agent, options.allowance), f64::INFINITY, 0);
        calls.chunk_by(|_, next| !next.opens_segment).map(move |own| {
            let is_first = end == 0;
            (floor, end) = (floor.min(own[0].floor as f64), end + own.len());
            Segment {
                calls: own,
                floor,
                pause_after: calls.get(end).map(|next| next.pause),
                is_first,
                was_kept_warm,
                terms,
            }
        })
    }

    /// Its agent and project.
    pub(crate) fn workplace(&self) -> Key {
        combine(
            key_of(self.project.as_deref().unwrap_or_default()),
            self.agent.map_or(0, |agent| agent as u64),
        )
    }

    fn keep(&mut self, items: &[Item], first_held: usize, is_floor: bool, call: &Call) {
        let bytes_per_token = LazyCell::new(|| pricing::bytes_per_token(&call.model));
        let in_tokens = |bytes: u64| (bytes as f64 / *bytes_per_token) as u64;
        for item in items {
            let (name, tokens) = (&*item.name, u64::from(item.tokens));
            let shortened = match item.kind {
                ItemKind::Skill if !name.is_empty() => in_tokens((name.len() + "- \n".len()) as u64),
                ItemKind::Agent | ItemKind::McpServer | ItemKind::BuiltInTool if !name.is_empty() => 0,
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
                key: key_of_named(item.kind, name),
                shortened,
            });
        }
    }

    /// The time of its first own call.
    pub(crate) fn began(&self) -> Option<i64> {
        self.calls.iter().filter(|call| call.share == Share::Own).find_map(|call| call.at)
    }

    pub(super) fn ended(&self) -> Option<i64> {
        self.calls.last()?.at
    }

    /// The priced calls that lie in the period asked about.
    pub(crate) fn counted(&self) -> impl Iterator<Item = &PastCall> {
        self.calls.iter().filter(|call| call.counted_rates().is_some())
    }
}

/// The project's files that a segment has read, each at its largest.
#[derive(Default)]
struct FilesRead {
    sizes: KeyMap<u64>,
    total: u64,
}

impl FilesRead {
    /// Their tokens once the call of `note` is made.
    fn after(&mut self, note: &Note) -> u64 {
        if note.opening.is_some() {
            *self = Self::default();
        }
        // A path inside the project is relative.
        let is_own = |item: &&Item| {
            item.kind == ItemKind::File && !item.name.starts_with('/') && !item.name.contains(':')
        };
        for file in note.inherited.iter().chain(&note.gained).filter(is_own) {
            let size = self.sizes.entry(key_of(&file.name)).or_default();
            let growth = u64::from(file.tokens).saturating_sub(*size);
            (*size, self.total) = (*size + growth, self.total + growth);
        }
        self.total
    }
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
