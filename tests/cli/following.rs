//! The core's follower and watch, on this machine's files.

use std::path::{Path, PathBuf};

use carrycost::Settings;
use carrycost::discovery::{Activity, Catalogue, Extent, Family, Follower, Pace, Progress, Scope, Watch};
use carrycost::host::{Bytes, Host, Source, Stamp, Storage};
use carrycost::native::Machine;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::support::Script;
use crate::support::rollout::Rollout;

/// The real disk under a sandbox's home, with no environment.
struct Sandboxed(PathBuf);

impl Host for Sandboxed {
    fn variable(&self, _: &str) -> Option<PathBuf> {
        None
    }
    fn home(&self) -> Option<PathBuf> {
        Some(self.0.clone())
    }
    fn is_windows(&self) -> bool {
        false
    }
    fn stamp(&self, path: &Path) -> std::io::Result<Stamp> {
        let (stamp, offset) = (Machine.stamp(path)?, *crate::support::CLOCK_OFFSET);
        let modified = stamp.modified.saturating_add_signed(offset * 1_000_000);
        Ok(Stamp { modified, created_at: stamp.created_at.map(|at| at + offset), ..stamp })
    }
    fn now(&self) -> i64 {
        crate::support::now().as_millisecond()
    }

    fn names_in(&self, folder: &Path) -> std::io::Result<Vec<PathBuf>> {
        Machine.names_in(folder)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        Machine.real_path(path)
    }
    fn open(&self, path: &Path) -> std::io::Result<Box<dyn Bytes>> {
        Machine.open(path)
    }
    fn select(&self, database: &Path, query: &str, parameters: &[&str]) -> std::io::Result<Vec<String>> {
        Machine.select(database, query, parameters)
    }
}

fn host(sandbox: &Sandbox) -> std::sync::Arc<Sandboxed> {
    Sandboxed(sandbox.home.clone()).into()
}

fn refreshed(follower: &mut Follower) -> (Progress, u64, Option<u64>) {
    let progress = follower.refresh(&|_, _| Family::default(), Pace::default()).unwrap();
    let status = follower.session.status();
    (progress, status.main.spend.calls, status.context)
}

#[test]
fn a_source_may_be_a_file_that_is_rewritten() {
    let sandbox = Sandbox::new();
    let write = |context| {
        let rows = sandbox.script().call(context).rows.clone();
        sandbox.write("chat.json", serde_json::to_string_pretty(&rows[0]).unwrap().replace('\n', "\r\n"))
    };
    let source = Source { path: write(9_000).into(), storage: Storage::Document };
    let mut follower = Follower::new(source, &Settings::default(), Extent::TOTALS, host(&sandbox));
    assert_eq!(refreshed(&mut follower), (Progress::Advanced, 1, Some(9_000)));
    assert_eq!(refreshed(&mut follower).0, Progress::Unchanged);
    write(12_000);
    assert_eq!(refreshed(&mut follower), (Progress::Advanced, 1, Some(12_000)));
}

#[test]
fn a_resumed_follower_reads_each_byte_of_a_slowly_written_line_once() {
    let sandbox = Sandbox::new();
    let text = sandbox.script().call(9_000).call(3_000).text();
    let cuts = [60, 40, 20, 0].map(|missing| text.len() - missing);
    let source = Source::lines(sandbox.write("s.jsonl", &text[..cuts[0]]));
    let mut first = Follower::new(source, &Settings::default(), Extent::TOTALS, host(&sandbox));
    assert_eq!(refreshed(&mut first), (Progress::Advanced, 1, Some(9_000)));
    let mut follower = first.resumed(first.bookmarks(), &first.session.checkpoint()).unwrap();
    let calls = cuts.windows(2).map(|piece| {
        sandbox.append("s.jsonl", &text[piece[0]..piece[1]]);
        refreshed(&mut follower).1
    });
    assert_eq!(Vec::from_iter(calls), [1, 1, 2]);
    assert_eq!((follower.is_resumed(), follower.session.status().skipped_lines), (true, 0));
}

