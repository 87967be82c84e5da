//! The audit of any story: every priced dollar is in one part, and the whole is what a usage report says.

use carrycost::Settings;
use carrycost::account::Part;
use carrycost::query::{CallSet, Query, Summing, Utc, audit};
use carrycost_fuzz::{empty, story};

/// Enough for the audit to look for changes.
const CALLS: usize = 120;

fn assert_adds_up(parts: &[Part], whole: f64) {
    let sum: f64 = parts.iter().map(|part| part.cost).sum();
    assert!((sum - whole).abs() <= 1e-6 * whole.max(1.0), "{sum} is not {whole}: {parts:?}");
    for part in parts {
        assert!(part.cost >= 0.0, "{part:?}");
        if !part.parts.is_empty() {
            assert_adds_up(&part.parts, part.cost);
        }
    }
}

pub fn run(bytes: &[u8]) {
    let mut session = empty().wanting(carrycost::Extent::ACCOUNT);
    session.push(story::transcript(bytes).as_bytes());
    let (records, mut calls) = (session.take_records().calls, CallSet::default());
    // A story is short, so it is told again as further sessions.
    for round in 0..CALLS.div_ceil(records.len().max(1)) as u64 {
        let mut copies = records.clone();
        for call in &mut copies {
            (call.id.0, call.session) = (call.id.0 ^ round, round.to_string().into());
        }
        calls.add(copies);
    }
    let (query, settings) = (Query::default(), Settings::default());
    let mut summing = Summing::new(&query, &settings, &Utc);
    calls.calls().iter().for_each(|call| summing.add(call));
    let (usage, audit) =
        (summing.report().total, audit(&query, &settings, &Utc, &|visit| calls.each_session(visit)));
    let account = &audit.account;
    assert_eq!((account.priced_cost, account.unpriced.calls), (usage.priced_cost, usage.unpriced_calls));
    assert_adds_up(&account.parts, usage.priced_cost);
    for saving in audit.findings.iter().map(|finding| finding.saving).chain([audit.saving]) {
        assert!(
            (0.0..=usage.priced_cost * (1.0 + 1e-6)).contains(&saving),
            "{saving} of {}",
            usage.priced_cost
        );
    }
}
