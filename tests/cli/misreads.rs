//! Tests of misreads.
