//! A shell command, a zero byte, and its output, which is also the agent's answer.

use carrycost::Extent;
use carrycost::record::PullRequest;
use carrycost_fuzz::{empty, lines};
use serde_json::json;

use crate::shell::{claude, codex};

pub fn run(text: &str) {
    let (command, output) = text.split_once('\0').unwrap_or((text, "https://github.com/a/b/pull/42\n"));
    // A name as a report prints it can be typed back, and finds its pull request.
    let is_no_address = |typed: &PullRequest| PullRequest::at(&typed.to_string()).is_none();
    for typed in output.lines().filter_map(PullRequest::typed).filter(is_no_address) {
        assert_eq!(PullRequest::typed(&typed.to_string()).as_ref(), Some(&typed));
        assert!(typed.may_be(&typed.to_string()), "{typed}");
    }
    let answer =
        json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": output}]});
    let mut with_answer = codex("exec_command", &json!({"cmd": command}).to_string(), output);
    with_answer.push(json!({"type": "response_item", "payload": answer}));
    for rows in [claude(command, output), codex("exec", command, output), with_answer] {
        let mut session = empty().wanting(Extent::ACCOUNT);
        session.push(lines(&rows).as_bytes());
        for link in session.take_records().ties.links {
            // Only what opens a pull request ties a session to an address that it has seen.
            let opens =
                ["create", "new"].iter().any(|verb| command.replace(['\\', '"', '\''], "").contains(verb));
            assert!(opens || output.contains("::git-create-pr{"), "{link:?}");
            assert!(link.pr.contains('#') && !link.pr.contains(char::is_control), "{link:?}");
            assert!(link.head.as_ref().is_none_or(|head| !head.is_empty() && head != "main"), "{link:?}");
        }
    }
}
