//! The content of a Zstandard file. The decoder takes one frame at a time, and a file that was added to has several.

use std::io::{self, BufRead, BufReader, Read};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

pub(super) struct Decompressed<R> {
    file: BufReader<R>,
    frame: FrameDecoder,
}

impl<R: Read> Decompressed<R> {
    pub fn new(file: R) -> Self {
        Self { file: BufReader::new(file), frame: FrameDecoder::new() }
    }

    /// Checks the frame that has been read, and returns whether the file goes on.
    fn next_frame(&mut self) -> io::Result<bool> {
        let recorded = self.frame.get_checksum_from_data();
        if recorded.is_some() && recorded != self.frame.get_calculated_checksum() {
            return Err(damaged("its checksum is wrong"));
        }
        while !self.file.fill_buf()?.is_empty() {
            match self.frame.reset(&mut self.file) {
                Ok(()) => return Ok(true),
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                    length,
                    ..
                })) => {
                    if io::copy(&mut (&mut self.file).take(length.into()), &mut io::sink())? < length.into() {
                        return Err(damaged("it ends within a skippable frame"));
                    }
                }
                Err(error) => return Err(damaged(error)),
            }
        }
        Ok(false)
    }
}

impl<R: Read> Read for Decompressed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if !self.frame.is_finished() {
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                self.frame.decode_blocks(&mut self.file, one_block).map_err(damaged)?;
            } else if !self.next_frame()? {
                return Ok(0);
            }
        }
        self.frame.read(buffer)
    }
}

fn damaged(cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("it is cut short, damaged or no Zstandard file ({cause})"))
}
