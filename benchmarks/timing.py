"""What the benchmarks share: fair timing, and a verdict against a target."""

import sys
import time
from collections.abc import Callable


def best_of(rounds: int, **contenders: Callable[[], object]) -> dict[str, float]:
    """Each contender's shortest time in seconds. They take turns, so noise falls on all alike."""
    best = dict.fromkeys(contenders, float("inf"))
    for _ in range(rounds):
        for name, contender in contenders.items():
            start = time.perf_counter()
            contender()
            best[name] = min(best[name], time.perf_counter() - start)
    return best


def ratio(name: str, value: float, *, target: float, aim: float | None = None) -> bool:
    """Print a ratio that should be high, and say whether it meets its target."""
    goals = f"target {target:g}: {_verdict(value >= target)}"
    if aim is not None:
        goals += f"; aim {aim:g}: {_verdict(value >= aim)}"
    print(f"{name}: {value:.2f} times ({goals})")
    return value >= target


def wait(name: str, seconds: float, *, limit: float) -> bool:
    """Print a wait that should be short, and say whether it is within its limit."""
    print(f"{name}: {seconds:.3f} s (limit {limit:g} s: {_verdict(seconds <= limit)})")
    return seconds <= limit


def memory(*, limit: float) -> bool:
    """Print this process's peak memory, and say whether it is within a limit in GB."""
    try:
        import resource
    except ImportError:  # Windows
        return True
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
    print(f"peak memory: {peak:.2f} GB (limit {limit:g} GB: {_verdict(peak < limit)})")
    return peak < limit


def _verdict(met: bool) -> str:
    return "met" if met else "MISSED"
