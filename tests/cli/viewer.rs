//! A running `carrycost view`, and a client that can send any header.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::Value;

use crate::sandbox::{Running, Sandbox};

pub struct Viewer {
    pub host: String,
    pub token: String,
    _process: Running,
}

#[derive(Debug)]
pub struct Answer {
    pub code: u16,
    pub head: String,
    pub body: String,
}

impl Answer {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }
}

impl Viewer {
    pub fn start(sandbox: &Sandbox, args: &[&str]) -> Self {
        let mut process = sandbox.command(&[&["view"], args].concat()).spawn();
        let url = BufReader::new(process.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, token) = url.strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        assert!(host.starts_with("127.0.0.1:"), "{url}");
        Self { host: host.to_owned(), token: token.to_owned(), _process: process }
    }

    /// The headers that the server asks for.
    pub fn credentials(&self) -> String {
        format!("Host: {}\r\nAuthorization: Bearer {}\r\n", self.host, self.token)
    }

    /// HTTP/1.0 keeps the answer free of chunks, and ends it by closing.
    fn open(&self, route: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        let request = format!("{route} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    pub fn send(&self, route: &str, headers: &str, body: &str) -> Answer {
        let mut text = String::new();
        self.open(route, headers, body).read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Answer { code: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
    }

    pub fn get(&self, path: &str) -> Answer {
        self.send(&format!("GET {path}"), &self.credentials(), "")
    }

    pub fn post(&self, path: &str, body: impl ToString) -> Answer {
        let headers = self.credentials() + "Content-Type: application/json\r\n";
        self.send(&format!("POST {path}"), &headers, &body.to_string())
    }

    /// The names of the events. The stream ends after 20, so that a wait for a scan cannot hang.
    pub fn events(&self) -> impl Iterator<Item = String> + use<> {
        let lines = BufReader::new(self.open("GET /api/events", &self.credentials(), "")).lines();
        lines.filter_map(|line| line.unwrap().strip_prefix("event: ").map(str::to_owned)).take(20)
    }
}

/// The text in a page's data element, as far as a browser would read it.
pub fn data_of(page: &str) -> &str {
    let (_, rest) = page.split_once(r#"<script type="application/json" id="carrycost-data">"#).unwrap();
    rest.split_once("</script").unwrap().0
}
