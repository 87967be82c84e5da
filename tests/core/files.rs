//! Which tool uses hold tokens under a path, and how many.

use carrycost::Session;
use carrycost::project::path::canonical;
use serde_json::json;

use crate::fixtures::{codex, compare, expect, read, started};
use crate::support::Script;

/// Ten tokens a line.
fn body(lines: usize) -> String {
    ("x".repeat(28) + "\n").repeat(lines)
}

fn names(session: &Session) -> String {
    let mut names: Vec<String> = session.buckets().files.into_iter().map(|file| file.name).collect();
    names.sort();
    names.join(" ")
}

#[test]
fn a_second_use_replaces_unites_or_adds() {
    let file = "src/../a.rs";
    for (tool, input, lines, tokens, rereads) in [
        ("Read", json!({"file_path": file}), 50, 500, 1),
        ("Read", json!({"file_path": file, "offset": 51, "limit": 100}), 100, 1_500, 1),
        ("Read", json!({"file_path": file, "offset": 201, "limit": 100}), 100, 2_000, 0),
        ("Write", json!({"file_path": file, "content": body(30)}), 1, 300, 0),
        ("Edit", json!({"file_path": file, "old_string": body(5), "new_string": body(25)}), 1, 1_200, 0),
    ] {
        let text = started().read("/p/a.rs", 100).tool(tool, input.clone(), &body(lines)).call(5_000).text();
        let wanted =
            json!({"name": "a.rs", "tokens": [tokens * 97 / 100, tokens * 103 / 100], "rereads": rereads});
        compare(&json!(read(text).buckets().files[0]), &wanted, &input.to_string());
    }
}

#[test]
fn a_failed_read_holds_nothing_and_files_never_exceed_the_growth() {
    let mut script = started();
    script.tool("Read", json!({"file_path": "a.rs"}), &body(1_000)).call(500);
    expect(&read(script.text()), json!({"B": [40_490, 40_500]}));
    script.rows[3]["message"]["content"][0]["is_error"] = json!(true);
    expect(&read(script.text()), json!({"B": 40_000}));
}

#[test]
fn the_residual_is_listed_by_tool_and_files_pay_rent() {
    let mut script = started();
    script.read("a.rs", 100).tool("Bash", json!({"command": "make"}), &body(300)).call(3_200);
    let session = read(script.text());
    let buckets = session.buckets();
    compare(&json!(buckets.residual[0]), &json!({"name": "Bash", "tokens": [2_950, 3_150]}), "residual");
    assert_eq!(Some(buckets.residual.iter().map(|bucket| bucket.tokens).sum()), session.status().residual);
    let file = &buckets.files[0];
    compare(&json!(file.rent), &json!(2.0 * file.tokens as f64 * 0.5e-6), "two calls' rent");
}

#[test]
fn plain_shell_reads_and_numbered_hits_name_their_files() {
    for (command, output, wanted) in [
        ("cat a.rs 'b c.rs'", "text", "a.rs b c.rs"),
        ("cd src && head -n 20 a.rs 2>/dev/null", "text", "src/a.rs"),
        ("sed -n '10,20p' a.rs", "text", "a.rs"),
        ("nl -ba a.rs | sed -n '5,9p'", "text", "a.rs"),
        ("rg -n fn", "a.rs:3:fn a\na.rs-4-}\nsrc/b-c.rs:9:fn b\nb-2-at 10:30:00", "a.rs src/b-c.rs"),
        ("grep -n fn a.rs", "3:fn a", "a.rs"),
        ("rg -l fn", "a.rs", ""),
        ("cat a.rs | wc -l", "3", ""),
        ("cat a.rs > b.rs", "text", ""),
        ("cat *.rs", "text", ""),
        ("cat a.rs; make", "text", ""),
        ("sed -i s/a/b/ a.rs", "text", ""),
        ("sed -n -i.bak 1,5p a.rs", "text", ""),
        ("sed -n -e 1,5p a.rs", "text", "a.rs"),
        ("sed -n -e 1,5p -e 9,12p a.rs", "text", ""),
        ("head --lines 5 a.rs", "text", "a.rs"),
        ("head --bytes 100 a.rs", "text", ""),
        ("head -c100 a.rs", "text", ""),
    ] {
        let text = started().tool("Bash", json!({"command": command}), output).call(500).text();
        assert_eq!(names(&read(text)), wanted, "{command}");
    }
}

#[test]
fn searches_skills_and_attachments_are_held() {
    let meta = |text: String| json!({"type": "user", "isMeta": true, "message": {"content": text}});
    let mut script = started();
    script.tool("Grep", json!({"pattern": "fn"}), "hit.rs:3:fn a");
    script.tool("Skill", json!({"skill": "review"}), &body(50));
    script.row(meta(format!("Base directory for this skill: /skills/deploy\n{}", body(50))));
    for attachment in [
        json!({"type": "file", "filename": "/p/a.md", "content": {"file": {"content": body(9)}}}),
        json!({"type": "nested_memory", "path": "/p/CLAUDE.md", "content": {"content": body(9)}}),
    ] {
        script.row(json!({"type": "attachment", "attachment": attachment}));
    }
    assert_eq!(names(&read(script.call(5_000).text())), "CLAUDE.md a.md hit.rs skill:deploy skill:review");
}

#[test]
fn codex_commands_and_patches_name_their_files() {
    let patch =
        "*** Begin Patch\n*** Add File: a.rs\n+one\n*** Update File: b.rs\n-two\n+three\n*** End Patch";
    for (tool, input, output, wanted) in [
        ("exec_command", r#"{"cmd":"cat a.rs","workdir":"/p/src"}"#, "text", "src/a.rs"),
        ("exec_command", r#"{"cmd":"cat a.rs"}"#, "Process exited with code 1\nOutput:\n", ""),
        ("shell", r#"{"command":["bash","-lc","head a.rs"]}"#, "text", "a.rs"),
        ("exec", r#"await tools.exec_command({cmd: "cat a.rs"})"#, "text", "a.rs"),
        ("exec", &format!("await tools.apply_patch({})", json!(patch)), "Done", "a.rs b.rs"),
        ("apply_patch", patch, "Done", "a.rs b.rs"),
        ("apply_patch", patch, "apply_patch verification failed", ""),
    ] {
        assert_eq!(names(&read(codex(tool, input, output))), wanted, "{input}");
    }
}

#[test]
fn each_file_has_one_spelling() {
    for (path, folder, wanted) in [
        ("./a//b/../c", "/p", "/p/a/c"),
        ("~/a", "/home/me/p", "/home/me/a"),
        (r"a\b", "/p", r"/p/a\b"),
        (r"\\?\c:\p\a", "", "C:/p/a"),
        (r"\\?\UNC\nas\p\a", "C:/p", r"\\nas/p/a"),
        ("/c/p/a", "C:/p", "C:/p/a"),
        ("/1/a", "C:/p", "/1/a"),
    ] {
        assert_eq!(canonical(path, folder), wanted);
    }
    let mut windows = Script::in_folder(r"C:\Shop");
    windows.call(40_000).read(r"C:\Shop\src\A.rs", 9).read("c:/shop/SRC/a.rs", 9).read(r"src\a.rs", 9);
    assert_eq!(names(&read(windows.text())), "src/A.rs");
    assert_eq!(names(&read(started().read("A.rs", 9).read("a.rs", 9).text())), "A.rs a.rs");
}
