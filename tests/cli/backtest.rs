//! `carrycost backtest`.

use crate::sandbox::{Sandbox, assert_has};
use crate::support::{Script, population};

#[test]
fn a_folder_is_replayed_and_a_bad_file_is_named_and_skipped() {
    let sandbox = Sandbox::new();
    let demo = carrycost::demo::transcript(0);
    sandbox.write("logs/session.jsonl", &demo);
    sandbox.write("logs/fork.jsonl", &demo);
    sandbox.write("logs/notes.jsonl", "not a transcript\n");
    let outcome = sandbox.command(&["backtest", "logs", "absent.jsonl"]).outcome();
    assert_eq!(outcome.code, Some(0));
    assert_has(&outcome.stdout, "A simulation of 206 calls in 2 segments");
    assert_has(&outcome.stderr, "notes.jsonl is not a transcript");
    assert_has(&outcome.stderr, "absent.jsonl");

    let policies = &sandbox.json(&["backtest", "logs/session.jsonl"])["policies"];
    let names: Vec<_> =
        policies.as_array().unwrap().iter().map(|policy| policy["name"].as_str().unwrap()).collect();
    assert_eq!(
        names,
        [
            "never",
            "100k",
            "150k",
            "200k",
            "amber",
            "red",
            "advice",
            "hindsight",
            "window",
            "autopilot",
            "lossless",
            "limit"
        ]
    );
    assert_eq!((&policies[7]["share"], &policies[11]["shareOfLimit"]), (&1.0.into(), &1.0.into()));
    assert!(policies[8]["size"].is_u64() && policies[9]["size"].is_null());
}

#[test]
fn the_table_leads_with_dollars_and_the_sessions_that_they_come_from() {
    let sandbox = Sandbox::new();
    sandbox.write("logs/long.jsonl", carrycost::demo::transcript(0));
    sandbox.write("logs/short.jsonl", Script::in_folder("/srv/shop").prompt("Go.").calls(3, 9_000).text());
    insta::assert_snapshot!("backtest", sandbox.ok(&["backtest", "logs"]));

    let backtest = sandbox.json(&["backtest", "logs/long.jsonl", "logs/short.jsonl"]);
    let [long, short] = backtest["sessions"].as_array().unwrap().as_slice() else { panic!("{backtest}") };
    assert_eq!((&long["file"], &short["autopilot"]["restarts"]), (&"logs/long.jsonl".into(), &0.into()));
    for (policy, index) in [("advice", 6), ("autopilot", 9)] {
        let [own, other, all] = [&long[policy], &short[policy], &backtest["policies"][index]]
            .map(|part| part["saved"].as_f64().unwrap());
        assert!(own > 0.0 && (own + other - all).abs() < 1e-9, "{policy}: {own} of {all}");
    }
    let unchanged = sandbox.ok(&["backtest", "logs/short.jsonl"]);
    assert!(
        unchanged.contains("would have changed nothing") && !unchanged.contains("autopilot on"),
        "{unchanged}"
    );
}

#[test]
fn with_no_path_it_takes_the_users_own_transcripts() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.command(&["backtest"]).refused(), "found no transcript");
    sandbox.write(sandbox.home.join(".claude/projects/shop/s.jsonl"), carrycost::demo::transcript(0));
    sandbox.write(sandbox.home.join(".claude/projects/shop/just-opened.jsonl"), "");
    assert_eq!(sandbox.json(&["backtest"])["calls"], 206);
}

#[test]
#[cfg_attr(not(population), ignore = "CARRYCOST_POPULATION is not set")]
fn on_ordinary_sessions_the_autopilot_beats_every_fixed_size_with_few_summaries() {
    let (sandbox, folder) = (Sandbox::new(), population().join("claude"));
    for (allowance, least_saving, least_lead, most_summaries) in
        [("25000", 0.257, 0.02, 0.25), ("50000", 0.18, 0.01, 0.5)]
    {
        let backtest = sandbox.json(&["backtest", folder.to_str().unwrap(), "--allowance", allowance]);
        let of = |name: &str, field: &str| {
            let mut policies = backtest["policies"].as_array().unwrap().iter();
            policies.find(|policy| policy["name"] == name).unwrap()[field].as_f64().unwrap()
        };
        let all = &backtest["policies"];
        assert!(of("autopilot", "saving") >= least_saving, "{all}");
        assert!(of("autopilot", "saving") >= of("window", "saving") + least_lead, "{all}");
        assert!(of("autopilot", "summaries") <= of("window", "summaries") * most_summaries, "{all}");
    }
}
