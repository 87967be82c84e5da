//! What the form of a user's message says of it.

use super::content_words;
use crate::base::text;

/// A message with fewer words than this means little without the one that it answers.
const FEWEST_WORDS: usize = 5;
const PRAISE: &str = "amazing awesome cheers cool done excellent fantastic good great job lgtm looks lot much nice \
    perfect thank thanks thx very well work works";
const GO_AHEADS: &str = "ahead carry continue go going keep ok okay proceed resume sure y yeah yep yes";
const LEAD_INS: &str = "also and btw but important note oh ok please remember so we you";
const ORDERS: [&str; 11] = [
    "never",
    "always",
    "don't",
    "dont",
    "do not",
    "must",
    "avoid",
    "only ",
    "make sure",
    "should not",
    "should never",
];
const ORDERS_ANYWHERE: [&str; 7] = ["from now on", "going forward", " must ", "不要", "必须", "必須", "禁止"];
/// Codex's editor extension puts the open files above this heading, and the typed text below.
const REQUEST_HEADING: &str = "\n## My request for ";

/// Without the blocks that editors and clients wrap around what was typed, such as `<ide_opened_file>…</ide_opened_file>`.
/// Their tags have a `_` or `-`, which HTML's own lack, and they stand at the start or the end.
pub(super) fn without_markup(typed: &str) -> &str {
    let is_tag = |tag: &&str| {
        tag.contains(['_', '-']) && tag.bytes().all(|b| b.is_ascii_lowercase() || matches!(b, b'_' | b'-'))
    };
    let below_heading = typed.split_once(REQUEST_HEADING).and_then(|(_, rest)| rest.split_once('\n'));
    let mut rest = below_heading.map_or(typed, |(_, request)| request).trim();
    loop {
        let first = rest.strip_prefix('<').and_then(|rest| rest.split(['>', ' ']).next()).filter(is_tag);
        let last = rest.strip_suffix('>').and_then(|rest| Some(rest.rsplit_once("</")?.1)).filter(is_tag);
        let after_first = first.and_then(|tag| Some(rest.split_once(&format!("</{tag}>"))?.1));
        match after_first.or_else(|| Some(rest.rsplit_once(&format!("\n<{}>", last?))?.0)) {
            Some(inner) => rest = inner.trim(),
            None => return rest,
        }
    }
}

/// Whether it is too short to stand alone. In a script without spaces, two characters count as a word.
pub(super) fn is_brief(message: &str) -> bool {
    let dense = message.chars().filter(|c| ('\u{2e80}'..='\u{9fff}').contains(c)).count();
    message.split_whitespace().take(FEWEST_WORDS).count() + dense / 2 < FEWEST_WORDS
}

/// Whether it thanks or praises, and asks for nothing.
pub(super) fn is_praise(message: &str) -> bool {
    let mut words = content_words(message).peekable();
    words.peek().is_some() && words.all(|word| is_listed(PRAISE, &word))
}

/// Whether it only agrees or picks a number.
pub(super) fn is_go_ahead(message: &str) -> bool {
    content_words(message).all(|word| is_listed(GO_AHEADS, &word) || word.bytes().all(|b| b.is_ascii_digit()))
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The sentences that lay down how to work, such as "Never touch the tax module". Code in fences is passed over.
pub(super) fn instructions(message: &str) -> impl Iterator<Item = &str> {
    let lines = message.split("```").step_by(2).flat_map(str::lines);
    let sentences = lines.flat_map(|line| line.split(". ")).flat_map(|part| part.split_inclusive('。'));
    sentences
        .map(|sentence| sentence.trim().trim_start_matches(['-', '*', ' ']))
        .filter(|s| is_instruction(s))
}

fn is_instruction(sentence: &str) -> bool {
    let lower = text::lowercase(sentence).replace('’', "'");
    let gives_order = |mut clause: &str| loop {
        clause = clause.trim_start_matches(|c: char| !c.is_alphabetic());
        match clause.split_once(' ') {
            Some((word, rest)) if is_listed(LEAD_INS, word) => clause = rest,
            _ => break ORDERS.iter().any(|order| clause.starts_with(order)),
        }
    };
    !lower.ends_with('?')
        && !["never mind", "don't know", "don't think", "don't worry"]
            .iter()
            .any(|idiom| lower.contains(idiom))
        && (lower.split([',', ';', ':', '!', '?']).any(gives_order)
            || ORDERS_ANYWHERE.iter().any(|order| lower.contains(order)))
}
