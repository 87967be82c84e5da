//! `include` and `exclude`.

use std::fs;

use crate::sandbox::{Sandbox, assert_has};

#[test]
fn a_choice_holds_until_it_is_reset() {
    let sandbox = Sandbox::new();
    let held = sandbox.write("src/cart.rs", "");
    let transcript = sandbox.script().call(30_000).read(&held, 500).text();
    sandbox.write(sandbox.home.join(".claude/projects/shop/s.jsonl"), transcript);
    for (args, reason) in [
        (&["exclude", "src"][..], "user_excluded"),
        (&["exclude", "--reset", "src/"], "in_project"),
        (&["exclude", "./src/cart.rs"], "user_excluded"),
        (&["include", &held], "user_included"),
    ] {
        sandbox.ok(args);
        assert_eq!(sandbox.json(&["buckets"])["files"][0]["reason"], reason, "{args:?}");
    }
}

#[test]
fn damaged_overrides_are_named_and_left_as_they_are() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.ok(&["exclude", "later.rs"]), "does not exist yet");
    let mut stored = walkdir::WalkDir::new(&sandbox.home).into_iter().map(|entry| entry.unwrap().into_path());
    let file = stored.find(|path| path.extension().is_some_and(|extension| extension == "json")).unwrap();
    let name = sandbox.write(&file, "{ oops");
    assert_has(&sandbox.command(&["include", "later.rs"]).refused(), &name);
    assert_eq!(fs::read_to_string(file).unwrap(), "{ oops");
}

#[test]
fn an_empty_path_is_refused_and_a_skill_is_not_looked_for_on_the_disk() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.command(&["exclude", "src", ""]).refused(), "a path is empty");
    assert_eq!(fs::read_dir(&sandbox.home).unwrap().count(), 0);
    assert_eq!(sandbox.ok(&["include", "skill:review"]), "Included skill:review\n");
}
