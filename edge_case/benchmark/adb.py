"""One Android device, through the `adb` on the PATH."""

import shlex
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from edge_case.runtime.errors import EdgeCaseError


class DeviceError(EdgeCaseError):
    """A phone that cannot be reached, or an app on it that cannot do what was asked."""


def _ignore(line: str) -> None:
    """Follow no output."""


@dataclass(frozen=True)
class Device:
    """A connected device that has allowed debugging."""

    serial: str

    @classmethod
    def find(cls, serial: str | None) -> Self:
        """The device with `serial`, or else the only one."""
        states = dict(line.split("\t", 1) for line in _adb("devices") if "\t" in line)
        if not states:
            raise DeviceError(
                "No Android device is connected. Plug one in, and turn on USB debugging in its "
                "developer options."
            )
        names = ", ".join(states)
        if serial is None and len(states) > 1:
            raise DeviceError(f"Several devices are connected: {names}. Choose one with --serial.")
        serial = next(iter(states)) if serial is None else serial
        if serial not in states:
            raise DeviceError(f"The device {serial!r} is not connected. These are: {names}.")
        if states[serial] == "unauthorized":
            raise DeviceError(
                f"{serial} has not authorised this computer. Unlock it, and allow USB debugging "
                "when it asks."
            )
        if states[serial] != "device":
            raise DeviceError(f"{serial} is not ready. adb says: {states[serial]}")
        return cls(serial)

    def shell(self, *words: str, follow: Callable[[str], None] = _ignore) -> list[str]:
        """The lines that a command prints, each also given to `follow` as it comes."""
        # adb joins its arguments with spaces, for the phone's shell to split again.
        return _adb("-s", self.serial, "shell", shlex.join(words), follow=follow)

    def push(self, source: Path, target: str) -> None:
        """Copy a folder to `target`, which must not exist."""
        _adb("-s", self.serial, "push", str(source.absolute()), target)


def _adb(*arguments: str, follow: Callable[[str], None] = _ignore) -> list[str]:
    command = ["adb", *arguments]
    try:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise DeviceError(
            f"Cannot run adb: {error.strerror}. Install Android's platform tools, and put their "
            "folder on the PATH."
        ) from error
    lines = []
    with process:
        try:
            for line in process.stdout or ():
                lines.append(line.rstrip("\n"))
                follow(lines[-1])
        except BaseException:
            process.kill()  # Leaving the block would wait for the command to end.
            raise
    if process.returncode:
        raise DeviceError(f"`{shlex.join(command)}` failed: {' '.join(lines[-5:])}")
    return lines
