// Writes the TypeScript types of the documents that GraphQL sends as JSON scalars.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { compile } from "json-schema-to-typescript";

const source = new URL("../../schema/model-diff.schema.json", import.meta.url);
const folder = new URL("../src/api/generated/", import.meta.url);
const { $defs } = JSON.parse(await readFile(source, "utf8"));

for (const record of Object.values($defs)) {
  if (!record.properties) continue;
  // The schema lets a reader omit fields that have defaults, but the server writes them all.
  record.required = Object.keys(record.properties);
  // A keyword beside a reference would make the compiler emit a numbered copy of the type.
  for (const [name, field] of Object.entries(record.properties)) {
    if (field.$ref) record.properties[name] = { $ref: field.$ref };
  }
}

const types = await compile({ ...$defs.ModelDiff, $defs }, "ModelDiff", {
  additionalProperties: false,
  bannerComment: "// Generated from schema/ by `npm run generate`.",
});
await mkdir(folder, { recursive: true });
await writeFile(new URL("records.d.ts", folder), types);
