//! Model ids, list prices and the settings that change them.

use carrycost::pricing::convert::Converted;
use carrycost::pricing::{
    LoadedPrices, PriceCheck, Tariff, Terms, bytes_per_token, canonical_id, provider_cache_seconds,
};
use carrycost::query::{self, Query, Utc};
use carrycost::record::{Tier, Usage};
use carrycost::{Extent, Session, Settings, Tokens};
use serde_json::json;

use crate::fixtures::{expect, read, read_with, started};
use crate::support::{START, Script};

#[test]
fn ids_lose_their_wrapping() {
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
        ("grok-4.3", "batch", Some(1.0)),
        ("glm-5.3", "batch", None),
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

fn moment(text: &str) -> Option<i64> {
    Some(format!("{text}:00:00Z").parse::<jiff::Timestamp>().unwrap().as_millisecond())
}

/// Input, cache read and output, at a UTC hour such as `2026-12-20T12`.
fn rates(provider: &str, model: &str, hour: &str, tier: Tier) -> Option<[f64; 3]> {
    let terms = Terms { at: moment(hour), ..Terms::default() };
    let rates = Tariff::served_by(provider, model, &Settings::default()).rates_at(terms, tier)?;
    Some([rates.input, rates.cache_read, rates.output].map(|rate| (rate * 1e6).round() / 1e6))
}

const TODAY: &str = "2026-12-20T12";

#[test]
fn current_models_have_their_makers_prices() {
    for (model, expected) in [
        ("gemini-3.1-pro-preview-customtools", [2.0, 0.2, 12.0]),
        ("gemini-4-carbon", [4.0, 0.2, 20.0]),
        ("gemini-4-neon-001", [3.0, 0.15, 15.0]),
        ("gemini-4-hydrogen-preview-12-2026", [1.5, 0.075, 7.5]),
        ("glm-5.4", [1.4, 0.26, 4.4]),
        ("glm-5-turbo", [1.2, 0.24, 4.0]),
        ("MiniMax-M4", [0.8, 0.05, 3.1]),
        ("gpt-6-cyber", [20.0, 2.0, 100.0]),
        ("gpt-6.3-astra", [8.0, 0.4, 40.0]),
        ("gpt-daybreak-blue-latest", [5.0, 0.5, 30.0]),
        ("gpt-daybreak-red-latest", [12.5, 1.25, 75.0]),
        ("kimi-k3.2-flash", [0.3, 0.006, 1.2]),
        ("kimi-for-coding", [0.95, 0.19, 4.0]),
        ("k3-256k", [3.0, 0.3, 15.0]),
        ("k3.1-pro", [2.0, 0.2, 10.0]),
        ("deepseek-v4.1-flash", [0.15, 0.003, 0.6]),
        ("deepseek-v3.2", [0.2288, 0.028, 0.3432]),
        ("qwen4-max", [1.5, 0.075, 4.5]),
        ("qwen3.8-max", [2.0, 0.25, 6.0]),
        ("mimo-v2.6-pro", [0.435, 0.0036, 0.87]),
        ("muse-spark-1.3", [1.25, 0.15, 4.25]),
        ("claude-mythos-5-2", [8.0, 0.2, 40.0]),
        ("anthropic/claude-4.6-sonnet-20260217", [3.0, 0.3, 15.0]),
        ("anthropic/claude-5.1-fable", [10.0, 0.25, 50.0]),
        ("anthropic/claude-sonnet-4.5:nitro", [3.0, 0.3, 15.0]),
        ("claude-opus-4-6-thinking", [5.0, 0.5, 25.0]),
        ("gpt-5.4-fast", [5.0, 0.5, 30.0]),
        ("gpt-5.5-priority", [12.5, 1.25, 75.0]),
        ("gpt-5.4-flex", [1.25, 0.13, 7.5]),
        ("claude-opus-4.8-fast", [10.0, 1.0, 50.0]),
        ("grok-4-fast", [0.2, 0.05, 0.5]),
    ] {
        assert_eq!(rates("", model, TODAY, Tier::Standard), Some(expected), "{model}");
    }
}

#[test]
fn a_longer_name_that_may_be_another_model_has_no_price() {
    for model in [
        "claude-opus-4-10",
        "claude-opus-4-1-5",
        "claude-haiku-4-5-fast",
        "gemini-3.8-flash-lite",
        "gemini-2.5-pro-preview-tts",
        "gemini-4-neon-next",
        "gpt-5.4-house",
        "claude-house",
        "gpt-oss-120b",
        "gpt-5 -",
        "-fast",
        "é-é",
        "",
    ] {
        assert_eq!(rates("", model, TODAY, Tier::Standard), None, "{model}");
    }
}

#[test]
fn promotions_peaks_and_tiers_have_their_dates() {
    for (model, hour, tier, input) in [
        ("gpt-5.6-sol", "2026-08-20T23", Tier::Standard, 5.0),
        ("gpt-5.6-sol", "2026-11-30T23", Tier::Standard, 4.0),
        ("gpt-5.6-sol", "2026-12-01T00", Tier::Standard, 5.0),
        ("gpt-5.6-sol", "2026-07-01T00", Tier::Fast, 10.0),
        ("gpt-5.6-sol", "2026-11-30T23", Tier::Fast, 8.0),
        ("gemini-4-carbon", "2026-11-30T12", Tier::Standard, 2.0),
        ("gemini-4-carbon", TODAY, Tier::Fast, 7.2),
        ("gpt-6.2-sol", "2027-02-28T23", Tier::Ultrafast, 6.0),
        ("gpt-6.2-sol", "2027-03-01T00", Tier::Ultrafast, 12.0),
        ("gpt-6.2-astra-ultrafast", TODAY, Tier::Standard, 24.0),
        ("gpt-6.1-sol", TODAY, Tier::Ultrafast, 12.0),
        ("deepseek-v4-pro", "2026-08-14T02", Tier::Standard, 0.435),
        ("deepseek-v4-pro", "2026-08-17T00", Tier::Standard, 0.66),
        ("deepseek-v4-pro", "2026-08-17T02", Tier::Standard, 1.32),
        // The one Saturday with a peak, and the next.
        ("deepseek-v4-pro", "2026-08-22T07", Tier::Standard, 1.32),
        ("deepseek-v4-pro", "2026-08-29T07", Tier::Standard, 0.66),
        ("deepseek-v4-flash", "2026-09-01T07", Tier::Standard, 0.44),
        ("deepseek-v4-flash", "2026-09-10T07", Tier::Standard, 0.3),
        ("deepseek-chat", "2026-01-15T12", Tier::Standard, 0.28),
    ] {
        assert_eq!(rates("", model, hour, tier).map(|rates| rates[0]), Some(input), "{model} {hour}");
    }
}

#[test]
fn only_the_gemini_api_bills_a_retired_model_as_its_successor() {
    let input = |provider, hour| rates(provider, "gemini-2.5-pro", hour, Tier::Standard).unwrap()[0];
    assert_eq!([input("google", "2026-11-30T10"), input("google", "2026-12-01T10")], [1.25, 0.75]);
    assert_eq!([input("google-vertex", "2026-12-01T10"), input("", "2026-12-01T10")], [1.25, 1.25]);
}

#[test]
fn a_host_sets_the_price_of_an_open_model() {
    for (provider, model, input) in [
        ("cerebras", "gpt-oss-120b", Some(0.35)),
        ("groq", "openai/gpt-oss-120b", Some(0.33)),
        ("my-relay", "cerebras/gpt-oss-120b", Some(0.35)),
        ("my-relay", "gpt-oss-120b", None),
        ("opencode", "deepseek-v4-pro", Some(1.74)),
        ("deepseek", "deepseek-v4-pro", Some(0.66)),
        ("zai-coding-plan", "glm-5.3", Some(1.4)),
        ("github-copilot", "claude-sonnet-4.6", Some(3.0)),
        ("opencode", "big-pickle", Some(0.0)),
        ("", "big-pickle", Some(0.0)),
        ("opencode", "deepseek-v4-flash-free", Some(0.0)),
        ("ollama", "gpt-oss:20b", Some(0.0)),
        ("ollama", "gpt-oss:120b-cloud", None),
        ("lmstudio", "claude-opus-4-6", Some(5.0)),
    ] {
        let found = rates(provider, model, TODAY, Tier::Standard);
        assert_eq!(found.map(|rates| rates[0]), input, "{provider} {model}");
    }
}

#[test]
fn a_clients_record_wins_only_where_a_host_may_have_set_the_price() {
    let tokens = Tokens { input: 1_000_000, ..Tokens::default() };
    for (provider, model, recorded, cost) in [
        ("deepinfra", "glm-5.3", 0.9, 0.9),
        ("cerebras", "gpt-oss-120b", 0.25, 0.25),
        // As in a history that was stored without providers.
        ("", "glm-5.3", 0.9, 0.9),
        ("", "gpt-oss-120b", 0.35, 0.35),
        // The client has DeepSeek's peak price, and the call was on a Sunday.
        ("", "deepseek-v4-pro", 1.32, 0.66),
        ("zai", "glm-5.3", 0.9, 1.4),
        ("openrouter", "openai/gpt-5.6-sol", 4.0, 5.0),
    ] {
        let usage = Usage {
            at: moment(TODAY),
            tokens,
            // A call, and not a sum of calls, whose prompt is too short for a higher price.
            context: 100_000,
            recorded_cost: Some(recorded),
            ..Usage::default()
        };
        let charge = Tariff::served_by(provider, model, &Settings::default()).charge(&usage);
        assert_eq!((charge.cost, charge.is_clients), (Some(cost), cost == recorded), "{provider} {model}");
        assert!(charge.rates.is_none_or(|rates| (rates.cost(&tokens) - cost).abs() < 1e-9), "{model}");
    }
}

#[test]
fn an_alias_to_a_model_that_only_hosts_sell_may_name_the_host() {
    let rate = |settings| input_rate(settings, "house", Terms::default(), Tier::Standard);
    assert_eq!(rate("aliases.house = 'cerebras/gpt-oss-120b'"), Some(0.35));
    assert_eq!(rate("aliases.house = 'gpt-oss-120b'"), None);
}

/// The price check and the audit's notes for one call, made this many days after the built-in table's date.
fn check_after(days: i64, settings: &Settings) -> (PriceCheck, String) {
    let date = moment(&format!("{}T00", Converted::built_in_date())).unwrap();
    let mut session = Session::new(settings.clone()).wanting(Extent::ACCOUNT);
    let mut script = Script { clock: date + days * 86_400_000, ..Script::in_folder("/p") };
    session.push(script.call(1_000).text().as_bytes());
    session.flush();
    let calls = session.take_records().calls;
    let mut audit = query::audit(&Query::default(), settings, &Utc, &|visit| visit(&calls));
    audit.reword();
    (audit.price_check, audit.words.notes.concat())
}

#[test]
fn a_report_gives_the_tables_date_once_its_calls_are_much_later() {
    for (days, is_old) in [(59, false), (61, true)] {
        let (check, notes) = check_after(days, &Settings::default());
        assert_eq!((check.is_old, notes.contains(Converted::built_in_date())), (is_old, is_old), "{notes}");
    }
}

#[test]
fn a_loaded_table_counts_until_the_built_in_one_is_newer() {
    let table = include_str!("../formats/4/data/prices.txt");
    for (date, is_loaded) in [("2026-01-01", false), ("2999-01-01", true)] {
        let text = table[..table.trim_end().rfind('\n').unwrap() + 1].replace("2026-12-21", date);
        let loaded_prices = LoadedPrices::in_file(&LoadedPrices::file_of(&text));
        let settings = Settings { loaded_prices, ..Settings::default() };
        let rates = Tariff::of("claude-opus-9", &settings).rates(Terms::default());
        assert_eq!(rates.map(|rates| rates.input), is_loaded.then_some(10.0));
        assert_eq!(check_after(61, &settings).0.is_old, !is_loaded);
    }
    assert_eq!(LoadedPrices::in_file(table).unwrap().date(), "2026-12-21");
}
