//! The MCP tool of `--with usage`.

use serde_json::json;

use crate::mcp::Client;
use crate::quota::{spend_a_dollar, steady_hour};
use crate::sandbox::{Sandbox, assert_has};
use crate::support::START;

fn client(sandbox: &Sandbox) -> Client {
    Client::start(sandbox, &["--with", "usage"])
}

#[test]
fn it_is_there_only_on_request_and_answers_as_the_commands_do() {
    let sandbox = Sandbox::new();
    steady_hour(&sandbox);
    let mut client = client(&sandbox);
    assert_eq!(client.tools(), [Client::start(&sandbox, &[]).tools(), vec!["get_usage".to_owned()]].concat());
    let wanted = sandbox.json(&["usage", "--by", "session,model", "--since", "7d"]);
    for by in [json!(["session", "model"]), json!("Sessions, model")] {
        assert_eq!(
            client.call("get_usage", json!({"by": by, "since": "7d", "until": null, "project": ""})).unwrap(),
            wanted
        );
    }
    let window = &client.call("get_usage", json!({"quota": true})).unwrap()["windows"][0];
    assert_eq!(window["sessions"], sandbox.json(&["quota"])["windows"][0]["sessions"]);
    assert_eq!(window["sessions"][0]["usedPercent"], 12.0);
    for (arguments, cause) in [
        (json!({"by": ["colour"]}), "no key \"colour\"; use day, week"),
        (json!({"agent": "nobody"}), "no agent \"nobody\""),
        (json!({"since": "03/04/2026"}), "could be"),
        (json!({"days": 3}), "unknown field `days`"),
    ] {
        assert_has(&client.call("get_usage", arguments).unwrap_err(), cause);
    }
}

#[test]
fn a_long_report_is_cut_and_still_adds_up() {
    let sandbox = Sandbox::new();
    for day in 0..100 {
        spend_a_dollar(&sandbox, &format!("{day}{}", "x".repeat(150)), START - day * 86_400_000);
    }
    let mut client = client(&sandbox);
    for by in ["day", "day,week,month,project,branch,model,agent,session,thread,card"] {
        let report = client.call("get_usage", json!({"by": by, "since": "all"})).unwrap();
        let (rows, left_out) = (report["rows"].as_array().unwrap(), &report["leftOut"]);
        assert!(rows.len() <= 40 && report.to_string().len() < 14_000, "{report}");
        assert_eq!(rows.last().unwrap()["day"], "2026-12-01");
        assert_eq!(
            [rows.len() as f64 + left_out["pricedCost"].as_f64().unwrap(), 100.0],
            [100.0, report["total"]["cost"].as_f64().unwrap()]
        );
    }
}

#[test]
fn install_sets_it_up_and_doctor_finds_it() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install", "--yes", "--agent", "claude", "--with", "usage"]);
    assert_has(&sandbox.command(&["doctor", "--agent", "claude"]).outcome().stdout, "get_usage");
}
