//! `carrycost history`.

use super::account::Drawing;
use super::output::{self, local_time};
use super::scan::Target;
use crate::base::text::{self, counted, dollars, dollars_or_unknown, duration, percent, tokens};
use crate::native::follow::Extent;
use crate::policy::geometry::Lamp;
use crate::present::{gaps, reading};
use crate::record::SegmentCause;
use crate::report::{CallPoint, History};
use crate::{Result, Settings};

const RESULTS_SHOWN: usize = 5;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// List every call, not only those where something happened
    #[arg(long)]
    all: bool,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let history = arguments.target.read(settings, Extent::HISTORY)?.into_report().history;
    let rows = if arguments.all { usize::MAX } else { RESULTS_SHOWN };
    let drawing = Drawing { ascii: settings.statusline.ascii, rows, names_sessions: false };
    output::show(&history, arguments.target.json, |history| {
        let words = describe(history, arguments.all, drawing);
        match gaps::in_words(history.gaps) {
            Some(gaps) => format!("{words}\n{gaps}"),
            None => words,
        }
    })
}

fn describe(history: &History, all: bool, drawing: Drawing) -> String {
    let count = history.calls.len();
    if count == 0 {
        return "The session has no main-thread call whose context is recorded.".to_owned();
    }
    let overpaying = |call: &CallPoint| call.bp.filter(|_| matches!(call.lamp, Lamp::Amber | Lamp::Red));
    let rows = history.calls.iter().enumerate().filter_map(|(index, call)| {
        let events = events(history, index, call);
        let lamp_changed = index > 0 && history.calls[index - 1].lamp != call.lamp;
        (all || count <= 40 || lamp_changed || !events.is_empty() || index + 1 == count).then(|| {
            [
                text::count(index as u64 + 1),
                local_time(call.at),
                tokens(call.context as f64),
                overpaying(call).map_or("-".to_owned(), |share| format!("{}%", percent(share))),
                dollars_or_unknown(call.cost),
                dollars_or_unknown(call.total_cost),
                events.join("; "),
            ]
        })
    });
    let rows: Vec<_> = rows.collect();
    let left_out = if rows.len() < count {
        format!(
            "{} of {} shown; --all lists each. ",
            text::count(rows.len() as u64),
            counted(count as u64, "call")
        )
    } else {
        String::new()
    };
    let table = output::table(
        [">Call", ">Time", ">Context", ">Overpaying", ">Cost", ">So far", "What happened"],
        rows,
    );
    let mut sections = vec![format!("{table}\n{}", reading::OVERPAYING)];
    sections.extend((history.segments.len() > 1).then(|| segments(history)));
    if let Some(account) = &history.account {
        sections.extend(drawing.opened(account, |name| name == "misses"));
        sections.extend(drawing.results(account));
    }
    format!(
        "{}\n\n{left_out}Money is recorded, at list price unless you set others. A result's size and its rent, the cost of re-reading it, are estimates.",
        sections.join("\n\n")
    )
}

fn segments(history: &History) -> String {
    let compactions = history.account.iter().flat_map(|account| &account.compactions);
    let rows = history.segments.iter().map(|span| {
        let compaction = compactions.clone().find(|compaction| compaction.segment == span.segment);
        [
            format!("{}-{}", span.first_call + 1, span.first_call + span.calls),
            tokens(span.floor as f64),
            tokens(span.peak as f64),
            dollars_or_unknown(span.cost),
            dollars_or_unknown(span.rent),
            opening(span.cause).to_owned()
                + &compaction.map(|compaction| format!(" {}", compaction.words)).unwrap_or_default(),
        ]
    });
    let table =
        output::table([">Calls", ">Start size", ">Peak size", ">Cost", ">Re-reading", "How it began"], rows);
    format!("{}\n{table}", output::bold("Between restarts"))
}

fn opening(cause: SegmentCause) -> &'static str {
    match cause {
        SegmentCause::Start => "start",
        SegmentCause::Compaction => "compacted",
        SegmentCause::Log => "logged",
        SegmentCause::NewRoot => "began again",
        SegmentCause::ContextFell => "context fell",
    }
}

fn events(history: &History, index: usize, call: &CallPoint) -> Vec<String> {
    let opened =
        history.segments.iter().find(|span| span.first_call == index).map(|span| opening(span.cause));
    let previous = index.checked_sub(1).map(|previous| &history.calls[previous]);
    let switched =
        previous.filter(|previous| previous.model != call.model).map(|_| format!("now {}", call.model));
    let missed = call.miss.as_ref().filter(|_| !call.is_inherited).map(|miss| {
        let idle = call.idle_seconds.map_or(String::new(), |idle| format!(" after {}", duration(idle)));
        let cost = miss.cost.map_or(String::new(), |cost| format!(", {} extra", dollars(cost)));
        let (initial, why) = miss.why.split_at(miss.why.len().min(1));
        format!("cache miss{idle}{cost}: {}{why}", initial.to_lowercase())
    });
    let forked = (previous.is_some_and(|previous| previous.is_inherited) && !call.is_inherited)
        .then(|| "the fork's first own call; its parent paid for those before".to_owned());
    [opened.map(str::to_owned), forked, switched, missed].into_iter().flatten().collect()
}
