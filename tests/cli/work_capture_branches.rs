//! Cards from branches, their pull requests and their merges.

use serde_json::json;

use crate::sandbox::Sandbox;
use crate::work_agent::{Agent, PATH, card, cards, rows, shell, state};

const ADDRESS: &str = "https://example.invalid/shop/pull/7";
const COMMIT: &str = "echo a >a; git add a; git commit -m a; echo b >b; git add b; git commit -m b";
const DIVERGE: &str = "git checkout main; echo c >c; git add c; git commit -m c";

fn repository(script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    shell(&sandbox, &format!("git init -b main; git commit --allow-empty -m first; {script}"));
    sandbox
}

fn stamps(sandbox: &Sandbox, id: &str) -> Vec<String> {
    let mut rows = rows(sandbox, id, "row pr");
    rows.retain(|row| row.starts_with("pr-ready") || row.starts_with("merged"));
    rows
}

#[test]
fn the_card_is_the_variable_else_the_branch_else_the_session() {
    let sandbox = repository("git worktree add -b feat/cart ../cart; mkdir ../cart/src");
    let in_worktree =
        |id| Agent { folder: sandbox.project.with_file_name("cart/src"), ..Agent::new(&sandbox, id) };
    let parent = |agent: Agent| agent.prompt("Go").rows("parent").remove(0);
    assert_eq!(parent(Agent::new(&sandbox, "s1")), "");
    assert_eq!([parent(in_worktree("s2")), parent(in_worktree("s3"))], ["feat-cart"; 2]);
    assert_eq!(
        parent(Agent { variables: vec![("CARRYCOST_CARD", "SHOP-12")], ..in_worktree("s4") }),
        "SHOP-12"
    );
    shell(
        &sandbox,
        "git checkout -b develop; git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/develop",
    );
    assert_eq!(parent(Agent::new(&sandbox, "s5")), "");
    shell(&sandbox, "git checkout --detach; git init -b feat/cart ../other");
    assert_eq!(parent(Agent::new(&sandbox, "s6")), "");
    let elsewhere = Agent { folder: sandbox.project.with_file_name("other"), ..Agent::new(&sandbox, "s7") };
    assert_eq!(parent(elsewhere), "feat-cart.2");
    let own = sandbox.project.file_name().unwrap().to_str().unwrap();
    let cards = sandbox.ok(&["work", "cards"]);
    assert!(
        cards.contains(&format!("feat-cart ({own})")) && cards.contains("feat-cart.2 (other)"),
        "{cards}"
    );
}

#[test]
fn the_rating_is_the_variables_else_the_descriptions_else_the_prompts() {
    let sandbox = repository(
        "git checkout -b cart; git config branch.other.description '(rating: 7)'
        git config branch.cart.description 'Sum; \"fast\"\n(rating:\t2 by=\"R\")\n(parent: epic)'",
    );
    let rating = |agent: Agent| agent.prompt("(rating: 3)").stop().rows("parent rating rater").remove(0);
    assert_eq!(rating(Agent::new(&sandbox, "s1")), "cart 2 R");
    assert_eq!(
        rating(Agent { variables: vec![("CARRYCOST_TITLE", "(rating: 1)")], ..Agent::new(&sandbox, "s2") }),
        "cart 1"
    );
    assert_eq!(rows(&sandbox, "cart", "row parent"), ["branch", "spawn epic"]);
    assert_eq!((cards(&sandbox).len(), card(&sandbox, "epic")["rating"].as_f64()), (1, Some(2.0)));
}

#[test]
fn a_branch_merged_locally_completes_its_card_once() {
    for merge in [
        "git checkout main; git merge cart".to_owned(),
        format!("{DIVERGE}; git merge --no-edit cart; git branch -d cart"),
        format!("{DIVERGE}; git merge --no-commit cart; git commit --no-edit"),
        format!("{DIVERGE}; git rebase main cart; git push . cart:main"),
        format!("{DIVERGE}; git cherry-pick main..cart; git branch -D cart"),
        "git checkout main; git pull --ff-only . cart; git branch -d cart; git gc".to_owned(),
    ] {
        let sandbox = repository("git checkout -b cart");
        Agent::new(&sandbox, "s1").prompt("Go").runs(COMMIT).stop();
        assert_eq!(card(&sandbox, "cart")["stage"], "idle");
        shell(&sandbox, &merge);
        for _ in 0..2 {
            assert_eq!(card(&sandbox, "cart")["stage"], "merged", "{merge}");
        }
        assert_eq!(stamps(&sandbox, "cart"), ["merged"]);
    }
}

#[test]
fn a_branch_that_is_only_level_with_main_or_partly_in_it_is_not_merged() {
    for script in [
        format!("{DIVERGE}; git merge cart; git checkout cart; git merge main"),
        format!("{COMMIT}; {DIVERGE}; git cherry-pick cart~1"),
        format!("{COMMIT}; {DIVERGE}; git checkout cart; git reset --hard main"),
        format!("{COMMIT}; git branch cart-2 cart~1; git checkout main; git merge cart-2"),
    ] {
        let sandbox = repository("git checkout -b cart");
        Agent::new(&sandbox, "s1").prompt("Go").runs(&script).stop();
        assert_eq!(card(&sandbox, "cart")["stage"], "idle", "{script}");
    }
}

