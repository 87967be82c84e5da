//! A name for a session that has no title: the first line that says what the user wanted.

use super::{LOG_OPENING, dialogue};
use crate::base::text::clipped;
use crate::secrets::masked;

const MOST_CHARACTERS: usize = 100;
/// Masking needs the whole of a key that begins within the line.
const SCANNED_CHARACTERS: usize = 20_000;
/// How prompts open that a client, a hook or carrycost wrote.
const NOT_TYPED: [&str; 9] = [
    LOG_OPENING,
    "<bash-",
    "# AGENTS.md instructions",
    "This session is being continued from a previous conversation",
    "Another language model started to solve this problem",
    "The user saved a carrycost handoff",
    "Handoffs waiting in this project",
    "Stop hook feedback",
    "[Request interrupted",
];
/// The client's own commands, whose arguments are no task.
const SETTING_COMMANDS: &str = "/add-dir /cd /clear /color /compact /config /effort /fast /login /mcp /model \
    /permissions /plugin /rename /resume /theme";
/// Whole lines that say nothing of the task.
const FILLERS: &str = "carry on,continue,go,go ahead,go on,hello,hey,hi,implement the following plan,no,ok,okay,\
    please continue,proceed,resume,warmup,yes";
/// How the lines of logs and stack traces open.
const LOG_WORDS: [&str; 9] =
    ["at ", "File \"", "Traceback ", "DEBUG", "INFO", "WARN", "ERROR", "npm ERR", "$ "];

/// The line, masked. None for a prompt that names no task, after which the next is tried.
pub(crate) fn of_prompt(prompt: &str) -> Option<String> {
    let typed = dialogue::typed(prompt);
    let first_word = typed.split_whitespace().next()?;
    let is_command = first_word.starts_with(['/', '$']) && !first_word[1..].contains('/');
    if NOT_TYPED.iter().any(|opening| typed.starts_with(opening))
        || (is_command && first_word == typed)
        || first_word.contains("carrycost-")
        || SETTING_COMMANDS.split_whitespace().any(|command| command == first_word)
    {
        return None;
    }
    // Masked whole, since a private key has many lines.
    let text = masked(clipped(past_blocks(&typed), SCANNED_CHARACTERS));
    let (mut is_fenced, mut pasted) = (false, None);
    for line in text.lines().map(str::trim) {
        is_fenced ^= line.starts_with("```");
        let words = without_marks(line);
        let bare = crate::base::text::lowercase(words.trim_end_matches(['.', '!', ':', ',']));
        if line.starts_with("```")
            || !words.contains(char::is_alphabetic)
            || FILLERS.split(',').any(|it| it == bare)
        {
            continue;
        }
        if !is_fenced && !is_pasted(words) {
            return Some(one_line(words));
        }
        pasted = pasted.or(Some(words));
    }
    pasted.map(one_line)
}

/// What follows the `<tag>…</tag>` blocks that a client or a hook put first.
fn past_blocks(mut text: &str) -> &str {
    let past_first = |text: &'_ str| -> Option<usize> {
        let name = text.strip_prefix('<')?.split(['>', ' ', '\n']).next()?;
        let closing = format!("</{name}>");
        Some(text.find(&closing)? + closing.len())
    };
    while let Some(end) = past_first(text) {
        text = text[end..].trim_start();
    }
    text
}

/// Without Markdown's marks, and the client's stand-ins for images and pastes.
fn without_marks(mut line: &str) -> &str {
    while let Some((_, rest)) =
        line.split_once(']').filter(|_| line.starts_with("[Image") || line.starts_with("[Pasted"))
    {
        line = rest.trim_start();
    }
    line.trim_start_matches(['#', '>', '*', '-', ' ']).trim_end_matches('*')
}

fn is_pasted(line: &str) -> bool {
    let opens_with_time = line.chars().take(8).filter(char::is_ascii_digit).count() >= 6;
    let signs = line.chars().filter(|c| !c.is_alphanumeric() && !c.is_whitespace()).count();
    opens_with_time
        || line.starts_with(['{', '}', '"', '<', '|'])
        || LOG_WORDS.iter().any(|word| line.trim_start_matches('[').starts_with(word))
        || 3 * signs > line.chars().count()
}

fn one_line(line: &str) -> String {
    let words = line.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    clipped(&Vec::from_iter(words).join(" "), MOST_CHARACTERS).trim_end().to_owned()
}
