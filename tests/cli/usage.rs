//! `carrycost usage`: its sums, dates and forms.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::support::{START, Script};

pub const DAY: i64 = 86_400_000;
const KEYS: [&str; 10] =
    ["day", "week", "month", "project", "branch", "model", "agent", "session", "thread", "card"];

/// The rows as those of session `id`, whose calls no other session has.
pub fn as_session(id: &str, script: &Script) -> String {
    script
        .text()
        .replace("\"s1\"", &format!("\"{id}\""))
        .replace("\"id\":\"m", &format!("\"id\":\"msg_{id}_"))
}

/// Files a transcript where Claude Code keeps it.
pub fn file(sandbox: &Sandbox, name: &str, text: impl AsRef<[u8]>) -> String {
    sandbox.write(sandbox.home.join(format!(".claude/projects/p/{name}.jsonl")), text)
}

pub fn calls_at(folder: &str, times: &[i64]) -> Script {
    let mut script = Script::in_folder(folder);
    for time in times {
        script.clock = time - 5_000;
        script.call(10_000);
    }
    script
}

/// Each row's value for `key`, and its calls.
pub fn counts(report: &Value, key: &str) -> Value {
    report["rows"].as_array().unwrap().iter().map(|row| json!([row[key], row["calls"]])).collect()
}

fn at(time: &str) -> i64 {
    time.parse::<jiff::Timestamp>().unwrap().as_millisecond()
}

/// Two projects, three days, two models, a branch and a subagent: seven calls.
pub fn busy_home() -> Sandbox {
    let sandbox = Sandbox::new();
    let mut shop = calls_at("/srv/shop", &[START - DAY, START, START + 60_000]);
    shop.rows.iter_mut().for_each(|row| row["gitBranch"] = "feat/cart".into());
    shop.row(json!({"type": "custom-title", "customTitle": "Gift cards"}));
    file(&sandbox, "shop-one", as_session("shop-one", &shop));
    let helper = calls_at("/srv/shop", &[START + 1_000, START + 2_000]);
    let rows = as_session("shop-one", &helper).replace("msg_", "msg_helper");
    file(&sandbox, "shop-one/subagents/agent-a1", rows.replace("\"cwd\"", "\"isSidechain\":true,\"cwd\""));
    let blog = as_session("blog-one", &calls_at("/srv/blog", &[START + 6 * DAY, START + 6 * DAY + 1]));
    file(&sandbox, "blog-one", blog.replace("opus-4-6", "haiku-4-5"));
    sandbox
}

#[test]
fn a_day_has_only_its_own_calls_at_list_price() {
    let report = busy_home().json(&["usage", "--since", "2026-11-30", "--until", "2026-11-30"]);
    let tokens =
        json!({"input": 0, "cacheRead": 0, "cacheWrite5m": 10_000, "cacheWrite1h": 0, "output": 100});
    let row = json!({"day": "2026-11-30", "calls": 1, "tokens": tokens, "cost": 0.065, "pricedCost": 0.065, "unpricedCalls": 0});
    assert_eq!(report["rows"], json!([row]));
}

#[test]
fn every_grouping_adds_up_to_the_same_total() {
    let sandbox = busy_home();
    let total = sandbox.ever(&["usage"])["total"].clone();
    assert_eq!(total["calls"], 7);
    for by in KEYS.into_iter().chain(["week,model", "session,thread", &KEYS.join(",")]) {
        let report = sandbox.ever(&["usage", "--by", by]);
        assert_eq!(report["total"], total, "{by}");
        for field in ["/calls", "/cost", "/tokens/cacheRead", "/tokens/output"] {
            let figure = |sum: &Value| sum.pointer(field).unwrap().as_f64().unwrap();
            let sum: f64 = report["rows"].as_array().unwrap().iter().map(figure).sum();
            assert!((sum - figure(&total)).abs() < 1e-9, "{by} {field}");
        }
    }
}

#[test]
fn each_key_has_its_values() {
    let sandbox = busy_home();
    for (key, expected) in [
        ("day", json!([["2026-11-30", 1], ["2026-12-01", 4], ["2026-12-07", 2]])),
        ("week", json!([["2026-11-30", 5], ["2026-12-07", 2]])),
        ("month", json!([["2026-11", 1], ["2026-12", 6]])),
        ("project", json!([["/srv/shop", 5], ["/srv/blog", 2]])),
        ("branch", json!([["feat/cart", 5], [null, 2]])),
        ("model", json!([["claude-opus-4-6", 5], ["claude-haiku-4-5", 2]])),
        ("agent", json!([["claude", 7]])),
        ("session", json!([["shop-one", 5], ["blog-one", 2]])),
        ("thread", json!([["main", 5], ["subagent", 2]])),
    ] {
        assert_eq!(counts(&sandbox.ever(&["usage", "--by", key]), key), expected);
    }
    let children = sandbox.ever(&["usage", "--by", "session,thread", "--project", "SHOP"]);
    assert_eq!(counts(&children, "threadId"), json!([[null, 3], ["agent-a1", 2]]));
    assert_eq!(children["rows"][0]["title"], "Gift cards");
    assert_eq!(sandbox.ever(&["usage", "--agent", "codex"])["rows"], json!([]));
}

