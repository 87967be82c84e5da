//! The progress record's rules: evidence, next steps, updates and closure.

use carrycost::ledger::progress::{Entry, Fault, NextAction, ProgressRecord, Readiness};
use serde_json::{Value, json};

pub struct Task(pub ProgressRecord);

impl Task {
    pub fn new() -> Self {
        let opening = json!({"name": "t", "text": "Gift cards", "root": "/home/ada/shop", "anchor": "task_81f2", "scope": "Web"});
        Self(ProgressRecord::open(serde_json::from_value(opening).unwrap()).unwrap())
    }

    pub fn running() -> Self {
        let mut task = Self::new();
        task.with("delegation build", json!({"contract": "Read the docs", "worker": "agent-77"}));
        task
    }

    fn achieved() -> Self {
        let mut task = Self::running();
        task.all(&["report build", "check tests pass build", "outcome - achieved build"]);
        task
    }

    /// `line` is the kind, name, status and source, with `-` for none.
    pub fn attempt(&mut self, line: &str, mut fields: Value) -> Result<(), String> {
        fields.as_object_mut().unwrap().entry("text").or_insert(json!("Some words"));
        for (field, word) in ["kind", "name", "status", "source"].iter().zip(line.split(' ')) {
            fields[field] = word.trim_matches('-').into();
        }
        let before = self.0.text().to_owned();
        let outcome = Entry::from_json(&fields.to_string()).and_then(|entry| self.0.add(entry));
        assert_eq!(outcome.is_err(), self.0.text() == before);
        // Whatever is asked next is answered from the stored text.
        self.0 = ProgressRecord::parse(self.0.text(), "t").unwrap();
        outcome.map_err(|error| error.to_string())
    }

    #[track_caller]
    pub fn with(&mut self, line: &str, fields: Value) -> &mut Self {
        self.attempt(line, fields).unwrap();
        self
    }

    #[track_caller]
    pub fn all(&mut self, lines: &[&str]) -> &mut Self {
        for line in lines {
            self.with(line, json!({}));
        }
        self
    }

    #[track_caller]
    pub fn refuses(&mut self, line: &str, fields: Value, reason: &str) {
        let complaint = self.attempt(line, fields.clone()).expect_err(&fields.to_string());
        assert!(complaint.contains(reason), "{line} {fields}: {complaint}");
    }

    pub fn due(&self) -> Vec<NextAction> {
        self.0.next_steps().iter().map(|step| step.action).collect()
    }

    pub fn update(&mut self) -> Option<String> {
        self.0.update(false).unwrap().map(|update| update.describe())
    }

    fn close(&mut self) -> Result<Readiness, String> {
        let ending = self.0.close(String::new(), &mut |text| Ok(text.to_owned()));
        ending.map(|ending| ending.readiness).map_err(|error| error.to_string())
    }
}

#[test]
fn only_evidence_has_a_place() {
    let mut task = Task::running();
    for field in ["tokens", "reasoning", "prompt", "diagnostics", "transcript"] {
        task.refuses("risk r", json!({field: "x"}), "unknown field");
    }
    task.refuses("metric m", json!({}), "kind: expected");
    task.refuses("close k ready", json!({"text": ""}), "kind: expected");
    task.refuses("check c green", json!({}), "pass, fail, blocked, unverified");
    task.refuses("delegation other", json!({}), "needs contract");
    task.refuses("risk r", json!({"at": "yesterday"}), "expected a time");
    task.refuses("report build", json!({"model": "opus"}), "takes no model");
}

#[test]
fn it_keeps_the_root_the_anchor_the_current_contract_and_discrepancies() {
    let mut task = Task::running();
    task.with(
        "delegation build",
        json!({"contract": "Read the new docs", "profile": "coder", "model": "opus", "effort": "high"}),
    );
    task.all(&["worker build quiet", "report build", "discrepancy api - build"]);
    assert_eq!(task.0.evidence().next().unwrap().status, "reported");
    assert_eq!((&*task.0.opening().root, &*task.0.opening().anchor), ("/home/ada/shop", "task_81f2"));
    let kept: Vec<_> = task
        .0
        .evidence()
        .map(|e| [&*e.kind, &e.contract, &e.profile, &e.model, &e.effort].concat())
        .collect();
    assert_eq!(kept, ["delegationRead the new docscoderopushigh", "report", "discrepancy"]);
    let told = json!([task.0.update(true).unwrap().unwrap(), task.0.next_steps()]).to_string();
    assert!(["opus", "coder", "high"].iter().all(|word| !told.contains(word)), "{told}");
}

