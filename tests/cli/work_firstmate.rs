//! `carrycost work` in a home where firstmate's own check runs too.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has};
use crate::support::worker::Worker;
use crate::work_check::{Home, contents, runaway};

const THEIR_CURSOR: &str = "budget @primary t1 3\ndigested @primary c1\n";

#[test]
fn a_check_leaves_firstmates_lock_cursor_and_files_alone() {
    let sandbox = Sandbox::new();
    let home = Home::new(&sandbox, "main");
    home.put(&runaway("t1"));
    (0..150).for_each(|n| home.put(&Worker::spawned(&format!("c{n}"), "rating=none")));
    sandbox.write(home.store(".cursor"), THEIR_CURSOR);
    let before = contents(&home.root.join("state"));
    assert!(home.check().starts_with("work-ledger: over-budget t1 "));
    assert_eq!((home.check(), home.stored(".cursor")), (String::new(), THEIR_CURSOR.to_owned()));
    assert_has(&home.work(&["tidy"]).refused(), "belongs to firstmate");
    assert_eq!(contents(&home.root.join("state")), before);
    fs::create_dir(home.store(".lock")).unwrap();
}

#[test]
fn what_an_older_store_has_in_firstmates_way_is_moved() {
    let sandbox = Sandbox::new();
    let home = Home::new(&sandbox, "main");
    home.put(&runaway("t1"));
    sandbox.write(home.root.join("data/backlog.md"), "");
    sandbox.write(home.store(".lock"), "");
    sandbox.write(home.store(".cursor"), "work-ledger-cursor v1\nover\t@primary\tt1\t3\n");
    assert_eq!(home.check(), "");
    assert!(!home.store(".lock").exists() && !home.store(".cursor").exists());
}

#[test]
fn a_hook_keeps_out_while_firstmate_checks_and_takes_over_a_stale_lock() {
    let sandbox = Sandbox::new();
    let home = Home::new(&sandbox, ".local/share/carrycost");
    let hook = || sandbox.command(&["hook"]).stdin(json!({"hook_event_name": "Stop"})).ok();
    home.work(&["arm"]).ok();
    home.put(&runaway("t1"));
    fs::create_dir(home.store(".lock")).unwrap();
    assert_eq!(hook(), "");
    assert!(home.store(".lock").is_dir() && !home.store("@primary").exists());
    File::open(home.store(".lock"))
        .unwrap()
        .set_modified(SystemTime::now() - Duration::from_secs(121))
        .unwrap();
    assert_has(&hook(), "The work on t1 ");
    assert!(!home.store(".lock").exists());
}

#[test]
fn its_local_second_mates_are_lanes() {
    let sandbox = Sandbox::new();
    let [main, api, web] = ["main", "the api", "web"].map(|name| Home::new(&sandbox, name));
    api.put(&runaway("t1"));
    web.put(&runaway("t2"));
    let (api_path, web_path) = (api.path(), web.path());
    let registry = format!(
        "\u{feff}- api - The API (v2; new) (home: {api_path}; scope: a (b); projects: p; added 2026-07-14)\r\n\r\n\
         # Others\n- far - Remote (host: box; root: /srv; home: {web_path}; scope: s; projects: p)\n\
         - ../out - No name (home: {web_path}; scope: s)\n- API - Twice (home: {web_path}; scope: s)\n- a note\n"
    );
    sandbox.write(main.root.join("data/secondmates.md"), &registry);
    let before = contents(&api.root);
    assert!(main.check().starts_with("work-ledger: over-budget t1 in api "));
    assert_eq!((main.cards(), contents(&api.root)), (vec!["api/t1".to_owned()], before));
    assert_has(&main.work(&["lane", "list"]).ok(), api_path);
    assert_has(&main.work(&["lane", "add", "again", api_path]).refused(), "would count twice");
    assert_has(&main.work(&["lane", "add", "api", web_path]).refused(), "lane api is ");

    main.work(&["lane", "retire", "api"]).ok();
    fs::remove_dir_all(&api.root).unwrap();
    assert_eq!((main.check(), main.cards()), (String::new(), vec!["api/t1".to_owned()]));
    assert_eq!(fs::read_to_string(main.root.join("data/secondmates.md")).unwrap(), registry);
}
