//! Secrets stay out of all that is stored or announced, and a handoff can be erased.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use serde_json::json;

use crate::sandbox::{Sandbox, assert_has};

/// The files of carrycost's own that hold `word`.
pub fn holders(sandbox: &Sandbox, word: &str) -> Vec<String> {
    let files = walkdir::WalkDir::new(&sandbox.home).into_iter().flatten().map(|entry| entry.into_path());
    let holds = |file: &_| fs::read(file).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(word));
    files
        .filter(holds)
        .map(|file| file.display().to_string())
        .filter(|file| !file.contains(".claude"))
        .collect()
}

#[test]
fn a_pasted_password_reaches_no_file() {
    let sandbox = Sandbox::new();
    let mut script = sandbox.script().hours_ago(1);
    script.prompt("password=hunter2 is refused by the shop").call(20_000);
    script.row(json!({"type": "ai-title", "aiTitle": "Refused password=hunter2"}));
    script.tool("Bash", json!({"command": "PGPASSWORD=hunter2 psql"}), "password=hunter2").call(900);
    script.tool("Bash", json!({"command": "login --password hunter2"}), "ok");
    let file = sandbox.write(sandbox.home.join(".claude/projects/shop/s1.jsonl"), script.text());
    sandbox.command(&["statusline"]).stdin(json!({"transcript_path": file})).ok();
    let printed = [
        &["handoff", "draft"][..],
        &["handoff", "prepare", "--summary", "password: hunter2", "--next-task", "Password hunter2 fails"],
        &["handoff", "list"],
        &["sessions"],
        &["usage", "--by", "session"],
    ];
    assert!(printed.iter().all(|arguments| !sandbox.ok(arguments).contains("hunter2")));
    assert_eq!(holders(&sandbox, "hunter2"), [""; 0]);
    assert!(holders(&sandbox, "password=[masked]").len() >= 2);
}

/// What a handoff keeps of `text`.
fn stored(sandbox: &Sandbox, text: &str) -> String {
    let request = json!({"summary": text, "next_task": "Go on"});
    let prepared = sandbox.command(&["handoff", "prepare", "--json"]).stdin(request).json();
    let loaded = sandbox.json(&["handoff", "load", prepared["load_token"].as_str().unwrap()]);
    loaded["summary"].as_str().unwrap().to_owned()
}

/// Each `«secret»` is masked, and nothing else.
const PASSWORDS: &str = r#"mysql -p«swordfish»
mysql -u root -p«swordfish» shop
Run `/usr/bin/mysqldump -h db -uroot -p'«two words»' shop` first
docker exec db mysql -e "use a; select 1" -p«swordfish»
mysql \
  -p«swordfish»
mysql --password=«swordfish» or --password «swordfish»
curl -u a:«swordfish» https://a.test
curl -fsSu 'ann:«two words»' https://a.test
curl https://a.test -H "Accept: application/zip" --user=ann:«sword/fish»
curl -uann:«pw» -b 'sid=«abc»; theme=«dark»' https://a.test
{"command":"cd db\ncurl -u \"ann:«swordfish»\" a.test","timeout":5}
sshpass -p «swordfish» ssh -p 22 host
sshpass -p'«swordfish»' scp -p a b
redis-cli -h cache -a «swordfish» ping
docker login -u ann -p «swordfish» registry.test
mongosh -u ann -p «swordfish»
openssl rsa -passin pass:«swordfish»
DB_PASSWORD: «swordfish»
Set DB_PASSWORD: «swordfish», then restart
  POSTGRES_PASSWORD: «123456»
JWT_SECRET: «swordfish»
db_password: «swordfish» in staging
  password: «swordfish»
{"content":"db:\n  password: «swordfish»\n  port: 5432"}
Cookie: session=«abcdef»; theme=«dark»
-H 'cookie: a=«b64==»; c="«d»"' next
Set-Cookie: sid=«abcdef»; Path=/; Max-Age=60; HttpOnly
{"Cookie":"sid=«abcdef»; b=«2»"}
document.cookie = "sid=«abcdef»"
PHPSESSID=«abcdef»
postgres://app:«sword/fish»@db/shop
postgres://app:«12/p@ss»@db:5432/shop?user=a@b
https://ann:«sword/fi+sh=»@git.test/@shop/a.git
redis://:«sword#fish»@cache
rotate-«sk-0123456789abcdef0123456789abcdef»"#;

