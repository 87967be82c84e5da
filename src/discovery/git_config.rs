//! The one setting of git's that decides which files count: `core.excludesFile`.

use std::path::{Path, PathBuf};

/// Git itself stops at this depth of includes.
const MAX_INCLUDES: usize = 10;

/// Git's configuration files, as `read` gives them.
pub(super) struct GitConfig<'a> {
    pub home: Option<PathBuf>,
    pub read: &'a dyn Fn(&Path) -> Option<String>,
}

impl GitConfig<'_> {
    /// What the last of `files` that sets it says. A relative path starts in the checkout.
    pub fn excludes_file(&self, files: &[PathBuf]) -> Option<PathBuf> {
        let mut includes_left = MAX_INCLUDES;
        files.iter().rev().find_map(|file| self.set_in(file, &mut includes_left))
    }

    fn set_in(&self, file: &Path, includes_left: &mut usize) -> Option<PathBuf> {
        let (text, mut section, mut found) = ((self.read)(file)?, "", None);
        for mut line in text.trim_start_matches('\u{feff}').lines().map(str::trim) {
            if let Some(header) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
                (section, line) = header;
            }
            let Some((key, value)) = line.split_once('=') else { continue };
            let name = format!("{section}.{}", key.trim()).to_ascii_lowercase();
            if name == "core.excludesfile" {
                found = Some(self.path_in(value));
            } else if name == "include.path" && *includes_left > 0 {
                *includes_left -= 1;
                found = self.set_in(&file.parent()?.join(self.path_in(value)), includes_left).or(found);
            }
        }
        found
    }

    /// A value without its quotes, escapes and comment, and with the home folder for `~`.
    fn path_in(&self, value: &str) -> PathBuf {
        let (mut text, mut is_quoted, mut characters) = (String::new(), false, value.chars());
        while let Some(character) = characters.next() {
            match character {
                '"' => is_quoted = !is_quoted,
                '\\' => text.extend(characters.next()),
                '#' | ';' if !is_quoted => break,
                _ => text.push(character),
            }
        }
        match text.trim().strip_prefix("~/").zip(self.home.as_ref()) {
            Some((rest, home)) => home.join(rest),
            None => text.trim().into(),
        }
    }
}
