//! The calls that Claude Code's rows describe.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::SYNTHETIC;
use super::row::{self, Message, Refusal, Row};
use crate::Tokens;
use crate::agents::event::{Event, Sink};
use crate::agents::json::{BadRow, Raw};
use crate::base::key::{Key, combine, key_of};
use crate::base::text::clipped;
use crate::record::{Region, RowId, Sighting, ThreadKind, Tier, Usage};

/// Anthropic bills a request that was declined before any output only in these categories.
const BILLED_REFUSALS: [&str; 3] = ["bio", "frontier_llm", "reasoning_extraction"];
/// An id that a provider drew at random is at least this long.
const RANDOM_ID_BYTES: usize = 24;
/// Past this many recorded requests without a reply, the oldest is forgotten.
const MAX_REQUESTS: usize = 16;
/// The only calls that this plugin makes keep the cache warm.
const OUR_MOD: &str = "carrycost-autopilot";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Calls {
    /// The latest main-thread call whose context is known.
    measured: Option<Key>,
    /// A main-thread response that has only been opened so far.
    opened: Option<Opened>,
    /// The row and the model of each recorded request whose usage has not followed yet, oldest first.
    requests: Vec<(Option<Key>, String)>,
    /// The time of the latest compaction.
    compacted_at: Option<i64>,
    latest: Option<LatestRow>,
}

/// What the latest reply's row said of its prompt.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct LatestRow {
    id: Key,
    /// The spelling of each count that it stated.
    counts: [Option<Key>; 3],
    tokens: Tokens,
}

#[derive(Serialize, Deserialize)]
struct Opened {
    id: RowId,
    model: String,
    usage: Usage,
    is_inherited: bool,
}

impl Calls {
    /// Reports the calls in an assistant's row, and tells whether the reply's context is known by now.
    pub fn reply(&mut self, row: &Row, kind: ThreadKind, emit: Sink) -> Result<bool, BadRow> {
        let message = &row.message;
        let (id, model) = (id_of(row), billed_model(row));
        let mut call = sighting(id, kind, &model, &message.usage, row)?;
        call.miss_reason = message.diagnostics.cache_miss_reason.r#type.word();
        self.agree_with_latest(&mut call, &message.usage)?;
        let tokens = call.usage.tokens;
        // A proxy cannot know at the start of a response what was cached, and calls it all input.
        call.is_estimate = id.is_some()
            && message.stop_reason.is_null()
            && tokens.output <= 1
            && (tokens.input > 0 && tokens.input == tokens.prompt());
        // `/branch` puts the replies that a compaction kept after its boundary, with their old counts.
        let was_compacted = call.is_inherited && call.usage.at.is_some() && call.usage.at < self.compacted_at;
        call.measures_context &= !call.is_estimate && !was_compacted;
        report_iterations(&mut call, message, emit)?;
        if message.stop_reason.word() != "refusal" || is_billed(tokens.output, message.stop_details) {
            emit(Event::Call(call));
        }
        if kind == ThreadKind::Main {
            let Sighting { usage, is_inherited, .. } = call;
            if let Some(id) = id.filter(|id| call.is_estimate && self.measured != Some(id.key())) {
                self.opened = Some(Opened { id, model: call.model.to_owned(), usage, is_inherited });
            } else if call.measures_context {
                (self.measured, self.opened) = (id.map(RowId::key), None);
            }
        }
        Ok(call.measures_context || (id.is_some() && self.measured == id.map(RowId::key)))
    }

