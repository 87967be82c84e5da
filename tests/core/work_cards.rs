//! The work ledger's cards: their minutes, what is left out, and the median.

use carrycost::ledger::work::WorkExclusionKind::{self, Incomplete, Unmeasured, Unrated};
use carrycost::ledger::work::{
    self, EventFile, LiveRecord, Store, WorkBoard, WorkCard, WorkExcluded, WorkMedianSource, WorkStage,
};

use crate::support::worker::{START, Worker};

pub fn at(minute: i64) -> i64 {
    (START + minute * 60) * 1_000
}

pub fn store(workers: &[Worker]) -> Store<'_> {
    let files = workers.iter().map(|worker| EventFile { lane: worker.lane, text: &worker.rows });
    let live = workers.iter().filter_map(|Worker { lane, id, live, .. }| {
        let (generation, state) = live.as_ref()?;
        Some(LiveRecord { lane, id, generation: Some(generation), state: Some(state) })
    });
    Store { files: files.collect(), live: Some(live.collect()), failures: Vec::new() }
}

fn board(workers: &[Worker]) -> WorkBoard {
    work::board(&store(workers), at(1_000))
}

/// The only card, at minute 1,000.
#[track_caller]
fn card(workers: &[Worker]) -> WorkCard {
    let [card] = board(workers).cards.try_into().unwrap();
    card
}

#[track_caller]
fn measured(worker: Worker) -> (Option<f64>, Vec<WorkExclusionKind>) {
    let card = card(&[worker]);
    (card.minutes, card.exclusions.iter().map(|exclusion| exclusion.kind).collect())
}

fn task() -> Worker {
    Worker::rated("t1", 2)
}

#[test]
fn only_turns_count_and_the_budget_is_rating_times_median() {
    let card = card(&[task().turn(0, 10).turn(500, 520)]);
    assert_eq!((card.minutes, card.budget_minutes), (Some(30.0), Some(19.8)));
    assert_eq!((card.of_budget, card.over_budget, card.in_flight), (Some(30.0 / 19.8), 0, true));
    assert_eq!((card.started_at, card.last_at), (Some(at(0)), Some(at(520))));
}

#[test]
fn a_card_goes_from_working_to_merged() {
    let working = task().begin(0);
    let idle = working.clone().end(5);
    let ready = idle.clone().row(6, "pr-ready pr=1");
    let merged = ready.clone().row(7, "merged pr=1").row(9, "merged pr=1");
    assert_eq!(card(std::slice::from_ref(&merged)).merged_at, Some(at(7)));
    assert_eq!(
        [working, idle, ready, merged].map(|worker| card(&[worker]).stage),
        [WorkStage::Working, WorkStage::Idle, WorkStage::Ready, WorkStage::Merged]
    );
}

#[test]
fn sub_cards_fold_into_their_parent_by_union() {
    let card = card(&[
        Worker::rated("epic", 5).turn(0, 10),
        Worker::spawned("a", "parent=epic rating=1").turn(5, 30),
        Worker::spawned("b", "parent=a").turn(20, 25).turn(40, 50),
    ]);
    assert_eq!((&*card.id, card.rating, card.minutes, card.tasks.len()), ("epic", Some(5.0), Some(40.0), 3));
}

#[test]
fn a_card_with_no_rating_takes_its_first_sub_cards() {
    let mut later = Worker::spawned("a", "parent=epic rating=8").turn(0, 5);
    later.rows = later.rows.replacen(&START.to_string(), &(START + 1).to_string(), 1);
    let card = card(&[later, Worker::spawned("b", "parent=epic rating=3").turn(0, 5)]);
    assert_eq!((&*card.id, card.rating), ("epic", Some(3.0)));
}

#[test]
fn a_card_that_is_only_a_name_merges_with_its_last_sub_card() {
    let sub_card = |id| Worker::spawned(id, "parent=epic rating=1").turn(0, 5);
    let first = sub_card("a").row(6, "merged");
    assert_eq!(card(&[first.clone(), sub_card("b")]).merged_at, None);
    assert_eq!(card(&[first, sub_card("b").row(9, "merged")]).merged_at, Some(at(9)));
}

