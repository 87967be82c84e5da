//! Any bytes as a team's export in Parquet.

pub fn run(bytes: &[u8]) {
    carrycost_fuzz::team::read_export("parquet", bytes);
}
