//! `carrycost mcp`: tools for the agent, on standard input and output.

mod caller;
mod handoff_tools;
mod input;
pub mod ledger_tools;
pub mod progress_tools;
pub mod usage_tool;

use std::sync::Arc;

use caller::Caller;
pub use caller::TRANSCRIPT_ARGUMENT;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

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
    serde_json::to_string(result).map_err(|error| Error::Refused(error.to_string()))
}

struct Server {
    tools: Vec<Tool>,
    settings_file: Option<std::path::PathBuf>,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("carrycost", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> std::result::Result<ListToolsResult, ErrorData> {
        let listed = self.tools.iter().map(|tool| {
            let schema = json!({"type": "object", "properties": tool.arguments, "required": tool.required});
            let mut listed =
                rmcp::model::Tool::new(tool.name, tool.description, Arc::new(rmcp::model::object(schema)));
            listed.annotations = [usage_tool::NAME, handoff_tools::SEARCH]
                .contains(&tool.name)
                .then(|| ToolAnnotations::new().read_only(true));
            listed
        });
        Ok(ListToolsResult::with_all_items(listed.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> std::result::Result<CallToolResponse, ErrorData> {
        let unknown = || ErrorData::invalid_params(format!("there is no tool called {}", request.name), None);
        let tool = self.tools.iter().find(|tool| tool.name == request.name).ok_or_else(unknown)?;
        let mut given = request.arguments.unwrap_or_default();
        let caller = Caller::new(
            given.remove(TRANSCRIPT_ARGUMENT),
            context.meta.get("threadId"),
            self.settings_file.clone(),
        );
        let result = match caller.and_then(|caller| (tool.call)(&caller, Value::Object(given))) {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
        };
        Ok(result.into())
    }
}

/// Serves until the client closes standard input.
pub fn run(extras: Vec<Tool>, settings_file: Option<std::path::PathBuf>) -> Result<()> {
    let tools = handoff_tools::all().into_iter().chain(extras).collect();
    let server = Server { tools, settings_file };
    let serve = || -> std::result::Result<(), Box<dyn std::error::Error>> {
        tokio::runtime::Builder::new_current_thread().enable_time().build()?.block_on(async {
            server.serve((input::mended_stdin(), tokio::io::stdout())).await?.waiting().await?;
            Ok(())
        })
    };
    serve().map_err(|error| Error::Refused(format!("the MCP connection ended: {error}")))
}
