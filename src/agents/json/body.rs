//! Measures what the model saw.

use super::{Field, Raw, Scanner, Size, fields, within_limit};

/// An image costs about 1,500 tokens, whatever the length of its encoding.
const IMAGE_AS_TEXT_BYTES: u64 = 4_000;

/// Something that the model saw: a string, or a list of text and image blocks.
#[derive(Clone, Copy, Default)]
pub(crate) struct Body<'a>(Raw<'a>);

impl<'a> Field<'a> for Body<'a> {
    const EMPTY: Self = Self(Raw::EMPTY);

    fn read(&mut self, scanner: &mut Scanner<'a>) -> Option<()> {
        self.0.read(scanner)
    }
}

fields! {
    struct Part { r#type = "type": Raw<'a>, text = "text": Raw<'a> }
}

impl<'a> Body<'a> {
    pub(in crate::agents) fn of(raw: Raw<'a>) -> Self {
        Self(raw)
    }

    /// The value as the file spells it, for one that is no text.
    #[cfg(all(feature = "native", not(target_arch = "wasm32")))]
    pub fn spelling(self) -> &'a str {
        self.0.spelling()
    }

    pub(in crate::agents) fn raw(self) -> Raw<'a> {
        self.0
    }

    fn for_each_part(self, mut visit: impl FnMut(&Part<'a>)) {
        if self.0.spelling().starts_with('[') {
            self.0.parse::<Vec<Part>>().iter().for_each(visit);
        } else {
            visit(&Part { text: self.0, ..Part::default() });
        }
    }

    /// The decoded size, found without decoding.
    pub fn size(self) -> Size {
        let mut size = Size::default();
        self.for_each_part(|part| {
            let Size { bytes, lines } = Size::of(part.text.word().as_bytes());
            size.lines += lines;
            size.bytes += bytes;
            size.bytes += if part.r#type.word().ends_with("image") { IMAGE_AS_TEXT_BYTES } else { 0 };
        });
        size
    }

    pub fn text(self) -> String {
        let mut whole = String::new();
        self.for_each_part(|part| whole.push_str(&part.text.text().unwrap_or_default()));
        within_limit(whole)
    }

    /// Its text, if that is at most `bytes` long. A far longer one is not looked at.
    pub fn text_within(self, bytes: usize) -> Option<String> {
        (self.0.spelling().len() <= 2 * bytes).then(|| self.text()).filter(|text| text.len() <= bytes)
    }

    pub(in crate::agents) fn has_image(self) -> bool {
        let mut has_image = false;
        self.for_each_part(|part| has_image |= part.r#type.word().ends_with("image"));
        has_image
    }

    /// The first few hundred bytes as the file spells them, for finding a status line cheaply.
    pub fn opening(self) -> &'a str {
        &self.0.spelling()[..self.0.spelling().floor_char_boundary(400)]
    }
}