const ORDINARY: &str = r#"mkdir -p src/db && cp -pr a b && ssh -p 22 host && ps -u ann:staff
mysql -u root -p shop
mysql -p$DB_PASSWORD -P3306 && mkdir -pv out
find /var/lib/mysql -print
docker run --name mongo -p 27017:27017 -u 1000:1000 mongo
sshpass -f secret.txt ssh -p 22 host
curl -u ann https://a.test | sort -u -k1:2
curl -u "ann:$TOKEN" -b cookies.txt https://a.test
redis-cli ping; ls -a src
The --password flag is gone, and mysql -p asks
password: string
  password: string;
  password: hashedPassword
  password: req.body.password,
DB_PASSWORD: ${DB_PASSWORD}
DB_PASSWORD: z.string()
const WAKE_TOKEN: Handle = Handle(2);
MAX_TOKEN: 4096
The password: hashing happens in the model
Cookie: the banner is gone, and cookie=no
http://localhost:3000/users/ann@a.test https://a.test/@shop/cart ssh://git@host:22/a.git
docker://registry:5000/shop@sha256:9f86d081884c7d659a2feaa0c55ad015
ASIAPacificRevenue2024.md hf_AutoModelForCausalLM.py npm_9f86d081884c7d659a2feaa0c55ad015"#;

#[test]
fn passwords_in_commands_settings_cookies_and_addresses_are_masked() {
    let sandbox = Sandbox::new();
    let parts = PASSWORDS.split(['«', '»']).enumerate();
    let expected = String::from_iter(parts.map(|(at, part)| if at % 2 == 0 { part } else { "[masked]" }));
    let shown = stored(&sandbox, &PASSWORDS.replace(['«', '»'], ""));
    assert_eq!(Vec::from_iter(shown.lines()), Vec::from_iter(expected.lines()));
    assert_eq!(stored(&sandbox, &expected), expected);
}

#[test]
fn ordinary_commands_and_code_are_not() {
    assert_eq!(Vec::from_iter(stored(&Sandbox::new(), ORDINARY).lines()), Vec::from_iter(ORDINARY.lines()));
}

/// Gives the sandbox the handoffs of a sample.
fn restore(sandbox: &Sandbox, sample: &str) -> PathBuf {
    let sample =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/formats/{sample}/data/handoffs.db"));
    sandbox.write(sandbox.home.join(".local/share/carrycost/handoffs.db"), fs::read(sample).unwrap()).into()
}

/// Adds a handoff as version 1 stored it.
fn add_in_clear(
    database: &Connection,
    sandbox: &Sandbox,
    token: &str,
    [task, summary]: [&str; 2],
    revised: bool,
) {
    let package = json!({"summary": summary, "next_task": task, "paths": [], "skills": [], "origin": null});
    let sql = "INSERT INTO handoffs (project, load_token, created_at, revised, next_task, package)
        VALUES (?, ?, ?, ?, ?, ?)";
    database
        .execute(
            sql,
            (
                sandbox.project.to_str(),
                token,
                crate::support::now().as_millisecond(),
                revised,
                task,
                package.to_string(),
            ),
        )
        .unwrap();
    let words = format!("{token} {task} {summary}");
    database.execute("INSERT INTO words (rowid, text) VALUES (last_insert_rowid(), ?)", [words]).unwrap();
}

