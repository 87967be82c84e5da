//! Finds the end and the decoded size of a string, 64 bytes at a time.
//!
//! Code has an escape in every line, so a branch for each would be mispredicted all the time.
//! They are found by arithmetic on masks instead, with one bit for each byte.

use serde::{Deserialize, Serialize};
use wide::u8x32;

/// How much a text holds once it is decoded.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Size {
    pub bytes: u64,
    pub lines: u32,
}

const HALF: usize = 32;
const BLOCK: usize = 2 * HALF;

/// One bit for each byte of `block` that passes `test`.
macro_rules! mask {
    ($block:expr, |$bytes:ident| $test:expr) => {{
        let [low, high]: [u8x32; 2] = $block;
        let low = {
            let $bytes = low;
            $test
        }
        .to_bitmask();
        let high = {
            let $bytes = high;
            $test
        }
        .to_bitmask();
        low as u64 | (high as u64) << HALF
    }};
}

#[inline(always)]
fn is(bytes: u8x32, wanted: u8) -> u8x32 {
    bytes.simd_eq(u8x32::splat(wanted))
}

#[inline(always)]
fn is_quote_or_control(bytes: u8x32) -> u8x32 {
    is(bytes, b'"') | bytes.min(u8x32::splat(0x1f)).simd_eq(bytes)
}

/// The bytes from `start` on, padded with zeros. Those are control characters, so they end a string in error.
#[inline(always)]
fn block_at(bytes: &[u8], start: usize) -> [u8x32; 2] {
    if let Some((_, rest)) = bytes.split_at_checked(start)
        && let Some((low, rest)) = rest.split_first_chunk()
        && let Some(high) = rest.first_chunk()
    {
        return [u8x32::from_array(*low), u8x32::from_array(*high)];
    }
    padded(bytes.get(start..).unwrap_or_default())
}

#[inline(never)]
fn padded(rest: &[u8]) -> [u8x32; 2] {
    let mut halves = [[0; HALF]; 2];
    halves.as_flattened_mut()[..rest.len()].copy_from_slice(rest);
    [u8x32::from_array(halves[0]), u8x32::from_array(halves[1])]
}

/// The bytes that a backslash escapes. `carry` says whether the first one is, and is set for the next block.
#[inline(always)]
fn escaped(backslashes: u64, carry: &mut u64) -> u64 {
    const ODD: u64 = 0xaaaa_aaaa_aaaa_aaaa;
    let free = backslashes & !*carry;
    // The borrow runs through each row of backslashes, and leaves every other one and the letter that ends an odd row.
    let marks = (free << 1 | ODD).wrapping_sub(free) ^ ODD;
    let escaped = marks ^ (backslashes | *carry);
    *carry = (marks & backslashes) >> (BLOCK - 1);
    escaped
}

/// The position after the closing quote of the string whose text begins at `start`.
#[inline(always)]
pub fn end(bytes: &[u8], start: usize) -> Option<usize> {
    // Keys and most values are short and plain, which is worth deciding without a call.
    if let Some((_, rest)) = bytes.split_at_checked(start)
        && let Some(near) = rest.first_chunk::<HALF>()
    {
        let half = u8x32::from_array(*near);
        let stop = (is_quote_or_control(half) | is(half, b'\\')).to_bitmask().trailing_zeros() as usize;
        if stop < HALF && near[stop] == b'"' {
            return Some(start + stop + 1);
        }
    }
    far_end(bytes, start)
}

#[inline(never)]
fn far_end(bytes: &[u8], mut start: usize) -> Option<usize> {
    let mut carry = 0;
    loop {
        let block = block_at(bytes, start);
        let escaped = escaped(mask!(block, |b| is(b, b'\\')), &mut carry);
        let stops = mask!(block, |b| is_quote_or_control(b)) & !escaped;
        let common = mask!(block, |b| is(b, b'n') | is(b, b't') | is(b, b'"') | is(b, b'\\'));
        let before_stop = stops.wrapping_sub(1) & !stops;
        let mut rare = escaped & !common & before_stop;
        while rare != 0 {
            if !is_rare_escape(bytes.get(start + rare.trailing_zeros() as usize..)?) {
                return None;
            }
            rare &= rare - 1;
        }
        if stops != 0 {
            let stop = start + stops.trailing_zeros() as usize;
            return if stop < bytes.len() && bytes[stop] == b'"' { Some(stop + 1) } else { None };
        }
        start += BLOCK;
    }
}

fn is_rare_escape(after_backslash: &[u8]) -> bool {
    match after_backslash {
        [b'/' | b'b' | b'f' | b'r', ..] => true,
        [b'u', a, b, c, d, ..] => [a, b, c, d].into_iter().all(u8::is_ascii_hexdigit),
        _ => false,
    }
}

/// The decoded size of a string's checked spelling, found without decoding.
pub fn size(spelled: &[u8]) -> Size {
    let (mut start, mut carry, mut saved) = (0, 0, 0);
    let mut lines = u32::from(!spelled.is_empty() && !spelled.ends_with(b"\\n"));
    while start < spelled.len() {
        let block = block_at(spelled, start);
        let escaped = escaped(mask!(block, |b| is(b, b'\\')), &mut carry);
        lines += (escaped & mask!(block, |b| is(b, b'n'))).count_ones();
        saved += escaped.count_ones() as usize;
        let mut numbered = escaped & mask!(block, |b| is(b, b'u'));
        while numbered != 0 {
            saved += 5 - utf8_length(&spelled[start + numbered.trailing_zeros() as usize + 1..]);
            numbered &= numbered - 1;
        }
        start += BLOCK;
    }
    Size { bytes: spelled.len().saturating_sub(saved) as u64, lines }
}

/// The UTF-8 length of the `\u` escape whose digits `digits` starts with.
fn utf8_length(digits: &[u8]) -> usize {
    match digits {
        [b'0', b'0', b'0'..=b'7', ..] => 1,
        [b'0', b'0'..=b'7', ..] | [b'd' | b'D', b'8'..=b'f', ..] => 2,
        _ => 3,
    }
}
