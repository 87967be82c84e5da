//! The fields of each style. A field with nothing to say is left out.

use super::layout::Field;
use super::{LiveFacts, Look, signal, words};
use crate::base::text;
use crate::policy::geometry::Lamp;
use crate::present::{cost, quota};
use crate::pricing::short_name;
use crate::record::QuotaReading;
use crate::report::{Signal, Status};
use crate::settings::Style;

const BAR_CELLS: usize = 10;

pub(super) fn measuring(status: Option<&Status>, live: &LiveFacts, look: Look) -> Vec<Field> {
    let model =
        live.model.as_deref().or_else(|| status?.model.as_deref()).filter(|_| look.style != Style::Lamp);
    let (lamp, word) = match signal::now(status, live) {
        signal if live.handoff.is_some() && look.style == Style::Plain => (signal.lamp, signal.headline),
        _ => (Lamp::White, if look.ascii { "measuring..." } else { "measuring…" }.to_owned()),
    };
    [Some(light(lamp, look)), Some(Field::new(word)), model_tag(model)].into_iter().flatten().collect()
}

pub(super) fn line(status: &Status, live: &LiveFacts, look: Look) -> Vec<Field> {
    let percent = text::percent(status.bill_progress).min(99);
    let (full, empty) = if look.ascii { ("#", "-") } else { ("▓", "░") };
    let filled = percent as usize / BAR_CELLS;
    let depth = status.depth.map_or("-/-".to_owned(), |depth| format!("{}/{}", depth.wraps, depth.interval));
    let delta = if look.ascii { 'g' } else { 'Δ' };
    let sizes = status.context.zip(status.default_baseline).map(|(context, baseline)| {
        format!("L{}/b{}", text::tokens(context as f64), text::tokens(baseline as f64))
    });
    [
        Some(light(status.lamp, look)),
        Some(
            Field::new(full.repeat(filled) + &empty.repeat(BAR_CELLS - filled)).colored(status.lamp).minor(4),
        ),
        Some(Field::new(format!("{percent}%")).minor(2)),
        Some(Field::new(depth).minor(3)),
        Some(premium(status).in_new_group()),
        status.u.map(|u| Field::new(format!("u{u:.1}")).minor(5)),
        status
            .growth
            .map(|growth| Field::new(format!("{delta}{}", text::tokens(growth))).in_new_group().minor(6)),
        sizes.map(|sizes| Field::new(sizes).minor(1)),
        autopilot_tag(status, live),
        model_tag(status.model.as_deref()),
    ]
    .into_iter()
    .flatten()
    .collect()
}

pub(super) fn plain(status: &Status, live: &LiveFacts, look: Look) -> Vec<Field> {
    let Signal { lamp, headline, .. } = signal::now(Some(status), live);
    let part = |text: String, drop_order| Field::new(text).in_new_group().minor(drop_order);
    let carried = status.context.map(|context| match status.rent_per_call {
        Some(rent) => format!("{} context at {} a call", text::tokens(context as f64), text::dollars(rent)),
        None => format!("{} context", text::tokens(context as f64)),
    });
    let spent = cost::briefly(status);
    let in_quota = live.quota_per_dollar.zip(status.cost).map(|(rate, cost)| quota::share(cost, rate));
    let clients =
        cost::clients_if_different(status, live.client_cost).map(|cost| format!("client says {cost}"));
    let cache = words::Cache::of(status, live).map(words::Cache::in_words);
    let quota = |window: &str, minutes: u32, told: Option<f64>| {
        let stands = |reading: &&QuotaReading| live.now.is_some_and(|now| reading.stands_at(now));
        let read = status.quota.iter().filter(stands).find(|reading| reading.window_minutes == minutes);
        told.or(read.map(|reading| reading.used_percent))
            .map(|used| format!("{window} quota {}% used", used as u32))
    };
    [
        Some(light(lamp, look)),
        Some(Field::new(headline).colored(lamp)),
        carried.map(|text| part(text, 1)),
        Some(part(spent, 3)),
        in_quota.map(|text| Field::new(format!("({text})")).minor(5)),
        status.budget.map(|budget| part(format!("budget {}", text::dollars(budget.dollars())), 4)),
        clients.map(|text| part(text, 6)),
        cache.map(|text| part(text, 2)),
        quota("5h", QuotaReading::FIVE_HOURS, live.five_hour_quota).map(|text| part(text, 4)),
        quota("7d", QuotaReading::WEEK, live.seven_day_quota).map(|text| part(text, 5)),
        model_tag(status.model.as_deref()),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Something to mend, or else the step that is asked for, or else a handoff's receipt.
pub(super) fn second_line(status: Option<&Status>, live: &LiveFacts, look: Look) -> Vec<Field> {
    let is_plain = look.style == Style::Plain;
    match (&live.notice, status) {
        (Some(notice), _) => vec![Field::new(notice)],
        // The plain style has the stage as its headline.
        _ if live.handoff.is_some() && is_plain => Vec::new(),
        _ if live.handoff.is_some() => vec![Field::new(signal::now(status, live).headline)],
        (None, None) => Vec::new(),
        (None, Some(status)) => {
            let sentences = signal::request(status, live).into_iter().zip(0..);
            let request: Vec<Field> = sentences.map(|(text, rank)| Field::new(text).minor(rank)).collect();
            let opening = match live.autopilot {
                Some(plan) => signal::cold(status, live).map(|away| plan.cold_price(status, away)),
                None => opening(status, live).filter(|_| !is_plain),
            };
            let opening = opening.map(|text| Field::new(text).minor(u8::from(!request.is_empty())));
            let receipt = signal::receipt(status).filter(|_| request.is_empty() && opening.is_none());
            opening.into_iter().chain(request).chain(receipt.map(Field::new)).collect()
        }
    }
}

/// The `line` style has no headline, so its second line opens with the cause.
fn opening(status: &Status, live: &LiveFacts) -> Option<String> {
    let is_cold = signal::cold(status, live).is_some_and(|away| away.advises_draft);
    is_cold.then(|| "Cache cold.".to_owned()).or_else(|| words::alert(status))
}

/// Which session the line is about, where the host says.
pub(super) fn session_name(live: &LiveFacts) -> Option<Field> {
    live.session_name.as_ref().map(|name| Field::new(name).in_new_group())
}

pub(super) fn lamp(status: &Status, look: Look) -> Vec<Field> {
    vec![light(status.lamp, look), premium(status)]
}

fn light(lamp: Lamp, look: Look) -> Field {
    if look.ascii {
        Field::new(format!("[{}]", lamp.name())).colored(lamp)
    } else {
        Field::new(words::emoji(lamp))
    }
}

/// Left of the sweet spot bp is large but means "too early", so a white lamp hides it.
fn premium(status: &Status) -> Field {
    let shown = status.bp.filter(|_| status.lamp != Lamp::White);
    Field::new(shown.map_or("b---%".to_owned(), |bp| format!("b+{}%", text::percent(bp))))
        .colored(status.lamp)
}

fn autopilot_tag(status: &Status, live: &LiveFacts) -> Option<Field> {
    let next = live.autopilot?.next(status, signal::cold(status, live).is_some());
    Some(Field::new(format!("autopilot {next}")).in_new_group().minor(1))
}

fn model_tag(model: Option<&str>) -> Option<Field> {
    model.map(short_name).filter(|name| !name.is_empty()).map(|name| Field::new(name).in_new_group().minor(7))
}
