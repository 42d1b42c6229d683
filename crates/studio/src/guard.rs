//! Who may talk to the studio: only a page that was opened from its start-up address.
//!
//! The token is the first part of every path. A cookie would also be sent to any other server on this machine.

use minmaxer::{Diagnostic, Failure};

use crate::http::{Refusal, Request};

pub(crate) struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> Result<Guard, Failure> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|why| Diagnostic::unplaced(format!("cannot make a token: {why}")))?;
        Ok(Guard { port, token: format!("{:032x}", u128::from_le_bytes(bytes)) })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// Gives the path after the token.
    pub fn admit<'r>(&self, request: &'r Request) -> Result<&'r str, Refusal> {
        // Another name that leads here is a site that has pointed its own name at this machine.
        let hosts: Vec<&str> = request.headers("host").collect();
        let host = match hosts[..] {
            [host] if self.is_own(host) => host,
            _ => return Err(Refusal::new(403, "the studio answers only to the host in its start-up address")),
        };
        if request.headers("origin").any(|origin| origin.strip_prefix("http://") != Some(host)) {
            return Err(Refusal::new(403, "the studio does not answer pages from another origin"));
        }
        let path = request.target.split('?').next().and_then(|path| path.strip_prefix('/'));
        match path.and_then(|path| path.split_once('/')) {
            Some((token, rest)) if is_same(token, &self.token) => Ok(rest),
            _ => Err(Refusal::new(403, "open the whole address that `minmaxer studio` printed, with its token")),
        }
    }

    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].contains(&name) && port.parse() == Ok(self.port)
    }
}

/// Takes as long wherever the first difference is.
fn is_same(one: &str, other: &str) -> bool {
    let differences =
        one.bytes().zip(other.bytes()).fold(0, |all, (one, other)| std::hint::black_box(all | (one ^ other)));
    one.len() == other.len() && differences == 0
}
