"""The process that runs Python handlers, one call at a time. messages.ts describes what it reads and writes.

A handler gets plain dicts and lists, so that any existing code runs on them. They are a working copy, which is
compared with the trace's state after the call. That state is never edited: a change copies what holds it.
"""

from __future__ import annotations

import asyncio
import functools
import gc
import importlib.util
import inspect
import json
import os
import sys
import traceback
from dataclasses import dataclass
from typing import Any, Callable, Iterator, NoReturn

ABSENT: Any = object()


class Failure(BaseException):
    """Not an Exception, so that a handler's own `except Exception` lets it through."""


@dataclass
class Call:
    state: dict[str, Any]
    id: str
    now: str

    def fail(self, status: int, message: str | None = None) -> NoReturn:
        raise Failure({"status": status, "message": message})


def change_at(path: list[Any], before: Any, after: Any) -> dict[str, Any]:
    collection, *rest = path
    op = "insert" if before is ABSENT else "delete" if after is ABSENT else "update"
    place = {"index": rest[0]} if len(rest) == 1 and isinstance(rest[0], int) else {"path": rest} if rest else {}
    values = {name: value for name, value in (("before", before), ("after", after)) if value is not ABSENT}
    return {"op": op, "collection": collection, **place, **values}


def changes_between(before: Any, after: Any, path: list[Any]) -> Iterator[dict[str, Any]]:
    """As core/engine/diff.ts. Python's own comparison, which is quick, passes over what is equal."""
    if isinstance(before, dict) and isinstance(after, dict):
        for key, now in after.items():
            was = before.get(key, ABSENT)
            if not path or was != now or type(was) is not type(now):
                name = key if isinstance(key, str) else json.dumps(key)
                yield from changes_between(before.get(name, ABSENT), now, [*path, name])
        for key in before if before.keys() - after.keys() else ():
            if key not in after:
                yield change_at([*path, key], before[key], ABSENT)
    elif isinstance(before, list) and isinstance(after, list):
        was_end, end = len(before), len(after)
        while was_end != end and was_end * end > 0 and before[was_end - 1] == after[end - 1]:
            was_end, end = was_end - 1, end - 1
        for at in range(end):
            was = before[at] if at < was_end else ABSENT
            if was != after[at]:
                yield from changes_between(was, after[at], [*path, at])
        for at in reversed(range(end, was_end)):
            yield change_at([*path, at], before[at], ABSENT)
    elif before != after or isinstance(before, bool) != isinstance(after, bool):
        yield change_at(path, before, after)


def applied(state: dict[str, Any], changes: list[dict[str, Any]]) -> dict[str, Any]:
    """A new state, which shares with the old one all that the changes leave alone."""
    state = dict(state)
    copies: dict[int, Any] = {}
    for change in changes:
        *steps, last = [change["collection"], *([change["index"]] if "index" in change else change.get("path", []))]
        holder: Any = state
        for step in steps:
            if id(holder[step]) not in copies:
                holder[step] = holder[step].copy()
                copies[id(holder[step])] = holder[step]
            holder = holder[step]
        if change["op"] == "delete":
            del holder[last]
        elif change["op"] == "insert" and isinstance(holder, list):
            holder.insert(last, change.get("after"))
        else:
            holder[last] = change.get("after")
    return state


def working_copy(wanted: Any, work: Any, held: Any) -> Any:
    """A copy of `wanted`. `work` is one of `held`, and its parts are used again where those two share theirs."""
    if wanted is held:
        return work
    if type(wanted) is type(work) is type(held) is dict:
        return {
            key: work[key] if part is held.get(key, ABSENT) else working_copy(part, work.get(key), held.get(key))
            for key, part in wanted.items()
        }
    if type(wanted) is type(work) is type(held) is list and len(work) == len(held):
        parts = {id(part): copy for part, copy in zip(held, work) if isinstance(part, (dict, list))}
        return [parts.pop(id(part)) if id(part) in parts else deep_copy(part) for part in wanted]
    return deep_copy(wanted)


def deep_copy(value: Any) -> Any:
    """It shares text and numbers with the original, which makes the two quick to compare."""
    if isinstance(value, dict):
        return {key: deep_copy(part) for key, part in value.items()}
    return [deep_copy(part) for part in value] if isinstance(value, list) else value


@functools.lru_cache(maxsize=None)
def module_at(file: str) -> Any:
    sys.path.insert(0, os.path.dirname(file))
    spec = importlib.util.spec_from_file_location(f"toolquake_handlers_{len(sys.modules)}", file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def line_of(error: BaseException, file: str) -> int | None:
    if isinstance(error, SyntaxError) and error.filename == file:
        return error.lineno
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    return lines[-1] if lines else None


class Worker:
    def __init__(self, say: Callable[[str], None]) -> None:
        self.say = say
        self.loop = asyncio.new_event_loop()
        self.start: dict[str, Any] = {}
        self.state: dict[str, Any] = {}
        self.slots: dict[int, dict[str, Any]] = {}
        self.work: Any = None
        self.held: Any = None

    def answer(self, call: dict[str, Any]) -> None:
        self.start = call.get("start", self.start)
        before = self.start if call["anew"] else self.slots[call["slot"]]
        self.state = self.slots[call["slot"]] = applied(before, call["changes"])
        # Until it has been compared, the working copy may hold anything.
        self.work, self.held = working_copy(self.state, self.work, self.held), None
        if "start" in call:
            gc.freeze()
        try:
            self.say(json.dumps(self.run(call), allow_nan=False))
        except BaseException as error:
            said = f"{type(error).__name__}: {error}"
            self.say(json.dumps({"error": said, "line": line_of(error, call["file"])}))

    def run(self, call: dict[str, Any]) -> dict[str, Any]:
        handler = getattr(module_at(call["file"]), call["name"], None)
        if not callable(handler):
            return {"error": f'it has no function "{call["name"]}"'}
        code = getattr(handler, "__code__", None)
        self.say(json.dumps({"line": code.co_firstlineno if code and code.co_filename == call["file"] else 1}))
        try:
            output = handler(call["input"], Call(self.work, call["id"], call["now"]))
            reply = {"output": self.loop.run_until_complete(output) if inspect.isawaitable(output) else output}
        except Failure as failure:
            reply = {"failed": failure.args[0]}
        changes = json.loads(json.dumps(list(changes_between(self.state, self.work, []))))
        self.held = applied(self.state, changes)
        return {**reply, "changes": changes}


def main() -> None:
    sys.path.pop(0)
    with open(3, encoding="utf-8", closefd=False) as calls, open(3, "w", encoding="utf-8") as replies:
        worker = Worker(lambda line: print(line, file=replies, flush=True))
        for line in calls:
            worker.answer(json.loads(line))


main()