#[test]
fn old_handoffs_lose_their_secrets_and_keep_their_tokens() {
    let sandbox = Sandbox::new();
    let database = Connection::open(restore(&sandbox, "1")).unwrap();
    let long = format!("{} mysql -pzebrafish", "word ".repeat(1_900));
    for (token, texts, revised) in [
        ("password-hunter2-coral", ["The password is hunter2", "First try"], true),
        ("password-hunter2-coral", ["Log in", &long], false),
        ("password-marlin77-coral", ["The password is marlin77", "Its namesake"], false),
        ("fix-login-wren", ["Fix login", "Refunds need curl -u a:pufferfish"], false),
        ("gone-long-ago", ["Gone", &long.replace("zebrafish", "lungfish")], false),
        ("half-written-elk", ["Half", ""], false),
    ] {
        add_in_clear(&database, &sandbox, token, texts, revised);
    }
    let harm = r#"DELETE FROM handoffs WHERE load_token = 'gone-long-ago';
        UPDATE handoffs SET package = '{"summary": "sshpass -p catfish' WHERE load_token = 'half-written-elk'"#;
    database.execute_batch(harm).unwrap();
    drop(database);
    // The index drops the start that a word shares with the one before.
    let secrets = ["unter2", "arlin77", "ebrafish", "ufferfish", "ungfish", "atfish"];
    assert!(secrets.iter().all(|secret| holders(&sandbox, secret).len() == 1));

    let start = json!({"hook_event_name": "SessionStart", "source": "startup", "cwd": sandbox.project});
    assert_has(&sandbox.command(&["hook"]).stdin(start).ok(), "password-masked-coral");
    for secret in secrets {
        assert_eq!(holders(&sandbox, secret), [""; 0], "{secret}");
    }
    let load = |token| sandbox.json(&["handoff", "load", token]);
    assert_eq!(load("password-hunter2-coral"), load("password-masked-coral"));
    assert_eq!(load("password-hunter2-coral")["next_task"], "Log in");
    assert_eq!(load("password-marlin77-coral")["summary"], "Its namesake");
    assert_eq!(load("fix-login-wren")["summary"], "Refunds need curl -u a:[masked]");
    assert_eq!(load("add-tax-kelp")["summary"], "Totals work");
    assert_eq!(sandbox.json(&["handoff", "load", "--query", "refund"])["load_token"], "fix-login-wren");
    assert_has(&sandbox.command(&["handoff", "load", "password-reset-coral"]).refused(), "no handoff");

    let revision =
        json!({"summary": "Revised", "next_task": "Go on", "load_token": "password-hunter2-coral"});
    sandbox.command(&["handoff", "prepare"]).stdin(revision).ok();
    assert_eq!(load("password-hunter2-coral")["summary"], "Revised");
    assert_eq!(holders(&sandbox, "unter2"), [""; 0]);
}

#[test]
fn every_sample_opens_with_all_that_it_held() {
    let rows = |file: &Path| -> Vec<String> {
        let sql = "SELECT json_array(id, project, load_token, created_at, delivered_at, revised, next_task,
            hashes_at_load, package -> 'summary', package -> 'paths', package -> 'skills', package -> 'origin',
            ifnull(package -> 'sessions', '[]') || '') FROM handoffs ORDER BY id";
        let database = Connection::open(file).unwrap();
        let mut statement = database.prepare(sql).unwrap();
        statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    };
    for sample in ["1", "2", "3"] {
        let sandbox = Sandbox::new();
        let file = restore(&sandbox, sample);
        let before = rows(&file);
        assert_has(&sandbox.ok(&["handoff", "list", "--all"]), "add-tax-");
        assert_eq!(rows(&file), before);
        let version =
            Connection::open(&file).unwrap().pragma_query_value(None, "user_version", |row| row.get(0));
        assert_eq!(version, Ok(2));
    }
    let sandbox = Sandbox::new();
    restore(&sandbox, "3");
    assert_eq!(
        sandbox.json(&["handoff", "load", "password-hunter2-coral"])["load_token"],
        "password-masked-coral"
    );
}

#[test]
fn an_erased_handoff_leaves_none_of_its_words() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["handoff", "prepare", "--summary", "Refunds stay", "--path", "ledger.rs"]);
    let prepared =
        sandbox.json(&["handoff", "prepare", "--summary", "The zebra goes", "--next-task", "Add tax"]);
    let token = prepared["load_token"].as_str().unwrap();
    assert_has(&sandbox.command(&["handoff", "forget", token, "typo"]).refused(), "\"typo\"");
    assert_eq!(holders(&sandbox, "ebra").len(), 1);
    assert_has(&sandbox.ok(&["handoff", "forget", token]), &format!("Erased {token}"));
    assert_eq!(holders(&sandbox, "ebra"), [""; 0]);
    assert_eq!(sandbox.json(&["handoff", "load", "--query", "ledger"])["summary"], "Refunds stay");
    assert_has(&sandbox.command(&["handoff", "forget", "--here"]).refused(), "--yes");
    sandbox.ok(&["handoff", "forget", "--here", "--yes"]);
    assert_eq!(sandbox.json(&["handoff", "list", "--all"]), json!([]));
}
