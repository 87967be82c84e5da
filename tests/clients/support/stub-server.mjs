// An MCP server with instructions and two tools that do nothing. Its argument is its name.

import { createInterface } from "node:readline";

const name = process.argv[2];
const tool = (tool) => ({ name: tool, description: `Does ${tool}.`, inputSchema: { type: "object" } });

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name, version: "1" },
      instructions: `How to use ${name}. `.repeat(80).trim(),
    },
    "tools/list": { tools: ["find", "file"].map(tool) },
    "tools/call": { content: [{ type: "text", text: "Nothing." }] },
  }[method];
  const reply = result ? { result } : { error: { code: -32601, message: "No such method" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
}
