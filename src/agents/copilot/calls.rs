//! The rows that tell of calls. The conversation's have a record each; a summary's and a side question's have none.

use serde::{Deserialize, Serialize};

use super::row::{Row, Usage};
use super::totals::Totals;
use crate::Tokens;
use crate::agents::event::{Event, Sink};
use crate::agents::json::{BadRow, Raw};
use crate::base::key::{combine, key_of};
use crate::base::text::clipped;
use crate::record::{Fact, RowId, Sighting, ThreadKind, Tier};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Calls {
    pub totals: Totals,
    /// The rows being read are a fork's copy of its parent's.
    pub is_in_copy: bool,
    /// The model in use, which an older version's summary does not name.
    model: String,
    summary: Summary,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Summary {
    #[default]
    NotAsked,
    Asked,
    Billed,
}

impl Calls {
    pub fn begin_run(&mut self) {
        self.totals.begin_run();
        self.summary = Summary::NotAsked;
    }

    pub fn choose_model(&mut self, model: Raw, emit: Sink) {
        if let Some(model) = model.text() {
            self.model = clipped(&model, 200).into();
            emit(Event::ModelChosen(priced_as(&model).0));
        }
    }

    pub fn record(&mut self, row: &Row, usage: &Usage, emit: Sink) -> Result<(), BadRow> {
        self.totals.pass_record();
        if self.is_in_copy && row.child().is_empty() {
            emit(Event::Fact(Fact::ForkOf(usage.accounting.session.word())));
        }
        let kind = match usage.purpose.word() {
            purpose if purpose.contains("compaction") => ThreadKind::Compaction,
            "conversation-background" | "conversation-sampling" => ThreadKind::Aside,
            _ => ThreadKind::Main,
        };
        self.bill(row, kind, usage, usage.tokens()?, emit);
        Ok(())
    }

    /// A call beside the conversation.
    pub fn side_call(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        let kind = if self.summary == Summary::NotAsked { ThreadKind::Aside } else { ThreadKind::Compaction };
        let tokens = row.data.usage.parse::<Usage>().tokens()?;
        self.bill(row, kind, &row.data.model_call.parse(), tokens, emit);
        Ok(())
    }

    pub fn begin_summary(&mut self) {
        self.summary = Summary::Asked;
    }

    /// The end of a compaction repeats its call's counts, and in older versions is alone in having them.
    pub fn end_summary(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        let is_billed = std::mem::take(&mut self.summary) == Summary::Billed;
        if !is_billed && row.data.usage.is_set() {
            let usage: Usage = row.data.usage.parse();
            self.bill(row, ThreadKind::Compaction, &usage, usage.tokens()?, emit);
        } else if !is_billed && row.data.success.is_true() {
            self.totals.lose_a_call();
        }
        Ok(())
    }

    /// Bills a reply's output, where no record has.
    pub fn reply(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        let (data, output) = (&row.data, row.data.output.count()?);
        if self.totals.pass_reply(data.call_id.key(), data.model.word(), output) {
            let call = Usage { model: data.model, call_id: data.call_id, ..Usage::default() };
            self.bill(row, ThreadKind::Main, &call, Tokens { output, ..Tokens::default() }, emit);
        }
        Ok(())
    }

    /// Bills what only the totals tell, as one call for each model.
    pub fn shutdown(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
        for (model, total) in self.totals.shut_down(&row.data.totals.parse())? {
            let id = row.id.or(row.timestamp).key().map(|id| RowId::Local(combine(id, key_of(model))));
            let mut call = self.sighting(row, id, ThreadKind::Main, model, total.tokens);
            // The sum of many prompts is no context, and must not reach the price of a long one.
            call.usage.context /= total.requests.max(1);
            emit(Event::Call(Sighting { measures_context: false, ..call }));
        }
        Ok(())
    }

    fn bill(&mut self, row: &Row, kind: ThreadKind, call: &Usage, tokens: Tokens, emit: Sink) {
        if kind == ThreadKind::Compaction && self.summary == Summary::Asked {
            self.summary = Summary::Billed;
        }
        let id = call.call_id.or(row.id).key().map(RowId::Local);
        let model = call.model.text().unwrap_or(self.model.as_str().into());
        let call = self.sighting(row, id, kind, &model, tokens);
        match row.child() {
            "" => emit(Event::Call(call)),
            _ if self.is_in_copy => {}
            child => emit(Event::Relayed(clipped(child, 200), call)),
        }
    }

    fn sighting<'a>(
        &self,
        row: &Row,
        id: Option<RowId>,
        kind: ThreadKind,
        model: &'a str,
        tokens: Tokens,
    ) -> Sighting<'a> {
        let (model, tier) = priced_as(model);
        let mut call = Sighting::new(id, kind, model, tokens, row.timestamp.time());
        (call.usage.tier, call.is_inherited) = (tier, self.is_in_copy);
        call
    }
}

/// Copilot lists a Claude model's long window and its fast mode as models of their own.
fn priced_as(model: &str) -> (&str, Tier) {
    if !model.starts_with("claude-") {
        return (model, Tier::Standard);
    }
    match model.strip_suffix("-fast") {
        Some(model) => (model, Tier::Fast),
        None => (model.trim_end_matches("-internal").trim_end_matches("-1m"), Tier::Standard),
    }
}
