//! Children, forks, copies and worktrees: each call counts once, in the session that made it.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::support::Script;
use crate::support::rollout::Rollout;

fn claude(sandbox: &Sandbox, id: &str, script: &Script) -> String {
    let text = script.text().replace("\"s1\"", &format!("\"{id}\""));
    sandbox.write(sandbox.home.join(format!(".claude/projects/shop/{id}.jsonl")), text)
}

fn codex(sandbox: &Sandbox, day: u8, rollout: &Rollout) -> String {
    let id = rollout.rows[0]["payload"]["id"].as_str().unwrap();
    sandbox.write(
        sandbox.home.join(format!(".codex/sessions/2026/12/{day:02}/rollout-{id}.jsonl")),
        rollout.text(),
    )
}

fn listing(sandbox: &Sandbox, filters: &[&str]) -> Value {
    sandbox.json(&[&["sessions", "--days", "99999"], filters].concat())
}

fn column(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row.pointer(field).cloned().unwrap_or_default()).collect()
}

fn ids(sandbox: &Sandbox, filters: &[&str]) -> Value {
    column(&listing(sandbox, filters)["sessions"], "/sessionId")
}

#[test]
fn codex_children_and_theirs_add_to_the_parent_and_an_orphan_keeps_a_row() {
    let sandbox = Sandbox::new();
    let mut parent = Rollout::new("parent", sandbox.project.to_str().unwrap());
    parent.call(20_000);
    let spawned = |by: &str| json!({"source": {"subagent": {"thread_spawn": {"parent_thread_id": by}}}});
    let mut forked = parent.copied_as("worker");
    forked.rows[0]["payload"]["source"] = spawned("parent")["source"].clone();
    let review = json!({"source": {"subagent": "review"}, "parent_thread_id": "parent"});
    let file = codex(&sandbox, 1, &parent);
    codex(&sandbox, 1, forked.call(500));
    codex(&sandbox, 2, parent.relative("helper", spawned("worker")).call(3_000));
    codex(&sandbox, 3, parent.relative("review", review).call(4_000));

    let status = sandbox.json(&["status"]);
    assert_eq!((&status["sessionId"], &status["L"]), (&json!("parent"), &json!(20_000)));
    assert_eq!(column(&status["children"], "/id"), json!(["worker", "helper", "review"]));
    assert_eq!(column(&status["children"], "/kind"), json!(["subagent", "subagent", "review"]));
    assert_eq!(status["subagents"]["calls"], 3);
    assert_eq!((ids(&sandbox, &[]), &listing(&sandbox, &[])["cost"]), (json!(["parent"]), &status["cost"]));
    assert_has(&sandbox.ok(&["sessions", "--days", "99999"]), "└ review");
    assert_has(&sandbox.ok(&["status", "review"]), "A review of parent");

    fs::remove_file(file).unwrap();
    let orphans = listing(&sandbox, &[]);
    assert_eq!(orphans["sessions"].as_array().unwrap().len(), 2);
    assert!((orphans["cost"].as_f64().unwrap() - status["subagents"]["cost"].as_f64().unwrap()).abs() < 1e-9);
    assert_has(&sandbox.command(&["status"]).refused(), "found no");
}

/// Checks that the list, each session's own report and the history agree, and returns the sessions' ids.
fn agreed_ids(sandbox: &Sandbox) -> Vec<String> {
    let costs = |rows: &Value, id: &str| {
        let cost = |row: &Value| {
            (row[id].as_str().unwrap().to_owned(), format!("{:.6}", row["cost"].as_f64().unwrap()))
        };
        let mut costs = Vec::from_iter(rows.as_array().unwrap().iter().map(cost));
        costs.sort();
        costs
    };
    let listed = costs(&listing(sandbox, &[])["sessions"], "sessionId");
    assert_eq!(costs(&sandbox.ever(&["usage", "--by", "session"])["rows"], "session"), listed);
    let pages = listed.iter().map(|(id, _)| sandbox.json(&["status", id])).collect();
    assert_eq!(costs(&pages, "sessionId"), listed);
    listed.into_iter().map(|(id, _)| id).collect()
}

