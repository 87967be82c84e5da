//! What `claude -p` prints as `json` or `stream-json`, and the list of the same messages that its GitHub action saves.

use super::SYNTHETIC;
use super::row::{Message, Usage};
use crate::Tokens;
use crate::agents::json::{self, BadRow, Members, Raw, fields};
use crate::agents::output_row::{Billed, OutputRow, Told, Total};
use crate::record::{ThreadKind, believable_cost};

fields! {
    struct Row {
        r#type = "type": Raw<'a>,
        subtype = "subtype": Raw<'a>,
        session = "session_id": Raw<'a>,
        of_transcript = "sessionId" | "parentUuid": Raw<'a>,
        cwd = "cwd": Raw<'a>,
        timestamp = "timestamp": Raw<'a>,
        parent_tool = "parent_tool_use_id": Raw<'a>,
        message = "message": Raw<'a>,
        usage = "usage": Usage<'a>,
        models = "modelUsage": Members<'a, ModelSum<'a>>,
        cost = "total_cost_usd": Raw<'a>,
    }

    struct ModelSum {
        input = "inputTokens": Raw<'a>,
        output = "outputTokens": Raw<'a>,
        cache_read = "cacheReadInputTokens": Raw<'a>,
        cache_write = "cacheCreationInputTokens": Raw<'a>,
        cache_write_1h = "cacheCreationEphemeral1hInputTokens": Raw<'a>,
        searches = "webSearchRequests": Raw<'a>,
        cost = "costUSD": Raw<'a>,
        basis = "costBasis": Raw<'a>,
    }
}

pub(super) fn row(text: &str) -> Option<OutputRow<'_>> {
    let (row, _) = json::first::<Row>(text)?;
    (row.session.is_set() && row.of_transcript.is_absent()).then_some(())?;
    let told = match (row.r#type.word(), row.subtype.word()) {
        ("system", "init") | ("stream_event", _) => Told::Working,
        ("system" | "user", _) => Told::Nothing,
        ("assistant", _) => reply(&row).unwrap_or(Told::Working),
        ("result", _) => result(&row).unwrap_or(Told::Working),
        _ => return None,
    };
    Some(OutputRow { directory: row.cwd.text(), ..OutputRow::new(row.session, row.timestamp.time(), told) })
}

/// Its output is the count at the response's start, so it serves only as a lower bound.
fn reply(row: &Row) -> Result<Told, BadRow> {
    let Message { id, model, usage, .. } = row.message.parse();
    if model.word() == SYNTHETIC {
        return Ok(Told::Nothing);
    }
    let mut billed = Billed::call(model.word(), usage.tokens()?, row.timestamp.time());
    if row.parent_tool.is_set() {
        billed.kind = ThreadKind::Subagent;
    }
    Ok(Told::Call { id: id.key().ok_or(BadRow)?, billed, ends_run: false })
}

/// `modelUsage` has subagents, compactions and earlier runs. `usage` has only this run's main thread.
fn result(row: &Row) -> Result<Told, BadRow> {
    let (own, mut models) = (row.usage.tokens()?, Vec::new());
    for (model, sum) in &row.models.0 {
        models.push(sum.billed(model)?);
    }
    if models.is_empty() {
        // Early versions give one cost for all models.
        let billed = models.push_mut(Billed::sum("", own));
        billed.usage.recorded_cost = believable_cost(row.cost.amount());
    }
    let total = Total { models, own_if_running: Some(own) };
    let has_failed = row.subtype.word() != "success" || believable_cost(row.cost.amount()).is_some();
    if total.tokens().is_zero() && has_failed { Err(BadRow) } else { Ok(Told::Total(total)) }
}

impl ModelSum<'_> {
    fn billed(&self, model: &str) -> Result<Billed, BadRow> {
        if !self.input.is_set() || !self.output.is_set() {
            return Err(BadRow);
        }
        let cache_write_1h = self.cache_write_1h.count()?;
        let tokens = Tokens {
            input: self.input.count()?,
            cache_read: self.cache_read.count()?,
            cache_write_5m: self.cache_write.count()?.saturating_sub(cache_write_1h),
            cache_write_1h,
            output: self.output.count()?,
        };
        let mut billed = Billed::sum(model, tokens);
        billed.usage.searches = self.searches.count()?.try_into().unwrap_or(u16::MAX);
        // Any other basis is a guess, or an organisation's own price.
        let is_listed = matches!(self.basis.word(), "" | "list");
        billed.usage.recorded_cost = believable_cost(self.cost.amount()).filter(|_| is_listed);
        Ok(billed)
    }
}
