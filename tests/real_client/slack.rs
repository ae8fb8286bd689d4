//! An MCP server with one tool, `slack_reply`, which only remembers its calls.

use serde_json::{Value, json};

use crate::server::{Reply, Server};

pub const POSTED: &str = "The reply is in the thread.";

pub struct Slack(Server);

impl Slack {
    pub fn start() -> Self {
        Self(Server::answering(|request, _| answer(&request.body)))
    }

    pub fn url(&self) -> &str {
        &self.0.url
    }

    pub fn posts(&self) -> Vec<Value> {
        let calls = self.0.requests().into_iter().filter(|request| request.body["method"] == "tools/call");
        calls.map(|call| call.body["params"]["arguments"].clone()).collect()
    }
}

fn answer(message: &Value) -> Reply {
    let respond =
        |key: &str, value: Value| Reply::json(200, json!({ "jsonrpc": "2.0", "id": message["id"], key: value }));
    let result = match message["method"].as_str() {
        // A GET, for a stream of events that this server does not have.
        None => return Reply::text(405, ""),
        Some(_) if message["id"].is_null() => return Reply::text(202, ""),
        Some("initialize") => json!({
            "protocolVersion": message["params"]["protocolVersion"],
            "capabilities": { "tools": {} },
            "serverInfo": { "name": "slack", "version": "0" },
        }),
        Some("tools/list") => {
            let text = json!({ "type": "string" });
            let schema = json!({ "type": "object", "properties": { "channel": text, "thread": text, "text": text } });
            json!({ "tools": [{ "name": "slack_reply", "description": "Posts to a thread.", "inputSchema": schema }] })
        }
        Some("tools/call") => json!({ "content": [{ "type": "text", "text": POSTED }] }),
        Some(_) => return respond("error", json!({ "code": -32601, "message": "unknown method" })),
    };
    respond("result", result)
}
