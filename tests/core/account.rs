//! Every priced dollar is in one part of the account, and what it was paid for has a name.

use std::collections::BTreeSet;

use carrycost::account::{Account, Part};
use carrycost::query::{Audit, CallSet, Day, Period, Query, Summing, Utc, audit};
use carrycost::record::{Call, ItemKind};
use carrycost::{Session, Settings};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::fixtures::{case_text, codex, fed, pi, read, started};
use crate::resume::seeded;
use crate::support::rollout::Rollout;
use crate::support::{START, Script};

/// Opus 4.6's dollars for one token.
const READ: f64 = 0.5e-6;
const WRITE: f64 = 6.25e-6;
const HOUR: i64 = 3_600_000;

fn account_of(text: impl AsRef<[u8]>) -> Account {
    read(text).history().account.unwrap()
}

fn for_audit() -> Session {
    Session::new(Settings::default()).wanting(carrycost::Extent::ACCOUNT)
}

fn records_of(text: impl AsRef<[u8]>) -> Vec<Call> {
    fed(for_audit(), text).take_records().calls
}

fn audited(records: Vec<Call>, query: &Query, settings: &Settings) -> Audit {
    let mut calls = CallSet::default();
    calls.add(records);
    let mut audit = audit(query, settings, &Utc, &|visit| calls.each_session(visit));
    audit.reword();
    audit
}

#[track_caller]
fn part<'a>(account: &'a Account, path: &[&str]) -> &'a Part {
    let below = |parts: &'a [Part], name: &&str| {
        parts.iter().find(|part| part.name == *name).unwrap_or_else(|| panic!("no {name} in {parts:#?}"))
    };
    path[1..].iter().fold(below(&account.parts, &path[0]), |part, name| below(&part.parts, name))
}

#[track_caller]
fn assert_cost(account: &Account, path: &[&str], cost: f64) {
    let found = part(account, path).cost;
    assert!((found - cost).abs() < 1e-9, "{path:?} cost {found}, not {cost}");
}

/// A command that prints 10,000 tokens, and the call that takes them in with 1,000 more.
fn run<'a>(script: &'a mut Script, command: &str) -> &'a mut Script {
    script.tool("Bash", json!({"command": command}), &"x".repeat(29_000)).call(11_000)
}

/// A call that reads nothing from the cache.
fn miss(script: &mut Script) -> &mut Script {
    script.reply(json!({"cache_creation_input_tokens": script.context, "output_tokens": 100}), json!([]))
}

fn on_last_row(script: &mut Script, pointer: &str, field: &str, value: Value) {
    script.rows.last_mut().unwrap().pointer_mut(pointer).unwrap()[field] = value;
}

#[test]
fn a_small_session_is_split_as_by_hand() {
    let account = account_of(run(&mut started(), "cargo test login").calls(4, 0).text());
    assert_cost(&account, &["floor"], 6.0 * 40_000.0 * READ);
    assert_cost(&account, &["carried"], (100.0 + 4.0 * 11_100.0) * READ);
    assert_cost(&account, &["carried", "command", "cargo test"], 4.0 * 10_000.0 * READ);
    assert_cost(&account, &["carried", "conversation"], (100.0 + 4.0 * 1_100.0) * READ);
    assert_cost(&account, &["written", "starts"], 40_000.0 * WRITE);
    assert_cost(&account, &["written", "growth"], 11_100.0 * WRITE);
    assert_cost(&account, &["output"], 700.0 * 25e-6);
    let dearest = &account.results[0];
    assert_eq!(
        (&*dearest.label, dearest.tokens, &*dearest.session, dearest.call, dearest.carried_over),
        ("$ cargo test", 10_000, "s1", 3, 4)
    );
}

#[test]
fn rent_covers_every_segment_and_ends_with_its_own() {
    let mut script = started();
    script.read("/p/a.rs", 500).calls(2, 0).compact().call(20_000).read("/p/a.rs", 100).calls(3, 0);
    let history = read(script.text()).history();
    let account = history.account.unwrap();
    assert_cost(&account, &["carried", "file", "/p/a.rs"], (2.0 * 5_000.0 + 3.0 * 1_000.0) * READ);
    assert_cost(&account, &["floor"], (4.0 * 40_000.0 + 5.0 * 20_000.0) * READ);
    assert!(
        (history.segments.iter().map(|span| span.rent.unwrap()).sum::<f64>() - account.rent).abs() < 1e-9
    );
    assert_eq!(
        account.compactions[0].words,
        "45k to 20k: $0.12 to cache it anew, the summary's cost was not recorded"
    );
}

