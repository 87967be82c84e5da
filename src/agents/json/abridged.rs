//! Leaves out the middle of what is too long, since working on a text or a value takes many times its size.

/// No model's context holds a longer text.
pub(in crate::agents) const MAX_TEXT_BYTES: usize = 4 << 20;

/// `text`, or only its two ends if it is past [`MAX_TEXT_BYTES`].
pub(in crate::agents) fn within_limit(text: String) -> String {
    if text.len() <= MAX_TEXT_BYTES {
        return text;
    }
    let half = MAX_TEXT_BYTES / 2;
    format!(
        "{}\n{}",
        &text[..text.floor_char_boundary(half)],
        &text[text.ceil_char_boundary(text.len() - half)..]
    )
}

/// The two ends of a JSON string's spelling, in about `room` bytes. Neither has the quotes.
pub(super) fn abridged_word(word: &str, room: usize) -> String {
    let head = next_boundary(word, 0, room / 2);
    let tail = next_boundary(word, head, word.len() - room / 2);
    format!("{}\\n{}", &word[..head], &word[tail..])
}

/// The first place from `wanted` on that splits no character and no escape. `at` is an earlier such place.
fn next_boundary(word: &str, mut at: usize, wanted: usize) -> usize {
    let bytes = word.as_bytes();
    while let Some(escape) = bytes.get(at..wanted).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += escape + if bytes.get(at + escape + 1) == Some(&b'u') { 6 } else { 2 };
    }
    word.ceil_char_boundary(at.max(wanted))
}

#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
pub(crate) use value::abridged_json;

#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
mod value {
    use super::abridged_word;
    use crate::agents::json::Scanner;

    /// An object's further members are left out.
    const MAX_MEMBERS: usize = 256;
    /// Each level is scanned anew, so a large object below this many is left out.
    const MAX_DEPTH: u32 = 3;

    /// The JSON value `spelling` in about `room` bytes, which an object's members share evenly. A string that is
    /// too long for its share keeps its ends, and any other such value becomes null.
    pub(crate) fn abridged_json(spelling: &str, room: usize) -> String {
        at_depth(spelling, room, 0)
    }

    fn at_depth(spelling: &str, room: usize, depth: u32) -> String {
        match spelling.as_bytes() {
            bytes if bytes.len() <= room + 2 => spelling.to_owned(),
            [b'"', .., b'"'] => format!("\"{}\"", abridged_word(&spelling[1..spelling.len() - 1], room)),
            [b'{', ..] if depth < MAX_DEPTH => {
                let members = members_of(spelling);
                let share = room / members.len().max(1);
                let member = |(key, value): &(&[u8], &str)| {
                    format!("\"{}\":{}", String::from_utf8_lossy(key), at_depth(value, share, depth + 1))
                };
                let kept = members.iter().filter(|(key, _)| key.len() <= share);
                format!("{{{}}}", Vec::from_iter(kept.map(member)).join(","))
            }
            _ => "null".to_owned(),
        }
    }

    fn members_of(object: &str) -> Vec<(&[u8], &str)> {
        let mut members = Vec::new();
        Scanner::new(object).object(|scanner, key| {
            members.push((key, scanner.value()?));
            (members.len() < MAX_MEMBERS).then_some(())
        });
        members
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_is_cut_between_its_characters_and_escapes() {
        let word = r#"é\\u\"\u00e9\\\\x"#.repeat(9);
        let whole: String = serde_json::from_str(&format!("\"{word}\"")).unwrap();
        for room in 0..word.len() {
            let text: String = serde_json::from_str(&format!("\"{}\"", abridged_word(&word, room))).unwrap();
            let (head, tail) = text.split_once('\n').unwrap();
            assert!(whole.starts_with(head) && whole.ends_with(tail), "{room}: {text}");
        }
    }
}
