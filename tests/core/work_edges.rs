//! The work ledger's four edges, and how often each is told.

use carrycost::ledger::work::{self, Store};
use carrycost::present::work::notices;

use crate::support::worker::Worker;
use crate::work_cards::{at, store};

const SILENCE: [&str; 0] = [];

/// Carries the cursor from one sweep to the next.
#[derive(Default)]
pub struct Watcher(Option<String>);

impl Watcher {
    pub fn sweep_store(&mut self, store: &Store, minute: i64) -> Vec<String> {
        let sweep = work::sweep(store, self.0.as_deref(), at(minute)).unwrap();
        self.0 = Some(sweep.cursor);
        sweep.lines.iter().map(|line| line.strip_prefix("work-ledger: ").unwrap().to_owned()).collect()
    }

    fn sweep(&mut self, workers: &[Worker], minute: i64) -> Vec<String> {
        self.sweep_store(&store(workers), minute)
    }

    /// The number of lines in each of three sweeps over the same rows.
    fn thrice(&mut self, workers: &[Worker]) -> [usize; 3] {
        [0; 3].map(|_| self.sweep(workers, 1_000).len())
    }
}

/// Cards of 2 points, each with one turn of 20 minutes that ends on the hour.
fn merged(numbers: std::ops::RangeInclusive<i64>) -> Vec<Worker> {
    numbers.map(|n| Worker::done(&format!("c{n}"), 2, n * 60 - 20, n * 60)).collect()
}

#[test]
fn time_alone_says_nothing() {
    let (mut watcher, workers) = (Watcher::default(), [Worker::rated("t1", 2).turn(0, 30)]);
    assert_eq!(watcher.sweep(&workers, 30), SILENCE);
    let cursor = watcher.0.clone();
    assert_eq!(watcher.sweep(&workers, 1_000_000), SILENCE);
    assert_eq!(watcher.0, cursor);
}

#[test]
fn over_budget_is_told_once_at_3x_and_once_at_6x() {
    let (mut watcher, workers) = (Watcher::default(), [Worker::rated("t1", 2).begin(0)]);
    assert_eq!(watcher.sweep(&workers, 59), SILENCE);
    assert_eq!(
        watcher.sweep(&workers, 70),
        ["over-budget t1 in @primary (rated 2): 70 worker-min = 3.5x budget, crossed 3x \
          (post hoc inherited median 9.9 min/pt); capture complete"]
    );
    assert_eq!(watcher.sweep(&workers, 118), SILENCE);
    assert!(watcher.sweep(&workers, 119)[0].contains("119 worker-min = 6.0x budget, crossed 6x"));
    for minute in [120, 70, 0, 100_000] {
        assert_eq!(watcher.sweep(&workers, minute), SILENCE);
    }
}

#[test]
fn crossing_both_levels_at_once_tells_only_6x() {
    let (mut watcher, workers) = (Watcher::default(), [Worker::rated("t1", 2).begin(0)]);
    let [line] = watcher.sweep(&workers, 200).try_into().unwrap();
    assert!(line.contains("crossed 6x"), "{line}");
    assert_eq!(watcher.sweep(&workers, 70), SILENCE);
}

#[test]
fn exactly_three_budgets_is_over() {
    let workers = [Worker::rated("t1", 10).turn(0, 297)];
    assert_eq!(Watcher::default().thrice(&workers), [1, 0, 0]);
}

#[test]
fn a_card_alarms_only_while_a_worker_is_in_flight() {
    let (mut watcher, retired) = (Watcher::default(), Worker::rated("t1", 2).turn(0, 70).retire(70));
    assert_eq!(watcher.thrice(std::slice::from_ref(&retired)), [0, 0, 0]);
    assert_eq!(watcher.thrice(&[retired.turn(80, 81)]), [1, 0, 0]);
}

