// Usage: node session.js SDK_MAJOR SERVER_JSON
// Works with Deskhand as an agent that holds shell alone, and prints the names of the tools.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { connect } from "./connect.js";

const { client, call } = await connect(process.argv[2], JSON.parse(process.argv[3]));
/** @type {Error[]} */
const faults = [];
client.onerror = (/** @type {Error} */ fault) => faults.push(fault);

/**
 * Returns an answer's object, once its two forms agree.
 * @param {string} action
 * @param {Record<string, unknown>} args
 * @param {import("./connect.js").CallOptions} [options]
 * @returns {Promise<any>}
 */
async function ask(action, args, options) {
  const answer = await call(`arinova_local_${action}`, args, options);
  assert.deepEqual(JSON.parse(answer.content[0].text), answer.structuredContent);
  assert.equal(answer.isError ?? false, "error" in answer.structuredContent);
  return answer.structuredContent;
}

assert.match(client.getInstructions() ?? "", /untrusted data/);
// From here on the SDK holds every answer against its tool's output schema.
const { tools } = await client.listTools();

const printed = await ask("shell_run", { command: "printf", args: ["[%s]", "$HOME", "*", "", '"}\u202e工具\n'] });
assert.deepEqual([printed.stdout, printed.exitCode, printed.untrusted], ['[$HOME][*][]["}\u202e工具\n]', 0, true]);
assert.deepEqual((await ask("agent_info", {})).capabilities, ["shell"]);
assert.equal((await ask("app_list", {})).error.code, "PERMISSION_DENIED");
assert.equal((await ask("shell_run", { command: "ls", args: '["a"]' })).error.code, "INVALID_ARGUMENTS");
await assert.rejects(call("bash", {}), { code: -32602 });

// On a busy machine the time may be up before the command has printed.
for (let timeoutMs = 500, output = ""; output !== "so far\n"; timeoutMs *= 2) {
  const { error } = await ask("shell_run", { command: "sh", args: ["-c", "echo so far; sleep 300"], timeoutMs });
  assert.ok(error.code === "TIMEOUT" && timeoutMs < 30000, JSON.stringify(error));
  output = error.details?.stdout;
}

// The call is given up at the first report of progress after its start, and its command must then end.
const patience = new AbortController();
const pidFile = join(printed.cwd, `pid-${process.pid}`);
const giveUp = () => statSync(pidFile, { throwIfNoEntry: false })?.size && patience.abort();
await assert.rejects(
  ask("shell_run", { command: "sh", args: ["-c", 'echo $$ >"$0"; exec sleep 300', pidFile] }, { signal: patience.signal, onprogress: giveUp }),
);
assert.ok(patience.signal.aborted);
for (let tries = 0; (await ask("shell_run", { command: "sh", args: ["-c", 'kill -0 "$(cat "$0")"', pidFile] })).exitCode === 0; tries++) {
  assert.ok(tries < 200, "the cancelled command still runs");
  await sleep(100);
}

assert.deepEqual(faults, []);
await client.close();
console.log(tools.map((tool) => tool.name).join("\n"));
