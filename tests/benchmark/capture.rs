//! The hook, at each event that the work ledger records.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::bench::{self, Bench, Contender, race};
use crate::transcript::Transcript;

const ROUNDS: usize = 400;

/// A session on a branch that has commits, so the hook has a card to find and a merge to look for.
pub fn hooks(bench: &Bench, transcript: &Transcript) {
    let project = bench.home().join("shop");
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        git.env_clear().env("HOME", bench.home()).envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        git.current_dir(&project).args(["-c", "user.name=Bench", "-c", "user.email=bench@example.invalid"]);
        assert!(git.args(arguments.split(' ')).output().unwrap().status.success(), "git {arguments} failed");
    };
    fs::create_dir(&project).unwrap();
    ["init -b main", "commit --allow-empty -m first", "checkout -b cart"].into_iter().for_each(git);
    let payload = |event: &str, mut fields: Value| {
        fields["hook_event_name"] = event.into();
        fields["session_id"] = "captured".into();
        fields["transcript_path"] = json!(transcript.path);
        fields["cwd"] = json!(project);
        fields.to_string()
    };
    let prompt = payload("UserPromptSubmit", json!({"prompt": "Fix the cart (rating: 3)"}));
    let stop = payload("Stop", json!({}));
    let output = json!({"stdout": "On branch cart\n".repeat(100), "stderr": ""});
    let command =
        payload("PostToolUse", json!({"tool_input": {"command": "git status"}, "tool_response": output}));
    let hook = || bench.carrycost(&["hook"]);
    bench::run(hook(), &prompt);
    git("commit --allow-empty -m second");

    for (title, before, timed) in [
        ("A turn opens", &stop, &prompt),
        ("A turn closes", &prompt, &stop),
        ("A git command has run", &prompt, &command),
    ] {
        let contenders = vec![
            Contender::new("empty process", ROUNDS, || bench.empty()),
            Contender::new("carrycost hook, capturing", ROUNDS, hook),
        ];
        race(title, contenders, timed, || {
            bench::run(hook(), before);
            await_background_work(bench);
            transcript.append_call();
        });
    }
    let rows =
        fs::read_to_string(bench.home().join(".local/share/carrycost/state/work-ledger/captured.events"));
    assert_eq!(rows.unwrap().lines().count(), 2 + 5 * ROUNDS, "the hook lost rows");
}

/// Real turns lie so far apart that the last one's process has ended. While it runs, a hook would not start another.
fn await_background_work(bench: &Bench) {
    for entry in fs::read_dir(bench.home().join(".cache/carrycost")).unwrap() {
        let requests = entry.unwrap().path();
        if requests.extension().is_some_and(|ending| ending == "requests") {
            while fs::read_dir(&requests).unwrap().next().is_some() {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            fs::File::open(requests.with_extension("running")).unwrap().lock().unwrap();
        }
    }
}
