//! A scripted HTTP server on loopback, which keeps what it is sent.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

#[derive(Clone)]
pub enum Reply {
    /// A status, header lines that each end in CRLF, and a body.
    Http(u16, String, String),
    /// Closes the connection without a word.
    Dropped,
    /// Sends this body, but promises one byte more.
    CutShort(String),
    /// Says nothing until the client gives up.
    Silent,
    /// Sends a byte now and then, for ever.
    Trickle,
}

impl Reply {
    pub fn json(status: u16, body: Value) -> Self {
        Self::Http(status, "content-type: application/json\r\n".into(), body.to_string())
    }

    pub fn text(status: u16, body: &str) -> Self {
        Self::Http(status, String::new(), body.into())
    }

    pub fn header(self, name: &str, value: &str) -> Self {
        let Self::Http(status, headers, body) = self else { panic!("only a whole reply has headers") };
        Self::Http(status, format!("{headers}{name}: {value}\r\n"), body)
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    pub path: String,
    pub headers: Vec<(String, String)>,
    pub body: Value,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// Gives the replies in order, and then the last one again and again.
    pub fn playing(script: impl Into<Vec<Reply>>) -> Self {
        let script = script.into();
        Self::answering(move |_, count| script[count.min(script.len() - 1)].clone())
    }

    /// `answer` gets each request, and how many came before it.
    pub fn answering(answer: impl Fn(&Request, usize) -> Reply + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = Arc::clone(&server.requests);
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let Some(request) = read_request(&stream) else { continue };
                let mut requests = requests.lock().unwrap();
                let reply = answer(&request, requests.len());
                requests.push(request);
                std::thread::spawn(move || write_reply(stream, reply));
            }
        });
        server
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn read_request(stream: &TcpStream) -> Option<Request> {
    stream.set_read_timeout(Some(Duration::from_secs(60))).ok()?;
    let mut reader = BufReader::new(stream);
    let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let path = head.first()?.split(' ').nth(1)?.to_owned();
    let headers = head.iter().filter_map(|line| line.split_once(": ")).map(|(name, value)| (name.into(), value.into()));
    let mut request = Request { path, headers: headers.collect(), body: Value::Null };
    let mut body = vec![0; request.header("content-length").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).ok()?;
    request.body = serde_json::from_slice(&body).unwrap_or_default();
    Some(request)
}

fn write_reply(mut stream: TcpStream, reply: Reply) -> std::io::Result<()> {
    let head = |status: u16, headers: &str, length: usize| {
        format!("HTTP/1.1 {status} Scripted\r\n{headers}connection: close\r\ncontent-length: {length}\r\n\r\n")
    };
    match reply {
        Reply::Http(status, headers, body) => stream.write_all((head(status, &headers, body.len()) + &body).as_bytes()),
        Reply::Dropped => Ok(()),
        Reply::CutShort(body) => stream.write_all((head(200, "", body.len() + 1) + &body).as_bytes()),
        Reply::Silent => stream.read(&mut [0]).map(drop),
        Reply::Trickle => {
            stream.write_all(head(200, "", 1_000_000).as_bytes())?;
            loop {
                stream.write_all(b" ")?;
                std::thread::sleep(Duration::from_millis(50));
            }
        }
    }
}

/// A Messages API reply of one streamed block.
pub fn stream(block: &Value, delta: Value, stop_reason: &str) -> Reply {
    let usage = json!({ "input_tokens": 1, "output_tokens": 1 });
    let message = json!({
        "id": format!("msg_{stop_reason}"), "type": "message", "role": "assistant", "model": "scripted",
        "content": [], "usage": usage,
    });
    let events = [
        json!({ "type": "message_start", "message": message }),
        json!({ "type": "content_block_start", "index": 0, "content_block": block }),
        json!({ "type": "content_block_delta", "index": 0, "delta": delta }),
        json!({ "type": "content_block_stop", "index": 0 }),
        json!({ "type": "message_delta", "delta": { "stop_reason": stop_reason }, "usage": usage }),
        json!({ "type": "message_stop" }),
    ];
    let frames = events.map(|event| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap()));
    Reply::text(200, &frames.concat()).header("content-type", "text/event-stream")
}
