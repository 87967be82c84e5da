// The client's side of ../../virtual-time.mjs.

async function tell($, what) {
  return (await $.http.fetch(`${await $.env.get("VIRTUAL_CLOCK")}/${what}`)).text;
}

const isAutopilots = (next) => next.origin.plugin.startsWith("carrycost-autopilot");

export function register(on) {
  on("clock.after", async ($, e, next) => {
    if (!isAutopilots(next)) return next(e);
    const isDue = (await tell($, `alarm/${Math.round(e.ms)}`)) === "due";
    return next(isDue ? { ...e, ms: 0 } : e);
  });

  on("process.run", async ($, e, next) => {
    const result = await next(e);
    const isIdle = isAutopilots(next) && e.init.stdin.includes('"moment":"idle"');
    if (isIdle && !/ping|idle_seconds/.test(result.value.stdout)) await tell($, "done");
    return result;
  });

  on("tool.call", async ($, e, next) => {
    await tell($, "tool");
    return next(e);
  });
}
