//! The names of sessions that have no title, and of cards.

use serde_json::{Value, json};

use crate::mcp::Client;
use crate::sandbox::{Sandbox, assert_has};
use crate::usage::{as_session, counts, file};

fn titles(sandbox: &Sandbox) -> Value {
    counts(&sandbox.ever(&["usage", "--by", "session"]), "title")
}

#[test]
fn the_first_real_prompt_names_a_session() {
    let key = format!("Deploy with ghp_{}", "a1B2".repeat(9));
    let cases: [(&[&str], &str); 7] = [
        (&["\n## Fix   the cart\r\nIt rounds wrongly.", "Thanks"], "Fix the cart"),
        (&["<command-name>/clear</command-name>", "/model opus", "go on", "Add tax"], "Add tax"),
        (&["<command-name>/review</command-name><command-args>the cart</command-args>"], "/review the cart"),
        (&["<hook>\nBe brief\n</hook>\n[Image #1] Why is this red?"], "Why is this red?"),
        (&["2026-12-01 10:00:01 boom\n  at main (a.js:1)\n```\nlet a\n```\nWhy?"], "Why?"),
        (&["The user saved a carrycost handoff and cleared the context", "Ship it"], "Ship it"),
        (&[&key], "Deploy with [masked]"),
    ];
    for (prompts, title) in cases {
        let sandbox = Sandbox::new();
        let mut script = sandbox.script().hours_ago(1);
        // The history goes on from a checkpoint after each.
        for prompt in prompts {
            file(&sandbox, "s1", script.prompt(prompt).call(1_000).text());
            titles(&sandbox);
        }
        assert_eq!(titles(&sandbox)[0][0], title);
        assert_eq!(sandbox.json(&["sessions"])["sessions"][0]["title"], title);
    }
}

#[test]
fn a_prompts_line_is_for_the_user_alone_and_can_be_forgotten() {
    let sandbox = Sandbox::new();
    let mut script = sandbox.script().hours_ago(100);
    script.prompt("Buy Zebracorp").call(1_000);
    let mut script = script.hours_ago(1);
    file(&sandbox, "s1", script.call(1_000).text());
    assert_eq!(titles(&sandbox), json!([["Buy Zebracorp", 2]]));
    let told =
        Client::start(&sandbox, &["--with", "usage"]).call("get_usage", json!({"by": ["session"]})).unwrap();
    assert_eq!(counts(&told, "title"), json!([[null, 2]]));
    for command in [
        &["usage", "export", "calls.csv"][..],
        &["report", "--overview", "-o", "all.html"],
        &["report", "-o", "one.html"],
    ] {
        sandbox.ok(command);
        let written = std::fs::read_to_string(sandbox.project.join(command[command.len() - 1])).unwrap();
        assert!(!written.contains("Zebracorp"), "{command:?}");
    }
    sandbox.ok(&["usage", "forget", "--before", "yesterday", "--yes"]);
    file(&sandbox, "s1", script.call(1_000).text());
    assert_eq!(titles(&sandbox), json!([[null, 2]]));
    for entry in walkdir::WalkDir::new(&sandbox.home).into_iter().flatten() {
        let text = String::from_utf8_lossy(&std::fs::read(entry.path()).unwrap_or_default()).into_owned();
        assert!(entry.path().ends_with("s1.jsonl") || !text.contains("Zebracorp"), "{entry:?}");
    }
}

#[test]
fn a_card_on_main_has_a_name_and_lasts_through_a_handoff() {
    let sandbox = Sandbox::new();
    let (mut old, mut new) = (sandbox.script().hours_ago(2), sandbox.script().hours_ago(1));
    let package = json!({"load_token": "tax-1", "summary": "", "origin": null}).to_string();
    old.prompt("Round the totals").tool("prepare_handoff", json!({}), r#"{"load_token":"tax-1"}"#);
    new.prompt("go on").tool("load_handoff", json!({}), &package).call(1_000);
    for (id, script) in [("old", old), ("new", new)] {
        file(&sandbox, id, as_session(id, &script));
        sandbox.ok(&["work", "spawn", id]);
    }
    assert_eq!(counts(&sandbox.ever(&["usage", "--by", "card"]), "card"), json!([["old", 3]]));
    assert_has(&sandbox.ok(&["usage", "--by", "card"]), "old Round the totals");
    assert_has(&sandbox.ok(&["work", "cards"]), "old Round the totals");
}

#[test]
fn a_projects_own_name_wins_over_a_part_of_another() {
    let sandbox = Sandbox::new();
    for (number, folder) in ["/srv/shop", "/old/shop", "/srv/shop-api"].into_iter().enumerate() {
        let text = crate::support::Script::in_folder(folder).call(20_000).text();
        let text =
            text.replace("\"s1\"", &format!("\"s{number}\"")).replace("\"m0\"", &format!("\"m{number}\""));
        sandbox.write(sandbox.home.join(format!(".claude/projects/p/s{number}.jsonl")), text);
    }
    for (typed, count) in [("Shop", 2), ("old/shop", 1), ("shop (old)", 1), ("sho", 3), ("api", 1)] {
        assert_eq!(sandbox.ever(&["usage", "--project", typed])["total"]["calls"], count, "{typed}");
        let listed = sandbox.json(&["sessions", "--days", "99999", "--project", typed]);
        assert_eq!(listed["sessions"].as_array().unwrap().len(), count, "{typed}");
    }
    for gone in ["s0", "s1"] {
        std::fs::remove_file(sandbox.home.join(format!(".claude/projects/p/{gone}.jsonl"))).unwrap();
    }
    let listed = sandbox.json(&["sessions", "--days", "99999", "--project", "shop"]);
    assert!(listed["sessions"].as_array().unwrap().is_empty(), "{listed}");
}
