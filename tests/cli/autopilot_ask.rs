//! The autopilot at work: what its plugins are told, and what the line says meanwhile.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox, assert_has};
use crate::support::{Script, now};

/// Sizes of [`Client::at`]: no restart pays, a log does on a cold cache, a log does, and a summary does too.
const SMALL: u64 = 55_000;
const COLD_LOG: u64 = 85_000;
const LOG: u64 = 125_000;
const SUMMARY: u64 = 220_000;

struct Client {
    sandbox: Sandbox,
    script: Script,
}

impl Client {
    fn turned_on_by(flags: &[&str], context: u64) -> Self {
        let sandbox = Sandbox::new();
        sandbox.ok(&[&["autopilot", "on", "--agent", "claude", "--yes"], flags].concat());
        let mut script = sandbox.script();
        let calls = (context as usize - 40_000) / 1_500;
        script.clock = now().as_millisecond() - 5_000 * (calls as i64 + 3);
        script.prompt("Never touch the vendor folder.").call(40_000).calls(calls, 1_500);
        let client = Self { sandbox, script };
        client.save();
        client
    }

    fn at(context: u64) -> Self {
        Self::turned_on_by(&[], context)
    }

    fn transcript(&self) -> PathBuf {
        self.sandbox.home.join(".claude/projects/shop/s1.jsonl")
    }

    fn save(&self) {
        self.sandbox.write(self.transcript(), self.script.text());
    }

    fn question(&self, moment: &str, fields: Value) -> Run {
        let mut question = json!({
            "agent": "claude", "session_id": "s1", "cwd": self.sandbox.project, "model": self.script.model,
            "transcript_path": self.transcript(), "moment": moment,
        });
        question.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.sandbox.command(&["autopilot", "ask"]).stdin(question)
    }

    fn ask(&self, moment: &str, fields: Value) -> Value {
        self.question(moment, fields).json()
    }

    fn restart(&self, moment: &str, fields: Value) -> Value {
        self.ask(moment, fields)["restart"]["kind"].clone()
    }

    fn pings(&self, fields: Value) -> bool {
        let mut idle = json!({"idle_seconds": 270, "pings": 0});
        idle.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.ask("idle", idle)["ping"] == true
    }

    fn line(&self, model: &str, is_warm: bool) -> String {
        let payload = json!({
            "session_id": "s1", "transcript_path": self.transcript(), "model": {"id": model},
            "prompt_cache": {"warm": is_warm},
        });
        self.sandbox.command(&["statusline", "--style", "plain"]).stdin(payload).ok()
    }
}

#[test]
fn a_prompt_gets_a_log_and_a_step_a_summary_once_each_pays() {
    let kinds = |context| {
        let moments = [
            ("prompt", json!({"idle_seconds": 400})),
            ("prompt", json!({"idle_seconds": 20})),
            ("step", json!({})),
        ];
        json!(moments.map(|(moment, fields)| Client::at(context).restart(moment, fields)))
    };
    assert_eq!(kinds(SMALL), json!([null, null, null]));
    assert_eq!(kinds(COLD_LOG), json!(["log", null, null]));
    assert_eq!(kinds(LOG), json!(["log", "log", null]));
    assert_eq!(kinds(SUMMARY), json!(["log", "log", "summary"]));
    for moment in ["prompt", "step"] {
        let answer = Client::at(SUMMARY).ask(moment, json!({}));
        assert_has(answer["restart"]["text"].as_str().unwrap(), "Never touch the vendor folder.");
        assert_has(answer["restart"]["shown"].as_str().unwrap(), "220k tokens of context");
    }
}

#[test]
fn another_model_is_a_cold_cache() {
    assert_eq!(
        Client::at(COLD_LOG).restart("prompt", json!({"idle_seconds": 5, "model": "claude-opus-4-7"})),
        "log"
    );
    assert!(!Client::at(LOG).pings(json!({"model": "claude-opus-4-7"})));
}

#[test]
fn a_restart_that_the_transcript_does_not_show_is_not_asked_for_again_at_once() {
    let mut client = Client::at(SUMMARY);
    assert_eq!(client.restart("step", json!({})), "summary");
    client.script.calls(5, 1_500);
    client.save();
    assert_eq!([client.ask("step", json!({})), client.ask("prompt", json!({}))], [json!({}), json!({})]);
    client.script.call(1_500);
    client.save();
    assert_eq!(client.restart("step", json!({})), "summary");
}