#[test]
fn children_without_a_parent_have_one_cost_everywhere_and_join_it_when_it_comes() {
    let sandbox = Sandbox::new();
    let mut parent = Rollout::new("parent", "/p");
    parent.call(20_000);
    let spawned = |by: &str| json!({"source": {"subagent": {"thread_spawn": {"parent_thread_id": by}}}});
    let worker = codex(&sandbox, 1, parent.relative("worker", spawned("parent")).call(500));
    sandbox.write(sandbox.home.join(".codex/archived_sessions/worker.jsonl"), fs::read(worker).unwrap());
    codex(&sandbox, 2, parent.relative("helper", spawned("worker")).call(3_000));
    codex(&sandbox, 3, parent.relative("second", spawned("parent")).call(4_000));
    assert_eq!(agreed_ids(&sandbox), ["second", "worker"]);
    codex(&sandbox, 1, &parent);
    assert_eq!(agreed_ids(&sandbox), ["parent"]);
}

#[test]
fn pi_sessions_below_their_parents_file_are_its_children() {
    let sandbox = Sandbox::new();
    const PARENT: &str = "2026-12-01T10-00-00-000Z_lead";
    let write = |name: &str, id: &str, minute: u8, parent: Option<&str>| {
        let at = format!("2026-12-01T10:{minute:02}:00Z");
        let header = json!({"type": "session", "id": id, "cwd": sandbox.project, "timestamp": at, "parentSession": parent});
        let message = json!({"role": "assistant", "model": "claude-opus-4-6", "usage": {"input": 1_000}});
        let call = json!({"type": "message", "id": id, "timestamp": at, "message": message});
        let file = sandbox.home.join(format!(".pi/agent/sessions/--shop--/{name}.jsonl"));
        sandbox.write(file, format!("{header}\n{call}\n"))
    };
    write(&format!("{PARENT}/a1/run-0/session"), "scout", 2, None);
    write(&format!("{PARENT}/a1/run-0/session/b2/run-0/session"), "deep", 3, None);
    assert_eq!(agreed_ids(&sandbox), ["scout"]);

    let lead = write(PARENT, "lead", 1, None);
    write(&format!("{PARENT}/tasks/2026-12-01T10-04-00-000Z_task"), "task", 4, Some(&lead));
    write("subagents/2026-12-01T10-05-00-000Z_loose", "loose", 5, Some(&lead));
    let status = sandbox.json(&["status"]);
    assert_eq!(json!([status["sessionId"], status["subagents"]["calls"]]), json!(["lead", 4]));
    assert!((status["cost"].as_f64().unwrap() - 0.025).abs() < 1e-9);
    write("2026-12-01T10-06-00-000Z_fork", "fork", 6, Some(&lead));
    assert_eq!(agreed_ids(&sandbox), ["fork", "lead"]);
}

#[test]
fn a_codex_fork_that_copied_nothing_has_its_ancestors_floor_and_only_its_own_cost() {
    let sandbox = Sandbox::new();
    let mut parent = Rollout::new("parent", "/p");
    let mut fork = parent.call(20_000).calls(9, 10_000).continued_as("fork");
    let mut second = fork.call(1_000).continued_as("second");
    let parents_file = codex(&sandbox, 1, parent.call(50_000));
    codex(&sandbox, 2, &fork);
    let file = codex(&sandbox, 3, second.call(1_000));
    let status = sandbox.json(&["status", "second"]);
    let found = ["/floor", "/L", "/forkedFrom", "/inherited/calls"].map(|at| status.pointer(at).unwrap());
    assert_eq!(json!(found), json!([20_000, 112_000, "fork", 11]));
    assert_has(&crate::statusline::settled(&sandbox, &file, &[]), "L112k/b20k");

    fs::remove_dir_all(sandbox.home.join(".codex/sessions/2026/12/02")).unwrap();
    fs::remove_file(parents_file).unwrap();
    assert_eq!(sandbox.json(&["status", "second"])["cost"], status["cost"]);
    assert_has(&sandbox.ok(&["status", "second"]), "whose transcript was not found");
}