#[test]
fn a_recorded_compaction_has_its_cost() {
    let account = account_of(Rollout::new("x", "/p").call(20_000).compact().call(9_000).text());
    let summary = part(&account, &["side_calls", "compaction"]).cost;
    assert_eq!((account.compactions[0].summary_cost, account.compactions[0].before), (Some(summary), 20_000));
}

#[test]
fn a_result_stops_paying_when_it_is_rewound_and_pays_less_when_the_context_shrinks() {
    let mut script = started();
    run(script.prompt("Test it"), "make").call(0);
    let mut shrunk = script.clone();
    script.context = 40_000;
    script
        .row(json!({"type": "user", "parentUuid": "u1", "message": {"role": "user", "content": "No"}}))
        .calls(5, 500);
    assert_cost(&account_of(script.text()), &["carried", "command", "make"], 10_000.0 * READ);
    shrunk.context = 45_550;
    assert_cost(&account_of(shrunk.calls(2, 0).text()), &["carried", "command", "make"], 20_000.0 * READ);
}

#[test]
fn the_floor_opens_into_its_pieces_and_a_rest() {
    let attach = |script: &mut Script, attachment| {
        script.row(json!({"type": "attachment", "attachment": attachment}));
    };
    let hook = json!({"type": "hook_additional_context", "hookEvent": "SessionStart", "content": ["x".repeat(5_800)]});
    let mut script = Script::in_folder("/p");
    attach(&mut script, hook.clone());
    attach(script.call(40_000), hook);
    let text = script.call(3_000).calls(9, 0).text();
    let account = account_of(text);
    let (in_floor, carried) =
        (part(&account, &["floor", "hook", "SessionStart"]), part(&account, &["carried", "hook"]));
    let size = in_floor.tokens.unwrap() as f64;
    assert!((1_200.0..=2_000.0).contains(&size), "{size}");
    assert_cost(&account, &["floor", "hook"], 10.0 * size * READ);
    assert_cost(&account, &["floor", "unexplained"], 10.0 * (40_000.0 - size) * READ);
    assert!((carried.cost - 9.0 * size * READ).abs() < 1e-9);
}

#[test]
fn a_miss_has_the_first_cause_that_holds() {
    let said = |reason: &'static str| {
        move |script: &mut Script| {
            on_last_row(
                miss(script),
                "/message",
                "diagnostics",
                json!({"cache_miss_reason": {"type": reason}}),
            );
        }
    };
    let after = |idle: i64, model: &'static str| {
        move |script: &mut Script| {
            (script.clock, script.model) = (script.clock + idle, model.to_owned());
            miss(script);
        }
    };
    type Plant<'a> = &'a dyn Fn(&mut Script);
    let cases: [(&str, Plant); 10] = [
        ("pause", &after(300_000, "claude-opus-4-6")),
        ("unknown", &after(290_000, "claude-opus-4-6")),
        ("model", &after(0, "claude-opus-4-5")),
        ("pause", &after(HOUR, "claude-opus-4-5")),
        ("tools", &said("tools_changed")),
        ("system", &said("system_changed")),
        ("edited", &said("messages_changed")),
        ("unknown", &said("unavailable")),
        ("effort", &|script| {
            on_last_row(script, "", "effort", json!("low"));
            on_last_row(miss(script), "", "effort", json!("high"));
        }),
        ("rewind", &|script| {
            script.prompt("This");
            miss(script.row(
                json!({"type": "user", "parentUuid": "u1", "message": {"role": "user", "content": "That"}}),
            ));
        }),
    ];
    for (cause, plant) in cases {
        let mut script = started();
        plant(&mut script);
        let history = read(script.text()).history();
        assert_cost(&history.account.unwrap(), &["misses", cause], 40_000.0 * (WRITE - READ));
        assert_eq!(json!(history.calls[1].miss.as_ref().unwrap().cause), cause);
    }
}

