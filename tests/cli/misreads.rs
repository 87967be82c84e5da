//! Every surface of one session says what its files lack.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has};
use crate::statusline::statusline;

#[test]
fn each_command_names_a_renamed_usage_a_cut_child_and_a_missing_one() {
    let sandbox = Sandbox::new();
    let mut script = sandbox.script();
    script.call(20_000).tool("Agent", json!({}), "Done.").tool("Agent", json!({}), "Done.").call(500);
    let renamed = sandbox.script().call(30_000).text().replace("\"usage\"", "\"used\"");
    let file = sandbox.write("s.jsonl", script.text() + &renamed);
    sandbox.write("s/subagents/agent-a.jsonl", "{\"type\":\"assis");

    let words = "The cost may be too low: 1 line could not be read, 1 file ends in the middle of a line \
        and calls of 1 subagent were not found.";
    for command in ["status", "history", "buckets"] {
        assert_has(&sandbox.ok(&[command, &file]), words);
    }
    let gaps = json!({"skippedLines": 1, "cutFiles": 1, "unknownChildren": 1, "unknownCalls": 0});
    assert_eq!(sandbox.json(&["history", &file])["gaps"], gaps);
    let status = sandbox.json(&["status", &file]);
    assert!(gaps.as_object().unwrap().iter().all(|(name, count)| status[name] == *count), "{status}");
    sandbox.ok(&["report", &file]);
    assert_has(&fs::read_to_string(sandbox.project.join("report.html")).unwrap(), words);
}

#[test]
fn the_line_marks_a_cut_file_but_not_one_that_is_being_written() {
    let sandbox = Sandbox::new();
    let file = sandbox.write("s.jsonl", sandbox.script().call(20_000).text());
    let child = sandbox.write("s/subagents/agent-a.jsonl", "{\"type\":\"assis");
    let line = || statusline(&sandbox, &file, &["--style", "plain"]).ok();
    let date_child = |time| File::options().write(true).open(&child).unwrap().set_modified(time).unwrap();
    date_child(SystemTime::now() + Duration::from_secs(3_600));
    assert_has(&line(), "$0.13 at list price");
    date_child(SystemTime::now() - Duration::from_secs(60));
    for _first_and_from_a_checkpoint in 0..2 {
        assert_has(&line(), "$0.13+? at list price");
    }
}