#[test]
fn a_card_comes_from_the_work_ledger() {
    let sandbox = busy_home();
    sandbox.ok(&["work", "spawn", "shop-one", "--parent", "gift-cards"]);
    assert_eq!(
        counts(&sandbox.ever(&["usage", "--by", "card"]), "card"),
        json!([["gift-cards", 5], [null, 2]])
    );
}

#[test]
fn days_follow_the_zone_across_midnight_and_daylight_time() {
    let sandbox = Sandbox::new();
    // New York's 1 November has 25 hours.
    let times =
        ["2026-11-01T03:59:59.999Z", "2026-11-01T04:00:00Z", "2026-11-02T04:59:59Z", "2026-11-02T05:00:00Z"];
    file(&sandbox, "s", calls_at("/srv/shop", &times.map(at)).text());
    let days = |args: &[&str]| counts(&sandbox.json(&[&["usage"], args].concat()), "day");
    let new_york = json!([["2026-10-31", 1], ["2026-11-01", 2], ["2026-11-02", 1]]);
    for zone in ["america/new_york", "America/New York", "new york"] {
        assert_eq!(days(&["--since", "all", "--tz", zone]), new_york, "{zone}");
    }
    for zone in ["UTC -5", "GMT\u{2212}5", "(UTC-05:00)", "-500"] {
        assert_eq!(
            days(&["--since", "all", "--tz", zone]),
            days(&["--since", "all", "--tz", "-05:00"]),
            "{zone}"
        );
    }
    assert_eq!(
        counts(
            &sandbox.command(&["usage", "--since", "all", "--json"]).env("TZ", "America/New_York").json(),
            "day"
        ),
        new_york
    );
    assert_eq!(
        days(&["--since", "all", "--tz", "-05:00"]),
        json!([["2026-10-31", 2], ["2026-11-01", 1], ["2026-11-02", 1]])
    );
    let one_day = ["--tz", "America/New_York", "--since", "2026-11-01", "--until", "1 Nov 2026"];
    assert_eq!(days(&one_day), json!([["2026-11-01", 2]]));
}

#[test]
fn what_cannot_be_meant_is_refused_before_anything_is_read() {
    let sandbox = busy_home();
    let refused = |args: &[&str]| sandbox.command(&[&["usage"], args].concat()).refused();
    assert_has(&refused(&["--since", "01/07/2026"]), "2026-01-07 or 2026-07-01");
    for zone in ["Mars/Olympus", "-+5", "+5.5", ""] {
        assert_has(&refused(&["--tz", zone]), "Europe/Berlin");
    }
    assert_has(&refused(&["--tz", "IST"]), "an abbreviation can mean several");
    assert_has(&refused(&["--since", "2026-08", "--until", "2026-07"]), "after its end");
    assert_has(&refused(&["no/such/folder"]), "no/such/folder");
    assert!(!sandbox.home.join(".local").exists());
}

#[test]
fn paths_are_reported_on_their_own_and_not_stored() {
    let sandbox = busy_home();
    let other = sandbox.write("other/s.jsonl", calls_at("/srv/other", &[START]).text());
    assert_eq!(sandbox.ever(&["usage", &other, "other"])["total"]["calls"], 1);
    assert!(!sandbox.home.join(".local").exists());
    assert_eq!(sandbox.ever(&["usage"])["total"]["calls"], 7);
}

#[test]
fn a_table_shows_the_last_30_days_and_says_so() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.ok(&["usage"]), ".claude/projects");
    file(&sandbox, "old", as_session("old", sandbox.script().hours_ago(24 * 40).call(10_000)));
    assert_has(&sandbox.ok(&["usage"]), "`--since all` shows them");
    file(&sandbox, "new", as_session("new", sandbox.script().hours_ago(1).call(30_800)));
    let words = |args: &[&str]| Vec::from_iter(sandbox.ok(args).split_whitespace()).join(" ");
    assert_has(&words(&["usage"]), "in the last 30 days");
    assert_has(&words(&["usage"]), "Total 1 0 31k 0 100");
    let all = words(&["usage", "--by", "session", "--since", "all"]);
    assert_has(&all, "75% ██████████ old 1 0 10k 0 100 $0.065 25% ███▍ Total 2");
}

