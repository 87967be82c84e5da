//! What a record must not hold, recognised by its form.

use super::listed;
use crate::secrets::{self, Kind};

const MOST_LINES: usize = 8;
const TOKEN_KINDS: &str = "input output cache cached prompt completion reasoning thinking total context";

/// Marks in lower case, separated by `|`. One that starts with a line break must start a line.
const MARKS: [(&str, &str); 3] = [
    (
        "reasoning",
        "<thinking>|<think>|<reasoning>|\nthinking:|\nreasoning:|\nchain of thought:|\nlet me think",
    ),
    (
        "a transcript or prompt",
        "\"role\":|\"type\":\"assistant\"|\"type\":\"user\"|\"tool_use_id\"|im_start|<system-reminder>|\
         \nsystem prompt:|\nassistant:|\nhuman:| assistant: ",
    ),
    (
        "raw output",
        "traceback (most recent call last)|' panicked at |) panicked at |stack backtrace:|\nerror[e|\nnpm err!|\
         \ndiff --git |\n@@ -|\ntest result: |\nexception in thread|\nstdout:|\nstderr:|\n$ ",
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
    if counts_tokens(&lower) {
        return Some("a token count");
    }
    (lines.split('\n').count() > MOST_LINES + 1 || lines.split('\n').any(is_stack_frame))
        .then_some("raw output")
}

fn has_digit(word: &str) -> bool {
    word.bytes().any(|byte| byte.is_ascii_digit())
}

/// `12k tokens`, `1,200 input tokens`, `input_tokens: 950` or `token usage was 48000`.
fn counts_tokens(lower: &str) -> bool {
    let parts = lower.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '.' | ',' | '-'));
    let words: Vec<&str> = parts.filter(|word| !word.is_empty()).collect();
    let is_count = |word: &&str| {
        let digits = word.trim_end_matches(['k', 'm']);
        word.len() > 1
            && has_digit(digits)
            && digits.bytes().all(|b| b.is_ascii_digit() || b == b'.' || b == b',')
    };
    words.iter().enumerate().any(|(index, word)| {
        let mut before = words[..index]
            .iter()
            .rev()
            .filter(|word| !listed(TOKEN_KINDS, word) && !listed("k thousand million", word));
        let after = &words[index + 1..];
        let figure = after.iter().find(|word| !listed("used spent usage count total is was of about", word));
        let is_followed = figure.is_some_and(|word| is_count(&word.trim_end_matches(['.', ','])));
        let is_preceded = before.next().is_some_and(|word| is_count(word) && !word.ends_with(['.', ',']));
        match word.trim_end_matches(['.', ',']) {
            "tokens" if word.len() == 6 && is_followed => true,
            "tokens" | "tok" => is_preceded,
            "token" => is_followed && after.first().is_some_and(|word| listed("usage count total", word)),
            _ => false,
        }
    })
}

/// `at run (app.js:10:5)` or `at app.Main.run(Main.java:10)`.
fn is_stack_frame(line: &str) -> bool {
    let place = line.strip_prefix("at ").and_then(|frame| frame.strip_suffix(')')?.rsplit_once(':'));
    place.is_some_and(|(_, number)| !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()))
        && line.contains('.')
}
