//! Decodes a string that the scanner has checked. `serde_json` checks it again and copies it twice, in four times the time.

/// The text of a checked spelling without its quotes. Half an emoji, which agents do write, becomes a replacement character.
pub(super) fn decoded(mut rest: &str) -> String {
    let mut text = String::with_capacity(rest.len());
    while let Some(backslash) = memchr::memchr(b'\\', rest.as_bytes()) {
        text.push_str(&rest[..backslash]);
        rest = &rest[backslash..];
        let (character, length) = match rest.as_bytes().get(1) {
            Some(b'n') => ('\n', 2),
            Some(b't') => ('\t', 2),
            Some(b'r') => ('\r', 2),
            Some(b'b') => ('\u{8}', 2),
            Some(b'f') => ('\u{c}', 2),
            Some(b'u') => numbered(rest),
            Some(&itself) => (char::from(itself), 2),
            None => break,
        };
        text.push(character);
        rest = rest.get(length..).unwrap_or_default();
    }
    text + rest
}

/// The character of the one or two `\u` escapes that `text` starts with, and their length.
fn numbered(text: &str) -> (char, usize) {
    const LENGTH: usize = 6;
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + LENGTH)?.strip_prefix("\\u")?, 16).ok();
    match char::decode_utf16([0, LENGTH].into_iter().map_while(unit)).next() {
        Some(Ok(character)) => (character, LENGTH * character.len_utf16()),
        _ => (char::REPLACEMENT_CHARACTER, LENGTH),
    }
}

#[cfg(test)]
mod tests {
    use super::decoded;

    #[test]
    fn any_three_pieces_decode_as_in_serde_json() {
        let pieces =
            ["", "é", "u", r"\\", r#"\""#, r"\/", r"\b\f\n\r\t", r"\u00e9", r"\u20AC", r"\ud83d\uDE00"];
        for number in 0..1_000 {
            let word = [number / 100, number / 10 % 10, number % 10].map(|place| pieces[place]).concat();
            assert_eq!(decoded(&word), serde_json::from_str::<String>(&format!("\"{word}\"")).unwrap());
        }
    }

    #[test]
    fn half_an_emoji_takes_nothing_with_it() {
        assert_eq!(
            decoded(r"\ud83d\u0041\ude00\ud83d\ud83d\ude00\ud83d"),
            "\u{fffd}A\u{fffd}\u{fffd}😀\u{fffd}"
        );
    }
}
