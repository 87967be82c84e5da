//! What a record must not hold, recognised by its form.

use super::token_counts::counts_tokens;
use crate::secrets::{self, Kind};

const MOST_LINES: usize = 8;

/// Marks in lower case, separated by `|`. One that starts with a line break must start a line.
const MARKS: [(&str, &str); 3] = [
    (
        "reasoning",
        "<thinking>|<think>|<reasoning>|\nthinking:|\nreasoning:|\nchain of thought:|\nlet me think",
    ),
    (
        "a transcript or prompt",
        "\"role\":\"user\"|\"role\": \"user\"|\"role\":\"assistant\"|\"role\": \"assistant\"|\
         \"role\":\"system\"|\"role\": \"system\"|\"role\":\"tool\"|\"role\": \"tool\"|\
         \"type\":\"assistant\"|\"type\":\"user\"|\"tool_use_id\"|im_start|<system-reminder>|\
         \nsystem prompt:|\nassistant:|\nhuman:",
    ),
    (
        "raw output",
        "traceback (most recent call last)|' panicked at |) panicked at |stack backtrace:|\nerror[e|\nnpm err!|\
         \ndiff --git |\n@@ -|\ntest result: ok. |\ntest result: failed. |\
         \nexception in thread|\nstdout:|\nstderr:|\n$ ",
    ),
];

/// What `text` holds that it must not. An id may look random without being a secret.
pub(super) fn forbidden(text: &str, is_id: bool) -> Option<&'static str> {
    let lower = text.to_ascii_lowercase();
    let mut lines = String::new();
    for line in lower.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()) {
        lines.push('\n');
        lines.push_str(line);
    }
    if !secrets::find(text, if is_id { Kind::Id } else { Kind::Prose }).is_empty() {
        return Some("a secret");
    }
    if let Some((found, _)) =
        MARKS.iter().find(|(_, marks)| marks.split('|').any(|mark| lines.contains(mark)))
    {
        return Some(found);
    }
    if lines.contains("user: ") && lines.contains(" assistant: ") {
        return Some("a transcript or prompt");
    }
    if counts_tokens(&lower) {
        return Some("a token count");
    }
    (lines.split('\n').count() > MOST_LINES + 1 || lines.split('\n').any(is_stack_frame))
        .then_some("raw output")
}

/// `at run (app.js:10:5)` or `at app.Main.run(Main.java:10)`.
fn is_stack_frame(line: &str) -> bool {
    let place = line.strip_prefix("at ").and_then(|frame| frame.strip_suffix(')')?.rsplit_once(':'));
    place.is_some_and(|(_, number)| !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()))
        && line.contains('.')
}
