//! Writes a Codex rollout of one request, with the readings of a plan's quota.

use serde_json::{Value, json};

use super::dice::Dice;

const SECONDS_APART: i64 = 15;
const WINDOW_MINUTES: i64 = 300;

/// A session that begins a quota window, and has its last row at `end`.
pub fn rollout(id: &str, project: &str, branch: &str, request: &str, dice: &mut Dice, end: i64) -> String {
    let row = |kind: &str, payload: Value| json!({"type": kind, "payload": payload});
    let mut rows = vec![
        row("session_meta", json!({"id": id, "cwd": project, "git": {"branch": branch}})),
        row("turn_context", json!({"model": "gpt-5.5", "cwd": project})),
        row("event_msg", json!({"type": "user_message", "message": request})),
    ];
    let calls = 25 + dice.below(50) as i64;
    let resets_at = end / 1_000 - calls * 3 * SECONDS_APART + WINDOW_MINUTES * 60;
    let (mut context, mut cached, mut total) = (11_000, 0, 0);
    for call in 0..calls {
        let (call_id, lines) = (format!("{id}-{call}"), 10 + dice.below(150));
        let arguments = json!({"cmd": dice.pick(&["git diff", "npm test", "cargo clippy"])}).to_string();
        total += context;
        let last = json!({"input_tokens": context, "cached_input_tokens": cached, "output_tokens": 200 + dice.below(500)});
        let info = json!({"last_token_usage": last, "total_token_usage": {"input_tokens": total}});
        let window = json!({"used_percent": total / 120_000, "window_minutes": WINDOW_MINUTES, "resets_at": resets_at});
        let output = "warning: this total is never read\n".repeat(lines as usize);
        (cached, context) = (context, context + 300 + output.len() as u64 / 4);
        rows.extend([
            row(
                "response_item",
                json!({"type": "function_call", "name": "exec_command", "call_id": call_id, "arguments": arguments}),
            ),
            row("event_msg", json!({"type": "token_count", "info": info, "rate_limits": {"primary": window}})),
            row("response_item", json!({"type": "function_call_output", "call_id": call_id, "output": output})),
        ]);
    }
    super::stamped((0..).step_by(SECONDS_APART as usize * 1_000).zip(rows).collect(), end)
}
