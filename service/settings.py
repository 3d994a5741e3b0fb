"""Settings from the environment. A bad one stops the program."""

import math
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field, fields
from pathlib import Path

from kappa_service import limits
from kappa_service.problems import Refusal, refusal

_LARGEST = 2**62
_UPLOAD_BYTES = 512 * 2**20


class BadSetting(ValueError):
    """An environment variable has a value that cannot be used."""


@dataclass(frozen=True)
class JobLimits:
    """What one request may take of a server."""

    body_bytes: int = _UPLOAD_BYTES
    seconds: int = 60
    memory_bytes: int = 1_300_000_000

    def passed(self, limit: str, amount: str, status: int) -> Refusal:
        message = (
            f"{amount}; the limit is {getattr(self, limit):,} ({_variable(limit)}). Split the data, or analyse them "
            "where they are with the `kappa-service` command or the library, which have no such limit."
        )
        return refusal("", "limit", message, status)


@dataclass(frozen=True)
class Access:
    api_keys: list[str] = field(default_factory=list, repr=False)
    cors_origins: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    workers: int
    threads: int
    idle_seconds: int


def _variable(limit: str) -> str:
    return f"KAPPA_MAX_{limit.upper()}"


def set_limits(serving: bool) -> None:
    """Call this before the schemas are imported, since their bounds quote the limits."""
    defaults = limits.SizeLimits(unpacked_bytes=_UPLOAD_BYTES) if serving else limits.SizeLimits()
    for name, default in vars(defaults).items():
        setattr(limits.LIMITS, name, _whole(_variable(name), default))
    limits.setting_name = _variable


def read_job_limits() -> JobLimits:
    return JobLimits(**{f.name: _whole(_variable(f.name), getattr(JobLimits, f.name)) for f in fields(JobLimits)})


def read_access() -> Access:
    keys = _listed("KAPPA_API_KEYS", r"[\x21-\x7e]+", "keys of visible ASCII characters")
    origins = _listed(
        "KAPPA_CORS_ORIGINS", r"\*|https?://[\w.\[\]:-]+", "origins such as https://app.example.com, or *"
    )
    return Access(keys, origins)


def read_server() -> Server:
    return Server(
        host=os.environ.get("KAPPA_HOST", "").strip() or "127.0.0.1",
        port=_whole("KAPPA_PORT", 8000, most=65535),
        workers=_whole("KAPPA_WORKERS", usable_cpus(), most=1024),
        threads=_whole("KAPPA_THREADS", 256, least=2, most=900),
        idle_seconds=_whole("KAPPA_IDLE_SECONDS", 15, most=3600),
    )


def _whole(name: str, default: int, least: int = 1, most: int = _LARGEST) -> int:
    text = os.environ.get(name, "").strip()
    if not text:
        return default
    if not (text.isdecimal() and len(text) < 100 and least <= int(text) <= most):
        bounds = f"from {least} to {most}" if most < _LARGEST else f"of {least} or more"
        raise BadSetting(f"{name} must be a whole number {bounds}, not {text!r}.")
    return int(text)


def _listed(name: str, pattern: str, expected: str) -> list[str]:
    """A value of only commas or spaces is a mistake, and must not switch a protection off."""
    text = os.environ.get(name, "")
    items = [item.strip() for item in text.split(",") if item.strip()]
    if text and not (items and all(re.fullmatch(pattern, item) for item in items)):
        raise BadSetting(f"{name} must be a comma-separated list of {expected}.")
    return items


def usable_cpus(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """Return the CPUs that this process may run on, or its container's quota if that is less."""
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join((cgroup / name).read_text() for name in files).split())
            if quota > 0:
                return min(cpus, math.ceil(quota / period))
    return cpus
