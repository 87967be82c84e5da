//! Keeps other users of this machine, and other sites in the browser, away from the session.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

use super::page;
use super::routes::Refusal;
use crate::{Error, Result};

const LOOPBACK_NAMES: [&str; 2] = ["127.0.0.1", "localhost"];
const HEADERS: [(HeaderName, &str); 4] = [
    (header::CACHE_CONTROL, "no-store"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // The page carries the rest of its policy; a browser takes this rule from a header only.
    (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'"),
];

/// The secret that every request of one run must show.
#[derive(Clone)]
pub struct Token(Arc<str>);

impl Token {
    pub fn draw() -> Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| Error::cannot("draw a token", error))?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes)).into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Puts every route of `router`, and its fallback, behind the checks.
pub fn protect(router: Router, token: Token) -> Router {
    router.layer(middleware::from_fn_with_state(token, screen))
}

async fn screen(State(token): State<Token>, request: Request, next: Next) -> Response {
    let mut response = match refusal(&request, &token) {
        // The page holds no data. It finds its address expired, and says so in words.
        Some(Refusal(status @ StatusCode::UNAUTHORIZED, _)) if is_for_page(&request) => {
            (status, page::live()).into_response()
        }
        Some(refusal) => refusal.into_response(),
        None => next.run(request).await,
    };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// Whether a browser is opening the page, as on a reload.
fn is_for_page(request: &Request) -> bool {
    let accepted = request.headers().get(header::ACCEPT).and_then(|value| value.to_str().ok());
    request.uri().path() == "/" && accepted.is_some_and(|types| types.contains("text/html"))
}

fn refusal(request: &Request, token: &Token) -> Option<Refusal> {
    let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    // Any port will do, so that a forwarded one works: it is the name that a rebinding site cannot fake.
    let host_name = host.rsplit_once(':').map_or(host, |(name, _)| name);
    if !LOOPBACK_NAMES.iter().any(|name| name.eq_ignore_ascii_case(host_name)) {
        return Some(Refusal::new(StatusCode::FORBIDDEN, "the host must be 127.0.0.1 or localhost"));
    }
    if text(header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
        return Some(Refusal::new(StatusCode::FORBIDDEN, "requests from other sites are refused"));
    }
    let in_query =
        request.uri().query().unwrap_or_default().split('&').find_map(|pair| pair.strip_prefix("token="));
    let in_header = text(header::AUTHORIZATION)
        .and_then(|value| value.split_once(' '))
        .and_then(|(scheme, shown)| scheme.eq_ignore_ascii_case("bearer").then_some(shown));
    let is_right = |shown: &str| bool::from(shown.as_bytes().ct_eq(token.0.as_bytes()));
    let advice = "the token is missing or from another run; open the address that `carrycost view` printed";
    (!in_query.into_iter().chain(in_header).any(is_right))
        .then(|| Refusal::new(StatusCode::UNAUTHORIZED, advice))
}
