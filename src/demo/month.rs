//! A month of one developer's sessions, with habits that an audit has something to say about: a short cache and
//! longer pauses, a server and skills that nothing uses, a long instruction file, and noisy tests.

use serde_json::{Value, json};

use super::claude::{Script, Setup};
use super::dice::Dice;
use super::{MODELS, codex};

const HOUR: i64 = 3_600_000;
const CLIENT_COMPACTS_AT: u64 = 300_000;
/// Each task's project, branch and first request.
const TASKS: [(&str, &str, &str); 9] = [
    ("/home/dev/shop", "gift-cards", "Let customers pay with gift cards"),
    ("/home/dev/billing", "invoices", "Number the invoices without gaps"),
    ("/home/dev/shop", "main", "Find out why the checkout test is flaky"),
    ("/home/dev/warehouse", "stock-sync", "Sync the stock levels every minute"),
    ("/home/dev/billing", "refunds", "Support partial refunds"),
    ("/home/dev/shop", "search", "Rank search results by sales"),
    ("/home/dev/billing", "main", "Upgrade the database driver"),
    ("/home/dev/shop", "vat", "Charge VAT by the customer's country"),
    ("/home/dev/warehouse", "main", "Review the label printer's retries"),
];
const FOLLOW_UPS: [&str; 4] =
    ["Cover it with tests.", "One test fails now. Why?", "Handle the empty case too.", "Tidy up."];
const SKILLS: [&str; 5] = ["changelog", "deploy", "design-review", "incident-report", "slides"];

/// One generated transcript.
#[derive(Debug, Clone, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Generated {
    /// A name for its file.
    pub name: String,
    /// The transcript's JSON lines.
    pub text: String,
}

/// Claude Code and Codex sessions over the four weeks before `end`, in Unix milliseconds, oldest first.
/// The last is [`transcript`](super::transcript).
pub fn month(end: i64) -> Vec<Generated> {
    let (mut dice, mut sessions) = (Dice(11), Vec::new());
    for days_ago in (1..=28).rev().filter(|days_ago| !matches!(days_ago % 7, 3 | 4)) {
        for turn in 0..1 + dice.below(2) as i64 {
            let (project, branch, request) = TASKS[sessions.len() % TASKS.len()];
            let id = format!("{:08x}", dice.below(1 << 32));
            let end = end.saturating_sub((days_ago * 24 + 5 - turn * 5) * HOUR);
            let text = if sessions.len() % 5 == 3 {
                codex::rollout(&id, project, branch, request, &mut dice, end)
            } else {
                let (id, branch, seed) = (id.clone(), Some(branch), dice.0);
                let setup =
                    Setup { id, project, branch, seed, floor: 34_000, cache_minutes: 5, test_noise: 3 };
                let title = json!({"type": "ai-title", "aiTitle": request});
                format!("{}{title}\n", claude_session(setup, request, &mut dice).ending_at(end))
            };
            sessions.push(Generated { name: format!("{id}.jsonl"), text });
        }
    }
    sessions.push(Generated { name: "demo.jsonl".to_owned(), text: super::transcript(end) });
    sessions
}

fn claude_session(setup: Setup, request: &str, dice: &mut Dice) -> Script {
    let floor = floor_of(setup.project);
    let mut script = Script::new(setup);
    let log_floor = |script: &mut Script| {
        floor
            .iter()
            .for_each(|attachment| script.row(json!({"type": "attachment", "attachment": attachment})));
    };
    script.model = dice.pick(&MODELS);
    script.prompt(request, 0);
    log_floor(&mut script);
    for reach in 0..dice.pick(&[1, 2, 2, 3, 5, 8, 14]) {
        if script.context > CLIENT_COMPACTS_AT {
            script.compact();
            log_floor(&mut script);
        }
        if reach > 0 {
            script.prompt(dice.pick(&FOLLOW_UPS), dice.pick(&[1, 2, 3, 4, 6, 7, 9, 12, 14, 25, 40, 80]));
        }
        match dice.below(12) {
            0 | 1 => script.subagent(),
            2 if script.model == MODELS[0] => script.switch_to(MODELS[1]),
            _ => {}
        }
        script.answer(6 + dice.below(14) as u32, reach);
    }
    script
}

/// The attachments in which Claude Code logs what heads a context.
fn floor_of(project: &str) -> [Value; 4] {
    let prose = |bytes: usize| "Keep to the house style. ".repeat(bytes / 25);
    let tool = |name: String, bytes| json!({"name": name, "schema": {"description": prose(bytes)}});
    let own = ["Agent", "Bash", "Edit", "Glob", "Read", "WebFetch"].map(|name| tool(name.to_owned(), 5_000));
    let unused = (1..=14).map(|number| tool(format!("mcp__tickets__action_{number}"), 1_500));
    let listing: String = SKILLS.iter().map(|skill| format!("- {skill}: {}\n", prose(700))).collect();
    [
        json!({"type": "prompt_snapshot", "systemPrompt": [prose(14_000)], "tools": Vec::from_iter(own.into_iter().chain(unused))}),
        json!({"type": "instructions", "files": [{"path": format!("{project}/CLAUDE.md"), "content": prose(19_000)}]}),
        json!({"type": "skill_listing", "names": SKILLS, "content": listing}),
        json!({"type": "hook_additional_context", "hookEvent": "SessionStart", "content": [prose(2_500)]}),
    ]
}
