//! An event file, a second lane's, a live record and a cursor, with a form feed between each two.

use carrycost::ledger::work::{EventFile, LiveRecord, PRIMARY_LANE, Store, TimeBudget, Title, board, sweep};

const NOW: i64 = 9_000_000;

pub fn run(text: &str) {
    let mut parts = text.split('\u{c}');
    let [rows, others, state, cursor] = [(); 4].map(|()| parts.next());
    let file = |lane, text| Some(EventFile { lane, text: text? });
    let live = LiveRecord { lane: PRIMARY_LANE, id: "a", generation: Some("g"), state };
    let failure = format!("cannot read {}", state.unwrap_or_default());
    let mut store = Store {
        files: [file(PRIMARY_LANE, rows), file("second", others)].into_iter().flatten().collect(),
        live: state.map(|_| vec![live]),
        failures: vec![&failure],
    };
    Title::read(&[text]);
    if let Some(TimeBudget::Minutes(minutes)) = TimeBudget::read(&[text]) {
        assert!(minutes.is_finite() && minutes > 0.0);
    }

    let cards = board(&store, NOW).cards;
    assert!(
        cards.iter().filter_map(|card| card.minutes).all(|minutes| minutes.is_finite() && minutes >= 0.0)
    );

    let (mut cursor, mut told) = (cursor.map(str::to_owned), Vec::new());
    for _ in 0..3 {
        let Ok(swept) = sweep(&store, cursor.as_deref(), NOW) else { return assert!(told.is_empty()) };
        assert!(swept.lines.iter().all(|line| !told.contains(line)), "told twice: {:?}", swept.lines);
        assert!(!swept.lines.concat().contains(char::is_control), "{:?}", swept.lines);
        told.extend(swept.lines);
        cursor = Some(swept.cursor);
    }

    let notices = carrycost::present::work::notices(&store, None, NOW).unwrap().lines;
    assert!(!notices.concat().contains(char::is_control), "{notices:?}");

    store.files.extend(store.files.clone());
    assert_eq!(board(&store, NOW).cards, cards, "a row that is given twice counts once");
}