    /// Two rows of a reply that differ only in a count which one of them lacks would pass as two calls.
    fn agree_with_latest(&mut self, call: &mut Sighting, usage: &row::Usage) -> Result<(), BadRow> {
        let Some(id) = call.id.map(RowId::key) else { return Ok(()) };
        let counts = usage.prompt_counts().map(|count| count.is_set().then(|| key_of(count.spelling())));
        let tokens = call.usage.tokens;
        let is_same_call = |latest: &LatestRow| {
            let mut differing = latest.counts.iter().zip(&counts).filter(|(then, now)| then != now);
            latest.id == id
                && differing.next().is_some_and(|(then, now)| then.is_none() || now.is_none())
                && differing.next().is_none()
                && latest.tokens.prompt().min(tokens.prompt()) > 0
        };
        match self.latest.filter(is_same_call) {
            // The call was billed without that count, and a billed prompt cannot grow.
            Some(latest) if latest.tokens.prompt() < tokens.prompt() => return Err(BadRow),
            Some(latest) => {
                call.usage.tokens = Tokens { output: tokens.output, ..latest.tokens };
                call.usage.context = latest.tokens.prompt();
            }
            None => self.latest = Some(LatestRow { id, counts, tokens }),
        }
        Ok(())
    }

    /// Once the conversation goes on with no closing row, the opening counts are all that there is.
    pub fn settle_before(&mut self, row: &Row, emit: Sink) {
        let goes_on = |opened: &mut Opened| match row.r#type.word() {
            "assistant" => id_of(row).map(RowId::key) != Some(opened.id.key()),
            kind => matches!(kind, "user" | "system"),
        };
        if let Some(Opened { id, model, usage, is_inherited }) = self.opened.take_if(goes_on) {
            self.measured = Some(id.key());
            let call = Sighting::new(Some(id), ThreadKind::Main, &model, usage.tokens, usage.at);
            emit(Event::Call(Sighting { usage, is_inherited, is_estimate: true, ..call }));
        }
    }

    pub fn pass_boundary(&mut self, row: &Row) {
        self.compacted_at = self.compacted_at.max(row.timestamp.time());
    }

    /// Reports a compaction's or a plugin's call, which the client logs as two attachments.
    pub fn recorded(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        let attachment = &row.attachment;
        if let Some(model) = attachment.sent.parse::<Message>().model.text() {
            if self.requests.len() == MAX_REQUESTS {
                self.requests.remove(0);
            }
            self.requests.push((row.uuid.key(), clipped(&model, 200).to_owned()));
        }
        if attachment.came.is_absent() {
            return if attachment.sent.is_set() { Ok(()) } else { Err(BadRow) };
        }
        // Plugins' calls may overlap. A compaction's reply does not lie directly under its request.
        let parent = row.parent_uuid.key();
        let own = self.requests.iter().position(|(request, _)| request.is_some() && *request == parent);
        let model = match own {
            Some(at) => self.requests.remove(at).1,
            None => self.requests.last().map(|(_, model)| model.clone()).unwrap_or_default(),
        };
        let kind = match (attachment.mode.word(), attachment.plugin.word().split('@').next()) {
            (_, Some(OUR_MOD)) => ThreadKind::CacheWarming,
            ("compact", _) | ("", Some("")) => ThreadKind::Compaction,
            _ => ThreadKind::Aside,
        };
        let (id, reply) = (row.uuid.key().map(RowId::Local), attachment.came.parse::<Message>());
        let call = sighting(id, kind, &model, &reply.usage, row)?;
        emit(if kind == ThreadKind::Compaction { Event::Call(call) } else { Event::SideCall(call) });
        let is_answered = reply.role.or(reply.stop_reason).is_set();
        if is_answered && reply.usage.lacks_a_count() { Err(BadRow) } else { Ok(()) }
    }
}

/// Refuses a row that looks like a call, and was not billed in full.
pub(super) fn check(row: &Row) -> Result<(), BadRow> {
    let Message { id, model, usage, .. } = &row.message;
    let is_misread = match row.r#type.word() {
        _ if model.word() == SYNTHETIC => false,
        "assistant" => usage.lacks_a_count(),
        _ => {
            usage.has_counts()
                || (id.is_set() && model.is_set())
                || (row.usage.is_set() && row.usage.parse::<row::Usage>().has_counts())
        }
    };
    if is_misread { Err(BadRow) } else { Ok(()) }
}

