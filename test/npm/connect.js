// Connects the official TypeScript SDK to a server, in either of its major versions.

import * as v2 from "@modelcontextprotocol/client";
import * as v2Stdio from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

/**
 * @typedef {{url: string, headers: Record<string, string>} | {command: string, args: string[], env?: Record<string, string>}} Server
 * An entry as a client's configuration has it.
 *
 * @typedef {{signal?: AbortSignal, onprogress?: (report: {progress: number}) => void}} CallOptions
 *
 * @typedef {object} Session
 * @property {Client | v2.Client} client
 * @property {(name: string, args: Record<string, unknown>, options?: CallOptions) => Promise<any>} call
 */

const identity = { name: "deskhand-test", version: "1" };

/**
 * Version 1 begins with `initialize`. Version 2 is held to protocol 2026-07-28, which has none.
 * @param {string} major
 * @param {Server} server
 * @returns {Promise<Session>}
 */
export async function connect(major, server) {
  if (major === "1") {
    const client = new Client(identity);
    await client.connect(
      "url" in server
        ? new StreamableHTTPClientTransport(new URL(server.url), { requestInit: { headers: server.headers } })
        : new StdioClientTransport(server),
    );
    return { client, call: (name, args, options) => client.callTool({ name, arguments: args }, undefined, options) };
  }
  const client = new v2.Client(identity, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  await client.connect(
    "url" in server
      ? new v2.StreamableHTTPClientTransport(new URL(server.url), { requestInit: { headers: server.headers } })
      : new v2Stdio.StdioClientTransport(server),
  );
  return { client, call: (name, args, options) => client.callTool({ name, arguments: args }, options) };
}
