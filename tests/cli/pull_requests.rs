//! What each pull request and branch cost, and the filters for them.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::support::rollout::Rollout;
use crate::support::{START, Script};
use crate::usage::{as_session, counts, file};

const HOUR: i64 = 3_600_000;

/// A Claude Code session that begins so many hours after the first.
struct Work {
    script: Script,
    marked: usize,
}

impl Work {
    fn new(folder: &str, hour: i64) -> Self {
        Self { script: Script { clock: START + hour * HOUR, ..Script::in_folder(folder) }, marked: 0 }
    }

    fn calls(mut self, count: usize) -> Self {
        self.script.calls(count, 1_000);
        self
    }

    /// One call, and the row by which the client links the pull request.
    fn runs(mut self, command: &str, repository: &str, number: u32) -> Self {
        let address = format!("https://github.com/{repository}/pull/{number}");
        self.script.tool("Bash", json!({"command": command}), &address);
        self.links(repository, number)
    }

    fn links(mut self, repository: &str, number: u32) -> Self {
        let address = format!("https://github.com/{repository}/pull/{number}");
        self.script.row(
            json!({"type": "pr-link", "prNumber": number, "prUrl": address, "prRepository": repository}),
        );
        self
    }

    /// The rows since the last such mark were written on this branch.
    fn on(mut self, branch: &str) -> Self {
        self.script.rows[self.marked..].iter_mut().for_each(|row| row["gitBranch"] = branch.into());
        Self { marked: self.script.rows.len(), ..self }
    }

    fn filed(self, sandbox: &Sandbox, id: &str) -> String {
        file(sandbox, id, as_session(id, &self.script))
    }
}

fn shop(hour: i64) -> Work {
    Work::new("/srv/shop", hour)
}

/// Each pull request with its calls, by name.
fn by_pr(sandbox: &Sandbox, more: &[&str]) -> Value {
    let mut rows = counts(&sandbox.ever(&[&["usage", "--by", "pr"], more].concat()), "pr");
    rows.as_array_mut().unwrap().sort_by_key(Value::to_string);
    rows
}

fn codex(branch: &str, hour: i64) -> Rollout {
    Rollout::opening(
        json!({"id": "codex-one", "cwd": "/srv/shop", "git": {"branch": branch}}),
        START + hour * HOUR,
    )
}

fn file_rollout(sandbox: &Sandbox, rollout: &Rollout) {
    sandbox.write(sandbox.home.join(".codex/sessions/2026/12/01/rollout-codex-one.jsonl"), rollout.text());
}

/// Shop's #42 has 3 + 2 + 4 calls in three sessions, the blog's #42 has 2, and 5 + 1 are on `main`.
fn two_projects() -> Sandbox {
    let sandbox = Sandbox::new();
    shop(0).calls(5).on("main").calls(3).on("cart").filed(&sandbox, "first");
    shop(1).calls(1).runs("gh pr create --fill", "acme/shop", 42).on("cart").filed(&sandbox, "second");
    file_rollout(&sandbox, codex("cart", 2).calls(4, 1_000));
    let blog = Work::new("/srv/blog", 0).calls(1).on("main").calls(2).links("acme/blog", 42).on("cart");
    blog.filed(&sandbox, "blog");
    sandbox
}

#[test]
fn a_pull_request_gets_its_branchs_calls_in_every_session_also_when_they_are_gone() {
    let sandbox = two_projects();
    let expected = json!([["acme/blog#42", 2], ["acme/shop#42", 9], [null, 6]]);
    let [claude, codex] = [".claude", ".codex"].map(|name| sandbox.home.join(name).display().to_string());
    assert_eq!(by_pr(&sandbox, &[&claude, &codex]), expected);
    assert_eq!(by_pr(&sandbox, &[]), expected);
    std::fs::remove_dir_all(sandbox.home.join(".claude")).unwrap();
    assert_eq!(by_pr(&sandbox, &[]), expected);
}

#[test]
fn every_grouping_has_the_same_total() {
    let sandbox = two_projects();
    let total = sandbox.ever(&["usage"])["total"].clone();
    for key in carrycost::query::Key::ALL {
        let report = sandbox.ever(&["usage", "--by", &format!("{},pr", key.name())]);
        let sum = |field| {
            report["rows"].as_array().unwrap().iter().map(|row| row[field].as_f64().unwrap()).sum::<f64>()
        };
        assert_eq!((&report["total"], sum("calls")), (&total, 17.0), "{key:?}");
        assert!((sum("cost") - total["cost"].as_f64().unwrap()).abs() < 1e-9, "{key:?}");
    }
}

#[test]
fn filters_count_only_the_matching_calls() {
    let sandbox = two_projects();
    for (filter, calls) in [
        (["--pr", "42"], 11),
        (["--pr", "#42"], 11),
        (["--pr", "shop#42"], 9),
        (["--pr", "Acme/Shop#42"], 9),
        (["--pr", "https://github.com/acme/blog/pull/42/files"], 2),
        (["--branch", "main"], 6),
        (["--model", "Opus"], 13),
        (["--model", "opus 4.6"], 13),
        (["--model", "gpt-5.5"], 4),
        (["--model", "gpt-5"], 0),
    ] {
        let total = sandbox.ever(&[&["usage"], &filter[..]].concat())["total"].clone();
        assert_eq!(total["calls"], calls, "{filter:?}");
        let audit = sandbox.ever(&[&["audit"], &filter[..]].concat());
        let listing = sandbox.json(&[&["sessions", "--days", "9999"], &filter[..]].concat());
        for other in [audit, listing] {
            assert!(
                (other["pricedCost"].as_f64().unwrap() - total["pricedCost"].as_f64().unwrap()).abs() < 1e-9
            );
        }
    }
    for command in ["usage", "audit", "sessions"] {
        assert_has(&sandbox.ok(&[command, "--pr", "7"]), "The calls have: acme/shop#42, acme/blog#42.");
        assert_has(&sandbox.command(&[command, "--pr", "soon"]).refused(), "names no pull request");
    }
}

