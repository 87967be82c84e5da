//! What the autopilot's levers have come to, against a bill that the test keeps itself.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::support::{Dice, Script, now};

const FLOOR: u64 = 24_000;
/// What the lighter floor takes out, at Opus 4.6's 2.9 bytes a token.
const LIGHTER_TOKENS: u64 = 5_000;
const LIGHTER_BYTES: u64 = 14_500;
const CACHE_MS: i64 = 300_000;
const LOG: &str = "<carrycost-log>\n<user>\nGo\n</user>\n</carrycost-log>";

/// In US dollars, at Opus 4.6's prices.
fn price(read: u64, written: u64, output: u64) -> f64 {
    (read as f64 * 0.5 + written as f64 * 6.25 + output as f64 * 25.0) / 1e6
}

fn folder(sandbox: &Sandbox) -> PathBuf {
    sandbox.home.join(".claude/projects/shop")
}

fn data(sandbox: &Sandbox, name: &str) -> PathBuf {
    sandbox.home.join(".local/share/carrycost/autopilot").join(name)
}

fn status(sandbox: &Sandbox) -> Value {
    sandbox.json(&["autopilot", "status"])
}

fn act(at: i64, mut deed: Value) -> String {
    let head = json!({"version": 1, "at": at, "agent": "claude", "session": "s1"});
    deed.as_object_mut().unwrap().extend(head.as_object().unwrap().clone());
    format!("\n{deed}")
}

fn restarted(script: &Script, kind: &str, window: u64) -> String {
    act(script.clock + 1, json!({"deed": "restarted", "kind": kind, "window": window}))
}

#[track_caller]
fn assert_dollars(found: &Value, expected: f64) {
    assert!(found.as_f64().is_some_and(|found| (found - expected).abs() < 1e-9), "{found} is not {expected}");
}

/// A session that is billed as it is written, with a cache that expires and a client that compacts near its window.
struct Played {
    script: Script,
    pings: Script,
    acts: String,
    bill: f64,
    floor: u64,
    context: u64,
    cached: u64,
    touched: i64,
}

impl Played {
    /// The work depends on `seed` alone.
    fn of(seed: u64, window: u64, is_steered: bool) -> Self {
        let script = Script::in_folder("/srv/shop").hours_ago(100);
        let floor = FLOOR - if is_steered { LIGHTER_TOKENS } else { 0 };
        let acts = act(script.clock, json!({"deed": "lightened", "bytes": LIGHTER_BYTES}));
        let pings = script.clone();
        let mut played =
            Self { script, pings, acts, bill: 0.0, floor, context: floor, cached: 0, touched: 0 };
        let mut dice = Dice(seed);
        played.script.prompt("Go");
        played.read_files();
        for _ in 0..6 + dice.below(6) {
            for _ in 0..3 + dice.below(25) {
                if played.context > window - 33_000 || (is_steered && played.context > 150_000) {
                    played.summarise(window);
                }
                let output = 100 + dice.below(600) as u64;
                played.call(output, json!([{"type": "text", "text": "Done."}]));
                played.context += dice.below(4_000) as u64;
            }
            played.pause([20, 60, 420, 700, 5_000][dice.below(5)] * 1_000, if is_steered { 2 } else { 0 });
            if is_steered && played.context > 100_000 {
                played.script.log_at(LOG, "Go on");
                played.acts += &restarted(&played.script, "log", window);
                played.begin_again(6_000);
            } else {
                played.script.prompt("Go on");
            }
        }
        played.call(100, json!([{"type": "text", "text": "Done."}]));
        played.pause(3_600_000, if is_steered { 2 } else { 0 });
        played
    }

    fn request(&mut self, output: u64) -> Value {
        let read = if self.script.clock - self.touched < CACHE_MS { self.cached } else { 0 };
        let written = self.context - read;
        self.bill += price(read, written, output);
        (self.cached, self.touched) = (self.context, self.script.clock);
        json!({"cache_read_input_tokens": read, "cache_creation_input_tokens": written, "output_tokens": output})
    }

    fn call(&mut self, output: u64, content: Value) {
        let usage = self.request(output);
        self.script.reply(usage, content);
        self.context += output;
    }

    /// Three calls that read the same 20,000 tokens each time.
    fn read_files(&mut self) {
        for path in ["cart.rs", "tax.rs", "shop.rs"] {
            let id = format!("t{}", self.script.rows.len());
            self.call(
                150,
                json!([{"type": "tool_use", "id": id, "name": "Read", "input": {"file_path": path}}]),
            );
            let result = json!([{"type": "tool_result", "tool_use_id": id, "content": "x".repeat(19_000)}]);
            self.script.row(json!({"type": "user", "message": {"role": "user", "content": result}}));
            self.context += 6_550;
        }
    }

