//! A refresh with few files in the context, and with very many.

use serde_json::json;

use crate::bench::{self, Bench, Contender, race};
use crate::transcript::Transcript;

pub fn refresh(bench: &Bench) {
    for count in [20, 20_000] {
        let transcript = Transcript::of_files(bench, count);
        let buckets =
            bench::run(bench.carrycost(&["buckets", transcript.path.to_str().unwrap(), "--json"]), "").1;
        assert_eq!(buckets.matches("\"in_project\"").count(), count, "the search's files were not all held");
        let contenders = vec![
            Contender::new("empty process", 400, || bench.empty()),
            Contender::new("carrycost statusline", 400, || bench.carrycost(&["statusline"])),
        ];
        let payload = json!({"session_id": "session", "transcript_path": transcript.path}).to_string();
        race(&format!("Refresh with {count} files"), contenders, &payload, || transcript.append_call());
    }
}
