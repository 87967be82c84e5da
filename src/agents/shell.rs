//! Finds the files that a shell command prints unchanged.

use super::event::{Access, Span};
use super::search;
use crate::project::path;

/// Plain reads are short; a longer command is a script.
const MAX_COMMAND_BYTES: usize = 4_096;
/// A command with any other program is no plain read.
const PROGRAMS: [&str; 11] =
    ["cat", "cd", "echo", "grep", "head", "nl", "printf", "pwd", "rg", "sed", "true"];

/// What `command` reads when run in `directory`. Nothing unless its whole output is files or
/// line-numbered hits, since other output could not be told apart from them.
pub(crate) fn reads(command: &str, directory: &str) -> Vec<Access> {
    plain_reads(command, directory).unwrap_or_default()
}

fn plain_reads(command: &str, directory: &str) -> Option<Vec<Access>> {
    let mut directory = directory.to_owned();
    let (mut found, mut prints_other_text) = (Vec::new(), false);
    for pipeline in pipelines(command)? {
        let mut stages = pipeline.into_iter().map(words);
        let first = stages.next()??;
        let Some((program, arguments)) = first.split_first() else { continue };
        let mut accesses = match program.as_str() {
            "cd" => {
                directory = path::joined(&directory, arguments.first()?);
                continue;
            }
            "pwd" | "true" => continue,
            "echo" | "printf" => {
                let could_pass_as_hit = |word: &String| word.contains([':', '$', '`']) || word == "-n";
                prints_other_text |= program == "printf" || arguments.iter().any(could_pass_as_hit);
                continue;
            }
            "grep" | "rg" => vec![numbered_search(program, arguments, &directory)?],
            _ => {
                let (span, files) = printer(program, arguments)?;
                files.iter().map(|file| Access::Read { path: path::joined(&directory, file), span }).collect()
            }
        };
        for stage in stages {
            let stage = stage?;
            let (program, arguments) = stage.split_first()?;
            let (span, files) = printer(program, arguments)?;
            prints_other_text |= !files.is_empty() || program == "nl";
            narrow(&mut accesses, span)?;
        }
        found.append(&mut accesses);
    }
    if prints_other_text {
        found.iter_mut().for_each(Access::distrust_names);
    }
    Some(found)
}

/// Splits on unquoted `;`, `&&`, `||` and newlines, then on `|`. None if the command redirects, expands
/// or plainly runs another program.
fn pipelines(command: &str) -> Option<Vec<Vec<&str>>> {
    if command.len() > MAX_COMMAND_BYTES || starts_with_other_program(command) {
        return None;
    }
    let bytes = command.as_bytes();
    let mut pipelines = vec![Vec::new()];
    let (mut start, mut at, mut quote) = (0, 0, None);
    while let Some(&byte) = bytes.get(at) {
        match (quote, byte) {
            (Some(open), _) if open == byte => quote = None,
            (Some(b'\''), _) => {}
            (_, b'\\') => at += 1,
            (Some(_), _) => {}
            (None, b'\'' | b'"') => quote = Some(byte),
            (None, b'2') if command[at..].starts_with("2>&1") => at += 3,
            (None, b'2') if command[at..].starts_with("2>/dev/null") => at += 10,
            (None, b'<' | b'>' | b'`' | b'(') => return None,
            (None, b';' | b'\n' | b'&' | b'|') => {
                pipelines.last_mut()?.push(&command[start..at]);
                let doubled = bytes.get(at + 1) == Some(&byte);
                if byte != b'|' || doubled {
                    pipelines.push(Vec::new());
                }
                at += usize::from(doubled);
                start = at + 1;
                if starts_with_other_program(&command[start..]) {
                    return None;
                }
            }
            (None, _) => {}
        }
        at += 1;
    }
    pipelines.last_mut()?.push(&command[start..]);
    Some(pipelines)
}

/// Most commands do, which this finds out before any is split into words.
fn starts_with_other_program(stage: &str) -> bool {
    let stage = stage.trim_start_matches(' ');
    let length = stage.bytes().take_while(u8::is_ascii_lowercase).count();
    length > 0 && stage[length..].starts_with(' ') && !PROGRAMS.contains(&&stage[..length])
}

fn words(stage: &str) -> Option<Vec<String>> {
    let mut words = shlex::split(stage)?;
    words.retain(|word| !word.starts_with("2>"));
    Some(words)
}

/// The lines and files that `cat`, `nl`, `head` or `sed -n` prints.
fn printer<'a>(program: &str, arguments: &'a [String]) -> Option<(Span, Vec<&'a str>)> {
    let mut operands: Vec<&str> =
        arguments.iter().map(String::as_str).filter(|word| !word.starts_with('-')).collect();
    let has = |flag: &str| arguments.iter().any(|word| word == flag);
    let count = |start: &str| arguments.iter().filter(|word| word.starts_with(start)).count();
    let span = match program {
        "cat" => Span::Whole,
        "nl" => {
            operands.drain(..operands.len().saturating_sub(1));
            Span::Whole
        }
        "head" if count("-c") + count("--bytes") > 0 => return None,
        "head" => {
            let attached = arguments.iter().find_map(|word| {
                word.strip_prefix('-')?.trim_start_matches("-lines=").trim_start_matches('n').parse().ok()
            });
            let is_next_word = has("-n") || has("--lines");
            let limit =
                if is_next_word { take_first(&mut operands)?.parse().ok()? } else { attached.unwrap_or(10) };
            Span::Lines { first: 1, limit: Some(limit) }
        }
        // An edit in place prints nothing, and a second script would pass for a file's name.
        "sed" if count("-i") + count("--in-place") > 0 || count("-e") + count("--expression") > 1 => {
            return None;
        }
        "sed" if has("-n") => sed_range(take_first(&mut operands)?)?,
        _ => return None,
    };
    operands.iter().all(|file| names_one_file(file)).then_some((span, operands))
}

fn take_first<'a>(operands: &mut Vec<&'a str>) -> Option<&'a str> {
    (!operands.is_empty()).then(|| operands.remove(0))
}

fn names_one_file(word: &str) -> bool {
    !word.is_empty() && !word.contains(['*', '?', '$', '{'])
}

/// `12p`, `12,40p` or `12,$p`.
fn sed_range(script: &str) -> Option<Span> {
    let range = script.strip_suffix('p')?;
    let (first, last) = range.split_once(',').unwrap_or((range, range));
    let first: u32 = first.parse().ok()?;
    let limit = if last == "$" {
        None
    } else {
        Some(last.parse::<u32>().ok()?.saturating_sub(first).saturating_add(1))
    };
    Some(Span::Lines { first, limit })
}

fn numbered_search(program: &str, arguments: &[String], directory: &str) -> Option<Access> {
    let search = search::parse(program, arguments);
    let file = search.last_operand.filter(|word| names_one_file(word));
    search.numbers_lines.then(|| Access::Search {
        path: file.map_or(String::new(), |file| path::joined(directory, file)),
        directory: directory.to_owned(),
        names_within: search.has_usual_lines.then(String::new),
    })
}

/// Applies a later stage of the pipeline, as in `nl -ba file | sed -n '10,20p'`.
fn narrow(accesses: &mut [Access], to: Span) -> Option<()> {
    match (accesses, to) {
        (_, Span::Whole) | ([Access::Search { .. }], _) => {}
        ([Access::Read { span, .. }], Span::Lines { first, limit }) => {
            let skipped = if let Span::Lines { first, .. } = *span { first.saturating_sub(1) } else { 0 };
            *span = Span::Lines { first: first.saturating_add(skipped), limit };
        }
        _ => return None,
    }
    Some(())
}
