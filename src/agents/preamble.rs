//! Text that a client puts into the context by itself: its prompt and tools, instruction files, listings and hooks' text.

use super::event::{Event, Piece, Sink};
use crate::record::ItemKind;

/// What an MCP tool's name starts with, before its server's.
const MCP_PREFIX: &str = "mcp__";

/// Tells of a text that enters the context now.
pub(super) fn add(kind: ItemKind, name: &str, bytes: u64, emit: Sink) {
    if bytes > 0 {
        emit(Event::Piece(Piece { kind, name, bytes, heads_context: false }));
    }
}

/// Tells of a text that stands before all messages.
pub(super) fn add_at_head(kind: ItemKind, name: &str, bytes: u64, emit: Sink) {
    if bytes > 0 {
        emit(Event::Piece(Piece { kind, name, bytes, heads_context: true }));
    }
}

/// Tells of each entry in a list of `- name: description` lines, which may run over several.
/// `name_of` gives the name in an entry's label, or none if the line only looks like an entry.
pub(super) fn add_listing(kind: ItemKind, text: &str, name_of: &dyn Fn(&str) -> Option<&str>, emit: Sink) {
    let (mut name, mut bytes) = ("", 0);
    for line in text.split_inclusive('\n') {
        let label = line.strip_prefix("- ").and_then(|entry| entry.split(": ").next());
        let ends_list = line.starts_with("</") || line.starts_with("### ");
        if let Some(next) = label.and_then(|label| name_of(label.trim_end())).or(ends_list.then_some("")) {
            add(kind, name, std::mem::take(&mut bytes), emit);
            name = next;
        }
        bytes += line.len() as u64;
    }
    add(kind, name, bytes, emit);
}

/// The server in a name such as `mcp__tickets__find`.
pub(super) fn server_of(tool: &str) -> Option<&str> {
    tool.strip_prefix(MCP_PREFIX)?.split("__").next().filter(|server| !server.is_empty())
}

/// A tool's MCP server, or else the `built_in` kind.
pub(super) fn owner_of(tool: &str, built_in: ItemKind) -> (ItemKind, &str) {
    server_of(tool).map_or((built_in, ""), |server| (ItemKind::McpServer, server))
}

/// The servers whose tools a script names.
pub(super) fn servers_in(script: &str) -> impl Iterator<Item = &str> {
    script.match_indices(MCP_PREFIX).filter_map(|(at, _)| {
        server_of(script[at..].split(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c)).next()?)
    })
}
