//! What is stored or shared holds no key and no private name, and no output takes another file's place.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use crate::handoff_secrets::holders;
use crate::sandbox::{Sandbox, assert_has};
use crate::support::Script;
use crate::viewer::data_of;

const TRANSCRIPT: &str = ".claude/projects/shop/s1.jsonl";
const DATA: &str = ".local/share/carrycost";
/// In every made-up key.
const KEY_PART: &str = "Zq7Zq7";

fn with_session(script: &Script) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let file = sandbox.write(sandbox.home.join(TRANSCRIPT), script.text());
    (sandbox, file)
}

fn on_branch<'a>(script: &'a mut Script, branch: &str) -> &'a mut Script {
    script.row(json!({"type": "user", "gitBranch": branch, "message": {"role": "user", "content": "Go."}}))
}

/// The data of a session's report, that of an overview, and an export.
fn shared(sandbox: &Sandbox, file: &str, flags: &[&str]) -> [String; 3] {
    let written = |name: &str, command: &[&str]| {
        sandbox.ok(&[command, &[name], flags].concat());
        fs::read_to_string(sandbox.project.join(name)).unwrap()
    };
    [
        data_of(&written("one.html", &["report", file, "-o"])).to_owned(),
        data_of(&written("all.html", &["report", "--overview", "-o"])).to_owned(),
        written("calls.csv", &["usage", "export"]),
    ]
}

fn column(csv: &str, name: &str) -> Vec<String> {
    let at = csv.lines().next().unwrap().split(',').position(|known| known == name).unwrap();
    csv.lines().skip(1).map(|line| line.split(',').nth(at).unwrap().to_owned()).collect()
}

#[test]
fn redaction_keeps_only_the_models_of_the_price_table() {
    let public = ["claude-opus-4-6[1m]", "us.anthropic.claude-sonnet-4-5-20250929-v1:0", "openai/gpt-4.1"];
    let private = [
        "ft:gpt-4.1:acme-corp:support:abc123",
        "acme-corp/house-model",
        "acme-corp/claude-opus-4-6",
        "claude-opus-4-6@acme",
        "acme-priced",
        "acme-alias",
    ];
    let mut script = Script::in_folder("/srv/shop").hours_ago(1);
    for model in public.iter().chain(&private) {
        script.model = (*model).to_owned();
        script.prompt("Go").call(20_000);
    }
    let (sandbox, file) = with_session(&script);
    sandbox.settings(
        "[aliases]\nacme-alias = 'claude-opus-4-6'\n[models.acme-priced]\ninput = 1\noutput = 2\ncacheRead = 0.1",
    );
    let (whole, redacted) = (shared(&sandbox, &file, &[]), shared(&sandbox, &file, &["--redact"]));
    for (whole, redacted) in whole.iter().zip(&redacted) {
        assert!(
            private.iter().all(|model| whole.contains(model)) && !redacted.contains("acme"),
            "{redacted}"
        );
        for model in
            public.map(String::from).into_iter().chain((1..=6).map(|number| format!("model-{number}")))
        {
            assert_has(redacted, &model);
        }
    }
    assert_has(&redacted[0], "No price is known for model-");
    assert_has(&redacted[1], "Add a price for model-");
    let costs = |[report, overview, export]: &[String; 3]| {
        let [report, overview] = [report, overview].map(|data| serde_json::from_str::<Value>(data).unwrap());
        let total = |account: &Value| account["pricedCost"].as_f64().unwrap();
        let of_report = total(&report["sessions"][0]["report"]["history"]["account"]);
        (of_report, total(&overview["overview"]["audit"]), column(export, "cost_usd"))
    };
    assert_eq!(costs(&whole), costs(&redacted));
}

#[test]
fn a_key_in_a_branch_a_path_or_a_command_is_neither_stored_nor_shared() {
    let body = "Zq7".repeat(12);
    let (github, anthropic) = (format!("ghp_{body}"), format!("sk-ant-api03-{body}"));
    let mut script = Script::in_folder(&format!("/srv/{github}/shop")).hours_ago(1);
    on_branch(&mut script, &format!("fix-{anthropic}")).call(20_000);
    script
        .read(&format!("keys/{github}.txt"), 900)
        .read(&format!("/tmp/{body}/a.rs"), 900)
        .read("cart.rs", 900);
    let output = "command not found\n".repeat(900);
    for command in [github.clone(), format!("sudo {body} --help"), format!("{}/{}", &body[..24], &body[..15])]
    {
        script.tool("Bash", json!({"command": command}), &output).call(6_000);
    }
    script.tool("Skill", json!({"skill": github}), &output).tool(
        &format!("mcp__{github}__a"),
        json!({}),
        &output,
    );
    let (sandbox, file) = with_session(script.calls(20, 6_000));
    let audit = sandbox.ok(&["audit", "--details"]);
    assert_has(&audit, "keys/[masked].txt");
    let [report, overview, export] = shared(&sandbox, &file, &[]);
    assert_has(&export, "/srv/[masked]/shop,fix-[masked]");
    for shown in [audit, sandbox.json(&["audit"]).to_string(), report, overview, export] {
        assert!(!shown.contains(KEY_PART), "{shown}");
    }
    let stored = holders(&sandbox, KEY_PART);
    assert!(stored.iter().all(|file| !file.contains(DATA)), "{stored:?}");
}