#[test]
fn work_on_a_branch_after_its_merge_is_a_new_card() {
    let sandbox = repository(&format!("git checkout -b cart; {COMMIT}"));
    Agent::new(&sandbox, "s1").prompt("Go").stop();
    shell(&sandbox, "git checkout main; git merge cart; git checkout cart");
    Agent::new(&sandbox, "s2").prompt("Go").stop();
    assert_eq!([&card(&sandbox, "cart")["stage"], &card(&sandbox, "cart.2")["stage"]], ["merged", "idle"]);
}

#[test]
fn a_branch_that_a_session_makes_joins_its_card() {
    let sandbox = repository("true");
    Agent::new(&sandbox, "s1").prompt("Go (rating: 2)").runs("git checkout -b cart").runs(COMMIT).stop();
    let next = Agent::new(&sandbox, "s2");
    next.prompt("Go on").runs("git checkout main; git merge cart; git branch -d cart").stop();
    assert_eq!(next.rows("parent")[0], "s1");
    assert_eq!((cards(&sandbox).len(), card(&sandbox, "s1")["stage"].clone()), (1, json!("merged")));
}

#[test]
fn the_agents_gh_calls_stamp_its_card_once() {
    let create =
        "git push -u origin cart && GH_PAGER= gh pr create --title \"Don't; stop\" --body \"$(cat <<'EOF'
It's \"odd.
gh pr merge --draft
EOF
)\" 2>&1 | tail -3";
    for name in ["claude", "codex"] {
        let sandbox = repository("git checkout -b cart");
        let agent = Agent { name, ..Agent::new(&sandbox, "s1") };
        agent
            .prompt("Go")
            .ran(create, &format!("remote: https://example.invalid/shop/pull/new/cart\n{ADDRESS}\n"));
        assert_eq!(stamps(&sandbox, "cart"), [format!("pr-ready {ADDRESS}")]);
        agent
            .ran("gh pr ready", "")
            .ran("# Let's land it\ngh pr merge --squash 2>&1", "")
            .ran("gh pr merge 7", "");
        assert_eq!(stamps(&sandbox, "cart"), [format!("pr-ready {ADDRESS}"), format!("merged {ADDRESS}")]);
    }
}

#[test]
fn a_draft_a_failure_a_mention_and_another_pull_request_stamp_nothing() {
    let sandbox = repository("git checkout -b cart");
    let agent = Agent::new(&sandbox, "s1");
    agent.prompt("Go");
    for (command, output) in [
        ("gh pr create --fill", "aborted: you must first push the current branch"),
        ("gh pr create --draft --fill", ADDRESS),
        ("gh pr ready --undo", ""),
        ("gh pr merge --auto --squash", ""),
        ("gh pr merge | tail", "X Pull request shop#7 is not mergeable"),
        ("gh pr merge", "bash: gh: command not found"),
        ("echo gh pr merge; git commit -m 'x; gh pr merge'", ""),
        ("gh pr view 7", ADDRESS),
        ("gh pr merge 17", ""),
        ("gh pr merge other-branch", ""),
    ] {
        agent.ran(command, output);
        assert_eq!(stamps(&sandbox, "cart"), [""; 0], "{command}");
    }
    agent.ran("gh pr ready 7", "");
    shell(&sandbox, "git checkout main");
    Agent::new(&sandbox, "s2").prompt("Review").ran("gh pr merge 17", "").ran("gh pr merge -t Cart '#7'", "");
    assert_eq!(stamps(&sandbox, "cart"), [format!("pr-ready {ADDRESS}"), format!("merged {ADDRESS}")]);
    assert_eq!(stamps(&sandbox, "s2"), [""; 0]);
}

#[test]
fn deleted_branches_are_let_go_but_the_newest_may_still_be_pulled() {
    let sandbox = repository("git branch kept; git pack-refs --all; rm .git/logs/refs/heads/kept");
    let watched = || std::fs::read_dir(state(&sandbox).join("work-branches")).unwrap().count() - 1;
    let work_on = |name: &str| {
        shell(&sandbox, &format!("git checkout -b {name} main"));
        let commit = format!("echo >{name}; git add .; git commit -m {name}");
        Agent::new(&sandbox, &format!("on-{name}")).prompt("Go").runs(&commit).stop();
        shell(&sandbox, &format!("git checkout main; git branch -D {name}"));
    };
    shell(&sandbox, "git symbolic-ref HEAD refs/heads/kept");
    Agent::new(&sandbox, "on-kept").prompt("Go").stop();
    (0..8).for_each(|number| work_on(&format!("old{number}")));
    assert_eq!(watched(), 9);
    sandbox.command(&["work", "check"]).env("PATH", PATH).ok();
    assert_eq!((watched(), cards(&sandbox).len()), (6, 9));

    let sandbox = repository("git checkout -b cart");
    Agent::new(&sandbox, "s1").prompt("Go").runs(COMMIT).stop();
    shell(&sandbox, "git tag remote; git checkout main; git branch -D cart");
    assert_eq!(card(&sandbox, "cart")["stage"], "idle");
    shell(&sandbox, "git pull --ff-only . remote");
    assert_eq!(card(&sandbox, "cart")["stage"], "merged");
}
