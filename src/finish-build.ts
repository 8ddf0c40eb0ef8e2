// The last step of `npm run build`: what the package holds besides compiled code.
import { copyFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { writeFile } from "./cli/output.js";
import { editorSchemas } from "./config/editor-schemas.js";
import { bundled } from "./config/files.js";

for (const [kind, schema] of Object.entries(editorSchemas()))
  writeFile(bundled(`dist/schemas/${kind}.json`), JSON.stringify(schema));

buildSync({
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

// npm never packs the lock file at the root, and an image built from the package should get the tested versions.
copyFileSync(bundled("package-lock.json"), bundled("dist/package-lock.json"));
