//! Tests of gaps.
