//! The progress record's rules for workers: waiting, interrupting, and the order of their work.

use carrycost::ledger::progress::{NextAction, Readiness};
use serde_json::json;

use crate::progress::Task;

#[test]
fn quiet_gets_one_checkpoint_request_then_inspections_and_never_an_interrupt() {
    let mut task = Task::running();
    assert_eq!((task.due(), task.0.next_steps()[0].wait_seconds), (vec![NextAction::Wait], Some(60)));
    let step = task.all(&["worker build quiet"]).0.next_steps().remove(0);
    assert_eq!(
        (step.action, &*step.worker, step.wait_seconds),
        (NextAction::RequestCheckpoint, "agent-77", Some(60))
    );
    for _ in 0..30 {
        assert_eq!(task.all(&["worker build quiet"]).due(), [NextAction::Inspect]);
        assert_eq!(task.all(&["worker build running"]).due(), [NextAction::Wait]);
        assert_eq!(task.update(), None);
    }
    task.refuses("worker build stopped", json!({}), "still running");
    task.refuses("worker build running", json!({"worker": "agent-78"}), "still running");
    task.refuses("delegation build", json!({"contract": "c", "worker": "agent-78"}), "still running");
    assert_eq!(
        task.all(&["worker build checkpoint", "worker build quiet"]).due(),
        [NextAction::RequestCheckpoint]
    );
}

#[test]
fn evidence_allows_an_interrupt_and_the_user_hears_nothing_of_it() {
    for status in ["failed", "unavailable", "idle", "no-progress", "cancelled"] {
        let mut task = Task::running();
        assert_eq!(task.all(&[&format!("worker build {status}")]).due(), [NextAction::Interrupt]);
        assert_eq!(task.update(), None);
        task.with("delegation build", json!({"contract": "c", "worker": "agent-78"}));
        assert_eq!((task.due(), task.update()), (vec![NextAction::Wait], None));
    }
}

#[test]
fn downstream_work_waits_for_its_reports_and_the_plan() {
    let mut task = Task::running();
    let downstream = || json!({"contract": "c", "after": "build, plan"});
    task.refuses("delegation ship", downstream(), "a done report from build");
    task.refuses("delegation ship planned", json!({"contract": "c", "after": "nobody"}), "not an earlier");
    assert_eq!(task.with("delegation ship planned", downstream()).due(), [NextAction::Wait]);
    task.refuses("delegation build", json!({"contract": "c", "after": "ship"}), "not an earlier");
    task.refuses("delegation ship", json!({"contract": "c"}), "a done report from build");
    task.refuses("report ship", json!({}), "has not started");
    assert_eq!(task.all(&["report build partial"]).due(), [NextAction::Delegate]);
    assert_eq!(task.all(&["report build", "plan - proposed"]).due(), [NextAction::Decide]);
    task.refuses("worker ship running", json!({}), "an accepted plan");
    assert_eq!(task.all(&["plan - accepted"]).due(), [NextAction::Start]);
    assert_eq!(task.all(&["worker ship running"]).due(), [NextAction::Wait]);
}

#[test]
fn a_running_worker_keeps_its_place_when_it_is_named_again() {
    let mut task = Task::running();
    task.with("worker build quiet", json!({"worker": "agent-77"}));
    task.with("delegation build", json!({"contract": "A new one", "worker": "agent-77"}));
    assert_eq!(task.due(), [NextAction::RequestCheckpoint]);
    task.refuses("delegation build planned", json!({"contract": "c"}), "still running");
}

#[test]
fn a_failed_worker_stays_failed_until_it_is_replaced_or_stopped() {
    let mut task = Task::running();
    let step = task.all(&["worker build failed", "worker build quiet"]).0.next_steps().remove(0);
    assert_eq!((step.action, step.wait_seconds), (NextAction::Interrupt, None));
    task.with("worker build running", json!({"worker": "agent-78"}));
    assert_eq!(task.0.next_steps()[0].worker, "agent-78");
    assert_eq!(task.0.evidence().next().unwrap().status, "running");
    task.all(&["worker build idle", "worker build stopped"]);
    task.refuses("worker build running", json!({}), "has ended");
    Task::running().all(&["report build"]).refuses("worker build stopped", json!({}), "has ended");
}

#[test]
fn work_whose_need_was_stopped_is_delegated_and_never_started() {
    let mut task = Task::running();
    task.with("delegation docs", json!({"contract": "c"}));
    task.with("delegation ship planned", json!({"contract": "c", "after": "build"}));
    assert_eq!(task.all(&["worker docs failed", "worker docs stopped"]).due(), [NextAction::Wait]);
    assert_eq!(task.all(&["worker build failed", "worker build stopped"]).due(), [NextAction::Delegate]);
    assert_eq!(task.0.next_steps()[0].name, "ship");
    task.refuses("worker ship running", json!({}), "a done report from build");
}

#[test]
fn a_dependency_can_be_changed_but_not_mistaken_for_the_plan() {
    let mut task = Task::running();
    task.with("delegation ship planned", json!({"contract": "c", "after": "plan"}));
    task.with("delegation ship planned", json!({"contract": "c", "after": "Build"}));
    assert_eq!(task.all(&["report build"]).due(), [NextAction::Start]);
    for name in ["plan", "a,b"] {
        task.refuses(&format!("delegation {name}"), json!({"contract": "c"}), "name cannot be");
    }
}

#[test]
fn a_failed_check_waits_for_the_worker_that_is_on_it() {
    let mut task = Task::running();
    task.all(&["report build", "check tests fail build"]).with("delegation mend", json!({"contract": "c"}));
    assert_eq!(task.due(), [NextAction::Wait]);
}

#[test]
fn unfinished_work_holds_up_an_achieved_outcome_but_not_one_given_up() {
    let mut task = Task::running();
    task.all(&["report build", "check tests pass build", "outcome - achieved build"]);
    task.with("delegation docs planned", json!({"contract": "c"}));
    assert_eq!((task.0.readiness(), task.due()), (Readiness::NotReady, vec![NextAction::Start]));
    assert_eq!(task.all(&["outcome - unreachable build"]).due(), [NextAction::Close]);
}

#[test]
fn a_report_that_falls_short_is_not_told_as_finished() {
    for status in ["partial", "blocked", "failed"] {
        assert_eq!(Task::running().all(&[&format!("report build {status}")]).update(), None, "{status}");
    }
}
