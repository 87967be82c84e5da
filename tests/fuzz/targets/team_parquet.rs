//! Any bytes as a team's export in Parquet.

pub fn run(bytes: &[u8]) {
    // The reader catches its library's panics, at which libFuzzer's hook would stop. An uncaught one still stops it.
    drop(std::panic::take_hook());
    carrycost_fuzz::team::read_export("parquet", bytes);
}
