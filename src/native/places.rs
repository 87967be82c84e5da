//! Where carrycost and the agents keep their files.

use std::path::PathBuf;

use etcetera::BaseStrategy;

use crate::{Error, Result};

/// A path from the environment; an empty value counts as unset.
pub fn from_env(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn base() -> Result<impl BaseStrategy> {
    etcetera::choose_base_strategy()
        .map_err(|_| Error::Refused("cannot find your home folder; set HOME".to_owned()))
}

pub fn settings_file() -> Result<PathBuf> {
    from_env("CARRYCOST_CONFIG").map_or_else(|| Ok(base()?.config_dir().join("carrycost/config.toml")), Ok)
}

/// Checkpoints, which may be deleted at any time.
pub fn cache() -> Result<PathBuf> {
    Ok(base()?.cache_dir().join("carrycost"))
}

/// What the user has stored.
pub fn data() -> Result<PathBuf> {
    Ok(base()?.data_dir().join("carrycost"))
}

pub fn global_gitignore() -> Result<PathBuf> {
    from_env("XDG_CONFIG_HOME").map_or_else(|| in_home(".config"), Ok).map(|config| config.join("git/ignore"))
}

pub fn claude() -> Result<PathBuf> {
    from_env("CLAUDE_CONFIG_DIR").map_or_else(|| in_home(".claude"), Ok)
}

pub fn codex() -> Result<PathBuf> {
    from_env("CODEX_HOME").map_or_else(|| in_home(".codex"), Ok)
}

pub fn pi() -> Result<PathBuf> {
    from_env("PI_CODING_AGENT_DIR").map_or_else(|| in_home(".pi/agent"), Ok)
}

pub fn in_home(path: &str) -> Result<PathBuf> {
    Ok(base()?.home_dir().join(path))
}
