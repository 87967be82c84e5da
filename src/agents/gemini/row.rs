//! The fields of a chat's rows that matter.

use crate::agents::json::{BadRow, Body, Field, Raw, Scanner, fields};

fields! {
    /// A header, a message or a change to earlier rows. An older chat is one header that holds its `messages`.
    pub(in crate::agents) struct Row {
        session_id = "sessionId": Raw<'a>,
        project_hash = "projectHash": Raw<'a>,
        start_time = "startTime": Raw<'a>,
        kind = "kind": Raw<'a>,
        directories = "directories": Raw<'a>,
        summary = "summary": Raw<'a>,
        messages = "messages": Raw<'a>,
        id = "id": Raw<'a>,
        timestamp = "timestamp": Raw<'a>,
        r#type = "type": Raw<'a>,
        content = "content": Body<'a>,
        display_content = "displayContent": Body<'a>,
        model = "model": Raw<'a>,
        tokens = "tokens": Raw<'a>,
        tool_calls = "toolCalls": Vec<ToolCall<'a>>,
        set = "$set": Raw<'a>,
        patch = "$patch": Raw<'a>,
        rewind_to = "$rewindTo": Raw<'a>;
        ..strangers
    }

    pub(in crate::agents) struct Counts {
        input = "input": Raw<'a>,
        output = "output": Raw<'a>,
        cached = "cached": Raw<'a>,
        thoughts = "thoughts": Raw<'a>,
        tool = "tool": Raw<'a>,
        total = "total": Raw<'a>;
        ..strangers
    }

    pub(in crate::agents) struct ToolCall {
        id = "id": Raw<'a>,
        name = "name": Raw<'a>,
        args = "args": Raw<'a>,
        status = "status": Raw<'a>,
        result = "result": Raw<'a>,
        child = "agentId": Raw<'a>,
    }

    pub(super) struct Part {
        text = "text": Body<'a>,
        inline_data = "inlineData": Raw<'a>,
        function_response = "functionResponse": Raw<'a>,
    }
}

impl<'a> Part<'a> {
    /// Its text as the file spells it, escapes included.
    pub(super) fn spelling(&self) -> &'a str {
        self.text.raw().word()
    }
}

impl<'a> Row<'a> {
    pub(super) fn parts(&self) -> Vec<Part<'a>> {
        parts(self.content.raw())
    }
}

/// A content is a text, one part, or a list of parts.
pub(super) fn parts(content: Raw<'_>) -> Vec<Part<'_>> {
    match content.spelling().as_bytes().first() {
        Some(b'[') => content.parse(),
        Some(b'{') => vec![content.parse()],
        _ => vec![Part { text: Body::of(content), ..Part::default() }],
    }
}

/// Visits the rows of a list one at a time, however many it has. One that is bad does not stop the others.
pub(super) fn each(list: Raw, visit: &mut dyn FnMut(&Row) -> Result<(), BadRow>) -> Result<(), BadRow> {
    if !list.spelling().starts_with('[') {
        return Ok(());
    }
    let mut outcome = Ok(());
    let read = Scanner::new(list.spelling()).list(|scanner| {
        let mut row = Row::default();
        row.read(scanner)?;
        if let Err(bad) = visit(&row) {
            outcome = Err(bad);
        }
        Some(())
    });
    read.ok_or(BadRow).and(outcome)
}
