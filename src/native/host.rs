//! What the commands that an agent runs have in common: they take one JSON value, and never fail or hang.

use std::io::{self, BufReader, IsTerminal, Read, Write};

use serde::de::DeserializeOwned;

/// A payload can carry a whole tool result; one past this size is not waited for.
const MAX_PAYLOAD_BYTES: u64 = 64 << 20;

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
    let input = BufReader::new(PatientStdin.take(MAX_PAYLOAD_BYTES));
    serde_json::Deserializer::from_reader(input).into_iter().next()?.ok()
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
