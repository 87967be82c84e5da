//! Narrows down which of an object's wanted fields a key may belong to, from its first bytes.

/// Every key has this many bytes, counting its closing quote.
const START_BYTES: usize = 3;
const SLOT_BITS: u32 = 7;

/// For each hash of a key's start, a bit for each field that has such a key.
pub(in crate::agents) struct Candidates([u64; 1 << SLOT_BITS]);

impl Candidates {
    /// From each field's keys, with their closing quotes. It does not compile for over 64 fields, or a key of one letter.
    pub const fn new(fields: &[&[&str]]) -> Self {
        let (mut slots, mut field) = ([0; 1 << SLOT_BITS], 0);
        while field < fields.len() {
            let mut keys = fields[field];
            while let [key, rest @ ..] = keys {
                slots[slot_of(key.as_bytes().first_chunk().unwrap())] |= 1 << field;
                keys = rest;
            }
            field += 1;
        }
        Self(slots)
    }

    /// The fields that the key at the start of `rest` may belong to.
    #[inline(always)]
    pub fn of(&self, rest: &[u8]) -> u64 {
        if let Some(start) = rest.first_chunk() { self.0[slot_of(start)] } else { 0 }
    }
}

#[inline(always)]
const fn slot_of(&[first, second, third]: &[u8; START_BYTES]) -> usize {
    (u32::from_le_bytes([first, second, third, 0]).wrapping_mul(0x9e37_79b1) >> (u32::BITS - SLOT_BITS))
        as usize
}
