//! `audit --compare` and `--period`, over the history. Today is Wednesday, 13 January 2027.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::support::Script;
use crate::usage::{as_session, file};

/// Each session is in the project of its name, so many days ago, with so many calls after its first.
fn with_sessions(sessions: &[(&str, i64, usize)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, days, calls) in sessions {
        let mut script = Script::in_folder(&format!("/srv/{name}")).hours_ago(24 * days + 1);
        file(&sandbox, name, as_session(name, script.prompt("Go").call(40_000).calls(*calls, 0)));
    }
    sandbox
}

fn with_four_weeks() -> Sandbox {
    with_sessions(&[("ancient", 90, 1), ("orchard", 14, 10), ("harbour", 7, 30), ("current", 1, 5)])
}

#[test]
fn last_week_is_set_beside_the_week_before() {
    let sandbox = with_four_weeks();
    let cost = |period: &str| sandbox.json(&["usage", "--period", period])["total"]["pricedCost"].take();
    let audit = sandbox.json(&["audit", "--compare", "--period", "last week"]);
    assert_eq!(audit["comparison"]["before"], cost("2026-W53"));
    assert_eq!([&audit["comparison"]["after"], &audit["pricedCost"]], [&cost("2027-W01"); 2]);
    let screen = sandbox.ok(&["audit", "--compare", "--period", "last week"]);
    // Twenty more calls that read 40k and write 100 tokens.
    for part in ["Up $0.45", "More calls", "11 to 31 on the main thread", "orchard", "harbour"] {
        assert_has(&screen, part);
    }
    assert_has(&sandbox.ok(&[]), "in the 30 days before");
}

#[test]
fn since_last_week_takes_in_this_week_and_a_period_does_not() {
    let sandbox = with_four_weeks();
    let calls = |flag: &str| sandbox.json(&["usage", flag, "last week"])["total"]["calls"].take();
    assert_eq!([calls("--since"), calls("--period")], [json!(37), json!(31)]);
    assert_has(&sandbox.command(&["usage", "--period", "soon"]).refused(), "soon");
}

#[test]
fn what_cannot_be_compared_says_why() {
    let sandbox = with_sessions(&[("orchard", 14, 10), ("harbour", 7, 30)]);
    assert_has(&sandbox.ok(&["audit", "--period", "last week"]), "history begins on 2026-12-30");
    assert_has(&sandbox.ok(&["audit", "--compare", "--since", "all"]), "has none before it");
    assert_eq!(sandbox.ever(&["audit", "--compare"])["comparison"], Value::Null);
    assert_has(&with_four_weeks().ok(&["audit", "--compare", "--period", "today"]), "Fewer calls");
}

#[test]
fn a_redacted_page_names_nothing_of_the_earlier_period() {
    let sandbox = with_four_weeks();
    let page = |flags: &[&str]| {
        sandbox.ok(&[&["report", "--overview", "--period", "last week"], flags].concat());
        std::fs::read_to_string(sandbox.project.join("report.html")).unwrap()
    };
    assert!(page(&[]).contains("orchard"));
    assert!(!page(&["--redact"]).contains("orchard"));
}

#[test]
fn the_main_threads_compaction_is_no_subagent() {
    let sandbox = Sandbox::new();
    let text = crate::support::rollout::Rollout::new("x", "/p").call(20_000).compact().call(9_000).text();
    let path = sandbox.write("rollout.jsonl", text);
    for (command, label) in [("status", "Its side calls"), ("audit", "Side calls")] {
        let screen = sandbox.ok(&[command, &path]);
        assert_has(&screen, label);
        assert!(!screen.contains("Subagents"), "{screen}");
    }
    let status = sandbox.json(&["status", &path]);
    assert_eq!([&status["sideCalls"]["calls"], &status["subagents"]["calls"]], [&json!(1); 2]);
}
