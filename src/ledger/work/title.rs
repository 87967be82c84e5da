//! `(rating: 3 by=R blind=yes at=T)` and `(parent: ID)`, anywhere in a text.

use serde::{Deserialize, Serialize};

use super::TaskId;

/// Anything longer between brackets is prose or code.
const MAX_FIELD_BYTES: usize = 400;

/// What a title says of its card. Nothing else of the title is kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Title {
    /// The difficulty in points, as a decimal number above 0.
    pub rating: Option<String>,
    /// Who rated it.
    pub rater: Option<String>,
    /// Whether they had not seen the work.
    pub blind: Option<String>,
    /// When they rated it.
    pub rated_at: Option<String>,
    /// The card that it is part of.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | null"))]
    pub parent: Option<TaskId>,
    /// It has a rating field, but no number in it.
    pub is_rating_invalid: bool,
}

impl Title {
    /// The first rating and the first parent in `texts`.
    pub fn read(texts: &[&str]) -> Self {
        let mut title = Self::default();
        for text in texts {
            for (at, bracket) in text.match_indices(['(', '（']) {
                let rest = &text[at + bracket.len()..];
                let mut inside = rest.char_indices().take(MAX_FIELD_BYTES);
                let Some((end, close @ (')' | '）'))) = inside.find(|(_, next)| "()（）".contains(*next))
                else {
                    continue;
                };
                // A prompt may quote code: `fn draw(parent: Node)`, `(parent: Node) => {`.
                let is_code = text[..at].ends_with(|last: char| last.is_ascii_alphanumeric() || last == '>')
                    || rest[end + close.len_utf8()..].trim_ascii_start().starts_with(['=', '{']);
                title.take(&words(&rest[..end]), is_code);
            }
        }
        title
    }

    fn take(&mut self, words: &[String], is_code: bool) {
        let is = |word: &String, key: &str| word.eq_ignore_ascii_case(key);
        let value_of = |key: &str| {
            words.windows(3).find(|three| is(&three[0], key) && three[1] == "=").map(|three| three[2].clone())
        };
        let [key, second, ..] = words else { return };
        let rating = value_of("rating");
        let is_parent = is(key, "parent") && (words.len() == 3 || rating.is_some());
        if !is(key, "rating") && !is_parent {
            return;
        }
        if self.rating.is_none() {
            self.rating = points(rating.as_ref().unwrap_or(second));
            self.is_rating_invalid = self.rating.is_none() && (self.is_rating_invalid || rating.is_some());
            if self.rating.is_some() {
                (self.rater, self.blind, self.rated_at) = (value_of("by"), value_of("blind"), value_of("at"));
            }
        }
        if self.parent.is_none() && !is_code {
            let name = value_of("parent").filter(|name| !is(name, "none"));
            self.parent = name.and_then(|name| TaskId::like(&name));
        }
    }
}

/// The words of a field, without their quotes. The `:` or `=` after a key is the word `=`.
fn words(field: &str) -> Vec<String> {
    let (mut words, mut word, mut is_quoted) = (Vec::<String>::new(), String::new(), false);
    let mut characters = field.chars().chain([' ']).peekable();
    while let Some(character) = characters.next() {
        let is_value = words.last().is_some_and(|last| last == "=");
        let is_mark = !is_value && matches!(character, ':' | '=' | '：');
        let is_decimal_comma = character == ',' && characters.peek().is_some_and(char::is_ascii_digit);
        let ends_word = is_mark || character.is_whitespace() || matches!(character, ',' | ';' | '，');
        if matches!(character, '"' | '“' | '”' | '`') {
            is_quoted = !is_quoted;
        } else if is_decimal_comma {
            word.push('.');
        } else if is_quoted || !ends_word {
            word.push(character);
        } else {
            words.extend((!word.is_empty()).then(|| std::mem::take(&mut word)));
            words.extend(is_mark.then(|| "=".to_owned()));
        }
    }
    words
}

/// The number in `3`, `2.5`, `3/5` or `3pts`.
fn points(word: &str) -> Option<String> {
    let end = word.find(|next: char| !next.is_ascii_digit() && next != '.').unwrap_or(word.len());
    let (number, unit) = (word[..end].trim_end_matches('.'), &word[end..]);
    let is_points = super::row::rating(number).is_some();
    (is_points && (unit.is_empty() || unit.starts_with(['/', 'p', 'P']))).then(|| number.to_owned())
}
