"""Outside programs: `bot` names one as a player, and `Process` runs it."""

import contextlib
import json
import numbers
import os
import queue
import shutil
import signal
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mjlab.players.player import Player, Program
from mjlab.runs.inputs import plain, unknown

PROTOCOLS = ("mjai.app", "mortal", "akochan")
LONGEST_WAIT = 1e6  # seconds; a lock cannot wait much longer on Windows
LONGEST_ANSWER = 1 << 20  # bytes
QUOTED = 300  # bytes of a program's last words that a message repeats
GRACE = 1.0  # seconds in which it may exit by itself


class BotError(ValueError):
    """An outside program died, stalled or broke the rules."""


def bot(
    command: Sequence[str | os.PathLike[str]],
    *,
    name: str | None = None,
    timeout: float = 10,
    cwd: str | os.PathLike[str] | None = None,
    protocol: str = "mjai.app",
) -> Player:
    """A riichi program that speaks MJAI on its standard input and output. See docs/playing.md.

    `command` is a list, such as ["python", "bot.py"]. It is run in the folder `cwd`, with the
    number of the program's seat added. It has `timeout` seconds for each answer, and twice that
    at the start of a game or hand. `protocol` is "mjai.app", "mortal" or "akochan".
    """
    listed = isinstance(command, list | tuple) and len(command) > 0
    if not listed or not all(isinstance(word, str | os.PathLike) for word in command):
        raise ValueError(f'command must be a list, such as ["python", "bot.py"], not {command!r}')
    if not isinstance(timeout, numbers.Real) or not timeout > 0:
        raise ValueError(f"timeout must be a number of seconds above 0, not {timeout!r}")
    if (spoken := plain(str(protocol))) not in PROTOCOLS:
        raise ValueError(unknown("protocol", protocol, PROTOCOLS))
    if cwd is not None:
        if not isinstance(cwd, str | os.PathLike) or not os.path.isdir(os.path.expanduser(cwd)):
            raise ValueError(f"cwd must be a folder that exists, not {cwd!r}")
        cwd = os.path.abspath(os.path.expanduser(cwd))
    words = tuple(os.fspath(word) for word in command)
    program = Program(words, float(min(timeout, LONGEST_WAIT)), cwd, spoken)
    _executable(program)
    script = next((word for word in words[1:] if os.path.isfile(Path(cwd or "", word))), words[0])
    return Player(str(name or Path(script).stem), "fast", program=program)


def _executable(program: Program) -> str:
    """The file that a shell would run. Given a bare word, Windows may start another, or none."""
    word = program.command[0]
    found = shutil.which(os.path.join(program.cwd or "", word) if os.path.dirname(word) else word)
    if not found:
        raise ValueError(f"there is no program {word!r} to run: give its whole path")
    return os.path.abspath(found)


class Process:
    """A running program. It is sent lines of JSON, and answers with one."""

    def __init__(self, name: str, program: Program, seat: int) -> None:
        self.name, self.program = name, program
        command = [_executable(program), *program.command[1:], str(seat)]
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115  # a pipe could fill up, and stall it
        try:
            self._process: Any = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                cwd=program.cwd,
                env=os.environ | {"PYTHONUNBUFFERED": "1"},  # mjai.app's bots need not flush
                start_new_session=True,  # so that its own children can be ended with it
            )
        except OSError as error:
            self._errors.close()
            raise self.fault(f"could not be started: {error.strerror}") from None
        self._messages = queue.SimpleQueue[tuple[Sequence[object], bool]]()  # lines; are they last?
        self._answers = queue.SimpleQueue[bytes]()
        threading.Thread(target=self._carry, name="mjlab-bot", daemon=True).start()

    def _carry(self) -> None:
        """Only this thread touches the pipes, and nobody waits for it to end.

        A pipe has no time limit, and a child of the program can hold one open for ever.
        """
        stdin, stdout, last = self._process.stdin, self._process.stdout, False
        while not last:
            lines, last = self._messages.get()
            with contextlib.suppress(OSError):  # it has died, and so the answer will be empty
                for line in lines:
                    stdin.write(json.dumps(line, separators=(",", ":")).encode() + b"\n")
                stdin.flush()
            if not last:
                self._answers.put(stdout.readline(LONGEST_ANSWER))
        with contextlib.suppress(OSError):
            stdin.close()
        with stdout:
            stdout.read(LONGEST_ANSWER)  # a closed pipe would kill it as it says goodbye

    def fault(self, what: str) -> BotError:
        return BotError(f"the bot {self.name} {what}")

    def ask(self, lines: Sequence[object], starting: bool) -> list[dict[str, Any]]:
        """Its next moves. Only akochan gives more than one."""
        protocol, timeout = self.program.protocol, self.program.timeout * (2 if starting else 1)
        self._messages.put((lines, False))
        try:
            line = self._answers.get(timeout=timeout)
        except queue.Empty:
            if self._process.poll() is None:
                raise self.fault(
                    f"gave no answer in {timeout:g} s: see that its protocol is {protocol!r} and "
                    "that it flushes its output, or raise its timeout"
                ) from None
            line = b""  # it has died, and a child of its own has kept the pipe open
        if not line:
            raise self.fault(f"stopped in the middle of a game{self._last_words()}")
        with contextlib.suppress(ValueError, RecursionError):
            moves = json.loads(line) if protocol == "akochan" else [json.loads(line)]
            if isinstance(moves, list) and {*map(type, moves)} == {dict}:
                return moves
        wanted = "list of JSON objects" if protocol == "akochan" else "JSON object"
        raise self.fault(f"answered {_quoted(line[:QUOTED])}, which is no {wanted}")

    def _last_words(self) -> str:
        self._errors.seek(max(self._errors.seek(0, os.SEEK_END) - QUOTED, 0))
        lines = self._errors.read().strip().splitlines()
        return f", saying {_quoted(lines[-1])}" if lines else ""

    def say_last(self, lines: Sequence[object]) -> None:
        """Give it time to act on a last message. It need not answer, and may exit."""
        self._messages.put((lines, True))
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(GRACE)

    def end(self) -> None:
        with contextlib.suppress(OSError):  # it has gone already
            if os.name == "posix":
                os.killpg(self._process.pid, signal.SIGKILL)
            else:
                self._process.kill()
        self._process.wait()
        self._messages.put(((), True))
        self._errors.close()


def _quoted(said: bytes) -> str:
    return repr(said.decode(errors="replace").strip())


class Processes:
    """Those of one run. When it ends, however it ends, none is left and no more can start."""

    def __init__(self) -> None:
        self._running: list[Process] = []
        self._lock, self._over = threading.Lock(), False

    def __reduce__(self) -> Any:
        return Processes, ()  # a worker on another machine keeps its own

    def start(self, name: str, program: Program, seat: int) -> Process:
        with self._lock:
            if self._over:
                raise BotError(f"the run is over, so the bot {name} was not started")
            self._running.append(Process(name, program, seat))
            return self._running[-1]

    def end(self, process: Process) -> None:
        with self._lock:
            if process in self._running:
                self._running.remove(process)
                process.end()

    def close(self) -> None:
        with self._lock:
            self._over = True
            while self._running:
                self._running.pop().end()
