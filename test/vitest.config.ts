import { defineConfig } from "vitest/config";

// Each of these folders needs something that `npm test` may not assume, and has its own script.
const apart = ["browser", "corpus", "docker", "package", "interop"];

const project = (name, include, exclude = []) => ({
  test: { name, root: import.meta.dirname, include, exclude, testTimeout: 60_000, hookTimeout: 60_000 },
});

export default defineConfig({
  test: {
    maxWorkers: 3,
    projects: [
      project("main", ["**/*.test.ts"], ["**/node_modules/**", ...apart.map((folder) => `${folder}/**`)]),
      ...apart.map((folder) => project(folder, [`${folder}/**/*.test.ts`], ["**/node_modules/**"])),
    ],
  },
});
