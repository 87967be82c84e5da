//! Checks and steps over JSON without decoding it.
//!
//! The wasm is built for size, where even the smallest helper stays a call. So the hot methods are forced
//! inline, and index bytes directly. Those that stay calls take and return a position, which then needs no memory.

use super::stops::Stops;

/// A value nested deeper than this spoils its line, which bounds the stack.
const MAX_DEPTH: u32 = 128;

/// A position in a line. Each method returns none on anything that is not JSON.
pub(in crate::agents) struct Scanner<'a> {
    text: &'a str,
    at: usize,
    depth: u32,
    /// No value goes on past the end of its line.
    is_by_lines: bool,
    stops: Stops,
}

impl<'a> Scanner<'a> {
    #[inline]
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, depth: 0, is_by_lines: false, stops: Stops::UNMARKED }
    }

    /// For a text with a value on each line.
    pub fn of_lines(text: &'a str) -> Self {
        Self { is_by_lines: true, ..Self::new(text) }
    }

    /// Goes on to the next line, also after a failure. Tells whether only white space was left of this one.
    pub fn pass_line(&mut self) -> bool {
        let is_at_end = self.is_at(b'\n');
        let rest = &self.text.as_bytes()[self.at..];
        self.at += if is_at_end { 1 } else { memchr::memchr(b'\n', rest).map_or(rest.len(), |at| at + 1) };
        self.depth = 0;
        is_at_end
    }

    pub fn position(&self) -> usize {
        self.at
    }

    /// The next byte; past the end it is zero, which JSON never holds.
    #[inline(always)]
    fn next(&self) -> u8 {
        if self.at < self.text.len() { self.text.as_bytes()[self.at] } else { 0 }
    }

    /// The next byte that is not white space.
    #[inline(always)]
    pub fn peek(&mut self) -> u8 {
        let byte = self.next();
        if byte > b' ' { byte } else { self.skip_space() }
    }

    #[cold]
    #[inline(never)]
    fn skip_space(&mut self) -> u8 {
        while matches!(self.next(), b' ' | b'\t' | b'\r') || (self.next() == b'\n' && !self.is_by_lines) {
            self.at += 1;
        }
        self.next()
    }

    /// Whether `wanted` comes next, after any white space.
    #[inline(always)]
    fn is_at(&mut self, wanted: u8) -> bool {
        let byte = self.next();
        byte == wanted || (byte <= b' ' && self.skip_space() == wanted)
    }

    #[inline(always)]
    fn take(&mut self, wanted: u8) -> bool {
        let found = self.is_at(wanted);
        if found {
            self.at += 1;
        }
        found
    }

    /// Steps over any value, and returns its spelling.
    pub fn value(&mut self) -> Option<&'a str> {
        let mut spelling = "";
        self.value_into(&mut spelling).map(|()| spelling)
    }

    /// Steps over any value, and leaves its spelling.
    #[inline(always)]
    pub fn value_into(&mut self, spelling: &mut &'a str) -> Option<()> {
        self.at = self.spell(self.at, spelling)?;
        Some(())
    }

    /// Returns the value's end. For a short string, as most values are, it calls nothing.
    #[inline(never)]
    fn spell(&mut self, start: usize, spelling: &mut &'a str) -> Option<usize> {
        if let Some(end) = self.end_of_short_string(start)
            && let Some((before, _)) = self.text.split_at_checked(end)
            && let Some((_, string)) = before.split_at_checked(start)
        {
            *spelling = string;
            return Some(end);
        }
        self.spell_any(start, spelling)
    }

    #[inline(never)]
    fn spell_any(&mut self, start: usize, spelling: &mut &'a str) -> Option<usize> {
        self.at = start;
        self.peek();
        let start = self.at;
        let end = self.end_of_any(start)?;
        *spelling = self.text.get(start..end)?;
        Some(end)
    }

    /// Steps over any value.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn skip(&mut self) -> Option<()> {
        self.at = match self.end_of_short_string(self.at) {
            Some(end) => end,
            None => self.end_of_any(self.at)?,
        };
        Some(())
    }

    /// Where the string that starts here ends, if it is one and that is near.
    #[inline(always)]
    fn end_of_short_string(&self, start: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        if start < bytes.len() && bytes[start] == b'"' { self.stops.near_end(bytes, start + 1) } else { None }
    }

    #[inline(never)]
    fn end_of_any(&mut self, start: usize) -> Option<usize> {
        match self.text.as_bytes().split_at_checked(start)?.1 {
            [b'"', ..] => self.end_of_string(start),
            [b't', b'r', b'u', b'e', ..] | [b'n', b'u', b'l', b'l', ..] => Some(start + 4),
            [b'f', b'a', b'l', b's', b'e', ..] => Some(start + 5),
            rest @ [b'-' | b'0'..=b'9', ..] => Some(start + number_length(rest)?),
            _ => self.end_of_nested(start),
        }
    }

    /// The end of an object or a list, or of any value after white space.
    #[inline(never)]
    fn end_of_nested(&mut self, start: usize) -> Option<usize> {
        self.at = start;
        match self.next() {
            b'{' => self.object(|scanner, _| scanner.skip())?,
            b'[' => self.list(Self::skip)?,
            _ => {
                self.skip_space();
                if self.at > start { self.skip()? } else { return None }
            }
        }
        Some(self.at)
    }

    #[inline(never)]
    fn end_of_string(&mut self, start: usize) -> Option<usize> {
        self.stops.end(self.text.as_bytes(), start + 1)
    }

    /// Steps through the object that starts here. `member` gets each key and must step over its value.
    #[inline]
    pub fn object(&mut self, mut member: impl FnMut(&mut Self, &'a [u8]) -> Option<()>) -> Option<()> {
        self.sequence(b'}', |scanner| {
            let key = scanner.key()?;
            member(scanner, key)
        })
    }

    /// Steps through the object that starts here, without looking for the ends of keys. `member` gets the text from each
    /// key's first letter on, and must step over the key and its value.
    #[inline]
    pub fn members(&mut self, mut member: impl FnMut(&mut Self, &[u8]) -> Option<()>) -> Option<()> {
        self.sequence(b'}', |scanner| {
            if !scanner.is_at(b'"') {
                return None;
            }
            member(scanner, scanner.text.as_bytes().split_at_checked(scanner.at + 1)?.1)
        })
    }

    /// Steps over the key that `rest` starts with, if it is `wanted`, which has the closing quote.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn take_key(&mut self, rest: &[u8], wanted: &str) -> bool {
        let is_wanted = rest.starts_with(wanted.as_bytes());
        if is_wanted {
            self.at += 1 + wanted.len();
        }
        is_wanted
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn colon(&mut self) -> Option<()> {
        if self.take(b':') { Some(()) } else { None }
    }

    /// Steps over a key and its colon.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn key(&mut self) -> Option<&'a [u8]> {
        if !self.is_at(b'"') {
            return None;
        }
        let (bytes, start) = (self.text.as_bytes(), self.at + 1);
        self.at = match self.stops.near_end(bytes, start) {
            Some(end) => end,
            None => self.end_of_string(self.at)?,
        };
        let key = bytes.get(start..self.at - 1).unwrap_or_default();
        self.colon().map(|()| key)
    }

    /// Steps through the list that starts here. `item` must step over each value.
    #[inline]
    pub fn list(&mut self, item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.sequence(b']', item)
    }

    #[inline]
    fn sequence(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        let mut has_more = self.open(close)?;
        while has_more {
            item(self)?;
            has_more = self.next() == b',';
            if has_more {
                self.at += 1;
            } else {
                has_more = self.separate_or_close(close)?;
            }
        }
        Some(())
    }

    /// Returns whether the object or list has a first item.
    #[inline]
    fn open(&mut self, close: u8) -> Option<bool> {
        self.at += 1;
        if self.take(close) {
            return Some(false);
        }
        self.depth += 1;
        if self.depth <= MAX_DEPTH { Some(true) } else { None }
    }

    /// Returns whether another item follows.
    #[inline]
    fn separate_or_close(&mut self, close: u8) -> Option<bool> {
        if self.take(close) {
            self.depth -= 1;
            return Some(false);
        }
        if self.take(b',') { Some(true) } else { None }
    }
}

/// The length of the number that `bytes` start with.
#[inline(always)]
fn number_length(bytes: &[u8]) -> Option<usize> {
    let byte = |at: usize| if at < bytes.len() { bytes[at] } else { 0 };
    let after_digits = |start: usize| {
        let mut at = start;
        while byte(at).is_ascii_digit() {
            at += 1;
        }
        if at > start { Some(at) } else { None }
    };
    let mut at = if byte(0) == b'-' { 1 } else { 0 };
    at = if byte(at) == b'0' { at + 1 } else { after_digits(at)? };
    if byte(at) == b'.' {
        at = after_digits(at + 1)?;
    }
    if matches!(byte(at), b'e' | b'E') {
        at = after_digits(at + 1 + usize::from(matches!(byte(at + 1), b'+' | b'-')))?;
    }
    Some(at)
}
