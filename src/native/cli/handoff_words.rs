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
            let tokens =
                kept.tokens.map_or_else(|| "unknown".to_owned(), |tokens| text::tokens(tokens as f64));
            [kept.path.clone(), tokens, kept.remark()]
        });
        parts.push(output::table(["Path", ">Tokens", ""], rows));
    }
    parts.extend(prepared.next_steps());
    parts.join("\n\n")
}

pub fn describe_loaded(loaded: &Loaded) -> String {
    let rows = loaded.paths.iter().map(|kept| {
        let symbols: Vec<String> = kept.symbols.iter().map(Symbol::in_words).collect();
        [kept.path.clone(), kept.remark().to_owned(), symbols.join(", ")]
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
    let place = match &answer.handoff {
        Some(token) => format!("behind {}", text::printable(token)),
        None => "of the session".to_owned(),
    };
    let all = format!("{} {place}", text::counted(answer.turns as u64, "turn"));
    parts.push(match answer.matches {
        Some(0) => format!("None of the {all} has those words."),
        Some(matches) => format!(
            "Found in {} of the {all}; these are the best. To read on, give --turn NUMBER in place of the words.", text::count(matches as u64)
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