#[test]
fn ordinary_branches_and_paths_stay_as_they_are() {
    let names = [
        "claude/fix-login-011CUoPq8xK3mZr7Tn2VbYw4",
        "dependabot/npm_and_yarn/www/npm_and_yarn-9f86d08188",
        "revert-9f86d081884c7d659a2feaa0c55ad015a3bf4f1b",
        "0199a213-81c0-7800-8aa1-bbab2a035a53/tool-results/toolu_bdrk_01AbCdEfGh2JkLmN3pQrStUv.txt",
        "var/folders/zz/zyxvpxvq6csfxvn_n0000000000000/T/tmp.Xy3kQ9aB1c",
        ".claude/worktrees/task-sk-learn-2-migration",
        "nix/store/0c0h7yq1m3z9x8w6v5b4n2l1k9j8g7f6-hf_transfer/ASIAPacificRevenue2024.md",
        "notes/password reset2024.md",
    ];
    let mut script = Script::in_folder(&format!("/{}", names[4])).hours_ago(1);
    script.call(20_000);
    for name in names {
        on_branch(&mut script, name).read(name, 500);
    }
    let (sandbox, file) = with_session(script.calls(5, 100));
    let [report, overview, export] = shared(&sandbox, &file, &[]);
    for shown in [report, overview, export] {
        assert!(names.iter().all(|name| shown.contains(name)) && !shown.contains("[masked]"), "{shown}");
    }
}

