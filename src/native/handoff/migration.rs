//! Brings the handoffs of version 1, which could hold secrets in clear, to version 2.

use std::collections::{HashMap, HashSet};

use rusqlite::{Connection, Row, params};

use super::package::Package;
use crate::base::key::key_of;
use crate::handoff::content_words;
use crate::secrets::masked;

/// Stands in a token for a word that was part of a secret.
const MASKED_WORD: &str = "masked";

/// One revision of a handoff, as version 1 stored it.
pub struct OldRow {
    id: i64,
    project: String,
    load_token: String,
    created_at: i64,
    delivered_at: Option<i64>,
    revised: bool,
    next_task: String,
    package: String,
    hashes_at_load: Option<String>,
}

/// A checkout and a token, which name a handoff with all its revisions.
type HandoffName<'a> = (&'a str, &'a str);

impl OldRow {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        // One damaged text must not lock the other handoffs out.
        let text = |column| -> rusqlite::Result<String> {
            Ok(String::from_utf8_lossy(row.get_ref(column)?.as_bytes().unwrap_or_default()).into_owned())
        };
        Ok(Self {
            id: row.get("id")?,
            project: text("project")?,
            load_token: text("load_token")?,
            created_at: row.get("created_at")?,
            delivered_at: row.get("delivered_at")?,
            revised: row.get("revised")?,
            next_task: text("next_task")?,
            package: text("package")?,
            hashes_at_load: row.get("hashes_at_load")?,
        })
    }

    fn name(&self) -> HandoffName<'_> {
        (&self.project, &self.load_token)
    }

    /// Whether masking takes `word` out of the texts that a token is drawn from.
    fn loses(&self, word: &str) -> bool {
        let has = |text: &str| content_words(text).any(|known| known == word);
        let package = serde_json::from_str::<Package>(&self.package);
        let summary = package.map(|package| package.summary).unwrap_or_default();
        let source = if has(&self.next_task) { &self.next_task } else { &summary };
        has(source) && !has(&masked(source))
    }

    fn masked_package(&self) -> String {
        let sound = serde_json::from_str::<Package>(&self.package).ok();
        sound.map_or_else(|| masked(&self.package).into_owned(), |package| package.masked().to_json())
    }
}

pub fn old_rows(connection: &Connection) -> rusqlite::Result<Vec<OldRow>> {
    connection.prepare("SELECT * FROM handoffs ORDER BY id")?.query_map([], OldRow::read)?.collect()
}

/// Fills the empty table of version 2.
pub fn insert_masked(connection: &Connection, rows: &[OldRow]) -> rusqlite::Result<()> {
    let tokens = masked_tokens(rows);
    let mut insert = connection.prepare(
        "INSERT INTO handoffs (id, project, load_token, former_token_check, created_at, delivered_at, revised,
            next_task, package, hashes_at_load) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    for row in rows {
        let renamed = tokens.get(&row.name());
        insert.execute(params![
            row.id,
            row.project,
            renamed.unwrap_or(&row.load_token),
            renamed.map(|_| check_of(&row.load_token)),
            row.created_at,
            row.delivered_at,
            row.revised,
            masked(&row.next_task),
            row.masked_package(),
            row.hashes_at_load,
        ])?;
    }
    Ok(())
}

/// New tokens for the handoffs whose own has a word of a secret. One that is taken gets a number.
fn masked_tokens(rows: &[OldRow]) -> HashMap<HandoffName<'_>, String> {
    let lost: HashSet<(HandoffName, &str)> = (rows.iter())
        .flat_map(|row| {
            row.load_token.split('-').take(2).filter(|word| row.loses(word)).map(|word| (row.name(), word))
        })
        .collect();
    let mut taken: HashSet<String> = rows.iter().map(|row| row.load_token.clone()).collect();
    let mut tokens = HashMap::new();
    for row in rows {
        let shown = |word| if lost.contains(&(row.name(), word)) { MASKED_WORD } else { word };
        let stem = Vec::from_iter(row.load_token.split('-').map(shown)).join("-");
        if stem == row.load_token || tokens.contains_key(&row.name()) {
            continue;
        }
        let (mut token, mut number) = (stem.clone(), 1);
        while !taken.insert(token.clone()) {
            number += 1;
            token = format!("{stem}-{number}");
        }
        tokens.insert(row.name(), token);
    }
    tokens
}

/// One byte tells two tokens of one shape apart. A longer digest would let a reader confirm a guess at the secret.
fn check_of(token: &str) -> u8 {
    key_of(token).to_le_bytes()[0]
}

/// Whether `typed` is what the handoff with this token and check was called before its secrets were masked.
pub fn is_former_token(typed: &str, token: &str, check: u8) -> bool {
    let mut words = typed.split('-');
    let mut kept = token.split('-').enumerate().filter(|(at, word)| *at < 3 || word.parse::<u32>().is_err());
    check == check_of(typed)
        && kept.all(|(_, kept)| words.next().is_some_and(|word| kept == word || kept == MASKED_WORD))
}