/// Bedrock answers with a model's bare name, though the price follows the profile that was asked for.
fn billed_model<'a>(row: &Row<'a>) -> Cow<'a, str> {
    let answering = row.message.model.text().unwrap_or_default();
    // Only a version or a window may follow the name, as in `us.anthropic.claude-opus-4-6-v1[1m]`.
    let is_its_profile = |asked: &Cow<str>| {
        let ending = asked.split_once(".anthropic.").and_then(|(_, name)| name.strip_prefix(&*answering));
        ending.is_some_and(|ending| ending.is_empty() || ending.starts_with("-v") || ending.starts_with('['))
    };
    row.requested_model.text().filter(is_its_profile).unwrap_or(answering)
}

/// Only a call that went to the provider itself has a request id beside a random one.
fn id_of(row: &Row) -> Option<RowId> {
    let is_unique = row.request_id.is_set() && row.message.id.word().len() >= RANDOM_ID_BYTES;
    row.message.id.or(row.request_id).or(row.uuid).key().map(if is_unique {
        RowId::Unique
    } else {
        RowId::Local
    })
}

fn sighting<'a>(
    id: Option<RowId>,
    kind: ThreadKind,
    model: &'a str,
    usage: &row::Usage,
    row: &Row,
) -> Result<Sighting<'a>, BadRow> {
    let mut call = Sighting::new(id, kind, model, usage.tokens()?, row.timestamp.time());
    // Anthropic's `priority` tier is capacity that was paid for ahead, and is no faster or dearer.
    call.usage.tier = match (usage.speed.word(), usage.service_tier.word()) {
        ("" | "standard", "priority") => Tier::Standard,
        ("" | "standard", tier) | (tier, _) => Tier::named(tier),
    };
    call.usage.region = if usage.inference_geo.word() == "us" { Region::Us } else { Region::Global };
    let searches = usage.server_tool_use.web_search_requests.number().unwrap_or_default();
    call.usage.searches = searches.try_into().unwrap_or(u16::MAX);
    call.is_inherited = row.forked_from.is_set();
    Ok(call)
}

fn is_billed(output: u64, refusal: Raw) -> bool {
    output > 0 || BILLED_REFUSALS.contains(&refusal.parse::<Refusal>().category.word())
}

/// The top-level usage sums the iterations of the model that answered. The others are calls of their own:
/// advisors, compaction, and the attempts that a fallback followed.
fn report_iterations(call: &mut Sighting, message: &Message, emit: Sink) -> Result<(), BadRow> {
    if message.usage.iterations.len() < 2 {
        return Ok(());
    }
    let iterations = Vec::from_iter(message.usage.iterations.iter().map(|it| it.parse::<row::Usage>()));
    let has_fallen_back = iterations.iter().any(|iteration| iteration.r#type.word() == "fallback_message");
    let answering = if has_fallen_back { "fallback_message" } else { "message" };
    let mut refusals = message.blocks("fallback").map(|block| block.trigger);
    for (index, iteration) in iterations.iter().enumerate() {
        let tokens = iteration.tokens()?;
        let kind = match iteration.r#type.word() {
            kind if kind == answering => {
                if tokens.prompt() > 0 && call.usage.context > 0 {
                    call.usage.context = tokens.prompt();
                }
                continue;
            }
            "message" if !is_billed(tokens.output, refusals.next().unwrap_or_default()) => continue,
            "compaction" => ThreadKind::Compaction,
            _ => ThreadKind::Aside,
        };
        let model = iteration.model.text().unwrap_or(Cow::Borrowed(call.model));
        let id = call.id.map(|id| id.map(|key| combine(key, index as u64)));
        let mut aside = Sighting::new(id, kind, &model, tokens, call.usage.at);
        (aside.usage.region, aside.is_inherited) = (call.usage.region, call.is_inherited);
        emit(Event::Call(aside));
    }
    Ok(())
}
