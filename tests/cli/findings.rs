//! Each finding on a planted history, whose saving is worked out here, and on a clean one where it is silent.
//! Sums are in millionths of a dollar, at the prices in `planted.rs`.

use serde_json::{Value, json};

use crate::planted::*;
use crate::sandbox::{Sandbox, assert_has};
use crate::support::{Script, population};

#[track_caller]
fn assert_dollars(found: &Value, millionths: f64) {
    assert!((found.as_f64().unwrap() * 1e6 - millionths).abs() < 0.01, "{found} is not {millionths}e-6");
}

/// Returns all that the finding says.
#[track_caller]
fn assert_saves(sandbox: &Sandbox, id: &str, millionths: f64) -> String {
    let audit = sandbox.json(&["audit"]);
    let place = ids(&audit).iter().position(|found| *found == id);
    let finding = &audit["findings"][place.unwrap_or_else(|| panic!("no {id} in {}", audit["findings"]))];
    assert_dollars(&finding["saving"], millionths);
    ["title", "evidence", "action", "givesUp"].map(|part| finding[part].as_str().unwrap()).join("\n")
}

#[track_caller]
fn assert_silent(sandbox: &Sandbox, id: &str) {
    let audit = sandbox.json(&["audit"]);
    assert_eq!(audit["isEnough"], true);
    assert!(!ids(&audit).contains(&id), "{}", audit["findings"]);
}

fn plain(write: impl Fn(&mut Script) -> &mut Script) -> Sandbox {
    history(|script, _| _ = write(script))
}

#[test]
fn thrifty_sessions_have_nothing_to_change() {
    let audit = plain(work).json(&["audit"]);
    assert_eq!(
        (&audit["isEnough"], &audit["findings"], &audit["saving"]),
        (&json!(true), &json!([]), &json!(0.0))
    );
}

#[test]
fn too_little_history_claims_no_saving() {
    let sandbox = Sandbox::new();
    add_sessions(&sandbox, 0..8, |script, _| fast(sprawl(script)));
    let audit = sandbox.json(&["audit"]);
    assert_eq!((&audit["findings"], &audit["saving"]), (&json!([]), &json!(0.0)));
    assert_has(&sandbox.ok(&["audit", "apply", "--yes"]), "Too little history");
}

#[test]
fn an_hours_cache() {
    let pausing = |minutes| plain(move |script| miss_after(script.call(20_000).calls(10, 100), minutes));
    // The last call reads 21,000 tokens and does not write them. All 21,100 are written once, for 3.75 more.
    let saving = 21_000.0 * (6.25 - 0.5) - 21_100.0 * 3.75;
    let words = assert_saves(&pausing(10), "cache-lifetime", 10.0 * saving);
    assert_has(&words, "10 pauses of 5 to 60 minutes");
    assert_has(&words, "set promptCacheTtl to \"1h\"");
    assert_silent(&pausing(120), "cache-lifetime");
    let also_switching = plain(|script| {
        script.call(20_000).calls(10, 100).model = "claude-opus-4-7".to_owned();
        miss_after(script, 10)
    });
    assert_silent(&also_switching, "cache-lifetime");
}

#[test]
fn a_five_minute_cache() {
    let pausing_in = |sessions| {
        history(|script, number| {
            script.call(20_000).calls(10, 100).clock += if number < sessions { 10 * MINUTE } else { 0 };
            each_usage(script.call(100), |usage| {
                usage["cache_creation"] =
                    json!({"ephemeral_1h_input_tokens": usage["cache_creation_input_tokens"]});
            });
        })
    };
    // Every write costs 3.75 less, and the one pause now has 21,000 tokens written again.
    let words =
        assert_saves(&pausing_in(1), "cache-lifetime", 10.0 * 21_100.0 * 3.75 - 21_000.0 * (6.25 - 0.5));
    assert_has(&words, "only 1 of 110 calls");
    assert_has(&words, "set promptCacheTtl to \"5m\"");
    let subscriber = pausing_in(1);
    subscriber.settings("[usage]\nplan_fee = 100");
    assert_silent(&subscriber, "cache-lifetime");
    // Where every session pauses, it pays only because two pings bridge the pause. Two more follow the last call.
    let pings = 2.0 * (21_000.0 + 21_100.0) * 0.5;
    let words = assert_saves(&pausing_in(10), "cache-lifetime", 10.0 * (21_100.0 * 3.75 - pings));
    assert_has(&words, "on top of the autopilot's");
    let (sandbox, is_on) = (pausing_in(10), |sandbox: &Sandbox| {
        sandbox.home.join(".claude/skills/carrycost-autopilot").exists()
    });
    sandbox.ok(&["audit", "apply", "cache-lifetime", "--yes"]);
    sandbox.ok(&["audit", "undo", "cache-lifetime", "--yes"]);
    assert!(is_on(&sandbox));
    sandbox.ok(&["audit", "undo", "autopilot", "--yes"]);
    assert!(!is_on(&sandbox));
    // Alone it would lose money, so it goes with the autopilot.
    let settings = || std::fs::read_to_string(sandbox.home.join(".claude/settings.json")).unwrap_or_default();
    for off in [&["autopilot", "off"][..], &["uninstall"], &["audit", "undo", "autopilot"]] {
        assert_has(&sandbox.ok(&["audit", "apply", "cache-lifetime", "--yes"]), "loses detail");
        assert_has(&settings(), "5m");
        sandbox.ok(&[off, &["--yes"]].concat());
        assert!(!is_on(&sandbox) && !settings().contains("5m"), "{off:?}");
    }
}