    fn summarise(&mut self, window: u64) {
        self.request(4_000);
        self.script.compact();
        self.acts += &restarted(&self.script, "summary", window);
        self.begin_again(5_000);
    }

    fn begin_again(&mut self, kept: u64) {
        (self.context, self.cached) = (self.floor + kept, self.floor);
        self.read_files();
    }

    fn pause(&mut self, milliseconds: i64, pings: i64) {
        let start = self.script.clock;
        for ping in 1..=pings.min(milliseconds / 270_000) {
            self.script.clock = start + ping * 270_000;
            self.pings.clock = self.script.clock - 5_000;
            let sides =
                [("sent", json!({"model": self.script.model})), ("came", json!({"usage": self.request(1)}))];
            for (side, what) in sides {
                let attachment = json!({"type": "model_call", "source": "complete", "plugin": "carrycost-autopilot", side: what});
                let uuid = format!("ping{}", self.pings.rows.len());
                self.pings.row(json!({"type": "attachment", "isSidechain": true, "uuid": uuid, "attachment": attachment}));
            }
        }
        self.script.clock = start + milliseconds;
    }

    fn saved(&self) -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.write(folder(&sandbox).join("s1.jsonl"), self.script.text());
        sandbox
            .write(folder(&sandbox).join("s1/subagents/model-calls/calls.jsonl.record"), self.pings.text());
        sandbox.write(data(&sandbox, "acts.jsonl"), &self.acts);
        sandbox
    }
}

#[test]
fn the_receipts_come_within_a_tenth_of_what_was_really_saved() {
    let mut misses = Vec::new();
    for (seed, window) in (1..=10).flat_map(|seed| [(seed, 1_000_000), (seed, 200_000)]) {
        let (alone, steered) = (Played::of(seed, window, false), Played::of(seed, window, true));
        let (saved, net) =
            (alone.bill - steered.bill, status(&steered.saved())["ever"]["net"].as_f64().unwrap());
        misses.extend(((net - saved).abs() > 0.1 * saved.abs()).then_some((seed, window, net, saved)));
    }
    assert!(misses.is_empty(), "{misses:?}");
}

#[test]
fn every_lever_has_its_total_on_each_surface_after_the_transcripts_are_gone() {
    let sandbox = (1..)
        .map(|seed| Played::of(seed, 1_000_000, true))
        .find(|played| played.acts.contains("summary"))
        .unwrap()
        .saved();
    let before = status(&sandbox);
    fs::remove_dir_all(folder(&sandbox)).unwrap();
    assert_eq!(status(&sandbox), before);

    let column = |levers: &Value, field: &str| {
        Vec::from_iter(levers.as_array().unwrap().iter().map(|it| it[field].clone()))
    };
    let levers = &before["week"]["levers"];
    assert_eq!(column(levers, "lever"), ["floor", "pings", "logs", "summaries"]);
    let viewer = crate::viewer::Viewer::start(&sandbox, &[]);
    let account = |query| viewer.post("/api/overview", query).json()["autopilot"].take();
    let week = account(json!({"since": "7d"}));
    assert_eq!(column(&week["levers"], "net"), column(levers, "net"));
    assert_eq!(column(&week["receipts"], "net"), column(&before["receipts"], "net"));
    assert_eq!(account(json!({"agent": "codex"})), Value::Null);

    let (text, money) = (
        sandbox.ok(&["autopilot", "status"]),
        format!("saved about ${:.2}", before["week"]["net"].as_f64().unwrap()),
    );
    assert_has(week["summary"].as_str().unwrap(), &money);
    for part in [&money, "A warm cache", "These are estimates", "too few calls"] {
        assert_has(&text, part);
    }
}

/// A session with the user's own compaction, and then one of ours from 140,000 tokens to 40,000.
fn summarised(sandbox: &Sandbox) -> Script {
    let mut script = sandbox.script().hours_ago(2);
    script.call(20_000).calls(60, 2_000).compact().call(20_000).calls(60, 2_000).compact();
    sandbox.write(data(sandbox, "acts.jsonl"), restarted(&script, "summary", 1_000_000));
    script.call(40_000);
    sandbox.write(folder(sandbox).join("s1.jsonl"), script.text());
    script
}

/// Reading 140,000 tokens, a summary of 4,000, and writing 38,000 more than carrying on would have.
const SUMMARY_COST: f64 = (140_000.0 * 0.5 + 4_000.0 * 25.0 + 38_000.0 * (6.25 - 0.5)) / 1e6;
const SAVED_EACH_CALL: f64 = 102_000.0 * 0.5 / 1e6;

