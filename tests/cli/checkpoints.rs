//! A statusline that resumes shows what one with no checkpoint shows.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has};
use crate::statusline::{MEASURING, RED, first, settled, statusline};
use crate::support::{Script, case};

const FILE: &str = "session.jsonl";
/// This style shows the total cost, which a call counted twice would change.
const PLAIN: &[&str] = &["--style", "plain"];

#[track_caller]
fn resumed(sandbox: &Sandbox) -> String {
    let (file, other) = (sandbox.project.join(FILE), Sandbox::new());
    let line = settled(sandbox, &file, PLAIN);
    assert_eq!(line, settled(&other, &file, PLAIN));
    line
}

fn cached(sandbox: &Sandbox, extension: &str) -> PathBuf {
    let mut files =
        fs::read_dir(sandbox.home.join(".cache/carrycost")).unwrap().map(|file| file.unwrap().path());
    files.find(|file| file.extension().is_some_and(|own| own == extension)).unwrap()
}

fn calls(sandbox: &Sandbox, count: usize) -> String {
    sandbox.script().prompt("Go").call(40_000).calls(count, 300).text()
}

#[test]
fn pieces_cut_anywhere_equal_a_fresh_read() {
    let sandbox = Sandbox::new();
    for piece in calls(&sandbox, 400).as_bytes().chunks(9_973) {
        sandbox.append(FILE, piece);
        resumed(&sandbox);
    }
    assert_has(&resumed(&sandbox), "160k context");
}

#[test]
fn a_cut_rewritten_edited_or_deleted_transcript_is_noticed() {
    let sandbox = Sandbox::new();
    let text = calls(&sandbox, 60);
    let mut rows: Vec<String> = text.split_inclusive('\n').map(str::to_owned).collect();
    rows[30] = rows[30].replace("\"output_tokens\":100", "\"output_tokens\":999");
    let longer = sandbox.script().prompt("Other").call(20_000).calls(90, 700).text();
    let mut previous = String::new();
    for content in [&text, &rows.concat(), &text[..text.len() / 2], &longer] {
        sandbox.write(FILE, content);
        let line = resumed(&sandbox);
        assert_ne!(line, std::mem::replace(&mut previous, line.clone()));
    }
    fs::remove_file(sandbox.project.join(FILE)).unwrap();
    assert_eq!(statusline(&sandbox, FILE, PLAIN).ok(), MEASURING);
    sandbox.write(FILE, "");
    assert_eq!(statusline(&sandbox, FILE, PLAIN).ok(), MEASURING);
}

const HARMS: [fn(PathBuf) -> std::io::Result<()>; 5] = [
    |_| Ok(()),
    fs::remove_file,
    |file| fs::write(file, ""),
    |file| fs::write(&file, &fs::read(&file)?[..40]),
    |file| fs::write(&file, fs::read(&file)?.iter().map(|byte| byte ^ 1).collect::<Vec<_>>()),
];

#[test]
fn replayed_calls_count_once_whatever_befell_the_cache() {
    let sandbox = Sandbox::new();
    let text = calls(&sandbox, 300);
    sandbox.write(FILE, &text);
    let expected = resumed(&sandbox);
    for extension in ["checkpoint", "ids"] {
        for harm in HARMS {
            harm(cached(&sandbox, extension)).unwrap();
            sandbox.append(FILE, text.split_inclusive('\n').skip(5).take(20).collect::<String>());
            assert_eq!(settled(&sandbox, FILE, PLAIN), expected, "{extension}");
        }
    }
}

/// A search that shows one line of each file.
fn search(script: &mut Script, files: std::ops::Range<usize>) -> &mut Script {
    let hits = String::from_iter(files.map(|file| format!("src/f{file}.rs:1:{}\n", "x".repeat(100))));
    script.tool("Grep", json!({"pattern": "x", "output_mode": "content"}), &hits).call(hits.len() as u64)
}