#[test]
fn a_sub_card_that_ended_without_a_pull_request_holds_up_no_parent() {
    let part = |id, parent| Worker::spawned(id, &format!("parent={parent} rating=1"));
    let merged_at = |others: &[Worker]| {
        card(&[&[part("a", "epic").turn(0, 5).row(6, "merged")], others].concat()).merged_at
    };
    let retired = part("b", "epic").turn(0, 5).retire(8);
    for others in [
        vec![retired.clone()],
        vec![part("b", "epic").begin(0).gone()],
        vec![Worker::spawned("b", "parent=epic capture=unsupported")],
        vec![part("b", "epic"), part("c", "b").turn(0, 5).retire(5)],
        vec![Worker::rated("epic", 3).turn(0, 5).retire(5)],
    ] {
        assert_eq!(merged_at(&others), Some(at(6)), "{others:?}");
    }
    let branch = Worker::rated("epic", 1).row(0, "branch name=epic");
    for others in [
        vec![retired.clone().row(8, "pr-ready")],
        vec![retired.clone(), part("c", "b").begin(0)],
        vec![part("b", "epic")],
        vec![branch],
    ] {
        assert_eq!(merged_at(&others), None, "{others:?}");
    }
    assert_eq!(card(&[retired]).merged_at, None);
}

#[test]
fn the_first_spawn_row_freezes_rating_and_parent() {
    let card = card(&[task().turn(0, 5).retire(5).row(6, "spawn parent=other rating=9").turn(6, 9)]);
    assert_eq!((&*card.id, card.rating, card.minutes), ("t1", Some(2.0), Some(8.0)));
    assert_eq!(card.exclusions, []);
    let late = Worker::spawned("t1", "rating=none").row(1, "spawn rating=9").turn(1, 2);
    assert_eq!(measured(late), (Some(1.0), vec![Unrated]));
}

#[test]
fn tasks_that_are_each_others_parents_make_one_card() {
    let pair = [Worker::spawned("b", "parent=a").turn(0, 5), Worker::spawned("a", "parent=b").turn(5, 9)];
    assert_eq!((&*card(&pair).id, card(&pair).minutes), ("a", Some(9.0)));
    assert_eq!(card(&[Worker::spawned("a", "parent=a").turn(0, 5)]).minutes, Some(5.0));
}

#[test]
fn one_id_in_two_lanes_is_two_cards() {
    let cards = board(&[task().turn(0, 5), task().turn(0, 9).in_lane("api")]).cards;
    let minutes: Vec<_> = cards.iter().map(|card| (&*card.lane, card.minutes)).collect();
    assert_eq!(minutes, [("api", Some(9.0)), ("@primary", Some(5.0))]);
}

#[test]
fn an_open_turn_counts_up_to_now_only_while_its_incarnation_is_live() {
    let open = || task().turn(0, 10).begin(900);
    assert_eq!(measured(open()), (Some(110.0), vec![]));
    assert_eq!(measured(open().gone()), (Some(10.0), vec![Incomplete]));
    assert_eq!(measured(open().gone().turn(950, 955)), (Some(15.0), vec![Incomplete]));
    assert_eq!(measured(open().retire(920)), (Some(30.0), vec![]));

    let workers = [open()];
    let unknown = &work::board(&Store { live: None, ..store(&workers) }, at(1_000)).cards[0];
    assert_eq!((unknown.minutes, unknown.exclusions[0].kind), (Some(10.0), Incomplete));
}

#[test]
fn a_seq_gap_and_a_live_record_ahead_make_a_card_incomplete() {
    let gap = task().turn(0, 10).begin(20).unrecorded("idle").turn(500, 505);
    assert_eq!(measured(gap), (Some(15.0), vec![Incomplete]));
    assert_eq!(measured(task().unrecorded("busy")), (None, vec![Incomplete]));
}

