//! The client's messages, in a form that the MCP library can read.

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWriteExt, BufReader};

use crate::surrogates;

const PIPE_BYTES: usize = 64 << 10;

/// Standard input with its lone surrogates mended: a request with one would get no answer.
pub fn mended_stdin() -> impl AsyncRead + Send + Unpin {
    let (reader, mut writer) = tokio::io::duplex(PIPE_BYTES);
    tokio::spawn(async move {
        let (mut stdin, mut line) = (BufReader::new(tokio::io::stdin()), Vec::new());
        while stdin.read_until(b'\n', &mut line).await? > 0 {
            writer.write_all(&surrogates::mended(&line)).await?;
            line.clear();
        }
        std::io::Result::Ok(())
    });
    reader
}
