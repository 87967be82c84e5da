//! Prices by provider, the table's age, clients that disagree with it, and loading newer prices.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

/// A Pi session with one call of 100,000 input tokens.
fn pi_call(sandbox: &Sandbox, at: &str, provider: &str, model: &str, recorded: f64) -> String {
    let id = format!("{provider}-{model}");
    let usage =
        json!({"input": 100_000, "output": 0, "cacheRead": 0, "cacheWrite": 0, "cost": {"total": recorded}});
    let message =
        json!({"role": "assistant", "provider": provider, "model": model, "usage": usage, "content": []});
    let header = json!({"type": "session", "id": id, "timestamp": at, "cwd": "/srv/shop"});
    let reply = json!({"type": "message", "id": id, "parentId": null, "timestamp": at, "message": message});
    sandbox.write(
        sandbox.home.join(format!(".pi/agent/sessions/shop/{id}.jsonl")),
        format!("{header}\n{reply}\n"),
    )
}

fn an_hour_ago() -> String {
    (jiff::Timestamp::now() - jiff::SignedDuration::from_hours(1)).to_string()
}

fn total(sandbox: &Sandbox) -> Value {
    sandbox.ever(&["usage"])["total"]["cost"].take()
}

/// A file of genai-prices with one model, which came out on `date`.
fn data(date: &str, input: Value) -> Value {
    let model = json!({
        "id": "claude-opus-9",
        "match": {"or": [{"starts_with": "claude-opus-9"}, {"equals": "claude-opus-4-6"}]},
        "price_comments": format!("Released {date}."),
        "prices": {"input_mtok": input, "output_mtok": 50},
    });
    json!([{"id": "anthropic", "models": [model]}])
}

fn built_in_date(sandbox: &Sandbox) -> String {
    sandbox.json(&["prices"])["date"].as_str().unwrap().to_owned()
}

fn load(sandbox: &Sandbox, content: impl AsRef<[u8]>) -> crate::sandbox::Run {
    sandbox.command(&["prices", "load", &sandbox.write(sandbox.home.join("data.json"), content)])
}

#[test]
fn the_history_keeps_a_calls_provider_and_prices_by_it() {
    let sandbox = Sandbox::new();
    let files =
        ["cerebras", "groq"].map(|host| pi_call(&sandbox, "2026-12-01T10:00:00Z", host, "gpt-oss-120b", 0.0));
    assert_eq!(total(&sandbox), 0.05);
    assert_eq!(sandbox.json(&["status", &files[0]])["cost"], 0.035);
    files.iter().for_each(|file| fs::remove_file(file).unwrap());
    assert_eq!(total(&sandbox), 0.05);
    let export = sandbox.home.join("calls.csv");
    sandbox.ok(&["usage", "export", export.to_str().unwrap(), "--since", "all"]);
    assert_has(&fs::read_to_string(export).unwrap(), ",cerebras,");
}

#[test]
fn codex_names_its_provider_once() {
    let sandbox = Sandbox::new();
    let counts = json!({"input_tokens": 100_000, "cached_input_tokens": 0, "output_tokens": 0});
    let rows = [
        ("session_meta", json!({"id": "s", "cwd": "/srv/shop", "model_provider": "cerebras"})),
        ("turn_context", json!({"model": "gpt-oss-120b"})),
        (
            "event_msg",
            json!({"type": "token_count", "info": {"last_token_usage": counts, "total_token_usage": counts}}),
        ),
    ];
    let row = |(kind, payload)| {
        format!("{}\n", json!({"timestamp": "2026-12-01T10:00:00Z", "type": kind, "payload": payload}))
    };
    let file = sandbox.write(sandbox.home.join("rollout.jsonl"), rows.map(row).concat());
    assert_eq!(sandbox.json(&["status", &file])["cost"], 0.035);
}

