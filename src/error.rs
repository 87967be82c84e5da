//! The crate's one error type.

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, worded for the user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input holds no row that a supported agent writes.
    #[error("{name} is not a transcript")]
    NotATranscript {
        /// The file's name.
        name: String,
    },
    /// A file that a person can edit holds something that cannot be used.
    #[error("{name}, line {line}: {problem}")]
    BadLine {
        /// The file's name.
        name: String,
        /// The line, counted from 1.
        line: usize,
        /// What was expected and what was found.
        problem: String,
    },
    /// A file could not be read or written.
    #[error("cannot {action} {name}: {source}")]
    File {
        /// What was tried, as a verb.
        action: &'static str,
        /// The file's name.
        name: String,
        /// The system's reason.
        source: std::io::Error,
    },
    /// A request was refused; the text says why and what to do.
    #[error("{0}")]
    Refused(String),
    /// Another error, with what was expected or what to do.
    #[error("{error}: {detail}")]
    Detailed {
        /// What went wrong.
        error: Box<Error>,
        /// What explains it.
        detail: String,
    },
}

impl Error {
    pub(crate) fn because(self, detail: String) -> Self {
        Self::Detailed { error: Box::new(self), detail }
    }
}