#[test]
fn a_fact_that_no_worker_reported_must_be_delegated() {
    let mut task = Task::running();
    for line in [
        "check c pass",
        "check c fail",
        "outcome - achieved",
        "outcome - unreachable",
        "check c pass build",
        "artifact a - build",
        "discrepancy d - build",
    ] {
        task.refuses(line, json!({}), "delegate this");
    }
    task.refuses("artifact a", json!({}), "needs source");
    task.refuses("discrepancy d", json!({}), "needs source");
    assert_eq!(task.all(&["report build", "outcome - achieved build"]).due(), [NextAction::Delegate]);
    assert_eq!(task.0.readiness(), Readiness::ReadyWithRisks);
    assert!(task.close().unwrap_err().contains("while the outcome is unsettled"));
    assert_eq!(task.all(&["check c unverified"]).due(), [NextAction::Delegate]);
    assert!(task.close().unwrap_err().contains("while c is unsettled"));
    assert_eq!(task.all(&["check c unverified build"]).due(), [NextAction::Close]);
}

#[test]
fn only_one_material_question_pauses_and_its_decision_resumes() {
    let mut task = Task::running();
    task.refuses("question q", json!({"about": "taste"}), "requirements, scope, acceptance, authority");
    task.refuses("decision q", json!({}), "no open question");
    assert_eq!(
        task.with("question q", json!({"about": "scope", "text": "Apps too?"})).due(),
        [NextAction::Ask]
    );
    assert_eq!(task.update().unwrap(), "Waiting for you: Gift cards\nPlease answer: Apps too?");
    task.refuses("question other", json!({"about": "scope"}), "one question at a time");
    task.refuses("delegation more", json!({"contract": "c"}), "the user's decision");
    task.refuses("decision other", json!({}), "no open question");
    assert_eq!(task.with("question q", json!({"about": "scope"})).all(&["risk r"]).due(), [NextAction::Ask]);
    assert_eq!(task.all(&["decision q"]).due(), [NextAction::Wait]);
    task.with("question last", json!({"about": "authority"}));
    assert_eq!(task.all(&["outcome - cancelled"]).due(), [NextAction::Interrupt]);
}

#[test]
fn nothing_but_a_settled_outcome_ends_the_task() {
    let failing = ["report build", "check c fail build", "outcome - achieved build"];
    for lines in [
        &[][..],
        &["worker build quiet"],
        &["report build"],
        &["report build blocked"],
        &["report build", "check gate blocked build"],
        &failing,
    ] {
        let mut task = Task::running();
        task.all(lines).update();
        assert!(
            !task
                .due()
                .iter()
                .any(|due| [NextAction::Ask, NextAction::Close, NextAction::Done].contains(due)),
            "{lines:?}"
        );
        assert_eq!(task.0.readiness(), Readiness::NotReady);
        assert!(task.close().unwrap_err().contains("cannot close"));
    }
}

#[test]
fn each_change_for_the_user_gives_one_update_and_a_repeat_gives_none() {
    let mut task = Task::running();
    assert_eq!(task.update(), None);
    for line in [
        "plan",
        "scope",
        "report build",
        "risk r",
        "risk r resolved",
        "check c fail build",
        "check c pass build",
        "artifact a - build",
        "discrepancy d - build",
        "outcome - open",
        "outcome - achieved build",
    ] {
        assert!(task.all(&[line]).update().is_some(), "{line}");
        assert_eq!((task.update(), task.all(&[line]).update()), (None, None), "{line}");
    }
    assert_eq!(task.with("check c pass build", json!({"text": "Other words"})).update(), None);
    assert_eq!(task.all(&["check c fail build", "check c pass build"]).update(), None);
    assert!(task.with("scope", json!({"text": "Apps too"})).update().unwrap().contains("Scope: Apps too"));
    assert!(task.with("plan", json!({"next": "Review it"})).update().unwrap().ends_with("Next: Review it"));
    let reopened = task.with("delegation build", json!({"contract": "c"})).update().unwrap();
    assert!(reopened.starts_with("In progress") && !reopened.contains("Finished"), "{reopened}");
    assert!(task.all(&["report build"]).update().unwrap().contains("Finished"));
}

