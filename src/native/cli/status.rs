//! A status in words and tables.

use super::output::{bold, table};
use crate::Tokens;
use crate::agents::Agent;
use crate::base::text::{count, counted, dollars, dollars_or_unknown, printable, tokens};
use crate::native::fs::machine::Machine;
use crate::present::statusline::{LiveFacts, signal, words};
use crate::present::{budget, cost, gaps, quota, reading, relations};
use crate::report::{Action, PricedOption, Signal, Status};
use crate::state::health;

/// The status, with the signal that takes the advice's place while the autopilot steers or a handoff is under way.
#[derive(serde::Serialize)]
struct WithStanding {
    #[serde(flatten)]
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    standing: Option<crate::report::Signal>,
}

pub fn show(status: Status, title: Option<&str>, as_json: bool) -> crate::Result<()> {
    let live = crate::native::statusline::live_facts::of(&status);
    let standing = signal::standing(&status, &live);
    super::output::show(&WithStanding { status, standing }, as_json, |shown| {
        describe(&shown.status, title, &live)
    })
}

pub fn describe(status: &Status, title: Option<&str>, live: &LiveFacts) -> String {
    let Signal { lamp, headline, reason, .. } = signal::now(Some(status), live);
    let step = signal::step(status, live);
    let name = status.session_id.as_deref().map(|id| relations::name(Some(id), title));
    let place = status.worktree.as_deref();
    let about = [
        name.as_deref(),
        status.agent.map(Agent::name),
        status.model.as_deref(),
        place,
        status.branch.as_deref(),
    ];
    let about = printable(&about.into_iter().flatten().collect::<Vec<_>>().join(" · "));
    let per_dollar = live.quota_per_dollar;
    let in_quota = if signal::cold(status, live).is_some() { quota::resume } else { quota::restart };
    let opening = [
        Some(bold(&format!("{} {headline}", words::emoji(lamp)))),
        Some(reason),
        per_dollar.filter(|_| step.is_some()).and_then(|rate| in_quota(status, rate)),
        step.map(|step| step + "."),
        Some(about),
        relations::origin(status),
        health::of_session(&Machine, status)
            .fault()
            .map(|fault| printable(&format!("The autopilot is on, but {fault}."))),
    ]
    .into_iter()
    .flatten()
    .collect::<Vec<_>>();
    let receipt = status.receipt.as_ref().map(|receipt| receipt.summary.clone());
    let sections = [
        Some(opening.join("\n")),
        receipt,
        options(status, live),
        reading::sizes(status).map(|rows| table(["", ">", ""], rows)),
        Some(spend(status)),
        limits(status, per_dollar),
        Some(notes(status)),
    ];
    sections.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}

fn options(status: &Status, live: &LiveFacts) -> Option<String> {
    let away = status.advice.away.as_ref()?;
    let is_cold = signal::cold(status, live).is_some();
    let row = |option: &PricedOption| {
        let payback = option.payback_calls.map_or("never".to_owned(), |calls| counted(calls, "call"));
        let once = dollars_or_unknown(if is_cold { option.cost_when_cold } else { option.one_off_cost });
        let dash = || "-".to_owned();
        let [once, saving, payback] = match option.action {
            Action::Carry => [if is_cold { once } else { dash() }, dash(), dash()],
            _ => [once, option.saving_in_words(), payback],
        };
        [format!("{:?}", option.action), tokens(option.context as f64), once, saving, payback]
    };
    let draft = (is_cold && away.advises_draft).then(|| {
        let (context, once) = (tokens(away.draft_context as f64), dollars_or_unknown(away.draft_cost));
        let saving = away.draft_saving(status);
        ["Start afresh", &context, &once, &saving, "at once"].map(str::to_owned)
    });
    let once = if is_cold { ">Costs once, cold" } else { ">Costs once" };
    let options = table(
        ["By estimate", ">Context", once, ">Saves", ">Pays back in"],
        status.advice.options.iter().map(row).chain(draft),
    );
    if is_cold {
        return Some(options);
    }
    let cache = words::Cache::of(status, live);
    let state = cache.map_or("the cache's lifetime is unknown".to_owned(), words::Cache::in_words);
    Some(format!("{options}\n\nStepping away: {state}. {}", away.while_warm))
}

fn spend(status: &Status) -> String {
    let row = |name: &str, calls: u64, counts: Tokens, priced_cost: f64, unpriced_calls: u64| {
        let [input, read, written, output] =
            [counts.input, counts.cache_read, counts.cache_write(), counts.output]
                .map(|count| tokens(count as f64));
        let cost = cost::in_cell(priced_cost, unpriced_calls + status.unknown_calls > 0);
        [name.to_owned(), count(calls), input, read, written, output, cost]
    };
    let (main, others, side) = (&status.main.spend, &status.subagents, status.side_calls.unwrap_or_default());
    let mut rows = vec![row("Main thread", main.calls, main.tokens, main.priced_cost, main.unpriced_calls)];
    if side.calls > 0 {
        rows.push(row("Its side calls", side.calls, side.tokens, side.priced_cost, side.unpriced_calls));
    }
    if others.calls > side.calls {
        rows.push(row(
            "Subagents",
            others.calls - side.calls,
            others.tokens.zip(side.tokens, u64::saturating_sub),
            others.priced_cost - side.priced_cost,
            others.unpriced_calls - side.unpriced_calls,
        ));
    }
    let inherited = status.inherited.as_ref().filter(|inherited| inherited.calls > 0).map(|inherited| {
        let cost = inherited.cost.map_or("unknown".to_owned(), |cost| format!("-{}", dollars(cost)));
        ["Less those before the fork", &format!("-{}", count(inherited.calls)), "", "", "", "", &cost]
            .map(str::to_owned)
    });
    rows.extend(inherited);
    table(["", ">Calls", ">Input", ">Cache read", ">Cache write", ">Output", ">Cost"], rows)
}

/// What the session has taken of its budget and of the quota.
fn limits(status: &Status, per_dollar: Option<f64>) -> Option<String> {
    let unreadable = status.is_budget_unreadable.then(|| budget::UNREADABLE.to_owned());
    let of_quota = per_dollar.zip(status.cost).map(|(rate, cost)| {
        format!("On your plan, its calls come to {} (estimate).", quota::share(cost, rate))
    });
    [budget::of_session(status), unreadable, of_quota]
        .into_iter()
        .flatten()
        .reduce(|first, next| format!("{first}\n{next}"))
}

fn notes(status: &Status) -> String {
    let peak = tokens(status.main.peak_context as f64);
    let counts = format!(
        "Peak context: {peak}. Compactions and other resets: {}. Cache misses: {}.",
        count(status.segment.into()),
        count(status.cache_misses)
    );
    cost::in_full(status)
        .into_iter()
        .chain(reading::assumption(status))
        .chain(gaps::in_words(status.gaps()))
        .chain((!status.lacks_context()).then_some(counts))
        .collect::<Vec<_>>()
        .join("\n")
}
