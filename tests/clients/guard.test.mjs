import assert from "node:assert/strict";
import { test } from "node:test";
import { requireLoopbackOnly } from "./support/sandbox.mjs";

test("no client starts where there is a network beside loopback", () => {
  assert.throws(() => requireLoopbackOnly({ lo: [], eth0: [] }), /scripts\/test-clients/);
  assert.doesNotThrow(() => requireLoopbackOnly({ lo: [] }));
});