#[test]
fn the_work_ledger_and_the_log_keep_no_key() {
    let (sandbox, key) = (Sandbox::new(), format!("ghp_{}", "Zq7".repeat(12)));
    let folder = sandbox.project.join(&key);
    sandbox.write(folder.join(".git/HEAD"), format!("ref: refs/heads/fix-{key}\n"));
    let prompt = json!({"hook_event_name": "UserPromptSubmit", "session_id": "s1", "cwd": folder});
    sandbox.command(&["hook"]).stdin(prompt).ok();
    let log = sandbox.home.join("log");
    sandbox.command(&["status", &format!("{key}/absent.jsonl")]).env("CARRYCOST_LOG", &log).refused();
    assert_has(&fs::read_to_string(&log).unwrap(), "[masked]/absent.jsonl");
    assert_eq!(fs::metadata(log).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(sandbox.json(&["work", "cards"])["cards"][0]["id"], "s1");
    assert_eq!(holders(&sandbox, KEY_PART), [""; 0]);
}

#[test]
fn a_forgotten_project_leaves_no_name_in_the_cache_and_its_session_goes_on() {
    let mut script = Script::in_folder("/srv/zebra").hours_ago(1);
    on_branch(&mut script, "zebra-branch").call(20_000);
    // With this many, the older ones move to the checkpoint's archive.
    for number in 0..300 {
        script.read(&format!("zebra-{number}.rs"), 1);
    }
    let (sandbox, file) = with_session(&script);
    let (cache, log) = (sandbox.home.join(".cache/carrycost"), sandbox.home.join("log"));
    let refresh = || sandbox.command(&["statusline"]).stdin(json!({"transcript_path": file})).ok();
    // On a busy machine one refresh may not reach the end of the transcript.
    let line = || (0..100).map(|_| refresh()).find(|line| line != crate::statusline::MEASURING).unwrap();
    let before = line();
    sandbox.ok(&["usage"]);
    sandbox.write(cache.join("0123456789abcdef.payload"), r#"{"cwd":"/srv/zebra"}"#);
    sandbox.write(cache.join("catch-up.requests/0123456789abcdef"), "/srv/zebra/s.jsonl");
    sandbox.write(cache.join("catalogue"), "zebra, from an earlier version");
    sandbox.write(cache.join(".tmpAb12Cd"), "zebra, from a writer that was killed");
    let kept = ["0123456789abcdef.stage", "notes.txt"].map(|name| sandbox.write(cache.join(name), "kept"));
    sandbox.write(&log, "another program's line\n");
    sandbox.command(&["status", "zebra/absent.jsonl"]).env("CARRYCOST_LOG", &log).refused();
    let holding = holders(&sandbox, "zebra").join(" ");
    for name in [".checkpoint", ".files", "catalogue", "history.db", "home/log"] {
        assert_has(&holding, name);
    }

    sandbox.command(&["usage", "forget", "--project", "zebra", "--yes"]).env("CARRYCOST_LOG", &log).ok();
    assert_eq!(holders(&sandbox, "zebra"), [""; 0]);
    assert_eq!(fs::read_to_string(log).unwrap(), "another program's line\n");
    assert!(kept.iter().all(|file| fs::exists(file).unwrap()));
    assert_eq!(line(), before);
}

#[test]
fn forgetting_spares_the_data_where_the_cache_shares_its_folder() {
    let (sandbox, _) = with_session(Script::in_folder("/srv/zebra").call(20_000));
    sandbox.ok(&["handoff", "prepare", "--summary", "Kept"]);
    let forget = sandbox.command(&["usage", "forget", "--project", "zebra", "--yes"]);
    forget.env("XDG_CACHE_HOME", sandbox.home.join(".local/share")).ok();
    assert_eq!(sandbox.json(&["handoff", "load"])["summary"], "Kept");
    assert!(sandbox.home.join(DATA).join("history.db").exists());
}

#[test]
fn outputs_are_private_also_in_the_place_of_one_that_was_not() {
    let (sandbox, file) = with_session(Script::in_folder("/srv/shop").hours_ago(1).call(20_000));
    for (command, name) in [
        (&["report", &file, "-o"][..], "a.html"),
        (&["report", "--overview", "-o"], "a.html"),
        (&["usage", "export"], "a.csv"),
        (&["usage", "export"], "a.parquet"),
    ] {
        let (path, link) = (sandbox.project.join(name), format!("link-{name}"));
        let write = |name: &str| {
            sandbox.command(&[command, &[name]].concat()).under("umask 0").ok();
            assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600, "{name}");
        };
        write(name);
        fs::set_permissions(&path, fs::Permissions::from_mode(0o644)).unwrap();
        symlink(name, sandbox.project.join(&link)).unwrap();
        write(&link);
        assert!(sandbox.project.join(&link).is_symlink());
        fs::remove_file(sandbox.project.join(&link)).unwrap();
    }
}

#[test]
fn no_output_replaces_anything_but_an_earlier_one_of_its_kind() {
    let (sandbox, file) = with_session(Script::in_folder("/srv/shop").hours_ago(1).call(20_000));
    let in_home = |name: &str| sandbox.home.join(name).to_str().unwrap().to_owned();
    let history = in_home(&format!("{DATA}/history.db"));
    assert_has(
        &sandbox.command(&["report", "--overview", "-o", &history]).refused(),
        "carrycost or an agent keeps",
    );
    shared(&sandbox, &file, &[]);
    let others = [
        history,
        file.clone(),
        sandbox.write(in_home(".claude/settings.json"), "{}"),
        sandbox.write(in_home(".codex/config.toml"), ""),
        sandbox.write("index.html", "<!doctype html><p>Mine"),
        sandbox.write("prices.csv", "id,label\n1,a\n"),
        sandbox.write("theirs.parquet", "PAR1 id label PAR1"),
    ];
    let commands = [(&["report", &file, "-o"][..], "calls.csv"), (&["usage", "export"], "one.html")];
    for (command, of_other_kind) in commands {
        for other in others.iter().map(String::as_str).chain([of_other_kind]) {
            let (path, link) = (sandbox.project.join(other), sandbox.project.join("link.csv"));
            let content = fs::read(&path).unwrap();
            symlink(&path, &link).unwrap();
            for name in [other, "link.csv", "absent/../link.csv"] {
                assert_has(&sandbox.command(&[command, &[name]].concat()).refused(), name);
            }
            assert_eq!(fs::read(&path).unwrap(), content);
            fs::remove_file(link).unwrap();
        }
    }
    symlink(in_home(&format!("{DATA}/handoffs.db")), sandbox.project.join("early.html")).unwrap();
    assert_has(&sandbox.command(&["report", &file, "-o", "early.html"]).refused(), "leads to no file");
    sandbox.command(&["demo", "--save", &file]).refused();
    // As `mktemp` leaves one.
    sandbox.ok(&["report", &file, "-o", &sandbox.write("tmp.Ab12", "")]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_binary_is_position_independent() {
    const SHARED_OBJECT: u16 = 3;
    let mut header = [0; 18];
    std::io::Read::read_exact(&mut fs::File::open(env!("CARGO_BIN_EXE_carrycost")).unwrap(), &mut header)
        .unwrap();
    assert_eq!(
        (&header[..4], u16::from_ne_bytes([header[16], header[17]])),
        (&b"\x7fELF"[..], SHARED_OBJECT)
    );
}
