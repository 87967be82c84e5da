//! The history keeps each call once, whatever happens to the transcripts, and forgets when told to.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::support::{START, Script};
use crate::usage::{DAY, as_session, busy_home, calls_at, counts, file};

pub fn database(sandbox: &Sandbox) -> PathBuf {
    sandbox.home.join(".local/share/carrycost/history.db")
}

pub fn everything(sandbox: &Sandbox) -> Value {
    sandbox.ever(&["usage", "--by", "day,project,branch,model,session,thread"])
}

pub fn by_session(sandbox: &Sandbox) -> Value {
    counts(&sandbox.ever(&["usage", "--by", "session"]), "session")
}

pub fn delete_transcripts(sandbox: &Sandbox) {
    fs::remove_dir_all(sandbox.home.join(".claude")).unwrap();
}

fn holds(sandbox: &Sandbox, text: &str) -> bool {
    let files = fs::read_dir(database(sandbox).parent().unwrap()).unwrap();
    let mut contents = files.filter_map(|file| fs::read(file.unwrap().path()).ok());
    contents.any(|bytes| memchr::memmem::find(&bytes, text.as_bytes()).is_some())
}

/// Returns how many calls it wrote.
fn many_sessions(sandbox: &Sandbox) -> usize {
    let mut script = sandbox.script();
    script.calls(100, 100);
    (0..40).for_each(|number| {
        drop(file(sandbox, &format!("n{number}"), as_session(&format!("n{number}"), &script)))
    });
    4_000
}

#[test]
fn a_report_outlives_the_transcripts() {
    let sandbox = busy_home();
    let before = everything(&sandbox);
    delete_transcripts(&sandbox);
    assert_eq!(everything(&sandbox), before);
    assert_has(&sandbox.ok(&["sessions", "--days", "9999"]), "2 sessions with no transcript left");
    assert_has(&sandbox.command(&["doctor"]).outcome().stdout, "goes back to 2026-11-30: 2 sessions");
}

#[test]
fn a_file_that_is_moved_compressed_or_restored_adds_nothing() {
    let sandbox = busy_home();
    let (before, folder) = (everything(&sandbox), sandbox.home.join(".claude/projects"));
    fs::rename(folder.join("p"), folder.join("q")).unwrap();
    assert_eq!(everything(&sandbox), before);
    let text = fs::read_to_string(folder.join("q/blog-one.jsonl")).unwrap();
    sandbox.write(folder.join("r/blog-one.jsonl.zst"), zstd::encode_all(text.as_bytes(), 1).unwrap());
    let older = text.lines().next().unwrap().replace("\"output_tokens\":100", "\"output_tokens\":1");
    sandbox.write(folder.join("q/blog-one.jsonl"), older);
    assert_eq!(everything(&sandbox), before);
}

#[test]
fn a_growing_session_gives_what_one_read_would() {
    let sandbox = Sandbox::new();
    let mut script = sandbox.script().hours_ago(1);
    script
        .prompt("Its name\na secret prompt")
        .tool("Bash", json!({"command": "echo secret"}), "secret output")
        .calls(2, 500);
    // The last call's second row, a day later, has its whole output.
    let mut fuller = script.rows.last().unwrap().clone();
    fuller["message"]["usage"]["output_tokens"] = 900.into();
    fuller.as_object_mut().unwrap().retain(|field, _| field != "timestamp" && field != "uuid");
    script.clock += DAY;
    let text = script.row(fuller).call(700).text();
    let path = file(&sandbox, "s", "");
    for piece in text.as_bytes().chunks(300) {
        sandbox.append(&path, piece);
        sandbox.command(&["usage"]).outcome();
    }
    let report = sandbox.ever(&["usage"]);
    assert_eq!(report, sandbox.ever(&["usage", &path]));
    assert_eq!([&report["total"]["calls"], &report["total"]["tokens"]["output"]], [4, 1_200]);
    assert!(!holds(&sandbox, "secret"));
}

#[test]
fn a_subagent_that_works_on_is_noticed() {
    let sandbox = busy_home();
    everything(&sandbox);
    file(&sandbox, "shop-one/subagents/agent-a2", as_session("late", &calls_at("/srv/shop", &[START])));
    assert_eq!(by_session(&sandbox), json!([["shop-one", 6], ["blog-one", 2]]));
}

