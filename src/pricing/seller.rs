//! Who sold a call, by the name that a client gives its provider.

/// The hosts that have prices in the table: their name there, and how clients' names for them start.
pub(super) const HOSTS: [(&str, &str); 13] = [
    ("aws", "amazon-bedrock"),
    ("azure", "azure"),
    ("baseten", "baseten"),
    ("cerebras", "cerebras"),
    ("cloudflare", "cloudflare-workers"),
    ("fireworks", "fireworks"),
    ("groq", "groq"),
    ("mistral", "mistral"),
    ("novita", "novita"),
    ("opencode-go", "opencode-go"),
    ("opencode", "opencode"),
    ("openrouter", "openrouter"),
    ("together", "together"),
];
/// The table's name for the Gemini API, which bills a retired model as its successor where Vertex AI does not.
pub(super) const GEMINI_API: &str = "gemini-api";
/// How the names start of the makers whose models other hosts serve too.
const MAKERS: [&str; 9] =
    ["deepseek", "kimi", "meta", "minimax", "mistral", "moonshot", "xiaomi", "zai", "zhipu"];
/// Programs that run a model on the user's own machine.
const LOCAL: [&str; 7] = ["llama-cpp", "llama.cpp", "llamacpp", "lm-studio", "lmstudio", "ollama", "oss"];

pub(super) struct Seller {
    /// The table's name for it, if that has its prices.
    pub host: Option<&'static str>,
    pub is_maker: bool,
    pub is_local: bool,
}

impl Seller {
    /// A provider that is not told, or is a relay, may show in the model's path, as in `groq/qwen3-32b`.
    pub fn of(provider: &str, model: &str) -> Self {
        let [provider, model] = [provider.trim(), model].map(crate::base::text::lowercase);
        let host_named = |name: &str| HOSTS.iter().find(|host| name.starts_with(host.1)).map(|host| host.0);
        let host = host_named(&provider).or_else(|| model.rsplit('/').skip(1).filter_map(host_named).last());
        Self {
            host: host.or(matches!(&*provider, "google" | "gemini").then_some(GEMINI_API)),
            is_maker: MAKERS.iter().any(|maker| provider.starts_with(maker)),
            // Ollama passes the models with this ending on to its own servers.
            is_local: LOCAL.contains(&&*provider) && !model.ends_with("cloud"),
        }
    }
}
