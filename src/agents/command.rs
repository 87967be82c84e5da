//! Names a shell command by its program and subcommand. No other word of it is kept, since any may be a secret.

use crate::secrets::{self, Kind};

/// Commands that only prepare for the one that matters.
const PRELUDES: &[&str] = &[
    ".", "cd", "echo", "export", "for", "mkdir", "printf", "pushd", "pwd", "set", "sleep", "source", "true",
    "unset",
];
/// Words that stand before a program.
const WRAPPERS: &[&str] = &[
    "!", "command", "do", "env", "exec", "if", "nice", "nohup", "sudo", "then", "time", "timeout", "until",
    "while",
];
/// The programs whose first operand is a verb of their own, and no file or text of the user's.
const WITH_SUBCOMMANDS: &[&str] = &[
    "apt",
    "apt-get",
    "aws",
    "az",
    "bazel",
    "brew",
    "bun",
    "bundle",
    "bunx",
    "cargo",
    "composer",
    "conda",
    "dart",
    "deno",
    "docker",
    "dotnet",
    "flutter",
    "gcloud",
    "gh",
    "git",
    "go",
    "gradle",
    "gradlew",
    "helm",
    "hg",
    "jj",
    "kubectl",
    "mix",
    "mvn",
    "nix",
    "npm",
    "npx",
    "pip",
    "pip3",
    "pnpm",
    "podman",
    "poetry",
    "rails",
    "ruff",
    "rustup",
    "swift",
    "systemctl",
    "terraform",
    "uv",
    "uvx",
    "yarn",
    "zig",
];
const MAX_WORD_BYTES: usize = 40;
const SHORTEST_KEY_BYTES: usize = 16;
const MAX_COMMANDS: usize = 16;

/// `cargo test` for `cd app && RUST_LOG=1 cargo test login 2>&1 | tail`. None if no program can be made out.
pub(super) fn name(script: &str) -> Option<String> {
    let (mut words, mut prelude) = (ShellWords { rest: script }, None);
    for _ in 0..MAX_COMMANDS {
        match program(&mut words) {
            Some(program) if PRELUDES.contains(&program) => prelude = Some(program),
            Some(program) if !is_plain(program) => return None,
            Some(program) => {
                let verb = WITH_SUBCOMMANDS.contains(&program).then(|| subcommand(&mut words)).flatten();
                return Some(verb.map_or_else(|| program.to_owned(), |verb| format!("{program} {verb}")));
            }
            None => {}
        }
        // The lines of a here-document are text.
        if words.by_ref().any(|word| word.contains("<<")) || !words.pass_separator() {
            break;
        }
    }
    prelude.map(str::to_owned)
}

/// Visits each simple command's program and its other words, as written.
pub(super) fn commands(script: &str, visit: &mut dyn FnMut(&str, &[&str])) {
    let (mut words, mut rest) = (ShellWords { rest: script }, Vec::new());
    for _ in 0..4 * MAX_COMMANDS {
        let program = program(&mut words);
        rest.clear();
        rest.extend(words.by_ref());
        visit(program.unwrap_or_default(), &rest);
        // The lines of a here-document are text, up to its closing word.
        if let Some(at) = rest.iter().position(|word| word.starts_with("<<") && !word.starts_with("<<<")) {
            let mut marks = rest[at..].iter().map(|word| word.trim_matches(['<', '-', '\'', '"', '\\']));
            let closing = format!("\n{}", marks.find(|mark| !mark.is_empty()).unwrap_or_default());
            words.rest = words.rest.split_once(&closing).map_or("", |(_, after)| after);
        }
        if !words.pass_separator() {
            break;
        }
    }
}

fn program<'a>(words: &mut ShellWords<'a>) -> Option<&'a str> {
    let mut wrapper = None;
    for word in words {
        let is_assignment = word.split_once('=').is_some_and(|(name, _)| is_plain(name));
        let is_duration = wrapper.is_some() && word.starts_with(|first: char| first.is_ascii_digit());
        // What follows a wrapper's option could be its value.
        if word.starts_with('-') {
            return wrapper;
        } else if WRAPPERS.contains(&word) {
            wrapper = Some(word);
        } else if !is_assignment && !is_duration {
            // Judged whole, since the part of a key after its last slash no longer looks like one.
            // The mask is not plain, so such a command gets no name.
            let is_key = word.len() >= SHORTEST_KEY_BYTES && !secrets::find(word, Kind::Prose).is_empty();
            return if is_key {
                Some(secrets::MASK)
            } else {
                word.trim_matches(['"', '\'']).rsplit(['/', '\\']).next()
            };
        }
    }
    None
}

fn subcommand<'a>(words: &mut ShellWords<'a>) -> Option<&'a str> {
    loop {
        match words.next()? {
            "-C" | "-c" | "--prefix" | "--filter" | "--dir" | "--cwd" => drop(words.next()),
            "--no-pager" | "-q" | "--quiet" | "--silent" | "-y" | "--yes" => {}
            word if word.starts_with('+') => {}
            word => {
                let is_verb = word.starts_with(|first: char| first.is_ascii_lowercase())
                    && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
                return Some(word).filter(|_| is_verb && word.len() <= MAX_WORD_BYTES);
            }
        }
    }
}

fn is_plain(word: &str) -> bool {
    (1..=MAX_WORD_BYTES).contains(&word.len())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._+-".contains(&byte))
}

/// The words of one simple command, as written. Quotes and substitutions are part of their word.
struct ShellWords<'a> {
    rest: &'a str,
}

impl ShellWords<'_> {
    /// Goes on to the next command, and tells whether there is one.
    fn pass_separator(&mut self) -> bool {
        self.rest = self.rest.trim_start_matches([';', '&', '|', '\n', '\r', ')']);
        !self.rest.is_empty()
    }
}

impl<'a> Iterator for ShellWords<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        self.rest = self.rest.trim_start_matches([' ', '\t', '(', '{']);
        while let Some(continued) = self.rest.strip_prefix("\\\n") {
            self.rest = continued.trim_start_matches([' ', '\t']);
        }
        if self.rest.starts_with('#') {
            self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
        }
        let (mut quote, mut depth, mut is_escaped, mut last) = (None, 0_u32, false, 0);
        let ends_word = |byte: u8| {
            let before = std::mem::replace(&mut last, byte);
            match (quote, byte) {
                _ if std::mem::take(&mut is_escaped) => {}
                (Some(open), _) if open == byte => quote = None,
                (Some(b'\''), _) => {}
                (_, b'\\') => is_escaped = true,
                (Some(_), _) => {}
                (None, b'\'' | b'"' | b'`') => quote = Some(byte),
                (None, b'(' | b'{') => depth += 1,
                (None, b')' | b'}') if depth > 0 => depth -= 1,
                (None, b'&') if before == b'>' => {}
                (None, _) => return depth == 0 && b" \t\r\n;&|)".contains(&byte),
            }
            false
        };
        let end = self.rest.bytes().position(ends_word).unwrap_or(self.rest.len());
        let word;
        (word, self.rest) = self.rest.split_at(end);
        Some(word).filter(|word| !word.is_empty())
    }
}
