//! Real restarts: the allowance that they show, and their receipts.

use carrycost::policy::estimate_allowance;
use carrycost::restarts::{Kind, Receipt, measure, receipts};
use serde_json::json;

use crate::fixtures::read;
use crate::support::Script;

const FAR: u64 = 10_000_000;

/// A floor of 20,000, one file held, and then 1,000 tokens a call up to 150,000.
fn long() -> Script {
    let mut script = Script::in_folder("/srv/shop");
    script.prompt("Go.").call(20_000).read("cart.rs", 970).calls(120, 1_000);
    script
}

fn accounts(script: &Script, ceiling: u64) -> Vec<Receipt> {
    let history = read(script.text()).history();
    receipts(&history, &measure(&history), ceiling)
}

fn assert_dollars(found: Option<f64>, microdollars: f64) {
    assert!((found.unwrap() - microdollars / 1e6).abs() < 1e-9, "{found:?} is not {microdollars} millionths");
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
    assert_eq!(estimate_allowance(&[]), 25_000);
    assert_eq!(estimate_allowance(&[5_000.0; 2]), 21_000);
    assert_eq!(estimate_allowance(&[45_000.0; 392]), 45_000);
    assert_eq!(estimate_allowance(&[9e9, f64::NAN]), 33_000);
    assert_eq!(estimate_allowance(&[-40_000.0; 100]), 5_000);
}

#[test]
fn a_receipt_is_a_loss_until_the_rent_has_made_up_for_it() {
    let mut script = long();
    let price = 150_000.0 * 0.5 + 4_000.0 * 25.0 + 30_000.0 * (6.25 - 0.5);
    let receipt = accounts(script.compact().call(30_000), FAR)[0];
    assert_dollars(receipt.cost, price);
    assert_dollars(receipt.net(), 120_000.0 * 0.5 - price);

    let receipt = accounts(script.read("cart.rs", 970).calls(30, 100), FAR)[0];
    assert_dollars(receipt.cost, price + 9_700.0 * 6.25 + 30_100.0 * 0.5 + 100.0 * 25.0);
    assert_dollars(receipt.saved, (2.0 * 120_000.0 + 31.0 * 110_300.0) * 0.5);
    assert!(receipt.calls == 33 && receipt.net() > Some(0.0));

    script.model = "house-model-7".to_owned();
    assert_eq!(accounts(script.call(100), FAR)[0].net(), None);
}

#[test]
fn an_account_closes_where_the_context_would_have_been_compacted_anyway() {
    let mut script = long();
    script.compact().call(30_000).calls(49, 1_000).compact().call(30_000).calls(9, 1_000);
    let calls = |receipts: Vec<Receipt>| receipts.iter().map(|receipt| receipt.calls).collect::<Vec<_>>();
    assert_eq!(calls(accounts(&script, FAR)), [60, 10]);
    assert_eq!(calls(accounts(&script, 167_000)), [17, 10]);
    let history = read(script.text()).history();
    assert_eq!(calls(receipts(&history, &measure(&history)[..1], FAR)), [50]);
}
