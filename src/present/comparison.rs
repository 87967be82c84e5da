//! A comparison of two periods in sentences.

use crate::base::text::{count, counted, dollars, listed, printable, share, tokens};
use crate::query::compare::{
    CauseKind, ComparedPeriod, Comparison, ComparisonWords, LateStart, ModelShift, PerCall, Unfairness,
};
use crate::record::Tier;

/// A change below this share of the earlier cost is told as none.
const LEAST_CHANGE: f64 = 0.005;

impl Comparison {
    /// Makes its sentences from its figures and names.
    pub fn reword(&mut self) {
        let (before, after) = (&self.earlier.per_call, &self.later.per_call);
        let has_both = [&self.earlier, &self.later].iter().all(|it| it.calls > it.unpriced_calls);
        for cause in &mut self.causes {
            label(cause.name, cause.cost).clone_into(&mut cause.label);
            cause.note = if has_both {
                note(cause.name, before, after, self.model_shift.as_ref())
            } else {
                String::new()
            };
        }
        let periods = format!("{} beside {}", days(&self.later), days(&self.earlier));
        self.words = ComparisonWords { headline: headline(self), periods, notes: notes(self) };
    }

    /// Each cause's dollars in whole cents, which add up to the change of the total.
    pub fn rounded_causes(&self) -> Vec<f64> {
        let mut rounded = Vec::from_iter(self.causes.iter().map(|cause| cents(cause.cost)));
        let lacking = cents(self.after) - cents(self.before) - rounded.iter().sum::<f64>();
        for _ in 0..(lacking.abs() as usize).min(rounded.len()) {
            let left = |place: usize| (self.causes[place].cost * 100.0 - rounded[place]) * lacking.signum();
            let places = (0..rounded.len()).filter(|&place| self.causes[place].cost != 0.0);
            if let Some(place) = places.max_by(|&one, &other| left(one).total_cmp(&left(other))) {
                rounded[place] += lacking.signum();
            }
        }
        rounded.into_iter().map(|cents| cents / 100.0).collect()
    }
}

fn cents(dollars: f64) -> f64 {
    (dollars * 100.0).round()
}

/// The difference of two amounts as they are shown, to the cent.
pub fn change(before: f64, after: f64) -> f64 {
    (cents(after) - cents(before)) / 100.0
}

/// Dollars and cents with their sign: `+$1.50`, `-$0.04`.
pub fn signed(amount: f64) -> String {
    let sign = match amount {
        0.0 => "",
        ..0.0 => "-",
        _ => "+",
    };
    format!("{sign}${:.2}", amount.abs())
}

fn headline(comparison: &Comparison) -> String {
    let Comparison { before, after, earlier, later, .. } = comparison;
    let (then, change) = (earlier_in_words(comparison), change(*before, *after));
    let unpriced = earlier.unpriced_calls + later.unpriced_calls;
    match comparison.unfairness {
        Some(Unfairness::ShortHistory) => {
            return format!("No fair comparison yet: {}.", beginnings(&comparison.late_starts));
        }
        Some(Unfairness::UnknownPrices) => {
            let all = count(earlier.calls + later.calls);
            return format!(
                "No fair comparison: no price for {} of both periods' {all} calls.",
                count(unpriced)
            );
        }
        None if earlier.calls == 0 => return format!("There were no calls {then}."),
        None => {}
    }
    let at_least = if earlier.is_incomplete || earlier.unpriced_calls > 0 { "at least " } else { "" };
    let from = format!("{at_least}{} {then}", dollars(*before));
    if change.abs() <= LEAST_CHANGE * before {
        return format!("About the same as {from}.");
    }
    let is_exact = unpriced == 0 && !earlier.is_incomplete && !later.is_incomplete;
    let size = format!("{}${:.2}", if is_exact { "" } else { "about " }, change.abs());
    let part = if *before > 0.0 { format!(" ({})", share(change.abs() / before)) } else { String::new() };
    let mut causes = comparison.causes.iter().zip(comparison.rounded_causes());
    let cause = causes.find(|(_, cost)| cost * change > 0.0).map(|(cause, cost)| {
        format!(" Largest cause: {} ({}).", cause.label.to_ascii_lowercase(), signed(cost))
    });
    let direction = if change > 0.0 { "Up" } else { "Down" };
    format!("{direction} {size}{part} from {from}.{}", cause.unwrap_or_default())
}

fn earlier_in_words(Comparison { earlier, later, is_running, .. }: &Comparison) -> String {
    let (since, days) = (earlier.since, later.since.number() - earlier.since.number());
    let is_months = [since, later.since].iter().all(|day| *day == day.first_of_month());
    let name = match days {
        1 => "day".to_owned(),
        7 if since == since.first_of_week() => "week".to_owned(),
        ..=31 if is_months => "month".to_owned(),
        _ if is_months => format!("{} months", later.since.months_after(since)),
        _ => format!("{} days", count(days as u64)),
    };
    let is_cut = *is_running && (days == 1 || earlier.until.plus(1) < later.since);
    format!("{} the {name} before", if is_cut { "at this point of" } else { "in" })
}

