//! `carrycost mcp`: tools for the agent, on standard input and output.

mod caller;
mod handoff_tools;
pub mod ledger_tools;
pub mod progress_tools;
mod protocol;
pub mod usage_tool;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use caller::Caller;
pub use caller::TRANSCRIPT_ARGUMENT;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::output::json;
use crate::{Error, Result};

/// One tool. Its description and schema cost the model context, so both stay short.
pub struct Tool {
    name: &'static str,
    description: &'static str,
    /// The JSON Schema of each argument, by name.
    arguments: Value,
    required: &'static [&'static str],
    /// Returns the text that the model sees.
    call: fn(&Caller, Value) -> Result<String>,
}

fn arguments<T: DeserializeOwned>(given: Value) -> Result<T> {
    serde_json::from_value(given).map_err(|error| Error::Refused(format!("bad arguments: {error}")))
}

fn answer(result: &impl Serialize) -> Result<String> {
    Ok(json::text(result))
}

struct Server {
    tools: Vec<Tool>,
    settings_file: Option<PathBuf>,
}

impl protocol::Tools for Server {
    fn list(&self) -> Vec<Value> {
        let listed = self.tools.iter().map(|tool| {
            let schema = json!({"type": "object", "properties": tool.arguments, "required": tool.required});
            let mut listed =
                json!({"name": tool.name, "description": tool.description, "inputSchema": schema});
            if [usage_tool::NAME, handoff_tools::SEARCH].contains(&tool.name) {
                listed["annotations"] = json!({"readOnlyHint": true});
            }
            listed
        });
        listed.collect()
    }

    fn call(&self, name: &str, mut given: Map<String, Value>, meta: &Value) -> Option<Result<String>> {
        let tool = self.tools.iter().find(|tool| tool.name == name)?;
        let named = given.remove(caller::SESSION_ARGUMENT);
        let thread = meta.get("threadId").or(named.as_ref());
        let caller = Caller::new(given.remove(TRANSCRIPT_ARGUMENT), thread, self.settings_file.clone());
        let call = AssertUnwindSafe(|| (tool.call)(&caller?, Value::Object(given)));
        Some(
            catch_unwind(call)
                .unwrap_or_else(|_| Err(Error::Refused(format!("{name} met an internal error")))),
        )
    }
}

/// The handoff tools, then `extras`.
pub fn tools_with(extras: Vec<Tool>) -> Vec<Tool> {
    handoff_tools::all().into_iter().chain(extras).collect()
}

/// Serves until the client closes standard input.
pub fn run(tools: Vec<Tool>, settings_file: Option<PathBuf>) -> Result<()> {
    protocol::serve(&Server { tools, settings_file })
        .map_err(|error| Error::cannot("go on with the MCP connection", error))
}
