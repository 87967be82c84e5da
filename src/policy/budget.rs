//! Sums that the user wants to hear about. A budget only informs: nothing here stops an agent.

use serde::{Deserialize, Serialize};

/// The share of a budget at which the user is first told.
const NEARLY: f64 = 0.8;
/// Sums of prices are off in their last digits, which must not decide whether a line is crossed.
const ROUNDING: f64 = 1e-9;
const LEAST: f64 = 0.01;
const MOST: f64 = 1e9;
/// Anything longer between brackets is prose or code.
const MAX_FIELD_CHARACTERS: usize = 40;
const CURRENCIES: &str = "usd dollar buck cent eur euro gbp pound jpy yen cny rmb yuan inr rupee cad aud chf";

/// US dollars, from a cent to a billion.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Budget(f64);

/// A line that spending has crossed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// 80% of the budget.
    Nearly,
    /// All of it.
    Passed,
}

impl TryFrom<f64> for Budget {
    type Error = String;
    fn try_from(dollars: f64) -> Result<Self, String> {
        if (LEAST..=MOST).contains(&dollars) {
            Ok(Self(dollars))
        } else {
            Err(format!("expected US dollars from {LEAST} to {MOST}, found {dollars}"))
        }
    }
}

impl Budget {
    /// The sum.
    pub fn dollars(self) -> f64 {
        self.0
    }

    /// The highest line that `spent` has crossed.
    pub fn level(self, spent: f64) -> Option<Level> {
        Level::of(spent, self.0)
    }
}

impl Level {
    /// The highest line that `spent` has crossed of a `budget` in the same unit.
    pub fn of(spent: f64, budget: f64) -> Option<Self> {
        if spent > budget + ROUNDING {
            Some(Self::Passed)
        } else {
            (spent >= budget * NEARLY - ROUNDING).then_some(Self::Nearly)
        }
    }
}

/// The sums for all sessions on this machine together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields, expecting = "a table with `daily`, `weekly` or `monthly`")]
pub struct Budgets {
    /// For each calendar day.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number | null"))]
    pub daily: Option<Budget>,
    /// For each week, from Monday.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number | null"))]
    pub weekly: Option<Budget>,
    /// For each calendar month.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number | null"))]
    pub monthly: Option<Budget>,
}

impl Budgets {
    /// The budgets that are set, shortest first.
    pub fn each(&self) -> impl Iterator<Item = (Span, Budget)> {
        let all = [(Span::Day, self.daily), (Span::Week, self.weekly), (Span::Month, self.monthly)];
        all.into_iter().filter_map(|(span, budget)| Some((span, budget?)))
    }
}

/// The stretch of the calendar that a budget is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Span {
    /// A day.
    Day,
    /// A week, from Monday.
    Week,
    /// A month.
    Month,
}

impl Span {
    /// The present one, as `usage --since` takes it.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Day => "today",
            Self::Week => "this week",
            Self::Month => "this month",
        }
    }
}

/// One of the settings' budgets, and what has been spent of it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PeriodBudget {
    /// What it is for.
    pub span: Span,
    /// When the present one began, in Unix milliseconds.
    pub since: i64,
    /// The sum.
    pub budget: Budget,
    /// The cost since then of the calls that have a price.
    pub priced_cost: f64,
    /// How many have none.
    pub unpriced_calls: u64,
}

impl PeriodBudget {
    /// A budget of which nothing is spent yet.
    pub fn new(span: Span, since: i64, budget: Budget) -> Self {
        Self { span, since, budget, priced_cost: 0.0, unpriced_calls: 0 }
    }
}

/// What a prompt says about its session's budget. Nothing else of the prompt is kept.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Stated {
    Sum(Budget),
    /// It speaks of money, but not of a sum in US dollars.
    Unreadable,
}

impl Stated {
    /// The first `(budget: $5)` in `prompt`.
    pub fn in_prompt(prompt: &str) -> Option<Self> {
        prompt.match_indices(['(', '（']).find_map(|(at, bracket)| {
            let rest = prompt[at + bracket.len()..].trim_start();
            let rest = rest.split_at_checked(6).filter(|(word, _)| word.eq_ignore_ascii_case("budget"))?.1;
            let is_end = |(_, next): &(usize, char)| matches!(next, ')' | '）');
            let (end, _) = rest.char_indices().take(MAX_FIELD_CHARACTERS).find(is_end)?;
            let value = rest[..end].trim_start().trim_start_matches([':', '：', '=']).trim();
            // A prompt may quote code, as in `plan(budget: 5)` or `plan(budget: $limit)`.
            let follows_name = prompt[..at].ends_with(|last: char| last.is_ascii_alphanumeric());
            match dollars_in(value).and_then(|sum| Budget::try_from(sum).ok()) {
                Some(sum) if !follows_name || value.contains('$') => Some(Self::Sum(sum)),
                _ => (!follows_name && is_money(value)).then_some(Self::Unreadable),
            }
        })
    }

    pub fn sum(self) -> Option<Budget> {
        if let Self::Sum(sum) = self { Some(sum) } else { None }
    }
}

/// Whether `value` is meant as money, though it may be no sum that can be read.
pub(crate) fn is_money(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let is_currency =
        |word: &str| CURRENCIES.split(' ').any(|name| word.strip_suffix('s').unwrap_or(word) == name);
    let has_digit = value.contains(|c: char| c.is_ascii_digit());
    // The range is Unicode's block of currency signs.
    value.contains(|c| matches!(c, '$' | '＄' | '¢' | '£' | '¥' | '￥' | '\u{20a0}'..='\u{20cf}'))
        || (has_digit && lower.split(|c: char| !c.is_ascii_alphabetic()).any(is_currency))
        || (has_digit && value.chars().all(|c| c.is_ascii_digit() || ".,".contains(c)))
}

/// A sum as people type it: `$5`, `5`, `US$ 2.50`, `2,50 usd`, `$1,000` or `5 dollars`.
fn dollars_in(value: &str) -> Option<f64> {
    let mut number = value.trim_matches(['*', '`']).to_ascii_lowercase();
    for unit in ["us$", "$", "＄", "usd", "us dollars", "dollars", "dollar", "bucks"] {
        number = number.replacen(unit, "", 1);
    }
    let number = number.trim();
    let (whole, fraction) = match number.rfind(['.', ',']).map(|at| (&number[..at], &number[at..])) {
        // Three digits after the mark are thousands, unless nothing stands before it.
        Some((whole, end)) if end.len() != 4 || matches!(whole, "" | "0") => (whole, &end[1..]),
        // `1.000` is one dollar to some, and a thousand to others.
        Some((_, end)) if end.starts_with('.') => return None,
        _ => (number, ""),
    };
    let groups = Vec::from_iter(whole.split(|c: char| c.is_whitespace() || ".,'’".contains(c)));
    let is_grouped = match groups[..] {
        // India groups the higher digits in twos.
        [_, ref middle @ .., last] => {
            last.len() == 3 && middle.iter().all(|group| matches!(group.len(), 2 | 3))
        }
        _ => true,
    };
    let whole = groups.concat();
    let is_plain = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    (is_grouped && is_plain).then(|| format!("{whole}.{fraction}").parse().ok())?
}
