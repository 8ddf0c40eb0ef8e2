// The last step of `npm run build`: what the package holds besides compiled code.
import { copyFileSync, readFileSync, rmSync } from "node:fs";
import standalone from "ajv/dist/standalone/index.js";
import { build, type Plugin } from "esbuild";
import { writeFile } from "./app/write-file.js";
import { editorSchemas } from "./config/editor-schemas.js";
import { bundled } from "./config/files.js";
import { compileMetaSchema } from "./core/contract/meta-schema.js";

for (const [kind, schema] of Object.entries(editorSchemas()))
  writeFile(bundled(`dist/schemas/${kind}.json`), JSON.stringify(schema));

await build({
  entryPoints: [bundled("src/dashboard/main.tsx")],
  outfile: bundled("dist/dashboard/app.js"),
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  banner: {
    js: "/*! Holds parts of preact (MIT) and diff (BSD-3-Clause), which are installed beside it with their licences. */",
  },
});

// Compiling JSON Schema's meta-schema takes a fifth of a start, so the command gets ajv's code for it ready made.
const compiledAhead: Plugin = {
  name: "meta-schema",
  setup({ onLoad }) {
    const branches = (["draft-07", "2020-12"] as const).map((dialect) => {
      const { ajv, validate } = compileMetaSchema(dialect);
      return `"${dialect}"(module) { ${standalone.default(ajv, validate)}; return module.exports; }`;
    });
    const contents = `const made = { ${branches.join(",")} };
      export const compileMetaSchema = (dialect) => ({ validate: made[dialect]({}) });`;
    onLoad({ filter: /contract.meta-schema\.ts$/ }, () => ({ contents }));
  },
};

// Node spends most of a start on finding and reading modules, so the command is one bundle. Libraries that are native,
// or loaded only on first use, stay outside it.
const ON_FIRST_USE =
  /^(@photostructure|@huggingface|@modelcontextprotocol|htmlparser2|protobufjs|preact|diff|pino|undici|pg$)/;
const { dependencies, peerDependencies } = JSON.parse(readFileSync(bundled("package.json"), "utf8"));
rmSync(bundled("dist/chunks"), { recursive: true, force: true });
await build({
  entryPoints: ["cli/main", "app/query-thread", "app/engine-thread"].map((name) => ({
    in: bundled(`src/${name}.ts`),
    out: name,
  })),
  outdir: bundled("dist"),
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  inject: [bundled("src/cli/shared-chunk.ts")],
  plugins: [compiledAhead],
  format: "esm",
  platform: "node",
  target: "node20",
  external: [...Object.keys(dependencies).filter((name) => ON_FIRST_USE.test(name)), ...Object.keys(peerDependencies)],
  banner: {
    js: `/*! Holds parts of this package's dependencies, which are installed beside it with their licences. */
import { createRequire as requireFrom } from "node:module";
const require = requireFrom(import.meta.url);`,
  },
});

copyFileSync(bundled("src/answerers/handler/worker.py"), bundled("dist/answerers/handler/worker.py"));

// npm never packs the lock file at the root, and an image built from the package should get the tested versions.
copyFileSync(bundled("package-lock.json"), bundled("dist/package-lock.json"));