#[test]
fn a_conversation_with_the_users_image_waits_for_a_summary() {
    let mut client = Client::at(LOG);
    let image =
        json!({"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AA=="}});
    let content = json!([{"type": "text", "text": "Like this."}, image]);
    client.script.row(json!({"type": "user", "message": {"role": "user", "content": content}})).call(1_500);
    client.save();
    assert_eq!(client.ask("prompt", json!({})), json!({}));
    assert_has(&client.line(&client.script.model, true), "Autopilot compacts near");
}

#[test]
fn pings_are_few_timely_and_never_past_a_limit() {
    let client = Client::at(LOG);
    assert_eq!(client.ask("start", json!({}))["idle_seconds"], 270);
    assert_eq!(client.ask("idle", json!({"idle_seconds": 100, "pings": 0})), json!({"idle_seconds": 270}));
    assert!(client.pings(json!({})) && client.pings(json!({"pings": 1, "quota_used": 50})));
    for refused in [json!({"pings": 2}), json!({"idle_seconds": 295}), json!({"quota_used": 95})] {
        assert!(!client.pings(refused.clone()), "{refused}");
    }
    // The next prompt gets a log, which a warm cache makes no cheaper.
    assert!(
        !client.pings(json!({"between_turns": true}))
            && Client::at(COLD_LOG).pings(json!({"between_turns": true}))
    );
    client.sandbox.settings("[budget]\nsession = 1");
    assert!(!client.pings(json!({})));
}

#[test]
fn lossless_never_restarts_and_leaves_the_advice_on_the_line() {
    let client = Client::turned_on_by(&["--lossless"], SUMMARY);
    assert_eq!([client.ask("prompt", json!({})), client.ask("step", json!({}))], [json!({}), json!({})]);
    assert!(client.pings(json!({})));
    assert!(!client.line(&client.script.model, true).contains("Autopilot"));
}

#[test]
fn in_any_doubt_the_answer_is_to_do_nothing() {
    let spoilers: [fn(&Client); 6] = [
        |client| _ = client.sandbox.settings("reluctance = = 2"),
        |client| fs::remove_file(client.transcript()).unwrap(),
        |client| _ = client.sandbox.write(client.transcript(), "{"),
        |client| _ = client.sandbox.ok(&["autopilot", "off", "--yes"]),
        |client| {
            _ = client.sandbox.ok(&["autopilot", "off", "--session", client.transcript().to_str().unwrap()])
        },
        |client| {
            _ = client
                .sandbox
                .write(client.sandbox.home.join(".local/share/carrycost/autopilot/record.json"), "{")
        },
    ];
    for (number, spoil) in spoilers.into_iter().enumerate() {
        let client = Client::at(SUMMARY);
        spoil(&client);
        for moment in ["prompt", "step", "idle"] {
            assert_eq!(
                client.ask(moment, json!({"idle_seconds": 270, "pings": 0})),
                json!({}),
                "{number} at {moment}"
            );
        }
    }
    let client = Client::at(SUMMARY);
    assert_eq!(client.question("step", json!({})).env("CARRYCOST_AUTOPILOT", "off").json(), json!({}));
    for nonsense in ["", "{", "[]", r#"{"moment": "later"}"#] {
        assert_eq!(client.sandbox.command(&["autopilot", "ask"]).stdin(nonsense).json(), json!({}));
    }
}

#[test]
fn the_line_says_what_comes_next_once_the_plugin_runs() {
    let line = |context, model, is_warm| {
        let client = Client::at(context);
        assert!(!client.line(model, is_warm).contains("Autopilot"));
        client.ask("start", json!({}));
        client.line(model, is_warm)
    };
    let (same, other) = ("claude-opus-4-6", "claude-opus-4-7");
    assert_has(&line(COLD_LOG, same, true), "🟢 Autopilot restarts from 110k");
    assert_has(&line(LOG, same, true), "🟢 Autopilot restarts at your next prompt");
    for cold in [line(COLD_LOG, same, false), line(COLD_LOG, other, true)] {
        assert_has(&cold, "🟡 Autopilot restarts at your next prompt");
        assert_has(&cold, "Going on from a log costs about $0.40, against $0.53.");
    }
    assert_has(&line(SMALL, same, false), "Your next prompt writes it again, for about $0.34.");
}

#[test]
fn the_line_knows_of_a_ping_though_the_client_does_not() {
    let client = Client::at(COLD_LOG);
    assert!(client.pings(json!({})));
    let line = client.line(&client.script.model, false);
    assert_has(&line, "cache kept warm");
    assert_has(&line, "🟢 Autopilot restarts from");
}
