"""Timing whole processes."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Collection
from statistics import median
from typing import NamedTuple

DIGEST = (sys.executable, "-m", "digest")
CAP_MEGABYTES, CAP_SECONDS = 1000, 60


class Cost(NamedTuple):
    """`megabytes` is the peak of the largest process; `said` is standard error."""

    seconds: float
    megabytes: int
    said: str = ""


def _cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (CAP_MEGABYTES * 10**6,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (CAP_SECONDS,) * 2)


def measure(*command: object, codes: Collection[int] = (0,), is_capped: bool = False) -> Cost:
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdout=subprocess.DEVNULL, stderr=errors, preexec_fn=_cap if is_capped else None
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        said = errors.read().decode(errors="replace").strip()
    if process.returncode not in codes:
        sys.exit(f"{' '.join(map(str, command))} ended with {process.returncode}:\n{said[-2000:]}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(seconds, peak // 10**6, said)


def take_turns(jobs: dict[str, Callable[[], Cost]], runs: int) -> dict[str, Cost]:
    """The median time and the highest peak. Turns spread a noisy neighbour over all jobs."""
    rounds = [{name: job() for name, job in jobs.items()} for _ in range(runs)]
    return {
        name: Cost(
            median(r[name].seconds for r in rounds), max(r[name].megabytes for r in rounds), rounds[0][name].said
        )
        for name in jobs
    }


def report(name: str, cost: Cost, remark: str = "") -> None:
    print(f"  {name:46} {cost.seconds:7.2f} s {cost.megabytes:5} MB  {remark}".rstrip(), flush=True)
