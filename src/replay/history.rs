//! A session's [`History`](crate::report::History) as a program hands it back, which has no notes.

use serde::Deserialize;

use super::call::{PastCall, Share};
use super::conversation::Conversation;
use crate::Tokens;
use crate::agents::Agent;
use crate::base::key::KeySet;
use crate::base::order::sorted;
use crate::pricing::Rates;
use crate::record::MissCause;

/// The part of a history that a replay takes.
#[derive(Deserialize)]
pub struct RecordedHistory {
    agent: Option<Agent>,
    calls: Vec<RecordedCall>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RecordedCall {
    id: Option<u64>,
    segment: u32,
    at: Option<i64>,
    #[serde(default)]
    model: String,
    after_prompt: bool,
    #[serde(rename = "L")]
    context: u64,
    #[serde(default)]
    files_read: u64,
    #[serde(default)]
    is_inherited: bool,
    tokens: Tokens,
    rates: Option<Rates>,
    miss: Option<RecordedMiss>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RecordedMiss {
    cause: Option<MissCause>,
    #[serde(default)]
    is_unavoidable: bool,
}

impl RecordedHistory {
    /// One conversation for each. A call that several hold unmarked is taken for that of the shortest.
    pub fn conversations(histories: Vec<Self>) -> Vec<Conversation> {
        let numbered = Vec::from_iter(histories.into_iter().enumerate());
        let (mut seen, mut made) = (KeySet::default(), Vec::new());
        for (place, mut history) in sorted(numbered, |one, other| one.1.calls.len().cmp(&other.1.calls.len()))
        {
            for call in &mut history.calls {
                call.is_inherited = call.is_inherited || call.id.is_some_and(|id| !seen.insert(id));
            }
            made.push((place, history.conversation()));
        }
        sorted(made, |one, other| one.0.cmp(&other.0)).into_iter().map(|(_, one)| one).collect()
    }

    fn conversation(&self) -> Conversation {
        let model = self.calls.last().map_or("", |call| &call.model).into();
        let mut conversation = Conversation { agent: self.agent, model, ..Conversation::default() };
        let (mut segment, mut floor) = (None, 0);
        for recorded in &self.calls {
            let opens_segment = segment.replace(recorded.segment) != Some(recorded.segment);
            floor = if opens_segment { recorded.context } else { floor };
            let RecordedCall { at, after_prompt, context, tokens, rates, ref miss, .. } = *recorded;
            let call = PastCall {
                at,
                opens_segment,
                context,
                floor,
                files: recorded.files_read,
                tokens,
                rates,
                miss: miss.as_ref().map(|miss| miss.cause.unwrap_or(MissCause::Unknown)),
                voids_cache: miss.as_ref().is_some_and(|miss| miss.is_unavoidable),
                after_prompt,
                is_in_period: true,
                share: if recorded.is_inherited { Share::Inherited } else { Share::Own },
                ..PastCall::default()
            };
            conversation.calls.push(call.after(conversation.calls.last()));
        }
        conversation
    }
}
