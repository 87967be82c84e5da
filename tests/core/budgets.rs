//! A budget in a first prompt, and the lines that spending crosses.

use carrycost::policy::budget::{Budget, Level};
use carrycost::{Session, Settings};

use crate::support::Script;

fn read(script: &Script) -> Session {
    let mut session = Session::new(Settings::default());
    session.push(script.text().as_bytes());
    session
}

fn stated(prompt: &str) -> (Option<f64>, bool) {
    let status = read(Script::in_folder("/shop").prompt(prompt).call(1_000)).status();
    (status.budget.map(Budget::dollars), status.is_budget_unreadable)
}

#[test]
fn a_budget_is_read_as_people_type_it() {
    for (prompt, sum) in [
        ("Fix the cart (budget: $5)", 5.0),
        ("(rating: 2)(Budget:5) Fix the cart", 5.0),
        ("Fix it(budget $2.50).", 2.5),
        ("( BUDGET = US$ 0.75 )\r\nFix it", 0.75),
        ("修复（budget：5$）", 5.0),
        ("(budget: 2,50 usd)", 2.5),
        ("(budget: $1,000)", 1_000.0),
        ("(budget: $1 000)", 1_000.0),
        ("(budget: $1'000.50)", 1_000.5),
        ("(budget: 1.000,50)", 1_000.5),
        ("(budget: $1,00,000)", 100_000.0),
        ("(budget: $0,500)", 0.5),
        ("(budget: $.125)", 0.125),
        ("(budget: ＄5)", 5.0),
        ("(budget: **$5**)", 5.0),
        ("(budget: 5 US dollars)", 5.0),
        ("(budget: 5 bucks)", 5.0),
        ("(budget: 3 dollars) and not (budget: $9)", 3.0),
    ] {
        assert_eq!(stated(prompt), (Some(sum), false), "{prompt}");
    }
}

#[test]
fn code_and_prose_are_no_budget_and_other_money_is_named() {
    for prompt in [
        "plan(budget: 5)",
        "plan(budget: $limit)",
        "(budget: u32)",
        "(budget: 5 minutes)",
        "(budget: 30m)",
        "(budgets)",
        "(budget: $5",
    ] {
        assert_eq!(stated(prompt), (None, false), "{prompt}");
    }
    for sum in "€5|$five|$0|0|$-5|$5k|$1.000|1,2,3|$5 10|5 EUR|5 euros|₹500|50¢|50 cents".split('|') {
        assert_eq!(stated(&format!("(budget: {sum})")), (None, true), "{sum}");
    }
}

#[test]
fn only_the_first_prompt_counts_and_a_checkpoint_keeps_none_of_its_words() {
    let mut script = Script::in_folder("/shop");
    script.prompt("<command-name>/clear</command-name>").prompt("Rename the zebra (budget: $5)").call(1_000);
    let checkpoint = read(script.prompt("More (budget: $9)").call(1_000)).checkpoint();
    assert!(!String::from_utf8_lossy(&checkpoint).contains("zebra"));
    let resumed = Session::new(Settings::default()).resume(&checkpoint).unwrap();
    assert_eq!(resumed.status().budget.map(Budget::dollars), Some(5.0));
    let late = read(Script::in_folder("/shop").prompt("Go").call(1_000).prompt("(budget: $9)").call(1_000));
    assert_eq!(late.status().budget, None);
}

#[test]
fn the_lines_are_at_four_fifths_and_just_past_the_whole() {
    let budget = Budget::try_from(0.3).unwrap();
    let levels = [0.239, 0.24, 0.1 + 0.2, 0.301].map(|spent| budget.level(spent));
    assert_eq!(levels, [None, Some(Level::Nearly), Some(Level::Nearly), Some(Level::Passed)]);
}
