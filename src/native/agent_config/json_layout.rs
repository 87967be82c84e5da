//! Respells a JSON value so that what is added takes the layout around it, and taking it out again gives the same bytes.
//!
//! jsonc-parser's `cst` (0.34) does not: it breaks a container that is on one line. Adding an entry and removing it
//! changed four of the five JSON files in the test `uninstall_gives_back_any_layout`.

use jsonc_parser::Scanner;
use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

/// A document, and its habits.
pub struct Layout<'a> {
    text: &'a str,
    /// One level of indentation.
    step: &'a str,
    line_end: &'static str,
}

/// A property or an element.
struct Member<'a> {
    start: usize,
    key: Option<&'a str>,
    node: &'a Node<'a>,
}

impl<'a> Layout<'a> {
    pub fn of(text: &'a str) -> Self {
        let step = text.lines().map(indentation).find(|step| !step.is_empty()).unwrap_or("  ");
        Self { text, step, line_end: if text.contains("\r\n") { "\r\n" } else { "\n" } }
    }

    /// The whole document with `root`, whose value is `old`, changed to `new`.
    /// None if an object that changes has a key twice.
    pub fn changed(&self, root: &Node, old: &Value, new: &Value) -> Option<String> {
        let respelled = self.respelled(root, old, new, true)?;
        Some([&self.text[..root.start()], &respelled, &self.text[root.end()..]].concat())
    }

    /// `may_break` says whether the container around `node` has its members on lines of their own.
    fn respelled(&self, node: &Node, old: &Value, new: &Value, may_break: bool) -> Option<String> {
        let members: Vec<Member> = match (node, new) {
            _ if old == new => return Some(self.text[node.start()..node.end()].to_owned()),
            (Node::Object(object), _)
                if old.as_object().is_some_and(|old| old.len() < object.properties.len()) =>
            {
                return None;
            }
            (Node::Object(object), Value::Object(_)) => (object.properties.iter())
                .map(|it| Member { start: it.start(), key: Some(it.name.as_str()), node: &it.value })
                .collect(),
            (Node::Array(array), Value::Array(_)) => {
                array.elements.iter().map(|node| Member { start: node.start(), key: None, node }).collect()
            }
            _ => Vec::new(),
        };
        let (Some(first), Some(last)) = (members.first(), members.last()) else {
            return Some(self.replaced(node, new, may_break));
        };
        let opening = &self.text[node.start()..first.start];
        let separator = match members.as_slice() {
            [.., before, _] => self.text[before.node.end()..last.start].to_owned(),
            _ => format!(",{}", &opening[1..]),
        };
        // A comment there is not said again.
        let separator = if separator.contains('/') {
            format!(",{}{}", self.line_end, self.indentation_at(last.start))
        } else {
            separator
        };
        let breaks = separator.contains('\n');
        let (fates, added) = paired(&members, old, new);
        let (mut pieces, mut comments) = (Vec::new(), Vec::new());
        for (at, (member, (old, new))) in members.iter().zip(fates).enumerate() {
            let gap =
                at.checked_sub(1).map_or("", |before| &self.text[members[before].node.end()..member.start]);
            if new.is_none() || pieces.is_empty() {
                comments.extend(comments_in(gap));
            }
            let Some(new) = new else {
                comments.extend(comments_in(&self.text[member.start..member.node.end()]));
                continue;
            };
            let name = &self.text[member.start..member.node.start()];
            pieces.push((gap, name.to_owned() + &self.respelled(member.node, old, new, breaks)?));
        }
        for (key, value) in added {
            let colon = if breaks { ": " } else { ":" };
            let name = key.map_or(String::new(), |key| format!("{}{colon}", Value::from(key)));
            pieces.push((
                &separator,
                name + &self.spelled(value, breaks.then(|| self.indentation_at(last.start))),
            ));
        }
        let Some((_, head)) = pieces.first() else { return Some(self.replaced(node, new, false)) };
        let rest = String::from_iter(pieces[1..].iter().flat_map(|(gap, piece)| [*gap, piece]));
        let container = [opening, head, &rest, &self.text[last.node.end()..node.end()]].concat();
        Some(self.ending_with(&comments, container, node))
    }

    /// `new` in the place of `node`. A container keeps the comments that were in it.
    fn replaced(&self, node: &Node, new: &Value, may_break: bool) -> String {
        let is_container = new.is_object() || new.is_array();
        let comments = comments_in(if is_container { &self.text[node.start()..node.end()] } else { "" });
        let indentation = (may_break || !comments.is_empty()).then(|| self.indentation_at(node.start()));
        self.ending_with(&comments, self.spelled(new, indentation), node)
    }

    /// The new spelling of `node`, with each comment that has lost its place on a line before the closing bracket.
    fn ending_with(&self, comments: &[&str], container: String, node: &Node) -> String {
        if comments.is_empty() {
            return container;
        }
        let (inside, bracket) = container.split_at(container.len() - 1);
        let new_line = [self.line_end, self.indentation_at(node.start())].concat();
        let lines = String::from_iter(comments.iter().flat_map(|comment| [&new_line, self.step, comment]));
        [inside.trim_end(), &lines, &new_line, bracket].concat()
    }

    /// On one line, or on several below a line with this `indentation`.
    fn spelled(&self, value: &Value, indentation: Option<&str>) -> String {
        let Some(indentation) = indentation else { return value.to_string() };
        let mut writer =
            Serializer::with_formatter(Vec::new(), PrettyFormatter::with_indent(self.step.as_bytes()));
        value.serialize(&mut writer).expect("a JSON value can be written to memory");
        String::from_utf8_lossy(&writer.into_inner())
            .replace('\n', &format!("{}{indentation}", self.line_end))
    }

    fn indentation_at(&self, offset: usize) -> &str {
        indentation(self.text[..offset].rsplit('\n').next().unwrap_or_default())
    }
}

/// The comments in a run of whole tokens.
fn comments_in(text: &str) -> Vec<&str> {
    let (mut scanner, mut comments) = (Scanner::new(text, &Default::default()), Vec::new());
    while let Ok(Some(token)) = scanner.scan() {
        if matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)) {
            comments.push(text[scanner.token_start()..scanner.token_end()].trim_end());
        }
    }
    comments
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

type Fates<'v> = Vec<(&'v Value, Option<&'v Value>)>;

/// Each member's old value with its new one, if it stays; and the members to add, with their keys in an object.
fn paired<'v>(
    members: &[Member],
    old: &'v Value,
    new: &'v Value,
) -> (Fates<'v>, Vec<(Option<&'v str>, &'v Value)>) {
    if let Value::Object(new) = new {
        let keys = members.iter().filter_map(|member| member.key);
        let added = new.iter().filter(|(key, _)| old.get(key).is_none());
        return (
            keys.map(|key| (&old[key], new.get(key))).collect(),
            added.map(|(key, value)| (Some(key.as_str()), value)).collect(),
        );
    }
    let [old, new] = [old, new].map(|list| list.as_array().map_or(&[][..], Vec::as_slice));
    let mut wanted = new.iter().peekable();
    let fates = old.iter().map(|value| (value, wanted.next_if_eq(&value))).collect();
    (fates, wanted.map(|value| (None, value)).collect())
}