#[test]
fn a_source_may_be_rows_of_a_live_database() {
    let sandbox = Sandbox::new();
    let path = sandbox.project.join("agent.db");
    let database = rusqlite::Connection::open(&path).unwrap();
    database.execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE message (session, data)").unwrap();
    let insert = |session: &str, row: &Value| {
        database.execute("INSERT INTO message VALUES (?, ?)", [session, &row.to_string()]).unwrap()
    };
    let rows = sandbox.script().calls(3, 9_000).rows.clone();
    insert("ours", &rows[0]);
    insert("theirs", &rows[2]);
    let query = "SELECT data FROM message WHERE session = ? ORDER BY rowid".to_owned();
    let source = Source { path, storage: Storage::Rows { query, session: "ours".to_owned() } };
    let mut follower = Follower::new(source, &Settings::default(), Extent::TOTALS, host(&sandbox));
    assert_eq!(refreshed(&mut follower), (Progress::Advanced, 1, Some(9_000)));
    insert("ours", &rows[1]);
    assert_eq!(refreshed(&mut follower), (Progress::Advanced, 2, Some(18_000)));
}

/// A watch on the sandbox's project.
struct Watcher<'a>(&'a Sandbox, Catalogue, Watch);

impl<'a> Watcher<'a> {
    fn of(sandbox: &'a Sandbox) -> Self {
        Self(sandbox, Catalogue::default(), Watch::default())
    }

    fn write(&self, id: &str, script: &Script) -> String {
        let text = script.text().replace("\"s1\"", &format!("\"{id}\""));
        self.0.write(self.0.home.join(format!(".claude/projects/shop/{id}.jsonl")), text)
    }

    /// The followed session's id, and those of the others that are offered.
    fn look(&mut self) -> (String, Vec<String>) {
        let (host, now) = (host(self.0), crate::support::now().as_millisecond());
        self.1.scan(&carrycost::discovery::session_folders(&*host).unwrap(), &*host);
        let sessions = Scope::around(self.0.project.to_str().unwrap(), host.clone()).sessions(&self.1);
        self.2.update(&sessions, &self.1, &*host, now);
        let others = self
            .2
            .others(&sessions, &self.1, &*host, now)
            .into_iter()
            .map(|entry| entry.id().unwrap().to_owned());
        (self.2.followed().unwrap().id().unwrap().to_owned(), others.collect())
    }
}

/// A session whose first row is `seconds` old, in a client process that began with the session `process`.
fn running(sandbox: &Sandbox, seconds: i64, process: &str, first_prompt: &str) -> Script {
    let mut script = sandbox.script().hours_ago(0);
    script.clock -= seconds * 1_000;
    script.prompt(first_prompt).call(20_000).rows[1]["session_id"] = process.into();
    script
}

const CLEAR: &str = "<command-name>/clear</command-name>";

#[test]
fn a_watch_stays_with_its_session_and_moves_only_after_its_own_clear() {
    let sandbox = Sandbox::new();
    let mut watcher = Watcher::of(&sandbox);
    let (mut theirs, ours) = (running(&sandbox, 900, "theirs", "Go"), running(&sandbox, 890, "ours", "Go"));
    watcher.write("theirs", &theirs);
    watcher.write("ours", &ours);
    assert_eq!(watcher.look(), ("ours".into(), vec!["theirs".into()]));
    watcher.write("theirs", theirs.calls(9, 100));
    assert_eq!(watcher.look().0, "ours");
    watcher.write("theirs-2", &running(&sandbox, 500, "theirs", CLEAR));
    watcher.write("third", &running(&sandbox, 400, "third", "Go"));
    assert_eq!(watcher.look().0, "ours");
    watcher.write("ours-2", &running(&sandbox, 300, "ours", CLEAR));
    assert_eq!(watcher.look(), ("ours-2".into(), vec!["third".into(), "theirs-2".into()]));
}

