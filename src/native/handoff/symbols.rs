//! Finds a file's definitions with tree-sitter.

use std::ops::Range;
use std::path::Path;

use tree_sitter::{Language, Node, Parser};

/// The kinds of node that define a name, apart by spaces.
const RUST: &str = "function_item function_signature_item struct_item enum_item union_item trait_item type_item \
    const_item static_item mod_item macro_definition enum_variant field_declaration associated_type";
const TYPESCRIPT: &str = "function_declaration generator_function_declaration function_signature class_declaration \
    abstract_class_declaration method_definition method_signature abstract_method_signature interface_declaration \
    type_alias_declaration enum_declaration internal_module variable_declarator public_field_definition \
    property_signature pair assignment_expression";
const PYTHON: &str = "function_definition class_definition assignment type_alias_statement";
const GO: &str = "function_declaration method_declaration type_spec type_alias const_spec var_spec \
    field_declaration method_elem";

/// Deeper than any definition that a person would name.
const DEEPEST: u32 = 64;

/// A file's definitions, in the order of its text.
#[derive(Default)]
pub struct Outline(Vec<Definition>);

struct Definition {
    /// The names of what holds it, then its own.
    names: Vec<String>,
    /// A variable, field or property, which yields to a function or type of the same name.
    is_minor: bool,
    lines: (usize, usize),
}

fn grammar(file: &str) -> Option<(Language, &'static str)> {
    Some(match Path::new(file).extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "rs" => (tree_sitter_rust::LANGUAGE.into(), RUST),
        "ts" | "mts" | "cts" => (tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(), TYPESCRIPT),
        "tsx" | "js" | "jsx" | "mjs" | "cjs" => (tree_sitter_typescript::LANGUAGE_TSX.into(), TYPESCRIPT),
        "py" | "pyi" => (tree_sitter_python::LANGUAGE.into(), PYTHON),
        "go" => (tree_sitter_go::LANGUAGE.into(), GO),
        _ => return None,
    })
}

impl Outline {
    /// None for a language with no grammar here.
    pub fn of(file: &str, source: &[u8]) -> Option<Self> {
        let (language, kinds) = grammar(file)?;
        let mut parser = Parser::new();
        parser.set_language(&language).ok()?;
        let tree = parser.parse(source, None)?;
        let kinds = kinds.split(' ').collect();
        let mut walk = Walk { source, kinds, scope: Vec::new(), found: Vec::new() };
        walk.visit(tree.root_node(), 0);
        Some(Self(walk.found))
    }

    /// The first and last line of `symbol`, which may name its owner: `Cart.total`, `Cart::total()`.
    pub fn lines_of(&self, symbol: &str) -> Option<(usize, usize)> {
        let wanted = names_in(symbol);
        let matching = self.0.iter().filter(|found| !wanted.is_empty() && found.names.ends_with(&wanted));
        matching
            .min_by_key(|found| (found.is_minor && found.names.len() > wanted.len(), found.names.len()))
            .map(|found| found.lines)
    }
}

/// The identifiers of a qualified name, without a leading keyword, type arguments or parameters.
fn names_in(symbol: &str) -> Vec<String> {
    let mut depth = 0u32;
    let outside_brackets = symbol.chars().filter(|c| {
        depth += u32::from(matches!(c, '<' | '['));
        let is_outside = depth == 0;
        depth = depth.saturating_sub(u32::from(matches!(c, '>' | ']')));
        is_outside
    });
    let symbol: String = outside_brackets.collect();
    let name = symbol.trim().trim_start_matches('(').split('(').next().unwrap_or_default();
    let name = name.split_whitespace().next_back().unwrap_or_default();
    let parts = name.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == '$'));
    parts.filter(|part| !matches!(*part, "" | "self" | "this" | "prototype")).map(str::to_owned).collect()
}

struct Walk<'a> {
    source: &'a [u8],
    kinds: Vec<&'static str>,
    scope: Vec<String>,
    found: Vec<Definition>,
}

impl Walk<'_> {
    fn visit(&mut self, node: Node, depth: u32) {
        let outer = self.scope.len();
        // Rust and Go define a method apart from its type.
        let owner = match node.kind() {
            "impl_item" => node.child_by_field_name("type"),
            _ => node
                .child_by_field_name("receiver")
                .and_then(|list| list.named_child(0)?.child_by_field_name("type")),
        };
        self.scope.extend(owner.and_then(|owner| self.names_at(owner.byte_range()).pop()));
        if self.kinds.contains(&node.kind()) {
            self.define(node);
        }
        if depth < DEEPEST {
            for child in node.named_children(&mut node.walk()) {
                self.visit(child, depth + 1);
            }
        }
        self.scope.truncate(outer);
    }

    /// Records each name that `node` defines, and enters the scope of the last.
    fn define(&mut self, node: Node) {
        let kind = node.kind();
        let is_minor = kind == "pair"
            || ["assignment", "field", "property", "declarator", "variant"]
                .iter()
                .any(|part| kind.contains(part));
        let end = node.end_position();
        let lines = (node.start_position().row + 1, end.row + usize::from(end.column > 0));
        let mut innermost = Vec::new();
        for field in ["name", "left", "key"] {
            for name in node.children_by_field_name(field, &mut node.walk()).filter(Node::is_named) {
                let targets = match name.kind() {
                    list if list.contains("pattern") => name.named_children(&mut name.walk()).collect(),
                    _ => vec![name],
                };
                for target in targets {
                    innermost = self.names_at(target.byte_range());
                    self.found.push(Definition {
                        names: [&self.scope[..], &innermost].concat(),
                        is_minor,
                        lines,
                    });
                }
            }
        }
        self.scope.append(&mut innermost);
    }

    fn names_at(&self, bytes: Range<usize>) -> Vec<String> {
        names_in(&String::from_utf8_lossy(&self.source[bytes]))
    }
}
