//! The calls and quota readings that Codex's rows describe.

use serde::{Deserialize, Serialize};

use super::lineage::Lineage;
use super::row::{Counters, Payload, RateLimits, Row};
use crate::Tokens;
use crate::agents::event::{Event, Sink};
use crate::agents::json::BadRow;
use crate::base::key::{Key, combine};
use crate::record::{QuotaReading, RowId, Sighting, ThreadKind, Tier, Usage};

/// The two kinds of row that report a call. Newer versions write both.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum UsageRowKind {
    /// `token_usage_record`.
    Record,
    /// `token_count`.
    Counter,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Calls {
    model: String,
    tier: Tier,
    turn: Option<Key>,
    /// A digest of the running total in the latest row of each kind.
    counter_total: Option<Key>,
    record_total: Option<Key>,
    /// The latest counter's call, which tells a repeat where a total cannot be read.
    counter_tokens: Tokens,
    latest_response: Option<Key>,
    latest: Option<LatestReport>,
    /// The kind of row that reported the latest call, until the other kind has too.
    unpaired: Option<UsageRowKind>,
    /// A digest of the latest quota readings, which most rows only repeat.
    rate_limits: Option<Key>,
}

#[derive(Serialize, Deserialize)]
struct LatestReport {
    id: Option<RowId>,
    model: String,
    usage: Usage,
}

impl Calls {
    pub fn take_settings(&mut self, settings: &Payload, emit: Sink) {
        if let Some(model) = settings.model.text() {
            emit(Event::ModelChosen(&model));
            emit(Event::EffortChosen(settings.effort.word()));
            self.model = model.into();
        }
        if settings.service_tier.is_set() || settings.service_tier.is_null() {
            self.tier = Tier::named(settings.service_tier.word());
        }
        self.turn = settings.turn_id.key().or(self.turn);
    }

    /// Takes in a `token_count` row, which is written again and again until the next call moves its total.
    pub fn counter(&mut self, row: &Row, lineage: &Lineage, emit: Sink) -> Result<(), BadRow> {
        if !lineage.is_copying() {
            self.quota(row, emit);
        }
        // A row that only brings quota readings.
        if row.payload.info.is_null() {
            return Ok(());
        }
        let Counters { last_token_usage, total_token_usage } = row.payload.info.parse();
        let (tokens, total) = (last_token_usage.tokens()?, total_token_usage.as_running_total());
        if tokens.is_zero() {
            return Ok(());
        }
        let is_repeat = match total.zip(self.counter_total) {
            Some((now, before)) => now == before,
            None => tokens == self.counter_tokens,
        };
        if is_repeat {
            self.counter_total = total.or(self.counter_total);
        } else {
            (self.counter_total, self.counter_tokens) = (total, tokens);
            self.report(UsageRowKind::Counter, self.id(None, total, lineage), tokens, row, lineage, emit);
        }
        Ok(())
    }

    /// Takes in a `token_usage_record` row. One that leaves the total where it was is a compaction's own call.
    pub fn record(&mut self, row: &Row, lineage: &Lineage, emit: Sink) -> Result<(), BadRow> {
        let (tokens, response) = (row.payload.usage.tokens()?, row.payload.response_id.key());
        let total = row.payload.thread_token_usage.as_running_total();
        if response.is_some() && response == self.latest_response {
            return Ok(());
        }
        self.latest_response = response;
        let id = self.id(response, total, lineage);
        if total.is_some() && total == self.record_total {
            let model = row.payload.model.text().unwrap_or(self.model.as_str().into());
            let id = id.filter(|_| response.is_some());
            emit(Event::Call(self.sighting(id, ThreadKind::Compaction, &model, tokens, row, lineage)));
            self.latest = None;
        } else {
            self.record_total = total;
            self.report(UsageRowKind::Record, id, tokens, row, lineage, emit);
        }
        Ok(())
    }

    /// Only the row that ends a compaction shows that the latest call wrote its summary.
    pub fn compacted(&mut self, row: &Row, emit: Sink) {
        let is_named =
            row.payload.response_id.is_set() && row.payload.response_id.key() == self.latest_response;
        if let Some(LatestReport { id: id @ Some(_), model, usage }) =
            self.latest.as_ref().filter(|_| is_named)
        {
            let call = Sighting::new(*id, ThreadKind::Compaction, model, usage.tokens, usage.at);
            emit(Event::Call(Sighting { usage: *usage, ..call }));
        }
    }

    /// The running total tells a session's calls apart. What tells sessions apart must survive a fork's copy.
    fn id(&self, response: Option<Key>, total: Option<Key>, lineage: &Lineage) -> Option<RowId> {
        let scope = self.turn.or(response).or(lineage.author());
        let key = total.into_iter().chain(response).reduce(combine)?;
        Some(scope.map_or(RowId::Local(key), |scope| RowId::Unique(combine(scope, key))))
    }

    fn report(
        &mut self,
        source: UsageRowKind,
        id: Option<RowId>,
        tokens: Tokens,
        row: &Row,
        lineage: &Lineage,
        emit: Sink,
    ) {
        let is_as_latest = self.latest.as_ref().is_some_and(|latest| latest.usage.tokens == tokens);
        if self.unpaired.take().is_some_and(|first| first != source && is_as_latest) {
            return;
        }
        let model = row.payload.model.text().unwrap_or(self.model.as_str().into());
        let call = self.sighting(id, ThreadKind::Main, &model, tokens, row, lineage);
        emit(Event::Call(call));
        let latest = LatestReport { id, usage: call.usage, model: model.into() };
        (self.latest, self.unpaired) = (Some(latest), Some(source));
    }

    fn sighting<'a>(
        &self,
        id: Option<RowId>,
        kind: ThreadKind,
        model: &'a str,
        tokens: Tokens,
        row: &Row,
        lineage: &Lineage,
    ) -> Sighting<'a> {
        let mut call = Sighting::new(id, kind, model, tokens, row.timestamp.time());
        (call.usage.tier, call.is_inherited) = (self.tier, lineage.is_copying());
        call
    }

    fn quota(&mut self, row: &Row, emit: Sink) {
        let spelled = Some(crate::base::key::key_of(row.payload.rate_limits.spelling()));
        if std::mem::replace(&mut self.rate_limits, spelled) == spelled {
            return;
        }
        let RateLimits { limit_id, primary, secondary } = row.payload.rate_limits.parse();
        // Some models have a quota of their own, under another id.
        if !matches!(limit_id.word(), "" | "codex") {
            return;
        }
        let readings = [primary, secondary].into_iter().filter_map(|window| {
            let (minutes, used) = (window.window_minutes.number()?, window.used_percent.amount()?);
            // Older versions give a minute less than the whole hours.
            let minutes = if minutes % 60 == 59 { minutes + 1 } else { minutes };
            QuotaReading::new(row.timestamp.time()?, minutes, used, window.resets_at.amount())
        });
        let readings = Vec::from_iter(readings);
        if !readings.is_empty() {
            emit(Event::Quota(&readings));
        }
    }
}
