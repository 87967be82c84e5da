//! Whose plan a session runs on, as far as its transcript and its place tell.

use std::path::Path;

use super::agent_folder_of;
use crate::Session;
use crate::host::Host;
use crate::record::QuotaAccount;

/// The account of the session that was read from `transcript`.
pub fn quota_account(session: &Session, transcript: &Path, host: &dyn Host) -> QuotaAccount {
    let folder = session.agent().and_then(|agent| agent_folder_of(agent, transcript, host));
    QuotaAccount { login: session.info().login, folder: folder.map(|folder| account_folder(&folder, host)) }
}

/// The one spelling of an agent's folder in an account, such as `~/.claude`.
pub fn account_folder(folder: &Path, host: &dyn Host) -> String {
    let real = |path: &Path| host.real_path(path).unwrap_or_else(|| path.to_owned());
    let folder = real(folder);
    let in_home =
        host.home().and_then(|home| Some(Path::new("~").join(folder.strip_prefix(real(&home)).ok()?)));
    in_home.unwrap_or(folder).display().to_string()
}
