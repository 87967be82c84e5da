// OpenAI's Responses API, as far as Codex needs it. Most tools are called from JavaScript, which `exec` runs.
// A step with a `namespace` calls its tool directly, as those for child agents require.

const textOf = (content) =>
  typeof content === "string" ? content : content.map((part) => part.text ?? "").join("\n");

function itemOf(id, { text, tool, input, namespace }) {
  if (!tool)
    return { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text }] };
  const ids = { id: `ctc_${id}`, call_id: `call_${id}` };
  if (namespace)
    return { type: "function_call", ...ids, namespace, name: tool, arguments: JSON.stringify(input) };
  const script = `text(await tools.${tool}(${JSON.stringify(input)}))`;
  return { type: "custom_tool_call", ...ids, name: "exec", input: script };
}

export const responsesApi = {
  path: "/v1/responses",

  // Side calls ask for structured output.
  isMain: (body) => !body.text?.format,

  turns: (body) =>
    body.input.map(({ type, role, content }) => ({
      reply: role === "assistant" || type === "custom_tool_call" || type === "function_call",
      // A child gets its task as an `agent_message`.
      prompt:
        role === "user" ? textOf(content) : type === "agent_message" ? JSON.stringify(content) : undefined,
    })),

  toolResults: (body) =>
    body.input.filter(({ type }) => type === "custom_tool_call_output").map(({ output }) => textOf(output)),

  *events({ id, step, usage }) {
    const counts = {
      input_tokens: usage.read + usage.write,
      input_tokens_details: { cached_tokens: usage.read, cache_write_tokens: usage.write },
      output_tokens: usage.output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: usage.read + usage.write + usage.output,
    };
    yield { type: "response.created", response: { id: `resp_${id}` } };
    yield { type: "response.output_item.done", item: itemOf(id, step) };
    if (!step.hang) yield { type: "response.completed", response: { id: `resp_${id}`, usage: counts } };
  },
};