fn beginnings(starts: &[LateStart]) -> String {
    let mut each = Vec::new();
    for LateStart { agent, since } in starts {
        let name = agent.map_or("another agent", |agent| agent.name());
        let subject = if each.is_empty() { "history begins " } else { "" };
        each.push(format!("{name}'s {subject}on {since}"));
    }
    listed(&Vec::from_iter(each.iter().map(String::as_str)), "and")
}

fn days(ComparedPeriod { since, until, .. }: &ComparedPeriod) -> String {
    if since == until { since.to_string() } else { format!("{since} to {until}") }
}

fn notes(Comparison { earlier, later, is_running, late_starts, .. }: &Comparison) -> Vec<String> {
    let mut notes = Vec::new();
    let length = |period: &ComparedPeriod| period.until.number() - period.since.number() + 1;
    if length(earlier) != length(later) {
        notes.push(format!(
            "The period has {} days, and the earlier one {}.",
            length(later),
            length(earlier)
        ));
    } else if *is_running && earlier.calls > 0 {
        notes.push(format!(
            "The period is still running, so {} counts up to this time of day.",
            earlier.until
        ));
    }
    if !late_starts.is_empty() {
        notes.push(format!("The earlier period may lack calls, since {}.", beginnings(late_starts)));
    }
    if earlier.is_incomplete && earlier.calls > 0 {
        notes.push(format!(
            "The earlier cost may be too low. `carrycost usage --since {} --until {}` tells what is missing.",
            earlier.since, earlier.until
        ));
    }
    if earlier.unpriced_calls > 0 {
        notes.push(format!(
            "The earlier cost leaves out {}. `models` in the settings takes a price.",
            counted(earlier.unpriced_calls, "unpriced call")
        ));
    }
    notes
}

fn label(kind: CauseKind, cost: f64) -> &'static str {
    let [up, down, level] = match kind {
        CauseKind::Calls => ["More calls", "Fewer calls", "Calls"],
        CauseKind::Context => ["Larger contexts", "Smaller contexts", "Contexts"],
        CauseKind::Mix => ["Dearer models and tiers", "Cheaper models and tiers", "Models and tiers"],
        CauseKind::Prices => ["Higher prices", "Lower prices", "Prices"],
        CauseKind::Misses => ["More lost to cache misses", "Less lost to cache misses", "Cache misses"],
        CauseKind::Output => ["More output", "Less output", "Output"],
        CauseKind::Subagents => ["More on subagents", "Less on subagents", "Subagents"],
        CauseKind::SideCalls => ["More on side calls", "Less on side calls", "Side calls"],
        CauseKind::Fees => ["More fees", "Lower fees", "Fees"],
        CauseKind::Unsplit => ["Calls with no list price"; 3],
    };
    match cost {
        0.0 => level,
        ..0.0 => down,
        _ => up,
    }
}

fn note(kind: CauseKind, before: &PerCall, after: &PerCall, shift: Option<&ModelShift>) -> String {
    let both = |figure: &dyn Fn(&PerCall) -> String| format!("{} to {}", figure(before), figure(after));
    match kind {
        CauseKind::Calls => format!("{} on the main thread", both(&|it| count(it.main_calls))),
        CauseKind::Context => format!(
            "{} tokens a call, {} of them new",
            both(&|it| tokens(it.context)),
            both(&|it| tokens(it.new))
        ),
        CauseKind::Mix => shift_in_words(shift),
        CauseKind::Prices => "for the same tokens of the same models".to_owned(),
        CauseKind::Misses => {
            let rate =
                |it: &PerCall| format!("{:.1}", 100.0 * it.misses as f64 / it.main_calls.max(1) as f64);
            format!("{} misses in 100 calls", both(&rate))
        }
        CauseKind::Output => format!("{} tokens a call", both(&|it| tokens(it.output))),
        CauseKind::Subagents => format!("{} calls", both(&|it| count(it.subagent_calls))),
        CauseKind::SideCalls => "compactions, cache pings and advisors".to_owned(),
        CauseKind::Fees => "web searches".to_owned(),
        CauseKind::Unsplit => "at the cost that the client recorded".to_owned(),
    }
}

fn shift_in_words(shift: Option<&ModelShift>) -> String {
    let Some(shift) = shift.filter(|shift| (shift.after - shift.before).abs() >= 0.01) else {
        return "their shares of the tokens, or the cache's lifetime".to_owned();
    };
    let tier = if shift.tier == Tier::Standard { String::new() } else { format!(" ({})", shift.tier.key()) };
    let (before, after) = (100.0 * shift.before, 100.0 * shift.after);
    format!("{}{tier}: {before:.0}% to {after:.0}% of calls", printable(&shift.model))
}
