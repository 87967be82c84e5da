//! Any bytes as a team's export in CSV.

pub fn run(bytes: &[u8]) {
    carrycost_fuzz::team::read_export("csv", bytes);
}
