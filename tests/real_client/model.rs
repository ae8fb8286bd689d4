//! A Messages API whose model makes one tool call, and then says that it is done.

use serde_json::{Value, json};

use crate::server::{Reply, Server, stream};

const CALL: &str = "toolu_01scripted";

pub struct Model(Server);

/// What the model heard back.
#[derive(Debug)]
pub struct Outcome {
    pub result: String,
    pub is_error: bool,
    /// Every message of the request that carried the result, as JSON. Context from hooks is in it.
    pub conversation: String,
}

impl Model {
    pub fn calling(tool: &str, input: Value) -> Self {
        let call = json!({ "type": "tool_use", "id": CALL, "name": tool, "input": {} });
        Self(Server::answering(move |request, _| {
            if request.path.split('?').next() != Some("/v1/messages") {
                return Reply::text(404, "");
            }
            // The client's own errands, such as naming the session, come without tools.
            let has_tools = request.body["tools"].as_array().is_some_and(|tools| !tools.is_empty());
            if has_tools && tool_result(&request.body).is_none() {
                stream(&call, json!({ "type": "input_json_delta", "partial_json": input.to_string() }), "tool_use")
            } else {
                let text = json!({ "type": "text", "text": "" });
                stream(&text, json!({ "type": "text_delta", "text": "Done." }), "end_turn")
            }
        }))
    }

    pub fn url(&self) -> &str {
        &self.0.url
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.0.requests().iter().find_map(|request| {
            let result = tool_result(&request.body)?;
            Some(Outcome {
                result: result["content"].to_string(),
                is_error: result["is_error"] == true,
                conversation: request.body["messages"].to_string(),
            })
        })
    }
}

fn tool_result(request: &Value) -> Option<&Value> {
    let mut blocks = request["messages"].as_array()?.iter().filter_map(|sent| sent["content"].as_array()).flatten();
    blocks.find(|block| block["tool_use_id"] == CALL)
}
