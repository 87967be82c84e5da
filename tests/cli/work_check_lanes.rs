//! `carrycost work lane`, and the rows of other homes.

use std::fs;

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has};
use crate::support::worker::Worker;
use crate::work_check::{Home, contents, runaway};

/// Homes that each hold one finished card of their own name.
fn homes<'a, const N: usize>(sandbox: &'a Sandbox, names: [&str; N]) -> [Home<'a>; N] {
    names.map(|name| {
        let home = Home::new(sandbox, name);
        home.put(&Worker::done(name, 2, 0, 10));
        home
    })
}

#[track_caller]
fn add(home: &Home, name: &str, lane: &Home) {
    home.work(&["lane", "add", name, lane.path()]).ok();
}

fn list_by_hand(home: &Home, name: &str, lane: &Home) {
    let list = json!({"version": 1, "lanes": [{"name": name, "home": lane.root}]});
    home.sandbox.write(home.store(".lanes.json"), format!("\u{feff}{list}\r\n"));
}

#[test]
fn a_lane_is_checked_and_copied_without_a_write_to_it() {
    let sandbox = Sandbox::new();
    let [main, mate] = homes(&sandbox, ["main", "mate"]);
    main.work(&["lane", "add", "api", "../home/mate"]).ok();
    mate.put(&runaway("t1"));
    let before = contents(&mate.root);
    assert_has(&main.check(), "over-budget t1 in api ");
    assert_eq!(main.stored("api/t1.events"), runaway("t1").rows);
    assert_eq!(main.cards(), ["@primary/main", "api/mate", "api/t1"]);
    let list = main.work(&["lane", "list"]).ok().split_whitespace().collect::<Vec<_>>().join(" ");
    assert_has(&list, &format!("@primary not armed 1 {} api live 2 {}", main.path(), mate.path()));
    main.work(&["lane", "retire", "api"]).ok();
    assert_eq!(contents(&mate.root), before);
}

#[test]
fn a_lane_retires_only_after_its_copy_and_then_outlives_its_home() {
    let sandbox = Sandbox::new();
    let [main, mate] = homes(&sandbox, ["main", "mate"]);
    add(&main, "api", &mate);
    let in_the_way = sandbox.write(main.store("api"), "");
    assert_has(&main.work(&["lane", "retire", "api"]).refused(), "not retired, because its copy failed");
    fs::remove_file(in_the_way).unwrap();
    fs::create_dir(mate.source("odd")).unwrap();
    assert_has(&main.work(&["lane", "retire", "api"]).refused(), "odd.events: it is not a plain file");
    assert_has(&main.work(&["lane", "list"]).ok(), " live ");

    fs::rename(mate.source("odd"), main.source("odd")).unwrap();
    mate.put(&Worker::done("last", 1, 0, 5));
    main.work(&["lane", "retire", "api"]).ok();
    fs::remove_dir(main.source("odd")).unwrap();
    fs::remove_dir_all(&mate.root).unwrap();
    assert_eq!(main.check(), "");
    assert_eq!(main.cards(), ["@primary/main", "api/last", "api/mate"]);
    assert_has(&main.work(&["lane", "list"]).ok(), " retired ");
}

#[test]
fn a_missing_home_is_told_once_and_may_be_found_again() {
    let sandbox = Sandbox::new();
    let [main, mate] = homes(&sandbox, ["main", "mate"]);
    add(&main, "api", &mate);
    let moved = Home::new(&sandbox, "moved");
    fs::rename(&mate.root, &moved.root).unwrap();
    assert_has(&main.check(), &format!("work-ledger: check error: cannot read {}: ", mate.path()));
    assert_eq!(main.check(), "");
    assert_has(&main.work(&["lane", "list"]).ok(), " missing ");
    assert_has(&main.work(&["lane", "retire", "api"]).refused(), "if it is gone for good");
    add(&main, "API", &moved);
    assert_eq!(main.cards(), ["@primary/main", "api/mate"]);
}

