//! The one signal: colour, words and notices follow the verdict.

use std::collections::BTreeSet;

use carrycost::Session;
use carrycost::policy::Verdict;
use carrycost::policy::geometry::Lamp;
use carrycost::present::autopilot_line::AutopilotPlan;
use carrycost::present::statusline::signal::{self, Stage};
use carrycost::present::statusline::{LiveFacts, Look, render};
use carrycost::report::Status;
use carrycost::settings::Style;

use crate::advice::growing;
use crate::fixtures::{case_text, read};
use crate::support::corpus;

fn plain(status: &Status, live: &LiveFacts) -> String {
    render(Some(status), live, Look { style: Style::Plain, ..Look::default() })
}

fn once_cold() -> LiveFacts {
    let mut live = LiveFacts::default();
    (live.now, live.cache_expires_at) = (Some(9), Some(0));
    live
}

#[test]
fn the_loss_is_what_the_restart_that_was_first_advised_would_have_saved() {
    let mut script = growing(0);
    while read(script.call(1_500).text()).status().advice.signal.notice.is_none() {}
    let turned = read(script.text()).status().advice;
    let missed = turned.best_restart().unwrap();
    let (price, saving) = (missed.one_off_cost.unwrap(), missed.saving_per_call.unwrap());
    assert_eq!((turned.signal.lamp, turned.signal.notice), (Lamp::Amber, Some(0)));
    let (mut told, mut reminders) = (price, 0);
    for calls in 1..=200 {
        let advice = read(script.call(1_500).text()).status().advice;
        let loss = calls as f64 * saving - price;
        if loss >= 2.0 * told {
            (told, reminders) = (loss, reminders + 1);
        }
        assert!((advice.overstay.unwrap().loss.unwrap() - loss).abs() < 1e-6);
        let lamp = if reminders > 0 { Lamp::Red } else { Lamp::Amber };
        assert_eq!((advice.signal.lamp, advice.signal.notice), (lamp, Some(reminders)));
    }
    assert_eq!(reminders, 3);
    let after = read(script.compact().call(30_000).text()).status().advice;
    assert_eq!((after.signal.lamp, after.signal.notice, after.overstay), (Lamp::Green, None, None));
}

#[test]
fn with_a_cold_cache_each_choice_has_the_cold_write_in_it() {
    let status = read(case_text("steady-red")).status();
    // Writing 166,500 tokens costs $1.040625, and comes before whatever asks the model.
    for (option, expected) in status.advice.options.iter().zip([1.040625, 1.443375, 1.393375]) {
        assert!((option.cost_when_cold.unwrap() - expected).abs() < 1e-9, "{option:?}");
    }
    let signal = signal::now(Some(&status), &once_cold());
    assert_eq!((&*signal.headline, signal.notice), ("Start afresh", None));
    assert!(signal.reason.ends_with("costs about $1.39.") && !signal.reason.contains("$0.35"), "{signal:?}");
    assert!(plain(&status, &once_cold()).ends_with("then /clear. About $0.47, against $1.04 to resume."));
}

#[test]
fn the_autopilot_asks_for_no_restart_and_gives_the_sum_of_a_cold_cache() {
    let status = read(case_text("steady-red")).status();
    let [warm, cold] = [LiveFacts::default(), once_cold()]
        .map(|live| LiveFacts { autopilot: Some(AutopilotPlan::AtSize(200_000)), ..live });
    let (line, cold_line) = (plain(&status, &warm), plain(&status, &cold));
    assert!(line.starts_with("🟢 Autopilot compacts at 200k ·") && line.lines().count() == 1, "{line}");
    assert!(
        cold_line.starts_with("🟡") && cold_line.ends_with("writes it again, for about $1.04."),
        "{cold_line}"
    );
    assert_eq!([signal::notice(&status, &warm), signal::notice(&status, &cold)], [None, None]);
}

#[test]
fn a_handoff_under_way_asks_for_no_restart() {
    let status = read(case_text("steady-red")).status();
    for mut live in [LiveFacts::default(), once_cold()] {
        for (stage, opening) in
            [(Stage::Writing, "⚪ Saving a handoff ·"), (Stage::Saved, "🟡 Saved. Run /clear ·")]
        {
            live.handoff = Some(stage);
            let line = plain(&status, &live);
            assert!(line.starts_with(opening) && line.lines().count() == 1, "{line}");
            assert_eq!(signal::notice(&status, &live), None);
        }
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "CARRYCOST_CORPUS is not set")]
fn on_the_corpus_the_lamp_agrees_with_the_headline_and_notices_are_few_and_on_time() {
    let folders = ["claude", "codex", "pi"].map(|agent| std::fs::read_dir(corpus().join(agent)).unwrap());
    let files = folders.into_iter().flatten().map(|file| file.unwrap().path());
    let mut counts = Vec::new();
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "jsonl")) {
        let (mut session, mut told) =
            (Session::new(Default::default()).wanting(carrycost::Extent::TOTALS), BTreeSet::new());
        for row in std::fs::read(&file).unwrap().split_inclusive(|&byte| byte == b'\n') {
            session.push(row);
            if memchr::memmem::find(row, b"usage\"").is_none() {
                continue;
            }
            let status = session.status();
            for live in [LiveFacts::default(), once_cold()] {
                let signal = signal::now(Some(&status), &live);
                let expected: &[Lamp] = match &*signal.headline {
                    "Not enough data" => &[Lamp::White],
                    "Keep going" => &[Lamp::Green],
                    _ => &[Lamp::Amber, Lamp::Red],
                };
                assert!(expected.contains(&signal.lamp), "{file:?}: {signal:?}");
                assert_eq!(signal::step(&status, &live).is_some(), signal.lamp >= Lamp::Amber, "{file:?}");
            }
            let notice = status.advice.signal.notice;
            assert_eq!(notice.is_some(), status.advice.verdict == Verdict::HandOff, "{file:?}");
            told.extend(notice.map(|number| (status.segment, number)));
        }
        assert!(told.iter().all(|&(segment, _)| told.contains(&(segment, 0))), "{file:?} was told late");
        let (calls, most) = (session.status().main.spend.calls, told.iter().map(|told| told.1 + 1).max());
        assert!(
            most <= Some(6) && told.len() as u64 <= 1 + calls / 25,
            "{file:?}: {told:?} in {calls} calls"
        );
        counts.push((told.len(), calls));
    }
    counts.sort();
    assert!(counts.iter().filter(|(notices, _)| *notices > 1).count() > 5, "{counts:?}");
    println!("notices and calls in each session: {counts:?}");
}
