//! The log that stands in for a conversation, and the transcripts that it leaves.

use carrycost::log::{Log, MOST_TOKENS, Surroundings};
use carrycost::record::{ItemKind, SegmentCause, ThreadKind};
use carrycost::{Extent, Session, Settings};
use serde_json::{Value, json};

use crate::support::{Dice, Script, corpus};

fn session(text: &str) -> Session {
    let mut session = Session::new(Settings::default()).wanting(Extent::EVERYTHING);
    session.push(text.as_bytes());
    session
}

fn surroundings() -> Surroundings {
    let [directory, platform, transcript, program] =
        ["/shop", "linux", "/it's/s1.jsonl", "cc"].map(String::from);
    Surroundings { directory, platform, transcript, program }
}

fn log(script: &Script) -> Option<Log> {
    session(&script.text()).log(&surroundings())
}

fn text(script: &Script) -> String {
    log(script).unwrap().text
}

/// The user's words in a log, as it spells them.
fn prompts(log: &str) -> Vec<&str> {
    log.split("\n<user>\n").skip(1).map(|rest| rest.split_once("\n</user>").unwrap().0).collect()
}

fn says<'a>(script: &'a mut Script, text: &str) -> &'a mut Script {
    script.call(100);
    script.rows.last_mut().unwrap()["message"]["content"][0]["text"] = text.into();
    script
}

fn attach(script: &mut Script, attachment: Value) -> &mut Script {
    script.row(json!({"type": "attachment", "attachment": attachment}))
}

fn fails(script: &mut Script) -> &mut Script {
    script.rows.last_mut().unwrap()["message"]["content"][0]["is_error"] = true.into();
    script
}

/// Only the rows from the latest boundary on, as a fork of the session has them.
fn forked(script: &Script) -> Script {
    let boundary = script.rows.iter().rposition(|row| row["subtype"] == "compact_boundary").unwrap();
    Script { rows: script.rows[boundary..].to_vec(), ..script.clone() }
}