#[test]
fn a_merged_card_is_not_running_away_though_its_session_stays_open() {
    let late = Worker::spawned("t1", "rating=2 project=shop").turn(0, 70);
    let is_running_away =
        |worker: &Worker| work::board(&store(std::slice::from_ref(worker)), at(80)).cards[0].is_running_away;
    let merged = late.clone().row(71, "merged");
    assert_eq!([&late, &merged].map(is_running_away), [true, false]);
    assert_eq!(Watcher::default().thrice(&[merged]), [0, 0, 0]);
    assert!(Watcher::default().sweep(&[late], 80)[0].ends_with("capture complete; project shop"));
}

#[test]
fn parallel_sub_cards_alarm_by_their_union_and_as_their_parent() {
    let workers = ["a", "b", "c"].map(|id| Worker::spawned(id, "parent=epic rating=2").begin(0));
    let mut watcher = Watcher::default();
    assert_eq!(watcher.sweep(&workers, 50), SILENCE);
    let [line] = watcher.sweep(&workers, 60).try_into().unwrap();
    assert!(line.starts_with("over-budget epic in @primary (rated 2): 60 worker-min"), "{line}");
}

#[test]
fn unrated_and_unmeasured_cards_never_alarm() {
    let workers = [
        Worker::spawned("unrated", "rating=none").begin(0),
        Worker::spawned("unmeasured", "capture=unsupported rating=1").begin(0),
    ];
    assert_eq!(Watcher::default().thrice(&workers), [0, 0, 0]);
}

#[test]
fn the_line_says_which_median_it_used_and_whether_rows_are_missing() {
    let (mut watcher, mut workers) = (Watcher::default(), merged(1..=13));
    watcher.thrice(&workers);
    workers.push(Worker::rated("t1", 1).turn(0, 35).unrecorded("busy").end(40));
    let [line] = watcher.sweep(&workers, 900).try_into().unwrap();
    assert!(
        line.ends_with("3.5x budget, crossed 3x (post hoc ledger median 10.0 min/pt); capture incomplete")
    );
}

#[test]
fn a_row_that_is_being_written_is_waited_for_one_sweep() {
    let worked = Worker::rated("t1", 2).turn(0, 70);
    let (mut watcher, caught) = (Watcher::default(), [worked.clone().unrecorded("busy")]);
    assert_eq!(watcher.sweep(&caught, 71), SILENCE);
    assert!(watcher.sweep(&[worked.begin(71)], 72)[0].ends_with("capture complete"));
}

#[test]
fn a_lost_row_silences_no_alarm() {
    let open = Worker::rated("t1", 2).begin(0).unrecorded("busy");
    let start_lost = Worker::rated("t1", 2).unrecorded_at(0, "busy");
    for worker in [open.clone(), open.end(70), start_lost] {
        assert_eq!(
            Watcher::default().sweep(&[worker], 70),
            ["over-budget t1 in @primary (rated 2): 70 worker-min = 3.5x budget, crossed 3x \
              (post hoc inherited median 9.9 min/pt); capture incomplete"]
        );
    }
}

#[test]
fn a_stated_budget_alarms_as_a_rating_does() {
    let (mut watcher, workers) = (Watcher::default(), [Worker::spawned("t1", "budget_min=30").begin(0)]);
    assert_eq!(watcher.sweep(&workers, 89), SILENCE);
    assert_eq!(
        watcher.sweep(&workers, 90),
        ["over-budget t1 in @primary (unrated): 90 worker-min = 3.0x budget, crossed 3x \
          (stated budget 30 min); capture complete"]
    );
}

#[test]
fn a_parent_with_an_abandoned_sub_card_comes_to_its_digest() {
    let mut workers = merged(1..=4);
    let part = |id| Worker::spawned(id, "parent=epic rating=2").turn(280, 300).retire(300);
    workers.extend([part("a").row(300, "merged"), part("b")]);
    assert!(Watcher::default().sweep(&workers, 300)[0].starts_with("digest @primary c1..epic "));
}

