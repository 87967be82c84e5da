//! The sessions that an audit is about, priced.

use std::ops::Range;

use crate::Settings;
use crate::account::Priced;
use crate::pricing::Prices;
use crate::query::{EachSession, Missing, Query};
use crate::record::Call;

pub(super) struct Sessions<'a> {
    pub source: EachSession<'a>,
    pub query: &'a Query,
    pub span: Range<i64>,
    pub settings: &'a Settings,
}

impl Sessions<'_> {
    /// Visits each session that has a counted call, with the calls of all its threads in the order of time.
    /// Returns the calls that were left out for their times.
    pub fn each(&self, visit: &mut dyn FnMut(&[Priced])) -> Missing {
        let mut missing = Missing::default();
        let (mut prices, multiplier) = (Prices::new(self.settings), self.settings.usage.price_multiplier());
        let is_counted = |call: &Call| self.query.counts(call, &self.span);
        (self.source)(&mut |calls| {
            for call in calls {
                missing.add_if_misdated(call, self.query, &self.span, &mut prices);
            }
            if calls.iter().any(is_counted) {
                visit(&Priced::all(calls, &mut prices, multiplier, &is_counted));
            }
        });
        missing
    }
}