#[test]
fn a_watch_goes_on_to_the_session_that_loads_its_handoff() {
    let sandbox = Sandbox::new();
    let mut watcher = Watcher::of(&sandbox);
    let naming = |seconds, id: &str, token: &str| {
        running(&sandbox, seconds, id, "Go")
            .tool("mcp__carrycost", json!({}), &json!({"load_token": token}).to_string())
            .clone()
    };
    watcher.write("old", &naming(900, "old", "cart-otter"));
    watcher.look();
    watcher.write("other", &naming(600, "other", "feed-heron"));
    assert_eq!(watcher.look().0, "old");
    watcher.write("new", &naming(300, "new", "cart-otter"));
    assert_eq!(watcher.look().0, "new");
}

#[test]
fn a_watch_keeps_a_session_that_is_gone_and_finds_one_that_was_moved() {
    let sandbox = Sandbox::new();
    let mut watcher = Watcher::of(&sandbox);
    watcher.write("older", &running(&sandbox, 900, "older", "Go"));
    let file = watcher.write("ours", &running(&sandbox, 600, "ours", "Go"));
    watcher.look();
    let text = std::fs::read(&file).unwrap();
    std::fs::remove_file(&file).unwrap();
    assert_eq!(watcher.look().0, "ours");
    let moved = sandbox.write(file.replace("/shop/ours", "/shop-fix/ours"), text);
    watcher.look();
    assert_eq!(watcher.2.followed().unwrap().source.path, PathBuf::from(moved));
}

#[test]
fn a_watch_leaves_a_codex_session_once_codex_has_let_go_of_it() {
    let sandbox = Sandbox::new();
    let mut watcher = Watcher::of(&sandbox);
    let write = |id: &str, rollout: &Rollout| {
        sandbox.write(sandbox.home.join(format!(".codex/sessions/{id}.jsonl")), rollout.text())
    };
    let mut old = Rollout::new("old", sandbox.project.to_str().unwrap());
    write("old", old.call(20_000));
    let lock = sandbox.write(sandbox.home.join(".codex/thread-writer-locks/old.lock"), "");
    watcher.look();
    write("new", old.relative("new", json!({})).call(9_000));
    assert_eq!(watcher.look().0, "old");
    std::fs::remove_file(lock).unwrap();
    assert_eq!(watcher.look().0, "new");
    let sessions = watcher.1.newest_first();
    assert!(
        watcher.2.others(&sessions, &watcher.1, &*host(&sandbox), sessions[0].active_at()).is_empty(),
        "the old one is offered as live"
    );
}

#[test]
#[cfg(unix)]
fn a_pipe_in_the_place_of_the_settings_is_not_waited_for() {
    use carrycost::present::Skills;
    let sandbox = Sandbox::new();
    let settings = sandbox.write(sandbox.home.join(".claude/settings.json"), "");
    std::fs::remove_file(&settings).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(&settings).status().unwrap().success());
    assert_eq!(Skills::on(&*host(&sandbox), carrycost::Agent::Claude), Skills::Absent);
}

/// A session of a client that names no process, and records no end.
fn plain(sandbox: &Sandbox, seconds: i64, first_prompt: &str) -> Script {
    let mut script = running(sandbox, seconds, "", first_prompt);
    script.rows[1].as_object_mut().unwrap().remove("session_id");
    script
}

impl Watcher<'_> {
    fn hook(&self, id: &str, event: &str, cause: &str) {
        let payload = json!({"hook_event_name": event, "session_id": id, "source": cause, "reason": cause});
        self.0.command(&["hook"]).stdin(payload).ok();
    }

    /// Looks once a successor has had its time to show itself, and tells how the followed session stands.
    fn look_later(&mut self) -> (String, Activity) {
        self.look();
        let (host, later) = (host(self.0), crate::support::now().as_millisecond() + 60_000);
        self.2.update(&self.1.newest_first(), &self.1, &*host, later);
        let followed = self.2.followed().unwrap();
        (followed.id().unwrap().to_owned(), self.1.activity(followed, &*host, later))
    }
}

#[test]
fn a_clear_that_could_be_either_terminals_moves_nothing() {
    let sandbox = Sandbox::new();
    let mut watcher = Watcher::of(&sandbox);
    watcher.write("ours", &plain(&sandbox, 900, "Go"));
    watcher.look();
    watcher.write("ours-2", &plain(&sandbox, 800, CLEAR));
    assert_eq!(watcher.look(), ("ours-2".into(), vec![]));
    watcher.write("theirs", &plain(&sandbox, 700, "Go"));
    watcher.write("ours-2", plain(&sandbox, 800, CLEAR).calls(40, 100));
    watcher.write("unsure", &plain(&sandbox, 100, CLEAR));
    assert_eq!(watcher.look(), ("ours-2".into(), vec!["unsure".into(), "theirs".into()]));
}

