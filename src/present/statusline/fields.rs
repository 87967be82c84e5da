//! The fields of each style. A field with nothing to say is left out.

use super::layout::Field;
use super::{Host, Look, Style, words};
use crate::geometry::Lamp;
use crate::present::{cost, quota};
use crate::pricing::short_name;
use crate::record::QuotaReading;
use crate::report::Status;
use crate::text;

const BAR_CELLS: usize = 10;

pub(super) fn measuring(status: Option<&Status>, host: &Host, look: Look) -> Vec<Field> {
    let model =
        host.model.as_deref().or_else(|| status?.model.as_deref()).filter(|_| look.style != Style::Lamp);
    let word = Field::new(if look.ascii { "measuring..." } else { "measuring…" });
    let autopilot = autopilot_tag(host).filter(|_| look.style != Style::Lamp);
    [Some(light(Lamp::White, look)), Some(word), autopilot, model_tag(model)].into_iter().flatten().collect()
}

pub(super) fn line(status: &Status, host: &Host, look: Look) -> Vec<Field> {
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
        autopilot_tag(host),
        model_tag(status.model.as_deref()),
    ]
    .into_iter()
    .flatten()
    .collect()
}

pub(super) fn plain(status: &Status, host: &Host, look: Look) -> Vec<Field> {
    let headline =
        if host.autopilot { autopilot_words("Autopilot", host) } else { status.advice.headline.clone() };
    let part = |text: String, drop_order| Field::new(text).in_new_group().minor(drop_order);
    let carried = status.context.map(|context| match status.rent_per_call {
        Some(rent) => format!("{} context at {} a call", text::tokens(context as f64), text::dollars(rent)),
        None => format!("{} context", text::tokens(context as f64)),
    });
    let spent = cost::briefly(status);
    let in_quota = host.quota_per_dollar.zip(status.cost).map(|(rate, cost)| quota::share(cost, rate));
    let clients =
        cost::clients_if_different(status, host.client_cost).map(|cost| format!("client says {cost}"));
    let cache = words::Cache::of(status, host).map(words::Cache::in_words);
    let quota = |window: &str, minutes: u32, told: Option<f64>| {
        let stands = |reading: &&QuotaReading| host.now.is_some_and(|now| reading.stands_at(now));
        let read = status.quota.iter().filter(stands).find(|reading| reading.window_minutes == minutes);
        told.or(read.map(|reading| reading.used_percent))
            .map(|used| format!("{window} quota {}% used", used as u32))
    };
    [
        Some(light(status.lamp, look)),
        Some(Field::new(headline).colored(status.lamp)),
        carried.map(|text| part(text, 1)),
        Some(part(spent, 3)),
        in_quota.map(|text| Field::new(format!("({text})")).minor(5)),
        status.budget.map(|budget| part(format!("budget {}", text::dollars(budget.dollars())), 4)),
        clients.map(|text| part(text, 6)),
        cache.map(|text| part(text, 2)),
        quota("5h", QuotaReading::FIVE_HOURS, host.five_hour_quota).map(|text| part(text, 4)),
        quota("7d", QuotaReading::WEEK, host.seven_day_quota).map(|text| part(text, 5)),
        model_tag(status.model.as_deref()),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Something to mend, or else the alert and the advice.
pub(super) fn second_line(status: Option<&Status>, host: &Host) -> Vec<Field> {
    match (&host.notice, status) {
        (Some(notice), _) => vec![Field::new(notice)],
        (None, None) => Vec::new(),
        (None, Some(_)) if host.autopilot => Vec::new(),
        (None, Some(status)) => {
            let cold = words::cold_cache(status, host);
            let in_quota = if cold.is_some() { quota::resume } else { quota::restart };
            let in_quota = host.quota_per_dollar.and_then(|rate| in_quota(status, rate));
            let advice = cold.or_else(|| words::handoff(status)).map(Field::new);
            let alert = words::alert(status).map(|alert| Field::new(alert).minor(u8::from(advice.is_some())));
            alert.into_iter().chain(advice).chain(in_quota.map(|text| Field::new(text).minor(2))).collect()
        }
    }
}

/// Which session the line is about, where the host says.
pub(super) fn session_name(host: &Host) -> Option<Field> {
    host.session_name.as_ref().map(|name| Field::new(name).in_new_group())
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

fn autopilot_words(name: &str, host: &Host) -> String {
    match host.compacts_near {
        Some(context) => format!("{name} compacts near {}", text::tokens(context as f64)),
        None => format!("{name} on"),
    }
}

fn autopilot_tag(host: &Host) -> Option<Field> {
    host.autopilot.then(|| Field::new(autopilot_words("autopilot", host)).in_new_group().minor(1))
}

fn model_tag(model: Option<&str>) -> Option<Field> {
    model.map(short_name).filter(|name| !name.is_empty()).map(|name| Field::new(name).in_new_group().minor(7))
}
