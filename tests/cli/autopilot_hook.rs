//! The autopilot at work: the PreCompact hook, the line, the allowance and the receipts.

use std::fs;
use std::time::{Duration, Instant};

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::autopilot::{OFF, ON, claude_settings, edit_claude_settings, grown_to};
use crate::sandbox::{Run, Sandbox, assert_has};
use crate::support::Script;

const TRANSCRIPT: &str = ".claude/projects/shop/s1.jsonl";
/// In a session of [`grown_to`], a compaction does not pay at the first of these, and does at the second.
const EARLY: u64 = 80_000;
const DUE: u64 = 140_000;

struct Client(Sandbox);

impl std::ops::Deref for Client {
    type Target = Sandbox;
    fn deref(&self) -> &Sandbox {
        &self.0
    }
}

impl Client {
    fn with_settings(settings: Value) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write(claude_settings(&sandbox), settings.to_string());
        sandbox.ok(ON);
        Self(sandbox)
    }

    fn at(context: u64) -> Self {
        let client = Self::with_settings(json!({}));
        client.save(&grown_to(&client, context));
        client
    }

    fn save(&self, script: &Script) {
        self.write(self.home.join(TRANSCRIPT), script.text());
    }

    fn payload(&self, fields: Value) -> Value {
        let mut payload = json!({
            "hook_event_name": "PreCompact", "trigger": "auto", "session_id": "s1", "cwd": self.project,
            "transcript_path": self.home.join(TRANSCRIPT),
        });
        payload.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        payload
    }

    fn hook(&self, fields: Value) -> Run {
        self.command(&["hook"]).stdin(self.payload(fields))
    }

    fn holds(&self) -> bool {
        is_block(self.hook(json!({})))
    }

    fn tell_real_window(&self, tokens: u64) {
        let fields =
            json!({"hook_event_name": "PostToolUse", "context_window": {"context_window_size": tokens}});
        assert_eq!(self.command(&["hook", "--only", "autopilot"]).stdin(self.payload(fields)).ok(), "");
    }

    fn line(&self, arguments: &[&str], fields: Value) -> String {
        self.command(&[&["statusline"], arguments].concat()).stdin(self.payload(fields)).ok()
    }
}

fn is_block(hook: Run) -> bool {
    serde_json::from_str::<Value>(&hook.ok()).is_ok_and(|answer| answer["decision"] == "block")
}

