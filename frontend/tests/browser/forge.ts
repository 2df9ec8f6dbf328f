/** The loopback forge of the Python tests, and a portal that may contact it. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { test as base } from "./portal";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

export const TOKEN = "forge-token-that-may-write";

export interface OpenedPull {
  number: number;
  url: string;
  base: string;
  head: string;
}

export async function startForge(kind: "github" | "gitlab") {
  const forge = spawn(".venv/bin/python", ["-m", "tests.support.forge", kind], {
    cwd: ROOT,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(forge, "exit");
  const [origin] = (await once(createInterface(forge.stdout), "line")) as [string];
  return {
    origin,
    /** Calls a method of `Forge`, in tests/support/forge/forge.py. */
    call: <Result = string>(method: string, given: object) =>
      post<Result>(`${origin}/control/${method}`, given),
    async stop() {
      forge.kill();
      await closed;
    },
  };
}

async function post<Result>(url: string, body: object): Promise<Result> {
  const headers = { "content-type": "application/json" };
  const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${url}: ${await response.text()}`);
  return response.json();
}

/** A model whose layers are given as Python, and run in that order. */
export function net(layers: Record<string, string>): Record<string, string> {
  const lines = [
    "from torch import nn",
    "class Net(nn.Module):",
    "    def __init__(self):",
    "        super().__init__()",
    ...Object.entries(layers).map(([name, layer]) => `        self.${name} = nn.${layer}`),
    "    def forward(self, x):",
    ...Object.keys(layers).map((name) => `        x = self.${name}(x)`),
    "        return x",
  ];
  return { "model.py": `${lines.join("\n")}\n` };
}

export const STEM = { stem: "Linear(4, 8)" };

/** Makes the repository `team/NAME`, with a model, and adds it as a project. Gives its path. */
type Host = (name: string, token?: string) => Promise<string>;

export const test = base.extend<
  { isForgeMended: undefined },
  { forge: Awaited<ReturnType<typeof startForge>>; host: Host }
>({
  forge: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
    async ({}, use) => {
      const forge = await startForge("github");
      await use(forge);
      await forge.stop();
    },
    { scope: "worker" },
  ],
  host: [
    async ({ portal: { url }, forge }, use) => {
      async function mutate(selection: string) {
        const query = `mutation { ${selection} }`;
        const { errors } = await post<{ errors?: unknown }>(`${url}/graphql`, { query });
        if (errors) throw new Error(JSON.stringify(errors));
      }
      await mutate(`allowForgeHost(url: "${forge.origin}", kind: GITHUB) { origin }`);
      await use(async (name, token) => {
        const path = `team/${name}`;
        const address = await forge.call("create", { path, files: net(STEM) });
        await mutate(`addProject(url: "${address}", token: "${token ?? ""}") { name }`);
        return path;
      });
    },
    { scope: "worker" },
  ],
  isForgeMended: [
    async ({ forge }, use) => {
      await use(undefined);
      await forge.call("set_offline", { offline: false });
      await forge.call("set_rate_limit", { seconds: null });
    },
    { auto: true },
  ],
});
