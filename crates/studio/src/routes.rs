//! What each path does. `web/src/protocol.ts` has the shapes of the messages.

use std::io;
use std::net::TcpStream;

use minmaxer::report;
use serde_json::{Value as Json, json};

use crate::http::{self, Refusal, Request};
use crate::{Shared, gallery, pages};

pub(crate) fn answer(shared: &Shared, stream: &TcpStream) -> io::Result<()> {
    route(shared, stream).unwrap_or_else(|refusal| http::refuse(stream, refusal))
}

fn route(Shared { guard, documents, workers }: &Shared, stream: &TcpStream) -> Result<io::Result<()>, Refusal> {
    let request = Request::read(stream)?;
    let path = guard.admit(&request)?;
    let missing = || Refusal::new(404, "the studio has no such page");
    match request.method.as_str() {
        "GET" => {
            return pages::file(path).map(|(kind, body)| http::respond(stream, 200, kind, &body)).ok_or_else(missing);
        }
        "POST" => {}
        _ => return Err(Refusal::new(405, "the studio takes only GET and POST")),
    }
    let body = request.json(stream)?;
    let reply = match path {
        "ask" => return workers.ask(&body, stream),
        "tell" => workers.tell(&body).map(|()| json!({}))?,
        "welcome" => json!({
            "version": env!("CARGO_PKG_VERSION"),
            "folder": documents.folder().to_string_lossy(),
            "style": report::PAGE_STYLE,
            "gallery": gallery::examples(),
        }),
        "list" => json!({ "files": documents.list() }),
        "stamps" => json!({ "stamps": documents.stamps(&body["paths"]) }),
        "read" => documents.read(text(&body, "path")?)?,
        "save" => documents.save(text(&body, "path")?, &body)?,
        _ => return Err(missing()),
    };
    Ok(http::respond_json(stream, 200, &reply))
}

pub(crate) fn text<'j>(body: &'j Json, field: &str) -> Result<&'j str, Refusal> {
    body[field].as_str().ok_or_else(|| Refusal(400, format!("the request has no `{field}`")))
}