#[test]
fn an_update_runs_from_result_to_next_step_in_the_callers_words() {
    let mut task = Task::running();
    task.with("report build", json!({"text": "礼品卡可用", "impact": "顾客可以付款", "next": "运行测试"}));
    let parts = json!(task.0.clone().update(false).unwrap());
    assert_eq!(
        [&parts["changes"][0]["text"], &parts["changes"][0]["impact"], &parts["next"]["text"]],
        ["礼品卡可用", "顾客可以付款", "运行测试"]
    );
    assert_eq!(
        task.update().unwrap(),
        "In progress: Gift cards\n- Finished: 礼品卡可用 — 顾客可以付款\nNext: 运行测试"
    );
    assert!(!task.all(&["risk r"]).update().unwrap().contains("运行测试"));
    task.with("delegation test", json!({"contract": "c", "next": "等待结果"}));
    assert!(task.all(&["worker test quiet"]).update().unwrap().ends_with("Next: 等待结果"));
}

#[test]
fn ids_and_private_paths_are_hidden_unless_asked_for() {
    let mut task = Task::running();
    let text = "agent-77 task_81f2 0b9e7c1a-1111-4222-8333-444455556666 /home/ada/shop/src/a.rs 见/home/bo/x/b.md C:\\Users\\bo\\c.md /home/bo /api/tmp/pay";
    task.with("risk risk-9", json!({"text": text}));
    assert!(task.0.clone().update(true).unwrap().unwrap().describe().contains(&format!("{text} [risk-9]")));
    assert_eq!(
        task.update().unwrap().lines().nth(1).unwrap(),
        "- Risk: … … … src/a.rs 见…/b.md …\\c.md … /api/tmp/pay"
    );
    for (name, worker) in [("short", "a1"), ("word", "reviewer")] {
        task.with(&format!("delegation {name}"), json!({"contract": "c", "worker": worker}));
    }
    let public = "a1 reviewer ./tmp/a.md 3f786850e387550fdab836ed7e6dc881de23001b";
    assert!(task.with("risk other", json!({"text": public})).update().unwrap().contains(public));
}

#[test]
fn readiness_follows_the_evidence_and_risks_ask_nothing() {
    for (lines, readiness) in [
        (&[][..], Readiness::Ready),
        (&["risk r", "risk r resolved"], Readiness::Ready),
        (&["risk r"], Readiness::ReadyWithRisks),
        (&["discrepancy d - build"], Readiness::ReadyWithRisks),
        (&["check c blocked build"], Readiness::ReadyWithRisks),
        (&["check c unverified build"], Readiness::ReadyWithRisks),
        (&["check c fail build", "outcome - unreachable build"], Readiness::NotReady),
    ] {
        let mut task = Task::achieved();
        assert_eq!(
            (task.all(lines).due(), task.close()),
            (vec![NextAction::Close], Ok(readiness)),
            "{lines:?}"
        );
        assert_eq!(task.due(), [NextAction::Done]);
        let told = task.update().unwrap();
        assert!(!told.contains(['?', '_']), "{told}");
        task.refuses("risk late", json!({}), "closed");
    }
    let mut task = Task::running();
    assert_eq!(task.all(&["outcome - cancelled"]).due(), [NextAction::Interrupt]);
    assert_eq!(task.all(&["worker build stopped"]).close(), Ok(Readiness::NotReady));
}

#[test]
fn a_transient_fault_gets_one_identical_retry_and_the_outcome_stands() {
    let fault = |is_transient| Err(Fault { reason: "busy".to_owned(), is_transient });
    let mut keys = Vec::new();
    for (replies, attempts, closure) in [
        (vec![fault(true)], 2, "closed"),
        (vec![Ok("another record".to_owned())], 2, "closed"),
        (vec![fault(true), fault(true)], 2, "closure_unconfirmed"),
        (vec![fault(false)], 1, "closure_unconfirmed"),
    ] {
        let (mut task, mut replies, mut texts) = (Task::achieved(), replies.into_iter(), Vec::new());
        let mut store = |text: &str| {
            texts.push(text.to_owned());
            replies.next().unwrap_or(Ok(text.to_owned()))
        };
        let ending = task.0.close(String::new(), &mut store).unwrap();
        assert_eq!((ending.readiness, ending.closure, texts.len()), (Readiness::Ready, closure, attempts));
        assert_eq!((texts.first(), task.0.is_closed()), (texts.last(), closure == "closed"));
        assert!(task.update().unwrap().starts_with("Done: "));
        keys.push(ending.key);
    }
    assert!(keys.iter().all(|key| *key == keys[0]));
}
