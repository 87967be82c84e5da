//! The crate's one error type.

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, worded for the user.
#[derive(Debug, thiserror::Error)]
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
    /// A request was refused, with no other error behind it. The text says why and what to do.
    #[error("{0}")]
    Refused(String),
    /// Another error, with what explains it or what was expected.
    #[error("{error}: {detail}")]
    Detailed {
        /// What went wrong.
        #[source]
        error: Box<Error>,
        /// What explains it.
        detail: String,
    },
    /// Something that carrycost relies on has failed, such as a database or a socket.
    #[error("cannot {action}: {source}")]
    Failed {
        /// What was tried, as a verb with its object.
        action: String,
        /// That thing's own error.
        source: Box<dyn std::error::Error + Send + Sync>,
    },
    /// Another error, with how things now stand or what to do.
    #[error("{error}. {advice}")]
    Advised {
        /// What went wrong.
        #[source]
        error: Box<Error>,
        /// A sentence or two.
        advice: String,
    },
}

impl Error {
    pub(crate) fn because(self, detail: String) -> Self {
        Self::Detailed { error: Box::new(self), detail }
    }
}

#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
impl Error {
    /// "cannot `action`: `cause`", with the cause kept as the error's source.
    pub(crate) fn cannot(
        action: impl Into<String>,
        cause: impl std::error::Error + Send + Sync + 'static,
    ) -> Self {
        Self::Failed { action: action.into(), source: Box::new(cause) }
    }

    pub(crate) fn advising(self, advice: impl Into<String>) -> Self {
        Self::Advised { error: Box::new(self), advice: advice.into() }
    }
}

#[cfg(all(test, feature = "native", not(target_arch = "wasm32")))]
mod tests {
    use std::error::Error as _;
    use std::io;

    use super::Error;

    #[test]
    fn an_error_tells_its_cause_and_keeps_it() {
        let error = Error::cannot("listen", io::Error::other("in use")).advising("Choose another port");
        assert_eq!(error.to_string(), "cannot listen: in use. Choose another port");
        assert!(error.source().unwrap().source().unwrap().is::<io::Error>());
    }
}
