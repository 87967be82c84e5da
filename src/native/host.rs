//! What the commands that an agent runs have in common: they take one JSON value, and never fail or hang.

use std::io::{self, IsTerminal, Read, Write};

use serde::de::DeserializeOwned;

/// A payload can carry a whole tool result; one past this size is not waited for.
const MAX_PAYLOAD_BYTES: usize = 64 << 20;

/// Makes a panic print `fallback` and exit with 0.
pub fn survive_panics(fallback: &'static str) {
    std::panic::set_hook(Box::new(move |_| {
        print(fallback);
        std::process::exit(0);
    }));
}

/// Writes to standard output, whether or not anyone still listens.
pub fn print(text: &str) {
    let mut stdout = io::stdout().lock();
    let _ = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
}

/// The first JSON value on standard input, as soon as it is whole.
pub fn payload<T: DeserializeOwned>() -> Option<T> {
    if io::stdin().is_terminal() {
        return None;
    }
    let mut bytes = Vec::new();
    while bytes.len() < MAX_PAYLOAD_BYTES {
        let start = bytes.len();
        bytes.resize(start + start.clamp(8 << 10, 64 << 10), 0);
        let length = PatientStdin.read(&mut bytes[start..]).ok().filter(|&length| length > 0)?;
        bytes.truncate(start + length);
        // Trying after every piece of a large payload would parse it over and over.
        if start == 0 || bytes.trim_ascii_end().ends_with(b"}") {
            match serde_json::Deserializer::from_slice(&bytes).into_iter().next() {
                Some(Err(error)) if error.is_eof() => {}
                Some(outcome) => return outcome.ok(),
                None => {}
            }
        }
    }
    None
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
