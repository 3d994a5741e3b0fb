"""A log line and metrics for each request.

Neither holds anything that the caller wrote, but a well-formed request id.
"""

import os
import re
import sys
import time
from contextlib import suppress
from datetime import UTC, datetime

from flask import Flask, Response, g, request
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from kappa_service.results.base import to_json
from kappa_service.service.metrics import Metrics

_REQUEST_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")
_METHODS = {"GET", "HEAD", "POST", "OPTIONS"}


def observe(app: Flask, n_slots: int) -> Metrics:
    """Call this once every other route is there, and before any check that can refuse a request."""
    app.add_url_rule(
        "/metrics", "metrics", lambda: Response(generate_latest(metrics), content_type=CONTENT_TYPE_LATEST)
    )
    metrics: Metrics = Metrics([*dict.fromkeys(rule.rule for rule in app.url_map.iter_rules()), "other"], n_slots)

    @app.before_request
    def start() -> None:
        g.started = time.perf_counter()

    @app.after_request
    def finish(response: Response) -> Response:
        seconds, offered = time.perf_counter() - g.started, request.environ.get("HTTP_X_REQUEST_ID", "")
        response.headers["X-Request-ID"] = offered if _REQUEST_ID.fullmatch(offered) else os.urandom(12).hex()
        endpoint = request.url_rule.rule if request.url_rule else "other"
        metrics.count(endpoint, response.status_code, seconds)
        _log(endpoint, response, seconds)
        return response

    return metrics


def _log(endpoint: str, response: Response, seconds: float) -> None:
    line = {
        "time": datetime.now(UTC).isoformat(),
        "request_id": response.headers["X-Request-ID"],
        "method": request.method if request.method in _METHODS else "other",
        "endpoint": endpoint,
        "status": response.status_code,
        "ms": round(seconds * 1000, 2),
        "bytes_in": g.get("bytes_in", 0),
        "bytes_out": response.content_length,
    }
    if "fault" in g:
        line["fault"] = g.fault.args
    with suppress(OSError):  # A full disk or a closed pipe costs the log its line, and not the caller their answer.
        sys.stdout.write(to_json(line).decode() + "\n")
        sys.stdout.flush()
