// Writes the TypeScript types of the documents that GraphQL sends as JSON scalars.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { compile } from "json-schema-to-typescript";

const DOCUMENTS = { ModelDiff: "model-diff", CaptureComparison: "capture-comparison" };
const folder = new URL("../src/api/generated/", import.meta.url);
const $defs = {};
for (const name of Object.values(DOCUMENTS)) {
  const source = new URL(`../../schema/${name}.schema.json`, import.meta.url);
  Object.assign($defs, JSON.parse(await readFile(source, "utf8")).$defs);
}

for (const record of Object.values($defs)) {
  if (!record.properties) continue;
  // The schema lets a reader omit fields that have defaults, but the server writes them all.
  record.required = Object.keys(record.properties);
  // A keyword beside a reference would make the compiler emit a numbered copy of the type.
  for (const [name, field] of Object.entries(record.properties)) {
    if (field.$ref) record.properties[name] = { $ref: field.$ref };
  }
}

const anyOf = Object.keys(DOCUMENTS).map((name) => ({ $ref: `#/$defs/${name}` }));
const types = await compile({ anyOf, $defs }, "JsonDocument", {
  additionalProperties: false,
  bannerComment: "// Generated from schema/ by `npm run generate`.",
});
await mkdir(folder, { recursive: true });
await writeFile(new URL("records.d.ts", folder), types);
