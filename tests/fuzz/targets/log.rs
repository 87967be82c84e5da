//! A prompt, a reply, a command, its output and a second prompt, with a form feed between each two.

use carrycost::log::{Log, MOST_TOKENS, Surroundings};
use carrycost_fuzz::{lines, read};
use serde_json::{Value, json};

fn user(content: impl Into<Value>) -> Value {
    json!({"type": "user", "cwd": "/p", "message": {"role": "user", "content": content.into()}})
}

fn call(id: &str, block: Value) -> Value {
    json!({"type": "assistant", "message": {"id": id, "usage": {"input_tokens": 1_000}, "content": [block]}})
}

/// The log of these rows, once it and the draft have been checked.
fn log_of(rows: &[Value]) -> Option<Log> {
    let session = read(lines(rows).as_bytes());
    if let Some(draft) = session.draft() {
        draft.check().expect("a draft can be saved");
        let markdown = draft.markdown();
        assert!(markdown.chars().all(|c| !c.is_control() || "\n\t".contains(c)), "{markdown:?}");
    }
    let log = session.log(&Surroundings::default())?;
    assert!(log.tokens <= MOST_TOKENS && log.text.starts_with("<carrycost-log>\n"));
    assert_eq!(log.text.split_once("</carrycost-log>").map(|(_, rest)| rest), Some(""), "it ends once");
    assert_eq!(log.text.matches("</user>").count(), log.prompts, "only the user has the user's tags");
    Some(log)
}

fn prompts(log: &Log) -> Vec<&str> {
    log.text.split("\n</user>").filter_map(|part| Some(part.split_once("\n<user>\n")?.1)).collect()
}

pub fn run(text: &str) {
    let mut parts = text.split('\u{c}');
    let [first, reply, command, output, second] = [(); 5].map(|()| parts.next().unwrap_or_default());
    let says = |id, text: &str| call(id, json!({"type": "text", "text": text}));
    let restarted = |log: &str| {
        let mut row = user(log);
        row["rowSource"] = "hook".into();
        log_of(&[json!({"type": "system", "subtype": "compact_boundary"}), row, says("d", "Done.")])
    };
    let log = log_of(&[
        user(first),
        says("a", reply),
        call("b", json!({"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": command}})),
        user(json!([{"type": "tool_result", "tool_use_id": "t", "content": output}])),
        user(second),
        says("c", "Done."),
    ]);
    if let Some(log) = log {
        let next = restarted(&log.text).expect("a log stands for its conversation");
        assert_eq!(prompts(&next), prompts(&log), "the user's words pass a restart unchanged");
    }
    restarted(&format!("<carrycost-log>\n{text}"));
}
