//! Finds sessions, works out their families, and keeps in step with their files, over any [`Host`](crate::host::Host).

mod activity;
mod catalogue;
mod clearing;
mod entry;
mod family;
mod folders;
mod follower;
mod git_config;
mod index;
mod mark;
mod name;
mod outline;
pub(crate) mod presence;
mod quota_account;
mod scope;
mod typed_path;
mod watch;
mod workspace;

pub use crate::context::extent::Extent;
pub use activity::Activity;
pub use catalogue::Catalogue;
#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
pub(crate) use catalogue::{DEPTH, is_part_of_session};
pub use entry::Entry;
pub use family::{Family, Relatives, Seniority, parents_first};
pub use folders::{Folders, ListedFolder, agent_folder_of, session_folders, titles};
pub use follower::{Bookmarks, BulkRead, Follower, Pace, Progress};
pub use outline::Outline;
pub use quota_account::{account_folder, quota_account};
pub use scope::Scope;
pub use watch::Watch;
pub use workspace::{CLAIM_LASTS_MS, HostWorkspace, OVERRIDES_CLAIMS, overrides_file, read_overrides};
