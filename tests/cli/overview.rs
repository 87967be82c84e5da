//! The overview, as `report --overview` writes it.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::viewer::data_of;

/// The demo's month, which has something to say in every part, in the agents' own folder.
fn month(rename: impl Fn(&str) -> String) -> Sandbox {
    let sandbox = Sandbox::new();
    for session in carrycost::demo::month(crate::support::now().as_millisecond()) {
        sandbox.write(sandbox.home.join(".claude/projects/all").join(&session.name), rename(&session.text));
    }
    sandbox
}

fn saved(sandbox: &Sandbox, options: &[&str]) -> Value {
    sandbox.ok(&[&["report", "--overview"], options].concat());
    let page = fs::read_to_string(sandbox.project.join("report.html")).unwrap();
    serde_json::from_str::<Value>(data_of(&page)).unwrap()["overview"].take()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

#[track_caller]
fn assert_adds_up<'a>(amounts: impl Iterator<Item = &'a Value>, whole: &Value) {
    let sum: f64 = amounts.map(|amount| amount.as_f64().unwrap()).sum();
    assert!(sum > 0.0 && (sum - whole.as_f64().unwrap()).abs() < 1e-6, "{sum} is not {whole}");
}

#[test]
fn it_holds_the_audit_and_every_split_adds_up_to_that() {
    let sandbox = month(str::to_owned);
    for narrowing in [&["--since", "all"][..], &["--since", "9d", "--project", "shop"], &["--since", "2y"]] {
        let (overview, audit) = (saved(&sandbox, narrowing), sandbox.json(&[&["audit"], narrowing].concat()));
        let (cost, sessions) = (&audit["pricedCost"], &overview["sessions"]);
        assert_eq!(overview["audit"]["words"], audit["words"]);
        assert_eq!(json!(items(sessions).count()), audit["sessions"]);
        assert_adds_up(items(sessions).map(|session| &session["pricedCost"]), cost);
        assert_adds_up(items(sessions).map(|session| &session["saving"]), &audit["saving"]);
        assert_adds_up(items(&overview["bars"]).map(|bar| &bar["pricedCost"]), cost);
        for stack in items(&overview["stacks"]) {
            assert_adds_up(items(&stack["shares"]).map(|share| &share["pricedCost"]), cost);
            assert_adds_up(items(&stack["layers"]).flat_map(items), cost);
        }
    }
    for (since, step) in [("62d", "day"), ("63d", "week"), ("2y", "month")] {
        assert_eq!(saved(&sandbox, &["--since", since])["step"], step);
    }
    assert_eq!(items(&saved(&sandbox, &[])["bars"]).count(), 30);
}

#[test]
fn it_holds_no_title_or_command_and_when_redacted_no_name() {
    let names =
        ["shop", "billing", "warehouse", "/home/dev", "tickets", "changelog", "cart", "refunds", "CLAUDE"];
    let sandbox = month(|text| text.replace("claude-haiku-4-5", "arn:aws:bedrock:zebra:profile/zebra"));
    let (plain, redacted) = (saved(&sandbox, &[]), saved(&sandbox, &["--redact"]));
    assert_has(&sandbox.ever(&["audit"]).to_string(), "cargo test");
    for text in ["Support partial refunds", "cargo test"] {
        assert!(!plain.to_string().contains(text), "{text}");
    }
    for name in names.into_iter().chain(["zebra", plain["sessions"][0]["id"].as_str().unwrap()]) {
        assert_has(&plain.to_string(), name);
        assert!(!redacted.to_string().contains(name), "{name}");
    }
    assert_eq!(redacted["bars"], plain["bars"]);
    assert_eq!(redacted["audit"]["saving"], plain["audit"]["saving"]);
    assert_eq!(redacted["stacks"][0]["shares"][0]["label"], "project-1");
}

#[test]
fn redaction_takes_only_the_names_out_of_the_advice() {
    let sandbox = month(str::to_owned);
    let (audit, redacted) = (sandbox.json(&["audit"]), saved(&sandbox, &["--redact"]));
    let mut kept = Vec::new();
    for (own, shared) in items(&audit["findings"]).zip(items(&redacted["audit"]["findings"])) {
        let id = shared["id"].as_str().unwrap();
        let [evidence, action] = ["evidence", "action"].map(|field| shared[field].as_str().unwrap());
        assert!(evidence.contains(|c: char| c.is_ascii_digit()), "{id} has lost its figures");
        match id {
            "instructions" => assert_has(action, "Cut each long instruction file to about 150 lines"),
            "hook-text" => assert_has(action, "Have these hooks print nothing"),
            "unused" => assert_has(action, "carrycost audit apply unused"),
            "turned-off" => assert_eq!(evidence, own["evidence"]),
            _ => {
                assert_eq!(action, own["action"]);
                assert!(own["evidence"].as_str().unwrap().starts_with(evidence), "{id}");
                kept.push(id);
            }
        }
    }
    assert!(kept.contains(&"cold-resumes"), "{kept:?}");
}

#[test]
fn each_breakdown_has_the_rows_of_usage() {
    let sandbox = month(str::to_owned);
    let overview = saved(&sandbox, &[]);
    let figures =
        |rows: &Value| Vec::from_iter(items(rows).map(|row| json!([row["calls"], row["pricedCost"]])));
    let stacks = items(&overview["stacks"]).map(|stack| (stack["by"].as_str().unwrap(), &stack["shares"]));
    for (by, rows) in stacks.chain([("month", &overview["months"])]) {
        assert_eq!(figures(rows), figures(&sandbox.json(&["usage", "--by", by])["rows"]), "{by}");
    }
    let parts = items(&overview["sessions"]).flat_map(|session| items(&session["parts"]));
    assert_adds_up(parts.map(|part| &part["pricedCost"]), &overview["audit"]["pricedCost"]);
}

#[test]
fn no_calls_or_a_period_without_the_flag_is_refused() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.command(&["report", "--overview"]).refused(), "found no call");
    assert_has(&sandbox.command(&["report", "--since", "7d"]).outcome().stderr, "--overview");
    assert!(!sandbox.project.join("report.html").exists());
}

#[test]
fn projects_of_one_name_are_told_apart() {
    let sandbox = month(|text| text.replace("/home/dev/billing", "/home/ops/shop"));
    let overview = saved(&sandbox, &[]);
    let labels = Vec::from_iter(items(&overview["stacks"][0]["shares"]).map(|share| &share["label"]));
    assert_eq!(labels, ["shop (dev)", "shop (ops)", "warehouse"]);
}
