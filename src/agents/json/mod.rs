//! Borrowed, forgiving views of JSON: a field of the wrong type loses that field and nothing else.

mod abridged;
mod blocks;
mod body;
mod escapes;
mod keys;
mod raw;
mod scanner;
mod size;
mod stops;
mod strangers;

use std::borrow::Cow;

#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
pub(crate) use abridged::abridged_json;
pub(super) use abridged::{MAX_TEXT_BYTES, within_limit};
pub(crate) use body::Body;
pub(super) use keys::Candidates;
pub(super) use raw::{BadRow, Raw};
pub(super) use scanner::Scanner;
pub(crate) use size::Size;
pub(super) use strangers::Strangers;

/// Something that a value is read into. A value of another type leaves it as it was.
pub(super) trait Field<'a>: Default {
    /// The default, which as a constant is copied at once and not built field by field.
    const EMPTY: Self;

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
            const EMPTY: Self = Self {
                $($field: $crate::agents::json::Field::EMPTY,)+
                $($strangers: $crate::agents::json::Field::EMPTY,)?
            };

            fn read(&mut self, scanner: &mut $crate::agents::json::Scanner<'a>) -> Option<()> {
                if scanner.peek() != b'{' {
                    return scanner.skip();
                }
                #[allow(non_camel_case_types)]
                enum Wanted { $($field),+ }
                static CANDIDATES: $crate::agents::json::Candidates =
                    $crate::agents::json::Candidates::new(&[$(&[$(concat!($key, '"')),+]),+]);
                scanner.members(|scanner, rest| {
                    let mut candidates = CANDIDATES.of(rest);
                    while candidates != 0 {
                        // This compiles to one jump, after which each key's length is a constant.
                        #[allow(clippy::collapsible_match)]
                        match candidates.trailing_zeros() {
                            $(field if field == Wanted::$field as u32 => {
                                if $(scanner.take_key(rest, concat!($key, '"')))||+ {
                                    scanner.colon()?;
                                    return $crate::agents::json::Field::read(&mut self.$field, scanner);
                                }
                            })+
                            _ => {}
                        }
                        candidates &= candidates - 1;
                    }
                    scanner.key()?;
                    $crate::agents::json::fields!(@other scanner $(, self.$strangers)?)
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
    const EMPTY: Self = Self { text: Raw::EMPTY, blocks: Vec::new() };

    fn read(&mut self, scanner: &mut Scanner<'a>) -> Option<()> {
        if scanner.peek() == b'[' { self.blocks.read(scanner) } else { self.text.read(scanner) }
    }
}

/// No message has this many blocks, and the bound keeps a line of `{},{},…` from filling memory.
const MAX_ITEMS: usize = 10_000;

impl<'a, T: Field<'a>> Field<'a> for Vec<T> {
    const EMPTY: Self = Self::new();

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
    const EMPTY: Self = Self(Vec::new());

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
