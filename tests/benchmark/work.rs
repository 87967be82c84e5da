//! `work check` on 1,000 cards with 100,000 rows, and on ten times as many.

use std::fs;
use std::io::Write;
use std::path::Path;

use crate::bench::{self, Bench, Contender, race};

const HOMES: [(&str, u64); 2] = [("1,000 cards", 1_000), ("10,000 cards", 10_000)];
const ROWS_PER_CARD: u64 = 100;

pub fn check(bench: &Bench) {
    let check = |home| bench.carrycost(&["work", "--home", home, "check"]);
    let contenders = |rounds| HOMES.map(|(home, _)| Contender::new(home, rounds, move || check(home))).into();
    let write_homes = || {
        for (home, cards) in HOMES {
            let home = bench.home().join(home);
            let _ = fs::remove_dir_all(&home);
            (0..cards).for_each(|card| write_card(&home, card));
        }
    };
    race("First work check, which copies and tidies every row", contenders(3), "", write_homes);
    write_homes();
    for (home, cards) in HOMES {
        assert!(bench::run(check(home), "").1.contains("digest"), "the check read no cards");
        // As in a home that was checked all along, no digest is overdue.
        let marks: String = (0..cards).map(|card| format!("digested\t@primary\tcard-{card}\n")).collect();
        append(&bench.home().join(home).join("data/work-ledger/.cursor"), &marks);
    }
    race("Work check after one new row", contenders(30), "", || {
        for (home, _) in HOMES {
            let events = bench.home().join(home).join("state/work-ledger/card-0.events");
            append(&events, "v1 ts=1790000000 id=card-0 row=pr-ready pr=1\n");
        }
    });
}

fn append(file: &Path, text: &str) {
    fs::File::options().append(true).open(file).unwrap().write_all(text.as_bytes()).unwrap();
}

/// One card in fifty is in flight, and the others are merged.
fn write_card(home: &Path, card: u64) {
    let (id, state) = (format!("card-{card}"), home.join("state"));
    let row = |seq: u64, rest: &str| {
        format!("v1 ts={} id={id} row={rest}\n", 1_700_000_000 + card * 900 + seq * 40)
    };
    let turn = |seq: u64| {
        let (state, event) = if seq % 2 == 1 { ("busy", "user-prompt-submit") } else { ("idle", "stop") };
        row(seq, &format!("turn gen=g1 seq={seq} state={state} source=claude-hook event={event}"))
    };
    let (rating, last_seq) = (1 + card % 5, ROWS_PER_CARD - 2);
    let mut rows =
        row(0, &format!("spawn harness=claude model=opus parent=- capture=supported rating={rating}"));
    rows.extend((1..=last_seq).map(turn));
    fs::create_dir_all(state.join("work-ledger")).unwrap();
    if card.is_multiple_of(50) {
        rows += &row(last_seq, "pr-ready pr=1");
        fs::write(state.join(format!("{id}.busy-gen")), "g1\n").unwrap();
        fs::write(state.join(format!("{id}.busy-state")), format!("v1 gen=g1 seq={last_seq} state=idle\n"))
            .unwrap();
    } else {
        rows += &row(last_seq, "merged pr=1");
    }
    fs::write(state.join(format!("work-ledger/{id}.events")), rows).unwrap();
}
