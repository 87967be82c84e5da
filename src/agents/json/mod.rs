//! Borrowed, forgiving views of JSON: a field of the wrong type loses that field and nothing else.

mod abridged;
mod body;
mod raw;
mod scanner;
mod strangers;
mod strings;

use std::borrow::Cow;

#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
pub(crate) use abridged::abridged_json;
pub(super) use abridged::{MAX_TEXT_BYTES, within_limit};
pub(crate) use body::Body;
pub(super) use raw::{BadRow, Raw};
pub(super) use scanner::Scanner;
pub(super) use strangers::Strangers;
pub(crate) use strings::Size;

/// Something that a value is read into. A value of another type leaves it as it was.
pub(super) trait Field<'a>: Default {
    fn read(&mut self, scanner: &mut Scanner<'a>) -> Option<()>;
}

/// The first value in `text`, and where it ends.
pub(super) fn first<'a, T: Field<'a>>(text: &'a str) -> Option<(T, usize)> {
    let mut value = T::default();
    read_into(&mut value, text).map(|end| (value, end))
}

/// The same, into a value that is still empty.
pub(super) fn read_into<'a>(value: &mut impl Field<'a>, text: &'a str) -> Option<usize> {
    let mut scanner = Scanner::new(text);
    value.read(&mut scanner)?;
    Some(scanner.position())
}

/// What `read` makes of each row in `lines`, from the last to the first, until it gives an answer.
pub(super) fn last_answer<T>(lines: &[u8], mut read: impl FnMut(&str) -> Option<T>) -> Option<T> {
    lines.rsplit(|&byte| byte == b'\n').find_map(|line| read(&text_of(line)))
}

/// Length and first letter rule out nearly every key, which in the wasm saves a call for each.
#[inline(always)]
pub(super) fn is_key(key: &[u8], wanted: &str) -> bool {
    key.len() == wanted.len() && key[0] == wanted.as_bytes()[0] && *key == *wanted.as_bytes()
}

/// A line as text, with a replacement for each byte that is not UTF-8.
pub(super) fn text_of(line: &[u8]) -> Cow<'_, str> {
    match simdutf8::basic::from_utf8(line) {
        Ok(text) => Cow::Borrowed(text),
        Err(_) if line.len() <= MAX_TEXT_BYTES => String::from_utf8_lossy(line),
        // The usual replacement takes three bytes, which would treble a long line.
        Err(_) => {
            let mut text = String::with_capacity(line.len());
            for chunk in line.utf8_chunks() {
                text.push_str(chunk.valid());
                text.extend(chunk.invalid().first().map(|_| '?'));
            }
            Cow::Owned(text)
        }
    }
}

/// Declares the fields that are wanted from an object, each with its keys. All others are skipped,
/// or go to the [`Strangers`] that are named after `..`.
macro_rules! fields {
    (@other $scanner:ident) => { $scanner.skip() };
    (@other $scanner:ident, $strangers:expr) => { $crate::agents::json::Field::read(&mut $strangers, $scanner) };
    ($($(#[$doc:meta])* $visibility:vis struct $name:ident { $($field:ident = $($key:literal)|+ : $kind:ty),+ $(,)? $(; ..$strangers:ident)? })+) => {$(
        $(#[$doc])*
        #[derive(Default)]
        $visibility struct $name<'a> {
            $($visibility $field: $kind,)+
            $($visibility $strangers: $crate::agents::json::Strangers,)?
        }

        impl<'a> $crate::agents::json::Field<'a> for $name<'a> {
            fn read(&mut self, scanner: &mut $crate::agents::json::Scanner<'a>) -> Option<()> {
                if scanner.peek() != b'{' {
                    return scanner.skip();
                }
                scanner.object(|scanner, key| match key {
                    $(key if $($crate::agents::json::is_key(key, $key))||+ => $crate::agents::json::Field::read(&mut self.$field, scanner),)+
                    _ => $crate::agents::json::fields!(@other scanner $(, self.$strangers)?),
                })
            }
        }
    )+};
}
pub(super) use fields;

/// A message's content: plain text, or a list of blocks.
#[derive(Default)]
pub(super) struct Content<'a, B> {
    pub text: Raw<'a>,
    pub blocks: Vec<B>,
}

impl<'a, B: Field<'a>> Field<'a> for Content<'a, B> {
    fn read(&mut self, scanner: &mut Scanner<'a>) -> Option<()> {
        if scanner.peek() == b'[' { self.blocks.read(scanner) } else { self.text.read(scanner) }
    }
}

/// No message has this many blocks, and the bound keeps a line of `{},{},…` from filling memory.
const MAX_ITEMS: usize = 10_000;

impl<'a, T: Field<'a>> Field<'a> for Vec<T> {
    fn read(&mut self, scanner: &mut Scanner<'a>) -> Option<()> {
        if scanner.peek() != b'[' {
            return scanner.skip();
        }
        scanner.list(|scanner| (self.len() < MAX_ITEMS).then(|| self.push_mut(T::default()))?.read(scanner))
    }
}

/// No session uses this many models, which is what such an object lists.
pub(super) const MAX_MEMBERS: usize = 64;

/// An object whose keys are not known beforehand.
#[derive(Default)]
pub(super) struct Members<'a, T>(pub Vec<(&'a str, T)>);

impl<'a, T: Field<'a>> Field<'a> for Members<'a, T> {
    fn read(&mut self, scanner: &mut Scanner<'a>) -> Option<()> {
        if scanner.peek() != b'{' {
            return scanner.skip();
        }
        scanner.object(|scanner, key| {
            if self.0.len() == MAX_MEMBERS {
                return scanner.skip();
            }
            self.0.push_mut((std::str::from_utf8(key).ok()?, T::default())).1.read(scanner)
        })
    }
}