#[test]
fn a_restart_is_a_loss_until_it_has_paid_and_an_unknown_price_is_not_zero() {
    let sandbox = Sandbox::new();
    let mut script = summarised(&sandbox);
    let after = |script: &Script| {
        sandbox.write(folder(&sandbox).join("s1.jsonl"), script.text());
        (status(&sandbox)["week"].take(), sandbox.ok(&["autopilot", "status"]))
    };
    let (week, text) = after(&script);
    assert_eq!(week["compactions"], 1);
    assert_dollars(&week["net"], SAVED_EACH_CALL - SUMMARY_COST);
    assert_has(&text, "The autopilot has lost about $0.34 this week.");
    assert_dollars(&after(script.calls(29, 2_000)).0["net"], 30.0 * SAVED_EACH_CALL - SUMMARY_COST);

    // The user's next compaction would have come anyway.
    assert_dollars(
        &after(script.compact().call(30_000).calls(5, 100)).0["net"],
        30.0 * SAVED_EACH_CALL - SUMMARY_COST,
    );

    sandbox.append(data(&sandbox, "acts.jsonl"), restarted(script.compact(), "summary", 1_000_000));
    script.model = "house-model-7".to_owned();
    let (week, text) = after(script.call(21_000));
    assert_eq!([&week["compactions"], &week["unpriced"]], [2, 1]);
    assert_has(&text, "saved about $1.14 this week, not counting 1 receipt at an unknown price.");
}

