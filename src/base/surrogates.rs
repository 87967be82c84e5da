//! Half an emoji, such as `"\ud83d"`, which JavaScript writes and reads as JSON and Rust's parsers refuse.

use std::borrow::Cow;
use std::ops::Range;

const ESCAPE_BYTES: usize = 6;
/// As long as any other escape, so an error's column stays right.
const REPLACEMENT: &str = "\\ufffd";

/// Where `json` has the escape of a surrogate without its other half.
pub(crate) fn lone(json: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let unit_at = move |at: usize| {
        let digits = json.get(at..at + ESCAPE_BYTES)?.strip_prefix(b"\\u")?;
        digits.iter().try_fold(0, |unit, &digit| Some(unit * 16 + char::from(digit).to_digit(16)?))
    };
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let at = next + memchr::memchr(b'\\', json.get(next..)?)?;
            // Past the escaped character, which may be another backslash.
            next = at + 2;
            match unit_at(at) {
                Some(0xd800..0xdc00) if matches!(unit_at(at + ESCAPE_BYTES), Some(0xdc00..0xe000)) => {
                    next = at + 2 * ESCAPE_BYTES;
                }
                Some(0xd800..0xe000) => return Some(at..at + ESCAPE_BYTES),
                _ => {}
            }
        }
    })
}

/// `json` with the replacement character for each lone surrogate.
pub(crate) fn mended(json: &(impl AsRef<[u8]> + ?Sized)) -> Cow<'_, [u8]> {
    let mut mended = Cow::Borrowed(json.as_ref());
    for place in lone(json.as_ref()) {
        mended.to_mut()[place].copy_from_slice(REPLACEMENT.as_bytes());
    }
    mended
}
