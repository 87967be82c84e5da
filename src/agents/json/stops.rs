//! Finds where strings end. The places are marked ahead, so that stepping over a string need not look at its bytes.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::blocks::{BLOCK, escaped, first_block, is};

/// How many blocks are marked at once, which is enough for most rows.
const WINDOW_BLOCKS: usize = 32;

/// Where a string would stop in a window of a text: at a quote that is not escaped, or at what JSON forbids in one.
pub struct Stops {
    /// A bit for each byte, and then a word with none set.
    marks: [[u8; 8]; WINDOW_BLOCKS + 1],
    start: usize,
    length: usize,
    /// 1 if the byte after the window is escaped.
    carry: u64,
}

impl Stops {
    pub const UNMARKED: Self = Self { marks: [[0; 8]; WINDOW_BLOCKS + 1], start: 0, length: 0, carry: 0 };

    /// The position after the closing quote of the string whose text begins at `start`. Ask for a text's strings in order.
    #[inline(always)]
    pub fn end(&mut self, bytes: &[u8], start: usize) -> Option<usize> {
        after_quote(bytes, self.first_stop(bytes, start))
    }

    /// As [`end`](Self::end), but none too where that is far, or not marked yet.
    #[inline(always)]
    pub fn near_end(&self, bytes: &[u8], start: usize) -> Option<usize> {
        let offset = start - self.start;
        let marks = if offset < self.length { self.marks_from(offset) } else { 0 };
        if marks != 0 { after_quote(bytes, start + marks.trailing_zeros() as usize) } else { None }
    }

    /// The marks of at least 57 bytes.
    #[inline(always)]
    fn marks_from(&self, offset: usize) -> u64 {
        // The remainder changes nothing, and spares a bounds check.
        let (marks, at) = (self.marks.as_flattened(), offset / 8 % (WINDOW_BLOCKS * 8));
        let word = if let Some(word) = marks.split_at(at).1.first_chunk() { *word } else { [0; 8] };
        u64::from_le_bytes(word) >> (offset % 8)
    }

    /// The first stop from `position` on, or a position past the text.
    #[inline(always)]
    fn first_stop(&mut self, bytes: &[u8], mut position: usize) -> usize {
        while position < bytes.len() {
            let window_end = self.start + self.length;
            if position >= window_end {
                (self.start, self.carry) = (position, self.carry & u64::from(position == window_end));
                dispatch!(Level::new(), simd => self.mark(simd, &bytes[position..]));
            }
            let offset = position - self.start;
            let (mut block, mut unseen) = (offset / BLOCK, u64::MAX << (offset % BLOCK));
            while block < self.length / BLOCK {
                let marks = u64::from_le_bytes(self.marks[block]) & unseen;
                if marks != 0 {
                    return self.start + block * BLOCK + marks.trailing_zeros() as usize;
                }
                (block, unseen) = (block + 1, u64::MAX);
            }
            position = self.start + self.length;
        }
        position
    }

    /// Marks the window that `rest` starts with.
    #[inline(always)]
    fn mark<S: Simd>(&mut self, simd: S, rest: &[u8]) {
        let (whole, last) = rest[..rest.len().min(WINDOW_BLOCKS * BLOCK)].as_chunks::<BLOCK>();
        let (mut carry, mut blocks) = (self.carry, 0);
        while blocks < whole.len() {
            let block = u8x64::simd_from(simd, whole[blocks]);
            self.marks[blocks] = stops_in(block, &mut carry, rest, blocks * BLOCK).to_le_bytes();
            blocks += 1;
        }
        if !last.is_empty() {
            self.marks[blocks] =
                stops_in(first_block(simd, last), &mut carry, rest, blocks * BLOCK).to_le_bytes();
            blocks += 1;
        }
        (self.marks[blocks], self.length, self.carry) = ([0; 8], blocks * BLOCK, carry);
    }
}

#[inline(always)]
fn after_quote(bytes: &[u8], stop: usize) -> Option<usize> {
    if stop < bytes.len() && bytes[stop] == b'"' { Some(stop + 1) } else { None }
}

/// The marks of the block that lies at `start` in `bytes`.
#[inline(always)]
fn stops_in<S: Simd>(block: u8x64<S>, carry: &mut u64, bytes: &[u8], start: usize) -> u64 {
    let (quotes, backslashes) = (is(block, b'"'), is(block, b'\\'));
    let escaped = escaped(backslashes.to_bitmask(), carry);
    let stops = (quotes | block.simd_le(u8x64::splat(block.simd, 0x1f))).to_bitmask() & !escaped;
    let mut rare = escaped & !(is(block, b'n') | is(block, b't') | quotes | backslashes).to_bitmask();
    let mut forbidden = 0;
    while rare != 0 {
        let place = rare.trailing_zeros() as usize;
        forbidden |= u64::from(!is_rare_escape(bytes.get(start + place..).unwrap_or_default())) << place;
        rare &= rare - 1;
    }
    stops | forbidden
}

#[inline(always)]
fn is_rare_escape(after_backslash: &[u8]) -> bool {
    match after_backslash {
        [b'/' | b'b' | b'f' | b'r', ..] => true,
        [b'u', a, b, c, d, ..] => {
            a.is_ascii_hexdigit() && b.is_ascii_hexdigit() && c.is_ascii_hexdigit() && d.is_ascii_hexdigit()
        }
        _ => false,
    }
}