#[test]
fn every_edge_has_plain_words() {
    let mut workers = merged(1..=5);
    workers.extend((1..=5).map(|n| Worker::done(&format!("d{n}"), 4, 300, 300 + n * 12)));
    workers.push(Worker::spawned("cart", "rating=2 project=shop").turn(0, 70));
    workers.push(Worker::spawned("tiny", "rating=0.02").turn(0, 1));
    workers.push(Worker::spawned("tax", "budget_min=30").begin(200).unrecorded("busy").in_lane("api"));
    let store = Store { failures: vec!["cannot read /srv/api"], ..store(&workers) };
    let first = notices(&store, Some(""), at(400)).unwrap();
    let second = notices(&store, Some(&first.cursor), at(400)).unwrap();
    insta::assert_snapshot!("notices", [first.lines, second.lines].concat().join("\n"));
    let late = notices(&store, None, at(400)).unwrap().lines;
    assert!(late.len() > 3 && !late.concat().contains("Five more"), "{late:?}");
}

#[test]
fn capture_dead_needs_two_sweeps_and_is_told_once_an_episode() {
    let (mut watcher, lagging) = (Watcher::default(), Worker::rated("t1", 90).begin(0).unrecorded("idle"));
    assert_eq!(watcher.sweep(std::slice::from_ref(&lagging), 1), SILENCE);
    assert_eq!(
        watcher.sweep(std::slice::from_ref(&lagging), 2),
        ["capture dead in @primary: 1 tasks, ledger 1 rows behind"]
    );
    let further = lagging.unrecorded("busy");
    assert_eq!(watcher.thrice(std::slice::from_ref(&further)), [0, 0, 0]);
    let recovered = further.end(9);
    assert_eq!(watcher.thrice(std::slice::from_ref(&recovered)), [0, 0, 0]);
    assert_eq!(watcher.thrice(&[recovered.unrecorded("busy")]), [0, 1, 0]);
}

#[test]
fn capture_is_dead_only_when_every_task_in_flight_of_a_lane_lags() {
    let lagging = |id| Worker::rated(id, 90).turn(0, 1).unrecorded("busy");
    let level = Worker::rated("level", 90).turn(0, 1);
    assert_eq!(Watcher::default().thrice(&[lagging("a"), level.clone()]), [0, 0, 0]);
    assert_eq!(Watcher::default().thrice(&[lagging("a"), lagging("b"), level.clone().retire(2)]), [0, 1, 0]);
    assert_eq!(Watcher::default().thrice(&[lagging("a"), level.in_lane("api")]), [0, 1, 0]);
}

#[test]
fn two_lags_with_a_row_between_them_are_no_episode() {
    let (mut watcher, mut worker) = (Watcher::default(), Worker::rated("t1", 90));
    for minute in 0..4 {
        worker = worker.turn(minute, minute + 1);
        assert_eq!(watcher.sweep(&[worker.clone().unrecorded("busy")], minute + 1), SILENCE);
    }
}

#[test]
fn an_episode_outlasts_its_workers_and_tasks_that_come_and_go_unseen() {
    let (mut watcher, stuck) = (Watcher::default(), Worker::rated("t1", 90).turn(0, 1).unrecorded("busy"));
    assert_eq!(watcher.thrice(std::slice::from_ref(&stuck)), [0, 1, 0]);
    let brief = Worker::done("t2", 90, 2, 3);
    assert_eq!(watcher.thrice(&[stuck.clone(), brief.clone()]), [0, 0, 0]);
    assert_eq!(watcher.thrice(&[stuck.clone().gone(), brief.clone()]), [0, 0, 0]);
    assert_eq!(watcher.thrice(&[stuck.gone().unrecorded("busy"), brief]), [0, 0, 0]);
}

