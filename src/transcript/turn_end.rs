//! How a turn ended, for the ends that no hook reports.

use bstr::ByteSlice;

use super::json::{self, Content, Raw, fields};

/// What a transcript shows of a turn. Times are in Unix milliseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TurnEnd {
    Interrupted(i64),
    Finished(i64),
    /// The model has not replied, as when a prompt is taken back at once.
    Unanswered,
    Running,
}

fields! {
    struct Row {
        r#type = "type": Raw<'a>,
        timestamp = "timestamp": Raw<'a>,
        is_sidechain = "isSidechain": Raw<'a>,
        message = "message": Message<'a>,
        payload = "payload": Block<'a>,
    }

    struct Message {
        model = "model": Raw<'a>,
        stop_reason = "stop_reason": Raw<'a>,
        content = "content": Content<'a, Block<'a>>,
    }

    struct Block {
        r#type = "type": Raw<'a>,
        text = "text": Raw<'a>,
    }
}

/// The end of the turn that began at `start`, from the rows written since.
pub(crate) fn turn_end(rows: &[u8], start: i64) -> TurnEnd {
    let mut end = TurnEnd::Unanswered;
    for line in rows.lines().rev() {
        let line = line.to_str_lossy();
        let Some((row, _)) = json::first::<Row>(&line) else { continue };
        let Some(at) = row.timestamp.time().filter(|&at| at >= start && !row.is_sidechain.is_true()) else {
            continue;
        };
        let Message { model, stop_reason, content } = &row.message;
        let mut texts = content.blocks.iter().map(|block| block.text).chain([content.text]);
        // In Claude Code the latest reply or interrupt decides. In Codex a later end is another turn's.
        match (row.r#type.word(), row.payload.r#type.word()) {
            ("user", _) if texts.any(|text| text.word().starts_with("[Request interrupted by user")) => {
                return TurnEnd::Interrupted(at);
            }
            ("assistant", _) if model.word() == "<synthetic>" => {}
            ("assistant", _) if stop_reason.word() == "end_turn" => return TurnEnd::Finished(at),
            ("assistant", _) => return TurnEnd::Running,
            ("event_msg", "turn_aborted") => end = TurnEnd::Interrupted(at),
            ("event_msg", "task_complete") => end = TurnEnd::Finished(at),
            ("event_msg" | "response_item", _) if end == TurnEnd::Unanswered => end = TurnEnd::Running,
            _ => {}
        }
    }
    end
}
