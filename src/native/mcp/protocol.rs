//! The part of MCP that a server of tools needs: JSON-RPC, one message a line, answered in turn.

use std::io::{self, BufRead, Write};

use serde_json::{Map, Value, json};

use crate::base::surrogates;
use crate::native::output::json;

/// The versions that open with `initialize`, newest first.
const WITH_HANDSHAKE: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
/// The version in which each request names it, and there is no handshake.
const STATELESS: &str = "2026-07-28";
const CLIENT_CAPABILITIES: &str = "io.modelcontextprotocol/clientCapabilities";

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const UNSUPPORTED_VERSION: i32 = -32022;

pub trait Tools {
    fn list(&self) -> Vec<Value>;
    /// The text that the model sees; none if there is no such tool.
    fn call(&self, name: &str, arguments: Map<String, Value>, meta: &Value) -> Option<crate::Result<String>>;
}

pub fn serve(tools: &impl Tools) -> io::Result<()> {
    for line in io::stdin().lock().split(b'\n') {
        let line = line?;
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        let reply = match serde_json::from_slice(&surrogates::mended(line)) {
            Ok(Value::Array(batch)) if !batch.is_empty() => replies_to(&batch, tools),
            Ok(message) => reply_to(&message, tools),
            Err(_) if line.is_empty() => None,
            Err(cause) => Some(json!({"jsonrpc": "2.0", "error": error(PARSE_ERROR, &cause.to_string())})),
        };
        reply.map(|reply| io::stdout().write_all((json::text(&reply) + "\n").as_bytes())).transpose()?;
    }
    Ok(())
}

fn error(code: i32, message: &str) -> Value {
    json!({"code": code, "message": message})
}

/// A batch, which 2025-03-26 requires a server to take. One that holds no request gets no reply.
fn replies_to(batch: &[Value], tools: &impl Tools) -> Option<Value> {
    let replies = Vec::from_iter(batch.iter().filter_map(|message| reply_to(message, tools)));
    (!replies.is_empty()).then(|| replies.into())
}

/// None for a notification or a response.
fn reply_to(message: &Value, tools: &impl Tools) -> Option<Value> {
    let id = message.get("id").filter(|id| id.is_string() || id.is_i64() || id.is_u64());
    let outcome = match (message["method"].as_str(), message.get("id")) {
        (Some(method), Some(_)) if id.is_some() => answer(method, &message["params"], tools),
        (Some(_), Some(_)) => Err(error(INVALID_REQUEST, "expected the id to be a string or a whole number")),
        (Some(_), None) => return None,
        (None, _) if message.get("result").or(message.get("error")).is_some() => return None,
        (None, _) => Err(error(INVALID_REQUEST, "expected one request, with a method")),
    };
    let mut reply = match outcome {
        Ok(result) => json!({"jsonrpc": "2.0", "result": result}),
        Err(error) => json!({"jsonrpc": "2.0", "error": error}),
    };
    if let Some(id) = id {
        reply["id"] = id.clone();
    }
    Some(reply)
}

fn answer(method: &str, params: &Value, tools: &impl Tools) -> Result<Value, Value> {
    let supported = Vec::from_iter(WITH_HANDSHAKE.into_iter().rev().chain([STATELESS]));
    let version = params["_meta"]["io.modelcontextprotocol/protocolVersion"].as_str();
    if version.is_some_and(|version| !supported.contains(&version)) {
        let mut refusal = error(UNSUPPORTED_VERSION, "Unsupported protocol version");
        refusal["data"] = json!({"requested": version, "supported": supported});
        return Err(refusal);
    }
    if version == Some(STATELESS) && !params["_meta"][CLIENT_CAPABILITIES].is_object() {
        return Err(error(INVALID_PARAMS, &format!("expected {CLIENT_CAPABILITIES} in _meta")));
    }
    let server = json!({"name": "carrycost", "version": env!("CARGO_PKG_VERSION")});
    let capabilities = json!({"tools": {}});
    let mut result = match method {
        "initialize" => {
            let agreed = WITH_HANDSHAKE.into_iter().find(|known| params["protocolVersion"] == *known);
            let agreed = agreed.unwrap_or(WITH_HANDSHAKE[0]);
            json!({"protocolVersion": agreed, "capabilities": capabilities, "serverInfo": server})
        }
        "server/discover" => json!({"supportedVersions": supported, "capabilities": capabilities}),
        "ping" => json!({}),
        "tools/list" => json!({"tools": tools.list()}),
        "tools/call" => call(params, tools)?,
        _ => return Err(error(METHOD_NOT_FOUND, method)),
    };
    if version == Some(STATELESS) || method == "server/discover" {
        result["resultType"] = "complete".into();
        result["_meta"] = json!({"io.modelcontextprotocol/serverInfo": server});
        if matches!(method, "server/discover" | "tools/list") {
            (result["ttlMs"], result["cacheScope"]) = (0.into(), "private".into());
        }
    }
    Ok(result)
}

fn call(params: &Value, tools: &impl Tools) -> Result<Value, Value> {
    let arguments = match &params["arguments"] {
        Value::Object(arguments) => arguments.clone(),
        Value::Null => Map::new(),
        _ => return Err(error(INVALID_PARAMS, "expected the arguments to be an object")),
    };
    let name = params["name"].as_str().ok_or_else(|| error(INVALID_PARAMS, "expected a tool's name"))?;
    let outcome = tools.call(name, arguments, &params["_meta"]);
    let outcome = outcome.ok_or_else(|| error(INVALID_PARAMS, &format!("there is no tool called {name}")))?;
    let is_error = outcome.is_err();
    let text = outcome.unwrap_or_else(|error| error.to_string());
    Ok(json!({"content": [{"type": "text", "text": text}], "isError": is_error}))
}