#[test]
fn forks_of_forks_and_of_a_compacted_session_own_only_what_they_added() {
    let sandbox = Sandbox::new();
    let mut script = sandbox.script();
    script.prompt("Go").calls(3, 20_000);
    let before_compaction = script.rows.len();
    claude(&sandbox, "first", script.compact().calls(2, 15_000));
    claude(&sandbox, "second", script.calls(2, 700));
    claude(&sandbox, "third", script.calls(1, 900));
    let whole = sandbox.json(&["status", &sandbox.write("whole.jsonl", script.call(300).text())]);
    script.rows.drain(..before_compaction);
    claude(&sandbox, "fourth", &script);
    let listed = listing(&sandbox, &[]);
    assert_eq!(column(&listed["sessions"], "/forkedFrom"), json!(["third", "second", "first", null]));
    assert_eq!(column(&listed["sessions"], "/inherited/calls"), json!([5, 7, 5, null]));
    assert!((listed["cost"].as_f64().unwrap() - whole["cost"].as_f64().unwrap()).abs() < 1e-9);
    assert_eq!(sandbox.json(&["status", "second"])["cost"], listed["sessions"][2]["cost"]);
}

#[test]
fn a_pi_fork_knows_its_copied_entries_without_its_parent() {
    let sandbox = Sandbox::new();
    let header = json!({"type": "session", "id": "b", "cwd": "/p", "timestamp": "2026-12-01T11:00:00Z", "parentSession": "/s/2026_a.jsonl"});
    let call = |at: &str| json!({"type": "message", "timestamp": at, "message": {"role": "assistant", "model": "claude-opus-4-6", "usage": {"input": 1_000}}});
    let rows =
        [header, call("2026-12-01T10:00:00Z"), call("2026-12-01T11:00:09Z")].map(|row| format!("{row}\n"));
    let status = sandbox.json(&["status", &sandbox.write("b.jsonl", rows.concat())]);
    assert_eq!(
        json!([status["forkedFrom"], status["inherited"]["cost"], status["cost"]]),
        json!(["a", 0.005, 0.005])
    );
}

#[test]
fn a_teammate_adds_to_the_leader_that_was_at_work_when_it_began() {
    let sandbox = Sandbox::new();
    let member = |mut script: Script, name: Value| {
        script.row(json!({"type": "user", "teamName": "crew", "agentName": name, "message": {"role": "user", "content": "Go"}}));
        script
    };
    let mut teammate = member(sandbox.script().hours_ago(4), "tester".into());
    claude(&sandbox, "mate", teammate.call(7_000));
    claude(&sandbox, "earlier", member(sandbox.script().hours_ago(9), Value::Null).call(20_000));
    claude(
        &sandbox,
        "leader",
        member(sandbox.script().hours_ago(5), Value::Null).call(20_000).clone().hours_ago(3).call(500),
    );
    let listed = listing(&sandbox, &[]);
    assert_eq!(column(&listed["sessions"], "/sessionId"), json!(["leader", "earlier"]));
    assert_eq!(column(&listed["sessions"], "/children/0/id"), json!(["mate", null]));
}

#[test]
fn a_compressed_copy_keeps_its_subagents_and_is_listed_once() {
    let sandbox = Sandbox::new();
    let mut script = sandbox.script();
    let file = claude(&sandbox, "s1", script.call(20_000));
    let child = Script::in_folder("/p").hours_ago(1).prompt("").prompt("").call(5_000).text();
    let compressed = |text: &str| zstd::encode_all(text.as_bytes(), 1).unwrap();
    sandbox.write(file.replace(".jsonl", "/subagents/agent-a.jsonl.zst"), compressed(&child));
    let archive = sandbox.write(format!("{file}.zst"), compressed(&script.call(100).text()));
    let status = sandbox.json(&["status", &archive]);
    assert_eq!((&status["main"]["calls"], &status["subagents"]["calls"]), (&json!(2), &json!(1)));
    let listed = listing(&sandbox, &[]);
    assert_eq!((column(&listed["sessions"], "/path"), &listed["cost"]), (json!([archive]), &status["cost"]));
}

