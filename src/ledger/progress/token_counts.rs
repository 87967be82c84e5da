//! Tells a count of a model's tokens from one of other tokens, such as a lexer's or a login's.

use super::listed;

/// Words that stand before `tokens` in a model's usage figures.
const MODEL_KINDS: &str = "input output cache cached prompt completion reasoning thinking context";
const SCALES: &str = "k thousand million";
const USAGE_WORDS: &str = "used spent spend usage cost costs took burned burnt budget billed model llm";
/// The starts of words that show other tokens to be meant.
const OTHER_SUBJECTS: &str = "lex pars tokeni scanner grammar syntax auth oauth login access refresh csrf jwt \
    revok rotat expir issued mint wallet design css theme bucket";
/// A model's call takes more than this, so a smaller count is one only when the sentence says so.
const SMALLEST_USAGE: f64 = 100.0;

/// Whether `lower`, in lower case, has `12k tokens`, `input_tokens: 950`, `token usage was 48000` or the like.
pub(super) fn counts_tokens(lower: &str) -> bool {
    lower.split([';', '\n']).flat_map(|part| part.split(". ")).any(|sentence| {
        let parts = sentence.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '.' | ',' | '-'));
        let words: Vec<&str> = parts.filter(|word| !word.is_empty()).collect();
        let speaks_of_usage = words.iter().any(|word| listed(USAGE_WORDS, bare(word)));
        let has_other_subject = names_other_tokens(sentence);
        (0..words.len()).any(|at| {
            let Some(count) = count_at(&words, at) else { return false };
            let is_usage =
                speaks_of_usage || words[..at].last().is_some_and(|word| listed(MODEL_KINDS, word));
            let is_large = count >= SMALLEST_USAGE;
            if has_other_subject { is_usage && is_large } else { is_usage || is_large }
        })
    })
}

/// Only the clause that speaks of tokens counts: "Fixed the parser (12k tokens)" gives the work's cost.
fn names_other_tokens(sentence: &str) -> bool {
    let clauses = sentence.split([':', '(', '—']).flat_map(|part| part.split(", "));
    let mut words = clauses.filter(|clause| clause.contains("tok")).flat_map(str::split_whitespace);
    words.any(|word| OTHER_SUBJECTS.split(' ').any(|start| word.starts_with(start)))
}

fn bare(word: &str) -> &str {
    word.trim_end_matches(['.', ','])
}

/// The count that goes with `words[at]`, if that is a word for tokens.
fn count_at(words: &[&str], at: usize) -> Option<f64> {
    let (before, after) = (&words[..at], &words[at + 1..]);
    let preceding = || {
        let is_between = |word: &str| listed(MODEL_KINDS, word) || listed(SCALES, word) || word == "total";
        let place = before.iter().rposition(|word| !is_between(word))?;
        let scale = if listed(SCALES, words[place + 1]) { 1_000.0 } else { 1.0 };
        Some(number(before[place])? * scale)
    };
    let following = || {
        number(bare(after.iter().find(|word| !listed("used spent usage count total is was of about", word))?))
    };
    match words[at] {
        "tokens" => preceding().or_else(following),
        "token" if after.first().is_some_and(|word| listed("usage count total", word)) => following(),
        word if listed("tokens tok", bare(word)) => preceding(),
        _ => None,
    }
}

/// The size of `950`, `1,200` or `3.5m`, near enough to tell small from large. A lone digit
/// is more often a version, as in OAuth 2.
fn number(word: &str) -> Option<f64> {
    let digits = word.trim_end_matches(['k', 'm']);
    if word.len() < 2
        || bare(digits) != digits
        || !digits.bytes().all(|b| b.is_ascii_digit() || b".,".contains(&b))
    {
        return None;
    }
    let figures = digits.bytes().filter(u8::is_ascii_digit).map(|digit| f64::from(digit - b'0'));
    let value = figures.reduce(|value, figure| value * 10.0 + figure)?;
    Some(if digits == word { value } else { value * 1_000.0 })
}