#[test]
fn a_change_of_model_or_effort() {
    let switching = |minutes| {
        history(|script, number| {
            script.call(20_000).calls(10, 100);
            if number < 5 {
                script.model = "claude-opus-4-7".to_owned();
            }
            miss_after(script, minutes);
            let last = script.rows.len() - 1;
            for (index, row) in script.rows.iter_mut().enumerate() {
                row["effort"] = if number >= 5 && index == last { "high" } else { "low" }.into();
            }
        })
    };
    assert_has(&assert_saves(&switching(0), "switches", 10.0 * 21_000.0 * (6.25 - 0.5)), "10 changes");
    assert_silent(&switching(120), "switches");
}

/// What `work` costs at the standard price: 21,100 tokens written, 225,500 read and 1,200 of output.
const WORK: f64 = 21_100.0 * 6.25 + 225_500.0 * 0.5 + 1_200.0 * 25.0;

#[test]
fn fast_mode() {
    let words = assert_saves(&history(|script, _| fast(work(script))), "fast-mode", 10.0 * WORK);
    assert_has(&words, "120 calls ran in fast mode, lately at 2 times");
    assert_has(&words, "set fastMode to false");
    let given_up = history(|script, number| if number < 5 { fast(work(script)) } else { _ = work(script) });
    assert_silent(&given_up, "fast-mode");
}

const AGENT: &str = "claude:agent:reviewer";
const SERVER: &str = "claude:server:my.wiki";

