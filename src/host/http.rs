//! HTTP GET for lookups, and the client that the judge shares.

use std::error::Error;
use std::io::{self, Read};
use std::net::IpAddr;
use std::path::Path;
use std::time::{Duration, Instant};

use reqwest::blocking::{Client, RequestBuilder};
use reqwest::header::HeaderMap;
use reqwest::{Certificate, redirect};
use url::Url;

use super::disk;

/// The longest body that is read. A longer one is an error, since half a document could be mistaken for all of it.
pub const BODY_CAP: usize = 4 * 1024 * 1024;

/// Keeps the arithmetic on instants from overflowing.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

/// No message holds the URL, which may carry a secret.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum HttpError {
    #[error("timed out")]
    TimedOut,
    #[error("cannot connect: {0}")]
    Unreachable(String),
    #[error("lost the connection: {0}")]
    Lost(String),
    #[error("{0}")]
    Other(String),
}

/// The status and body. A redirect comes back as its 3xx status.
pub fn get(url: &str, timeout: Duration) -> Result<(u16, String), String> {
    let reply = send(&parse_url(url)?, timeout, Client::get).map_err(|error| error.to_string())?;
    Ok((reply.status, reply.body))
}

pub fn parse_url(url: &str) -> Result<Url, String> {
    match Url::parse(url) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        Ok(_) => Err("the URL must start with http:// or https://".into()),
        Err(error) => Err(format!("not a URL: {error}")),
    }
}

/// Sends the request that `build` makes, and reads the whole reply within `timeout`.
/// Redirects are never followed, so a request and its keys reach only the host that was named.
pub fn send(
    url: &Url,
    timeout: Duration,
    build: impl FnOnce(&Client, Url) -> RequestBuilder,
) -> Result<Reply, HttpError> {
    let started = Instant::now();
    let client = client_for(url)?;
    let left = timeout.min(LONGEST_TIMEOUT).saturating_sub(started.elapsed());
    if left.is_zero() {
        return Err(HttpError::TimedOut);
    }
    // A request's own time-out covers its whole body, where a client's would start again at each read.
    let reply = read_reply(build(&client, url.clone()).timeout(left));
    if matches!(reply, Err(HttpError::TimedOut)) {
        // Dropping a client waits for its name look-up, which has no time-out. With no thread to be had, so do we.
        let _ = std::thread::Builder::new().spawn(move || drop(client));
    }
    reply
}

fn read_reply(request: RequestBuilder) -> Result<Reply, HttpError> {
    let mut response = request.send().map_err(|error| error_of(&error))?;
    let mut body = Vec::new();
    (&mut response).take(BODY_CAP as u64 + 1).read_to_end(&mut body).map_err(|error| read_error(&error))?;
    if body.len() > BODY_CAP {
        return Err(HttpError::Other(format!("the reply is longer than {} MB", BODY_CAP / 1024 / 1024)));
    }
    Ok(Reply {
        status: response.status().as_u16(),
        headers: response.headers().clone(),
        body: String::from_utf8_lossy(&body).into_owned(),
    })
}

pub fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.to_canonical().is_loopback())
}

fn client_for(url: &Url) -> Result<Client, HttpError> {
    crate::sys::process::prepare_name_lookups();
    // It fails only when a provider is already installed.
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but builds in a fraction of the time")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let agent = concat!("capt-hook/", env!("CARGO_PKG_VERSION"));
    let mut builder = Client::builder().redirect(redirect::Policy::none()).user_agent(agent).timeout(None);
    if is_loopback(url) {
        builder = builder.no_proxy();
    }
    builder = if is_loopback(url) && url.scheme() == "http" {
        // Reading the system's certificates is slow, and fails on a machine that has none.
        builder.tls_certs_only([])
    } else {
        builder.tls_certs_merge(extra_roots().unwrap_or_default())
    };
    builder.build().map_err(|error| HttpError::Other(root_cause(&error)))
}

/// A company's own authorities, from where the agents' clients take them. They too pass over a file that is unusable.
fn extra_roots() -> Option<Vec<Certificate>> {
    let path = std::env::var_os("NODE_EXTRA_CA_CERTS")?;
    Certificate::from_pem_bundle(&disk::bytes(Path::new(&path)).ok()??).ok()
}

fn error_of(error: &reqwest::Error) -> HttpError {
    if error.is_timeout() {
        HttpError::TimedOut
    } else if error.is_connect() {
        HttpError::Unreachable(root_cause(error))
    } else if error.is_builder() {
        HttpError::Other(root_cause(error))
    } else {
        HttpError::Lost(root_cause(error))
    }
}

fn read_error(error: &io::Error) -> HttpError {
    let inner = error.get_ref().and_then(|inner| inner.downcast_ref::<reqwest::Error>());
    inner.map_or_else(|| HttpError::Lost(error.to_string()), error_of)
}

/// The innermost source, which says what happened. reqwest's own message mostly repeats the URL.
fn root_cause(error: &reqwest::Error) -> String {
    let innermost = std::iter::successors(error.source(), |&cause| cause.source()).last();
    innermost.map_or_else(|| "the request failed".into(), ToString::to_string)
}
