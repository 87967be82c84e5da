//! Looks at 64 bytes of JSON at once.
//!
//! Code has an escape in every line, so a branch for each would be mispredicted all the time.
//! They are found by arithmetic on masks instead, with one bit for each byte.
//! All is inlined, since only the function that `dispatch!` calls may use the processor's wider vectors.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

pub const BLOCK: usize = 64;

/// The first block of `bytes`, padded with spaces.
#[inline(always)]
pub fn first_block<S: Simd>(simd: S, bytes: &[u8]) -> u8x64<S> {
    match bytes.first_chunk::<BLOCK>() {
        Some(block) => u8x64::simd_from(simd, *block),
        None => u8x64::simd_from(simd, padded(bytes)),
    }
}

#[inline(never)]
fn padded(short: &[u8]) -> [u8; BLOCK] {
    let mut bytes = [b' '; BLOCK];
    bytes[..short.len()].copy_from_slice(short);
    bytes
}

#[inline(always)]
pub fn is<S: Simd>(block: u8x64<S>, wanted: u8) -> mask8x64<S> {
    block.simd_eq(u8x64::splat(block.simd, wanted))
}

/// The bytes that a backslash escapes. `carry` says whether the first one is, and is set for the next block.
#[inline(always)]
pub fn escaped(backslashes: u64, carry: &mut u64) -> u64 {
    const ODD: u64 = 0xaaaa_aaaa_aaaa_aaaa;
    let free = backslashes & !*carry;
    // The borrow runs through each row of backslashes, and leaves every other one and the letter that ends an odd row.
    let marks = (free << 1 | ODD).wrapping_sub(free) ^ ODD;
    let escaped = marks ^ (backslashes | *carry);
    *carry = (marks & backslashes) >> (BLOCK - 1);
    escaped
}
