//! What `carrycost handoff` prints for a person.

use super::output;
use crate::base::text;
use crate::handoff::{Loaded, Prepared, Request, Symbol};
use crate::native::handoff::{Answer, Listing};

pub fn describe_prepared(prepared: &Prepared) -> String {
    let token = &prepared.load_token;
    let mut parts = vec![format!("Stored {}", output::bold(token))];
    if !prepared.paths.is_empty() {
        let rows = prepared.paths.iter().map(|kept| {
            let note = match (kept.missing, kept.missing_symbols.join(", ")) {
                (Some(false), symbols) if !symbols.is_empty() => format!("does not define {symbols}"),
                (missing, _) => state(missing, None).to_owned(),
            };
            let tokens =
                kept.tokens.map_or_else(|| "unknown".to_owned(), |tokens| text::tokens(tokens as f64));
            [kept.path.clone(), tokens, note]
        });
        parts.push(output::table(["Path", ">Tokens", ""], rows));
    }
    let baseline =
        |tokens| format!("The next session will start with about {} tokens.", text::tokens(tokens as f64));
    parts.extend(prepared.baseline.map(baseline));
    if prepared.baseline.is_some() {
        parts.push(
            "In Claude Code, Codex, Gemini CLI or Pi, run /clear in that session, and the fresh one starts with it."
                .to_owned(),
        );
    }
    parts.push(format!("To load it anywhere: carrycost handoff load {token}"));
    parts.join("\n\n")
}

pub fn describe_loaded(loaded: &Loaded) -> String {
    let rows = loaded.paths.iter().map(|kept| {
        let symbols: Vec<String> = kept.symbols.iter().map(describe_symbol).collect();
        [kept.path.clone(), state(kept.missing, kept.stale).to_owned(), symbols.join(", ")]
    });
    let sections = sections(&[
        ("Next task", &loaded.next_task),
        ("Summary", &loaded.summary),
        ("Paths", &output::table(["", "", ""], rows)),
        ("Skills", &loaded.skills.join(", ")),
    ]);
    format!("{}\n\n{sections}", output::bold(&text::printable(&loaded.load_token)))
}

pub fn describe_note(note: &Request) -> String {
    sections(&[("Summary", &note.summary), ("Next task", &note.next_task)])
}

fn sections(all: &[(&str, &str)]) -> String {
    let filled = all.iter().filter(|(_, body)| !body.trim().is_empty());
    let section = |(heading, body): &(&str, &str)| {
        format!("{}\n{}", output::bold(heading), text::printable_lines(body))
    };
    filled.map(section).collect::<Vec<_>>().join("\n\n")
}

pub fn describe_answer(answer: &Answer) -> String {
    let mut parts = Vec::new();
    for excerpt in &answer.excerpts {
        let speaker = serde_json::json!(excerpt.speaker).as_str().unwrap_or_default().replace('_', " ");
        let before = if excerpt.offset > 0 { "…" } else { "" };
        let after =
            excerpt.next_offset.map(|offset| format!("… (--turn {} --offset {offset})", excerpt.turn));
        parts.push(format!(
            "{}\n{before}{}{}",
            output::bold(&format!("Turn {}, {speaker}", excerpt.turn)),
            text::printable_lines(excerpt.text.trim_end()),
            after.unwrap_or_default()
        ));
    }
    let all =
        format!("{} behind {}", text::counted(answer.turns as u64, "turn"), text::printable(&answer.handoff));
    parts.push(match answer.matches {
        Some(0) => format!("None of the {all} has those words."),
        Some(matches) => format!(
            "Found in {matches} of the {all}; these are the best. Read on with: carrycost handoff search --turn NUMBER"
        ),
        None => format!("From the {all}."),
    });
    if answer.missing_sessions > 0 {
        parts.push(format!(
            "Gone, and not searched: {}.",
            text::counted(answer.missing_sessions as u64, "transcript")
        ));
    }
    parts.join("\n\n")
}

fn state(missing: Option<bool>, stale: Option<bool>) -> &'static str {
    match (missing, stale) {
        (None, _) => "not opened",
        (Some(true), _) => "missing",
        (_, Some(true)) => "stale",
        _ => "",
    }
}

fn describe_symbol(symbol: &Symbol) -> String {
    match (symbol.line.zip(symbol.end_line), symbol.missing) {
        (Some((first, last)), _) if first == last => format!("{} (line {first})", symbol.name),
        (Some((first, last)), _) => format!("{} (lines {first}-{last})", symbol.name),
        (None, Some(true)) => format!("{} (gone)", symbol.name),
        (None, _) => symbol.name.clone(),
    }
}

pub fn describe_list(all: &[Listing]) -> String {
    if all.is_empty() {
        return "There is no handoff here. Make one with /carrycost-handoff, or with: carrycost handoff draft"
            .to_owned();
    }
    let headings = ["Token", "Prepared", "Loaded", "Next task", "Project"];
    let columns = headings.len() - usize::from(all.iter().all(|listing| listing.is_own));
    let rows = all.iter().map(|Listing { listed, project, .. }| {
        let loaded =
            listed.delivered_at.map_or_else(|| "not yet".to_owned(), |at| output::local_time(Some(at)));
        let task = text::fitted(listed.next_task.trim().lines().next().unwrap_or_default(), 60, '…');
        let prepared = output::local_time(Some(listed.created_at));
        [listed.load_token.clone(), prepared, loaded, task, project.clone()][..columns].to_vec()
    });
    output::table_of(&headings[..columns], rows)
}
