//! The limits on a worker's messages.

use serde::Serialize;

use super::refuse;
use crate::Result;
use crate::base::text::counted;

/// The longest message that is looked at.
pub const MAX_MESSAGE_BYTES: usize = 1_000_000;

/// A message's size, and the limits that it breaks.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Lint {
    /// The message's list items, nested and numbered ones too.
    pub bullets: usize,
    /// The message's words, without list markers.
    pub words: usize,
    /// Empty when it may be sent.
    pub problems: Vec<String>,
}

fn is_marker(word: &str) -> bool {
    let number = word.strip_suffix(['.', ')']).unwrap_or_default();
    matches!(word, "-" | "*" | "+" | "•" | "–" | "◦")
        || (matches!(number.len(), 1..=3) && number.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Checks a `checkpoint` or a `final` message.
pub fn lint(kind: &str, message: &str) -> Result<Lint> {
    let (most_bullets, most_words) = match kind.to_ascii_lowercase().as_str() {
        "checkpoint" => (5, 150),
        "final" => (usize::MAX, 300),
        _ => return refuse("kind: expected checkpoint or final"),
    };
    if message.len() > MAX_MESSAGE_BYTES {
        return refuse(format!("the message is over 1 MB; the limit is {most_words} words"));
    }
    let (mut bullets, mut words, mut problems) = (0, 0, Vec::new());
    for line in message.trim_start_matches('\u{feff}').split(['\n', '\r']) {
        for (index, word) in line.split_whitespace().enumerate() {
            if index == 0 && is_marker(word) {
                bullets += 1;
            } else if word.contains(char::is_alphanumeric) {
                words += 1;
            }
        }
    }
    for (found, most, noun) in [(bullets, most_bullets, "bullet"), (words, most_words, "word")] {
        if found > most {
            problems.push(format!(
                "{} too many: {found}, where the limit is {most}",
                counted((found - most) as u64, noun)
            ));
        }
    }
    let foreign = message.chars().filter(|c| c.is_alphabetic() && !c.is_ascii()).count();
    if words == 0 {
        problems.push("the message is empty".to_owned());
    } else if foreign > message.bytes().filter(u8::is_ascii_alphabetic).count() {
        problems.push("the message is not in English".to_owned());
    }
    Ok(Lint { bullets, words, problems })
}
