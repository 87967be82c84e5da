//! Each line of any text as a first prompt, and the whole as settings.

use carrycost::Settings;
use carrycost::policy::budget::Budget;
use carrycost_fuzz::read;
use serde_json::json;

fn stated(prompt: &str) -> Option<Budget> {
    let row = json!({"type": "user", "sessionId": "s", "uuid": "u", "message": {"role": "user", "content": prompt}});
    let status = read(format!("{row}\n").as_bytes()).status();
    assert!(status.budget.is_none() || !status.is_budget_unreadable);
    status.budget
}

pub fn run(text: &str) {
    let settings = Settings::from_toml(text, "given").unwrap_or_default();
    let set = settings.budget.each().map(|(_, budget)| budget).chain(settings.guard);
    for budget in text.lines().filter_map(stated).chain(set) {
        assert!((0.01..=1e9).contains(&budget.dollars()), "{budget:?}");
        // A sum as a notice prints it can be typed back.
        let cents = format!("{:.2}", budget.dollars());
        assert_eq!(stated(&format!("(budget: ${cents})")).map(Budget::dollars), cents.parse().ok());
    }
}
