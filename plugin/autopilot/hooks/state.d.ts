// What the mod keeps with a conversation. The client wants it declared.

export type LineForLog = string;

declare module "claude-code" {
  interface PluginState {
    "carrycost-autopilot": { shown: LineForLog };
  }
}
