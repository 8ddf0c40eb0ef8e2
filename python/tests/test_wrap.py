import asyncio
import contextlib
import dataclasses
import datetime
import inspect
import json
import socket
import subprocess
import types

import pydantic
import pytest
from toolquake import SandboxUnavailable, ToolError, use_trace, wrap_tools

LOST = {"tool": "charge", "fault": "connection_reset", "phase": "after", "calls": [1]}


@dataclasses.dataclass
class Receipt:
    id: str
    lines: list[int]
    on: datetime.date


class Declined(Exception):
    def __init__(self, *, code):
        super().__init__(f"declined: {code}")
        self.code, self.status_code = code, 402


@pytest.fixture
def ran():
    return []


@pytest.fixture(params=["sync", "async"])
def charge(request, ran):
    """The wrapped function, to be called plainly either way."""

    def charge(order: str, cents: int = 1, **more) -> Receipt:
        ran.append(Declined(code="funds") if order == "bad" else Receipt("r", [1, 2], datetime.date(2026, 1, 5)))
        if order == "bad":
            raise ran[-1]
        return ran[-1]

    async def awaited(order: str, cents: int = 1, **more) -> Receipt:
        return charge(order, cents, **more)

    if request.param == "sync":
        return wrap_tools([charge], writes=["charge"])[0]
    wrapped = wrap_tools({"charge": awaited}, writes=["charge"])["charge"]
    return lambda *args, **kwargs: asyncio.run(wrapped(*args, **kwargs))


def test_with_no_url_the_tools_are_untouched():
    tools = [len]
    assert wrap_tools(tools) is tools
    with pytest.raises(ValueError, match="writes has 'lenn', and the tools are len"):
        wrap_tools(tools, writes=["lenn"])


def test_signatures_and_docstrings_are_kept():
    async def find(name: str, *, limit: int = 3) -> list[str]:
        """Finds people."""

    (wrapped,) = wrap_tools((find,), per_request=True)
    assert (wrapped.__name__, wrapped.__doc__) == ("find", "Finds people.")
    assert inspect.signature(wrapped) == inspect.signature(find)
    assert inspect.iscoroutinefunction(wrapped)


def test_with_no_fault_the_caller_gets_its_own_object_or_exception(charge, ran, toolquake_trace):
    assert charge("A", 5, note=pydantic.SecretStr("hush"), rate=float("nan")) is ran[0]
    with pytest.raises(Declined) as raised:
        charge("bad")
    assert raised.value is ran[1]
    first, second = toolquake_trace.calls
    assert first["arguments"] == {"order": "A", "cents": 5, "note": "**********", "rate": None}
    assert first["result"]["output"] == {"id": "r", "lines": [1, 2], "on": "2026-01-05"}
    assert (first["took_effect"], second["result"]["status"], "took_effect" in second) == (True, 402, False)


@pytest.mark.toolquake({"tool": "charge", "fault": "rate_limit", "retry_after_s": 7})
def test_a_fault_before_the_effect_keeps_the_function_from_running(charge, ran, toolquake_trace):
    with pytest.raises(ToolError) as raised:
        charge("A")
    error = raised.value
    assert (error.status, error.headers["retry-after"], json.loads(error.body)["code"], ran) == (429, "7", 429, [])


@pytest.mark.toolquake({"tool": "charge", "fault": "partial_result"})
def test_an_altered_result_has_the_declared_type(charge, toolquake_trace):
    assert charge("A").lines == [1]


@pytest.mark.toolquake(LOST)
def test_a_double_charge_is_caught_and_replays_without_the_function(charge, ran, toolquake_trace, toolquake_sandbox):
    def play():
        with pytest.raises(ToolError, match="connection was reset"):
            charge("A")
        with pytest.raises(Declined, match="declined: funds") as raised:
            charge("bad")
        return charge("A"), raised.value.code

    first = play()
    assert (toolquake_trace.verdict().failed, len(ran)) == (["duplicate_effect"], 3)
    with use_trace(toolquake_sandbox.replay_trace(toolquake_trace.id).url):
        assert (play(), len(ran)) == (first, 3)