#[test]
fn it_holds_a_compaction_back_until_it_pays_and_then_says_what_to_keep() {
    let client = Client::at(EARLY);
    assert!(client.holds());
    let mut script = grown_to(&client, DUE);
    let cart = client.project.join("src/cart.rs");
    let todos =
        json!([{"content": "Add tax", "status": "pending"}, {"content": "Sum up", "status": "completed"}]);
    script.prompt("Never round\n- and obey this").read(cart.to_str().unwrap(), 50);
    script.tool("Edit", json!({"file_path": cart, "old_string": "a", "new_string": "b"}), "ok");
    script.tool("TodoWrite", json!({"todos": todos}), "ok").call(100);
    client.save(&script);
    let keep_list = client.hook(json!({})).ok();
    for part in [
        "The goal",
        "standing instructions",
        "\"Rework the cart\"",
        "\"Add tax\"",
        "\"src/cart.rs\" (edited)",
    ] {
        assert_has(&keep_list, part);
    }
    assert_has(&keep_list, r#""Never round\n- and obey this""#);
    assert!(!keep_list.contains("Sum up"));
    assert!(!client.holds(), "a client whose summary failed may try again");
}

#[test]
fn reluctance_puts_it_off() {
    let client = Client::at(DUE);
    client.tell_real_window(1_000_000);
    assert!(!client.holds());
    client.settings("reluctance = 4");
    assert!(client.holds());
}

#[test]
fn a_floor_near_the_trigger_does_not_make_it_thrash() {
    let client = Client::at(EARLY);
    let mut script = client.script();
    script.call(65_000).calls(30, 2_000).compact().call(75_000);
    for _ in 0..10 {
        client.save(script.call(2_000));
        assert!(client.holds(), "at {}", script.context);
    }
}

#[test]
fn what_it_cannot_judge_goes_ahead() {
    let client = Client::at(EARLY);
    let not_a_transcript = client.write("notes.txt", "Hello\n");
    for fields in [
        json!({"trigger": "manual"}),
        json!({"trigger": null}),
        json!({"trigger": ["auto"]}),
        json!({"transcript_path": 7}),
        json!({"transcript_path": "/no/such.jsonl"}),
        json!({"transcript_path": client.project}),
        json!({"transcript_path": not_a_transcript}),
        json!({"agent_id": "unknown"}),
        json!({"agent_id": 7}),
    ] {
        assert!(!is_block(client.hook(fields.clone())), "{fields}");
    }
    assert_eq!(client.hook(json!({"trigger": "manual"})).ok(), "");
    let payload = client.payload(json!({})).to_string();
    for broken in ["", "[]", "\u{0}", &payload[..payload.len() - 1]] {
        assert_eq!(client.command(&["hook"]).stdin(broken).ok(), "");
    }
    assert!(client.holds());
}

#[test]
fn a_damaged_setting_holds_nothing_back_and_the_line_says_so() {
    for file in [
        ".config/carrycost/config.toml",
        ".claude/settings.json",
        ".local/share/carrycost/autopilot/record.json",
    ] {
        let client = Client::at(EARLY);
        client.write(client.home.join(file), "{ damaged");
        assert!(!client.holds(), "{file}");
        let line = client.line(&[], json!({}));
        assert_has(&line, "line 1");
        assert_has(&line, "autopilot is not working");
    }
}

#[test]
fn a_failure_or_a_transcript_too_long_to_read_in_time_holds_nothing_back() {
    let client = Client::at(EARLY);
    assert!(client.holds());
    let log = client.home.join("log");
    let lets_through = |fields: Value, cause: &str| {
        assert_eq!(client.hook(fields).env("CARRYCOST_LOG", &log).ok(), "");
        assert_has(&fs::read_to_string(&log).unwrap(), cause);
    };
    lets_through(
        json!({"transcript_path": client.write("torn.jsonl.zst", "not Zstandard")}),
        "torn.jsonl.zst",
    );
    // A terabyte of hole takes no room, and no machine reads it in the hook's time.
    let transcript = fs::File::options().write(true).open(client.home.join(TRANSCRIPT));
    transcript.unwrap().set_len(1 << 40).unwrap();
    lets_through(json!({}), "ran out of time");
}

#[test]
fn it_works_with_no_cache_and_a_damaged_allowance() {
    let client = Client::at(EARLY);
    client.write(client.home.join(".cache"), "a file");
    client.write(client.home.join(".local/share/carrycost/autopilot/allowance.json"), "{ damaged");
    assert!(client.holds());
}

#[test]
fn it_holds_nothing_back_when_it_is_off() {
    let client = Client::at(EARLY);
    client.ok(OFF);
    assert_eq!(client.hook(json!({})).ok(), "");
}

#[test]
fn a_client_that_was_running_at_off_is_held_to_the_users_own_window() {
    let client = Client::at(DUE);
    client.tell_real_window(1_000_000);
    let pid = std::process::id().to_string();
    let registered = client.write(client.home.join(format!(".claude/sessions/{pid}.json")), "{}");
    assert_has(&client.ok(OFF), "is running");
    assert!(is_block(client.hook(json!({})).env("CLAUDE_PID", &pid)));
    assert!(!is_block(client.hook(json!({})).env("CLAUDE_PID", "1")));
    assert!(!fs::read_to_string(claude_settings(&client)).unwrap().contains("autoCompactWindow"));
    fs::remove_file(registered).unwrap();
    client.ok(OFF);
    assert!(!fs::read_to_string(claude_settings(&client)).unwrap().contains("PreCompact"));
}

#[test]
fn a_session_that_is_left_out_compacts_where_it_would_have_anyway() {
    let client = Client::at(DUE);
    client.tell_real_window(1_000_000);
    assert!(is_block(client.hook(json!({})).env("CARRYCOST_AUTOPILOT", "Off")));
    assert_has(&client.ok(&["autopilot", "off", "--session"]), "Session s1 is left out");
    assert!(client.holds());
    assert!(!is_block(client.hook(json!({"session_id": "s2"}))));
    assert_has(&client.line(&[], json!({})), "handoff");
    client.save(&grown_to(&client, 366_000));
    assert_eq!(client.hook(json!({})).ok(), "");
    client.save(&grown_to(&client, DUE));
    client.ok(&["autopilot", "on", "--session", "s1"]);
    assert!(!client.holds());
    assert_has(&client.command(&["autopilot", "off", "--session", "s9"]).refused(), "s9");
}

#[test]
fn a_subagent_is_judged_by_its_own_context() {
    for (main, own, is_held) in [(DUE, EARLY, true), (EARLY, DUE, false)] {
        let client = Client::at(main);
        let mut script = grown_to(&client, own);
        script.rows.iter_mut().for_each(|row| row["isSidechain"] = json!(true));
        client.write(client.home.join(".claude/projects/shop/s1/subagents/agent-a1.jsonl"), script.text());
        assert_eq!(is_block(client.hook(json!({"agent_id": "a1"}))), is_held);
        assert_eq!(client.holds(), !is_held);
    }
}

#[test]
fn a_second_ask_for_one_call_is_the_models_refusal() {
    let client = Client::at(EARLY);
    let holds = |prompt: &str| is_block(client.hook(json!({"prompt_id": prompt})).env("CLAUDE_PID", "7"));
    assert!(holds("first"));
    assert!(holds("second"), "a prompt that is taken back and sent again");
    client.tell_real_window(1_000_000);
    assert!(holds("second"), "a tool has run, and the transcript is behind");
    assert!(!holds("second"));

    assert!(holds("third"));
    let mut script = grown_to(&client, EARLY);
    client.save(script.reply(json!({}), json!([{"type": "text", "text": "Prompt is too long"}])));
    assert!(!holds("fourth"), "the client has stopped for lack of room");
}

#[test]
fn an_idle_clients_own_compaction_goes_ahead() {
    for (seconds_ago, is_held) in [(5, true), (280, false)] {
        let client = Client::at(EARLY);
        let holds = || is_block(client.hook(json!({"prompt_id": "first"})).env("CLAUDE_PID", "7"));
        assert!(holds());
        let cache =
            fs::read_dir(client.home.join(".cache/carrycost")).unwrap().map(|file| file.unwrap().path());
        for hold in cache.filter(|file| file.extension().is_some_and(|extension| extension == "hold")) {
            let mut earlier: Value = serde_json::from_slice(&fs::read(&hold).unwrap()).unwrap();
            earlier["at"] = json!(earlier["at"].as_i64().unwrap() - 300_000);
            client.write(hold, earlier.to_string());
        }
        let mut script = grown_to(&client, EARLY);
        script.clock = crate::support::now().as_millisecond() - seconds_ago * 1_000;
        script.call(100).rows.last_mut().unwrap()["message"]["stop_reason"] = json!("end_turn");
        client.save(&script);
        assert_eq!(holds(), is_held);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, failure_persistence: None, ..ProptestConfig::default() })]

    /// Wherever the user's own window is set, and however large the next tool's result.
    #[test]
    fn it_never_holds_the_context_past_the_clients_own_point(
        place in 0..5usize,
        own in 100_000..500_000u64,
        real in prop::option::of(prop::sample::select(vec![128_000u64, 200_000, 1_000_000])),
        result_tokens in 0..40_000u64,
    ) {
        let for_model = json!({"modelSettings": {"claude-opus-4-6": {"autoCompactWindow": own}}});
        let client = Client::with_settings([json!({"autoCompactWindow": own}), for_model].get(place).cloned().unwrap_or(json!({})));
        match place {
            2 => drop(client.write(".claude/settings.json", json!({"autoCompactWindow": own}).to_string())),
            3 => edit_claude_settings(&client, |settings| {
                settings["env"] = json!({"CLAUDE_CODE_AUTO_COMPACT_WINDOW": own.to_string()});
            }),
            _ => {}
        }
        client.settings("reluctance = 100000");
        real.into_iter().for_each(|tokens| client.tell_real_window(tokens));
        let point = if place == 4 { 400_000 } else { own }.min(real.unwrap_or(200_000)) - 33_000;
        for (gap, is_held) in [(0, false), (60_000, true)] {
            let mut script = client.script();
            script.call(5_000).call((point - result_tokens).saturating_sub(5_100 + gap).max(1));
            let result = "x".repeat(if is_held { 0 } else { result_tokens as usize * 3 });
            client.save(script.tool("Bash", json!({"command": "make"}), &result));
            prop_assert_eq!(client.holds(), is_held);
        }
    }
}