#[test]
fn a_forks_copies_stay_the_parents_after_it_is_gone() {
    let sandbox = Sandbox::new();
    let mut script = calls_at("/srv/shop", &[START, START + 1_000, START + 2_000]);
    let parent = file(&sandbox, "a", as_session("a", &script));
    let as_fork = |script: &Script| as_session("a", script).replace("\"a\"", "\"b\"");
    file(&sandbox, "b", as_fork(script.call(100)));
    assert_eq!(by_session(&sandbox), json!([["a", 3], ["b", 1]]));
    fs::remove_file(parent).unwrap();
    file(&sandbox, "b", as_fork(script.call(100)));
    assert_eq!(by_session(&sandbox), json!([["a", 3], ["b", 2]]));
    sandbox.ok(&["usage", "forget", "--session", "a", "--yes"]);
    file(&sandbox, "b", as_fork(script.call(100)));
    assert_eq!(by_session(&sandbox), json!([["b", 3]]));
}

#[test]
fn a_codex_child_counts_with_or_without_its_parent() {
    let rollout = |meta: Value, input: u64| {
        let usage = json!({"input_tokens": input, "output_tokens": 10});
        let info = json!({"total_token_usage": usage, "last_token_usage": usage});
        let rows = [
            ("session_meta", meta),
            ("turn_context", json!({"model": "gpt-5"})),
            ("event_msg", json!({"type": "token_count", "info": info})),
        ];
        let row =
            |(kind, payload)| json!({"timestamp": "2026-12-01T10:00:00Z", "type": kind, "payload": payload});
        rows.map(|fields| format!("{}\n", row(fields))).concat()
    };
    let child = |id, input| {
        let source = json!({"subagent": {"thread_spawn": {"parent_thread_id": "lead"}}});
        rollout(json!({"id": id, "cwd": "/srv", "parent_thread_id": "lead", "source": source}), input)
    };
    let sandbox = Sandbox::new();
    let put =
        |name, text| sandbox.write(sandbox.home.join(format!(".codex/sessions/rollout-{name}.jsonl")), text);
    put("one", child("one", 2_000));
    assert_eq!(by_session(&sandbox), json!([["one", 1]]));
    put("lead", rollout(json!({"id": "lead", "cwd": "/srv"}), 1_000));
    assert_eq!(by_session(&sandbox), json!([["lead", 2]]));
    put("two", child("two", 3_000));
    assert_eq!(by_session(&sandbox), json!([["lead", 3]]));
}

#[test]
fn the_hook_stores_a_session_and_does_not_wait_for_that() {
    let sandbox = Sandbox::new();
    let path = sandbox.write("elsewhere/s.jsonl", sandbox.script().calls(3, 1_000).text());
    let payload = json!({"hook_event_name": "Stop", "transcript_path": path, "cwd": sandbox.project});
    sandbox.command(&["statusline"]).stdin(&payload).ok();
    assert!(!database(&sandbox).exists(), "the statusline never opens it");
    let turn = fs::File::open(sandbox.write(database(&sandbox).with_extension("lock"), "")).unwrap();
    turn.lock().unwrap();
    sandbox.command(&["hook"]).stdin(&payload).ok();
    drop(turn);
    let deadline = Instant::now() + Duration::from_secs(60);
    while sandbox.ever(&["usage"])["total"]["calls"] != 3 {
        assert!(Instant::now() < deadline, "the session never arrived");
    }
}

#[test]
fn what_is_forgotten_is_shown_first_and_never_comes_back() {
    let sandbox = busy_home();
    let live =
        as_session("shop-live", Script::in_folder("/srv/shop").hours_ago(1).read("/srv/shop/tax.rs", 9));
    file(&sandbox, "shop-live", live);
    let asked = sandbox.command(&["usage", "forget", "--project", "shop"]).outcome();
    assert_has(&asked.stdout, "7 calls of 2 sessions");
    assert_has(&asked.stderr, "--yes");
    assert_has(&sandbox.command(&["usage", "forget", "--project", "srv"]).refused(), "fits 2 projects");
    let traces = || ["shop", "Gift cards", "feat/cart", "tax.rs"].map(|text| holds(&sandbox, text));
    assert_eq!(traces(), [true; 4]);
    sandbox.ok(&["usage", "forget", "--project", "shop", "--yes"]);
    assert_eq!(traces(), [false; 4]);
    let folder = sandbox.home.join(".claude/projects");
    fs::rename(folder.join("p"), folder.join("q")).unwrap();
    assert_eq!(by_session(&sandbox), json!([["blog-one", 2]]));
    assert_eq!(traces(), [false; 4]);
}

