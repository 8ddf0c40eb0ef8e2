"""python drive.py STACK PATIENCE_S URL...: the twin of drive.js."""

import asyncio
import json
import os
import sys

from stacks.python_mcp import call_tool

HEAD_START_S = 1


async def attempt(url):
    try:
        result = await call_tool(url, "list_notes", {})
        return {"flagged": result.isError, "text": "".join(block.text for block in result.content)}
    except Exception as error:
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        return {"threw": True, "text": f"{type(error).__name__}: {error}"}


async def cell(url, patience_s):
    task = asyncio.create_task(attempt(url))
    done, _ = await asyncio.wait([task], timeout=patience_s)
    return task.result() if done else {"stalled": True}


async def main(_stack, patience_s, warm_up, *urls):
    await attempt(warm_up)
    cells = []
    for url in urls:
        cells.append(asyncio.create_task(cell(url, float(patience_s))))
        await asyncio.wait(cells[-1:], timeout=HEAD_START_S)
    print(json.dumps(await asyncio.gather(*cells)), flush=True)
    os._exit(0)  # Stalled clients would never let the loop end.


asyncio.run(main(*sys.argv[1:]))
