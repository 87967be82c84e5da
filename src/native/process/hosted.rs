//! What the commands that an agent runs have in common: they take one JSON value, and never fail or hang.

use std::io::{self, IsTerminal, Read, Write};

use serde::de::{DeserializeOwned, IgnoredAny};

use crate::agents::abridged_json;
use crate::base::surrogates;

/// A payload can carry a whole tool result; one past this size is not waited for.
const MAX_PAYLOAD_BYTES: usize = 64 << 20;
/// Decoding can take eighty times a payload's size, so a larger one is abridged first.
const MAX_DECODED_BYTES: usize = 1 << 20;

/// What an agent has sent.
#[derive(Debug, Default, PartialEq)]
pub struct Received<T> {
    pub value: T,
    /// Its longest texts lack their middle, and its longest lists are null.
    pub is_abridged: bool,
}

/// Makes a panic print `fallback` and exit with 0.
pub fn survive_panics(fallback: &'static str) {
    std::panic::set_hook(Box::new(move |panic| {
        crate::native::fs::log::failure(panic);
        print(fallback);
        std::process::exit(0);
    }));
}

/// Writes to standard output, whether or not anyone still listens.
pub fn print(text: &str) {
    let mut stdout = io::stdout().lock();
    let _ = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
}

/// The first JSON value on standard input, as soon as it is whole; or the reason why there is none.
pub fn payload<T: DeserializeOwned>() -> Result<Received<T>, String> {
    if io::stdin().is_terminal() { first_value(io::empty()) } else { first_value(PatientStdin) }
}

fn first_value<T: DeserializeOwned>(mut input: impl Read) -> Result<Received<T>, String> {
    let mut bytes = Vec::new();
    while bytes.len() < MAX_PAYLOAD_BYTES {
        let start = bytes.len();
        bytes.resize(start + start.clamp(8 << 10, 64 << 10), 0);
        let length = input
            .read(&mut bytes[start..])
            .map_err(|error| format!("cannot read the agent's payload: {error}"))?;
        bytes.truncate(start + length);
        // Trying after every piece of a large payload would parse it over and over.
        if start > 0 && length > 0 && !bytes.trim_ascii_end().ends_with(b"}") {
            continue;
        }
        match first_in(&bytes) {
            Some(Ok(value)) => return Ok(value),
            Some(Err(error)) if !error.is_eof() => {
                return Err(format!("the agent's payload is not the expected JSON: {error}"));
            }
            _ if length > 0 => {}
            Some(Err(_)) => return Err("the agent's payload is cut short".to_owned()),
            None => return Err("no payload came on standard input".to_owned()),
        }
    }
    Err(format!("the agent's payload is past the limit of {} MiB", MAX_PAYLOAD_BYTES >> 20))
}

fn first_in<T: DeserializeOwned>(bytes: &[u8]) -> Option<serde_json::Result<Received<T>>> {
    let decoded = |json: &[u8], is_abridged: bool| {
        let value = serde_json::Deserializer::from_slice(&surrogates::mended(json)).into_iter().next()?;
        Some(value.map(|value| Received { value, is_abridged }))
    };
    if bytes.len() <= MAX_DECODED_BYTES {
        return decoded(bytes, false);
    }
    let mut values = serde_json::Deserializer::from_slice(bytes).into_iter::<IgnoredAny>();
    if let Err(error) = values.next()? {
        return Some(Err(error));
    }
    match std::str::from_utf8(bytes[..values.byte_offset()].trim_ascii()) {
        Ok(json) => decoded(abridged_json(json, MAX_DECODED_BYTES).as_bytes(), true),
        Err(error) => Some(Err(serde::de::Error::custom(error))),
    }
}

/// Standard input that ends when it has been silent for a second.
struct PatientStdin;

impl Read for PatientStdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        #[cfg(unix)]
        {
            use rustix::event::{PollFd, PollFlags, Timespec, poll};
            let patience = Timespec { tv_sec: 1, tv_nsec: 0 };
            if poll(&mut [PollFd::new(&io::stdin(), PollFlags::IN)], Some(&patience))? == 0 {
                return Ok(0);
            }
        }
        io::stdin().read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn a_payload_that_cannot_be_read_gives_the_reason() {
        let reason = |input: &mut dyn Read| first_value::<Value>(input).unwrap_err();
        assert!(reason(&mut &b" \n"[..]).starts_with("no payload"));
        assert!(reason(&mut &b"{\"transcript_pa"[..]).ends_with("cut short"));
        assert!(reason(&mut &b"{]"[..]).ends_with("line 1 column 2"));
        assert!(reason(&mut b"{\"a\": \"".chain(io::repeat(b'a'))).ends_with("64 MiB"));
    }

    /// A hook holds something back only by an answer or by its exit code, so after a panic it gives neither.
    #[test]
    fn a_panic_ends_with_the_fallback_and_success() {
        if std::env::var_os("PANICS").is_some() {
            survive_panics("<fallback>");
            panic!("a fault of ours");
        }
        let mut itself = std::process::Command::new(std::env::current_exe().unwrap());
        let output = itself.arg("a_panic_ends_with").env_clear().env("PANICS", "1").output().unwrap();
        let is_quiet = output.stdout.ends_with(b"<fallback>") && output.stderr.is_empty();
        assert!(output.status.success() && is_quiet, "{output:?}");
    }

    #[test]
    fn only_lone_surrogates_are_replaced_wherever_the_payload_is_split() {
        let payload = br#"{"a": "\ud83d\ude00 \ud83d\uD83D\uDE00 \ude00\ud83d \\ud83d \\\ud83d"}"#;
        let wanted = json!({"a": "😀 \u{fffd}😀 \u{fffd}\u{fffd} \\ud83d \\\u{fffd}"});
        for at in 1..payload.len() {
            assert_eq!(
                first_value::<Value>(payload[..at].chain(&payload[at..])).unwrap().value,
                wanted,
                "{at}"
            );
        }
    }
}
