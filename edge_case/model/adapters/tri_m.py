"""tri-M (Liu et al., "A Multi-Mode Modulator for Multi-Domain Few-Shot Classification", ICCV 2021).

It is a FiLM whose u fuses two parts: the row of a table that a gate picks by the task's domain, and
attention over a second table, through which the domains cooperate.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from edge_case.model.adapters.film import TASK_SIZE, Film
from edge_case.model.backbones import Site
from edge_case.model.config import AdapterConfig
from edge_case.runtime.errors import InvalidInput

_WIDEST_QUERY, _HEAD_WIDTH = 96, 32
_PACED_FAN_IN = 4
_SPECIFIC_STD, _COOPERATIVE_STD = 0.01, 0.15


class TriM(Film):
    """Sites of one width share a query and a fusion weight, as those of a ResNet's stage do."""

    options = ("skip", "domains", "gate", "fusion")

    def __init__(self, sites: Sequence[Site], config: AdapterConfig) -> None:
        super().__init__(sites, config)
        if config.domains is None:
            raise InvalidInput("tri-m needs `domains`: how many domains it is trained on.")
        self.is_hard = config.gate == "hard"
        self.gate = nn.Sequential(
            nn.Linear(TASK_SIZE, TASK_SIZE), nn.ReLU(), nn.Linear(TASK_SIZE, config.domains)
        )
        self.specific = nn.Linear(config.domains, self.gamma_size, bias=False)
        nn.init.normal_(self.specific.weight, std=_SPECIFIC_STD)
        widths = [] if config.fusion == "none" else [span.channels for span in self.layout]
        self.stages = nn.ModuleDict({str(n): _Stage(n, config) for n in dict.fromkeys(widths)})
        self.cooperative = nn.ModuleList(_Cooperative(n, config.domains) for n in widths)

    def directions(self, task: Tensor) -> Tensor:
        logits = self.gate(task)
        if self.is_hard:
            domains = torch.arange(logits.shape[1], device=task.device)
            shares = (domains == logits.argmax(1, keepdim=True)).to(task.dtype)
        else:
            shares = logits.softmax(1)
        specific: Tensor = self.specific(shares)
        if not self.cooperative:
            return specific
        stages = {int(width): stage(task) for width, stage in self.stages.items()}
        queries, alphas = zip(*(stages[span.channels] for span in self.layout), strict=True)
        cooperative = torch.cat(
            [part(query) for part, query in zip(self.cooperative, queries, strict=True)], 1
        )
        return cooperative + torch.cat(alphas, 1) * (specific - cooperative)

    def domain_logits(self, statistics: Tensor) -> Tensor | None:
        # A soft gate learns from the queries' loss alone.
        return self.gate(statistics) if self.is_hard else None

    def pace(self, name: str) -> float:
        # Adam moves every weight by about the rate, so a layer's output moves by that times its
        # fan-in. At the rate that r and the tables need, the attention's layers would diverge.
        if name.startswith(("cooperative.", "stages.")) and name.endswith(".weight"):
            return min(1, _PACED_FAN_IN / self.get_parameter(name).shape[1])
        return 1.0

    def fold(self) -> None:
        for part in self.cooperative:
            part.memory = _Constants(*part.get_submodule("memory")())


class _Stage(nn.Module):
    """From z to the query, and to the weight alpha (1, C) of the specific part."""

    ones: Tensor

    def __init__(self, channels: int, config: AdapterConfig) -> None:
        super().__init__()
        self.query = nn.Linear(TASK_SIZE, min(_WIDEST_QUERY, channels))
        width = channels if config.fusion == "channel" else 1
        self.alpha = None if config.fusion == "average" else nn.Linear(TASK_SIZE, width)
        self.register_buffer("ones", torch.ones(1, channels), persistent=False)

    def forward(self, task: Tensor) -> tuple[Tensor, Tensor]:
        alpha = 0.5 if self.alpha is None else self.alpha(task).sigmoid()
        return self.query(task).relu(), self.ones * alpha


class _Cooperative(nn.Module):
    """Att(q, Att(P, P))"""

    def __init__(self, channels: int, domains: int) -> None:
        super().__init__()
        self.memory: nn.Module = _Memory(channels, domains)
        self.attention = _Attention(min(_WIDEST_QUERY, channels), channels)

    def forward(self, query: Tensor) -> Tensor:
        direction: Tensor = self.attention(query, *self.memory())
        return direction


class _Memory(nn.Module):
    """The keys and values of Att(P, P), which no task changes."""

    def __init__(self, channels: int, domains: int) -> None:
        super().__init__()
        width = min(_WIDEST_QUERY, channels)
        self.table = nn.Parameter(_COOPERATIVE_STD * torch.randn(domains, channels))
        self.inner = _KeysAndValues(channels, width)
        self.attention = _Attention(channels, width)
        self.outer = _KeysAndValues(width, channels)

    def forward(self) -> tuple[Tensor, Tensor]:
        keys, values = self.outer(self.attention(self.table, *self.inner(self.table)))
        return keys, values


class _Constants(nn.Module):
    """What a `_Memory` gave."""

    def __init__(self, keys: Tensor, values: Tensor) -> None:
        super().__init__()
        self.keys = nn.Buffer(keys.detach().contiguous())
        self.values = nn.Buffer(values.detach().contiguous())

    def forward(self) -> tuple[Tensor, Tensor]:
        return self.keys, self.values


class _KeysAndValues(nn.Module):
    """From M rows to keys (heads, w, M), already divided by the root of d, and values."""

    def __init__(self, source: int, width: int) -> None:
        super().__init__()
        self.key, self.value = nn.Linear(source, width), nn.Linear(source, width)
        divisors = (heads for heads in range(1, width + 1) if width % heads == 0)
        self.heads = min(divisors, key=lambda heads: abs(width / heads - _HEAD_WIDTH))

    def forward(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        keys = _by_head(self.key(rows), self.heads) / math.sqrt(self.key.out_features)
        return keys.mT, _by_head(self.value(rows), self.heads)


class _Attention(nn.Module):
    """O + ReLU(Linear(O)), where each head of O is Q + softmax(Q K) V."""

    def __init__(self, source: int, width: int) -> None:
        super().__init__()
        self.query, self.mix = nn.Linear(source, width), nn.Linear(width, width)

    def forward(self, rows: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        queries = _by_head(self.query(rows), len(keys))
        heads = queries + torch.bmm(torch.bmm(queries, keys).softmax(-1), values)
        joined = heads.transpose(0, 1).flatten(1)
        output: Tensor = joined + self.mix(joined).relu()
        return output


def _by_head(rows: Tensor, heads: int) -> Tensor:
    """(N, d) to (heads, N, d / heads)."""
    return rows.view(len(rows), heads, -1).transpose(0, 1)
