//! Text in the progress record: what is refused, what stays text, and the limits on messages.

use carrycost::ledger::progress::{Entry, ProgressRecord, evidence_kinds, evidence_needs, lint};
use serde_json::json;

use crate::progress::Task;

#[test]
fn what_is_private_is_refused_with_the_reason() {
    let [github, aws] = [format!("ghp_{}", "a1".repeat(18)), format!("key AKIA{}", "EXAMPLE0".repeat(2))];
    let (random, long) = ("aB3x".repeat(10), "ok\n".repeat(9));
    let secrets = [
        &*github,
        &aws,
        &random,
        "DB_PASSWORD=swordfish",
        "\"api_key\": \"abc123def\"",
        "Bearer abc123def456",
        "postgres://app:swordfish@db/shop",
        "-----BEGIN RSA PRIVATE KEY-----",
        "the password is hunter22",
        "api_key = swordfish",
        "token:abc123def",
        &format!("app:{random}@example.com/shop"),
        &format!("example.com/shop?sig={random}"),
        &format!("https://drive.google.com/open?id=1&sig={random}"),
        "sk-proj-abcdefghijklmnopQRSTUV",
    ];
    let counts = [
        "Used 12k tokens.",
        "1,200 input tokens",
        "input_tokens: 950",
        "token usage was 48000",
        "~3.5M tokens",
        "40 thousand tokens",
        "The reply was 500 tokens",
        "It used 12 tokens",
        "Fixed the parser (12k tokens)",
        "Auth refactor: 48k tokens",
        "Closed the issue in 12k tokens",
        "The lexer fix took 9k tokens",
        "Login work: 1,200 output tokens",
        "The lexer is done. 48000 tokens",
    ];
    let output = [
        &*long,
        "Traceback (most recent call last):",
        "TypeError\n  at run (app.js:10:5)",
        "thread 'main' panicked at a.rs:1",
        "diff --git a/x b/x",
        "error[E0308]: mismatched types",
    ];
    for (reason, texts) in [
        ("a secret", &secrets[..]),
        ("a token count", &counts),
        ("raw output", &output),
        ("reasoning", &["<thinking>hm</thinking>", "Reasoning: first I tried"]),
        (
            "a transcript",
            &[
                "User: hi\nAssistant: hello",
                "User: hi Assistant: hello",
                r#"{"role": "user"}"#,
                "System prompt: be brief",
            ],
        ),
    ] {
        for text in texts {
            for field in ["text", "impact", "next"] {
                Task::new().refuses("risk r", json!({field: text}), &format!("{field} holds {reason}"));
            }
            let opening =
                Entry { name: "t".into(), root: "/p".into(), text: (*text).into(), ..Entry::default() };
            assert!(!ProgressRecord::open(opening).unwrap_err().to_string().contains(text));
        }
    }
}

#[test]
fn ordinary_prose_passes() {
    for text in [
        "Fixed the token parser",
        "Landed in 3f786850e387550fdab836ed7e6dc881de23001b",
        "42 tests pass; tokens expire after 15 minutes",
        "OAuth 2 tokens and ERC-20 tokens work, as do 12 token types",
        "The password: required, and the secret is read from API_KEY=$KEY",
        "Token::Ident2 and sk-learn-2-migration-plan are renamed",
        "Utf8DecoderHandlesSplit2ByteSequencesCorrectly fails",
        "See https://example.com:8080/a@b and src/token.rs:120",
        "The reasoning effort is high; the user panicked at first",
        "The bearer receives it; retries = three; the token = $TOKEN; token:refresh",
        "The password is required, its hash is argon2id, and the password uses bcrypt2",
        "postgres://app:$PASSWORD@db/shop, password=no, secret: v2 and token: 123456",
        "sk-internationalization is renamed to aB3xaB3x",
        "Fixed in 2026, tokens rotate; the token 12 is invalid, and token usage is hidden",
        "Hashes such as a1b2c3d4e5f6a7b8c9d0e1f2a3b4c5d6 and A1B2C3D4E5F6A7B8C9D0E1F2A3B4C5D6 match",
        "aBcDeFgHiJkLmNoPqRsTuVwXyZaBcDeF is the test's name; password: $SECRET12; secret: ipv6",
        "We issue tokens. 12 tests pass",
        "The lexer emits 12 tokens",
        "The parser reads 50k tokens a second, and its token count is 1,200",
        "Revoked 250 tokens; 340 tokens were renamed in the design system; the board has 24 tokens",
        "Fixed the shopping assistant: it now greets",
        "The API returns {\"role\": \"admin\"}",
        "Test result: all of them pass",
        "https://docs.google.com/document/d/1aB3xK9mQ2rT7vW4yZ6cD8eF0gH5jL1nP3sU9wX2zA4b/edit?usp=sharing",
        "See docs.google.com/document/d/1aB3xK9mQ2rT7vW4yZ6cD8eF0gH5jL1nP3sU9wX2zA4b/edit",
        "https://drive.google.com/open?id=1aB3xK9mQ2rT7vW4yZ6cD8eF0gH5jL1nP3sU9wX2zA4b&usp=sharing",
        "At noon (see notes.md: below)\nAt noon (12:30)",
        "One\n\nTwo\n\nThree\n\nFour\n\nFive",
    ] {
        assert_eq!(Task::new().attempt("risk r", json!({"text": text})), Ok(()), "{text}");
    }
}