#[test]
fn a_client_that_recorded_another_cost_is_noticed() {
    let sandbox = Sandbox::new();
    pi_call(&sandbox, &an_hour_ago(), "anthropic", "claude-haiku-4-5", 0.1);
    assert_eq!(sandbox.ever(&["usage"])["priceCheck"]["disagreements"], json!([]));
    pi_call(&sandbox, &an_hour_ago(), "anthropic", "claude-opus-4-6", 0.8);
    let expected = json!([{"model": "claude-opus-4-6", "calls": 1, "listCost": 0.5, "clientCost": 0.8}]);
    for report in ["usage", "audit"] {
        assert_eq!(sandbox.ever(&[report])["priceCheck"]["disagreements"], expected);
        assert_has(&sandbox.ok(&[report]), "Your agent recorded $0.80");
    }
    assert_has(&sandbox.command(&["doctor"]).outcome().stdout, "$0.80");
    sandbox.settings("models.claude-opus-4-6 = { input = 7, output = 25, cacheRead = 0.5 }");
    assert_eq!(sandbox.ever(&["usage"])["priceCheck"]["disagreements"], json!([]));
}

#[test]
fn loaded_prices_reach_past_calls_and_a_checkpoint_until_they_are_reset() {
    let sandbox = Sandbox::new();
    let file = pi_call(&sandbox, &an_hour_ago(), "anthropic", "claude-opus-4-6", 0.0);
    pi_call(&sandbox, &an_hour_ago(), "openai", "gpt-5.5", 0.0);
    let costs = || json!([total(&sandbox), sandbox.json(&["status", &file])["cost"]]);
    assert_eq!(costs(), json!([1.0, 0.5]));
    let providers = data(&built_in_date(&sandbox), json!(10));
    for content in
        [providers.to_string(), format!("\u{feff}{:#}\r\n", json!({"units": {}, "providers": providers}))]
    {
        assert_has(&load(&sandbox, content).ok(), "loaded from your file");
        assert_eq!(costs(), json!([1.5, 1.0]));
        sandbox.settings("aliases.house = 'claude-opus-9-preview'");
        assert_eq!(sandbox.ever(&["usage"])["priceCheck"]["isLoaded"], true);
        sandbox.settings("");
        sandbox.ok(&["prices", "reset"]);
        assert_eq!(costs(), json!([1.0, 0.5]));
    }
}

#[test]
fn a_damaged_foreign_or_older_file_is_named_and_changes_nothing() {
    let sandbox = Sandbox::new();
    let date = built_in_date(&sandbox);
    let good = data(&date, json!(10)).to_string();
    for (content, cause) in [
        (String::new(), "it is empty"),
        (good[..good.len() / 2].to_owned(), "cut short"),
        ("<!DOCTYPE html>".to_owned(), "a web page"),
        ("model,input\n".to_owned(), "not JSON"),
        (
            json!({"gpt-5": {"input_cost_per_token": 1e-6}}).to_string(),
            "no prices in the form of genai-prices",
        ),
        (data(&date, json!(-1)).to_string(), "\"claude-opus-9\" of anthropic, a price is not a number"),
        (data("2026-01-05", json!(10)).to_string(), "prices of 2026-01-05 are older"),
        (data("soon", json!(10)).to_string(), "names no date"),
    ] {
        let message = load(&sandbox, content).refused();
        assert_has(&message, "data.json");
        assert_has(&message, cause);
        assert_eq!(sandbox.json(&["prices"])["isLoaded"], false);
    }
    sandbox.ok(&["prices", "load", "--force", sandbox.home.join("data.json").to_str().unwrap()]);
    assert_eq!(sandbox.json(&["prices"])["isLoaded"], true);
}

#[test]
fn stored_prices_that_are_damaged_give_way_to_the_built_in_ones() {
    let sandbox = Sandbox::new();
    pi_call(&sandbox, &an_hour_ago(), "anthropic", "claude-opus-4-6", 0.0);
    load(&sandbox, data(&built_in_date(&sandbox), json!(10)).to_string()).ok();
    let stored = sandbox.home.join(".local/share/carrycost/prices.txt");
    fs::write(&stored, fs::read_to_string(&stored).unwrap().replace("10.0", "70.0")).unwrap();
    assert_eq!(total(&sandbox), 0.5);
    assert_has(&sandbox.ok(&["usage"]), "The prices that you loaded cannot be read");
    assert_has(&sandbox.command(&["prices"]).refused(), "prices.txt is damaged");
    assert_has(&sandbox.command(&["doctor"]).outcome().stdout, "prices.txt");
    sandbox.ok(&["prices", "reset"]);
}
