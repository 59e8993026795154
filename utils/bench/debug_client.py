"""A small client of `lstrace debug`."""

import json
import subprocess
from pathlib import Path
from typing import Any

Fields = dict[str, Any]


class DebugClient:
    def __init__(self, lstrace: Path | str) -> None:
        self.server = subprocess.Popen(
            [lstrace, "debug"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.sent = 0
        self.stopped: Fields = {}

    def write(self, data: bytes) -> None:
        assert self.server.stdin
        self.server.stdin.write(data)
        self.server.stdin.flush()

    def send(self, body: bytes) -> None:
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def receive(self) -> Fields:
        assert self.server.stdout
        header = self.server.stdout.readline()
        if not header:
            raise SystemExit(f"lstrace debug exited {self.server.wait()}")
        self.server.stdout.readline()
        message: Fields = json.loads(self.server.stdout.read(int(header.split()[1])))
        return message

    def request(self, command: str, **arguments: Any) -> Fields:
        """The whole response."""
        self.sent += 1
        fields = {"seq": self.sent, "type": "request", "command": command, "arguments": arguments}
        self.send(json.dumps(fields).encode())
        while (message := self.receive()).get("request_seq") != self.sent:
            pass
        return message

    def ask(self, command: str, **arguments: Any) -> Fields:
        response = self.request(command, **arguments)
        if not response["success"]:
            raise SystemExit(f"{command}: {response['message']}")
        body: Fields = response.get("body", {})
        return body

    def go(self, command: str, **arguments: Any) -> Fields:
        """Sends a request that ends in a stop, and gives the frame that has stopped."""
        self.ask(command, threadId=self.stopped.get("threadId"), **arguments)
        while (message := self.receive()).get("event") != "stopped":
            pass
        self.stopped = message["body"]
        frame: Fields = self.frames()[0]
        return frame

    def launch(self, trace: Path | str, start: str = "last") -> Fields:
        self.ask("initialize", adapterID="lstrace")
        self.ask("launch", trace=str(trace), start=start)
        return self.go("configurationDone")

    def frames(self) -> list[Fields]:
        return list(self.ask("stackTrace", threadId=self.stopped["threadId"])["stackFrames"])

    def locals(self, frame: Fields) -> dict[str, str]:
        scope = self.ask("scopes", frameId=frame["id"])["scopes"][0]
        found = self.ask("variables", variablesReference=scope["variablesReference"])
        return {each["name"]: each["value"] for each in found["variables"]}

    def break_on_write(self, frame: Fields, name: str) -> None:
        data = self.ask("dataBreakpointInfo", frameId=frame["id"], name=name)["dataId"]
        self.ask("setDataBreakpoints", breakpoints=[{"dataId": data}])

    def close(self) -> None:
        self.ask("disconnect")
        self.server.communicate()
