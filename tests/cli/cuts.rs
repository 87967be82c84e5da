//! Tests of cuts.
