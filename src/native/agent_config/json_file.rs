//! Edits a JSON file so that all that is not edited keeps its order and layout.

use std::path::Path;

use jsonc_parser::CollectOptions;
use serde_json::{Map, Value};

use super::json_layout::Layout;
use super::stand_ins::StandIns;
use crate::agents::Agent;
use crate::base::surrogates;
use crate::native::fs::files;
use crate::{Error, Result};

pub type Object = Map<String, Value>;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// A blank file counts as an empty object.
pub fn parse(path: &Path, text: &str) -> Result<Object> {
    let text = text.trim_start_matches(BYTE_ORDER_MARK);
    if text.trim().is_empty() {
        return Ok(Object::new());
    }
    let strict = allows_comments(path).then(|| without_comments(text)).flatten();
    let text = strict.as_deref().unwrap_or(text);
    serde_json::from_slice(&surrogates::mended(text)).map_err(|error| Error::BadLine {
        name: path.display().to_string(),
        line: error.line(),
        problem: problem_of(&error, text),
    })
}

/// Whether the file's agent reads it as JSON with comments and trailing commas.
fn allows_comments(path: &Path) -> bool {
    Agent::ALL.iter().flat_map(|agent| agent.profile().commented_files).any(|end| path.ends_with(end))
}

/// The text with comments and trailing commas blanked out; none if it has some other fault.
fn without_comments(text: &str) -> Option<String> {
    let collect = CollectOptions { tokens: true, ..CollectOptions::default() };
    let tokens = jsonc_parser::parse_to_ast(text, &collect, &Default::default()).ok()?.tokens?;
    let mut strict = Vec::from_iter(text.bytes().map(|byte| if byte == b'\n' { byte } else { b' ' }));
    let spans = Vec::from_iter(tokens.iter().map(|token| token.range.start..token.range.end));
    for (at, span) in spans.iter().enumerate() {
        let is_last = || spans.get(at + 1).is_some_and(|next| matches!(&text[next.clone()], "}" | "]"));
        if &text[span.clone()] != "," || !is_last() {
            strict[span.clone()].copy_from_slice(text[span.clone()].as_bytes());
        }
    }
    String::from_utf8(strict).ok()
}

fn problem_of(error: &serde_json::Error, text: &str) -> String {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    match line.as_bytes().get(error.column().saturating_sub(1)..) {
        Some([b'/', b'/' | b'*', ..] | [b'#', ..]) => "JSON allows no comments; remove this one".to_owned(),
        _ => error.to_string().replace(&format!(" at line {} column", error.line()), " at column"),
    }
}

/// Parses a file on disk, which need not exist.
pub fn read(path: &Path) -> Result<Object> {
    parse(path, &files::read_if_present(path)?.unwrap_or_default())
}

/// The text after `change`, whose error says which setting has the wrong shape.
pub fn edit(path: &Path, text: &str, change: impl FnOnce(&mut Object) -> Result<()>) -> Result<String> {
    if surrogates::lone(text.as_bytes()).next().is_none() {
        return edit_well_formed(path, text, change);
    }
    let decoded = Value::Object(parse(path, text)?).to_string();
    let (text, stand_ins) = StandIns::put_into(text, &decoded).ok_or_else(|| {
        Error::Refused(format!("{}: a string holds half of an emoji; remove it", path.display()))
    })?;
    Ok(stand_ins.taken_out_of(&edit_well_formed(path, &text, change)?))
}

fn edit_well_formed(
    path: &Path,
    text: &str,
    change: impl FnOnce(&mut Object) -> Result<()>,
) -> Result<String> {
    let refused = |problem: &str| cannot_edit(path, Error::Refused(problem.to_owned()));
    let old = parse(path, text)?;
    let mut new = old.clone();
    change(&mut new).map_err(|error| cannot_edit(path, error))?;
    if new == old {
        return Ok(text.to_owned());
    }
    let body = text.trim_start_matches(BYTE_ORDER_MARK);
    let (mark, body) = (&text[..text.len() - body.len()], if body.trim().is_empty() { "{}\n" } else { body });
    let tree = jsonc_parser::parse_to_ast(body, &Default::default(), &Default::default());
    let root = tree.map_err(|error| cannot_edit(path, error))?.value;
    let root = root.ok_or_else(|| refused("expected an object"))?;
    let edited = Layout::of(body).changed(&root, &old.into(), &new.into());
    // The agent reads the last of two equal keys, and the user may mean the first.
    Ok(mark.to_owned() + &edited.ok_or_else(|| refused("a key appears twice; remove one"))?)
}

pub fn cannot_edit(path: &Path, cause: impl std::error::Error + Send + Sync + 'static) -> Error {
    Error::cannot(format!("edit {}", path.display()), cause)
}

/// The object under `key`, made if there is none.
pub fn object_at<'a>(parent: &'a mut Object, key: &str) -> Result<&'a mut Object> {
    let value = parent.entry(key).or_insert_with(|| Object::new().into());
    value.as_object_mut().ok_or_else(|| Error::Refused(format!("expected \"{key}\" to be an object")))
}

/// Sets the value at `key`. With none it removes the key, and the `made` innermost objects if that empties them.
pub fn set(object: &mut Object, key: &[String], value: Option<Value>, made: usize) -> Result<()> {
    match (key, value) {
        ([], _) => {}
        ([name], Some(value)) => drop(object.insert(name.clone(), value)),
        ([name], None) => drop(object.remove(name)),
        ([name, rest @ ..], value) => {
            let inner = object_at(object, name)?;
            set(inner, rest, value, made)?;
            if inner.is_empty() && rest.len() <= made {
                object.remove(name);
            }
        }
    }
    Ok(())
}
