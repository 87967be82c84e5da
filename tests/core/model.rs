//! The geometry, the lamp, the meter and the gate.

use carrycost::policy::geometry::{Geometry, Lamp, Position, positional_penalty, u_at};
use carrycost::report::AlertKind;
use proptest::prelude::*;
use serde_json::json;

use crate::fixtures::{expect, read, started};

fn at(context: f64, baseline: f64, growth: f64, c_ratio: f64) -> Geometry {
    Position { context, baseline, growth, c_ratio }.geometry()
}

#[test]
fn the_papers_figures_hold() {
    for (c_ratio, growth, percent) in
        [(12.5, 644.0, 32.0), (12.5, 940.0, 35.0), (120.0, 532.0, 41.0), (120.0, 940.0, 40.0)]
    {
        assert_eq!((at(1e5, 55e3, growth, c_ratio).mf * 100.0).round(), percent);
    }
    assert_eq!([0.5, 1.0, 2.0].map(positional_penalty), [0.25, 0.0, 0.25]);
}

proptest! {
    #![proptest_config(crate::resume::seeded(2_000))]

    #[test]
    fn mf_is_bounded_and_u_at_inverts_bp(baseline in 1e3..1e6, growth in 1e2..1e5, c_ratio in 1.0..200.0, premium in 0.01..5.0) {
        let Geometry { mf, .. } = at(2e6, baseline, growth, c_ratio);
        prop_assert!(mf > 0.0 && mf <= 2f64.sqrt() - 1.0 + 1e-12);
        let (left, right) = u_at(premium, mf);
        prop_assert!(left < 1.0 && right > 1.0);
        for u in [left, right] {
            prop_assert!((mf * positional_penalty(u) - premium).abs() < 1e-6);
        }
    }
}

#[test]
fn the_premium_follows_the_economics_and_not_a_token_count() {
    let usual = at(2e5, 4e4, 1e3, 12.5);
    assert!(at(2e5, 4e4, 4e3, 12.5).bp < usual.bp, "faster growth gives more room");
    assert!(at(2e5, 4e4, 1e3, 50.0).bp < usual.bp, "so does a dearer restart");
    assert!(at(2e5, 8e4, 1e3, 12.5).bp < usual.bp, "so does a larger baseline");
    assert!(at(2e5, 15e4, 3e2, 12.5).mf < 0.2, "little of a carry-heavy bill can move");
    assert!(at(1e6, 4e4, 1e3, 12.5).bp > Some(1.0), "bp has no ceiling");
}

#[test]
fn a_white_lamp_gives_its_reason() {
    expect(&read(""), json!({"lamp": "white", "reason": "no_transcript", "reliable": false}));
    expect(
        &read(started().text()),
        json!({"lamp": "white", "reason": "low_pressure", "reliable": true, "bp": null}),
    );
}

#[test]
fn steady_growth_passes_each_lamp_then_the_gate_once_then_backstops() {
    let calls = read(started().calls(150, 1_100).text()).history().calls;
    let mut lamps: Vec<Lamp> = calls.iter().map(|call| call.lamp).collect();
    lamps.dedup();
    assert_eq!(lamps, [Lamp::White, Lamp::Green, Lamp::Amber, Lamp::Red]);
    assert!(calls.is_sorted_by_key(|call| call.bill_cycles as f64 + call.bill_progress));
    // After k calls the meter stands at 0.0011 k², so cycle 5 ends at call 68, the first to end in deep water.
    let alerts: Vec<_> = calls.iter().enumerate().filter_map(|(k, call)| Some((k, call.alert?))).collect();
    let backstops = [91, 109, 125, 139].map(|k| (k, AlertKind::Backstop));
    assert_eq!(alerts[0], (68, AlertKind::Gate));
    assert_eq!(alerts[1..], backstops);
}

#[test]
fn the_gate_waits_for_three_calls_in_deep_water() {
    let mut script = started();
    script.calls(30, 100).call(900_000).call(100);
    expect(&read(script.text()), json!({"lamp": "red", "depth": null}));
    expect(&read(script.call(100).text()), json!({"depth": {"n": 0}, "alert": {"kind": "gate"}}));
}

#[test]
fn a_model_switch_reprices_at_once_and_keeps_the_meter() {
    let mut script = started();
    script.calls(80, 1_100).model = "unheard-of".to_owned();
    let wanted = json!({"segment": 0, "cRatio": 10, "cRatioAssumed": true, "billCycles": 7, "cost": null});
    let session = read(script.call(1_100).text());
    expect(&session, wanted);
    assert!(session.status().main.spend.priced_cost > 0.0);
}
