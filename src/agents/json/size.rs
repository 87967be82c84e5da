//! The decoded size of a string, found without decoding it.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};

use super::blocks::{BLOCK, escaped, first_block, is};

/// How much a text holds once it is decoded.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Size {
    pub bytes: u64,
    pub lines: u32,
}

impl Size {
    /// Of a string's checked spelling, without its quotes.
    pub(super) fn of(spelled: &[u8]) -> Self {
        dispatch!(Level::new(), simd => measured(simd, spelled))
    }
}

#[inline(always)]
fn measured<S: Simd>(simd: S, spelled: &[u8]) -> Size {
    let (mut start, mut carry, mut saved) = (0, 0, 0);
    let mut lines = u32::from(!spelled.is_empty() && !spelled.ends_with(b"\\n"));
    while start < spelled.len() {
        let block = first_block(simd, &spelled[start..]);
        let escaped = escaped(is(block, b'\\').to_bitmask(), &mut carry);
        lines += (escaped & is(block, b'n').to_bitmask()).count_ones();
        saved += escaped.count_ones() as usize;
        let mut numbered = escaped & is(block, b'u').to_bitmask();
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
