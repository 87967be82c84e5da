//! A value that stays undecoded until it is asked for.

use std::borrow::Cow;

use super::abridged::abridged_word;
use super::escapes::decoded;
use super::{Field, MAX_TEXT_BYTES, Scanner, read_into};
use crate::base::key::{Key, key_of};

/// A row that parses but cannot be believed in full, such as one with a negative count, or a reply with none.
pub(in crate::agents) struct BadRow;

/// No call comes near this many tokens, and the bound keeps every sum from overflowing.
const MAX_COUNT: u32 = 1_000_000_000;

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
            word if word.len() > MAX_TEXT_BYTES => Some(decoded(&abridged_word(word, MAX_TEXT_BYTES)).into()),
            word if memchr::memchr(b'\\', word.as_bytes()).is_none() => Some(Cow::Borrowed(word)),
            word => Some(decoded(word).into()),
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
        if let Ok(plain @ ..=MAX_COUNT) = self.0.parse() {
            return Ok(plain.into());
        }
        let count = serde_json::from_slice::<f64>(self.0.trim_matches('"').as_bytes()).ok();
        count.filter(|count| (0.0..=MAX_COUNT.into()).contains(count)).map(|count| count as u64).ok_or(BadRow)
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
