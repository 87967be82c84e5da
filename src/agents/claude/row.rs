//! The fields of a Claude Code row that matter. The rest is skipped undecoded.

use crate::Tokens;
use crate::agents::json::{BadRow, Body, Content, Raw, fields};

fields! {
    pub(in crate::agents) struct Row {
        r#type = "type": Raw<'a>,
        subtype = "subtype": Raw<'a>,
        uuid = "uuid": Raw<'a>,
        parent_uuid = "parentUuid": Raw<'a>,
        session_id = "sessionId": Raw<'a>,
        process = "session_id": Raw<'a>,
        forked_from = "forkedFrom": Raw<'a>,
        copy_of = "copyOf": Raw<'a>,
        leaf_uuid = "leafUuid": Raw<'a>,
        request_id = "requestId": Raw<'a>,
        requested_model = "requestedModel": Raw<'a>,
        effort = "effort": Raw<'a>,
        per_turn_effort = "perTurnEffort": Raw<'a>,
        git_branch = "gitBranch": Raw<'a>,
        team_name = "teamName" | "team_name": Raw<'a>,
        tool_use_result = "toolUseResult": Raw<'a>,
        agent_name = "agentName": Raw<'a>,
        agent_id = "agentId": Raw<'a>,
        title = "customTitle" | "aiTitle" | "summary": Raw<'a>,
        pr_address = "prUrl": Raw<'a>,
        pr_repository = "prRepository": Raw<'a>,
        pr_number = "prNumber": Raw<'a>,
        start_time = "startTime": Raw<'a>,
        total_duration = "totalDuration": Raw<'a>,
        total_cost = "totalCostUSD": Raw<'a>,
        timestamp = "timestamp": Raw<'a>,
        cwd = "cwd" | "relocatedCwd": Raw<'a>,
        is_sidechain = "isSidechain": Raw<'a>,
        is_meta = "isMeta": Raw<'a>,
        is_compact_summary = "isCompactSummary": Raw<'a>,
        is_api_error = "isApiErrorMessage": Raw<'a>,
        is_aborted = "isAbortedMidStream": Raw<'a>,
        source_tool_use_id = "sourceToolUseID": Raw<'a>,
        origin = "origin": Origin<'a>,
        message = "message": Message<'a>,
        attachment = "attachment": Attachment<'a>,
        rendered = "rendered": Raw<'a>,
        progress = "data": Progress<'a>,
        usage = "usage": Raw<'a>,
        agent_type = "agentSetting" | "attributionAgent": Raw<'a>,
        hooks = "hookInfos": Raw<'a>,
    }

    pub(in crate::agents) struct Progress {
        agent_id = "agentId": Raw<'a>,
        message = "message": Raw<'a>,
    }

    pub(in crate::agents) struct Origin {
        kind = "kind": Raw<'a>,
    }

    pub(in crate::agents) struct Message {
        id = "id": Raw<'a>,
        role = "role": Raw<'a>,
        model = "model": Raw<'a>,
        stop_reason = "stop_reason": Raw<'a>,
        stop_details = "stop_details": Raw<'a>,
        content = "content": Content<'a, Block<'a>>,
        usage = "usage": Usage<'a>,
        diagnostics = "diagnostics": Diagnostics<'a>,
    }

    pub(in crate::agents) struct Block {
        r#type = "type": Raw<'a>,
        text = "text": Raw<'a>,
        id = "id": Raw<'a>,
        name = "name": Raw<'a>,
        input = "input": Raw<'a>,
        tool_use_id = "tool_use_id": Raw<'a>,
        content = "content": Body<'a>,
        is_error = "is_error": Raw<'a>,
        trigger = "trigger": Raw<'a>,
    }

    /// Why a model declined to answer.
    pub(in crate::agents) struct Refusal {
        category = "category": Raw<'a>,
    }

    pub(in crate::agents) struct Diagnostics {
        cache_miss_reason = "cache_miss_reason": MissReason<'a>,
    }

    pub(in crate::agents) struct MissReason {
        r#type = "type": Raw<'a>,
    }

    /// A call's usage, or that of one of its iterations.
    pub(in crate::agents) struct Usage {
        r#type = "type": Raw<'a>,
        model = "model": Raw<'a>,
        input_tokens = "input_tokens": Raw<'a>,
        cache_read_input_tokens = "cache_read_input_tokens": Raw<'a>,
        cache_creation_input_tokens = "cache_creation_input_tokens": Raw<'a>,
        output_tokens = "output_tokens": Raw<'a>,
        cache_creation = "cache_creation": Lifetimes<'a>,
        speed = "speed": Raw<'a>,
        service_tier = "service_tier": Raw<'a>,
        server_tool_use = "server_tool_use": ServerTools<'a>,
        inference_geo = "inference_geo": Raw<'a>,
        iterations = "iterations": Vec<Raw<'a>>,
        _summaries = "total_tokens" | "cost" | "cost_details" | "output_tokens_details": Raw<'a>;
        ..strangers
    }

    pub(in crate::agents) struct ServerTools {
        web_search_requests = "web_search_requests": Raw<'a>,
    }

    pub(in crate::agents) struct Lifetimes {
        ephemeral_5m_input_tokens = "ephemeral_5m_input_tokens": Raw<'a>,
        ephemeral_1h_input_tokens = "ephemeral_1h_input_tokens": Raw<'a>,
    }
}

impl<'a> Message<'a> {
    /// Its text, or the first of them.
    pub fn body(&self) -> Body<'a> {
        Body::of(self.blocks("text").next().map_or(self.content.text, |block| block.text))
    }

    #[inline]
    pub fn blocks<'m>(&'m self, kind: &'m str) -> impl Iterator<Item = &'m Block<'a>> {
        self.content.blocks.iter().filter(move |block| block.r#type.word() == kind)
    }
}

impl<'a> Usage<'a> {
    pub fn prompt_counts(&self) -> [Raw<'a>; 3] {
        [self.input_tokens, self.cache_read_input_tokens, self.cache_creation_input_tokens]
    }

    pub fn has_counts(&self) -> bool {
        self.output_tokens.is_set() || self.prompt_counts().iter().any(|count| count.is_set())
    }

    /// The API writes null for a prompt count of 0, and a proxy may leave it out.
    pub fn lacks_a_count(&self) -> bool {
        !self.output_tokens.is_set() || self.strangers.may_replace(&self.prompt_counts())
    }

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

fields! {
    pub(in crate::agents) struct Attachment {
        r#type = "type": Raw<'a>,
        filename = "filename": Raw<'a>,
        path = "path": Raw<'a>,
        snippet = "snippet": Body<'a>,
        content = "content": Raw<'a>,
        prompt = "prompt": Body<'a>,
        mode = "commandMode" | "source": Raw<'a>,
        origin = "origin": Origin<'a>,
        is_meta = "isMeta": Raw<'a>,
        plugin = "plugin": Raw<'a>,
        sent = "sent": Raw<'a>,
        came = "came": Raw<'a>,
        names = "names" | "addedNames" | "addedTypes": Raw<'a>,
        entries = "files" | "addedLines" | "addedBlocks" | "systemPrompt": Raw<'a>,
        detail = "tools" | "builtInTypes" | "hookEvent": Raw<'a>,
    }

    /// The `content` of a `nested_memory` or `file` attachment.
    pub(in crate::agents) struct AttachedText {
        content = "content": Body<'a>,
        file = "file": Raw<'a>,
    }
}
