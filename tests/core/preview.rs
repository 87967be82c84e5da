//! The cost curve, and readings with other files or prices.

use carrycost::Session;
use carrycost::policy::geometry::{Lamp, Position};
use carrycost::report::preview;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::fixtures::{read, started};

fn previewed(session: &Session, selection: Value) -> Option<Position> {
    preview(&session.status(), &session.buckets(), &serde_json::from_value(selection).unwrap())
}

fn two_files() -> Session {
    read(
        started().read("/p/in.rs", 200).call(9_000).read("/q/out.rs", 200).call(9_000).calls(8, 2_000).text(),
    )
}

#[test]
fn an_empty_selection_gives_the_present_reading() {
    let session = two_files();
    let (status, position) = (session.status(), previewed(&session, json!({})).unwrap());
    assert_eq!((Some(position.growth), position.geometry().bp), (status.growth, status.bp));
    assert_eq!(previewed(&session, json!({"files": {"/p/unknown.rs": true}})), Some(position));
}

#[test]
fn chosen_files_set_the_baseline_and_the_growth() {
    let session = two_files();
    let status = session.status();
    let none = previewed(&session, json!({"files": {"/p/in.rs": false}, "cRatio": 7})).unwrap();
    assert_eq!((none.baseline, none.c_ratio), (40_000.0, 7.0));
    assert_eq!(none.growth, (none.context - 40_000.0) / status.calls_after_first.unwrap());
    let both = previewed(&session, json!({"files": {"/q/out.rs": true}})).unwrap();
    assert!(status.baseline > status.default_baseline);
    assert_eq!(Some(both.baseline as u64), status.baseline);
}

#[test]
fn the_baseline_stops_at_the_context() {
    let session = two_files();
    let mut buckets = session.buckets();
    buckets.files.iter_mut().for_each(|file| file.tokens = u64::MAX);
    let position = preview(&session.status(), &buckets, &Default::default()).unwrap();
    assert_eq!(position.baseline, position.context);
}

#[test]
fn there_is_no_preview_without_a_reading() {
    assert_eq!(previewed(&read(started().compact().text()), json!({"cRatio": 7})), None);
}

#[test]
fn a_measurement_that_is_not_positive_is_named() {
    let at = |growth| Position { context: 2e5, baseline: 5e4, growth, c_ratio: 12.5 }.checked();
    assert!(at(900.0).is_ok());
    for growth in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(at(growth).unwrap_err().to_string().starts_with("g: expected a positive number"));
    }
}

proptest! {
    #![proptest_config(crate::resume::seeded(200))]

    #[test]
    fn the_curve_agrees_with_the_lamp(
        baseline in 1e3..1e6, x in 1.0..30.0, growth in 100.0..2e4, c_ratio in 0.5..200.0,
    ) {
        let position = Position { context: baseline * x, baseline, growth, c_ratio };
        let at = |context| Position { context, ..position }.geometry();
        let curve = position.curve();
        for (bound, below, above) in [
            (curve.early, Lamp::White, Lamp::Green),
            (curve.amber, Lamp::Green, Lamp::Amber),
            (curve.red, Lamp::Amber, Lamp::Red),
        ] {
            prop_assert_eq!((at(bound - 0.01).lamp, at(bound + 0.01).lamp), (below, above));
        }
        prop_assert!((at(curve.sweet).u - 1.0).abs() < 1e-9);
        prop_assert!(curve.points.is_sorted_by(|one, next| one.context < next.context));
        prop_assert!(curve.points.iter().all(|point| (at(point.context).bp.unwrap() - point.bp).abs() < 1e-6));
        let (first, last) = (curve.points[0], curve.points.last().unwrap());
        prop_assert!(first.context > baseline && (first.bp - 1.0).abs() < 1e-6);
        prop_assert!((last.context / curve.red.max(position.context) - 1.15).abs() < 1e-9);
    }
}
