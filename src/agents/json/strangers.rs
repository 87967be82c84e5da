//! What an object holds under the keys that are not known, which shows that a client has renamed one.

use super::{Field, Raw, Scanner};

/// The keys that were not asked for, of an object that holds counts or should.
#[derive(Clone, Copy, Default)]
pub(in crate::agents) struct Strangers {
    /// One has a number above 0.
    has_count: bool,
    /// One has an object with such a number.
    pub has_usage: bool,
}

impl<'a> Field<'a> for Strangers {
    const EMPTY: Self = Self { has_count: false, has_usage: false };

    /// Takes in the value of one such key.
    fn read(&mut self, scanner: &mut Scanner<'a>) -> Option<()> {
        let is_count = |scanner: &mut Scanner| matches!(scanner.peek(), b'1'..=b'9');
        if scanner.peek() != b'{' {
            self.has_count |= is_count(scanner);
            return scanner.skip();
        }
        scanner.object(|scanner, _| {
            self.has_usage |= is_count(scanner);
            scanner.skip()
        })
    }
}

impl Strangers {
    /// Whether one of `counts` is absent, and a stranger may have taken its place.
    pub fn may_replace(self, counts: &[Raw]) -> bool {
        (self.has_count || self.has_usage) && counts.iter().any(|count| count.is_absent())
    }

    /// Whether one of `counts` is unknown. An absent one is 0, unless a stranger may have taken its place.
    pub fn hide_one_of(self, counts: &[Raw]) -> bool {
        counts.iter().any(|count| count.is_null()) || self.may_replace(counts)
    }
}
