//! Model ids, list prices and the settings that change them.

use carrycost::pricing::{Tariff, Terms, bytes_per_token, canonical_id, provider_cache_seconds};
use carrycost::record::Tier;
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

/// Dollars for a million tokens of input, to the hundredth of a cent.
fn input_rate(settings: &str, model: &str, terms: Terms, tier: Tier) -> Option<f64> {
    let tariff = Tariff::of(model, &Settings::from_toml(settings, "config.toml").unwrap());
    tariff.rates_at(terms, tier).map(|rates| (rates.input * 1e4).round() / 1e4)
}

#[test]
fn a_tier_has_its_own_factor_or_no_price() {
    let house = "models.house = { input = 2, output = 10, cacheRead = 0.5 }";
    for (model, word, rate) in [
        ("gpt-5.5", "", Some(5.0)),
        ("gpt-5.5", "default", Some(5.0)),
        ("gpt-5.5", "auto", Some(5.0)),
        ("gpt-5.5", "Standard", Some(5.0)),
        ("gpt-5.5", "priority", Some(12.5)),
        ("gpt-5.5", "flex", Some(2.5)),
        ("gpt-5.5", "ultrafast", None),
        ("gpt-5.5", "scale", None),
        ("gpt-6-astra", "ultrafast", Some(60.0)),
        ("claude-opus-5-6", "batch", Some(2.0)),
        ("claude-opus-5-6", "fast", Some(8.0)),
        ("claude-haiku-4-5", "fast", None),
        ("grok-4.3", "batch", None),
        ("house", "flex", Some(1.0)),
        ("house", "fast", None),
        ("qwen/qwen3-coder:free", "fast", Some(0.0)),
    ] {
        assert_eq!(input_rate(house, model, Terms::default(), Tier::named(word)), rate, "{model} {word}");
    }
    let fast = Terms { fast: true, ..Terms::default() };
    assert_eq!(input_rate("", "gpt-5.5", fast, Tier::Fast), Some(12.5));
}

#[test]
fn a_region_in_the_id_costs_more_where_bedrock_charges_for_it() {
    let settings = "aliases.team = 'eu.anthropic.claude-haiku-4-5'\n\
        models.'eu.anthropic.claude-opus-4-6' = { input = 7, output = 10, cacheRead = 0.5 }";
    for (model, rate) in [
        ("eu.anthropic.claude-sonnet-4-6", 3.3),
        ("in.anthropic.claude-opus-5-6", 4.4),
        ("JP.anthropic.claude-haiku-4-5-20251001-v1:0", 1.1),
        ("arn:aws:bedrock:us-east-1:1:inference-profile/us.anthropic.claude-sonnet-4-6[1m]", 3.3),
        ("us.openai.gpt-6-astra", 11.0),
        ("us-gov.anthropic.claude-sonnet-4-5-20250929-v1:0", 3.6),
        ("global.anthropic.claude-sonnet-4-6", 3.0),
        ("us.anthropic.claude-sonnet-4-20250514-v1:0", 3.0),
        ("us.anthropic.claude-opus-4-1-20250805-v1:0", 15.0),
        ("team", 1.1),
        ("eu.anthropic.claude-opus-4-6", 7.0),
    ] {
        assert_eq!(input_rate(settings, model, Terms::default(), Tier::Standard), Some(rate), "{model}");
    }
    let us_only = Terms { us_only: true, ..Terms::default() };
    assert_eq!(input_rate("", "us.anthropic.claude-sonnet-4-6", us_only, Tier::Standard), Some(3.3));
}

#[test]
fn a_name_gets_the_price_of_the_model_that_it_stands_for_or_none() {
    let rate =
        |model| input_rate("aliases.a = 'mistral-large-latest'", model, Terms::default(), Tier::Standard);
    for (name, model) in [
        ("k3[1m]", "kimi-k3"),
        ("models/gemini-pro-latest", "gemini-3.1-pro-preview"),
        ("gemini-flash-latest", "gemini-3.8-flash"),
        ("claude-3-7-sonnet-latest", "claude-3-7-sonnet"),
        ("gemini-4-argon-preview", "gemini-4-argon"),
    ] {
        assert_eq!(rate(name), Some(rate(model).expect(model)), "{name}");
    }
    for name in ["claude-latest", "mistral-large-latest", "a", "codex-auto-review", "qwen3-coder-plus"] {
        assert_eq!(rate(name), None, "{name}");
    }
    assert_eq!(rate("z-ai/glm-4.5-air:free"), Some(0.0));
}

#[test]
fn a_search_has_a_fee_where_one_is_listed() {
    let fee = |model| Tariff::of(model, &Settings::default()).search_fee();
    assert_eq!(["claude-opus-4-6", "claude-opus-5-6", "gpt-5.5"].map(fee), [Some(0.01); 3]);
    assert_eq!(["glm-5", "house"].map(fee), [None; 2]);
}

#[test]
fn the_generation_decides_on_the_tokenizer_and_the_caches_lifetime() {
    let dense = ["claude-opus-4.7", "Claude-4.7-Opus", "eu.anthropic.claude-sonnet-5-v1:0", "claude-fable-5"];
    assert_eq!(dense.map(bytes_per_token), [2.25; 4]);
    let others = ["claude-opus-4-6", "claude-sonnet-4-20250514", "claude-3-7-sonnet", "gpt-5.5"];
    assert_eq!(others.map(bytes_per_token), [2.9; 4]);

    let promised = ["gpt-5.6-sol", "openai/gpt-6-astra", "us.openai.gpt-6.3-astra"];
    assert_eq!(promised.map(provider_cache_seconds), [Some(1_800); 3]);
    let untold = ["gpt-5.5", "gpt-5-2025-08-07", "gpt-35-turbo", "gpt-oss-120b", "claude-opus-5-6"];
    assert_eq!(untold.map(provider_cache_seconds), [None; 5]);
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