#[test]
fn the_hooks_tell_whose_clear_it_was() {
    let sandbox = Sandbox::new();
    let mut watcher = Watcher::of(&sandbox);
    for (id, seconds) in [("theirs", 900), ("ours", 800)] {
        watcher.write(id, &plain(&sandbox, seconds, "Go"));
        watcher.hook(id, "SessionStart", "startup");
    }
    watcher.look();
    for (id, followed, offered) in [("theirs", "ours", "theirs-2"), ("ours", "ours-2", "theirs-2")] {
        watcher.hook(id, "SessionEnd", "clear");
        assert_eq!(watcher.look_later().0, "ours", "before the successor of {id} has a file");
        watcher.hook(&format!("{id}-2"), "SessionStart", "clear");
        watcher.write(&format!("{id}-2"), &plain(&sandbox, 100, CLEAR));
        assert_eq!(watcher.look(), (followed.into(), vec![offered.into()]));
    }
}

#[test]
fn after_a_quit_a_watch_takes_the_only_running_session_and_never_one_of_two() {
    let sandbox = Sandbox::new();
    let mut watcher = Watcher::of(&sandbox);
    for (id, seconds) in [("first", 900), ("second", 800), ("ours", 700)] {
        watcher.write(id, &running(&sandbox, seconds, id, "Go"));
    }
    watcher.look();
    watcher.hook("ours", "SessionEnd", "prompt_input_exit");
    assert!(matches!(watcher.look_later(), (id, Activity::Ended { was_cleared: false, .. }) if id == "ours"));
    watcher.hook("ours", "SessionStart", "resume");
    assert_eq!(watcher.look_later(), ("ours".into(), Activity::Running));
    for id in ["ours", "second"] {
        watcher.hook(id, "SessionEnd", "prompt_input_exit");
    }
    assert_eq!(watcher.look_later(), ("first".into(), Activity::Running));
}

#[test]
fn an_idle_session_gives_way_unless_the_user_picked_it() {
    let sandbox = Sandbox::new();
    let mut watcher = Watcher::of(&sandbox);
    watcher.write("old", &running(&sandbox, 21 * 86_400, "old", "Go"));
    assert_eq!(watcher.look_later(), ("old".into(), Activity::Idle));
    watcher.write("new", &running(&sandbox, 100, "new", "Go"));
    assert_eq!(watcher.look().0, "new");
    watcher.2.follow(watcher.1.with_id("old").unwrap(), &watcher.1);
    assert_eq!(watcher.look(), ("old".into(), vec!["new".into()]));
}

#[test]
fn a_session_that_waits_for_its_subagent_is_not_idle() {
    let sandbox = Sandbox::new();
    let mut watcher = Watcher::of(&sandbox);
    watcher.write("ours", &running(&sandbox, 7_200, "ours", "Go"));
    assert_eq!(watcher.look_later().1, Activity::Idle);
    watcher.write("ours/subagents/agent-a1", &running(&sandbox, 100, "ours", "Search"));
    assert_eq!(watcher.look_later(), ("ours".into(), Activity::Running));
}

#[test]
fn a_session_with_no_call_yet_does_not_take_another_terminals_clear_for_its_own() {
    let sandbox = Sandbox::new();
    let mut watcher = Watcher::of(&sandbox);
    let just_cleared = |seconds| {
        let mut script = plain(&sandbox, seconds, CLEAR);
        script.rows.truncate(1);
        script
    };
    watcher.write("theirs", &running(&sandbox, 900, "theirs", "Go"));
    watcher.write("ours", &just_cleared(600));
    watcher.look();
    watcher.write("theirs-2", &just_cleared(300));
    assert_eq!(watcher.look_later(), ("ours".into(), Activity::Running));
}
