//! `carrycost work arm`, and the check that the hooks then run.

use std::fs::File;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::work_agent::Agent;
use crate::work_check::{Home, runaway};

/// The home that a hook uses, with a card that is over its budget.
fn default_home(sandbox: &Sandbox) -> Home<'_> {
    let home = Home::new(sandbox, ".local/share/carrycost");
    home.put(&runaway("t1"));
    home
}

fn hook(sandbox: &Sandbox, event: &str) -> String {
    sandbox.command(&["hook"]).stdin(json!({"hook_event_name": event})).ok()
}

fn last_swept(home: &Home, time: SystemTime) {
    File::open(home.store(".armed")).unwrap().set_modified(time).unwrap();
}

#[test]
fn only_an_armed_hook_checks_and_it_tells_only_the_user() {
    let sandbox = Sandbox::new();
    let home = default_home(&sandbox);
    assert_eq!(hook(&sandbox, "PostToolUse"), "");
    assert!(!home.store("").exists());
    for (event, id) in
        [("PostToolUse", "t1"), ("UserPromptSubmit", "t2"), ("Stop", "t3"), ("SessionStart", "t4")]
    {
        home.put(&runaway(id));
        sandbox.ok(&["work", "arm"]);
        let answer: Value = serde_json::from_str(&hook(&sandbox, event)).unwrap();
        assert_eq!(answer.as_object().unwrap().keys().collect::<Vec<_>>(), ["systemMessage"]);
        assert!(
            answer["systemMessage"].as_str().unwrap().starts_with(&format!("carrycost: The work on {id} "))
        );
    }
    assert_eq!(home.check(), "");
    home.put(&runaway("t5"));
    for command in ["arm", "disarm", "disarm"] {
        sandbox.ok(&["work", command]);
    }
    assert_eq!(hook(&sandbox, "Stop"), "");
}

#[test]
fn the_hooks_sweep_at_most_once_a_minute() {
    let sandbox = Sandbox::new();
    let home = default_home(&sandbox);
    sandbox.ok(&["work", "arm"]);
    assert_has(&hook(&sandbox, "PostToolUse"), "The work on t1 ");
    home.put(&runaway("t2"));
    assert_eq!(hook(&sandbox, "PostToolUse"), "");
    last_swept(&home, SystemTime::now() - Duration::from_secs(61));
    assert_has(&hook(&sandbox, "PostToolUse"), "The work on t2 ");

    home.put(&runaway("t3"));
    last_swept(&home, SystemTime::now() + Duration::from_secs(3_600));
    assert_has(&hook(&sandbox, "PostToolUse"), "The work on t3 ");
}

#[test]
fn an_edge_waits_for_a_hook_that_the_user_sees_and_no_hook_waits_for_a_check() {
    let sandbox = Sandbox::new();
    let home = default_home(&sandbox);
    sandbox.ok(&["work", "arm"]);
    assert_eq!([hook(&sandbox, "SessionEnd"), hook(&sandbox, "PreToolUse")], ["", ""]);
    let in_a_subagent = json!({"hook_event_name": "PostToolUse", "agent_id": "a1", "agent_type": "Explore"});
    assert_eq!(sandbox.command(&["hook"]).stdin(in_a_subagent).ok(), "");
    let lock = File::create(home.store(".carrycost-lock")).unwrap();
    lock.lock().unwrap();
    assert_eq!(hook(&sandbox, "Stop"), "");
    lock.unlock().unwrap();
    assert_has(&hook(&sandbox, "Stop"), "The work on t1 ");
}

#[test]
fn a_secondary_home_is_never_armed() {
    let sandbox = Sandbox::new();
    let (main, mate) = (Home::new(&sandbox, "main"), default_home(&sandbox));
    mate.work(&["arm"]).ok();
    main.work(&["lane", "add", "api", mate.path()]).ok();
    assert_eq!(hook(&sandbox, "Stop"), "");
    assert_has(&mate.work(&["arm"]).refused(), &format!("a secondary home (lane api of {})", main.path()));
    main.work(&["arm"]).ok();
    let primary_hook = sandbox.command(&["hook"]).env("CARRYCOST_WORK_HOME", &main.root);
    assert_has(&primary_hook.stdin(json!({"hook_event_name": "Stop"})).ok(), "The work on t1 in the ledger ");

    main.work(&["lane", "retire", "api"]).ok();
    mate.work(&["arm"]).ok();
    sandbox.write(mate.root.join(".fm-secondmate-home"), "api\n");
    assert_has(&mate.work(&["arm"]).refused(), "it holds .fm-secondmate-home");
}

#[test]
fn a_budget_in_the_first_prompt_leads_to_a_plain_notice() {
    let sandbox = Sandbox::new();
    let agent = Agent::new(&sandbox, "s1");
    agent.prompt("Fix Review(rating=5) (budget: $5) (Budget: 30 min)").backdate(100);
    assert_eq!(agent.rows("rating budget_min")[0], "none 30");
    assert_has(&sandbox.ok(&["work", "arm"]), "One point is about 10 minutes");
    let told = sandbox.ok(&["work", "check", "--plain"]);
    assert_has(
        &told,
        "has taken 100 minutes, 3.3 times its budget of 30 minutes. See whether the agent is stuck",
    );

    Agent::new(&sandbox, "s2").hook("UserPromptSubmit", json!({"prompt": "(budget: soon)"})).ok();
    assert_has(&sandbox.ok(&["work", "cards"]), "\"budget not understood\": ");
    assert_has(
        &sandbox.command(&["work", "spawn", "t1", "--title", "(budget: soon)"]).outcome().stderr,
        "write (budget: 30m)",
    );
}
