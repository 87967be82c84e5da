//! A value that stays undecoded until it is asked for.

use std::borrow::Cow;

use serde::Deserializer;
use serde::de::Visitor;

use super::abridged::abridged_string;
use super::{Field, MAX_TEXT_BYTES, Scanner, read_into, text_of};
use crate::base::key::{Key, key_of};

/// A row that parses but cannot be believed in full, such as one with a negative count, or a reply with none.
pub(in crate::agents) struct BadRow;

/// No call comes near this many tokens, and the bound keeps every sum from overflowing.
const MAX_COUNT: f64 = 1e9;

/// Any value, as the file spells it. Empty when the field is absent.
#[derive(Clone, Copy, Default)]
pub(in crate::agents) struct Raw<'a>(&'a str);

impl<'a> Field<'a> for Raw<'a> {
    const EMPTY: Self = Self("");

    #[inline(always)]
    fn read(&mut self, scanner: &mut Scanner<'a>) -> Option<()> {
        scanner.value_into(&mut self.0)
    }
}

impl<'a> Raw<'a> {
    pub fn is_set(self) -> bool {
        !self.0.is_empty() && !self.is_null()
    }

    pub fn spelling(self) -> &'a str {
        self.0
    }

    pub fn is_absent(self) -> bool {
        self.0.is_empty()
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
        if let [b'"', .., b'"'] = self.0.as_bytes() { &self.0[1..self.0.len() - 1] } else { "" }
    }

    /// A string's text, without the middle of a very long one; none for an empty string and for any other value.
    pub fn text(self) -> Option<Cow<'a, str>> {
        match self.word() {
            "" => None,
            word if word.len() > MAX_TEXT_BYTES => decoded(&abridged_string(word, MAX_TEXT_BYTES)),
            word if memchr::memchr(b'\\', word.as_bytes()).is_none() => Some(Cow::Borrowed(word)),
            _ => decoded(self.0),
        }
    }

    pub fn key(self) -> Option<Key> {
        Some(self.word()).filter(|word| !word.is_empty()).map(key_of)
    }

    /// A whole number, also one that a model wrote as a string.
    pub fn number(self) -> Option<u32> {
        self.0.trim_matches('"').parse().ok()
    }

    /// A number that is finite and not negative.
    pub fn amount(self) -> Option<f64> {
        serde_json::from_slice(self.0.as_bytes()).ok().filter(|amount: &f64| *amount >= 0.0)
    }

    /// A token count. Null and absent are 0; anything else that is no count spoils the row.
    pub fn count(self) -> Result<u64, BadRow> {
        if !self.is_set() {
            return Ok(0);
        }
        let plain = self.0.parse::<u32>().ok().map(f64::from);
        let count = plain.or_else(|| serde_json::from_slice(self.0.trim_matches('"').as_bytes()).ok());
        count.filter(|count| (0.0..=MAX_COUNT).contains(count)).map(|count| count as u64).ok_or(BadRow)
    }

    /// An RFC 3339 time, in Unix milliseconds.
    pub fn time(self) -> Option<i64> {
        crate::base::rfc3339::parse(self.word())
    }

    pub fn parse<T: Field<'a>>(self) -> T {
        let mut value = T::default();
        if !self.is_absent() && read_into(&mut value, self.0).is_none() {
            value = T::default();
        }
        value
    }
}

fn decoded(spelling: &str) -> Option<Cow<'static, str>> {
    serde_json::Deserializer::from_slice(spelling.as_bytes())
        .deserialize_bytes(LossyText)
        .ok()
        .map(Cow::Owned)
}

/// Asked for bytes, serde_json lets half an emoji through, which agents do write.
struct LossyText;

impl Visitor<'_> for LossyText {
    type Value = String;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(text_of(bytes).into_owned())
    }
}
