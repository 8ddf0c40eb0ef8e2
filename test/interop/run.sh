#!/usr/bin/env bash
# Holds the exports against Promptfoo, and the stand-in for GitHub against its published description. Linux on x64.
set -euo pipefail
cd "$(dirname "$0")"
apart=$PWD/node_modules/.apart

if [ ! -e "$apart/installed" ]; then
  mkdir -p "$apart"
  # Promptfoo needs a newer Node than toolquake does.
  micromamba create -qy -p "$apart/conda" --override-channels -c conda-forge nodejs=24
  PATH=$apart/conda/bin:$PATH npm install --prefix "$apart" --omit=optional --ignore-scripts --no-audit --no-fund \
    promptfoo@0.123.1 @libsql/linux-x64-gnu@0.5.29
  (cd "$apart" && tar xzf "$(npm pack -s @octokit/openapi@23.0.2)" package/generated/api.github.com.json && touch installed)
fi

# Even with its telemetry off Promptfoo reports that it is off, so the tests get a network that has only loopback.
cd ../..
unshare --map-root-user --net sh -c 'ip link set lo up && npx vitest run -c test/vitest.config.ts --project interop'
