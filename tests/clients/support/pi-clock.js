// An extension that puts the timer of Pi's cache warming on the clock of virtual-time.mjs.

/** Pi warms a five-minute cache after 270 seconds, and sets no other timer of about that length. */
const isForWarming = (ms) => ms > 260_000 && ms <= 270_000;

const tell = (what) => fetch(`${process.env.VIRTUAL_CLOCK}/${what}`);

export default function (pi) {
  let alarm;
  let isInRequest = false;

  function handOver() {
    if (!alarm) return tell("done");
    const { due, ring } = alarm;
    tell(`alarm/${due - Date.now()}`).then(
      async (reply) => (await reply.text()) === "due" && ring(),
      () => {},
    );
    alarm = undefined;
  }

  const { setTimeout } = globalThis;
  globalThis.setTimeout = Object.assign((ring, ms, ...rest) => {
    if (!isForWarming(ms)) return setTimeout(ring, ms, ...rest);
    alarm = { ring, due: Date.now() + ms };
    // The clock forgets its alarm when a request reaches the mock.
    if (!isInRequest) handOver();
    return setTimeout(() => {}, ms);
  }, setTimeout);

  pi.on("turn_start", () => {
    isInRequest = true;
  });
  pi.on("message_end", async ({ message }) => {
    if (message.role !== "assistant") return;
    isInRequest = false;
    await handOver();
  });
  pi.on("cache_warming_decision", async ({ action }) => {
    if (action === "stop") await tell("done");
  });
  pi.on("tool_call", async () => {
    await tell("tool");
  });
}
