"""Sends what no editor should, and checks that the server answers and goes on."""

import random
import sys

from debug_client import DebugClient

lstrace, trace, not_a_trace = sys.argv[1:]
client = DebugClient(lstrace)


def refusal(command, **arguments):
    response = client.request(command, **arguments)
    assert not response["success"], response
    return response["message"]


for body in (b"", b"{", b"[]", b"\xff\xfe", b'{"type":"request"}', b"[" * 1_000_000):
    client.send(body)
    assert "passed over a message" in client.receive()["body"]["output"], body
for length in (b"-1", b"many", b"99999999999999999999", b"999999999"):
    client.write(b"Content-Length: %s\r\n\r\n{}" % length)
    assert "Content-Length" in client.receive()["body"]["output"], length

assert "needs 'launch' first" in refusal("next")
assert "needs 'trace'" in refusal("launch", trace=7)
assert "'start'" in refusal("launch", trace=trace, start="middle")
assert "missing.lstrace" in refusal("launch", trace="missing.lstrace")
assert not_a_trace in refusal("launch", trace=not_a_trace)
end = client.launch(trace)
assert "a recording" in refusal("setVariable")
assert "--lstrace-flow" in refusal("lstraceSources", name="total")
assert "not a request" in refusal("\x1b[2J")
refusal("evaluate", expression="(" * 100_000)

COMMANDS = """threads stackTrace scopes variables evaluate source exceptionInfo next stepIn stepOut
    stepBack continue reverseContinue pause restart setBreakpoints setFunctionBreakpoints
    setDataBreakpoints setExceptionBreakpoints breakpointLocations dataBreakpointInfo launch
    lstraceGoTo""".split()
KEYS = """threadId frameId variablesReference name expression source sourceReference breakpoints
    filters line endLine start count startFrame levels dataId condition id path""".split()
SCALARS = [None, True, 0, 1, 2, -1, 2**63 - 1, -(2**63), 1e300, "", "0", "*", "a[", "this", "1.0.0"]
SCALARS += [end["source"]["path"], end["name"], *client.locals(end)]
chance = random.Random(1)


def anything(depth):
    if depth == 0 or chance.random() < 0.6:
        return chance.choice(SCALARS)
    return fields(depth - 1) if chance.random() < 0.5 else [fields(depth - 1), anything(0)]


def fields(depth):
    return {key: anything(depth) for key in chance.sample(KEYS, 7)}


for _ in range(3000):
    client.request(chance.choice(COMMANDS), **fields(2))
client.stopped = {}
assert client.go("restart") == end
client.close()
assert client.server.returncode == 0
