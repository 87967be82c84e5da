//! What an earlier release stored still opens. The samples in `tests/formats` are never edited: a new
//! version of a format adds a folder.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::support::Script;

fn restored() -> Sandbox {
    let (sandbox, samples) = (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1"));
    for (from, to) in
        [("data", sandbox.home.join(".local/share/carrycost")), ("project", sandbox.project.clone())]
    {
        let from = samples.join(from);
        for entry in walkdir::WalkDir::new(&from).into_iter().flatten().filter(|entry| entry.path().is_file())
        {
            sandbox
                .write(to.join(entry.path().strip_prefix(&from).unwrap()), fs::read(entry.path()).unwrap());
        }
    }
    sandbox
}

/// Handoffs and progress records belong to a folder, and the root is the one that every machine has.
fn at_root(sandbox: &Sandbox, args: &[&str]) -> Value {
    let mut run = sandbox.command(&[args, &["--json"]].concat());
    run.command.current_dir("/");
    run.json()
}

#[test]
fn settings() {
    let sandbox = Sandbox::new();
    sandbox.settings(include_str!("../formats/1/config.toml"));
    let rows = include_str!("../cases/steady-red.jsonl").replace("claude-opus-4-6", "house-model-7");
    let status = sandbox.json(&["status", &sandbox.write("s.jsonl", rows)]);
    assert_eq!((&status["cRatio"], &status["rates"]["cacheRead"]), (&json!(12.5), &json!(0.2)));
}

#[test]
fn overrides() {
    let sandbox = restored();
    let mut script = Script::in_folder("/srv/shop");
    script.call(30_000).read("/srv/shop/src/cart.rs", 50).read("/srv/shop/docs/tax.md", 50);
    let buckets = sandbox.json(&["buckets", &sandbox.write("s.jsonl", script.text())]);
    let reason = |name: &str| {
        let files = buckets["files"].as_array().unwrap();
        files.iter().find(|file| file["name"] == name).unwrap()["reason"].clone()
    };
    assert_eq!([reason("src/cart.rs"), reason("docs/tax.md")], ["user_excluded", "user_included"]);
}

#[test]
fn handoffs() {
    let loaded = at_root(&restored(), &["handoff", "load", "--query", "totals"]);
    assert_eq!(
        [&loaded["load_token"], &loaded["summary"], &loaded["next_task"]],
        ["add-tax-kelp", "Totals work", "Add tax to the cart"]
    );
    assert_eq!(loaded["paths"][0]["symbols"][0]["name"], "total");
    assert_has(&loaded.to_string(), "review");
}

#[test]
fn handoffs_with_their_sessions_and_the_signs_of_their_project() {
    let (sandbox, samples) =
        (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/2/data"));
    let mark = fs::read_dir(samples.join("projects")).unwrap().next().unwrap().unwrap().file_name();
    for name in [Path::new("handoffs.db"), &Path::new("projects").join(mark)] {
        sandbox.write(
            sandbox.home.join(".local/share/carrycost").join(name),
            fs::read(samples.join(name)).unwrap(),
        );
    }
    // The sample's project has moved here, and its transcript too.
    sandbox.write(".git/logs/HEAD", "first commit\n");
    let transcript = sandbox.script().prompt("Round half to even").call(20_000).text();
    sandbox.write(sandbox.home.join(".claude/projects/shop/s1.jsonl"), transcript);
    assert_eq!(sandbox.json(&["handoff", "load"])["summary"], "Totals work");
    assert_eq!(sandbox.json(&["handoff", "search", "even"])["excerpts"][0]["text"], "Round half to even");
}

#[test]
fn a_progress_record() {
    let sandbox = restored();
    let shown = at_root(&sandbox, &["progress", "show"]).to_string();
    ["Checkout accepts gift cards", "Report the tests run", "Gift cards work"]
        .iter()
        .for_each(|part| assert_has(&shown, part));
    assert_eq!(at_root(&sandbox, &["progress", "update"]), Value::Null, "its last update is remembered");
}

#[test]
fn an_open_step_ledger() {
    let sandbox = restored();
    sandbox.ok(&["ledger", "step", "price", "--outcome", "PASS", "--fresh-chars", "4000"]);
    sandbox.ok(&["ledger", "finalize"]);
    let check = sandbox.json(&["ledger", "check", "docs/dogfood/2026-12-25-shop-check-dogfood.md"]);
    assert_eq!([&check["rows"], &check["fresh"], &check["cached"]], [2, 1_600, 400]);
}

#[test]
fn a_work_ledger() {
    let sandbox = restored();
    assert_eq!(sandbox.ok(&["work", "check"]), "", "the cursor holds the digest as told");
    assert_has(&sandbox.ok(&["work", "lane", "list"]), "/srv/api");
    let prompt = json!({"hook_event_name": "UserPromptSubmit", "session_id": "s1", "cwd": sandbox.project});
    sandbox.command(&["hook"]).stdin(prompt).ok();
    let board = sandbox.json(&["work", "cards"]);
    let card = &board["cards"][0];
    assert_eq!(
        (&card["id"], &card["rating"], &card["exclusions"]),
        (&json!("feat-cart"), &json!(2.0), &json!([]))
    );
    assert_eq!(card["tasks"].as_array().unwrap().last().unwrap()["turns"].as_array().unwrap().len(), 2);
    assert_eq!((board["cards"].as_array().unwrap().len(), &board["digests"][0]["pace"]), (6, &json!(7200.0)));
}

#[test]
fn the_autopilot() {
    let (sandbox, mut script) = (Sandbox::new(), Script::in_folder("/srv/shop"));
    // The samples are moved to this home, and their compaction to an hour ago.
    let shift = crate::support::now().as_millisecond() - 3_600_000 - script.clock;
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/2/data/autopilot");
    for name in ["record.json", "allowance.json", "compactions.jsonl"] {
        let text = fs::read_to_string(samples.join(name)).unwrap();
        let text = [1_796_119_511_000, 1_796_119_510_000i64]
            .iter()
            .fold(text, |text, time| text.replace(&time.to_string(), &(time + shift).to_string()));
        let text = text.replace("/home/user", sandbox.home.to_str().unwrap());
        sandbox.write(sandbox.home.join(".local/share/carrycost/autopilot").join(name), text);
    }
    script.clock += shift;
    script.prompt("Go").call(20_000).calls(60, 2_000).compact().call(40_000);
    sandbox.write(sandbox.home.join(".claude/projects/shop/s1.jsonl"), script.text());
    let claude =
        sandbox.write(sandbox.home.join(".claude/settings.json"), r#"{"autoCompactWindow": 100000}"#);
    let codex =
        sandbox.write(sandbox.home.join(".codex/config.toml"), "model_auto_compact_token_limit = 120000\n");

    assert_has(&sandbox.command(&["sessions"]).outcome().stderr, "no longer sets a low window");
    let status = sandbox.json(&["autopilot", "status"]);
    assert_eq!(
        status["agents"][1]["since"],
        "2026-12-01T10:00:00Z".parse::<jiff::Timestamp>().unwrap().as_millisecond()
    );
    assert_eq!(status["agents"][0]["allowance"], json!({"tokens": 18_000, "restarts": 31}));
    assert_eq!([&status["agents"][1]["size"], &status["receipts"][0]["before"]], [120_000, 140_000]);
    assert_eq!(status["leftOut"], json!(["s7"]));
    sandbox.ok(&["autopilot", "off", "--yes"]);
    assert_eq!(
        [claude, codex].map(|file| fs::read_to_string(file).unwrap()),
        [r#"{"autoCompactWindow": 250000}"#, ""]
    );
}

#[test]
fn the_autopilots_record_with_levers() {
    let sandbox = Sandbox::new();
    let record = include_str!("../formats/4/data/autopilot/record.json")
        .replace("/home/user", sandbox.home.to_str().unwrap());
    sandbox.write(sandbox.home.join(".local/share/carrycost/autopilot/record.json"), record);
    let codex =
        sandbox.write(sandbox.home.join(".codex/config.toml"), "model_auto_compact_token_limit = 120000\n");
    let start = |session: &str| {
        let question =
            json!({"agent": "claude", "session_id": session, "transcript_path": "/none", "moment": "start"});
        sandbox.command(&["autopilot", "ask"]).stdin(question).json()
    };
    assert_eq!(start("s1"), json!({"defer": ["Workflow"], "shorten": ["loop"], "idle_seconds": 270}));
    assert_eq!(start("s7"), json!({}));
    sandbox.ok(&["autopilot", "off", "--yes"]);
    assert_eq!(fs::read_to_string(codex).unwrap(), "model_auto_compact_token_limit = 240_000\n");
}

#[test]
fn applied_findings() {
    let sandbox = Sandbox::new();
    let record = include_str!("../formats/2/data/audit/applied.json")
        .replace("/home/user", sandbox.home.to_str().unwrap());
    sandbox.write(sandbox.home.join(".local/share/carrycost/audit/applied.json"), record);
    let settings = sandbox
        .write(sandbox.home.join(".claude/settings.json"), include_str!("../formats/2/claude-settings.json"));
    assert_eq!(sandbox.ever(&["audit"])["applied"][1]["id"], "unused");
    sandbox.ok(&["audit", "undo", "--yes"]);
    assert_eq!(fs::read_to_string(settings).unwrap(), "{ \"fastMode\":true }");
}

#[test]
fn a_history_of_version_1() {
    opens_whole(include_bytes!("../formats/2/data/history.db"));
}

#[test]
fn a_history_of_version_2() {
    opens_whole(include_bytes!("../formats/3/data/history.db"));
}

/// Both samples hold the same calls.
fn opens_whole(history: &[u8]) {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.home.join(".local/share/carrycost/history.db"), history);
    // The first call is stored, and the second was forgotten, so neither may be added.
    let usage = json!({"input_tokens": 10, "cache_read_input_tokens": 20_000, "cache_creation_input_tokens": 700, "output_tokens": 50});
    let mut script = sandbox.script();
    for at in [1_782_900_000_000, 1_783_072_800_000] {
        script.clock = at - 5_000;
        script.reply(usage.clone(), json!([]));
    }
    let rows = script.text().replace("\"m0\"", "\"msg_1\"").replace("\"m1\"", "\"msg_4\"");
    sandbox.write(sandbox.home.join(".claude/projects/p/s.jsonl"), rows);
    let csv = sandbox.ok(&[
        "usage",
        "--by",
        "day,agent,session,thread,project,branch,model",
        "--since",
        "all",
        "--csv",
    ]);
    let shop = "/srv/shop,feat/cart,claude-opus-4-6";
    let expected = [
        format!("2026-07-01,claude,s-shop,main,{shop},,1,10,20000,300,400,50,0.017175,"),
        // A batch call, held to the United States, with two searches.
        format!("2026-07-02,claude,s-shop,main,{shop},,1,10,20000,300,400,50,0.02944625,"),
        format!("2026-07-02,claude,s-shop,subagent,{shop},agent-a1,1,10,20000,300,400,50,0.017175,"),
        "2026-07-04,codex,s-api,main,/srv/api,,gpt-5,,1,2000,1000,0,0,10,0.002725,".to_owned(),
    ];
    assert_eq!(csv.lines().count(), 1 + expected.len(), "{csv}");
    expected.iter().for_each(|row| assert_has(&csv, row));
    assert_eq!(sandbox.ever(&["usage", "--by", "session"])["rows"][0]["title"], "Gift cards");
    // The first call's note has an instruction file that is a tenth of its floor.
    let file = &sandbox.ever(&["audit"])["parts"][0]["parts"][0]["parts"][0];
    assert_eq!(json!([file["name"], file["tokens"]]), json!(["/srv/shop/CLAUDE.md", 2_071]));
}
