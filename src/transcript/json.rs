//! Borrowed, forgiving views of JSON: a field of the wrong type loses that field and nothing else.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use bstr::ByteSlice;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::BadRow;
use crate::key::{Key, key_of};

/// No call comes near this many tokens, and the bound keeps every sum from overflowing.
const MAX_COUNT: f64 = 1e9;
/// An image costs about 1,500 tokens, whatever the length of its encoding.
const IMAGE_AS_TEXT_BYTES: u64 = 4_000;

/// The first value in `text`, and where it ends.
pub(super) fn first<'a, T: Deserialize<'a>>(text: &'a str) -> Option<(T, usize)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    Some((values.next()?.ok()?, values.byte_offset()))
}

/// Any value, not decoded until it is asked for. Empty when the field is absent.
#[derive(Clone, Copy, Default)]
pub(super) struct Raw<'a>(&'a str);

impl<'de: 'a, 'a> Deserialize<'de> for Raw<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(deserializer).map(|value| Self(value.get()))
    }
}

impl<'a> Raw<'a> {
    pub fn is_set(self) -> bool {
        !self.0.is_empty() && !self.is_null()
    }

    pub fn spelling(self) -> &'a str {
        self.0
    }

    pub fn is_null(self) -> bool {
        self.0 == "null"
    }

    pub fn is_true(self) -> bool {
        self.0 == "true"
    }

    pub fn or(self, other: Self) -> Self {
        if self.is_set() { self } else { other }
    }

    /// A string as it is spelled in the file, escapes included; empty for any other value.
    pub fn word(self) -> &'a str {
        self.0.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or_default()
    }

    /// A string's text; none for an empty string and for any other value.
    pub fn text(self) -> Option<Cow<'a, str>> {
        match self.word() {
            "" => None,
            word if !word.contains('\\') => Some(Cow::Borrowed(word)),
            _ => match first::<Content<IgnoredAny>>(self.0)?.0 {
                Content::Text(text) => Some(text),
                Content::Blocks(_) => None,
            },
        }
    }

    pub fn key(self) -> Option<Key> {
        Some(self.word()).filter(|word| !word.is_empty()).map(key_of)
    }

    /// A whole number, also one that a model wrote as a string.
    pub fn number(self) -> Option<u32> {
        self.0.trim_matches('"').parse().ok()
    }

    /// A token count. Null and absent are 0; anything else that is no count spoils the row.
    pub fn count(self) -> Result<u64, BadRow> {
        if !self.is_set() {
            return Ok(0);
        }
        let count = self.0.trim_matches('"').parse::<f64>().ok();
        count.filter(|count| (0.0..=MAX_COUNT).contains(count)).map(|count| count as u64).ok_or(BadRow)
    }

    /// An RFC 3339 time, in Unix milliseconds.
    pub fn time(self) -> Option<i64> {
        self.word().parse::<jiff::Timestamp>().ok().map(jiff::Timestamp::as_millisecond)
    }

    pub fn parse<T: Deserialize<'a> + Default>(self) -> T {
        first(self.0).map(|(value, _)| value).unwrap_or_default()
    }
}

/// An object of type `T`, or `T`'s default in place of any other value.
#[derive(Default)]
pub(super) struct Object<T>(pub T);

impl<T> std::ops::Deref for Object<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<'de, T: Deserialize<'de> + Default> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ObjectVisitor(PhantomData)).map(Self)
    }
}

struct ObjectVisitor<T>(PhantomData<T>);

macro_rules! default_for {
    ($($method:ident($($kind:ty)?)),*) => {$(
        fn $method<E: de::Error>(self $(, _: $kind)?) -> Result<T, E> {
            Ok(T::default())
        }
    )*};
}

impl<'de, T: Deserialize<'de> + Default> Visitor<'de> for ObjectVisitor<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<T, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| T::default())
    }

    default_for!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );
}

/// A message's content: plain text or a list of blocks. Any other value makes its line a bad one.
pub(super) enum Content<'a, B> {
    Text(Cow<'a, str>),
    Blocks(Vec<Object<B>>),
}

impl<B> Content<'_, B> {
    pub fn blocks(&self) -> &[Object<B>] {
        match self {
            Self::Text(_) => &[],
            Self::Blocks(blocks) => blocks,
        }
    }
}

impl<'de: 'a, 'a, B: Deserialize<'de> + Default> Deserialize<'de> for Content<'a, B> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Asked for bytes, serde_json takes a string or a list, and lets half an emoji through.
        deserializer.deserialize_bytes(ContentVisitor(PhantomData))
    }
}

struct ContentVisitor<'a, B>(PhantomData<(&'a str, B)>);

impl<'de, 'a, B: Deserialize<'de> + Default> Visitor<'de> for ContentVisitor<'a, B> {
    type Value = Content<'a, B>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("text or a list of blocks")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Ok(Content::Text(Cow::Owned(bytes.to_str_lossy().into_owned())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Content::Blocks)
    }
}

/// Something that the model saw: a string, or a list of text and image blocks.
#[derive(Clone, Copy, Default)]
pub(crate) struct Body<'a>(Raw<'a>);

impl<'de: 'a, 'a> Deserialize<'de> for Body<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Raw::deserialize(deserializer).map(Self)
    }
}

/// How much a body holds.
#[derive(Clone, Copy, Default, serde::Serialize, Deserialize)]
pub(crate) struct Size {
    pub bytes: u64,
    pub lines: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Part<'a> {
    r#type: Raw<'a>,
    text: Raw<'a>,
}

impl<'a> Body<'a> {
    pub(super) fn raw(self) -> Raw<'a> {
        self.0
    }

    fn for_each_part(self, mut visit: impl FnMut(&Part<'a>)) {
        if self.0.0.starts_with('[') {
            self.0.parse::<Vec<Object<Part>>>().iter().for_each(|part| visit(part));
        } else {
            visit(&Part { text: self.0, ..Part::default() });
        }
    }

    /// The decoded size, found without decoding.
    pub fn size(self) -> Size {
        let mut size = Size::default();
        self.for_each_part(|part| {
            let spelled = part.text.word().as_bytes();
            let (mut saved, mut resume) = (0, 0);
            for at in memchr::memchr_iter(b'\\', spelled) {
                if at >= resume {
                    resume = at + 2;
                    size.lines += u32::from(spelled[at + 1] == b'n');
                    saved += if spelled[at + 1] == b'u' { 6 - escaped_length(&spelled[resume..]) } else { 1 };
                }
            }
            size.lines += u32::from(!spelled.is_empty() && !spelled.ends_with(b"\\n"));
            size.bytes += spelled.len().saturating_sub(saved) as u64;
            size.bytes += if part.r#type.word().ends_with("image") { IMAGE_AS_TEXT_BYTES } else { 0 };
        });
        size
    }

    pub fn text(self) -> String {
        let mut whole = String::new();
        self.for_each_part(|part| whole.push_str(&part.text.text().unwrap_or_default()));
        whole
    }

    /// The first few hundred bytes as the file spells them, for finding a status line cheaply.
    pub fn opening(self) -> &'a str {
        &self.0.0[..self.0.0.floor_char_boundary(400)]
    }
}

/// The UTF-8 length of the `\u` escape whose digits `digits` starts with.
fn escaped_length(digits: &[u8]) -> usize {
    match digits {
        [b'0', b'0', b'0'..=b'7', ..] => 1,
        [b'0', b'0'..=b'7', ..] | [b'd' | b'D', b'8'..=b'f', ..] => 2,
        _ => 3,
    }
}
