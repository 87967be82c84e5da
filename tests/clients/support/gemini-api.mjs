// Google's Gemini API, as far as Gemini CLI needs it.

/** This many of a reply's output tokens are reported as thoughts, which the API counts apart. */
const THOUGHTS = 30;

export const SNAPSHOT = "<state_snapshot>The cart's total is summed in cents.</state_snapshot>";

function reply({ model, step, usage }) {
  const part = step.tool ? { functionCall: { name: step.tool, args: step.input } } : { text: step.text };
  const prompt = usage.read + usage.write;
  return {
    candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
    modelVersion: model,
    usageMetadata: {
      promptTokenCount: prompt,
      cachedContentTokenCount: usage.read,
      candidatesTokenCount: usage.output - THOUGHTS,
      thoughtsTokenCount: THOUGHTS,
      totalTokenCount: prompt + usage.output,
    },
  };
}

export const geminiApi = {
  path: /^\/v1beta\/models\/[^:]+:(streamG|g)enerateContent$/,

  isMain: (body) => body.tools?.some((tool) => tool.functionDeclarations?.length > 0) ?? false,

  turns: (body) =>
    body.contents.map(({ role, parts }) => ({
      reply: role === "model",
      prompt: role === "user" ? parts.map((part) => part.text ?? "").join("\n") : undefined,
    })),

  toolResults: (body) =>
    body.contents
      .flatMap(({ parts }) => parts)
      .filter((part) => part.functionResponse)
      .map(({ functionResponse: { response } }) => response.output ?? response.error),

  /** A side call, such as for a summary, is not streamed. */
  whole: (call) => reply({ ...call, step: { text: SNAPSHOT } }),

  *events(call) {
    yield reply(call);
  },
};
