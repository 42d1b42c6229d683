//! As much of HTTP as one local page needs: one request to a connection, with a body of known length.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use minmaxer::Failure;
use serde_json::{Value as Json, json};

const MOST_HEAD_BYTES: usize = 64 << 10;
/// Room for a table at its limit, in base64.
const MOST_BODY_BYTES: u64 = 70_000_000;
const PATIENCE: Duration = Duration::from_secs(30);

/// Only the bundle's own script runs, whatever finds its way into a page, and nothing is sent anywhere else.
const HEADERS: &str = "Connection: close\r\n\
    Cache-Control: no-store\r\n\
    Referrer-Policy: same-origin\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    Cross-Origin-Opener-Policy: same-origin\r\n\
    Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data: blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n";

pub(crate) struct Request {
    pub method: String,
    pub target: String,
    headers: Vec<(String, String)>,
    /// What came of the body along with the head.
    early: Vec<u8>,
}

/// A status, and what to tell the user.
pub(crate) struct Refusal(pub u16, pub String);

impl Refusal {
    pub fn new(status: u16, why: impl Into<String>) -> Refusal {
        Refusal(status, why.into())
    }
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Refusal {
        Refusal(422, failure.to_string())
    }
}

impl Request {
    /// Reads only the head, so that a stranger is refused before the body is taken in.
    pub fn read(mut stream: &TcpStream) -> Result<Request, Refusal> {
        let unread = |why: &dyn std::fmt::Display| Refusal(400, format!("cannot read the request: {why}"));
        stream.set_read_timeout(Some(PATIENCE)).and_then(|()| stream.set_nodelay(true)).map_err(|why| unread(&why))?;
        let (mut bytes, mut chunk) = (Vec::new(), [0; 8192]);
        while bytes.len() < MOST_HEAD_BYTES {
            match stream.read(&mut chunk).map_err(|why| unread(&why))? {
                0 => return Err(unread(&"it ends too soon")),
                length => bytes.extend(&chunk[..length]),
            }
            let mut headers = [httparse::EMPTY_HEADER; 100];
            let mut head = httparse::Request::new(&mut headers);
            if let httparse::Status::Complete(length) = head.parse(&bytes).map_err(|why| unread(&why))? {
                let own = |header: &httparse::Header<'_>| {
                    (header.name.to_lowercase(), String::from_utf8_lossy(header.value).into_owned())
                };
                return Ok(Request {
                    method: head.method.unwrap_or_default().into(),
                    target: head.path.unwrap_or_default().into(),
                    headers: head.headers.iter().map(own).collect(),
                    early: bytes[length..].to_vec(),
                });
            }
        }
        Err(Refusal::new(431, "the request's headers are too long"))
    }

    /// `name` is in lower case.
    pub fn headers(&self, name: &str) -> impl Iterator<Item = &str> {
        self.headers.iter().filter(move |(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    pub fn json(&self, stream: &TcpStream) -> Result<Json, Refusal> {
        let length = self.headers("content-length").next().and_then(|length| length.parse::<u64>().ok());
        let length = length.ok_or_else(|| Refusal::new(411, "the request does not give its length"))?;
        if length > MOST_BODY_BYTES {
            return Err(Refusal::new(413, "that is larger than 50 MB, the limit for a file"));
        }
        let mut body = Vec::new();
        let read = self.early.as_slice().chain(stream).take(length).read_to_end(&mut body);
        let json = read.ok().and_then(|_| serde_json::from_slice(&body).ok()).filter(Json::is_object);
        json.ok_or_else(|| Refusal::new(400, "the request is not a JSON object"))
    }
}

pub(crate) fn respond(mut stream: &TcpStream, status: u16, kind: &str, body: &[u8]) -> io::Result<()> {
    let head = format!("{}Content-Length: {}\r\n\r\n", head(status, kind), body.len());
    stream.write_all(&[head.as_bytes(), body].concat())
}

pub(crate) fn respond_json(stream: &TcpStream, status: u16, json: &Json) -> io::Result<()> {
    respond(stream, status, "application/json", json.to_string().as_bytes())
}

/// Closing with the body unread would reset the connection, and the refusal would be lost.
pub(crate) fn refuse(stream: &TcpStream, Refusal(status, why): Refusal) -> io::Result<()> {
    respond_json(stream, status, &json!({ "error": why }))?;
    stream.shutdown(std::net::Shutdown::Write)?;
    io::copy(&mut stream.take(MOST_BODY_BYTES), &mut io::sink()).map(drop)
}

/// Starts a body of JSON lines, which ends when the connection does.
pub(crate) fn start_lines(mut stream: &TcpStream) -> io::Result<()> {
    stream.write_all(format!("{}\r\n", head(200, "application/x-ndjson")).as_bytes())
}

fn head(status: u16, kind: &str) -> String {
    let phrase = if status == 200 { "OK" } else { "Refused" };
    format!("HTTP/1.1 {status} {phrase}\r\nContent-Type: {kind}; charset=utf-8\r\n{HEADERS}")
}