/// The baseline on a resumed line, which a file that was lost or counted twice would change.
#[track_caller]
fn resumed_baseline(sandbox: &Sandbox, script: &Script) -> u64 {
    let file = sandbox.project.join(FILE);
    let known = fs::metadata(&file).map_or(0, |file| file.len() as usize);
    sandbox.append(FILE, &script.text()[known..]);
    let line = settled(sandbox, &file, &[]);
    assert_eq!(line, settled(&Sandbox::new(), &file, &[]));
    line.split_once("/b").unwrap().1.split_once('k').unwrap().0.parse().unwrap()
}

#[test]
fn thousands_of_files_leave_the_checkpoint_small_and_the_reading_exact() {
    let sandbox = Sandbox::new();
    let mut script = sandbox.script();
    let early = resumed_baseline(&sandbox, search(script.prompt("Go").call(40_000), 0..1_000));
    let parent = script.rows.last().unwrap()["uuid"].clone();
    let all = resumed_baseline(&sandbox, search(script.prompt("Look further"), 1_000..3_000));
    assert!(all > early + 50);
    assert_eq!(fs::metadata(cached(&sandbox, "checkpoint")).unwrap().len(), 4_096);

    for (harm, start) in HARMS.into_iter().zip((0..).step_by(200)) {
        harm(cached(&sandbox, "files")).unwrap();
        assert_eq!(resumed_baseline(&sandbox, search(&mut script, start..start + 200)), all);
    }
    assert_eq!(resumed_baseline(&sandbox, search(&mut script, 900..1_300)), all);

    script.row(json!({"type": "user", "parentUuid": parent, "message": {"content": "Again"}})).call(100);
    assert_eq!(resumed_baseline(&sandbox, &script), early);
    assert_eq!(resumed_baseline(&sandbox, search(script.compact().call(40_000), 0..1_000)), early);
}

#[test]
fn an_unwritable_home_still_gives_the_line() {
    let sandbox = Sandbox::new();
    let run = statusline(&sandbox, case("steady-red"), &[]).env("HOME", sandbox.write("a-file", ""));
    assert_eq!(first(&run.ok()), RED);
}

#[test]
fn changed_settings_ignore_rules_and_overrides_take_effect() {
    let sandbox = Sandbox::new();
    let held = sandbox.write("big.rs", "");
    sandbox.write(FILE, sandbox.script().call(40_000).read(&held, 2_000).calls(30, 1_000).text());
    let line = || settled(&sandbox, FILE, &[]);
    let original = line();
    sandbox.write(".gitignore", "big.rs\r\n");
    assert_has(&line(), "/b40k");
    assert_ne!(line(), original);
    sandbox.ok(&["include", "big.rs"]);
    assert_eq!(line(), original);
    sandbox.settings("cRatio = 100");
    assert_ne!(line(), original);
    sandbox.settings("[statusline]\nascii = true");
    assert!(line().is_ascii());
}

#[test]
fn twenty_at_once_agree() {
    let sandbox = Sandbox::new();
    for piece in calls(&sandbox, 300).as_bytes().chunks(70_000) {
        sandbox.append(FILE, piece);
        let lines = std::thread::scope(|scope| {
            [(); 20].map(|()| scope.spawn(|| settled(&sandbox, FILE, PLAIN))).map(|run| run.join().unwrap())
        });
        assert_eq!(lines.to_vec(), vec![resumed(&sandbox); 20]);
    }
}

#[test]
fn a_long_first_scan_shows_no_partial_reading() {
    let sandbox = Sandbox::new();
    sandbox.write(FILE, sandbox.script().call(40_000).calls(20_000, 10).text());
    assert_has(&settled(&sandbox, FILE, &[]), "L240k/b40k");
}

#[test]
fn a_run_with_other_settings_leaves_the_checkpoint_alone() {
    let sandbox = Sandbox::new();
    let file = sandbox.write(FILE, calls(&sandbox, 3));
    resumed(&sandbox);
    let checkpoint = cached(&sandbox, "checkpoint");
    let before = fs::read(&checkpoint).unwrap();
    statusline(&sandbox, file, &["--config", &sandbox.write("other.toml", "cRatio = 3")]).ok();
    assert_eq!(fs::read(&checkpoint).unwrap(), before);
}
