"""The Flask application."""

from collections.abc import Collection, Iterable
from contextlib import ExitStack
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Response, g, request
from werkzeug.wsgi import ClosingIterator

from kappa_service.dispatch.analysis import JSON
from kappa_service.dispatch.catalogue import ANALYSES
from kappa_service.render.page import POLICY
from kappa_service.service.access import guard
from kappa_service.service.body import Body
from kappa_service.service.caller import Caller
from kappa_service.service.errors import register_errors
from kappa_service.service.job import run
from kappa_service.service.lanes import Lanes
from kappa_service.service.messages import Job
from kappa_service.service.observe import observe
from kappa_service.service.pages import register_pages
from kappa_service.service.room import Room
from kappa_service.service.settings import Access, JobLimits

_UNTIL_SENT = "kappa_service.until_sent"


class App(Flask):
    lanes: Lanes | None = None  # each gunicorn worker starts its own; without them, a job runs in the request's thread

    def __init__(self, access: Access, limits: JobLimits, n_workers: int = 1) -> None:
        super().__init__(__name__)
        self.limits, self.room = limits, Room()
        register_errors(self)
        register_pages(self)
        for name in ANALYSES:
            self.add_url_rule(f"/v1/{name}", name, self.analyse, methods=["POST"])
        self.add_url_rule("/healthz", "health", lambda: {"status": "ok"})
        self.metrics = observe(self, n_slots=2 * n_workers)  # old and new workers overlap in a reload
        guard(self, access)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        """Give back what a request holds once its answer is sent, or however else it ends."""
        with ExitStack() as until_sent:
            environ[_UNTIL_SENT] = until_sent
            return ClosingIterator(self.wsgi_app(environ, start_response), until_sent.pop_all().close)

    def analyse(self) -> Response:
        name, environ = str(request.endpoint), request.environ
        boundary = request.mimetype_params.get("boundary", "") if request.mimetype == "multipart/form-data" else None
        may_gzip = "HTTP_ACCEPT_ENCODING" in environ and request.accept_encodings["gzip"] > 0
        job = Job(name, boundary, _wanted(ANALYSES[name].media_types), may_gzip)
        caller, until_sent = Caller(environ.get("gunicorn.socket")), environ[_UNTIL_SENT]
        body = Body(self.limits, self.room, caller)
        until_sent.callback(body.release)
        body.read(request)
        g.bytes_in = body.size
        reply = self.lanes.run(job, body, caller, until_sent) if self.lanes else run(job, body.pieces)
        headers = {"Vary": "Accept, Accept-Encoding", "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
        headers["Content-Length"] = str(reply.size)
        if reply.is_gzip:
            headers["Content-Encoding"] = "gzip"
        if job.media_type != JSON:
            headers["Content-Security-Policy"] = POLICY
        return Response(reply.pieces, headers=headers, mimetype=job.media_type)


def _wanted(offered: Collection[str]) -> str:
    """Return the type that `Accept` prefers. JSON wins a tie, and is also the answer to types that are not offered."""
    if request.environ.get("HTTP_ACCEPT", "*/*") in ("*/*", JSON):
        return JSON
    accepted = request.accept_mimetypes
    if "image/gif" in accepted.values():  # Java sends "text/html, image/gif, ..." unless told otherwise
        return JSON
    without_parameters = type(accepted)([(kind.partition(";")[0].strip(), quality) for kind, quality in accepted])
    return without_parameters.best_match([JSON, *offered], JSON)
