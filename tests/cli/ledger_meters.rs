//! What a run measures: tokens from a transcript or from ccusage, and time.

use carrycost::ledger::steps::parse;
use serde_json::json;

use crate::ledger_run::Trial;
use crate::sandbox::assert_has;
use crate::support::Script;

/// A script whose first row falls in the step that is under way.
fn script_from_now(trial: &Trial) -> Script {
    std::thread::sleep(std::time::Duration::from_millis(2));
    let mut script = trial.sandbox.script();
    script.clock = crate::support::now().as_millisecond() - 5_000;
    script
}

#[test]
fn meters_stay_apart_from_the_estimates() {
    let trial = Trial::outside_git(&[]);
    let mut main = script_from_now(&trial);
    // The second call comes long after the last step.
    main.call(7_000).clock += 3_600_000;
    main.call(50);
    trial.run("step one --outcome PASS --fresh-chars 400").ok();
    let mut subagent = script_from_now(&trial);
    subagent.call(900).rows[0]["isSidechain"] = json!(true);
    trial.run("step two --outcome PASS --chained").ok();
    trial.sandbox.write("s1.jsonl", main.text());
    trial.sandbox.write("s1/subagents/agent-a.jsonl", subagent.text().repeat(2));
    let entry = |id, input| json!({"sessionId": id, "inputTokens": input, "outputTokens": 2, "cacheCreationTokens": 3, "cacheReadTokens": 4});
    trial.sandbox.write("usage.json", json!({"sessions": [entry("s0", 9), entry("s1", 1)]}).to_string());
    trial.sandbox.write("old.json", json!({"daily": [{"date": "2020-01-01"}]}).to_string());
    assert_has(&trial.run("finalize --ccusage old.json").refused(), "no entry for this run's day, 20");
    trial
        .sandbox
        .write("text.json", json!({"sessions": [entry("s1", 1)]}).to_string().replace(":1,", ":\"1\","));
    assert_has(
        &trial.run("finalize --ccusage text.json").refused(),
        "s1: invalid type: string \"1\", expected a whole",
    );
    let report = trial.finish("--session s1.jsonl --ccusage usage.json");
    for part in [
        "| one | main | 1 | 0 | 7000 | 0 | 100 |\n| two | subagents | 1 | 0 | 900 | 0 | 100 |\n\n",
        "ccusage: 1 input, 3 cache write, 4 cache read, 2 output; confidence: MEDIUM; scope: session s1",
        "Tokens: ~100 total",
        "| ~unknown | ~unknown |",
    ] {
        assert_has(&report, part);
    }
}

#[test]
fn each_call_counts_once_in_its_own_step_and_thread() {
    let trial = Trial::outside_git(&[]);
    let mut main = script_from_now(&trial);
    main.call(1_000).clock -= 5_000;
    main.call(200);
    let mut subagent = script_from_now(&trial);
    subagent.call(900).rows[0]["message"]["id"] = json!("msg_sub");
    subagent.rows[0]["isSidechain"] = json!(true);
    for output in [300, 5] {
        let mut streamed = subagent.rows[0].clone();
        streamed["message"]["usage"]["output_tokens"] = json!(output);
        subagent.rows.push(streamed);
    }
    trial.run("step one --outcome PASS").ok();
    main.clock = script_from_now(&trial).clock;
    main.call(30);
    trial.run("step two --outcome PASS").ok();
    main.clock = script_from_now(&trial).clock;
    main.call(4);
    trial.run("step late --outcome PASS --batch --attempts 1").ok();
    trial.sandbox.write("s1.jsonl", main.text());
    // A forked subagent's file begins with its parent's rows.
    trial.sandbox.write("s1/subagents/agent-a.jsonl", main.text() + &subagent.text());
    let report = parse(&trial.finish("--session s1.jsonl"));
    let measured: Vec<String> = report.measured.unwrap().rows.iter().map(|row| row.cells.join(" ")).collect();
    assert_eq!(
        measured,
        ["one main 2 0 1200 1000 200", "one subagents 1 0 900 0 300", "two main 1 0 30 1200 100"]
    );
    let timed: Vec<bool> = report.rows.iter().map(|row| row.wall_clock_ms.is_some()).collect();
    assert_eq!(timed, [true, true, false]);
}

#[test]
fn a_day_meter_is_labelled_as_one_and_fills_no_cell() {
    let trial = Trial::outside_git(&[]);
    trial.run("step one --outcome PASS").ok();
    let today = &trial.live.file_name().unwrap().to_str().unwrap()[..10];
    let day = |date, input| json!({"date": date, "inputTokens": input, "outputTokens": 2, "cacheCreationTokens": 3, "cacheReadTokens": 4});
    trial.sandbox.write("usage.json", json!({"daily": [day("2020-01-01", 50), day(today, 1)]}).to_string());
    let report = trial.finish("--ccusage usage.json");
    assert_has(&report, "ccusage: 1 input, 3 cache write, 4 cache read, 2 output; confidence: MEDIUM");
    assert_has(&report, &format!("scope: day {today}, not per-step"));
    assert_has(&report, "Tokens: n/a");
    assert!(!report.contains("Proposal"));
}
