//! The viewer's server. One thread follows the session; another answers requests from its latest snapshot.

mod events;
mod guard;
mod overview;
pub mod page;
mod routes;
mod session_thread;
mod steps;
mod team;

use std::net::{Ipv4Addr, SocketAddr, TcpListener};

use super::follow::live::Live;
use crate::{Error, Result};
use guard::Token;
pub use team::ServedTeam;

/// A server that is listening, and answers once it runs.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    token: Token,
}

impl Server {
    /// Listens on loopback. With port 0 the system picks a free one.
    pub fn bind(port: u16) -> Result<Self> {
        let listen = || {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            listener.set_nonblocking(true)?;
            Ok((listener.local_addr()?, listener))
        };
        let (address, listener) = listen().map_err(|error: std::io::Error| {
            Error::cannot(format!("listen on port {port}"), error).advising("Choose another with --port")
        })?;
        Ok(Self { listener, address, token: Token::draw()? })
    }

    /// The page's address, with the token.
    pub fn url(&self) -> String {
        format!("http://{}/?token={}", self.address, self.token.as_str())
    }

    /// Serves until the process is stopped.
    pub fn run(self, live: Live) -> Result<()> {
        let (session_thread, link) = session_thread::start(live);
        let router =
            routes::router(link.clone()).merge(overview::router().merge(steps::router()).with_state(link));
        let serving = std::thread::spawn(move || self.serve(router));
        session_thread.run();
        serving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    /// Serves a team's overview until the process is stopped.
    pub fn run_for_team(self, team: ServedTeam) -> Result<()> {
        self.serve(team::router(team))
    }

    fn serve(self, router: axum::Router) -> Result<()> {
        let router = guard::protect(router, self.token);
        let serve = || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            runtime.block_on(async {
                axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).await
            })
        };
        serve().map_err(|error| Error::cannot("serve the viewer", error))
    }
}