#[test]
fn a_project_is_its_worktrees_and_links_and_a_file_is_judged_where_it_lies() {
    let sandbox = Sandbox::new();
    let main = sandbox.project.to_str().unwrap();
    let (tree, link) = (format!("{main}/.trees/fix"), sandbox.home.join("link"));
    sandbox.write(format!("{tree}/.git"), format!("gitdir: {main}/.git/worktrees/fix\r\n"));
    sandbox.write(format!("{tree}/.gitignore"), "out.log\n");
    sandbox.write(".gitignore", ".trees/\n");
    std::os::unix::fs::symlink(main, &link).unwrap();
    claude(&sandbox, "in-tree", Script::in_folder(&tree).hours_ago(2).call(20_000));
    let mut linked = Script::in_folder(link.to_str().unwrap()).hours_ago(1);
    linked
        .call(21_000)
        .read(&format!("{main}/a.rs"), 30)
        .read(&format!("{tree}/b.rs"), 20)
        .read(&format!("{tree}/out.log"), 10);
    claude(&sandbox, "by-link", &linked);

    assert_eq!(column(&listing(&sandbox, &["--project", "."])["sessions"], "/project"), json!([main, main]));
    assert_eq!(
        column(&sandbox.json(&["buckets"])["files"], "/reason"),
        json!(["in_project", "in_project", "gitignored"])
    );
    let mut in_tree = sandbox.command(&["status", "--json"]);
    in_tree.command.current_dir(&tree);
    assert_eq!(in_tree.json()["worktree"], tree);
}

#[test]
fn sessions_are_sorted_filtered_and_named_by_short_ids() {
    let sandbox = Sandbox::new();
    let (dear, late) = ("0badc0de-1111-4111-8111-111111111111", "019d7e30-2f7a-7f60-a942-c59ab0be98d9");
    let mut script = sandbox.script().hours_ago(5);
    script.row(json!({"type": "ai-title", "aiTitle": "Tax\u{1b}[2J rounding", "gitBranch": "fix/tax"}));
    claude(&sandbox, dear, script.calls(4, 40_000));
    codex(&sandbox, 1, Rollout::opening(json!({"id": late, "cwd": "/srv/blog"}), script.clock).call(1_000));
    let titles = ["Draft", "Feed"].map(|name| format!("{}\r\n", json!({"id": late, "thread_name": name})));
    sandbox.write(sandbox.home.join(".codex/session_index.jsonl"), titles.concat());

    assert_eq!(column(&listing(&sandbox, &[])["sessions"], "/shortId"), json!(["b0be98d9", "0badc0de"]));
    for (filters, wanted) in [
        (["--sort", "COST"], vec![dear, late]),
        (["--limit", "1"], vec![late]),
        (["--agent", "Claude"], vec![dear]),
        (["--branch", "fix/tax"], vec![dear]),
        (["--project", "BLOG"], vec![late]),
        (["--search", "feed"], vec![late]),
    ] {
        assert_eq!(ids(&sandbox, &filters), json!(wanted), "{filters:?}");
    }
    assert_has(&sandbox.ok(&["sessions"]), "Tax?[2J rounding");
    assert_has(&sandbox.ok(&["sessions", "--search", "draft"]), "Leave out a filter");
    for command in ["status", "history", "buckets"] {
        assert_eq!(sandbox.json(&[command, "0BADC0DE"]), sandbox.json(&[command]));
    }
    assert_has(&sandbox.ok(&["status", "98d9"]), "b0be98d9 Feed");
    assert_has(&sandbox.command(&["status", "feedbeef"]).refused(), "`carrycost sessions` lists the ids");
    claude(&sandbox, "0badf00d", sandbox.script().call(5));
    assert_has(&sandbox.command(&["status", "0bad"]).refused(), "give more of the id");
}

#[test]
fn a_first_line_past_the_limit_loses_only_itself() {
    let sandbox = Sandbox::new();
    let file = claude(&sandbox, "s1", sandbox.script().prompt(&"A".repeat(33 << 20)).call(20_000));
    let status = sandbox.json(&["status"]);
    assert_eq!((&status["L"], &status["skippedLines"]), (&json!(20_000), &json!(1)), "{file}");
}

#[test]
fn pi_sessions_are_found_where_its_settings_put_them() {
    let sandbox = Sandbox::new();
    sandbox.write(
        sandbox.home.join(".pi/agent/settings.json"),
        "\u{feff}{\r\n  \"sessionDir\": \"~/kept\"\r\n}",
    );
    sandbox.write(sandbox.home.join("kept/s.jsonl"), fs::read(crate::support::case("pi-branch")).unwrap());
    assert_eq!(column(&listing(&sandbox, &[])["sessions"], "/agent"), json!(["pi"]));
}
