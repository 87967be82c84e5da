//! What the `gh pr` calls in a shell command did.

use crate::secrets::{Kind, masked_as};

/// Codex runs its hook for a failed command too, and a pipe hides the status from Claude Code.
const REFUSALS: [&str; 12] = [
    "x pull request",
    "graphql:",
    "http 4",
    "http 5",
    "no pull requests found",
    "could not determine",
    "not found",
    "gh auth login",
    "error connecting",
    "usage:  gh pr",
    "already exists",
    "merge queue",
];
const FLAGS_WITH_VALUES: [&str; 11] = [
    "-R",
    "--repo",
    "-b",
    "--body",
    "-F",
    "--body-file",
    "-t",
    "--subject",
    "-A",
    "--author-email",
    "--match-head-commit",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// Opened, but not ready.
    Draft,
    Ready,
    Merged,
}

pub struct Outcome {
    pub stage: Stage,
    /// The pull request's number, address or branch; none for that of the present branch.
    pub target: Option<String>,
    /// Whether this call opened it.
    pub is_new: bool,
}

pub fn outcomes(command: &str, output: &str) -> Vec<Outcome> {
    if !command.contains("gh") {
        return Vec::new();
    }
    let lowered = output.to_ascii_lowercase();
    let is_refused = REFUSALS.iter().any(|refusal| lowered.contains(refusal));
    let calls = simple_commands(&without_here_documents(command));
    let outcome = |words: &Vec<String>| {
        let is_lead = |word: &&String| {
            word.contains('=') || matches!(word.as_str(), "env" | "command" | "then" | "do" | "{")
        };
        let mut words = words.iter().skip_while(is_lead);
        words.next().filter(|program| matches!(program.rsplit('/').next(), Some("gh" | "gh.exe")))?;
        let (mut flags, mut operands) = (Vec::new(), Vec::new());
        while let Some(word) = words.next() {
            if FLAGS_WITH_VALUES.contains(&word.as_str()) || word.ends_with('>') {
                words.next();
            } else if !word.contains(['>', '<']) {
                if word.starts_with('-') { &mut flags } else { &mut operands }.push(word.as_str());
            }
        }
        let has = |names: &[&str]| flags.iter().any(|flag| names.contains(flag));
        let stage = match operands[..] {
            _ if has(&["-h", "--help", "--auto", "--disable-auto", "--undo", "--dry-run"]) => return None,
            ["pr", "create" | "new", ..] => {
                let stage = if has(&["-d", "--draft"]) { Stage::Draft } else { Stage::Ready };
                return Some(Outcome {
                    stage,
                    target: Some(masked_as(address_in(output)?, Kind::Name).into_owned()),
                    is_new: true,
                });
            }
            ["pr", "ready", ..] if !is_refused => Stage::Ready,
            ["pr", "merge", ..] if !is_refused => Stage::Merged,
            _ => return None,
        };
        // A variable's value is not known here.
        let target = operands.get(2).filter(|target| !target.starts_with('$'));
        Some(Outcome {
            stage,
            target: target.map(|target| masked_as(target.trim_start_matches('#'), Kind::Name).into_owned()),
            is_new: false,
        })
    };
    calls.iter().filter_map(outcome).collect()
}

/// `git push` prints an address too, but its last part is no number.
fn address_in(output: &str) -> Option<&str> {
    output.split_ascii_whitespace().rfind(|word| {
        word.starts_with("http")
            && word.rsplit_once("/pull/").is_some_and(|(_, number)| number.parse::<u64>().is_ok())
    })
}

/// A pull request's body is usually a here-document, and may hold any quote or command.
fn without_here_documents(command: &str) -> String {
    let (mut kept, mut lines) = (String::new(), command.lines());
    while let Some(line) = lines.next() {
        kept.extend([line, "\n"]);
        let Some((_, rest)) = line.split_once("<<") else { continue };
        let rest = rest.trim_start_matches(['-', ' ', '\'', '"', '\\']);
        let end = rest.split(|next: char| !next.is_alphanumeric() && next != '_').next().unwrap_or_default();
        let mut after = lines.clone();
        if !end.is_empty() && after.any(|line| line.trim() == end) {
            lines = after;
        }
    }
    kept
}

/// The words of each command between unquoted separators.
fn simple_commands(script: &str) -> Vec<Vec<String>> {
    let (mut commands, mut start, mut quote, mut bytes) = (Vec::new(), 0, None, script.bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match (quote, byte) {
            (Some(open), _) if open == byte => quote = None,
            (None | Some(b'"'), b'\\') => drop(bytes.next()),
            (None, b'\'' | b'"') => quote = Some(byte),
            (None, b'#') if script[start..at].trim_ascii().is_empty() => {
                start = bytes.find(|&(_, byte)| byte == b'\n').map_or(script.len(), |(end, _)| end + 1);
            }
            (None, b';' | b'\n' | b'&' | b'|' | b'(' | b')') => {
                commands.extend(shlex::split(&script[start..at]));
                start = at + 1;
            }
            _ => {}
        }
    }
    commands
}
