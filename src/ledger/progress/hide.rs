//! Takes private paths and opaque ids out of what the user reads.

use super::ProgressRecord;

const PRIVATE_FOLDERS: &str = "~/ /home/ /Users/ /root/ /tmp/ /var/ /private/ /mnt/ /Volumes/";
/// A shorter id could be an ordinary word.
const SHORTEST_ID: usize = 6;

impl ProgressRecord {
    /// `text` with the project's paths made relative, other private ones cut to their last part, and no ids.
    pub(super) fn hidden(&self, text: &str) -> String {
        let inside = format!("{}/", self.opening.root);
        let mut shown = String::new();
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let starts_word = !shown.ends_with(|c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '/'));
            let length = if !starts_word {
                None
            } else if rest.starts_with(&inside) {
                Some(inside.len())
            } else {
                self.private_start(rest).inspect(|_| shown.push('…'))
            };
            if length.is_none() {
                shown.push(first);
            }
            rest = &rest[length.unwrap_or(first.len_utf8())..];
        }
        shown
    }

    /// The length of the id, or of the private folder, that `text` starts with.
    fn private_start(&self, text: &str) -> Option<usize> {
        let workers = self.works.iter().map(|work| &work.delegation.worker);
        let is_opaque =
            |id: &&String| id.len() >= SHORTEST_ID && !id.bytes().all(|b| b.is_ascii_alphabetic());
        let mut ids = workers.chain([&self.opening.anchor, &self.opening.root]).filter(is_opaque);
        if let Some(id) = ids.find(|id| text.starts_with(id.as_str())) {
            return Some(id.len());
        }
        let fits_uuid = |(at, byte): (usize, &u8)| match at {
            8 | 13 | 18 | 23 => *byte == b'-',
            _ => byte.is_ascii_hexdigit(),
        };
        if text.as_bytes().get(..36).is_some_and(|start| start.iter().enumerate().all(fits_uuid)) {
            return Some(36);
        }
        let on_drive =
            matches!(text.as_bytes(), [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic());
        if !on_drive && !PRIVATE_FOLDERS.split(' ').any(|folder| text.starts_with(folder)) {
            return None;
        }
        let path = text.split(char::is_whitespace).next()?;
        // The last part of /home/ada is the private one.
        let is_home = path.starts_with('/') && path.matches('/').count() == 2;
        if is_home { Some(path.len()) } else { path.rfind(['/', '\\']) }
    }
}
