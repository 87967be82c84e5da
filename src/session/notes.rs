//! Notes what each call's prompt was made of, for the account. A session that only gives a reading keeps none.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::item_names::ItemNames;
use super::rereads::Rereads;
use crate::agents::Piece;
use crate::base::text;
use crate::context::arrivals::{Arrival, Kind};
use crate::context::{Context, Step};
use crate::pricing::{self, Lifetime, canonical_id};
use crate::project::SKILL_PREFIX;
use crate::record::masking::mask;
use crate::record::{Item, ItemKind, MissCause, Note, SegmentCause, Sighting, Tier, ToolTally};
use crate::secrets;

/// Between two calls, further items are left to the unnamed rest.
const MAX_ITEMS: usize = 2_000;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Notes {
    /// What the next call's prompt will gain.
    waiting: Vec<Waiting>,
    uses: Vec<Item>,
    after_rewind: bool,
    tally: ToolTally,
    rereads: Rereads,
    /// The open segment's floor, and how many of its pieces a call of this session has told.
    floor: Vec<Item>,
    told: usize,
    /// What a fork's copied calls gained in the open segment.
    inherited: Vec<Item>,
    has_cached: bool,
    latest: PreviousCall,
    #[serde(skip)]
    names: ItemNames,
}

#[derive(Serialize, Deserialize)]
struct Waiting {
    kind: ItemKind,
    name: Arc<str>,
    bytes: u64,
    /// It is part of the floor, whenever it is told.
    heads_context: bool,
}

/// The call before.
#[derive(Default, Serialize, Deserialize)]
struct PreviousCall {
    model: Arc<str>,
    bytes_per_token: f64,
    effort: Option<Arc<str>>,
    masked_effort: Option<Arc<str>>,
    tier: Tier,
    context: u64,
}

/// A call that has just moved the context.
#[derive(Clone, Copy)]
pub(super) struct Moved<'a> {
    pub call: &'a Sighting<'a>,
    pub step: &'a Step,
    pub after_milestone: bool,
    pub cache: CacheBefore,
}

/// The provider's cache as a call found it.
#[derive(Clone, Copy)]
pub(super) struct CacheBefore {
    pub touched_at: Option<i64>,
    /// The cache lifetime of its latest write.
    pub lifetime: Option<Lifetime>,
}

impl Notes {
    /// Takes in text that reached the context with no tool.
    pub fn piece(&mut self, Piece { kind, name, bytes, heads_context }: Piece) {
        let name = self.names.stored(kind, name);
        let is_same = |known: &&mut Waiting| {
            (known.kind, known.heads_context) == (kind, heads_context) && text::is_same(&known.name, &name)
        };
        match self.waiting.iter_mut().find(is_same) {
            Some(known) => known.bytes += bytes,
            None => self.wait(Waiting { kind, name, bytes, heads_context }),
        }
    }

    pub fn prompt(&mut self, bytes: u64) {
        self.piece(Piece { kind: ItemKind::Prompt, name: "", bytes, heads_context: false });
    }

    /// Takes in the use of a skill, an agent or an MCP server.
    pub fn used(&mut self, kind: ItemKind, name: &str) {
        let name = self.names.stored(kind, name);
        if self.uses.len() < MAX_ITEMS && !self.uses.iter().any(|used| used.kind == kind && used.name == name)
        {
            self.uses.push(Item { kind, name, tokens: 0 });
        }
    }

    /// The note of a child's call, if anything was used.
    pub fn take_uses(&mut self) -> Option<Note> {
        (!self.uses.is_empty()).then(|| Note { uses: std::mem::take(&mut self.uses), ..Note::default() })
    }

    pub fn rewind(&mut self) {
        self.after_rewind = true;
    }

    pub fn tool_ended(&mut self, failed: bool) {
        self.tally.results = self.tally.results.saturating_add(1);
        self.tally.errors = self.tally.errors.saturating_add(failed.into());
    }

    pub fn interrupt(&mut self) {
        self.tally.was_interrupted = true;
    }

    /// Takes in the files that made the prompt of a call to `model` grow by `growth` tokens.
    pub fn look_for_rereads(&mut self, arrivals: &[Arrival], growth: u64, model: &str) {
        if !arrivals.is_empty() {
            let is_same = *self.latest.model == *model;
            let bytes_per_token =
                if is_same { self.latest.bytes_per_token } else { pricing::bytes_per_token(model) };
            self.rereads.take_in(arrivals, growth, bytes_per_token, &mut self.tally);
        }
    }

    /// What came before a compaction is not in the prompt after it.
    pub fn compact(&mut self) {
        self.waiting.clear();
    }

    /// Takes in the tools' results that the next call's prompt holds. A search's hits count as its tool's output.
    pub fn results(&mut self, arrivals: &[Arrival], root: Option<&str>) {
        for Arrival { name, command, with_hits, kind, bytes, .. } in arrivals {
            let (kind, name, bytes) = match (kind, command, name.strip_prefix(SKILL_PREFIX)) {
                (Kind::Hit { .. }, ..) => continue,
                (Kind::Output, Some(command), _) => (ItemKind::Command, &**command, *with_hits),
                (Kind::Output, None, _) => (ItemKind::Output, &**name, *with_hits),
                (_, _, Some(skill)) => (ItemKind::SkillText, skill, *bytes),
                _ => (ItemKind::File, &**name, *bytes),
            };
            if bytes > 0 {
                let name = self.names.stored_below(root.filter(|_| kind == ItemKind::File), kind, name);
                self.wait(Waiting { kind, name, bytes, heads_context: false });
            }
        }
    }