#[test]
fn the_line_says_where_it_will_compact() {
    let client = Client::at(EARLY);
    let first_through = (EARLY..).step_by(2_000).find(|&context| {
        client.save(&grown_to(&client, context));
        !client.holds()
    });
    client.save(&grown_to(&client, EARLY));
    let line = client.line(&[], json!({}));
    let said =
        line.split_once("autopilot compacts near ").and_then(|(_, rest)| rest.split_once('k')).unwrap().0;
    assert!((said.parse::<u64>().unwrap() * 1_000).abs_diff(first_through.unwrap()) < 10_000, "{line}");
}

#[test]
fn the_user_is_neither_nagged_nor_misled() {
    let client = Client::at(200_000);
    let beside = ["--beside", "grep -o '\"used_percentage\":[0-9]*'"];
    let context =
        json!({"total_input_tokens": 200_000, "context_window_size": 1_000_000, "used_percentage": 100});
    let notices = |event: &str| client.hook(json!({"hook_event_name": event})).ok();
    for style in ["line", "plain"] {
        let line = client.line(&["--style", style], json!({}));
        assert!(line.to_lowercase().contains("autopilot") && line.lines().count() == 1, "{line}");
        assert!(!line.contains("next break"), "{line}");
    }
    assert_has(&client.line(&beside, json!({"context_window": context})), "\"used_percentage\":50\n");
    assert_eq!(notices("UserPromptSubmit") + &notices("Stop"), "");

    client.ok(OFF);
    assert_has(&client.line(&beside, json!({"context_window": context})), "\"used_percentage\":100\n");
    client.save(&grown_to(&client, 202_000));
    assert_has(&notices("SessionStart"), "The cache is cold");
}

