//! The fields of a Claude Code row that matter. The rest is skipped undecoded.

use serde::Deserialize;

use crate::Tokens;
use crate::transcript::json::{Content, Object, Raw};
use crate::transcript::{BadRow, Body};

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"), rename_all = "camelCase")]
pub(in crate::transcript) struct Row<'a> {
    pub(super) r#type: Raw<'a>,
    pub(super) subtype: Raw<'a>,
    pub(super) uuid: Raw<'a>,
    pub(super) parent_uuid: Raw<'a>,
    pub(super) session_id: Raw<'a>,
    pub(super) request_id: Raw<'a>,
    pub(super) timestamp: Raw<'a>,
    pub(super) cwd: Raw<'a>,
    pub(super) is_sidechain: Raw<'a>,
    pub(super) is_meta: Raw<'a>,
    pub(super) is_compact_summary: Raw<'a>,
    #[serde(rename = "sourceToolUseID")]
    pub(super) source_tool_use_id: Raw<'a>,
    pub(super) origin: Object<Origin<'a>>,
    pub(super) message: Object<Message<'a>>,
    pub(super) attachment: Object<Attachment<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Origin<'a> {
    pub kind: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Message<'a> {
    pub id: Raw<'a>,
    pub model: Raw<'a>,
    pub content: Option<Content<'a, Block<'a>>>,
    pub usage: Object<Usage<'a>>,
    pub diagnostics: Object<Diagnostics<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Block<'a> {
    pub r#type: Raw<'a>,
    pub text: Raw<'a>,
    pub id: Raw<'a>,
    pub name: Raw<'a>,
    pub input: Raw<'a>,
    pub tool_use_id: Raw<'a>,
    pub content: Body<'a>,
    pub is_error: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Diagnostics<'a> {
    pub cache_miss_reason: Object<MissReason<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct MissReason<'a> {
    pub r#type: Raw<'a>,
}

/// A call's usage, or that of one of its iterations.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Usage<'a> {
    pub r#type: Raw<'a>,
    pub model: Raw<'a>,
    input_tokens: Raw<'a>,
    cache_read_input_tokens: Raw<'a>,
    cache_creation_input_tokens: Raw<'a>,
    output_tokens: Raw<'a>,
    cache_creation: Object<Lifetimes<'a>>,
    pub speed: Raw<'a>,
    pub inference_geo: Raw<'a>,
    pub iterations: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Lifetimes<'a> {
    ephemeral_5m_input_tokens: Raw<'a>,
    ephemeral_1h_input_tokens: Raw<'a>,
}

impl Usage<'_> {
    pub fn tokens(&self) -> Result<Tokens, BadRow> {
        let one_hour = self.cache_creation.ephemeral_1h_input_tokens.count()?;
        let five_minutes = self.cache_creation.ephemeral_5m_input_tokens.count()?;
        Ok(Tokens {
            input: self.input_tokens.count()?,
            cache_read: self.cache_read_input_tokens.count()?,
            cache_write_5m: five_minutes
                .max(self.cache_creation_input_tokens.count()?.saturating_sub(one_hour)),
            cache_write_1h: one_hour,
            output: self.output_tokens.count()?,
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Attachment<'a> {
    pub r#type: Raw<'a>,
    pub filename: Raw<'a>,
    pub path: Raw<'a>,
    pub snippet: Body<'a>,
    pub content: Raw<'a>,
    pub sent: Raw<'a>,
    pub came: Raw<'a>,
}

/// The `content` of a `nested_memory` or `file` attachment.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct AttachedText<'a> {
    pub content: Body<'a>,
    pub file: Raw<'a>,
}
