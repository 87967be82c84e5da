// Stands between the browser and `carrycost view` on loopback, so that a test can cut the connection.

import { once } from "node:events";
import { createServer, request } from "node:http";

export async function proxy(t, address) {
  let target = new URL(address);
  let isBlocked = () => false;
  const open = new Map();

  const server = createServer((incoming, outgoing) => {
    if (isBlocked(incoming.url)) return outgoing.destroy();
    // The server answers only to its own name.
    const headers = { ...incoming.headers, host: target.host };
    if (headers.origin) headers.origin = target.origin;
    const { url: path, method } = incoming;
    const upstream = request(
      { host: target.hostname, port: target.port, path, method, headers },
      (answer) => {
        outgoing.writeHead(answer.statusCode, answer.headers).flushHeaders();
        answer.pipe(outgoing);
      },
    );
    upstream.on("error", () => outgoing.destroy());
    incoming.pipe(upstream);
    open.set(outgoing, path);
    outgoing.on("close", () => {
      open.delete(outgoing);
      upstream.destroy();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());

  return {
    address: `http://127.0.0.1:${server.address().port}/${target.search}`,
    /** Drops the requests under `prefix`, both open and new. */
    cut(prefix) {
      isBlocked = (path) => path.startsWith(prefix);
      for (const [outgoing, path] of open) if (isBlocked(path)) outgoing.destroy();
    },
    /** Puts another server behind the same address. */
    moveTo(other) {
      target = new URL(other);
      server.closeAllConnections();
    },
    mend() {
      isBlocked = () => false;
    },
  };
}
