//! Our JSON scanner against serde_json: the same lines pass, and a string has the same text.

use carrycost_fuzz::read;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

pub fn run(text: &str) {
    let line = format!("{{\"a\":{}}}", text.replace('\n', " "));
    // Only our scanner limits nesting, and only it takes several rows on a line.
    let is_shallow = line.matches(['[', '{']).count() <= 128;
    let mut values = serde_json::Deserializer::from_str(&line).into_iter::<IgnoredAny>();
    let is_json = values.next().is_some_and(|value| value.is_ok());
    if is_shallow && (!is_json || values.byte_offset() == line.len()) {
        assert_eq!(read(format!("{line}\n").as_bytes()).status().skipped_lines, u64::from(!is_json));
    }

    let spelled = format!("\"{text}\"");
    if let Ok(Value::String(decoded)) = serde_json::from_str(&spelled) {
        let written = |content: &str| {
            let call = |id: u32, block: &str| {
                let usage = json!({"input_tokens": id * 1_000_000});
                let message =
                    format!(r#"{{"id":"{id}","model":{content},"usage":{usage},"content":[{block}]}}"#);
                format!("{{\"type\":\"assistant\",\"message\":{message}}}\n")
            };
            let write = format!(
                r#"{{"type":"tool_use","id":"t","name":"Write","input":{{"path":"a","content":{content}}}}}"#
            );
            let result = json!({"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "t"}]}});
            let session = read(format!("{}{result}\n{}", call(1, &write), call(2, "")).as_bytes());
            (session.status().model, session.buckets().files[0].tokens)
        };
        assert_eq!(written(&spelled), written(&Value::from(decoded).to_string()));
    }
}
