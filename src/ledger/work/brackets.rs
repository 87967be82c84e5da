//! Finds the fields that a person put in brackets, such as `(rating: 2)`, and passes over code that looks like one.

/// Anything longer between brackets is prose or code.
const MAX_FIELD_CHARACTERS: usize = 400;

/// What stands between one pair of brackets.
pub struct Field {
    /// Without their quotes. The `:` or `=` after a key is the word `=`.
    pub words: Vec<String>,
    /// No space parts it from the word before, as in `cart(rating: 2)`.
    pub is_attached: bool,
}

impl Field {
    pub fn starts_with(&self, key: &str) -> bool {
        self.words.first().is_some_and(|first| first.eq_ignore_ascii_case(key))
    }

    /// The words after `key:` or `key=`, up to the next key.
    pub fn values_of(&self, key: &str) -> Option<&[String]> {
        let is_key = |pair: &[String]| pair[0].eq_ignore_ascii_case(key) && pair[1] == "=";
        let rest = &self.words[self.words.windows(2).position(is_key)? + 2..];
        let end = rest.iter().position(|word| word == "=").map_or(rest.len(), |mark| mark.saturating_sub(1));
        Some(&rest[..end])
    }

    pub fn value_of(&self, key: &str) -> Option<String> {
        self.values_of(key)?.first().cloned()
    }
}

/// The fields of `texts` that begin with `rating`, `budget` or `parent`, in order.
pub fn fields(texts: &[&str]) -> Vec<Field> {
    let mut fields = Vec::new();
    for text in texts {
        let mut parts = text.split("```").enumerate().peekable();
        while let Some((place, part)) = parts.next() {
            let is_fenced = place % 2 == 1 && parts.peek().is_some();
            if !is_fenced {
                find_in_prose(part, &mut fields);
            }
        }
    }
    fields.retain(|field| ["rating", "budget", "parent"].iter().any(|key| field.starts_with(key)));
    fields
}

fn find_in_prose(text: &str, fields: &mut Vec<Field>) {
    let mut is_after_backtick = false;
    for (at, mark) in text.match_indices(['(', '（', '`', '\n']) {
        if matches!(mark, "`" | "\n") {
            is_after_backtick = mark == "`" && !is_after_backtick;
            continue;
        }
        let (before, rest) = (&text[..at], &text[at + mark.len()..]);
        let mut ahead = rest.char_indices().take(MAX_FIELD_CHARACTERS);
        let Some((end, close @ (')' | '）'))) = ahead.find(|(_, next)| "()（）".contains(*next)) else {
            continue;
        };
        let (inside, after) = (&rest[..end], &rest[end + close.len_utf8()..]);
        let is_in_backticks = is_after_backtick && ahead.any(|(_, next)| next == '`');
        // A field alone in backticks was copied from a manual.
        let is_quoted_code = is_in_backticks && !(before.ends_with('`') && after.starts_with('`'));
        if !is_quoted_code && !is_code(before, inside, after) {
            let is_attached = before.ends_with(|last: char| last.is_ascii_alphanumeric());
            fields.push(Field { words: words(inside), is_attached });
        }
    }
}

/// Whether the brackets are those of a call, a declaration or a condition.
fn is_code(before: &str, inside: &str, after: &str) -> bool {
    let is_of_name = |character: char| character.is_ascii_alphanumeric() || "_.>".contains(character);
    let last_name = |text: &str| text[text.trim_end_matches(is_of_name).len()..].to_owned();
    let assigns = inside.chars().find(|next| ":=：".contains(*next)) == Some('=');
    let name = last_name(before);
    // `the cart(rating: 2)` only lacks a space, and so does `Fix it.(rating: 2)`.
    let is_plain_word = name.trim_end_matches('.').bytes().all(|byte| byte.is_ascii_lowercase());
    let is_call = !name.is_empty() && (assigns || !is_plain_word || after.starts_with([';', ')']));
    let keyword = last_name(before.trim_ascii_end()).to_ascii_lowercase();
    let is_condition = assigns && matches!(keyword.as_str(), "if" | "while" | "where");
    is_call || is_condition || after.trim_start_matches(' ').starts_with(['=', '{'])
}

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
