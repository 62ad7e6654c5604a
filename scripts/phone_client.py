"""A phone without a browser, for the tests of the phones' listener and for its benchmark."""

import json
import ssl
import time
from http.client import HTTPSConnection
from typing import Any
from urllib.parse import urlencode, urlsplit


def tapped_past_the_warning() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


class PhoneClient:
    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self.path, self.token, self.run = parts.path, "", 1
        self.line = HTTPSConnection(parts.netloc, timeout=30, context=tapped_past_the_warning())

    def ask(self, method: str, path: str, body: bytes | None = None) -> tuple[int, Any]:
        """The status, and the answer as JSON's types or as text."""
        self.line.request(method, path, body, {"Authorization": f"Bearer {self.token}"})
        response = self.line.getresponse()
        text = response.read().decode(errors="replace")
        is_json = "json" in response.getheader("Content-Type", "")
        return response.status, json.loads(text) if is_json else text

    def join(self, name: str, style: str | None = None) -> tuple[int, Any]:
        body = json.dumps({"name": name, "style": style}).encode()
        status, answer = self.ask("POST", f"{self.path}join", body)
        if status == 200:
            self.token = answer["token"]
        return status, answer

    def post(self, sound: bytes = b"", **fields: object) -> tuple[int, Any]:
        usual = {"run": self.run, "sent": time.monotonic(), "trip": 0, "rate": 48000, "start": 0}
        return self.ask("POST", f"/post?{urlencode(usual | fields, doseq=True)}", sound)
