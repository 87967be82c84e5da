//! Today's readers replace what an older release stored from the same bytes, and keep all else.

use std::fs;

use rusqlite::{Connection, params};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::store::{by_session, database, delete_transcripts};
use crate::support::{START, Script};
use crate::usage::{as_session, calls_at, file};

/// A call as version 1 of the store packs it.
#[derive(Clone, serde::Serialize)]
struct OldCall {
    id: [u8; 8],
    at: i64,
    counts: [u64; 5],
    context: u64,
    searches: u16,
    recorded_cost: Option<f64>,
}

const OUTPUT: usize = 4;

fn five_calls() -> Script {
    calls_at("/srv/shop", &[0, 1, 2, 3, 4].map(|second| START + second * 1_000))
}

/// What today's readers make of the transcript, for a test to spoil.
fn read_as_today(sandbox: &Sandbox, transcript: &str) -> Vec<OldCall> {
    let mut session = carrycost::Session::new(Default::default()).wanting(carrycost::Extent::EVERYTHING);
    session.push(&fs::read(sandbox.project.join(transcript)).unwrap());
    let old = |call: carrycost::record::Call| {
        let tokens = call.usage.tokens;
        let counts =
            [tokens.input, tokens.cache_read, tokens.cache_write_5m, tokens.cache_write_1h, tokens.output];
        let (id, at) = (call.id.0.to_le_bytes(), call.usage.at.unwrap());
        OldCall { id, at, counts, context: call.usage.context, searches: 0, recorded_cost: None }
    };
    session.take_records().calls.into_iter().map(old).collect()
}

fn with_other_ids(mut calls: Vec<OldCall>) -> Vec<OldCall> {
    for call in &mut calls {
        call.id[0] ^= 1;
    }
    calls
}

/// Writes a store of version 1 with these sessions, each with the one that it is a fork of.
fn old_store(sandbox: &Sandbox, sessions: &[(&str, Option<&str>, &[OldCall])]) -> Connection {
    let path = sandbox.write(database(sandbox), include_bytes!("../formats/2/data/history.db"));
    let store = Connection::open(path).unwrap();
    for table in ["sessions", "origins", "blocks", "notes", "call_ids", "forgotten_before"] {
        store.execute(&format!("DELETE FROM {table}"), []).unwrap();
    }
    for (key, (id, parent, calls)) in (1..).zip(sessions) {
        let session = "INSERT INTO sessions VALUES (?, 'claude', ?, NULL, ?, 0, 0)";
        store.execute(session, params![key, id, parent]).unwrap();
        let origin = "INSERT INTO origins VALUES (?1, ?1, '', 'main', '/srv/shop', NULL, 'claude-opus-4-6', \
                      'standard', 'global', NULL)";
        store.execute(origin, [key]).unwrap();
        let packed = postcard::to_stdvec(calls).unwrap();
        store.execute("INSERT INTO blocks VALUES (?1, ?1, 0, 0, ?2)", params![key, packed]).unwrap();
        for call in *calls {
            store.execute("INSERT INTO call_ids VALUES (?, ?)", [i64::from_le_bytes(call.id), key]).unwrap();
        }
    }
    store
}

fn calls_and_output(sandbox: &Sandbox) -> Value {
    let total = &sandbox.ever(&["usage"])["total"];
    json!([total["calls"], total["tokens"]["output"]])
}

#[test]
fn a_lower_count_another_id_and_a_call_that_was_none_are_all_put_right() {
    type Misreading = fn(Vec<OldCall>) -> Vec<OldCall>;
    let too_much: Misreading = |mut calls| {
        calls.iter_mut().for_each(|call| call.counts[OUTPUT] = 900);
        calls
    };
    let one_more: Misreading = |mut calls| {
        calls.push(OldCall { id: [7; 8], at: START + 9_000, ..calls[0].clone() });
        calls
    };
    for misreadings in
        [&[too_much][..], &[with_other_ids], &[one_more], &[too_much, with_other_ids, one_more]]
    {
        let (sandbox, mut script) = (Sandbox::new(), five_calls());
        script.clock = START + 4_000;
        let path = file(&sandbox, "a", as_session("a", script.reply(json!({"input_tokens": 0}), json!([]))));
        let calls = misreadings.iter().fold(read_as_today(&sandbox, &path), |calls, misread| misread(calls));
        old_store(&sandbox, &[("a", None, &calls)]);
        assert_eq!(sandbox.ever(&["usage"])["rows"], sandbox.ever(&["usage", &path])["rows"]);
        delete_transcripts(&sandbox);
        assert_eq!(calls_and_output(&sandbox), json!([5, 500]));
    }
}

