"""What this machine is, and how much memory this process has used."""

import os
import platform
import re
import sys
from pathlib import Path

from edge_case.benchmark.report import Device


def describe() -> Device:
    """The hardware and system. The host's name is left out, as results get shared."""
    cpu = _proc_field("cpuinfo", "model name") or platform.processor() or platform.machine()
    return Device(
        platform="host",
        name=platform.machine(),
        os=f"{platform.system()} {platform.release().partition('-')[0]}",
        cpu=cpu,
        cores=os.cpu_count() or 1,
    )


def peak_memory_mb() -> float:
    """The most that this process has had resident."""
    if sys.platform == "linux":  # There, `ru_maxrss` starts at the parent's peak.
        peak = _proc_field("self/status", "VmHWM")
        assert peak is not None
        return round(int(peak.split()[0]) * 1024 / 1e6, 1)
    import resource

    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6, 1)


def _proc_field(file: str, name: str) -> str | None:
    if sys.platform != "linux":
        return None
    match = re.search(rf"^{name}\s*: *(.+)$", Path("/proc", file).read_text(), re.MULTILINE)
    return match[1].strip() if match else None