#[test]
fn unpriced_calls_are_counted_and_their_model_named() {
    let sandbox = busy_home();
    file(
        &sandbox,
        "x",
        as_session("x", &calls_at("/srv/shop", &[START])).replace("claude-opus-4-6", "house-7"),
    );
    let total = sandbox.ever(&["usage"])["total"].clone();
    assert_eq!([&total["cost"], &total["unpricedCalls"]], [&Value::Null, &json!(1)]);
    assert_has(&sandbox.ok(&["usage", "--since", "all"]), "No price is known for house-7");
    sandbox.settings("[aliases]\nhouse-7 = \"claude-opus-4-6\"");
    assert_eq!(sandbox.ever(&["usage"])["total"]["unpricedCalls"], 0, "a new price corrects the past");
}

#[test]
fn the_settings_give_a_multiplier_and_a_plan() {
    let sandbox = busy_home();
    sandbox.settings("[usage]\npriceMultiplier = 0.8\nplan_fee = 30");
    let november = ["usage", "--since", "2026-11-16", "--until", "2026-11"];
    let report = sandbox.json(&november);
    assert_eq!([&report["total"]["cost"], &report["plan"]["fee"]], [0.052, 15.0]);
    assert_has(&sandbox.ok(&november), "times 0.8");
    assert_has(&sandbox.ok(&november), "$15.00 for these 15 days");
}

#[test]
fn a_report_says_your_prices_only_when_one_of_them_counts() {
    let sandbox = busy_home();
    let own = "models.claude-haiku-4-5 = {input = 2, output = 9, cacheRead = 1}";
    sandbox.settings(own);
    for command in [["usage", "--since", "all"], ["audit", "--since", "all"], ["sessions", "--days", "99999"]]
    {
        let said = |project| sandbox.ok(&[&command[..], &["--project", project]].concat());
        let (haiku, opus) = (said("blog"), said("shop"));
        assert!(haiku.contains("at your prices") && !haiku.contains("list price"), "{haiku}");
        assert!(opus.contains("at list price") && !opus.contains("your prices"), "{opus}");
    }
    assert_has(&sandbox.ok(&["backtest"]), "at your prices");
    sandbox.settings(&format!("{own}\nbudget.daily = 5"));
    assert_has(&sandbox.ok(&["quota"]), "at your prices");
    sandbox.settings(&format!("{own}\nusage.priceMultiplier = 0.8"));
    assert_has(&sandbox.ok(&["usage", "--since", "all"]), "your prices times 0.8");
}

#[test]
fn no_csv_cell_starts_a_formula() {
    let sandbox = Sandbox::new();
    let mut script = calls_at("/srv/shop", &[START, START + DAY, START + 2 * DAY, START + 3 * DAY]);
    for (row, branch) in script.rows.iter_mut().zip(["=1+1", "@a,\"b\"", " -2", "a;+3"]) {
        row["gitBranch"] = branch.into();
    }
    file(&sandbox, "s", script.text());
    let csv = sandbox.ok(&["usage", "--by", "day,branch", "--since", "all", "--csv"]);
    let lines = Vec::from_iter(csv.lines());
    assert_eq!(
        lines[0],
        "day,branch,calls,input,cacheRead,cacheWrite5m,cacheWrite1h,output,cost,pricedCost,unpricedCalls,project"
    );
    assert_eq!(lines[1], "2026-12-01,'=1+1,1,0,0,10000,0,100,0.065,0.065,0,/srv/shop");
    for (line, cell) in lines[2..].iter().zip([",\"'@a,\"\"b\"\"\",", ",' -2,", ",\"a;'+3\","]) {
        assert_has(line, cell);
    }
}

#[test]
fn a_folder_that_leads_nowhere_is_named_and_none_that_is_only_absent() {
    let sandbox = busy_home();
    let folder = sandbox.home.join(".codex/sessions");
    std::fs::create_dir_all(sandbox.home.join(".codex")).unwrap();
    std::os::unix::fs::symlink(&folder, &folder).unwrap();
    let outcome = sandbox.command(&["usage", "--since", "all", "--json"]).outcome();
    assert_eq!(serde_json::from_str::<Value>(&outcome.stdout).unwrap()["total"]["calls"], 7);
    assert_has(&outcome.stderr, folder.to_str().unwrap());
    assert_eq!(outcome.stderr.lines().count(), 1, "{outcome:?}");
}
