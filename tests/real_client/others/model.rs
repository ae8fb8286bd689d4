//! A scripted model behind the three APIs that the other clients speak.

use std::collections::VecDeque;
use std::sync::Mutex;

use serde_json::{Map, Value, json};

use crate::server::{Reply, Request, Server};

/// One reply of the model.
#[derive(Clone)]
pub enum Step {
    Say(&'static str),
    /// A string input makes a free-form call.
    Call(&'static str, Value),
}

pub struct Model(Server);

impl Model {
    /// Says "Done." once the steps have run out.
    pub fn playing(steps: Vec<Step>) -> Self {
        let steps = Mutex::new(VecDeque::from(steps));
        Self(Server::answering(move |request, number| {
            let path = request.path.split('?').next().unwrap();
            let write = match path {
                _ if path.ends_with("/responses") => responses,
                _ if path.ends_with("/chat/completions") => chat,
                _ if path.ends_with("enerateContent") => generate_content,
                _ => return Reply::text(404, ""),
            };
            let id = format!("call_{number:04}_{}", std::time::UNIX_EPOCH.elapsed().unwrap().as_micros());
            if let Some(answer) = errand(&request.body) {
                return write(request, &id, Answer::Text(answer));
            }
            match steps.lock().unwrap().pop_front().unwrap_or(Step::Say("Done.")) {
                Step::Say(text) => write(request, &id, Answer::Text(text.to_owned())),
                Step::Call(tool, input) => write(request, &id, Answer::Call(tool, input)),
            }
        }))
    }

    pub fn url(&self) -> &str {
        &self.0.url
    }

    /// The conversation in the agent's last request, as JSON. It is empty if there was none.
    pub fn heard(&self) -> String {
        let last = self.0.requests().into_iter().rfind(|request| errand(&request.body).is_none());
        let Some(Request { body, .. }) = last else { return String::new() };
        ["input", "messages", "contents"].iter().find_map(|key| body.get(key)).unwrap().to_string()
    }
}

enum Answer {
    Text(String),
    Call(&'static str, Value),
}

/// The answer to a request of the client's own, such as for the session's title.
fn errand(body: &Value) -> Option<String> {
    let schema = body.pointer("/text/format/schema").or(body.pointer("/generationConfig/responseJsonSchema"));
    if let Some(schema) = schema {
        let fill =
            |(key, field): (&String, &Value)| (key.clone(), field.pointer("/enum/0").cloned().unwrap_or("x".into()));
        let fields: Map<_, _> = schema["properties"].as_object().into_iter().flatten().map(fill).collect();
        return Some(Value::from(fields).to_string());
    }
    let offers_tools = body.pointer("/tools/0").is_some()
        || body["input"].as_array().into_iter().flatten().any(|item| item["type"] == "additional_tools");
    (!offers_tools).then(|| "Errand".to_owned())
}

fn event_stream(frames: impl IntoIterator<Item = String>) -> Reply {
    let body: String = frames.into_iter().map(|frame| frame + "\n\n").collect();
    Reply::text(200, &body).header("content-type", "text/event-stream")
}

fn responses(request: &Request, id: &str, answer: Answer) -> Reply {
    let mut item = match answer {
        Answer::Text(text) => {
            json!({ "type": "message", "role": "assistant", "content": [{ "type": "output_text", "text": text }] })
        }
        Answer::Call(tool, Value::String(input)) => {
            json!({ "type": "custom_tool_call", "call_id": id, "name": tool, "input": input })
        }
        Answer::Call(tool, input) => {
            json!({ "type": "function_call", "call_id": id, "name": tool, "arguments": input.to_string() })
        }
    };
    item["id"] = format!("item_{id}").into();
    item["status"] = "completed".into();
    let usage = json!({ "input_tokens": 1, "output_tokens": 1, "total_tokens": 2 });
    let response =
        json!({ "id": format!("resp_{id}"), "model": request.body["model"], "output": [item], "usage": usage });
    let events = [
        json!({ "type": "response.created", "response": { "id": response["id"] } }),
        json!({ "type": "response.output_item.done", "output_index": 0, "item": item }),
        json!({ "type": "response.completed", "response": response }),
    ];
    event_stream(events.map(|event| format!("event: {}\ndata: {event}", event["type"].as_str().unwrap())))
}

fn chat(request: &Request, id: &str, answer: Answer) -> Reply {
    let (message, finish) = match answer {
        Answer::Text(text) => (json!({ "role": "assistant", "content": text }), "stop"),
        Answer::Call(tool, input) => {
            let function = json!({ "name": tool, "arguments": input.to_string() });
            let call = json!({ "index": 0, "id": id, "type": "function", "function": function });
            (json!({ "role": "assistant", "content": "", "tool_calls": [call] }), "tool_calls")
        }
    };
    let is_streamed = request.body["stream"] == true;
    let (object, key) = if is_streamed { ("chat.completion.chunk", "delta") } else { ("chat.completion", "message") };
    let completion = json!({
        "id": format!("chatcmpl-{id}"), "created": 1, "model": request.body["model"], "object": object,
        "choices": [{ "index": 0, key: message, "finish_reason": finish }],
        "usage": { "prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2 },
    });
    if is_streamed {
        event_stream([format!("data: {completion}"), "data: [DONE]".to_owned()])
    } else {
        Reply::json(200, completion)
    }
}

fn generate_content(request: &Request, id: &str, answer: Answer) -> Reply {
    let part = match answer {
        Answer::Text(text) => json!({ "text": text }),
        Answer::Call(tool, input) => json!({ "functionCall": { "id": id, "name": tool, "args": input } }),
    };
    let response = json!({
        "candidates": [{ "index": 0, "finishReason": "STOP", "content": { "role": "model", "parts": [part] } }],
        "usageMetadata": { "promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2 },
    });
    if request.path.contains(":stream") {
        event_stream([format!("data: {response}")])
    } else {
        Reply::json(200, response)
    }
}
