//! The fields of a Codex row that matter. The rest is skipped undecoded.

use crate::Tokens;
use crate::agents::json::{BadRow, Body, Raw, fields};
use crate::base::key::{Key, combine, key_of};

fields! {
    pub(in crate::agents) struct Row {
        r#type = "type": Raw<'a>,
        timestamp = "timestamp": Raw<'a>,
        payload = "payload": Payload<'a>,
    }

    pub(in crate::agents) struct Payload {
        r#type = "type": Raw<'a>,
        id = "id": Raw<'a>,
        thread_id = "thread_id": Raw<'a>,
        turn_id = "turn_id": Raw<'a>,
        thread_name = "thread_name": Raw<'a>,
        child = "agent_thread_id" | "new_thread_id": Raw<'a>,
        kind = "kind": Raw<'a>,
        cwd = "cwd": Raw<'a>,
        git = "git": Raw<'a>,
        source = "source": Raw<'a>,
        thread_source = "thread_source": Raw<'a>,
        parent_thread_id = "parent_thread_id": Raw<'a>,
        forked_from_id = "forked_from_id": Raw<'a>,
        creator_account_id = "creator_account_id": Raw<'a>,
        creator_user_id = "creator_user_id": Raw<'a>,
        history_base = "history_base": Raw<'a>,
        model = "model": Raw<'a>,
        provider = "model_provider" | "model_provider_id": Raw<'a>,
        effort = "effort" | "reasoning_effort": Raw<'a>,
        service_tier = "service_tier": Raw<'a>,
        thread_settings = "thread_settings": Raw<'a>,
        info = "info": Raw<'a>,
        rate_limits = "rate_limits": Raw<'a>,
        response_id = "response_id" | "compaction_response_id": Raw<'a>,
        usage = "usage": Usage<'a>,
        thread_token_usage = "thread_token_usage": Usage<'a>,
        call_id = "call_id": Raw<'a>,
        name = "name": Raw<'a>,
        arguments = "arguments": Raw<'a>,
        input = "input": Raw<'a>,
        output = "output": Body<'a>,
        message = "message": Body<'a>,
        images = "images": Raw<'a>,
        phase = "phase": Raw<'a>,
        item = "item": Item<'a>,
        role = "role": Raw<'a>,
        namespace = "namespace": Raw<'a>,
        invocation = "invocation": Item<'a>,
        contents = "content" | "tools" | "base_instructions" | "replacement_history": Raw<'a>,
        labels = "internal_chat_message_metadata_passthrough": Raw<'a>,
    }

    pub(in crate::agents) struct Item {
        command = "command": Raw<'a>,
        output = "aggregated_output": Body<'a>,
        content = "content": Body<'a>,
        r#type = "type": Raw<'a>,
        status = "status": Raw<'a>,
        server = "server": Raw<'a>,
        child = "agent_thread_id": Raw<'a>,
        kind = "kind": Raw<'a>,
    }

    pub(in crate::agents) struct Counters {
        total_token_usage = "total_token_usage": Usage<'a>,
        last_token_usage = "last_token_usage": Usage<'a>,
    }

    pub(in crate::agents) struct Usage {
        input_tokens = "input_tokens": Raw<'a>,
        cached_input_tokens = "cached_input_tokens": Raw<'a>,
        cache_write_input_tokens = "cache_write_input_tokens": Raw<'a>,
        output_tokens = "output_tokens": Raw<'a>,
        total_tokens = "total_tokens": Raw<'a>,
        _reasoning = "reasoning_output_tokens": Raw<'a>;
        ..strangers
    }

    /// The small objects within a session's first row.
    pub(in crate::agents) struct Detail {
        branch = "branch": Raw<'a>,
        subagent = "subagent": Raw<'a>,
        thread_spawn = "thread_spawn": Raw<'a>,
        other = "other": Raw<'a>,
        thread_id = "thread_id" | "parent_thread_id": Raw<'a>,
        end_byte_offset = "end_byte_offset": Raw<'a>,
    }

    pub(in crate::agents) struct RateLimits {
        limit_id = "limit_id": Raw<'a>,
        primary = "primary": Window<'a>,
        secondary = "secondary": Window<'a>,
    }

    pub(in crate::agents) struct Window {
        used_percent = "used_percent": Raw<'a>,
        window_minutes = "window_minutes": Raw<'a>,
        resets_at = "resets_at": Raw<'a>,
    }
}

impl Usage<'_> {
    /// Codex counts cached tokens inside `input_tokens`, so without their number a call would cost too much.
    pub fn tokens(&self) -> Result<Tokens, BadRow> {
        let counts = [self.input_tokens, self.cached_input_tokens, self.output_tokens];
        let lacks_a_part = self.total_tokens.is_set() && counts.iter().any(|count| count.is_absent());
        if self.input_tokens.is_absent() || lacks_a_part || self.strangers.hide_one_of(&counts) {
            return Err(BadRow);
        }
        let prompt = self.input_tokens.count()?;
        let cache_read = self.cached_input_tokens.count()?.min(prompt);
        let cache_write_5m = self.cache_write_input_tokens.count()?.min(prompt - cache_read);
        let (input, output) = (prompt - cache_read - cache_write_5m, self.output_tokens.count()?);
        Ok(Tokens { input, cache_read, cache_write_5m, cache_write_1h: 0, output })
    }

    /// A running total may pass any limit on one call's counts, so it is compared as text.
    pub fn as_running_total(&self) -> Option<Key> {
        let is_number = |count: Raw| count.spelling().starts_with(|first: char| first.is_ascii_digit());
        let is_whole = is_number(self.input_tokens)
            && (is_number(self.output_tokens)
                || (self.output_tokens.is_absent() && self.total_tokens.is_absent()));
        let spelled = is_whole.then(|| key_of(self.input_tokens.spelling()))?;
        Some(combine(spelled, key_of(self.output_tokens.spelling())))
    }
}
