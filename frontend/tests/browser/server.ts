/** One `layerdiff serve` process on a free port. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

const LAYERDIFF = fileURLToPath(new URL("../../../.venv/bin/layerdiff", import.meta.url));

export interface Start {
  /** Repositories and flags, such as `--team`. */
  words?: string[];
  variables?: Record<string, string>;
  /** An earlier server's folder, to start it again. */
  data?: string;
}

export type Server = Awaited<ReturnType<typeof startServer>>;

export async function startServer({ words = [], variables, data }: Start & { data: string }) {
  const server = spawn(LAYERDIFF, ["serve", ...words, "--port", "0", "--data", data], {
    env: { ...process.env, ...variables },
  });
  const closed = once(server, "exit");
  const streams = [server.stdout, server.stderr];
  let output = "";
  for (const stream of streams) stream.on("data", (chunk) => (output += chunk));

  /** Waits until the server has printed a match, and gives its first group. */
  const printed = (pattern: RegExp) =>
    new Promise<string>((resolve, reject) => {
      function look() {
        const match = pattern.exec(output);
        if (match) resolve(match[1] ?? match[0]);
      }
      look();
      for (const stream of streams) stream.on("data", look);
      closed.then(() => reject(new Error(`The server stopped:\n${output}`)), reject);
    });

  async function stop() {
    server.kill();
    await closed;
  }

  const url = await printed(/(http:\/\/127\.0\.0\.1:\d+)\s/);
  return { url, data, output: () => output, printed, stop };
}