#[test]
fn calls_whose_rows_are_gone_cut_or_damaged_are_kept() {
    let text = as_session("a", &five_calls());
    let rows = Vec::from_iter(text.split_inclusive('\n'));
    let torn = [rows[0], &rows[1][..rows[1].len() - 9], "\n", rows[2], rows[3], rows[4]].concat();
    let remains = ["", &rows[..2].concat(), &text[..text.len() - 9], &rows[3..].concat(), &torn];
    for (remaining, has_other_ids) in remains.into_iter().flat_map(|text| [(text, false), (text, true)]) {
        let sandbox = Sandbox::new();
        let calls = read_as_today(&sandbox, &file(&sandbox, "a", &text));
        old_store(&sandbox, &[("a", None, &if has_other_ids { with_other_ids(calls) } else { calls })]);
        file(&sandbox, "a", remaining);
        assert_eq!(calls_and_output(&sandbox), json!([5, 500]), "{remaining}");
        file(&sandbox, "a", &text);
        assert_eq!(calls_and_output(&sandbox), json!([5, 500]), "{remaining}, then restored");
    }
}

#[test]
fn a_response_that_is_cut_before_its_last_row_keeps_its_output() {
    let (sandbox, mut script) = (Sandbox::new(), five_calls());
    let calls = read_as_today(&sandbox, &file(&sandbox, "a", as_session("a", &script)));
    old_store(&sandbox, &[("a", None, &calls)]);
    script.rows.truncate(3);
    script.rows[2]["message"]["usage"]["output_tokens"] = 1.into();
    file(&sandbox, "a", as_session("a", &script));
    assert_eq!(calls_and_output(&sandbox), json!([5, 500]));
}

#[test]
fn new_ids_do_not_give_a_fork_the_calls_of_a_parent_that_is_gone() {
    let sandbox = Sandbox::new();
    let path = file(&sandbox, "b", as_session("a", &five_calls()).replace("\"a\"", "\"b\""));
    let calls = with_other_ids(read_as_today(&sandbox, &path));
    old_store(&sandbox, &[("a", None, &calls[..3]), ("b", Some("a"), &calls[3..])]);
    assert_eq!(by_session(&sandbox), json!([["a", 3], ["b", 2]]));
}

#[test]
fn a_fork_that_was_stored_before_its_parent_gives_the_parents_calls_back() {
    for (is_old_store, keeps_fork) in [(false, true), (false, false), (true, true)] {
        let (sandbox, mut script) = (Sandbox::new(), five_calls());
        let fork = file(&sandbox, "b", as_session("a", &script).replace("\"a\"", "\"b\""));
        if is_old_store {
            old_store(&sandbox, &[("b", None, &read_as_today(&sandbox, &fork))]);
        } else {
            assert_eq!(by_session(&sandbox), json!([["b", 5]]));
        }
        if !keeps_fork {
            fs::remove_file(fork).unwrap();
        }
        script.rows.truncate(3);
        file(&sandbox, "a", as_session("a", &script));
        assert_eq!(by_session(&sandbox), json!([["a", 3], ["b", 2]]));
        if keeps_fork {
            let folder = sandbox.home.join(".claude/projects");
            assert_eq!(
                sandbox.ever(&["audit"])["parts"],
                sandbox.ever(&["audit", folder.to_str().unwrap()])["parts"]
            );
        }
    }
}

#[test]
fn an_old_store_that_is_damaged_gives_what_it_can_and_counts_the_rest() {
    let sandbox = Sandbox::new();
    let [gone, kept, whole] = ["gone", "kept", "whole"]
        .map(|id| read_as_today(&sandbox, &file(&sandbox, id, as_session(id, &five_calls()))));
    let store = old_store(&sandbox, &[("gone", None, &gone), ("kept", None, &kept), ("whole", None, &whole)]);
    store.execute("UPDATE blocks SET calls = x'09' WHERE key < 3", []).unwrap();
    for id in ["gone", "whole"] {
        fs::remove_file(sandbox.home.join(format!(".claude/projects/p/{id}.jsonl"))).unwrap();
    }
    assert_has(&sandbox.command(&["usage"]).outcome().stderr, "Lost to damage in the history: 5 calls");
    assert_eq!(by_session(&sandbox), json!([["kept", 5], ["whole", 5]]));
}

/// A change to what the readers make of these files must raise `READER_VERSION`, or it reaches no stored call.
#[test]
fn the_readers_version_has_been_raised_with_what_they_read() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let source = fs::read_to_string(root.join("src/native/store/update.rs")).unwrap();
    let version = source.split("READER_VERSION: ReaderVersion = ").nth(1).unwrap().split(';').next().unwrap();
    let digest_of = |name: &str| {
        let mut session = carrycost::Session::new(Default::default()).wanting(carrycost::Extent::EVERYTHING);
        session.push(&fs::read(root.join("tests/cases").join(name)).unwrap());
        let calls = session.take_records().calls;
        let facts = Vec::from_iter(calls.iter().map(|call| (call.id, &call.model, call.kind, call.usage)));
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(&facts).unwrap()))
    };
    let recorded = fs::read_to_string(root.join("tests/formats/readers.txt")).unwrap();
    let names = recorded.lines().skip(1).map(|line| line.split(' ').next().unwrap());
    let today = String::from_iter(names.map(|name| format!("{name} {}\n", digest_of(name))));
    assert_eq!(
        format!("READER_VERSION {version}\n{today}"),
        recorded,
        "raise the version, and record the left side"
    );
}
