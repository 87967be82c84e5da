//! Checks and steps over JSON without decoding it.
//!
//! Most of a transcript is text that only needs skipping. Doing that 32 bytes at a time makes a full
//! read about twice as fast as a general parser does.

use wide::u8x32;

/// A value nested deeper than this spoils its line, which bounds the stack.
const MAX_DEPTH: u32 = 128;
const BLOCK: usize = 32;

/// A position in a line. Each method returns none on anything that is not JSON.
pub(in crate::transcript) struct Scanner<'a> {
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

    /// The next byte that is not white space.
    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.at)? {
                b' ' | b'\t' | b'\r' | b'\n' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    #[inline]
    fn take(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.at += 1)
    }

    /// Steps over any value, and returns its spelling.
    #[inline]
    pub fn value(&mut self) -> Option<&'a str> {
        let first = self.peek()?;
        let start = self.at;
        if first == b'"' { self.string() } else { self.other_value(first) }?;
        self.text.get(start..self.at)
    }

    #[inline(never)]
    fn other_value(&mut self, first: u8) -> Option<()> {
        match first {
            b'{' => self.object(|scanner, _| scanner.value().map(drop)),
            b'[' => self.list(|scanner| scanner.value().map(drop)),
            b't' => self.literal("true"),
            b'f' => self.literal("false"),
            b'n' => self.literal("null"),
            _ => self.number(),
        }
    }

    /// Steps through the object that starts here. `member` gets each key and must step over its value.
    #[inline]
    pub fn object(&mut self, mut member: impl FnMut(&mut Self, &'a [u8]) -> Option<()>) -> Option<()> {
        self.sequence(b'}', |scanner| {
            (scanner.peek()? == b'"').then_some(())?;
            let start = scanner.at + 1;
            scanner.string()?;
            let key = scanner.text.as_bytes().get(start..scanner.at - 1)?;
            (scanner.take()? == b':').then_some(())?;
            member(scanner, key)
        })
    }

    /// Steps through the list that starts here. `item` must step over each value.
    #[inline]
    pub fn list(&mut self, item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.sequence(b']', item)
    }

    #[inline]
    fn sequence(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.at += 1;
        if self.peek()? == close {
            self.at += 1;
            return Some(());
        }
        self.depth = Some(self.depth + 1).filter(|&depth| depth <= MAX_DEPTH)?;
        loop {
            item(self)?;
            match self.take()? {
                b',' => {}
                byte if byte == close => break,
                _ => return None,
            }
        }
        self.depth -= 1;
        Some(())
    }

    fn literal(&mut self, word: &str) -> Option<()> {
        self.text.as_bytes()[self.at..].starts_with(word.as_bytes()).then(|| self.at += word.len())
    }

    fn number(&mut self) -> Option<()> {
        self.skip_one(b"-");
        if !self.skip_one(b"0") {
            self.digits()?;
        }
        if self.skip_one(b".") {
            self.digits()?;
        }
        if self.skip_one(b"eE") {
            self.skip_one(b"+-");
            self.digits()?;
        }
        Some(())
    }

    fn skip_one<const N: usize>(&mut self, of: &[u8; N]) -> bool {
        let found =
            self.text.as_bytes().get(self.at).is_some_and(|byte| of.iter().any(|wanted| wanted == byte));
        self.at += usize::from(found);
        found
    }

    fn digits(&mut self) -> Option<()> {
        let count = self.text.as_bytes()[self.at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        (count > 0).then(|| self.at += count)
    }

    /// Keys and ids end within one block, which is worth deciding without a call.
    #[inline(always)]
    fn string(&mut self) -> Option<()> {
        let (bytes, start) = (self.text.as_bytes(), self.at + 1);
        let near = bytes[start..].first_chunk().map_or(0, stops_in).trailing_zeros() as usize;
        let is_short = near < BLOCK && bytes[start + near] == b'"';
        self.at = if is_short { start + near + 1 } else { string_end(bytes, start)? };
        Some(())
    }
}

/// One bit for each quote, backslash and control character.
#[inline(always)]
fn stops_in(block: &[u8; BLOCK]) -> u32 {
    let bytes = u8x32::from_array(*block);
    let controls = bytes.min(u8x32::splat(0x1f)).simd_eq(bytes);
    (controls | bytes.simd_eq(u8x32::splat(b'"')) | bytes.simd_eq(u8x32::splat(b'\\'))).to_bitmask()
}

/// The position after the closing quote of the string whose text begins at `start`.
#[inline(never)]
fn string_end(bytes: &[u8], mut start: usize) -> Option<usize> {
    loop {
        let rest = bytes.get(start..)?;
        // Zeros are control characters, so the padding ends an unclosed string with an error.
        let mut padded = [0; 2 * BLOCK];
        let window = rest.first_chunk::<{ 2 * BLOCK }>().unwrap_or_else(|| {
            padded[..rest.len()].copy_from_slice(rest);
            &padded
        });
        let (blocks, _) = window.as_chunks();
        let mut stops = u64::from(stops_in(&blocks[0])) | u64::from(stops_in(&blocks[1])) << BLOCK;
        let mut length = 2 * BLOCK;
        while stops != 0 {
            let at = stops.trailing_zeros() as usize;
            match window[at] {
                b'"' => return Some(start + at + 1),
                b'\\' if is_escape(rest.get(at + 1..)?) => length = length.max(at + 2),
                _ => return None,
            }
            stops &= !(0b11 << at);
        }
        start += length;
    }
}

#[inline(always)]
fn is_escape(after_backslash: &[u8]) -> bool {
    const SIMPLE: [bool; 256] = {
        let (mut table, letters, mut at) = ([false; 256], b"\"\\/bfnrt", 0);
        while at < letters.len() {
            table[letters[at] as usize] = true;
            at += 1;
        }
        table
    };
    match after_backslash {
        [letter, ..] if SIMPLE[usize::from(*letter)] => true,
        [b'u', digits @ ..] => {
            digits.first_chunk::<4>().is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit))
        }
        _ => false,
    }
}
