//! A text's words, each with what stands around it.

/// Takes each secret, as a slice of the text.
pub(super) type Found<'a> = &'a mut dyn FnMut(&str);

pub(super) const QUOTES: [char; 2] = ['"', '\''];
/// A closing quote is looked for within this many bytes.
const LONGEST_QUOTED: usize = 200;

#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    pub previous: &'a str,
    whole: &'a str,
}

pub(super) fn of(whole: &str) -> impl Iterator<Item = Word<'_>> {
    let mut last = "";
    whole.split_whitespace().map(move |text| Word {
        text,
        previous: std::mem::replace(&mut last, text),
        whole,
    })
}

/// Where `part`, which is a slice of `text`, starts.
pub(super) fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// At most `bytes` of `text`.
pub(super) fn start_of(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

pub(super) fn is_among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

pub(super) fn has_digit(word: &str) -> bool {
    word.bytes().any(|byte| byte.is_ascii_digit())
}

/// A variable, a placeholder or a mask, where a value could be.
pub(super) fn is_stand_in(value: &str) -> bool {
    value.starts_with(['$', '<', '*', '[', '=', '>'])
}

/// What stands between the quote that `text` starts with and its counterpart on the same line.
pub(super) fn quoted(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|first| QUOTES.contains(first))?;
    let (inside, _) = start_of(&text[1..], LONGEST_QUOTED).split_once(quote)?;
    (!inside.contains('\n')).then_some(inside)
}

impl<'a> Word<'a> {
    /// The word that comes `distance` words later; empty past the text's end.
    pub fn following(self, distance: usize) -> &'a str {
        let rest = self.after(self.text);
        rest.split_whitespace().nth(distance - 1).unwrap_or(&rest[rest.len()..])
    }

    /// The whole text from the start of its slice `part`.
    pub fn onward_from(self, part: &str) -> &'a str {
        &self.whole[offset_in(self.whole, part)..]
    }

    /// Where in the whole text its slice `part` ends.
    pub fn end_of(self, part: &str) -> usize {
        offset_in(self.whole, part) + part.len()
    }

    /// The whole text past its slice `part`.
    pub fn after(self, part: &str) -> &'a str {
        &self.whole[self.end_of(part)..]
    }

    /// Whether no word follows the text's slice `part` on its line.
    pub fn is_line_end(self, part: &str) -> bool {
        self.after(part).trim_start_matches([' ', '\t']).chars().next().is_none_or(char::is_whitespace)
    }

    /// The text's slice `value`, or all that its quotes hold, which may have spaces.
    pub fn with_quoted_rest(self, value: &'a str) -> &'a str {
        let before = offset_in(self.whole, value).checked_sub(1);
        before.and_then(|before| quoted(self.whole.get(before..)?)).unwrap_or(value)
    }
}
