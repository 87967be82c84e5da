//! `audit`: where the money went, from the history and from paths.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::support::{Script, population};
use crate::usage::{as_session, file};

fn at_work(mut script: Script) -> Script {
    let output = "x".repeat(29_000);
    let path = format!("{}/src/cart.rs", script.cwd);
    script.prompt("Go").call(30_000).read(&path, 800);
    script.tool("Bash", json!({"command": "cargo test hunter2"}), &output).calls(8, 11_000).clock += 600_000;
    script.reply(json!({"cache_creation_input_tokens": script.context, "output_tokens": 900}), json!([]));
    script.compact().call(32_000).calls(5, 2_000).clone()
}

fn with_two_projects() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["shop", "blog"] {
        file(&sandbox, name, as_session(name, &at_work(Script::in_folder(&format!("/srv/{name}")))));
    }
    sandbox
}

fn cost_of(audit: &Value, name: &str) -> f64 {
    audit["parts"].as_array().unwrap().iter().find(|part| part["name"] == name).unwrap()["cost"]
        .as_f64()
        .unwrap()
}

#[test]
fn the_first_screen_and_the_details() {
    let sandbox = with_two_projects();
    insta::assert_snapshot!("first_screen", sandbox.ok(&["audit", "--since", "all"]));
    insta::assert_snapshot!("details", sandbox.ok(&["audit", "--since", "all", "--details"]));
}

#[test]
fn it_is_the_same_from_paths_and_after_the_transcripts_are_gone() {
    let sandbox = with_two_projects();
    let folder = sandbox.home.join(".claude");
    let from_paths = sandbox.ever(&["audit", folder.join("projects").to_str().unwrap()]);
    let usage = sandbox.ever(&["usage"]);
    fs::remove_dir_all(folder).unwrap();
    assert_eq!(sandbox.ever(&["audit"]), from_paths);
    assert_eq!(from_paths["pricedCost"], usage["total"]["pricedCost"]);
    let shop = sandbox.ever(&["audit", "--project", "shop"]);
    assert_eq!(shop["pricedCost"], sandbox.ever(&["usage", "--project", "shop"])["total"]["pricedCost"]);
    assert_eq!(json!([shop["sessions"], shop["results"][0]["name"]]), json!([1, "/srv/shop/src/cart.rs"]));
}

#[test]
fn a_session_stored_turn_by_turn_comes_to_the_same() {
    let sandbox = Sandbox::new();
    let text = at_work(sandbox.script().hours_ago(2)).text();
    let lines = Vec::from_iter(text.split_inclusive('\n'));
    for end in (3..lines.len()).step_by(3) {
        file(&sandbox, "s1", lines[..end].concat());
        sandbox.ok(&["usage", "catch-up"]);
    }
    file(&sandbox, "s1", text.clone());
    assert_eq!(sandbox.ever(&["audit"]), sandbox.ever(&["audit", &sandbox.write("copy.jsonl", text)]));
    let stored = fs::read(sandbox.home.join(".local/share/carrycost/history.db")).unwrap();
    assert_eq!(
        ["cargo test", "hunter2"].map(|text| String::from_utf8_lossy(&stored).contains(text)),
        [true, false]
    );
}

#[test]
fn what_is_forgotten_leaves_the_audit() {
    let sandbox = with_two_projects();
    let blog = sandbox.ever(&["audit", "--project", "blog"]);
    sandbox.ok(&["usage", "forget", "--project", "shop", "--yes"]);
    assert_eq!(sandbox.ever(&["audit"]), blog);
}

#[test]
fn no_calls_say_where_to_look() {
    assert_has(&Sandbox::new().ok(&["audit"]), "carrycost demo");
    assert_eq!(Sandbox::new().ever(&["audit"])["isEnough"], false);
    assert_has(&with_two_projects().ok(&["audit", "--until", "2020"]), "`--since all` shows them");
    assert_has(&Sandbox::new().command(&["audit", "no/such.jsonl"]).refused(), "no/such.jsonl");
}

#[test]
#[cfg_attr(not(population), ignore = "CARRYCOST_POPULATION is not set")]
fn ordinary_sessions_have_the_parts_that_were_measured_by_other_means() {
    let audit = Sandbox::new().ever(&["audit", population().join("claude").to_str().unwrap()]);
    let main: f64 =
        ["floor", "carried", "misses", "written", "output"].iter().map(|name| cost_of(&audit, name)).sum();
    for (name, percent) in
        [("floor", 16.7), ("carried", 43.7), ("misses", 15.4), ("written", 15.2), ("output", 9.0)]
    {
        let found = 100.0 * cost_of(&audit, name) / main;
        assert!((found - percent).abs() < 1.0, "{name} is {found}%");
    }
}