    fn wait(&mut self, waiting: Waiting) {
        if waiting.bytes > 0 && self.waiting.len() < MAX_ITEMS {
            self.waiting.push(waiting);
        }
    }

    /// The note of a call that has just moved `context`.
    pub fn take(&mut self, moved: Moved, context: &Context) -> Note {
        let (Moved { call, step, after_milestone, .. }, segment) = (moved, &context.segment);
        let (previous, effort) = (self.latest.context, context.cache.cached.effort.as_deref());
        self.has_cached |= call.usage.tokens.cache_read + call.usage.tokens.cache_write() > 0;
        let miss = step.miss.as_ref().map(|_| self.cause_of_miss(moved, effort));
        self.latest.update(call, effort);
        let opening = step.opens_segment.then_some(segment.cause);
        if step.opens_segment {
            self.rereads.open_segment();
        }
        let gained = self.place(opening, segment.floor, call.usage.context.saturating_sub(previous));
        let mut note = Note {
            number: context.calls as u32,
            segment: segment.number,
            opening,
            floor: segment.floor,
            previous,
            miss,
            after_prompt: step.after_prompt,
            after_milestone,
            after_rewind: std::mem::take(&mut self.after_rewind),
            effort: self.latest.masked_effort.clone(),
            uses: std::mem::take(&mut self.uses),
            tools: Some(std::mem::take(&mut self.tally)),
            gained,
            ..Note::default()
        };
        // A fork's copies are not stored, so its first own call tells what they brought.
        if call.is_inherited {
            self.inherited.extend_from_slice(&note.gained);
        } else {
            note.inherited = std::mem::take(&mut self.inherited);
            note.floor_pieces = self.floor[self.told..].to_vec();
            self.told = self.floor.len();
        }
        note
    }

    /// Puts what was waiting into the floor if it belongs there, and returns the rest, within the `growth` that was measured.
    fn place(&mut self, opening: Option<SegmentCause>, floor: u64, growth: u64) -> Vec<Item> {
        if let Some(cause) = opening {
            self.floor.retain(|_| cause == SegmentCause::ContextFell);
            (self.told, self.inherited) = (0, Vec::new());
        }
        let is_fresh = opening.is_some_and(|cause| cause != SegmentCause::ContextFell);
        let pieces = self.waiting.extract_if(.., |waiting| is_fresh || waiting.heads_context);
        self.floor.extend(in_tokens(&mut pieces.collect(), self.latest.bytes_per_token, floor));
        in_tokens(&mut self.waiting, self.latest.bytes_per_token, growth)
    }

    fn cause_of_miss(
        &self,
        Moved { call, cache: CacheBefore { touched_at, lifetime }, .. }: Moved,
        effort: Option<&str>,
    ) -> MissCause {
        let (before, usage) = (&self.latest, call.usage);
        let lasts = pricing::provider_cache_seconds(&before.model).max(lifetime.map(Lifetime::seconds));
        let lasts_ms = lasts.unwrap_or(Lifetime::default().seconds()) as i64 * 1_000;
        let causes = [
            (!self.has_cached, MissCause::Uncached),
            (usage.at.zip(touched_at).is_some_and(|(now, then)| now - then > lasts_ms), MissCause::Pause),
            (canonical_id(call.model) != canonical_id(&before.model), MissCause::Model),
            (effort.zip(before.effort.as_deref()).is_some_and(|(now, then)| now != then), MissCause::Effort),
            ((usage.tier == Tier::Fast) != (before.tier == Tier::Fast), MissCause::Speed),
            (call.miss_reason == "tools_changed", MissCause::Tools),
            (call.miss_reason == "system_changed", MissCause::System),
            (self.after_rewind, MissCause::Rewind),
            (call.miss_reason == "messages_changed" || usage.context < before.context, MissCause::Edited),
        ];
        causes.into_iter().find(|(holds, _)| *holds).map_or(MissCause::Unknown, |(_, cause)| cause)
    }
}

impl PreviousCall {
    fn update(&mut self, call: &Sighting, effort: Option<&str>) {
        if *self.model != *call.model {
            (self.model, self.bytes_per_token) = (call.model.into(), pricing::bytes_per_token(call.model));
        }
        if self.effort.as_deref() != effort {
            self.effort = effort.map(Arc::from);
            self.masked_effort.clone_from(&self.effort);
            if let Some(effort) = &mut self.masked_effort {
                mask(effort, secrets::Kind::Name);
            }
        }
        (self.tier, self.context) = (call.usage.tier, call.usage.context);
    }
}

/// Takes all that is waiting, scaled down, if need be, to `most` tokens together.
fn in_tokens(waiting: &mut Vec<Waiting>, bytes_per_token: f64, most: u64) -> Vec<Item> {
    let estimate = |waiting: &Waiting| waiting.bytes as f64 / bytes_per_token;
    let counted = waiting.iter().filter(|waiting| waiting.kind != ItemKind::BuiltInTool);
    let scale = (most as f64 / counted.map(estimate).sum::<f64>()).min(1.0);
    let item = |waiting: Waiting| Item {
        tokens: (estimate(&waiting) * scale) as u32,
        kind: waiting.kind,
        name: waiting.name,
    };
    waiting.drain(..).map(item).filter(|item| item.tokens > 0).collect()
}
