"""Serves tau-bench's airline tools, unchanged, as handlers. Run by itself, it prints their definitions."""

import importlib
import json
import os
import sys
import types

# These packages' own __init__ files import model clients, which the tools do not need.
for package in ("tau_bench", "tau_bench.envs", "tau_bench.envs.airline"):
    sys.modules[package] = types.ModuleType(package)
    sys.modules[package].__path__ = [os.path.join(os.environ["TAU_BENCH"], *package.split("."))]
TOOLS = importlib.import_module("tau_bench.envs.airline.tools").ALL_TOOLS


def handler_of(tool):
    def handler(input, call):
        try:
            said = tool.invoke(data=call.state, **input)
        except Exception as error:
            said = f"Error: {error}"
        return call.fail(400, said) if str(said).startswith("Error") else said

    return handler


globals().update({tool.get_info()["function"]["name"]: handler_of(tool) for tool in TOOLS})

if __name__ == "__main__":
    print(json.dumps([tool.get_info()["function"] for tool in TOOLS]))
