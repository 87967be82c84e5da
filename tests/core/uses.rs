//! The ways in which a transcript shows that a skill, an agent or a server was used.

use carrycost::record::ItemKind::{self, Agent, McpServer, Skill};
use serde_json::{Value, json};

use crate::fixtures::{codex, fed, lines, read, started};

/// Whether the use is noted, both when `rows` end a session's own file and when they end a child's.
fn is_noted(before: &str, rows: &[Value], (kind, name): (ItemKind, &str)) -> bool {
    let text = before.to_owned() + &lines(rows);
    let mut with_child = fed(read("").wanting(carrycost::Extent::ACCOUNT), before);
    with_child.push_subagent("child", text.as_bytes());
    [fed(read("").wanting(carrycost::Extent::ACCOUNT), &text), with_child].iter_mut().all(|session| {
        let calls = session.take_records().calls;
        let mut uses = calls.iter().flat_map(|call| &call.note).flat_map(|note| &note.uses);
        uses.any(|used| used.kind == kind && *used.name == *name)
    })
}

#[test]
fn claude_code_shows_uses_without_a_tool_call() {
    let preloaded = "<command-message>tax</command-message>\n<command-name>tax</command-name>\n<skill-format>true</skill-format>";
    let hook = |command: &str| json!({"type": "system", "subtype": "stop_hook_summary", "hookInfos": [{"command": command}]});
    let before = started().text();
    let mut of_agent = started().rows.pop().unwrap();
    of_agent["attributionAgent"] = json!("reviewer");
    for (row, used) in [
        (
            json!({"type": "user", "isMeta": true, "message": {"content": [{"type": "text", "text": preloaded}]}}),
            (Skill, "tax"),
        ),
        (hook("tickets/notify"), (McpServer, "tickets")),
        (json!({"type": "agent-setting", "agentSetting": "reviewer"}), (Agent, "reviewer")),
        (of_agent, (Agent, "reviewer")),
    ] {
        assert!(is_noted(&before, &[row], used), "{used:?}");
    }
    assert!(!is_noted(&before, &[hook("tickets/hooks/notify.sh now")], (McpServer, "tickets")));
}

#[test]
fn codex_shows_a_skill_by_its_folder_and_a_server_by_an_argument() {
    let item = |payload: Value| json!({"type": "response_item", "payload": payload});
    let listing = "<skills_instructions>\n- github:yeet: Push it. (file: r1/github/skills/yeet/SKILL.md)\n\
        - tax-rules: Two\nlines. (file: C:\\me\\tax\\SKILL.md)\n- idle: Nothing. (file: r0/other/SKILL.md)";
    let listing = item(json!({"type": "message", "role": "developer", "content": [{"text": listing}]}));
    let call = |name: &str, arguments: Value| {
        item(json!({"type": "function_call", "name": name, "arguments": arguments.to_string()}))
    };
    let shell = |command: &str| call("exec_command", json!({"cmd": command}));
    let script = "await tools.list_mcp_resources({ server: 'tickets' })";
    let ended = json!({"type": "mcp_tool_call_end", "invocation": {"server": "tickets"}});
    let named =
        json!({"type": "message", "role": "user", "content": [{"text": "<skill>\n<name>tax-rules</name>"}]});
    let before = codex("exec", "", "");
    for (row, used) in [
        (shell("cat /home/me/plugins/yeet/SKILL.md"), (Skill, "github:yeet")),
        (shell("type 'C:\\me\\tax\\SKILL.md'"), (Skill, "tax-rules")),
        (shell("python ~/.codex/skills/tax/scripts/run.py"), (Skill, "tax-rules")),
        (item(named), (Skill, "tax-rules")),
        (call("read_mcp_resource", json!({"server": "tickets", "uri": "a"})), (McpServer, "tickets")),
        (item(json!({"type": "custom_tool_call", "name": "exec", "input": script})), (McpServer, "tickets")),
        (json!({"type": "event_msg", "payload": ended}), (McpServer, "tickets")),
    ] {
        let rows = [listing.clone(), row];
        assert!(is_noted(&before, &rows, used) && !is_noted(&before, &rows, (Skill, "idle")), "{rows:?}");
    }
}