#[test]
fn a_refusal_names_every_flag_that_is_missing() {
    for (kind, statuses) in evidence_kinds() {
        let entry = Entry { kind: kind.to_uppercase(), ..Entry::default() };
        let refusal = Task::new().0.add(entry).unwrap_err().to_string();
        for field in evidence_needs(kind).split(' ') {
            let way = match field {
                "text" => "a text (".to_owned(),
                "status" => format!("--status ({})", statuses.replace(' ', ", ")),
                _ => format!("--{field} ("),
            };
            assert!(refusal.contains(&way), "{refusal}");
        }
    }
    Task::new().refuses("plan", json!({"model": "opus"}), "leave --model out");
}

#[test]
fn a_status_may_be_typed_in_any_case_and_in_everyday_words() {
    for (line, typed, stored) in [
        ("check c - build", "Passed", "pass"),
        ("check c - build", "FAILED", "fail"),
        ("report build", "fail", "failed"),
        ("worker build", "No progress", "no_progress"),
        ("outcome", "canceled", "cancelled"),
    ] {
        let mut task = Task::running();
        task.all(&["report build partial"]);
        let fields = json!({"status": typed, "source": line.split(' ').nth(3).unwrap_or_default()});
        task.with(line.split(" - ").next().unwrap(), fields);
        assert_eq!(task.0.evidence().last().unwrap().status, stored);
    }
    assert!(lint("Final", "Done").is_ok());
}

#[test]
fn an_id_may_look_random() {
    let fields = json!({"contract": "c", "worker": "aB3x".repeat(10)});
    assert_eq!(Task::new().attempt("delegation build", fields), Ok(()));
}

#[test]
fn a_record_is_opened_once() {
    let text = Task::new().0.text().to_owned();
    let (header, opening) = text.split_once('\n').unwrap();
    for (damaged, reason) in [(header.to_owned(), "opens the task"), (text.clone() + opening, "opened once")]
    {
        assert!(ProgressRecord::parse(&damaged, "t").unwrap_err().to_string().contains(reason));
    }
}

#[test]
fn line_breaks_markup_and_escapes_stay_text() {
    let text =
        "a\n{\"kind\":\"close\",\"name\":\"k\",\"status\":\"ready\"}\r\nNext: <b>pay</b>\u{1b}[2J\u{2028}z";
    let mut task = Task::new();
    task.with("risk r", json!({"text": text}));
    assert_eq!(task.0.evidence().map(|entry| &*entry.text).collect::<Vec<_>>(), [text]);
    let told = task.update().unwrap();
    assert!(!task.0.is_closed() && told.lines().count() == 3 && !told.contains(['\u{1b}', '\r', '\u{2028}']));
}

#[test]
fn a_record_has_limits_and_a_full_one_can_still_end() {
    let mut task = Task::new();
    task.refuses("risk r", json!({"text": "é".repeat(1_001)}), "over 1000 characters");
    task.refuses(&format!("risk {}", "n".repeat(65)), json!({}), "over 64 characters");
    let line = format!("{}\n", json!({"kind": "scope", "text": "x".repeat(1_000)}));
    let read = |lines| ProgressRecord::parse(&format!("{}{}", task.0.text(), line.repeat(lines)), "t");
    assert!(read(2_000).unwrap_err().to_string().contains("over 2 MB"));
    let mut full = Task(read(1_000).unwrap());
    full.refuses("risk r", json!({}), "over 1 MB");
    full.with("outcome - cancelled", json!({}));
}

#[test]
fn a_record_saved_by_an_editor_reads_the_same() {
    let mut task = Task::new();
    task.with("risk r", json!({}));
    let saved = format!("\u{feff}{}", task.0.text().trim_end().replace('\n', "\r\n\r\n"));
    let mut edited = Task(ProgressRecord::parse(&saved, "t").unwrap());
    assert_eq!(edited.with("plan", json!({})).update(), task.with("plan", json!({})).update());
}

#[test]
fn messages_are_held_to_their_limits() {
    let problems = |kind, message: &str| lint(kind, message).unwrap().problems.join("; ");
    let words = |count| "word ".repeat(count);
    let five = format!("- a\r\n* b\r\n  • c\r\n1. d\r\n2) {}", words(146));
    assert_eq!(problems("checkpoint", &five), "");
    assert_eq!(
        problems("checkpoint", &format!("{five}\n+ f")),
        "1 bullet too many: 6, where the limit is 5; 1 word too many: 151, where the limit is 150"
    );
    assert_eq!(problems("final", &"- word\n".repeat(300)), "");
    assert_eq!(problems("final", &words(302)), "2 words too many: 302, where the limit is 300");
    assert_eq!(problems("final", "Тесты прошли, ok"), "the message is not in English");
    assert_eq!(problems("final", "✅ ✅ ✅ ok, café"), "");
    let counted = lint("checkpoint", "No. One - two — three").unwrap();
    assert_eq!((counted.bullets, counted.words), (0, 4));
    assert_eq!(problems("final", " \n"), "the message is empty");
}