#[test]
fn all_before_a_date_is_forgotten_even_if_it_turns_up_later() {
    let sandbox = busy_home();
    sandbox.ok(&["usage", "forget", "--before", "2026-12", "--yes"]);
    file(&sandbox, "restored", as_session("restored", &calls_at("/srv/shop", &[START - 9 * DAY])));
    assert_eq!(counts(&sandbox.ever(&["usage"]), "day"), json!([["2026-12-01", 4], ["2026-12-07", 2]]));
    assert_has(&sandbox.command(&["doctor"]).outcome().stdout, "goes back to 2026-12-01");
}

#[test]
fn an_unreadable_file_is_named_and_the_rest_are_counted() {
    let sandbox = busy_home();
    file(&sandbox, "noise", "not JSON\n");
    sandbox.write(sandbox.home.join(".claude/projects/p/torn.jsonl.zst"), "not Zstandard");
    // It ends within a skippable frame of four bytes.
    let cut = b"\x50\x2a\x4d\x18\x04\0\0\0ab";
    sandbox.write(sandbox.home.join(".claude/projects/p/cut.jsonl.zst"), cut);
    for _ in 0..2 {
        let outcome = sandbox.command(&["usage", "--json", "--since", "all"]).outcome();
        for words in ["noise.jsonl", "torn.jsonl.zst", "cut.jsonl.zst: it is cut short"] {
            assert_has(&outcome.stderr, words);
        }
        assert_eq!(serde_json::from_str::<Value>(&outcome.stdout).unwrap()["total"]["calls"], 7);
    }
}

#[test]
fn twenty_first_readers_agree() {
    let sandbox = Sandbox::new();
    let calls = many_sessions(&sandbox);
    std::thread::scope(|scope| {
        for _ in 0..20 {
            scope.spawn(|| assert_eq!(sandbox.ever(&["usage"])["total"]["calls"], calls));
        }
    });
}

#[test]
fn a_kill_loses_nothing_and_counts_nothing_twice() {
    let sandbox = busy_home();
    everything(&sandbox);
    delete_transcripts(&sandbox);
    let calls = 7 + many_sessions(&sandbox);
    for step in 0..25 {
        sandbox.command(&["usage"]).killed_after(Duration::from_millis(step * step));
    }
    assert_eq!(sandbox.ever(&["usage"])["total"]["calls"], calls);
}

#[test]
fn a_full_disk_is_named_and_loses_nothing() {
    let sandbox = busy_home();
    everything(&sandbox);
    delete_transcripts(&sandbox);
    let calls = 7 + many_sessions(&sandbox);
    for blocks in [0, 20, 200] {
        let complaint =
            sandbox.command(&["usage"]).under(&format!("trap '' XFSZ; ulimit -f {blocks}")).refused();
        assert_has(&complaint, "history.db");
        assert_has(&complaint, "Nothing stored is lost");
    }
    assert_eq!(sandbox.ever(&["usage"])["total"]["calls"], calls);
}

#[test]
fn a_call_with_no_date_is_not_before_any() {
    let (sandbox, mut script) = (busy_home(), calls_at("/srv/shop", &[START, START]));
    script.rows.iter_mut().for_each(|row| row["timestamp"] = Value::Null);
    file(&sandbox, "undated", as_session("undated", &script));
    assert_has(&sandbox.ok(&["usage", "forget", "--before", "2020-01-01", "--yes"]), "nothing to forget");
    sandbox.ok(&["usage", "forget", "--before", "today", "--yes"]);
    file(&sandbox, "later", as_session("later", &script));
    assert_eq!(by_session(&sandbox), json!([["later", 2], ["undated", 2]]));
}

#[test]
#[cfg(target_os = "linux")]
fn many_hooks_behind_a_held_lock_leave_one_process_that_stores_all_their_sessions() {
    let sandbox = Sandbox::new();
    let turn = fs::File::open(sandbox.write(database(&sandbox).with_extension("lock"), "")).unwrap();
    turn.lock().unwrap();
    for number in 0..10 {
        let rows = as_session(&format!("n{number}"), sandbox.script().call(1_000));
        let payload = json!({"hook_event_name": "Stop", "transcript_path": sandbox.write(format!("n{number}.jsonl"), rows)});
        sandbox.command(&["hook"]).stdin(payload).ok();
    }
    let is_ours = |process: &fs::DirEntry| {
        fs::read_link(process.path().join("cwd")).is_ok_and(|cwd| cwd == sandbox.project)
    };
    let wait_for = |count: usize| {
        let deadline = Instant::now() + Duration::from_secs(60);
        while fs::read_dir("/proc").unwrap().flatten().filter(is_ours).count() != count {
            assert!(Instant::now() < deadline, "there were never {count} processes");
        }
    };
    wait_for(1);
    drop(turn);
    wait_for(0);
    assert_eq!(sandbox.ever(&["usage"])["total"]["calls"], 10);
}
