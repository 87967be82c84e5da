// The few parts of Claude Code's API for mods that this one uses.

declare module "claude-code" {
  export type ModelUsage = { cache_read_input_tokens: number; cache_creation_input_tokens: number };
  export type Timer = { cancel(): void };
  export type ToolDescribeResult = { description: string; isDeferred?: boolean };
  export type PromptAttachmentResult = { text: string | null };

  export type SessionMessage = {
    role: "user" | "assistant";
    text: string;
    toolUses: unknown[];
    toolResults?: unknown[];
    handle?: string;
  };

  export type SessionCompactInput = InThread & {
    trigger: "manual" | "auto" | "plugin" | "precompute";
    instructions?: string;
    messages: readonly SessionMessage[];
  };

  export type SessionCompactResult =
    { messages: readonly SessionMessage[]; skip?: undefined } | { skip: string };

  export type EngineInterface = {
    agent: { list(): Promise<{ status: string }[]> };
    fs: { exists(path: string): Promise<boolean> };
    clock: {
      now(): Promise<number>;
      sleep(ms: number): Promise<void>;
      after(ms: number, run: () => void): Timer;
    };
    env: {
      get(name: string): Promise<string | undefined>;
      set(name: string, value: string | undefined): Promise<unknown>;
    };
    model: {
      complete(request: {
        from: object;
        prompt: string;
        maxTokens: number;
      }): Promise<
        { isAnswered: true; usage: ModelUsage } | { isAnswered: false; reason: string; usage: ModelUsage }
      >;
    };
    process: {
      run(
        argv: string[],
        init: { stdin: string; timeoutMs: number },
      ): Promise<{ exitCode: number; stdout: string }>;
    };
    session: {
      surface(): Promise<string | null>;
      id(): Promise<string>;
      cwd(): Promise<string>;
      model(): Promise<string>;
      info(): Promise<{ transcriptPath: string }>;
      usage(): Promise<{
        context: { tokens?: number; window: number };
        rateLimits: { percentUsed: number }[];
      }>;
      messages(): Promise<SessionMessage[]>;
      messages(form: { as: "api" }): Promise<{ role: string; content: { type: string }[] }[]>;
    };
    state: {
      get(name: StateName): Promise<{ value: unknown }>;
      set(name: StateName, value: unknown, options: { lasts: "transcript" }): Promise<unknown>;
    };
    ui: {
      log(line: string): void;
      invalidate(event: "ui.render"): void;
      resolve(e: RenderInput): { Box(props: object): RenderElement };
    };
    tool: { list(): Promise<{ name: string }[]> };
  };

  export type RenderInput<_Component = "UserMessage"> = { requestId: string; props: { text: string } };
  export type RenderElement = object;

  type StateName = { plugin: string; key: string };

  /** The main thread has no id. */
  type InThread = { agentId?: string };

  type Hook<Input, Result = unknown> = (
    $: EngineInterface,
    e: Input,
    next: (e: Input) => Promise<Result>,
  ) => Promise<Result>;

  type Hooks = {
    "classic.PostToolBatch": Hook<{ agent_id?: string }>;
    "classic.UserPromptSubmit": Hook<{ agent_id?: string }>;
    "prompt.submit": Hook<{ turnId?: string; origin: { kind: string } }, { drop?: string }>;
    "prompt.attachment": Hook<InThread, PromptAttachmentResult>;
    "session.compact": Hook<SessionCompactInput, SessionCompactResult>;
    "session.end": Hook<object>;
    "tool.describe": Hook<{ tool: string }, ToolDescribeResult>;
    "turn.complete": Hook<InThread>;
    "turn.start": Hook<InThread>;
    "turn.step": ($: EngineInterface, e: InThread, next: (e: InThread) => Reply) => Reply;
    "ui.render": Hook<RenderInput, RenderElement>;
  };

  type Reply = AsyncGenerator<unknown, { usage: ModelUsage | null }>;

  export type On = {
    <Event extends keyof Hooks>(event: Event, hook: Hooks[Event]): void;
    <Event extends keyof Hooks>(event: Event, only: Record<string, string>, hook: Hooks[Event]): void;
  };
}