#[test]
fn a_branch_belongs_to_its_project() {
    let sandbox = two_projects();
    let report = sandbox.ever(&["usage", "--by", "branch", "--branch", "main"]);
    assert_eq!(counts(&report, "project"), json!([["/srv/shop", 5], ["/srv/blog", 1]]));
    assert_has(&sandbox.ok(&["usage", "--by", "branch", "--since", "all"]), "blog: main");
}

#[test]
fn a_reused_branch_and_a_session_with_several() {
    let sandbox = Sandbox::new();
    let first = shop(0).calls(1).runs("gh pr create", "acme/shop", 1).calls(2);
    let merged = first.runs("gh pr merge --squash", "acme/shop", 1);
    let second = merged.calls(2).runs("gh pr create", "acme/shop", 2).on("work");
    // The client repeats its row on the next branch.
    second
        .calls(1)
        .links("acme/shop", 2)
        .runs("gh pr create", "acme/shop", 3)
        .on("other")
        .filed(&sandbox, "one");
    shop(1).calls(1).on("work").filed(&sandbox, "two");
    assert_eq!(by_pr(&sandbox, &[]), json!([["acme/shop#1", 5], ["acme/shop#2", 4], ["acme/shop#3", 2]]));
}

#[test]
fn a_link_from_another_branch_takes_no_unrelated_calls() {
    let sandbox = Sandbox::new();
    shop(0).calls(7).on("main").calls(3).on("tax").filed(&sandbox, "earlier");
    shop(1).calls(1).runs("cd ../wt && gh pr create", "acme/shop", 1).on("main").filed(&sandbox, "on-main");
    shop(2).runs("gh pr create --head acme:tax", "acme/shop", 2).on("vat").filed(&sandbox, "on-vat");
    shop(3)
        .runs("gh pr view 3", "acme/shop", 3)
        .calls(1)
        .links("acme/shop", 3)
        .on("vat")
        .filed(&sandbox, "views");
    shop(4).runs("git push", "acme/shop", 4).on("main").filed(&sandbox, "pushes");
    assert_eq!(by_pr(&sandbox, &[]), json!([["acme/shop#1", 2], ["acme/shop#2", 3], [null, 7 + 1 + 2 + 1]]));
}

#[test]
fn codex_links_by_its_command_and_by_its_apps_directive() {
    let address = "https://github.com/acme/shop/pull/8";
    let script = "git switch -c tax && cat >b <<'EOF'\nDon't.\nEOF\ngh pr create -F b";
    let call = json!({"type": "function_call", "name": "exec_command", "call_id": "c", "arguments": json!({"cmd": script}).to_string()});
    let output =
        json!({"type": "function_call_output", "call_id": "c", "output": format!("Output:\n{address}\n")});
    let item = json!({"type": "CommandExecution", "command": ["bash", "-lc", "gh pr create -H tax"], "aggregated_output": address});
    let directive =
        format!("Done.\n::git-create-pr{{cwd=\"/srv/shop\" branch=\"tax\" url=\"{address}\" isDraft=true}}");
    let answer = json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": directive}]});
    for rows in [
        vec![("response_item", call), ("response_item", output)],
        vec![("event_msg", json!({"type": "item_completed", "item": item}))],
        vec![("response_item", answer)],
    ] {
        let (sandbox, mut rollout) = (Sandbox::new(), codex("main", 0));
        rollout.calls(2, 1_000);
        for (kind, payload) in rows {
            rollout.row(kind, payload);
        }
        file_rollout(&sandbox, rollout.call(1_000));
        shop(1).calls(5).on("main").calls(1).on("tax").filed(&sandbox, "claude");
        assert_eq!(by_pr(&sandbox, &[]), json!([["acme/shop#8", 4], [null, 5]]));
    }
}

#[test]
fn a_worktree_that_is_gone_counts_for_its_repository() {
    let sandbox = Sandbox::new();
    let folders = [
        "/srv/shop",
        "/srv/shop/.trees/1",
        "/srv/shop/.claude/worktrees/fix",
        "/srv/shop.worktrees/2",
        "/home/ann/.codex/worktrees/a1b2/shop",
        "/home/ann",
        "/home/ann/.config/nvim",
    ];
    for (number, folder) in folders.into_iter().enumerate() {
        Work::new(folder, 0)
            .calls(1)
            .links("acme/shop", 1)
            .on("cart")
            .filed(&sandbox, &format!("s-{number}"));
    }
    let projects = || counts(&sandbox.ever(&["usage", "--by", "project"]), "project");
    assert_eq!(projects(), json!([["/srv/shop", 5], ["/home/ann", 1], ["/home/ann/.config/nvim", 1]]));
    sandbox.ok(&["usage", "forget", "--project", "/srv/shop", "--yes"]);
    assert_eq!(projects(), json!([["/home/ann", 1], ["/home/ann/.config/nvim", 1]]));
}