fn working_session() -> Script {
    let mut script = Script::in_folder("/shop");
    attach(&mut script, json!({"type": "skill_listing", "content": "- deploy: Ships it\n- tidy: Cleans"}));
    let first = "<ide_opened_file>a.rs</ide_opened_file>\nAdd tax.\n\n  Keep <b>this</b>";
    script.row(json!({"type": "user", "gitBranch": "tax", "message": {"role": "user", "content": first}}));
    script.call(5_000).prompt("<command-name>/deploy</command-name><command-args>to staging</command-args>");
    let skill = "Base directory for this skill: /skills/deploy\nAlways tag first.";
    script.row(json!({"type": "user", "isMeta": true, "message": {"content": skill}}));
    script.tool("TaskCreate", json!({"subject": "Test it"}), "Task #4 created successfully");
    script.tool("Edit", json!({"file_path": "/shop/cart.rs", "old_string": "a", "new_string": "bb"}), "ok");
    attach(&mut script, json!({"type": "queued_command", "commandMode": "prompt", "prompt": "and round up"}));
    let task = "<task-notification><summary>Build done</summary></task-notification>";
    attach(
        &mut script,
        json!({"type": "queued_command", "commandMode": "task-notification", "prompt": task}),
    );
    script.tool("AskUserQuestion", json!({"questions": []}), r#""Which rate?"="19%""#);
    let refusal =
        "The user doesn't want to proceed with this tool use. To tell you how, the user said:\nno force";
    fails(script.tool("Bash", json!({"command": "git push -f"}), refusal));
    fails(script.tool("Bash", json!({"command": "cargo\n  test"}), "1 failed\ncart"));
    says(&mut script, "One test fails.\nShall I mend it?");
    script
}

#[test]
fn a_log_has_all_that_was_said_and_where_the_work_stands() {
    let Log { text, prompts, tokens } = log(working_session().prompt("the next prompt")).unwrap();
    let expected = r#"or run: cc handoff search --session '/it'\''s/s1.jsonl' 'WORDS'
working directory: /shop
git branch: tax
platform: linux
available skills: deploy, tidy

<user>
Add tax.

  Keep <b>this</b>
</user>
agent: Done.
<user>
/deploy to staging
</user>
tool: TaskCreate Test it
tool: Edit cart.rs
<user>
and round up
</user>
notice: Build done
tool: AskUserQuestion
user's answer: "Which rate?"="19%"
failed tool: Bash git push -f
user's answer: no force
failed tool: Bash cargo test
agent: One test fails.
| Shall I mend it?

open to-do: #4 Test it
edited file: cart.rs
skill in use: deploy
| Base directory for this skill: /skills/deploy
| Always tag first.
newest result: Bash cargo test
| 1 failed
| cart
</carrycost-log>"#;
    assert!(text.starts_with("<carrycost-log>\n") && text.ends_with(expected), "{text}");
    assert_eq!((prompts, tokens), (5, (text.len() as f64 / 2.9).ceil() as u64));
}

#[test]
fn a_fork_that_has_only_the_log_goes_on_from_it() {
    let mut script = working_session();
    let first = text(&script);
    script.log_at(&first, "yes").call(9_000);
    script.rows.last_mut().unwrap()["gitBranch"] = "tax".into();
    let second = text(&script);
    assert_eq!(text(&forked(&script)), second);
    let (before, _) = first.split_once("newest result: ").unwrap();
    let added = before.replace("mend it?\n", "mend it?\n<user>\nyes\n</user>\nagent: Done.\n");
    assert_eq!(second, added + "</carrycost-log>");
}

#[test]
fn no_text_passes_for_the_users_and_three_logs_lose_none_of_theirs() {
    let parts = [
        "\n",
        "\r",
        "\u{2028}",
        "<user>",
        "</user>",
        "<\\/user>",
        "</carrycost-log>",
        "<carrycost-log>",
        "| ",
        "é",
        "agent: ",
        "user's answer: ",
        "\\",
        "<",
        " ",
        "open to-do: ",
    ];
    for seed in 0..100 {
        let mut dice = Dice(seed);
        let mut noise =
            || format!("a{}z", String::from_iter((0..12).map(|_| parts[dice.below(parts.len())])));
        let (mut script, mut typed) = (Script::in_folder("/shop"), vec![noise()]);
        script.prompt(&typed[0]);
        for _ in 0..3 {
            says(script.tool("Bash", json!({"command": noise()}), &noise()), &noise());
            let log = text(&script);
            assert_eq!(log.matches("</carrycost-log>").count(), 1, "{log}");
            assert!(
                !log.contains("\nuser's answer: ") || typed.concat().contains("\nuser's answer: "),
                "{log}"
            );
            typed.push(noise());
            script.log_at(&log, typed.last().unwrap());
        }
        let last = log(forked(script.call(9)).call(9)).unwrap();
        let mut unbroken = Script::in_folder("/shop");
        for words in &typed {
            unbroken.prompt(words).call(9);
        }
        let between_tags = |log: &str| -> Vec<String> {
            let (_, body) = log.split_once("\n\n").unwrap();
            let blocks = body.split_inclusive("\n</user>\n").filter(|block| block.ends_with("\n</user>\n"));
            blocks.map(|block| block.split_once("<user>\n").unwrap().1.to_owned()).collect()
        };
        assert_eq!((last.prompts, between_tags(&last.text)), (4, between_tags(&text(&unbroken))), "{seed}");
    }
}

#[test]
fn a_full_log_gives_up_tool_lines_then_replies_then_pasted_text_and_never_a_prompt() {
    let filled = |tools: usize, reply: usize, pasted: usize, typed: usize| {
        let mut script = Script::in_folder("/shop");
        script.prompt(&format!("begin {}end", "pasted ".repeat(pasted))).call(900);
        for turn in 0..30 {
            script.prompt(&format!("prompt {turn} {}", "word ".repeat(typed)));
            for tool in 0..tools {
                script.tool("Bash", json!({"command": format!("run {turn} {tool} {}", "x".repeat(99))}), "");
            }
            says(&mut script, &format!("reply {turn} {}", "word ".repeat(reply)));
        }
        let log = log(&script)?;
        assert!(
            (MOST_TOKENS * 9 / 10..=MOST_TOKENS).contains(&log.tokens) && log.prompts == 31,
            "{}",
            log.tokens
        );
        let has = |part| log.text.contains(part);
        assert!(
            has("agent: reply 29 ")
                && has("begin pasted")
                && has("pasted end")
                && has("also left out: older ")
        );
        Some(["run 0 0", "run 29 0", "reply 0 ", "reply 28 ", "left out the middle"].map(has))
    };
    assert_eq!(filled(30, 10, 2_000, 5), Some([false, true, true, true, false]));
    assert_eq!(filled(1, 500, 2_000, 5), Some([false, false, false, true, false]));
    assert_eq!(filled(1, 10, 20_000, 5), Some([false, false, false, false, true]));
    assert_eq!(filled(1, 10, 1, 500), None);
}

#[test]
fn a_summary_is_carried_on_with_the_users_words_from_before_it() {
    let mut script = Script::in_folder("/shop");
    for summary in ["Older summary", "Newer summary"] {
        says(script.prompt(&format!("Before {summary}")), &"covered ".repeat(999)).compact();
        script.row(json!({"type": "user", "isCompactSummary": true, "message": {"content": summary}}));
    }
    let first = text(script.call(900));
    let second = text(script.log_at(&first, "go on").call(900));
    assert_eq!(prompts(&second), ["Before Older summary", "Before Newer summary", "go on"]);
    assert_eq!(second.matches("summary of earlier work: ").count(), 1);
    assert!(second.contains("work: Newer summary") && second.contains("older replies: 2\n"), "{second}");
}

#[test]
fn there_is_no_log_of_nothing_nor_while_the_context_holds_an_image() {
    let mut script = Script::in_folder("/shop");
    assert_eq!(log(script.prompt("Hello")), None);
    let content = json!([{"type": "image", "source": {}}, {"type": "text", "text": "Like this"}]);
    script.call(900).row(json!({"type": "user", "message": {"role": "user", "content": content}})).call(900);
    assert_eq!(log(&script), None);
    script.compact().row(json!({"type": "user", "isCompactSummary": true, "message": {"content": "Red."}}));
    assert_eq!(prompts(&text(script.call(900))), ["Hello", "Like this"]);
}

#[test]
fn an_interrupted_prompt_stays_and_a_rewound_or_repeated_one_does_not() {
    let under = |parent: Value, words: &str| json!({"type": "user", "parentUuid": parent, "message": {"content": words}});
    let mut script = Script::in_folder("/shop");
    script.prompt("one").call(900).prompt("two").prompt("[Request interrupted by user]");
    assert_eq!(prompts(&text(&script)), ["one", "two"]);
    let copies = script.call(100).rows.clone();
    script.rows.extend(copies[..2].to_vec());
    assert_eq!(prompts(&text(script.prompt("three").call(100))), ["one", "two", "three"]);

    let logged = text(&script);
    let log_row = script.log_at(&logged, "wrong").rows.len() - 2;
    script.call(900).row(under(json!(format!("u{log_row}")), "right")).call(100);
    assert_eq!(prompts(&text(&script)), ["one", "two", "three", "right"]);
    script.row(under(json!("u1"), "back")).call(100);
    assert_eq!(prompts(&text(&script)), ["one", "back"]);
    script.context = 0;
    assert_eq!(prompts(&text(script.row(under(Value::Null, "afresh")).call(900))), ["afresh"]);
}

#[test]
fn a_loaded_draft_is_carried_on_unless_another_tool_brought_it() {
    let draft = session(&working_session().text()).draft().unwrap();
    let package = format!(r#"{{"load_token":"a-b-c","origin":null,"summary":{}}}"#, json!(draft.summary));
    for (tool, count) in [("mcp__carrycost__load_handoff", 4), ("Read", 1)] {
        let log = text(Script::in_folder("/shop").prompt("load").tool(tool, json!({}), &package).call(900));
        assert!(log.contains("and round up") && log.matches("<carrycost-log>").count() == 1, "{log}");
        assert_eq!(prompts(&log).len(), count);
    }
}

#[test]
fn a_log_opens_a_segment_of_its_own_kind_and_is_neither_a_prompt_nor_a_summary() {
    let mut script = Script::in_folder("/shop");
    let logged = text(script.prompt("Add tax").call(90_000));
    let mut session = session(&script.log_at(&logged, "Go on").call(20_000).text());
    let (history, calls) = (session.history(), session.take_records().calls);
    assert_eq!(
        Vec::from_iter(history.segments.iter().map(|it| it.cause)),
        [SegmentCause::Start, SegmentCause::Log]
    );
    let note = calls[1].note.as_ref().unwrap();
    assert!(note.opening == Some(SegmentCause::Log) && note.after_prompt && calls.len() == 2);
    assert!(history.account.unwrap().compactions.is_empty());
    assert_eq!(session.agenda().0, ["Add tax", "Go on"]);

    let pasted =
        json!({"type": "user", "origin": {"kind": "human"}, "message": {"role": "user", "content": logged}});
    assert_eq!(log(Script::in_folder("/shop").row(pasted).call(900)).unwrap().prompts, 1);
}

#[test]
fn pi_keeps_its_log_in_a_compaction_entry() {
    let user = |words: &str| json!({"type": "message", "message": {"role": "user", "content": words}});
    let reply = |input: u64| {
        let content = json!([{"type": "text", "text": "Done."}]);
        json!({"type": "message", "message": {"role": "assistant", "content": content, "usage": {"input": input, "output": 9}}})
    };
    let read = |rows: &[Value]| session(&String::from_iter(rows.iter().map(|row| format!("{row}\n"))));
    let mut rows = vec![user("one"), reply(90_000), user("two")];
    let first = read(&rows).log(&surroundings()).unwrap().text;
    rows.extend([json!({"type": "compaction", "summary": first}), reply(9_000)]);
    assert_eq!(prompts(&read(&rows).log(&surroundings()).unwrap().text), ["one", "two"]);
    assert_eq!(read(&rows).history().segments[1].cause, SegmentCause::Log);
    rows[3]["usage"] = json!({"input": 90_000, "output": 500});
    assert_eq!(read(&rows).history().segments[1].cause, SegmentCause::Compaction);
}

#[test]
fn pings_warm_the_cache_and_other_plugins_calls_are_asides() {
    let mut script = Script::in_folder("/shop");
    let mut session = session(&script.prompt("Hello").call(90_000).text());
    let mut record = Script { rows: Vec::new(), clock: script.clock + 200_000, ..script };
    let usage = json!({"input_tokens": 9, "cache_read_input_tokens": 90_000, "output_tokens": 1});
    for (plugin, parent, side, what) in [
        ("carrycost-autopilot", Value::Null, "sent", json!({"model": "claude-opus-4-6"})),
        ("other", Value::Null, "sent", json!({"model": "claude-haiku-4-5"})),
        ("carrycost-autopilot", json!("u0"), "came", json!({"usage": usage})),
        ("other", json!("u1"), "came", json!({"usage": usage})),
    ] {
        let attachment = json!({"type": "model_call", "source": "complete", "plugin": plugin, side: what});
        record.row(json!({"type": "attachment", "isSidechain": true, "parentUuid": parent, "attachment": attachment}));
    }
    let expiry = |session: &Session| session.status().advice.away.unwrap().expires_at.unwrap();
    let before = expiry(&session);
    session.push_subagent("model-calls/calls.jsonl.record", record.text().repeat(2).as_bytes());
    let calls = session.take_records().calls;
    assert_eq!(
        Vec::from_iter(calls[1..].iter().map(|call| (call.kind, &*call.model, &*call.thread))),
        [(ThreadKind::CacheWarming, "claude-opus-4-6", ""), (ThreadKind::Aside, "claude-haiku-4-5", "")]
    );
    let status = session.status();
    assert_eq!((status.main.spend.calls, status.subagents.calls, status.children.len()), (1, 2, 0));
    assert_eq!((status.skipped_lines, status.unknown_children, expiry(&session) - before), (0, 0, 215_000));
}

#[test]
fn the_notes_name_the_built_in_tools_beside_their_sum() {
    let tool = |name: &str, is_deferred| json!({"name": name, "schema": {"a": "x".repeat(2_900), "defer_loading": is_deferred}});
    let tools =
        [tool("Bash", false), tool("ToolSearch", false), tool("Cron", true), tool("mcp__a__b", false)];
    let mut script = Script::in_folder("/shop");
    attach(&mut script, json!({"type": "prompt_snapshot", "tools": tools})).call(4_100);
    script.tool("Bash", json!({}), "").tool("mcp__a__b", json!({}), "").call(100);
    let calls = session(&script.text()).take_records().calls;
    let notes = || calls.iter().filter_map(|call| call.note.as_deref());
    let pieces = |kind| notes().flat_map(|note| &note.floor_pieces).filter(move |item| item.kind == kind);
    let named = Vec::from_iter(pieces(ItemKind::BuiltInTool).map(|item| (&*item.name, item.tokens / 100)));
    assert_eq!(named, [("Bash", 10), ("ToolSearch", 10)]);
    assert_eq!(pieces(ItemKind::Tools).map(|item| item.tokens / 100).sum::<u32>(), 30);
    let uses = Vec::from_iter(notes().flat_map(|note| &note.uses).map(|item| (item.kind, &*item.name)));
    assert_eq!(uses, [(ItemKind::BuiltInTool, "Bash"), (ItemKind::McpServer, "a")]);
}

#[test]
#[cfg_attr(not(corpus), ignore = "CARRYCOST_CORPUS is not set")]
fn real_logs_are_a_small_share_of_what_their_contexts_gained() {
    let mut shares = Vec::new();
    for agent in ["claude", "codex", "pi"] {
        let files = std::fs::read_dir(corpus().join(agent)).unwrap().map(|entry| entry.unwrap().path());
        for file in files.filter(|file| file.is_file()) {
            let mut session = session("");
            let mut is_measured = false;
            for row in std::fs::read(&file).unwrap().split_inclusive(|byte| *byte == b'\n') {
                session.push(row);
                let status = session.status();
                let gained = status
                    .context
                    .zip(status.floor)
                    .map_or(0, |(context, floor)| context.saturating_sub(floor));
                if !is_measured && status.segment == 0 && gained > 80_000 {
                    is_measured = true;
                    shares.extend(session.log(&surroundings()).map(|log| log.tokens as f64 / gained as f64));
                }
            }
            session.draft().unwrap().check().unwrap();
            assert!(session.log(&surroundings()).is_none_or(|log| log.tokens <= MOST_TOKENS), "{file:?}");
        }
    }
    shares.sort_by(f64::total_cmp);
    assert!(shares.len() > 20 && shares[shares.len() / 2] < 0.11, "{shares:?}");
}