#[test]
fn merges_are_silent_until_the_fifth_rated_one() {
    let (mut watcher, mut workers) = (Watcher::default(), Vec::new());
    workers.push(Worker::spawned("unrated", "rating=none").turn(40, 50).row(70, "merged"));
    workers.push(Worker::done("elsewhere", 2, 0, 10).in_lane("api"));
    for worker in merged(1..=4) {
        workers.push(worker);
        assert_eq!(watcher.sweep(&workers, 300), SILENCE);
    }
    workers.push(Worker::rated("c5", 2).turn(280, 300).end(300).row(300, "merged"));
    assert_eq!(
        watcher.sweep(&workers, 300),
        [
            "digest @primary c1..c5 (5 rated cards): pace 6.00 pts/active-h; active share 0.33; mean rating 2.00; \
          points/wall-h 2.00. Excluded from pace: 1 unrated, 1 incomplete, 0 unmeasured"
        ]
    );
    assert_eq!(watcher.thrice(&workers), [0, 0, 0]);
}

#[test]
fn each_lane_has_at_most_one_digest_a_sweep() {
    let mut workers = merged(1..=14);
    workers.extend(merged(1..=5).into_iter().map(|worker| worker.in_lane("api")));
    assert_eq!(Watcher::default().thrice(&workers), [2, 1, 0]);
}

#[test]
fn a_digest_starts_where_the_last_one_ended_and_compares_with_it() {
    let (mut watcher, mut workers) = (Watcher::default(), merged(1..=5));
    assert_eq!(watcher.thrice(&workers), [1, 0, 0]);
    // As when the lane cannot be read for a while.
    assert_eq!(watcher.sweep(&[], 400), SILENCE);
    workers.extend((1..=5).map(|n| Worker::done(&format!("d{n}"), 4, 300, 300 + n * 12)));
    assert_eq!(
        watcher.sweep(&workers, 400),
        [
            "digest @primary d1..d5 (5 rated cards): pace 6.67 pts/active-h (was 6.00); active share 1.00 (was 0.33); \
          mean rating 4.00 (was 2.00); points/wall-h 20.00 (was 2.00). \
          Excluded from pace: 0 unrated, 0 incomplete, 0 unmeasured"
        ]
    );
    let digests = work::board(&store(&workers), at(400)).digests;
    let windows: Vec<_> = digests.iter().map(|digest| (digest.from, digest.to)).collect();
    assert_eq!(windows, [(at(0), at(300)), (at(300), at(360))]);
}

#[test]
fn a_digest_of_unmeasured_cards_has_an_unknown_pace() {
    let unseen =
        |n: i64| Worker::spawned(&format!("c{n}"), "capture=unsupported rating=2").row(n * 12, "merged");
    assert_eq!(
        Watcher::default().sweep(&[1, 2, 3, 4, 5].map(unseen), 60),
        ["digest @primary c1..c5 (5 rated cards): pace unknown; active share unknown; mean rating 2.00; \
          points/wall-h 10.00. Excluded from pace: 0 unrated, 0 incomplete, 5 unmeasured"]
    );
}

#[test]
fn a_failure_is_told_once_for_as_long_as_it_lasts() {
    let mut watcher = Watcher::default();
    let mut failing = |failures: &[&str]| {
        watcher.sweep_store(&Store { failures: failures.to_vec(), ..Store::default() }, 0)
    };
    assert_eq!(failing(&["no disk", "no disk"]), ["check error: no disk"]);
    assert_eq!(failing(&["no disk", "two\nlines "]), ["check error: two?lines"]);
    assert_eq!(failing(&["two\nlines ", "no disk"]), SILENCE);
    assert_eq!(failing(&[]), SILENCE);
    assert_eq!(failing(&["no disk"]), ["check error: no disk"]);
}

#[test]
fn a_cursor_survives_an_editor_and_another_version_is_refused() {
    let (mut watcher, workers) = (Watcher::default(), [Worker::rated("t1", 2).begin(0)]);
    assert_eq!(watcher.sweep(&workers, 70).len(), 1);
    watcher.0 = watcher.0.map(|cursor| format!("\u{feff}{}", cursor.replace('\n', "\r\n\r\n")));
    assert_eq!(watcher.sweep(&workers, 70), SILENCE);
    let refusal = work::sweep(&store(&workers), Some("work-ledger-cursor v2\n"), 0).unwrap_err();
    assert!(refusal.to_string().contains("newer carrycost"));
}
