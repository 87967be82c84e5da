//! `carrycost history`.

use super::output::{self, local_time};
use super::scan::Target;
use crate::geometry::Lamp;
use crate::native::follow::Extent;
use crate::report::{AlertKind, CallPoint, History, SegmentCause};
use crate::text::{dollars, dollars_or_unknown, duration, percent, tokens};
use crate::{Result, Settings};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// List every call, not only those where something happened
    #[arg(long)]
    all: bool,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let history = arguments.target.read(settings, Extent::Everything)?.history();
    output::show(&history, arguments.target.json, |history| describe(history, arguments.all))
}

fn describe(history: &History, all: bool) -> String {
    let count = history.calls.len();
    if count == 0 {
        return "The session has no main-thread call yet.".to_owned();
    }
    let rows = history.calls.iter().enumerate().filter_map(|(index, call)| {
        let events = events(history, index, call);
        let lamp_changed = index > 0 && history.calls[index - 1].lamp != call.lamp;
        let premium = call.bp.filter(|_| call.lamp != Lamp::White).map(|bp| format!("+{}%", percent(bp)));
        (all || count <= 40 || lamp_changed || !events.is_empty() || index + 1 == count).then(|| {
            [
                (index + 1).to_string(),
                local_time(call.at),
                tokens(call.context as f64),
                call.lamp.name().to_owned(),
                premium.unwrap_or_default(),
                dollars_or_unknown(call.cost),
                dollars_or_unknown(call.total_cost),
                events.join("; "),
            ]
        })
    });
    let rows: Vec<_> = rows.collect();
    let left_out = if rows.len() < count {
        format!("{} of {count} calls shown; --all lists each. ", rows.len())
    } else {
        String::new()
    };
    let table = output::table(
        [">Call", ">Time", ">Context", "Lamp", ">Premium", ">Cost", ">So far", "What happened"],
        rows,
    );
    format!("{table}\n\n{left_out}Money is recorded, at list price.")
}

fn events(history: &History, index: usize, call: &CallPoint) -> Vec<String> {
    let opened = history.segments.iter().find(|span| span.first_call == index).map(|span| match span.cause {
        SegmentCause::Start => "start",
        SegmentCause::Compaction => "compacted",
        SegmentCause::NewRoot => "began again",
        SegmentCause::ContextFell => "context fell",
    });
    let previous = index.checked_sub(1).map(|previous| &history.calls[previous]);
    let switched =
        previous.filter(|previous| previous.model != call.model).map(|_| format!("now {}", call.model));
    let missed = call.miss.as_ref().map(|miss| {
        let idle = call.idle_seconds.map_or(String::new(), |idle| format!(" after {}", duration(idle)));
        let cost = miss.cost.map_or(String::new(), |cost| format!(", {} extra", dollars(cost)));
        let reason =
            miss.reason.as_ref().map_or(String::new(), |reason| format!(" ({})", reason.replace('_', " ")));
        format!("cache miss{idle}{cost}{reason}")
    });
    // Reminders recur every few calls late in a session, and would bury the rest.
    let gate = (call.alert == Some(AlertKind::Gate)).then(|| "first alert".to_owned());
    [opened.map(str::to_owned), switched, missed, gate].into_iter().flatten().collect()
}
