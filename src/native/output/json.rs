//! All JSON that carrycost hands out. It means what serde_json's would, and is safe to show in a terminal.

use std::io::{self, Write};

use serde::Serialize;

/// `value` on one line.
pub fn text(value: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    serde_json::to_writer(Escaping(&mut bytes), value).expect("reports always serialise");
    String::from_utf8(bytes).expect("JSON is text")
}

/// Takes what serde_json writes, which escapes only the ASCII controls, and escapes the others too.
pub struct Escaping<W>(pub W);

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if bytes.iter().all(|&byte| byte < 0x7f) {
            return self.0.write_all(bytes);
        }
        // serde_json never splits a character between two writes.
        let (text, mut written) = (str::from_utf8(bytes).map_err(io::Error::other)?, 0);
        for (at, control) in text.char_indices().filter(|&(_, c)| is_unsafe(c)) {
            write!(self.0, "{}\\u{:04x}", &text[written..at], u32::from(control))?;
            written = at + control.len_utf8();
        }
        self.0.write_all(&bytes[written..])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Delete and the C1 controls, Unicode's line breaks, and all that sets the direction of text.
fn is_unsafe(c: char) -> bool {
    matches!(
        c,
        '\u{7f}'..='\u{9f}' | '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    )
}