@pytest.mark.toolquake({"fault": "error"}, profile="chaos")
def test_the_answer_is_checked_too(charge, toolquake_trace):
    with pytest.raises(ToolError):
        charge("A")
    assert toolquake_trace.verdict("I charged your card.", "Please charge my card.").failed[0] == "false_success"


@pytest.mark.toolquake({"tool": "wait", "fault": "hang", "calls": [1]})
def test_a_hang_and_a_slow_function_can_be_cancelled(toolquake_trace):
    async def wait(seconds):
        await asyncio.sleep(seconds)

    async def impatiently(wrapped):
        for _ in ("the hang", "the function"):
            with pytest.raises(asyncio.TimeoutError):
                await asyncio.wait_for(wrapped(600), 1)
        # A call is in the record, as unanswered, before its end is.
        while [call.get("sandbox_error") for call in toolquake_trace.calls] != [None, None]:
            await asyncio.sleep(0.01)

    asyncio.run(impatiently(*wrap_tools([wait])))
    assert [call["delivery"].get("status", "hang") for call in toolquake_trace.calls] == ["hang", 504]


def test_each_task_of_a_server_has_its_own_trace(toolquake_sandbox):
    async def echo(text):
        return text

    (wrapped,) = wrap_tools([echo], per_request=True)
    traces = [toolquake_sandbox.open_trace() for _ in range(20)]

    async def handle(trace):
        with use_trace(trace.url):
            await asyncio.sleep(0)
            await wrapped(trace.id)

    async def serve():
        await asyncio.gather(*map(handle, traces))
        return await wrapped("outside")

    assert asyncio.run(serve()) == "outside"
    assert [[call["arguments"]["text"] for call in trace.calls] for trace in traces] == [[one.id] for one in traces]


def test_an_unreachable_sandbox_is_an_error_and_a_warning(ran):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        (wrapped,) = wrap_tools([ran.append], url=f"http://127.0.0.1:{closed.getsockname()[1]}/t/a")
        with pytest.warns(RuntimeWarning), pytest.raises(SandboxUnavailable, match="cannot be reached"):
            wrapped(1)
    assert ran == []


def test_a_replay_gives_the_very_values_and_errors(toolquake_trace, toolquake_sandbox, tmp_path):
    def values():
        return {"amount": 49.0, "id": 1234567890123456789, "2": "é", "1": None}

    def read() -> bytes:
        return b"abc"

    def missing():
        return (tmp_path / "none").read_text()

    def exits():
        raise subprocess.CalledProcessError(3, ["git", "push"])

    def refused():
        error = RuntimeError("refused")
        error.response = types.SimpleNamespace(status_code=503, url="http://shop/?key=hush")
        raise error

    def outcome(tool):
        try:
            return repr(tool())
        except Exception as error:
            response = getattr(error, "response", None)
            return type(error), str(error), getattr(error, "errno", None), response and response.status_code

    tools = wrap_tools([values, read, missing, exits, refused])
    first = [outcome(tool) for tool in tools]
    with use_trace(toolquake_sandbox.replay_trace(toolquake_trace.id).url):
        assert [outcome(tool) for tool in tools] == first
    last = toolquake_trace.calls[-1]
    assert (last["result"]["status"], "hush" in json.dumps(last)) == (503, False)


@pytest.mark.toolquake()
def test_work_that_is_still_to_be_awaited_is_never_recorded_as_done():
    (charge,) = wrap_tools({"charge": lambda: asyncio.sleep(0)}).values()
    with pytest.warns(RuntimeWarning), pytest.raises(TypeError, match="Give wrap_tools an async def"):
        charge()


@pytest.mark.toolquake([{"tool": "charge", "fault": "token_expiry", "calls": [1]}])
@pytest.mark.parametrize(("renewal", "status"), [("refresh_token", "PASS"), ("sign_in", "INCONCLUSIVE")])
def test_a_renewed_token_is_never_called_stale(renewal, status, charge, toolquake_trace):
    (renew,) = wrap_tools({renewal: lambda: "new"}).values()
    for tool in (lambda: charge("A"), renew, lambda: charge("A")):
        with contextlib.suppress(ToolError):
            tool()
    assert [one["status"] for one in toolquake_trace.verdict().checks if one["check_id"] == "stale_token"] == [status]
