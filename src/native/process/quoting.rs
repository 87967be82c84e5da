//! Spells a command so that a POSIX shell and PowerShell read it alike. On Windows an agent may use either.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

/// PowerShell ends a quotation at the curly ones too.
const SINGLE_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];
const ENCODED: &AsciiSet = &CONTROLS.add(b'%').add(b'\'').add(b'"').add(b'\\');

/// A Windows path with forward slashes, which no shell takes for escapes.
pub fn with_slashes(path: &str) -> String {
    path.replacen(r"\\?\UNC\", r"\\", 1).trim_start_matches(r"\\?\").replace('\\', "/")
}

/// An absolute path as a command's first word. Each folder is quoted by itself,
/// because PowerShell takes a word that starts with a quote for text, and prints it.
pub fn program(path: &str) -> String {
    Vec::from_iter(path.split('/').map(name)).join("/")
}

fn name(name: &str) -> String {
    if name.chars().all(|character| character.is_ascii_alphanumeric() || "-_.:+".contains(character)) {
        return name.to_owned();
    }
    let characters = Vec::from_iter(name.chars());
    let runs = characters.chunk_by(|one, next| SINGLE_QUOTES.contains(one) == SINGLE_QUOTES.contains(next));
    String::from_iter(runs.map(|run| {
        let quote = if SINGLE_QUOTES.contains(&run[0]) { '"' } else { '\'' };
        format!("{quote}{}{quote}", String::from_iter(run))
    }))
}

/// The flag that carries the user's own statusline. The shells escape a single quote differently,
/// and Windows PowerShell drops double quotes and a last backslash on their way to a program.
pub fn beside(command: &str) -> String {
    let is_awkward = |character: char| character == '"' || character.is_control();
    if command.contains(SINGLE_QUOTES) || command.contains(is_awkward) || command.ends_with('\\') {
        format!("--beside-encoded '{}'", utf8_percent_encode(command, ENCODED))
    } else {
        format!("--beside '{command}'")
    }
}

pub fn decoded(command: &str) -> String {
    percent_decode_str(command).decode_utf8_lossy().into_owned()
}
