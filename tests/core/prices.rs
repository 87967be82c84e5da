//! Model ids, list prices and the settings that change them.

use carrycost::pricing::{Tariff, Terms, canonical_id};
use carrycost::{Settings, Tokens};
use genai_prices::{PriceRequest, Usage};
use serde_json::json;

use crate::fixtures::{compare, expect, read, read_with, started};
use crate::support::{START, Script};

#[test]
fn ids_lose_their_wrapping_and_then_match_exactly() {
    for id in [
        "us.anthropic.claude-opus-4-6-20260205-v1:0",
        "global.anthropic.claude-opus-4-6-v1",
        "claude-opus-4-6@20260205",
        "claude-opus-4-6[1m]",
        "Anthropic/Claude-Opus-4.6",
    ] {
        assert_eq!(canonical_id(id), "claude-opus-4-6", "{id}");
    }
    assert_eq!(Tariff::of("claude-opus-4-6-turbo", &Settings::default()).rates(Terms::default()), None);
}

#[test]
fn speed_place_length_and_date_set_the_price() {
    let february = 1_771_000_000_000;
    for (model, clock, usage, cost) in [
        ("claude-opus-4-8", START, json!({"input_tokens": 100_000, "speed": "fast"}), 1.0),
        ("claude-opus-4-6", START, json!({"input_tokens": 100_000, "inference_geo": "us"}), 0.55),
        ("claude-sonnet-4-5", START, json!({"input_tokens": 200_000}), 0.6),
        ("claude-sonnet-4-5", START, json!({"input_tokens": 200_001}), 1.200_006),
        ("claude-opus-4-6", february, json!({"input_tokens": 300_000}), 3.0),
        ("claude-opus-4-6", START, json!({"input_tokens": 300_000}), 1.5),
    ] {
        let mut script = Script { model: model.to_owned(), clock, ..Script::in_folder("/p") };
        expect(&read(script.reply(usage, json!([])).text()), json!({"cost": cost, "cRatio": 12.5}));
    }
}

#[test]
fn c_ratio_keeps_the_lifetime_of_the_latest_write() {
    let mut script = Script { model: "claude-unheard-of".to_owned(), ..started() };
    script.reply(json!({"cache_creation": {"ephemeral_1h_input_tokens": 41_000}}), json!([])).call(0);
    expect(&read(script.text()), json!({"cRatio": 20, "cRatioAssumed": true}));
}

#[test]
fn settings_add_models_and_aliases_or_fix_the_ratio() {
    let mut script = Script { model: "house".to_owned(), ..Script::in_folder("/p") };
    script.call(100_000);
    for (settings, cost, c_ratio) in [
        ("models.house = { input = 2, output = 10, cacheRead = 0.5 }", json!(0.201), 4.0),
        ("aliases.house = 'claude-opus-4-6'", json!(0.6275), 12.5),
        ("cRatio = 7", json!(null), 7.0),
    ] {
        expect(
            &read_with(settings, &script),
            json!({"cost": cost, "cRatio": c_ratio, "cRatioAssumed": false}),
        );
    }
    for bad in ["cRatio = 0", "flor = 'sum'", "version = 2", "aliases.a = 'nothing'"] {
        let message = Settings::from_toml(&format!("\n{bad}"), "mine.toml").unwrap_err().to_string();
        assert!(message.contains("mine.toml") && message.contains(bad), "{message}");
    }
}

#[test]
fn the_table_agrees_with_genai_prices() {
    let claude = ["claude-opus-4-1", "claude-opus-4-6", "claude-sonnet-4-5", "claude-haiku-4-5"];
    let others = ["gpt-5", "gpt-5.5", "o3"].map(|model| ("openai", model, 0));
    for (provider, model, written) in
        claude.map(|model| ("anthropic", model, 3_000)).into_iter().chain(others)
    {
        for cache_read in [50_000, 400_000] {
            let tokens =
                Tokens { input: 700, cache_read, cache_write_5m: written, cache_write_1h: 0, output: 900 };
            let prompt = 700 + cache_read + written;
            let mut usage = Usage::new();
            usage.insert("input_tokens", prompt as f64);
            usage.insert("cache_read_tokens", cache_read as f64);
            usage.insert("cache_write_tokens", written as f64);
            usage.insert("output_tokens", 900.0);
            let time = std::time::UNIX_EPOCH + std::time::Duration::from_millis(START as u64);
            let request = PriceRequest::new(model, &usage).with_provider_id(provider).with_timestamp(time);
            let rates = Tariff::of(model, &Settings::default()).rates(Terms {
                at: Some(START),
                prompt,
                ..Terms::default()
            });
            let theirs = genai_prices::calculate(&request).unwrap().total_price;
            compare(&json!(rates.unwrap().cost(&tokens)), &json!(theirs), model);
        }
    }
}