#[test]
fn a_lost_row_hides_no_time_that_is_known() {
    let incomplete = |minutes| (Some(minutes), vec![Incomplete]);
    assert_eq!(measured(task().begin(930).unrecorded("busy")), incomplete(70.0));
    assert_eq!(measured(task().begin(930).unrecorded("idle")), incomplete(70.0));
    assert_eq!(measured(task().begin(0).unrecorded("busy").end(70)), incomplete(70.0));
    assert_eq!(measured(task().turn(0, 10).unrecorded_at(930, "busy")), incomplete(80.0));
}

#[test]
fn a_lost_stop_does_not_turn_a_night_into_work() {
    let stopped = || task().turn(0, 10).begin(20).unrecorded_at(25, "idle");
    assert_eq!(measured(stopped()), (Some(15.0), vec![Incomplete]));
    assert_eq!(card(&[stopped()]).stage, WorkStage::Idle);
    assert_eq!(measured(stopped().retire(900)), (Some(10.0), vec![Incomplete]));
    assert_eq!(measured(stopped().event(900, "idle", "session-end")), (Some(10.0), vec![Incomplete]));
}

#[test]
fn a_worker_that_fell_silent_is_incomplete_unless_it_went_on() {
    let silent = || task().begin(0).event(5, "idle", "silent");
    assert_eq!(measured(silent()), (Some(5.0), vec![Incomplete]));
    assert!(!card(&[silent()]).in_flight);
    assert_eq!(measured(silent().turn(50, 51)), (Some(6.0), vec![Incomplete]));
    assert_eq!(measured(silent().event(5, "busy", "continued").end(40)), (Some(40.0), vec![]));
}

#[test]
fn a_stated_budget_needs_no_rating_and_comes_before_one() {
    let budget = |workers: &[Worker]| card(workers).budget_minutes;
    assert_eq!(budget(&[Worker::spawned("t1", "rating=none budget_min=30")]), Some(30.0));
    assert_eq!(budget(&[Worker::spawned("t1", "rating=2 budget_min=30")]), Some(30.0));
    assert_eq!(budget(&[task().row(1, "spawn budget_min=30")]), Some(19.8));
    let part = || Worker::spawned("part", "parent=t1 budget_min=5");
    assert_eq!([budget(&[part()]), budget(&[part(), task()])], [Some(5.0), Some(19.8)]);
}

#[test]
fn only_a_stop_with_no_turn_open_is_a_flaw() {
    let after_a_turn = |event| measured(task().turn(0, 10).event(11, "idle", event));
    for event in ["stop", "stop-failure", "after-agent"] {
        assert_eq!(after_a_turn(event), (Some(10.0), vec![Incomplete]), "{event}");
    }
    assert_eq!(after_a_turn("session-end"), (Some(10.0), vec![]));
}

#[test]
fn the_three_exclusions_are_counted_and_never_read_as_zero() {
    let workers = [
        Worker::spawned("unrated", "rating=none").turn(0, 10),
        Worker::spawned("unseen", "capture=unsupported rating=2").row(9, "merged"),
        Worker::spawned("half", "rating=2").turn(0, 10),
        Worker::spawned("half-unseen", "parent=half capture=unsupported"),
        Worker::rated("lost", 2).end(10),
    ];
    let board = board(&workers);
    assert_eq!(board.excluded, WorkExcluded { unrated: 1, incomplete: 1, unmeasured: 2 });
    for card in &board.cards {
        let is_unrated = card.id == "unrated";
        assert_eq!((card.minutes.is_some(), card.budget_minutes.is_none()), (is_unrated, is_unrated));
        assert_eq!(card.of_budget, None);
    }
    assert_eq!(measured(task()), (None, vec![Unmeasured]));
    for rating in ["0", "-1", "NaN", "inf", "-", "three"] {
        let worker = Worker::spawned("t1", &format!("rating={rating}")).turn(0, 1);
        assert_eq!(measured(worker).1, [Unrated], "{rating}");
    }
}

