import { defineConfig } from "vitest/config";

// Each of these folders needs something that `npm test` may not assume, and has its own script.
const apart = ["browser", "corpus", "docker", "package", "interop", "models", "frameworks", "public"];

// The parts of `npm test` that `npm run test:postgres` runs again, with PostgreSQL as their store.
const ON_BOTH_STORES = [
  "sandbox",
  "runner",
  "dashboard",
  "cli",
  "compare",
  "search",
  "logs",
  "exports",
  "wrap",
  "model-api",
  "handlers",
  "mcp",
  "judge",
  "services",
];

const project = (name, options) => ({
  test: {
    name,
    root: import.meta.dirname,
    // Only against a hang: the longest tests take 25 s alone, and three times that on a busy machine.
    testTimeout: 180_000,
    hookTimeout: 60_000,
    env: { NO_COLOR: "1" },
    // The build is loaded by Node itself, as a user's is.
    server: { deps: { external: [/\/dist\//] } },
    ...options,
  },
});

export default defineConfig({
  test: {
    maxWorkers: 3,
    projects: [
      project("main", {
        include: ["**/*.test.ts"],
        exclude: ["**/node_modules/**", "postgres/**", ...apart.map((folder) => `${folder}/**`)],
        isolate: false,
        setupFiles: ["support/setup.ts"],
      }),
      project("postgres", {
        include: ["postgres", ...ON_BOTH_STORES].map((name) => `${name}{/**/*,}.test.ts`),
        exclude: ["**/node_modules/**"],
        isolate: false,
        setupFiles: ["support/setup.ts"],
        globalSetup: ["support/postgres.js"],
      }),
      ...apart.map((folder) =>
        project(folder, { include: [`${folder}/**/*.test.ts`], exclude: ["**/node_modules/**"] }),
      ),
    ],
  },
});