#[test]
fn a_pause_within_an_hours_cache_and_a_provider_without_one_are_told_apart() {
    let mut script = Script::in_folder("/p");
    script.reply(json!({"cache_creation": {"ephemeral_1h_input_tokens": 40_000}}), json!([]));
    (script.clock, script.context) = (script.clock + HOUR / 2, 40_000);
    assert_eq!(part(&account_of(miss(&mut script).text()), &["misses"]).parts[0].name, "unknown");
    let mut script = Script::in_folder("/p");
    script.reply(json!({"input_tokens": 9_000}), json!([])).reply(json!({"input_tokens": 9_500}), json!([]));
    assert_cost(&account_of(script.text()), &["misses", "uncached"], 9_000.0 * (5e-6 - READ));
}

#[test]
fn a_command_is_kept_as_its_program_and_subcommand_alone() {
    let name_in = |text: String| {
        let notes = records_of(text).into_iter().filter_map(|call| call.note);
        notes.flat_map(|note| note.gained.clone()).find(|item| item.kind != ItemKind::Prompt).unwrap().name
    };
    for (command, name) in [
        ("cd app && RUST_LOG=1 cargo +nightly test secret 2>&1 | tail", "cargo test"),
        ("git -C secret --no-pager diff", "git diff"),
        ("git --git-dir secret log", "git"),
        ("npm run secret", "npm run"),
        ("ssh secret", "ssh"),
        ("/home/secret/bin/deploy.sh secret", "deploy.sh"),
        ("timeout 60 sudo make secret", "make"),
        ("sudo -u secret make", "sudo"),
        ("echo 'a; secret' \"b && secret\" c\\;secret; ls", "ls"),
        ("TOKEN=$(pass show secret) curl secret", "curl"),
        ("export A=`cat secret | head`\r\npytest", "pytest"),
        ("# secret\nfor x in secret; do wc $x; done", "wc"),
        ("echo <<EOF\nsecret\nEOF", "echo"),
        ("(cd secret; go \\\n  vet)", "go vet"),
        ("$SECRET é", "Bash"),
        ("echo 'secret", "echo"),
        ("", "Bash"),
    ] {
        assert_eq!(*name_in(run(&mut started(), command).text()), *name, "{command}");
    }
    let output = "x".repeat(999);
    assert_eq!(*name_in(codex("exec_command", r#"{"cmd":"go test ./secret"}"#, &output)), *"go test");
    assert_eq!(*name_in(codex("shell", r#"{"command":["bash","-lc","git log"]}"#, &output)), *"git log");
    assert_eq!(*name_in(codex("shell", r#"{"command":["curl","-c","secret"]}"#, &output)), *"curl");
    assert_eq!(*name_in(codex("exec", "await tools.exec_command({cmd: 'uv sync'})", &output)), *"uv sync");
}

#[test]
fn what_codex_fetches_of_a_running_command_is_that_commands_output() {
    let mut rollout = Rollout::new("x", "/p");
    for (id, name, arguments, output) in [
        ("a", "exec_command", r#"{"cmd":"go test ./..."}"#, "Process running with session ID 49\nOutput:\n"),
        ("b", "exec_command", r#"{"cmd":"make"}"#, "Process running with session ID 50\nOutput:\n"),
        ("c", "write_stdin", r#"{"session_id":49}"#, "ok, after a long while"),
        ("d", "write_stdin", r#"{"session_id":7}"#, "of an unknown process"),
    ] {
        rollout.row(
            "response_item",
            json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments}),
        );
        rollout
            .call(9_000)
            .row("response_item", json!({"type": "function_call_output", "call_id": id, "output": output}));
    }
    let notes = records_of(rollout.call(9_000).text()).into_iter().filter_map(|call| call.note);
    let names = Vec::from_iter(notes.flat_map(|note| note.gained.clone()).map(|item| item.name.to_string()));
    assert_eq!(names, ["go test", "make", "go test", "write_stdin"]);
}

#[test]
fn a_period_counts_only_its_own_rent_on_what_came_earlier() {
    let mut script = started();
    run(&mut script, "make").calls(2, 0).clock += 24 * HOUR;
    let query =
        Query { period: Period::new(Some(Day::at(START + 24 * HOUR, &Utc)), None), ..Query::default() };
    let account = audited(records_of(script.calls(3, 0).text()), &query, &Settings::default()).account;
    assert_cost(&account, &["carried", "command", "make"], 3.0 * 10_000.0 * READ);
    assert_cost(&account, &["written"], 0.0);
    assert_eq!((account.priced_calls, account.results[0].carried_over), (3, 3));
}

#[test]
fn a_fork_pays_rent_on_what_it_inherited_and_nothing_for_the_copies() {
    let mut script = started();
    let copied = records_of(run(&mut script, "make").calls(2, 0).text());
    let mut fork = for_audit();
    fork.inherit_calls("s1", copied.iter().map(|call| call.id));
    let own = fed(fork, script.calls(3, 0).text().replace("\"s1\"", "\"s2\"")).take_records().calls;
    let audit = audited([copied, own].concat(), &Query::default(), &Settings::default());
    assert_eq!((audit.sessions, audit.account.priced_calls), (2, 8));
    assert_cost(&audit.account, &["carried", "command", "make"], (2.0 + 3.0) * 10_000.0 * READ);
}

#[test]
fn unpriced_calls_are_counted_in_tokens_and_little_history_claims_no_saving() {
    let mut script = started();
    script.model = "house-model".to_owned();
    let audit = audited(records_of(script.calls(2, 500).text()), &Query::default(), &Settings::default());
    assert_eq!(audit.words.headline, "At least $0.25 for 3 calls in 1 session");
    assert_eq!(
        audit.words.notes[0],
        "Left out: 2 unpriced calls, with 82k tokens in and 200 out. Add a price for house-model under `models` in the settings."
    );
    assert_eq!((audit.is_enough, audit.saving, audit.findings.len()), (false, 0.0, 0));
    assert!(audit.words.verdict.starts_with("Too little history"));
}

#[test]
fn a_server_that_only_a_subagent_uses_is_noted() {
    let (mut session, mut child) = (fed(for_audit(), started().text()), Script::in_folder("/p"));
    child.tool("mcp__tickets__find", json!({}), "none").call(900);
    session.push_subagent("agent-a.jsonl", child.text().replace("\"id\":\"m", "\"id\":\"a").as_bytes());
    let notes = session.take_records().calls.into_iter().filter_map(|call| call.note);
    let uses = Vec::from_iter(notes.flat_map(|note| note.uses.clone()));
    assert_eq!((uses.len(), uses[0].kind, &*uses[0].name), (1, ItemKind::McpServer, "tickets"));
}

#[test]
fn a_reading_alone_keeps_no_notes() {
    let text = started().tool("Bash", json!({"command": "deploy"}), "done").text();
    let holds_it = |session| String::from_utf8_lossy(&fed(session, &text).checkpoint()).contains("deploy");
    assert_eq!(
        [Session::new(Settings::default()).wanting(carrycost::Extent::TOTALS), for_audit()].map(holds_it),
        [false, true]
    );
}

/// A session in which anything happens.
fn any_session() -> impl Strategy<Value = String> {
    let act = |script: &mut Script, (action, size): (u8, u64)| {
        let usage =
            json!({"input_tokens": size, "output_tokens": 7, "server_tool_use": {"web_search_requests": 2}});
        match action {
            0 => _ = script.prompt(&"x".repeat(size as usize)),
            1 => _ = script.read(&format!("/p/{}.rs", size % 70), size as usize / 50),
            2 => _ = script.tool("Bash", json!({"command": "make"}), &"x".repeat(size as usize)).call(size / 9),
            3 => _ = script.tool("Grep", json!({"-n": true}), &"a.rs:1:x\n".repeat(size as usize / 99)),
            4 => _ = script.compact().call(size),
            5 => drop(miss(script)),
            6 => script.clock += 9 * HOUR,
            7 => script.context = script.context * size / 9_000,
            8 => script.model = ["claude-opus-4-6", "claude-haiku-4-5", "house-model"][size as usize % 3].to_owned(),
            9 => on_last_row(script.reply(usage, json!([])), "", "isSidechain", json!(size % 2 == 0)),
            10 => _ = script.row(json!({"type": "user", "parentUuid": null, "message": {"role": "user", "content": "Anew"}})),
            11 => _ = script.row(json!({"type": "user", "parentUuid": "u1", "message": {"role": "user", "content": "Back"}})),
            12 => _ = script.row(json!({"type": "attachment", "attachment": {"type": "skill_listing", "content": "x".repeat(size as usize * 9)}})),
            _ => _ = script.call(size),
        }
    };
    let generated = prop::collection::vec((0..18_u8, 1..9_000_u64), 0..50).prop_map(move |actions| {
        let mut script = started();
        actions.into_iter().for_each(|action| act(&mut script, action));
        script.text()
    });
    let reported = |name| {
        std::fs::read_to_string(format!("{}/tests/reported/{name}/t.jsonl", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
    };
    let mut written =
        ["advisor-iterations", "codex-two-usage-rows", "one-call-three-rows"].map(case_text).to_vec();
    written.extend(
        ["pi-recorded-cost", "pi-cache-warming", "fallback-midway", "proxy-estimate-row"].map(reported),
    );
    written.push(pi("e0"));
    prop_oneof![5 => generated, 1 => select(written)]
}

#[track_caller]
fn assert_adds_up(parts: &[Part], whole: f64) {
    let sum: f64 = parts.iter().map(|part| part.cost).sum();
    assert!(
        (sum - whole).abs() < 1e-8 && parts.iter().all(|part| part.cost >= 0.0),
        "{parts:#?} is not {whole}"
    );
    parts
        .iter()
        .filter(|part| !part.parts.is_empty())
        .for_each(|part| assert_adds_up(&part.parts, part.cost));
}

#[test]
fn a_miss_costs_no_more_than_its_call_was_billed() {
    let (mut script, unread) = (started(), json!({"type": "message", "input_tokens": 40_000}));
    let account = account_of(
        script.reply(json!({"input_tokens": 1_000, "iterations": [unread, unread]}), json!([])).text(),
    );
    assert_cost(&account, &["misses"], 1_000.0 * (5e-6 - READ));
    assert_adds_up(&account.parts, account.priced_cost);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_parts_add_up_to_the_usage_at_every_level(text in any_session(), days in [prop::option::of(0..3_i64), prop::option::of(1..3_i64)]) {
        let [since, until] = days.map(|days| days.map(|days| Day::at(START + days * 24 * HOUR, &Utc)));
        let query = Query { period: Period::new(since, until), ..Query::default() };
        let (settings, records) = (Settings::from_toml("usage.priceMultiplier = 0.8", "s.toml").unwrap(), records_of(&text));
        let mut summing = Summing::new(&query, &settings, &Utc);
        records.iter().for_each(|call| summing.add(call));
        let (usage, account) = (summing.report().total, audited(records, &query, &settings).account);
        prop_assert_eq!((account.priced_cost, account.unpriced.calls), (usage.priced_cost, usage.unpriced_calls));
        assert_adds_up(&account.parts, usage.priced_cost);
        assert_adds_up(&account_of(&text).parts, read(&text).status().priced_cost);
    }

    #[test]
    fn notes_are_the_same_after_a_resume_and_with_a_whole_reading(text in any_session(), cut: prop::sample::Index) {
        let ends = Vec::from_iter(text.match_indices('\n').map(|(end, _)| end + 1));
        let (head, tail) = text.split_at(*cut.get(&ends));
        let (mut first, mut calls) = (fed(for_audit(), head), CallSet::default());
        calls.add(first.take_records().calls);
        calls.add(fed(for_audit().resume(&first.checkpoint()).unwrap(), tail).take_records().calls);
        let whole = fed(Session::new(Settings::default()).wanting(carrycost::Extent::EVERYTHING), &text).take_records().calls;
        // What was used just before the cut is noted one call earlier.
        let notes = |calls: &[Call]| {
            let mut notes = Vec::from_iter(calls.iter().filter_map(|call| call.note.as_deref().cloned()));
            let uses = BTreeSet::from_iter(notes.iter_mut().flat_map(|note| note.uses.drain(..)).map(|used| (used.kind, used.name)));
            notes.retain(|note| note.number > 0);
            (notes, uses)
        };
        prop_assert_eq!(notes(calls.calls()), notes(&whole));
    }
}
