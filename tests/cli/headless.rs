//! Saved outputs of headless runs, `--markdown` and `--fail-over`.

use serde_json::{Value, json};

use crate::sandbox::{Outcome, Sandbox};

const CLAUDE: &str = include_str!("../outputs/claude.jsonl");
const CODEX: &str = include_str!("../outputs/codex.jsonl");
const GEMINI: &str = include_str!("../outputs/gemini.jsonl");
const GEMINI_JSON: &str = include_str!("../outputs/gemini.json");
const OPENCODE: &str = include_str!("../outputs/opencode.jsonl");
const COPILOT: &str = include_str!("../outputs/copilot.jsonl");

/// The run of `CLAUDE`, without the call for its title.
const TRANSCRIPT: &str = r#"{"type":"assistant","sessionId":"run-1","cwd":"/srv/shop","timestamp":"2026-12-01T10:00:00.000Z","message":{"id":"m1","role":"assistant","model":"claude-sonnet-4-6","stop_reason":"end_turn","usage":{"input_tokens":10000,"output_tokens":1000}}}
{"type":"custom-title","sessionId":"run-1","customTitle":"A private matter"}
"#;

fn rows(stream: &str) -> Vec<Value> {
    stream.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn first_lines(stream: &str, count: usize) -> String {
    stream.split_inclusive('\n').take(count).collect()
}

/// Each form with its cost. Gemini's is 15,000 at $1.25, 10,000 at $0.125 and 200 at $10 a million.
pub fn forms() -> Vec<(String, f64)> {
    let messages = rows(CLAUDE);
    vec![
        (CLAUDE.to_owned(), 0.0465),
        (messages[2].to_string(), 0.0465),
        (json!(messages).to_string(), 0.0465),
        (serde_json::to_string_pretty(&messages).unwrap(), 0.0465),
        (GEMINI.to_owned(), 0.022),
        (GEMINI_JSON.to_owned(), 0.022),
        (OPENCODE.to_owned(), 0.06225),
    ]
}

fn usage_of(outputs: &[&str]) -> Value {
    let sandbox = Sandbox::new();
    for (number, output) in outputs.iter().enumerate() {
        sandbox.write(format!("runs/{number}.json"), output);
    }
    sandbox.write("runs/timings.csv", "step,seconds\n");
    sandbox.json(&["usage", "runs"])
}

fn gate(output: &str, more: &[&str]) -> Outcome {
    Sandbox::new().command(&[&["usage", "-", "--fail-over"], more].concat()).stdin(output).outcome()
}

#[test]
fn each_form_gives_its_cost_once_however_it_was_saved() {
    for (text, cost) in forms() {
        let (sandbox, windows) = (Sandbox::new(), format!("\u{feff}{}", text.replace('\n', "\r\n")));
        let saved = [
            ("clean.jsonl", text.clone().into_bytes()),
            ("windows.json", windows.clone().into_bytes()),
            ("powershell.txt", windows.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            ("mixed.log", format!("[warn] {{slow}}\nLoading... {text}\n{{\"level\":1}}\nBye\n").into_bytes()),
        ];
        for (name, bytes) in saved {
            let report = sandbox.json(&["usage", &sandbox.write(format!("runs/{name}"), bytes)]);
            assert_eq!(report["total"]["cost"], cost, "{name}: {text}");
            assert_eq!(report["missing"]["outputs"]["cut"], 0, "{name}: {text}");
        }
        let all = sandbox.command(&["usage", "runs", "runs/clean.jsonl", "-", "--json"]).stdin(&text).json();
        assert_eq!((&all["total"]["cost"], &all["missing"]["unreadableFiles"]), (&json!(cost), &json!(0)));
    }
}

#[test]
fn a_resumed_session_counts_each_run_once() {
    let output = |report: Value| report["total"]["tokens"]["output"].clone();
    let result = |own: u64, all: u64| {
        let sums = json!({"claude-sonnet-4-6": {"inputTokens": all * 10, "outputTokens": all}});
        let usage = json!({"input_tokens": own * 10, "output_tokens": own});
        json!({"type": "result", "subtype": "success", "session_id": "s", "usage": usage, "modelUsage": sums})
            .to_string()
    };
    assert_eq!(output(usage_of(&[&result(300, 400), &result(100, 100)])), 400);
    assert_eq!(output(usage_of(&[&(result(100, 100) + &result(300, 400))])), 400);
    // An older client, and Gemini CLI, start from nothing.
    assert_eq!(output(usage_of(&[&result(100, 100), &result(300, 300)])), 400);
    assert_eq!(output(usage_of(&[GEMINI, &GEMINI.replace("T10", "T11")])), 400);
    assert_eq!(output(usage_of(&[CODEX, &CODEX.replace("25000", "60000").replace(":200", ":500")])), 500);
    // A cut copy adds nothing, and a later run that was cut adds its calls.
    let cut = first_lines(CLAUDE, 2);
    assert_eq!(output(usage_of(&[CLAUDE, &cut])), 1_100);
    assert_eq!(output(usage_of(&[CLAUDE, &cut.replace("T10", "T11").replace("m1", "m2")])), 1_101);
}

#[test]
fn the_transcript_counts_in_its_outputs_place() {
    for place in ["runs/run-1.jsonl", "../home/.claude/projects/-srv-shop/run-1.jsonl"] {
        let sandbox = Sandbox::new();
        sandbox.write("runs/out.jsonl", CLAUDE);
        sandbox.write(place, TRANSCRIPT);
        let report = sandbox.json(&["usage", "runs"]);
        assert_eq!((&report["total"]["cost"], &report["total"]["calls"]), (&json!(0.045), &json!(1)));
        assert_eq!(sandbox.json(&["audit", "runs"])["pricedCost"], 0.045);
        // The title's call was paid for too.
        let code = |limit| sandbox.command(&["usage", "runs", "--fail-over", limit]).outcome().code;
        assert_eq!([code("0.046"), code("0.047")], [Some(3), Some(0)]);
        assert!(!sandbox.ok(&["usage", "runs", "--markdown", "--by", "session"]).contains("private"));
        if place.contains(".claude") {
            assert_eq!(sandbox.json(&["status", "runs/out.jsonl"])["cost"], 0.045);
        }
    }
    let piped = Sandbox::new().command(&["usage", "-", "--json"]).stdin(TRANSCRIPT).json();
    assert_eq!(piped["total"]["cost"], 0.045);
}

#[test]
fn a_command_that_needs_the_transcript_says_so() {
    let sandbox = Sandbox::new();
    for text in forms().iter().map(|(text, _)| &**text).chain([CODEX, COPILOT]) {
        sandbox.write("run.jsonl", text);
        for command in [&["status"][..], &["audit"], &["backtest"], &["usage", "export", "calls.csv"]] {
            let outcome = sandbox.command(&[command, &["run.jsonl"]].concat()).outcome();
            assert!(outcome.stderr.contains("`carrycost usage` gives the cost"), "{command:?}: {outcome:?}");
            assert!(!outcome.stdout.contains('$'), "{command:?}: {outcome:?}");
        }
        let mut session = carrycost::Session::new(carrycost::Settings::default());
        session.push(text.as_bytes());
        session.flush();
        assert_eq!(session.agent(), None, "{text}");
    }
}

#[test]
fn a_sum_takes_the_clients_price_where_only_that_saw_the_tier() {
    let fast = CLAUDE.replace("0.045}", "0.27}");
    assert_eq!(usage_of(&[&fast])["total"]["cost"], 0.2715);
    let managed = CLAUDE.replace("0.045}", r#"0.01,"costBasis":"managed"}"#);
    assert_eq!(usage_of(&[&managed])["total"]["cost"], 0.0465);
}

#[test]
fn the_limit_fails_above_its_sum_and_where_the_cost_is_unknown() {
    assert_eq!(gate(CLAUDE, &["$0.0465"]).code, Some(0));
    let over = gate(CLAUDE, &["0.04"]);
    assert!(
        over.code == Some(3) && over.stdout.contains("Total") && over.stderr.contains("Over"),
        "{over:?}"
    );
    for typed in ["5,50", "-1", "nan", "inf", ""] {
        assert_eq!(gate(CLAUDE, &[typed]).code, Some(2), "{typed}");
    }
    let child = r#"{"type":"tool_use","timestamp":1,"sessionID":"ses_1","part":{"tool":"task"}}"#;
    let crashed =
        r#"{"type":"result","subtype":"error_during_execution","session_id":"run-1","modelUsage":{}}"#;
    for (output, why) in [
        (first_lines(CLAUDE, 2), "lower bound: an output does not hold"),
        (first_lines(CLAUDE, 2) + crashed, "lower bound: an output does not hold"),
        (first_lines(GEMINI, 2) + GEMINI, "lower bound: an output does not hold"),
        (first_lines(OPENCODE, 2), "lower bound: an output does not hold"),
        (COPILOT.to_owned(), "lower bound: an output does not hold"),
        (OPENCODE.to_owned() + child, "leaves out the subagents"),
        (GEMINI.replace(":25", ":425"), "higher price"),
        (CODEX.to_owned(), "does not tell the model"),
        (String::new(), "empty or cut short"),
        ("Done.".to_owned(), "Ask the agent for JSON"),
    ] {
        let outcome = gate(&output, &["100"]);
        assert_eq!(outcome.code, Some(3), "{output}");
        assert!(format!("{outcome:?}").contains(why), "{why}: {outcome:?}");
    }
    assert_eq!(gate(CLAUDE, &["100", "--branch", "main"]).code, Some(3));
    assert_eq!(gate(GEMINI_JSON, &["100", "--since", "2026-01"]).code, Some(3));
    let sandbox = Sandbox::new();
    sandbox.write("runs/a/run.json", CLAUDE);
    sandbox.write("runs/b/run.json", "");
    for path in ["runs", "gone.json"] {
        assert_eq!(sandbox.command(&["usage", path, "--fail-over", "100"]).outcome().code, Some(3), "{path}");
    }
}

#[test]
fn an_alias_prices_an_output_that_names_no_model() {
    let sandbox = Sandbox::new();
    sandbox.settings("[aliases]\nunknown = \"gpt-5\"\n");
    let report = sandbox.command(&["usage", "-", "--json"]).stdin(CODEX).json();
    assert_eq!(report["total"]["cost"], 0.022);
}

#[test]
fn markdown_keeps_a_users_text_as_text() {
    let model = "a|b `c` <img> @ann #1 [x](http://e.test)";
    let output = CLAUDE.replace("claude-haiku-4-5", model).replace(r#","costUSD":0.0015"#, "");
    let page = gate(&output, &["5", "--markdown"]).stdout;
    assert!(page.starts_with("### Agent cost: at least $0.045\n\n**The cost cannot be checked"), "{page}");
    assert!(page.contains("| `claude-sonnet-4-6` | 1 | 11k | $0.045 |"), "{page}");
    let (cell, in_note) = (format!("| `` {} `` | 1 |", model.replace('|', "\\|")), format!("`` {model} ``"));
    assert!(page.contains(&cell) && page.contains(&in_note) && page.matches("@ann").count() == 2, "{page}");
}