#[test]
fn a_fork_adds_its_own_calls_to_its_parents_receipt() {
    let sandbox = Sandbox::new();
    let mut fork = summarised(&sandbox);
    for row in &mut fork.rows {
        row["forkedFrom"] = json!({"sessionId": "s1", "messageUuid": row["uuid"]});
    }
    sandbox.write(
        folder(&sandbox).join("s2.jsonl"),
        fork.calls(9, 2_000).text().replace(r#""sessionId":"s1","t"#, r#""sessionId":"s2","t"#),
    );
    let status = status(&sandbox);
    assert_eq!([&status["week"]["compactions"], &status["receipts"][0]["calls"]], [1, 10]);
    assert_eq!(sandbox.ever(&["usage", "--by", "session"])["rows"].as_array().unwrap().len(), 2);
    assert_dollars(&status["week"]["net"], 10.0 * SAVED_EACH_CALL - SUMMARY_COST);
}

#[test]
fn forgetting_a_session_clears_its_acts_and_no_others() {
    let sandbox = Sandbox::new();
    let script = summarised(&sandbox);
    let others = restarted(&script, "log", 200_000).replace("s1", "s2");
    sandbox.append(data(&sandbox, "acts.jsonl"), others.clone() + "\n{\"session\":\"s1\",\"de");
    let passed = json!({"version": 1, "at": 5, "transcript": folder(&sandbox).join("s1.jsonl"), "isSubagent": false, "ceiling": 9});
    sandbox.write(data(&sandbox, "compactions.jsonl"), passed.to_string());
    sandbox.ok(&["usage", "forget", "--session", "s1", "--yes"]);
    let left =
        ["acts.jsonl", "compactions.jsonl"].map(|name| fs::read_to_string(data(&sandbox, name)).unwrap());
    assert_eq!(left, [others, String::new()]);
    assert_eq!(status(&sandbox)["ever"]["levers"], json!([]));
}

#[test]
fn a_subagents_compaction_that_the_earlier_hook_let_through_has_a_receipt() {
    let sandbox = Sandbox::new();
    sandbox.write(
        folder(&sandbox).join("s1.jsonl"),
        sandbox.script().hours_ago(3).prompt("Go").call(9_000).text(),
    );
    let mut child = sandbox.script().hours_ago(2);
    let at = child.call(20_000).calls(60, 2_000).clock + 1;
    for row in &mut child.compact().call(45_000).calls(9, 2_000).rows {
        (row["isSidechain"], row["agentId"]) = (json!(true), json!("a7"));
    }
    let transcript = sandbox.write(
        folder(&sandbox).join("s1/subagents/agent-a7.jsonl"),
        child.text().replace("\"id\":\"m", "\"id\":\"c"),
    );
    let passed =
        json!({"version": 1, "at": at, "transcript": transcript, "isSubagent": true, "ceiling": 217_000});
    sandbox.write(data(&sandbox, "compactions.jsonl"), passed.to_string());
    let receipt = status(&sandbox)["receipts"][0].take();
    assert_eq!([&receipt["before"], &receipt["after"], &receipt["calls"]], [140_000, 45_000, 10]);
    assert_eq!(receipt["isSubagent"], true);
}

#[test]
fn the_stored_acts_of_format_4_open() {
    let sandbox = Sandbox::new();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/4/data/autopilot/acts.jsonl");
    sandbox.write(data(&sandbox, "acts.jsonl"), fs::read(sample).unwrap());
    let mut script = Script::in_folder("/srv/shop");
    script.prompt("Go").call(20_000).calls(60, 2_000).compact().call(40_000).compact().call(30_000);
    sandbox.write(folder(&sandbox).join("s1.jsonl"), script.text());
    let levers = status(&sandbox)["ever"]["levers"].take();
    let counts =
        Vec::from_iter(levers.as_array().unwrap().iter().map(|it| json!([it["lever"], it["count"]])));
    assert_eq!(json!(counts), json!([["floor", 63], ["logs", 1], ["summaries", 1]]));
}

#[test]
fn what_follows_a_log_is_counted_and_learned_apart() {
    let sandbox = Sandbox::new();
    let mut script = Script { clock: now().as_millisecond() - 86_400_000, ..sandbox.script() };
    script.prompt("Go").call(20_000).read("cart.rs", 100).calls(200, 1_000);
    for _ in 0..24 {
        script.log_at(LOG, "Go on").call(26_000).read("cart.rs", 100).tool(
            "Bash",
            json!({"command": "make"}),
            "No rule",
        );
        script.rows.last_mut().unwrap()["message"]["content"][0]["is_error"] = json!(true);
        // With the usual growth taken off, this leaves 60,000 tokens above the log.
        script.prompt("[Request interrupted by user]").call(62_600).calls(18, 1_000);
    }
    sandbox.write(folder(&sandbox).join("s1.jsonl"), script.text());
    sandbox.ok(&["autopilot", "learn"]);
    sandbox.ok(&["usage"]);
    let status = status(&sandbox);
    // Three parts measured to one part assumed.
    assert_eq!(status["agents"][0]["logAllowance"], json!({"tokens": 50_000, "restarts": 24}));
    assert_eq!(status["agents"][0]["allowance"], json!({"tokens": 25_000, "restarts": 0}));
    let counts =
        json!({"calls": 480, "toolResults": 48, "toolErrors": 24, "interruptions": 24, "repeatedReads": 24});
    assert_eq!(status["afterRestarts"]["logs"], counts);
    let usual =
        json!({"calls": 250, "toolResults": 1, "toolErrors": 0, "interruptions": 0, "repeatedReads": 0});
    assert_eq!(status["afterRestarts"]["usual"], usual);
    let text = sandbox.ok(&["autopilot", "status"]);
    let row = text.lines().find(|line| line.contains("calls after a log")).unwrap();
    assert!(row.split_whitespace().rev().take(4).eq(["5.0", "5.0", "5.0", "480"]), "{row}");
}

#[test]
fn a_fixed_size_has_receipts_for_the_compactions_near_it_since_it_was_set() {
    let sandbox = Sandbox::new();
    let mut script = sandbox.script().hours_ago(2);
    let since = script.call(20_000).calls(60, 2_000).compact().call(20_000).clock;
    script.calls(20, 2_000).compact().call(20_000).calls(60, 2_000).compact().call(40_000).calls(9, 2_000);
    sandbox.write(folder(&sandbox).join("s1.jsonl"), script.text());
    let on = json!({
        "agent": "claude", "folder": sandbox.home.join(".claude"), "since": since, "size": 142_000, "ceiling": 900_000,
        "edits": [],
    });
    let record = json!({"version": 2, "on": [on], "leftOut": []});
    sandbox.write(data(&sandbox, "record.json"), record.to_string());
    let status = status(&sandbox);
    assert_eq!(status["agents"][0]["levers"], json!(["size"]));
    assert_eq!(status["week"]["levers"][0]["lever"], "size");
    assert_dollars(&status["week"]["net"], 10.0 * SAVED_EACH_CALL - SUMMARY_COST);
}

#[test]
fn a_summarys_allowance_is_learned_in_the_background_and_reaches_the_advice() {
    let sandbox = Sandbox::new();
    let mut script = sandbox.script().hours_ago(2);
    script.prompt("Go").call(20_000).calls(60, 2_000);
    // Each compaction starts small, and then reads its way to 60,000 tokens above the floor.
    for _ in 0..24 {
        script.compact().call(25_000).call(57_000).calls(22, 2_000);
    }
    let transcript = sandbox.write(folder(&sandbox).join("s1.jsonl"), script.text());
    let compacted = || sandbox.json(&["status", &transcript])["advice"]["options"][1]["context"].take();
    assert_eq!(compacted(), 20_000 + 25_000);
    sandbox.command(&["statusline"]).stdin(json!({"session_id": "s1", "transcript_path": transcript})).ok();
    for _ in (0..600).take_while(|_| !data(&sandbox, "allowance.json").exists()) {
        std::thread::sleep(Duration::from_millis(50));
    }
    // Three parts measured to one part assumed.
    assert_eq!(status(&sandbox)["agents"][0]["allowance"], json!({"tokens": 51_000, "restarts": 24}));
    fs::remove_dir_all(sandbox.home.join(".cache")).unwrap();
    assert_eq!(compacted(), 20_000 + 51_000);
}