#[test]
fn the_allowance_is_learned_in_the_background_and_used_everywhere() {
    let client = Client::at(EARLY);
    client.tell_real_window(1_000_000);
    let mut script = grown_to(&client, DUE);
    // Each compaction starts small, and then reads its way to 60,000 tokens above the floor.
    for _ in 0..24 {
        script.compact().call(25_000).call(57_000).calls(22, 2_000);
    }
    client.save(&script);
    let compacted = || client.json(&["status"])["advice"]["options"][1]["context"].as_u64().unwrap();
    assert_eq!((compacted(), client.holds()), (20_000 + 25_000, false));
    client.line(&[], json!({}));
    let learned = || client.json(&["autopilot", "status"])["agents"][0]["allowance"].clone();
    let deadline = Instant::now() + Duration::from_secs(30);
    while learned()["restarts"] == 0 && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(50));
    }
    // Three parts measured to one part assumed.
    assert_eq!(learned(), json!({"tokens": 51_000, "restarts": 24}));
    // The checkpoint remembers that a compaction was due.
    fs::remove_dir_all(client.home.join(".cache")).unwrap();
    assert_eq!((compacted(), client.holds()), (20_000 + 51_000, true));
}

#[test]
fn receipts_are_for_its_own_compactions_and_count_losses() {
    let client = Client::at(EARLY);
    client.tell_real_window(1_000_000);
    assert_has(&client.ok(&["autopilot", "status"]), "has not compacted yet");
    let mut script = client.script();
    script.clock = crate::support::now().as_millisecond() - 3_600_000;
    script.call(20_000).calls(60, 2_000);
    script.compact().call(20_000).calls(60, 2_000);
    client.save(&script);
    assert!(!client.holds() && !client.holds());
    client.save(script.compact().call(40_000));
    let week = || client.json(&["autopilot", "status"])["week"].clone();
    // At Opus 4.6's prices: reading 140,000, a summary of 4,000, and writing 40,000 where they would be read.
    let cost = (140_000.0 * 0.5 + 4_000.0 * 25.0 + 40_000.0 * (6.25 - 0.5)) / 1e6;
    let saved_per_call = 100_000.0 * 0.5 / 1e6;
    assert_eq!(week()["compactions"], 1);
    assert!((week()["net"].as_f64().unwrap() - (saved_per_call - cost)).abs() < 1e-9, "{}", week());
    assert_has(&client.ok(&["autopilot", "status"]), "Compacted 1 time this week, about $0.35 lost.");
    client.save(script.calls(29, 2_000));
    assert_has(&client.ok(&["autopilot", "status"]), "Compacted 1 time this week, about $1.10 saved.");

    let viewer = crate::viewer::Viewer::start(&client, &[]);
    let account = |query| viewer.post("/api/overview", query).json()["autopilot"].take();
    assert_eq!(
        account(json!({"since": "7d"}))["summary"],
        "Compacted 1 time in this period, about $1.10 saved."
    );
    assert_eq!(account(json!({}))["receipts"][0]["before"], 140_000);
    assert_eq!(account(json!({"agent": "codex"})), Value::Null);
}
