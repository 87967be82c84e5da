//! Real restarts: the allowance that they show.

use carrycost::policy::autopilot::RestartKind::{Log, Summary};
use carrycost::policy::estimate_allowance;
use carrycost::replay::recovery::{Kind, measure};
use serde_json::json;

use crate::fixtures::read;
use crate::support::Script;

/// A floor of 20,000, one file held, and then 1,000 tokens a call up to 150,000.
fn long() -> Script {
    let mut script = Script::in_folder("/srv/shop");
    script.prompt("Go.").call(20_000).read("cart.rs", 970).calls(120, 1_000);
    script
}

#[test]
fn a_compaction_shows_its_allowance_after_twenty_calls() {
    let mut script = long();
    script.compact().call(30_000).read("cart.rs", 970).read("tax.rs", 170).calls(15, 1_000);
    let early = measure(&read(script.text()).history());
    assert_eq!((early[0].recovery_calls, early[0].allowance), (19, None));

    let [restart] = measure(&read(script.call(1_000).text()).history())[..] else {
        panic!("not one restart")
    };
    assert_eq!(
        (restart.kind, restart.call, restart.before, restart.after),
        (Kind::Compaction, 123, 150_000, 30_000)
    );
    assert_eq!((restart.reread_tokens, restart.reread_calls), (9_700, 1));
    assert_eq!(restart.allowance, Some(58_000.0 - 20.0 * 1_000.0 - 20_000.0));
}

#[test]
fn a_loaded_handoff_shows_one_too() {
    let package = json!({"load_token": "cart-tax-coral", "origin": {"context": 180_000}, "paths": []});
    let mut script = Script::in_folder("/srv/shop");
    script.prompt("Load.").call(20_000).tool("load_handoff", json!({}), &package.to_string());
    script.call(2_900).calls(4, 5_000).calls(60, 1_000);
    let [restart] = measure(&read(script.text()).history())[..] else { panic!("not one restart") };
    assert_eq!((restart.kind, restart.before, restart.after), (Kind::Handoff, 180_000, 23_000));
    assert_eq!(restart.allowance, Some(3_000.0 + 4.0 * 4_000.0));
}

#[test]
fn few_samples_are_pulled_toward_the_default_and_wild_ones_are_bounded() {
    assert_eq!(estimate_allowance(Summary, &[]), 25_000);
    assert_eq!(estimate_allowance(Log, &[]), 20_000);
    assert_eq!(estimate_allowance(Summary, &[5_000.0; 2]), 21_000);
    assert_eq!(estimate_allowance(Summary, &[45_000.0; 392]), 45_000);
    assert_eq!(estimate_allowance(Summary, &[9e9, f64::NAN]), 33_000);
    assert_eq!(estimate_allowance(Summary, &[-40_000.0; 100]), 5_000);
}
