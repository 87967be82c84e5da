//! Edits a JSON file so that all that is not edited keeps its order and layout.

use std::path::Path;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstRootNode};
use serde_json::{Map, Value};

use super::stand_ins::StandIns;
use crate::native::files;
use crate::{Error, Result, surrogates};

pub type Object = Map<String, Value>;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// A blank file counts as an empty object.
pub fn parse(path: &Path, text: &str) -> Result<Object> {
    let text = text.trim_start_matches(BYTE_ORDER_MARK);
    if text.trim().is_empty() {
        return Ok(Object::new());
    }
    serde_json::from_slice(&surrogates::mended(text)).map_err(|error| Error::BadLine {
        name: path.display().to_string(),
        line: error.line(),
        problem: error.to_string().replace(&format!(" at line {} column", error.line()), " at column"),
    })
}

/// The same for a file on disk, which need not exist.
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
    let refused = |problem: String| Error::Refused(format!("{}: {problem}", path.display()));
    let old = parse(path, text)?;
    let mut new = old.clone();
    change(&mut new).map_err(|error| refused(error.to_string()))?;
    if new == old {
        return Ok(text.to_owned());
    }
    let body = text.trim_start_matches(BYTE_ORDER_MARK);
    let tree =
        CstRootNode::parse(if body.trim().is_empty() { "{}\n" } else { body }, &ParseOptions::default())
            .map_err(|error| refused(error.to_string()))?;
    update_object(&tree.object_value_or_set(), &old, &new);
    let edited = format!("{}{tree}", &text[..text.len() - body.len()]);
    // Of two equal keys the agent reads the last, and the tree edits the first.
    if parse(path, &edited)? != new {
        return Err(refused("a key appears twice; remove one".to_owned()));
    }
    Ok(edited)
}

/// The object under `key`, made if there is none.
pub fn object_at<'a>(parent: &'a mut Object, key: &str) -> Result<&'a mut Object> {
    let value = parent.entry(key).or_insert_with(|| Object::new().into());
    value.as_object_mut().ok_or_else(|| Error::Refused(format!("expected \"{key}\" to be an object")))
}

fn update_object(node: &CstObject, old: &Object, new: &Object) {
    for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(value)) {
        match (old.get(key), value, node.object_value(key), node.array_value(key), node.get(key)) {
            (Some(Value::Object(old)), Value::Object(new), Some(node), ..) => update_object(&node, old, new),
            (Some(Value::Array(old)), Value::Array(new), _, Some(node), _) => update_array(&node, old, new),
            (.., Some(property)) => property.set_value(input(value)),
            (.., None) => drop(node.append(key, input(value))),
        }
    }
    let gone = old.keys().filter(|key| !new.contains_key(*key));
    gone.filter_map(|key| node.get(key)).for_each(|property| property.remove());
}

fn update_array(node: &CstArray, old: &[Value], new: &[Value]) {
    let mut wanted = new.iter().peekable();
    for (element, value) in node.elements().into_iter().zip(old) {
        if wanted.next_if_eq(&value).is_none() {
            element.remove();
        }
    }
    wanted.for_each(|value| drop(node.append(input(value))));
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(members) => {
            CstInputValue::Object(members.iter().map(|(key, value)| (key.clone(), input(value))).collect())
        }
    }
}
