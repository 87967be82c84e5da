//! Any split of the bytes, and any resume from a checkpoint, gives the result of one pass.

use std::collections::HashMap;

use carrycost::record::memory::Archive;
use carrycost::{Session, Settings};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::fixtures::{case_text, codex, fed, pi, read, started};

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

struct Shelf(HashMap<u64, u64>);

impl Archive for Shelf {
    fn get(&self, key: u64) -> Option<u64> {
        self.0.get(&key).copied()
    }
}

/// A transcript of any agent with faults put in, and the ends of its chunks.
fn transcript() -> impl Strategy<Value = (Vec<u8>, Vec<usize>)> {
    let claude = started().read("é.rs", 5).compact().call(30_000).read("b.rs", 5).text();
    let mut texts =
        vec![claude.repeat(2), codex("exec_command", r#"{"cmd":"cat a"}"#, "text"), pi("e0"), pi("e3")];
    texts.extend(
        ["rewind", "one-call-three-rows", "codex-two-usage-rows", "codex-repeated-counter"].map(case_text),
    );
    let endings: [&[u8]; 10] = [
        b"",
        b"\r\n",
        b"\n\n",
        b" junk\n",
        b"\n{\"type\":\n",
        b"\n\xff\xfe\n",
        b"\n12 {}\n",
        b"\xff\n",
        b"\n\xef\xbb\xbf",
        b"\n[{}]\n",
    ];
    let faults = prop::collection::vec((any::<Index>(), select(endings.to_vec())), 0..4);
    let cuts = prop::collection::vec((any::<Index>(), prop::option::of(0..6usize)), 1..12);
    (select(texts), faults, cuts).prop_map(|(text, faults, cuts)| {
        let mut rows: Vec<(&str, &[u8])> = text.lines().map(|line| (line, &b"\n"[..])).collect();
        for (at, ending) in faults {
            at.get_mut(&mut rows).1 = ending;
        }
        let (mut bytes, mut row_ends) = (Vec::new(), Vec::new());
        for (line, ending) in rows {
            bytes.extend(line.as_bytes());
            row_ends.push(bytes.len());
            bytes.extend(ending);
        }
        // Half of the cuts fall just past a row, where a reader has most to decide.
        let end = |(at, past): (Index, Option<usize>)| {
            past.map_or(at.index(bytes.len()), |past| at.get(&row_ends) + past)
        };
        let mut ends: Vec<usize> =
            cuts.into_iter().map(end).map(|end| end.min(bytes.len())).chain([bytes.len()]).collect();
        ends.sort_unstable();
        (bytes, ends)
    })
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn any_split_equals_one_pass((bytes, ends) in transcript()) {
        let (mut session, mut start, whole) = (read(""), 0, read(&bytes));
        for end in ends {
            session = fed(session, &bytes[start..end]);
            start = end;
        }
        prop_assert_eq!(session.status(), whole.status());
        prop_assert_eq!(session.buckets(), whole.buckets());
        prop_assert_eq!(session.history(), whole.history());
    }

    #[test]
    fn any_resume_equals_one_pass((bytes, ends) in transcript(), archives: bool) {
        let (mut session, mut shelf, whole) = (read(""), HashMap::new(), read(&bytes));
        for end in ends {
            let start = session.offset(None) as usize;
            session = fed(session, &bytes[start..end]);
            if archives {
                shelf.extend(session.take_remembered());
            }
            session = Session::new(Settings::default()).resume(&session.checkpoint()).unwrap();
            session.set_archive(Box::new(Shelf(shelf.clone())));
        }
        prop_assert_eq!(session.status(), whole.status());
        prop_assert_eq!(session.buckets(), whole.buckets());
    }
}

#[test]
fn a_checkpoint_holds_no_conversation_and_a_cut_one_is_refused() {
    let checkpoint =
        read(started().prompt("private words").text() + "{\"text\":\"private words").checkpoint();
    assert!(!String::from_utf8_lossy(&checkpoint).contains("private"));
    assert!(read("").resume(&checkpoint[..checkpoint.len() / 2]).is_none());
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn chunks_parsed_ahead_equal_one_pass((bytes, ends) in transcript()) {
        let (mut whole, mut ahead) = (Session::new(Settings::default()), Session::new(Settings::default()));
        whole.push(&bytes);
        for (start, end) in [0].iter().chain(&ends).zip(&ends) {
            ahead.push_parsed(&carrycost::Parsed::new(&bytes[*start..*end], whole.agent().unwrap_or(carrycost::Agent::Pi)));
        }
        prop_assert_eq!((ahead.status(), ahead.history(), ahead.offset(None)), (whole.status(), whole.history(), whole.offset(None)));
    }

    #[test]
    fn a_line_is_skipped_exactly_when_serde_json_refuses_it(
        // The scanner marks 64 bytes at a time, in windows of 2,048.
        padding in prop_oneof![0..70usize, 2_025..2_050usize],
        parts in prop::collection::vec(select(vec![
            "\"", "\"", "\\", "\\\\", "\\\"", "\\n", "\\u00e9", "\\u12", "\\x", "é", "\t", "[", "]", ",", "0", "-", "1.5e3", "null", " ",
        ]), 0..7),
    ) {
        let line = format!("{{\"a\":[\"{}{}\"]}}", "x".repeat(padding), parts.concat());
        let is_json = serde_json::from_str::<serde::de::IgnoredAny>(&line).is_ok();
        prop_assert_eq!(read(format!("{line}\n")).status().skipped_lines, u64::from(!is_json));
        // Once the agent is known, the lines of a chunk are read in one pass.
        let status = read(format!("{}{line}\n{}", started().text(), started().call(9).text())).status();
        prop_assert_eq!(status.skipped_lines, u64::from(!is_json));
        prop_assert_eq!(status.main.spend, read(started().call(9).text()).status().main.spend);
    }
}

#[test]
fn a_row_does_not_go_on_past_its_line() {
    let before = started().text();
    let call = &started().call(9).text()[before.len()..];
    for sign in [":", ",", "{", "\""] {
        let status = read(before.clone() + &call.replacen(sign, &format!("{sign}\n"), 1)).status();
        assert_eq!(
            (status.skipped_lines, status.main.spend),
            (2, read(&before).status().main.spend),
            "{sign}"
        );
    }
}