#[test]
fn the_median_is_inherited_until_thirteen_cards_qualify() {
    let mut workers: Vec<Worker> = (1..=12).map(|n| Worker::done(&format!("c{n}"), 2, 0, n * n)).collect();
    workers.extend([
        Worker::rated("unmerged", 1).turn(0, 900),
        Worker::spawned("unrated", "rating=none").turn(0, 900).row(900, "merged"),
        Worker::rated("incomplete", 1).turn(0, 900).end(901).row(902, "merged"),
        Worker::spawned("unmeasured", "capture=unsupported rating=1").row(900, "merged"),
    ]);
    let median = |workers: &[Worker]| {
        let median = board(workers).median;
        (median.minutes_per_point, median.source, median.cards)
    };
    assert_eq!(median(&workers), (9.9, WorkMedianSource::Inherited, 12));
    workers.push(Worker::done("c13", 2, 0, 169).in_lane("api"));
    assert_eq!(median(&workers), (24.5, WorkMedianSource::Ledger, 13));
    workers.push(Worker::done("c14", 2, 0, 196));
    assert_eq!(median(&workers), (28.25, WorkMedianSource::Ledger, 14));
}

#[test]
fn a_clock_that_steps_back_gives_no_negative_time() {
    assert_eq!(measured(task().turn(0, 10).turn(50, 40)), (Some(10.0), vec![]));
    assert_eq!(measured(task().turn(20, 30).turn(15, 25)), (Some(15.0), vec![]));
    assert_eq!(measured(task().turn(0, 10).begin(2_000)), (Some(10.0), vec![]));

    let merged_before_spawned = [1, 2, 3, 4, 5].map(|n| Worker::rated(&format!("c{n}"), 1).row(-n, "merged"));
    let digest = &board(&merged_before_spawned).digests[0];
    assert!(digest.from <= digest.to && digest.points_per_wall_hour > Some(0.0), "{digest:?}");
}

#[test]
fn unknown_kinds_and_fields_change_nothing() {
    let plain = task().turn(0, 10);
    let mut newer = plain.clone().row(500, "review gen=g1 seq=9 state=busy");
    newer.rows = newer.rows.replace(" row=", " mood=calm flag row=");
    assert_eq!(board(&[newer]), board(&[plain]));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved_or_repeated() {
    let clean = Worker::done("t1", 2, 0, 10);
    let rows = &clean.rows;
    for text in
        [format!("\u{feff}{rows}"), rows.replace('\n', " \r\n\r\n"), rows.replace(' ', "\t"), rows.repeat(2)]
    {
        let mut saved = clean.clone();
        saved.rows = text;
        assert_eq!(board(&[saved]), board(std::slice::from_ref(&clean)));
    }
}

#[test]
fn a_line_that_is_no_row_is_counted_and_a_partial_one_waits() {
    let mut worker = task().turn(0, 10);
    for line in [
        "v2 ts=1 id=t2 row=spawn\n",
        "v1 ts=soon id=t2 row=spawn\n",
        "v1 ts=99999999999999999999 id=t2 row=spawn\n",
        "v1 ts=1 id=\x1b[2J row=spawn\n",
        "v1 ts=1 id=t2 row=spawn rat v1 ts=2 id=t2 row=merged\n",
        "v1 ts=1 id=t1 row=merged",
    ] {
        worker.rows += line;
    }
    let board = board(&[worker]);
    assert_eq!((board.skipped_lines, board.cards), (6, vec![card(&[task().turn(0, 10)])]));
}

#[test]
fn a_turn_row_cut_before_its_seq_is_skipped_and_leaves_the_card_incomplete() {
    let worker = Worker::rated("t1", 2).begin(0).unrecorded("busy").row(5, "turn gen=g1").retire(30);
    let board = board(&[worker]);
    assert_eq!((board.skipped_lines, board.excluded.incomplete), (1, 1));
}
