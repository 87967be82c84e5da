//! The fields of Copilot CLI's events that matter.

use crate::Tokens;
use crate::agents::json::{BadRow, Body, Members, Raw, fields};

fields! {
    pub(in crate::agents) struct Row {
        r#type = "type": Raw<'a>,
        id = "id": Raw<'a>,
        timestamp = "timestamp": Raw<'a>,
        agent_id = "agentId": Raw<'a>,
        data = "data": Data<'a>,
    }

    pub(in crate::agents) struct Data {
        session_id = "sessionId": Raw<'a>,
        start_time = "startTime": Raw<'a>,
        context = "context": Raw<'a>,
        cwd = "cwd": Raw<'a>,
        branch = "branch": Raw<'a>,
        title = "title": Raw<'a>,
        info_type = "infoType": Raw<'a>,
        model = "model" | "newModel" | "selectedModel": Raw<'a>,
        effort = "reasoningEffort": Raw<'a>,
        content = "content" | "summaryContent": Body<'a>,
        content_length = "contentLength": Raw<'a>,
        source = "source": Raw<'a>,
        attachments = "attachments": Raw<'a>,
        name = "name" | "agentName" | "toolName": Raw<'a>,
        tool_requests = "toolRequests": Raw<'a>,
        tool_call_id = "toolCallId": Raw<'a>,
        parent_tool = "parentToolCallId": Raw<'a>,
        arguments = "arguments": Raw<'a>,
        server = "mcpServerName": Raw<'a>,
        success = "success": Raw<'a>,
        result = "result" | "error": Outcome<'a>,
        shell = "shellExecution": Outcome<'a>,
        call_id = "apiCallId": Raw<'a>,
        output = "outputTokens": Raw<'a>,
        usage = "usage" | "compactionTokensUsed" | "responseUsage": Raw<'a>,
        model_call = "modelCall": Raw<'a>,
        totals = "modelMetrics": Raw<'a>,
    }

    pub(in crate::agents) struct Outcome {
        text = "content" | "message": Body<'a>,
        exit_code = "exitCode": Raw<'a>,
    }

    /// Counts under any of the names that the client has given them.
    pub(super) struct Usage {
        model = "model": Raw<'a>,
        call_id = "apiCallId" | "api_id": Raw<'a>,
        prompt = "inputTokens" | "prompt_tokens" | "input": Raw<'a>,
        output = "outputTokens" | "completion_tokens" | "output": Raw<'a>,
        cache_read = "cacheReadTokens" | "cachedInput": Raw<'a>,
        cache_write = "cacheWriteTokens": Raw<'a>,
        details = "prompt_tokens_details": Details<'a>,
        purpose = "interactionType": Raw<'a>,
        tool_tokens = "toolTokenCount": Raw<'a>,
        accounting = "accounting": Accounting<'a>,
    }

    pub(super) struct Details {
        cache_read = "cached_tokens": Raw<'a>,
        cache_write = "cache_creation_tokens": Raw<'a>,
    }

    pub(super) struct Accounting { session = "sourceSessionId": Raw<'a> }

    pub(super) struct ModelTotal { requests = "requests": Requests<'a>, usage = "usage": Usage<'a> }

    pub(super) struct Requests { count = "count": Raw<'a> }
}

impl Usage<'_> {
    /// The prompt's count includes both of the cache's, and the output's includes reasoning.
    pub fn tokens(&self) -> Result<Tokens, BadRow> {
        if !self.prompt.is_set() || !self.output.is_set() {
            return Err(BadRow);
        }
        let cache_read = self.cache_read.or(self.details.cache_read).count()?;
        let cache_write_5m = self.cache_write.or(self.details.cache_write).count()?;
        let input = self.prompt.count()?.saturating_sub(cache_read + cache_write_5m);
        Ok(Tokens { input, cache_read, cache_write_5m, cache_write_1h: 0, output: self.output.count()? })
    }
}

pub(super) type ByModel<'a> = Members<'a, ModelTotal<'a>>;