#[test]
fn what_is_listed_with_no_use_seen() {
    let using = |uses: &[(&str, Value)]| {
        history(|script, number| {
            let uses = if number == 3 { uses } else { &[] };
            listings(script).call(20_000).calls(10 - uses.len(), 100);
            uses.iter().for_each(|(tool, input)| _ = script.tool(tool, input.clone(), "ok"));
            script.call(100);
        })
    };
    let lint = ("Skill", json!({"skill": "lint"}));
    let sandbox = using(std::slice::from_ref(&lint));
    // The line with the name stays, at 4 tokens. No setting reaches a plugin's skill, and the client's own agent stays.
    let by_name = 10.0 * (1_000.0 - 4.0) * 11.75;
    let words = assert_saves(&sandbox, "unused", by_name);
    assert_has(&words, "List 1 skill by name only");
    assert_has(&words, "about 1.0k tokens a session, with no use seen: deploy.");
    assert_has(&words, r#"set skillOverrides.deploy to "name-only""#);
    let words = assert_saves(&sandbox, SERVER, 10.0 * 600.0 * 11.75);
    assert_has(&words, r#"add {"serverName":"my.wiki"} to deniedMcpServers"#);
    assert_saves(&sandbox, AGENT, 10.0 * 400.0 * 11.75);
    let audit = sandbox.json(&["audit"]);
    assert_eq!(ids(&audit), ["autopilot", "unused", SERVER, AGENT]);
    // The autopilot shortens the same skill, which then counts once, and the plugin's too.
    assert_dollars(&audit["saving"], by_name + 10.0 * (500.0 - 4.0) * 11.75);
    assert_has(audit["words"]["verdict"].as_str().unwrap(), "would have saved $0.18");
    assert_eq!([&audit["findings"][2]["canApply"], &audit["findings"][2]["isOptIn"]], [false, true]);
    let all = [
        lint,
        ("Skill", json!({"skill": "deploy"})),
        ("Agent", json!({"subagent_type": "reviewer"})),
        ("mcp__my_wiki__find", json!({})),
    ];
    assert_eq!(ids(&using(&all).json(&["audit"])), ["autopilot"]);

    let removed_since = plain(|script| work(listings(script)));
    add_sessions(&removed_since, 10..11, |script, _| _ = work(script));
    assert_silent(&removed_since, "unused");
    let new = history(|script, number| _ = work(if number > 0 { listings(script) } else { script }));
    assert_silent(&new, "unused");
}

#[test]
fn a_typed_command_and_a_subagents_call_are_uses() {
    let sandbox = plain(|script| work(listings(script).prompt("<command-name>/deploy</command-name>")));
    let mut child = sandbox.script().hours_ago(50);
    child.tool("mcp__my_wiki__find", json!({}), "ok").call(100);
    let rows = child.text().replace("\"sessionId\"", "\"isSidechain\":true,\"agentId\":\"a1\",\"sessionId\"");
    sandbox.write(sandbox.home.join(".claude/projects/shop/s1/subagents/agent-a1.jsonl"), rows);
    assert_has(&assert_saves(&sandbox, "unused", 10.0 * (800.0 - 3.0) * 11.75), "no use seen: lint.");
    assert_silent(&sandbox, SERVER);
    let typed =
        plain(|script| work(listings(script).prompt("<command-name>/mcp__my_wiki__ask</command-name>")));
    assert_eq!(ids(&typed.json(&["audit"])), ["autopilot", "unused", AGENT]);
}

#[test]
fn a_server_that_a_hook_calls_is_in_use() {
    let hooks =
        json!({"hooks": {"Stop": [{"hooks": [{"type": "mcp_tool", "server": "my.wiki", "tool": "log"}]}]}});
    for is_the_projects in [false, true] {
        let sandbox = plain(|script| work(listings(script)));
        let root = if is_the_projects { &sandbox.project } else { &sandbox.home };
        sandbox.write(root.join(".claude/settings.json"), hooks.to_string());
        assert_eq!(ids(&sandbox.json(&["audit"])), ["autopilot", "unused", AGENT]);
    }
}

#[test]
fn a_full_listing_gives_the_freed_room_to_other_skills() {
    let beside = |bare: &'static str| {
        plain(move |script| {
            let skills = [line_of(1_000, "- deploy: "), line_of(1_000, "- review: "), bare.to_owned()];
            work(attach(script, json!({"type": "skill_listing", "content": skills.join("\n")})))
        })
    };
    let one_skill = 10.0 * (1_000.0 - 4.0) * 11.75;
    assert_saves(&beside("- kit:plan\n"), "unused", one_skill);
    assert_silent(&beside("- kit:plan\n- kit:ship\n"), "unused");
    // A skill with no use seen is held to its name too, and so is one that the user has set so.
    let sandbox = beside("- notes\n");
    assert_has(&assert_saves(&sandbox, "unused", 2.0 * one_skill), "List 3 skills");
    sandbox
        .write(sandbox.home.join(".claude/settings.json"), r#"{"skillOverrides": {"notes": "name-only"}}"#);
    assert_has(&assert_saves(&sandbox, "unused", 2.0 * one_skill), "List 2 skills");
}

#[test]
fn no_saving_is_claimed_where_the_setting_would_be_overridden() {
    let pausing = || plain(|script| miss_after(script.call(20_000).calls(10, 100), 10));
    let variable = json!({"env": {"CLAUDE_CODE_PROMPT_CACHE_TTL": "5m"}});
    for (file, settings) in [
        ("settings.json", json!({"promptCacheTtl": "5m"})),
        ("settings.local.json", json!({"promptCacheTtl": "5m"})),
        ("settings.json", variable.clone()),
    ] {
        let sandbox = pausing();
        sandbox.write(sandbox.project.join(".claude").join(file), settings.to_string());
        assert_silent(&sandbox, "cache-lifetime");
    }
    let sandbox = pausing();
    for (name, value) in [("CLAUDE_CODE_PROMPT_CACHE_TTL", "5m"), ("FORCE_PROMPT_CACHING_5M", "1")] {
        assert_eq!(ids(&sandbox.command(&["audit", "--json"]).env(name, value).json()), ["autopilot"]);
    }
    let own = sandbox.write(sandbox.home.join(".claude/settings.json"), r#"{"promptCacheTtl": "5m"}"#);
    assert_eq!(
        ids(&sandbox.json(&["audit"])),
        ["autopilot", "cache-lifetime"],
        "the user's own value is only replaced"
    );
    sandbox.write(own, variable.to_string());
    assert_silent(&sandbox, "cache-lifetime");
}

#[test]
fn a_projects_own_setting_takes_only_that_project_out_of_a_saving() {
    let sandbox = history(|script, number| {
        if number < 4 {
            script.cwd += "-fast";
            script.rows[0]["cwd"] = script.cwd.clone().into();
        }
        fast(work(script));
    });
    sandbox
        .write(format!("{}-fast/.claude/settings.json", sandbox.project.display()), r#"{"fastMode": true}"#);
    assert_saves(&sandbox, "fast-mode", 6.0 * WORK);
}

#[test]
fn a_long_instruction_file() {
    let with_file = |tokens| plain(move |script| work(instructions(script, tokens)));
    let words = assert_saves(&with_file(6_000), "instructions", 10.0 * (6_000.0 - 2_000.0) * 11.75);
    assert_has(&words, "CLAUDE.md has about 6.0k tokens, which cost $0.7");
    assert_silent(&with_file(2_000), "instructions");
    let cut_since =
        history(|script, number| _ = work(instructions(script, if number < 9 { 6_000 } else { 1_000 })));
    assert_silent(&cut_since, "instructions");
}

#[test]
fn text_from_hooks() {
    let hooked = |event: &'static str, tokens| {
        plain(move |script| {
            work(attach(
                script,
                json!({"type": "hook_success", "hookEvent": event, "content": line_of(tokens, "") + "\n"}),
            ))
        })
    };
    let words = assert_saves(&hooked("SessionStart", 1_000), "hook-text", 10.0 * 1_000.0 * 11.75);
    assert_has(&words, "SessionStart hooks added about 1.0k tokens 10 times");
    assert_silent(&hooked("PostToolUse", 1_000), "hook-text");
    // 1% of a session's cost is the rent of 234 tokens.
    assert_saves(&hooked("SessionStart", 240), "hook-text", 10.0 * 240.0 * 11.75);
    assert_silent(&hooked("SessionStart", 228), "hook-text");
}

#[test]
fn long_output() {
    let printing = |tokens: usize| {
        plain(move |script| {
            let (command, output) = (json!({"command": "cargo test --all"}), line_of(tokens, "") + "\n");
            script.call(20_000).tool("Bash", command, &output).call(tokens as u64 + 200).calls(9, 100);
            script.compact().call(20_000).calls(5, 100)
        })
    };
    // 10,000 characters are 4,444 tokens. The rest is written once, and read by nine calls until the compaction.
    let spared = (10_000.0 - 4_444.0) * (6.25 + 9.0 * 0.5);
    // The model gets only a preview, so it makes one more call, which reads the context.
    let reading_back = (20_300.0 + 4_444.0) * 0.5 + 100.0 * 25.0;
    let words = assert_saves(&printing(10_000), "long-output", 10.0 * (spared - reading_back));
    assert_has(&words, "`cargo test` (10 times, about 10k tokens)");
    assert_has(&words, "set bashOutputMaxChars to 10000");
    assert_silent(&printing(4_000), "long-output");
    assert_silent(&printing(5_000), "long-output");

    // Claude Code cuts a failure to a little over 10,000 characters, whatever the setting says.
    let with_failures = printing(10_000);
    add_sessions(&with_failures, 10..12, |script, _| {
        script.call(20_000).tool("Bash", json!({"command": "make"}), &"x".repeat(10_100)).call(5_000);
    });
    assert_has(&assert_saves(&with_failures, "long-output", 10.0 * (spared - reading_back)), "10 commands");
}

#[test]
fn a_big_context_resumed_cold() {
    let resuming = |growth, minutes| {
        plain(move |script| miss_after(script.call(20_000).call(growth), minutes).calls(9, 100))
    };
    // A fresh session holds the floor, 20,000 that it reads again, a log of 9% of the rest, and the call's own 100.
    let fresh = 20_000.0 + 20_000.0 + 11_700.0 + 100.0;
    let saving = (150_100.0 - fresh) * (6.25 + 9.0 * 0.5) - recovery(fresh);
    assert_has(&assert_saves(&resuming(130_000, 120), "cold-resumes", 10.0 * saving), "of 150k tokens");
    assert_silent(&resuming(60_000, 120), "cold-resumes");
    assert_silent(&resuming(130_000, 20), "cold-resumes");
}

/// In `sprawl` the autopilot waits for six calls. Then a summary of 4,000 tokens and a fresh 45,000 spare five calls 355,000 each.
const COMPACTING: f64 = 5.0 * 355_000.0 * 0.5 - 4_000.0 * 25.0 - 45_000.0 * 6.25 - recovery(45_000.0);

/// The three calls in which an agent finds its feet.
const fn recovery(context: f64) -> f64 {
    3.0 * (context * 0.5 + 150.0 * 25.0)
}

#[test]
fn the_autopilot() {
    let sandbox = plain(sprawl);
    assert_has(&assert_saves(&sandbox, "autopilot", 10.0 * COMPACTING), "compacted 10 times in 10 sessions");
    assert_silent(&plain(|script| script.call(20_000).calls(20, 2_000)), "autopilot");
    sandbox.ok(&["autopilot", "on", "--yes"]);
    assert_silent(&sandbox, "autopilot");
}

#[test]
fn a_finding_is_weighed_on_top_of_the_changes_in_force() {
    let sandbox = history(|script, _| fast(sprawl(script)));
    let saving_of = |id: &str| {
        let findings = sandbox.json(&["audit"])["findings"].take();
        findings.as_array().unwrap().iter().find(|finding| finding["id"] == id).unwrap()["saving"]
            .as_f64()
            .unwrap()
    };
    let (alone, together) = (saving_of("autopilot"), sandbox.json(&["audit"])["saving"].as_f64().unwrap());
    assert!(together > alone.max(saving_of("fast-mode")));
    sandbox.ok(&["autopilot", "on", "--yes"]);
    assert!((alone + saving_of("fast-mode") - together).abs() < 1e-6);
    sandbox.ok(&["autopilot", "off", "--yes"]);
    sandbox.ok(&["audit", "apply", "fast-mode", "--yes"]);
    assert!((saving_of("autopilot") - 10.0 * COMPACTING / 1e6).abs() < 1e-6);
}

#[test]
fn a_change_lasts_into_a_fork() {
    let sandbox = plain(sprawl);
    let folder = sandbox.home.join(".claude/projects/shop");
    let mut fork =
        Script { model: "claude-opus-4-8".to_owned(), context: 400_000, ..sandbox.script().hours_ago(1) };
    let copied = std::fs::read_to_string(folder.join("s9.jsonl")).unwrap();
    fork.rows = copied.lines().map(|row| serde_json::from_str(row).unwrap()).collect();
    let rows =
        fork.prompt("Go on").calls(3, 0).text().replace("\"s9\"", "\"fork\"").replace("\"s1\"", "\"fork\"");
    sandbox.write(folder.join("fork.jsonl"), rows);
    // Three calls are too few for a compaction of their own, but they go on from the one before the fork.
    assert_saves(&sandbox, "autopilot", 10.0 * COMPACTING + 3.0 * 355_000.0 * 0.5);
}

#[test]
fn the_total_counts_an_overlap_once() {
    let sandbox = history(|script, _| fast(work(instructions(script, 6_000))));
    let shorter = 10.0 * 4_000.0 * 11.75;
    assert_saves(&sandbox, "instructions", 2.0 * shorter);
    let audit = sandbox.json(&["audit"]);
    assert_eq!(ids(&audit), ["fast-mode", "instructions"]);
    assert_dollars(&audit["saving"], 10.0 * WORK + shorter);
}

#[test]
fn only_the_periods_calls_count() {
    let sandbox = history(|script, _| fast(work(script)));
    add_sessions(&sandbox, -300..-290, |script, _| fast(work(script)));
    assert_dollars(&sandbox.json(&["audit", "--since", "30d"])["saving"], 10.0 * WORK);
    sandbox.settings("[usage]\nprice_multiplier = 0.5\n");
    assert_dollars(&sandbox.json(&["audit", "--since", "all"])["saving"], 0.5 * 20.0 * WORK);
}

#[test]
#[cfg_attr(not(population), ignore = "CARRYCOST_POPULATION is not set")]
fn the_population() {
    let sandbox = Sandbox::new();
    let figure = |value: &Value| value.as_f64().unwrap();
    let documented = [
        ("claude", 29.8, &[("autopilot", 492.0), ("cold-resumes", 172.0), ("cache-lifetime", 71.0)][..]),
        (
            "codex",
            20.4,
            &[("autopilot", 37.0), ("fast-mode", 17.0), ("cold-resumes", 9.0), ("codex:long-output", 13.0)],
        ),
    ];
    for (agent, percent, findings) in documented {
        let audit = sandbox.json(&["audit", population().join(agent).to_str().unwrap()]);
        let savings = audit["findings"].as_array().unwrap().iter().map(|one| figure(&one["saving"]).round());
        assert_eq!(Vec::from_iter(ids(&audit).into_iter().zip(savings)), findings);
        let together = 100.0 * figure(&audit["saving"]) / figure(&audit["pricedCost"]);
        assert!((together - percent).abs() < 0.05, "{agent}: {together}");
    }
}