#[test]
fn a_secondary_homes_own_lanes_reach_the_primary_store() {
    let sandbox = Sandbox::new();
    let [main, mate, live, old] = homes(&sandbox, ["main", "mate", "live", "old"]);
    add(&main, "api", &mate);
    add(&mate, "live", &live);
    add(&mate, "old", &old);
    mate.work(&["lane", "retire", "old"]).ok();
    fs::remove_dir_all(&old.root).unwrap();
    live.put(&runaway("t1"));
    assert_has(&main.check(), "over-budget t1 in api+live ");
    mate.work(&["copy"]).ok();
    main.work(&["lane", "retire", "api"]).ok();
    [mate, live].iter().for_each(|home| fs::remove_dir_all(&home.root).unwrap());
    assert_eq!(main.cards(), ["@primary/main", "api+live/live", "api+live/t1", "api+old/old", "api/mate"]);
    assert_eq!(main.stored("api+live/t1.events"), runaway("t1").rows);
}

#[test]
fn a_home_is_never_added_twice() {
    let sandbox = Sandbox::new();
    let [main, mate, child, other] = homes(&sandbox, ["main", "mate", "child", "other"]);
    add(&main, "api", &mate);
    add(&main, "api", &mate);
    add(&mate, "child", &child);
    for (home, again) in [(&main, &main), (&main, &mate), (&main, &child), (&child, &main)] {
        assert_has(&home.work(&["lane", "add", "again", again.path()]).refused(), "would count twice");
    }
    assert_has(&main.work(&["lane", "add", "API", other.path()]).refused(), "lane api is ");
    main.work(&["lane", "retire", "api"]).ok();
    assert_has(&main.work(&["lane", "add", "again", mate.path()]).refused(), "add it under that name");
    add(&main, "api", &mate);
    assert_eq!(main.cards(), ["@primary/main", "api+child/child", "api/mate"]);
}

#[test]
fn a_circle_of_homes_counts_each_once() {
    let sandbox = Sandbox::new();
    let [a, b, c] = homes(&sandbox, ["a", "b", "c"]);
    list_by_hand(&a, "b", &b);
    list_by_hand(&b, "c", &c);
    list_by_hand(&c, "a", &a);
    for home in [&a, &b, &c].repeat(3) {
        assert_eq!(home.check(), "");
    }
    assert_eq!(a.cards(), ["@primary/a", "b+c/c", "b/b"]);
}

#[test]
fn a_name_cannot_lead_outside_the_store() {
    let sandbox = Sandbox::new();
    let [main, mate] = homes(&sandbox, ["main", "mate"]);
    for name in ["..", "../out", "/out", "a/b", "a\\b", ".cursor", "@primary", "a+b", "", &"a".repeat(65)] {
        assert_has(&main.work(&["lane", "add", name, mate.path()]).refused(), "a lane's name is ");
        assert_has(&main.work(&["lane", "retire", name]).refused(), "a lane's name is ");
    }
    assert_has(&main.work(&["lane", "add", "api", "nowhere"]).refused(), "cannot read nowhere");
    assert_has(&main.work(&["lane", "retire", "api"]).refused(), "there is no lane api");

    list_by_hand(&main, "../out", &mate);
    sandbox.write(main.source("t1"), "v1 ts=1 id=../../out row=spawn parent=../../out\n");
    assert_has(&main.check(), ".lanes.json: a lane's name is ");
    assert!(!contents(&sandbox.home).iter().any(|entry| entry.split(' ').next().unwrap().contains("/out")));
}

#[test]
fn a_list_of_another_version_is_left_alone() {
    let sandbox = Sandbox::new();
    let [main, mate] = homes(&sandbox, ["main", "mate"]);
    let newer = r#"{"version": 2, "lanes": {}}"#;
    sandbox.write(main.store(".lanes.json"), newer);
    assert_has(&main.work(&["lane", "add", "api", mate.path()]).refused(), "expected version 1, found 2");
    assert_has(&main.check(), "expected version 1, found 2");
    assert_eq!((main.check(), main.stored(".lanes.json")), (String::new(), newer.to_owned()));
}
