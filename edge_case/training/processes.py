"""The process that training runs in: alone, or one of several under `torchrun`."""

import ctypes
import os
import platform
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeVar

import torch
from torch import distributed, nn

T = TypeVar("T")

_PATIENCE = timedelta(hours=2)  # The others wait while the first process validates.


@dataclass(frozen=True)
class Group:
    """This process's place among `size`. Only the first reads and writes the run's files."""

    rank: int
    size: int
    device: torch.device

    def synchronized(self, module: nn.Module) -> nn.Module:
        """`module`, with its gradients averaged over the group."""
        return nn.parallel.DistributedDataParallel(module) if self.size > 1 else module

    def from_first(self, compute: Callable[[], T]) -> T:
        """What `compute` returns in the first process. The machines need share no disk."""
        box: list[Any] = [compute() if self.rank == 0 else None]
        if self.size > 1:
            distributed.broadcast_object_list(box)
        result: T = box[0]
        return result


@contextmanager
def join_group() -> Iterator[Group]:
    """Take a GPU if there is one, and join the processes that `torchrun` started, if it did."""
    if torch.cuda.is_available():
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", "0")))
        torch.cuda.set_device(device)
    else:
        device = torch.device("cpu")
        _keep_freed_memory()
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        yield Group(0, 1, device)
        return
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo", timeout=_PATIENCE)
    try:
        yield Group(distributed.get_rank(), distributed.get_world_size(), device)
    finally:
        distributed.destroy_process_group()


def _keep_freed_memory() -> None:
    """glibc hands each large tensor back to the kernel, which can halve the speed of training."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_max = -1, -4  # From malloc.h.
        libc = ctypes.CDLL(None)
        libc.mallopt(trim_threshold, 2**31 - 1)
        libc.mallopt(mmap_max, 0)
