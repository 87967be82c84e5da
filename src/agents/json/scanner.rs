//! Checks and steps over JSON without decoding it.
//!
//! The wasm is built for size, where even the smallest helper stays a call. So the hot methods are forced
//! inline, and index bytes directly.

use super::strings;

/// A value nested deeper than this spoils its line, which bounds the stack.
const MAX_DEPTH: u32 = 128;

/// A position in a line. Each method returns none on anything that is not JSON.
pub(in crate::agents) struct Scanner<'a> {
    text: &'a str,
    at: usize,
    depth: u32,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, depth: 0 }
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
        while matches!(self.next(), b' ' | b'\t' | b'\r' | b'\n') {
            self.at += 1;
        }
        self.next()
    }

    #[inline(always)]
    fn take(&mut self, wanted: u8) -> bool {
        let found = self.peek() == wanted;
        if found {
            self.at += 1;
        }
        found
    }

    /// Steps over any value, and returns its spelling.
    #[inline]
    pub fn value(&mut self) -> Option<&'a str> {
        self.peek();
        let start = self.at;
        self.skip_here()?;
        self.text.get(start..self.at)
    }

    /// Steps over any value.
    #[inline]
    pub fn skip(&mut self) -> Option<()> {
        self.skip_here()
    }

    #[inline(always)]
    fn skip_here(&mut self) -> Option<()> {
        match self.peek() {
            b'"' => self.string(),
            first => self.other_value(first),
        }
    }

    #[inline(never)]
    fn other_value(&mut self, first: u8) -> Option<()> {
        match (first, &self.text.as_bytes()[self.at..]) {
            (b'{', _) => return self.object(|scanner, _| scanner.skip_here()),
            (b'[', _) => return self.list(Self::skip),
            (_, [b't', b'r', b'u', b'e', ..] | [b'n', b'u', b'l', b'l', ..]) => self.at += 4,
            (_, [b'f', b'a', b'l', b's', b'e', ..]) => self.at += 5,
            _ => return self.number(),
        }
        Some(())
    }

    /// Steps through the object that starts here. `member` gets each key and must step over its value.
    #[inline]
    pub fn object(&mut self, mut member: impl FnMut(&mut Self, &'a [u8]) -> Option<()>) -> Option<()> {
        self.sequence(b'}', |scanner| {
            let key = scanner.key()?;
            member(scanner, key)
        })
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn key(&mut self) -> Option<&'a [u8]> {
        if self.peek() != b'"' {
            return None;
        }
        let start = self.at + 1;
        self.string()?;
        let (key, _) = self.text.as_bytes().split_at_checked(self.at - 1)?;
        if self.take(b':') { Some(key.split_at_checked(start)?.1) } else { None }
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

    #[inline(always)]
    fn string(&mut self) -> Option<()> {
        self.at = strings::end(self.text.as_bytes(), self.at + 1)?;
        Some(())
    }

    fn number(&mut self) -> Option<()> {
        self.at += usize::from(self.next() == b'-');
        if self.next() == b'0' {
            self.at += 1
        } else {
            self.digits()?
        }
        if self.next() == b'.' {
            self.at += 1;
            self.digits()?;
        }
        if matches!(self.next(), b'e' | b'E') {
            self.at += 1;
            self.at += usize::from(matches!(self.next(), b'+' | b'-'));
            self.digits()?;
        }
        Some(())
    }

    #[inline]
    fn digits(&mut self) -> Option<()> {
        let start = self.at;
        while self.next().is_ascii_digit() {
            self.at += 1;
        }
        if self.at > start { Some(()) } else { None }
    }
}
