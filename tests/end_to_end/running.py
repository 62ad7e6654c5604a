"""The real command as a child process, whose output a test follows as it comes."""

import json
import os
import pty
import subprocess
import sys
import termios
import threading

import psutil
from sound_server import wait_until

OINK = (sys.executable, "-m", "voice_oink")


class Running:
    """With `terminal`, it has a terminal of its own, of 80 by 24."""

    def __init__(self, *args, terminal=False, env=None):
        self.output = ""
        self._read_to = 0
        command, env = [*OINK, *map(str, args)], os.environ | (env or {})
        if terminal:
            self._ours, self.terminal = pty.openpty()
            termios.tcsetwinsize(self.terminal, (24, 80))
            self.modes_before = termios.tcgetattr(self.terminal)
            ends = dict.fromkeys(("stdin", "stdout", "stderr"), self.terminal)
            env |= {"TERM": "xterm", "LC_ALL": "C.UTF-8", "COLUMNS": "80", "LINES": "24"}
            self.process = subprocess.Popen(["setsid", "--ctty", *command], env=env, **ends)
        else:
            self.terminal = None
            self._ours, theirs = os.pipe()
            self.process = subprocess.Popen(
                command, env=env, stdin=subprocess.DEVNULL, stdout=theirs, stderr=subprocess.PIPE
            )
            os.close(theirs)
        self._reader = threading.Thread(target=self._collect, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
        if self.terminal:
            os.close(self.terminal)
        self._reader.join()
        os.close(self._ours)

    def _collect(self):
        try:
            while chunk := os.read(self._ours, 1 << 16):
                self.output += chunk.decode(errors="replace")
        except OSError:  # This is how a terminal ends.
            return

    def expect(self, text):
        """Wait for text that comes after whatever was last waited for."""
        try:
            wait_until(lambda: text in self.output[self._read_to :], repr(text), timeout=60)
        except AssertionError as error:
            raise AssertionError(f"{error}\n{self.output[-3000:]}") from None
        self._read_to = self.output.index(text, self._read_to) + len(text)

    def type(self, text):
        os.write(self._ours, text.encode())

    def events(self):
        return [json.loads(line) for line in self.output.split("\n")[:-1]]

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def end(self):
        """Its exit status and what it wrote to standard error."""
        _, errors = self.process.communicate(timeout=60)
        if not self.terminal:
            self._reader.join()
        return self.process.returncode, (errors or b"").decode()
