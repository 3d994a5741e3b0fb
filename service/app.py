"""The Flask application."""

from collections.abc import Collection

from flask import Flask, Response, g, request

from kappa_service.dispatch.calls import DESCRIPTIONS
from kappa_service.render.page import POLICY
from kappa_service.service.access import guard
from kappa_service.service.body import Body
from kappa_service.service.errors import register_errors
from kappa_service.service.job import JSON, media_types, run
from kappa_service.service.lanes import Lanes
from kappa_service.service.messages import Job
from kappa_service.service.observe import observe
from kappa_service.service.pages import register_pages
from kappa_service.service.settings import Access, JobLimits


class App(Flask):
    lanes: Lanes | None = None  # each gunicorn worker starts its own; without them, a job runs in the request's thread

    def __init__(self, access: Access, limits: JobLimits, n_workers: int = 1) -> None:
        super().__init__(__name__)
        self.limits = limits
        register_errors(self)
        register_pages(self)
        for name in DESCRIPTIONS:
            self.add_url_rule(f"/v1/{name}", name, self.analyse, methods=["POST"])
        self.add_url_rule("/healthz", "health", lambda: {"status": "ok"})
        self.metrics = observe(self, n_slots=2 * n_workers)  # old and new workers overlap in a reload
        guard(self, access)

    def analyse(self) -> Response:
        name, environ = str(request.endpoint), request.environ
        boundary = request.mimetype_params.get("boundary", "") if request.mimetype == "multipart/form-data" else None
        may_gzip = "HTTP_ACCEPT_ENCODING" in environ and request.accept_encodings["gzip"] > 0
        job = Job(name, boundary, _wanted(media_types(name)), may_gzip)
        with Body(self.limits) as body:
            body.read(request)
            g.bytes_in = body.size
            reply = self.lanes.run(job, body, environ["gunicorn.socket"]) if self.lanes else run(job, body.pieces)
        headers = {"Vary": "Accept, Accept-Encoding", "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
        if reply.is_gzip:
            headers["Content-Encoding"] = "gzip"
        if job.media_type != JSON:
            headers["Content-Security-Policy"] = POLICY
        return Response(reply.content, headers=headers, mimetype=job.media_type)


def _wanted(offered: Collection[str]) -> str:
    """The type that `Accept` prefers. JSON wins a tie, and is also the answer to types that are not offered."""
    if request.environ.get("HTTP_ACCEPT", "*/*") in ("*/*", JSON):
        return JSON
    accepted = request.accept_mimetypes
    if "image/gif" in accepted.values():  # Java sends "text/html, image/gif, ..." unless told otherwise
        return JSON
    without_parameters = type(accepted)([(kind.partition(";")[0].strip(), quality) for kind, quality in accepted])
    return without_parameters.best_match([JSON, *offered], JSON)
