"""Through real gunicorn servers on loopback."""

import gzip
import inspect
import json
import os
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from gunicorn.workers.gthread import ThreadWorker
from pytest import approx

from benchmarks.harness import COMMAND, Client, nginx, service
from benchmarks.studies import study
from kappa_service.service.forms import read_parts
from kappa_service.service.server import Worker
from kappa_service.service.settings import usable_cpus
from tests.conftest import program

TABLE = {"levels": ["secret-yes", "no"], "table": [[60, 10], [15, 15]]}
BODY = json.dumps(TABLE).encode()
PADDED = BODY + b" " * (25 << 20)  # large enough for the heavy lane


def started_upload(server, size, sent):
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=30)
    connection.sendall(b"POST /v1/cohen HTTP/1.1\r\nHost: test\r\nContent-Length: %d\r\n\r\n%s" % (size, sent))
    return connection


@pytest.mark.parametrize("body", [BODY, PADDED], ids=["small", "heavy"])
def test_whole_and_chunked_bodies(live, body):
    for sent in (body, iter([body[:9], body[9:]])):
        assert json.loads(Client(live.port).timed("/v1/cohen", sent)[1])["kappa"] == approx(0.375)


def test_a_heavy_job_is_refused_like_any_other(live):
    status, content = Client(live.port).send("POST", "/v1/cohen", PADDED.replace(b"60", b"-1"))
    assert (status, json.loads(content)["errors"][0]["pointer"]) == (422, "/table/0/0")


def test_a_large_answer_is_packed_on_request(live):
    client = Client(live.port)
    _, content = client.timed(
        "/v1/pairwise", study(np.random.default_rng(0), 30, 40).body(), {"Accept-Encoding": "gzip"}
    )
    assert len(json.loads(gzip.decompress(content))["pairs"]) == 780


def test_too_large_a_body_is_refused_and_never_cut():
    with service(KAPPA_MAX_BODY_BYTES="1000") as server:
        for body in (BODY + b" " * 1000, iter([BODY, b" " * 1000]), PADDED):
            assert Client(server.port).send("POST", "/v1/cohen", body)[0] == 413
        packed = gzip.compress(BODY + b" " * 1000)
        assert Client(server.port).send("POST", "/v1/cohen", packed, {"Content-Encoding": "gzip"})[0] == 413
        assert Client(server.port).send("POST", "/v1/cohen", iter([BODY.ljust(1000)]))[0] == 200


def test_stalled_uploads_block_nobody_and_time_out():
    with service(KAPPA_IDLE_SECONDS="2") as server:
        stalled = [started_upload(server, 60 << 20, b"{") for _ in range(20)]
        assert Client(server.port).post("cohen", TABLE)["kappa"] == approx(0.375)
        for connection in stalled:
            with connection:
                assert connection.recv(100).startswith(b"HTTP/1.1 408")


def test_malformed_http_gets_a_problem_document_without_its_bytes(live):
    with socket.create_connection(("127.0.0.1", live.port), timeout=30) as connection:
        connection.sendall(b'["secret-yes", "no"]\r\n\r\n')
        answer = connection.makefile("rb").read()
    assert json.loads(answer.partition(b"\r\n\r\n")[2])["status"] == 400
    assert b"secret" not in answer


def test_a_small_answer_arrives_in_one_piece_after_100_continue(live):
    with socket.create_connection(("127.0.0.1", live.port), timeout=30) as connection:
        connection.sendall(
            b"POST /v1/cohen HTTP/1.1\r\nHost: test\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n" % len(BODY)
        )
        assert connection.recv(1000).startswith(b"HTTP/1.1 100")
        connection.sendall(BODY)
        assert json.loads(connection.recv(1 << 16).partition(b"\r\n\r\n")[2])["kappa"] == approx(0.375)


def test_an_answer_with_no_body_is_sent(live):
    client = Client(live.port)
    assert client.send("HEAD", "/healthz") == (200, b"")
    assert client.send("GET", "/docs/swagger-ui.css")[1].startswith(b".swagger-ui")


def test_the_worker_overrides_only_methods_that_the_pinned_gunicorn_has():
    overrides = {name: method for name, method in vars(Worker).items() if inspect.isfunction(method)}
    assert set(overrides) == {"set_accept_enabled", "handle", "handle_error"}
    for name, method in overrides.items():
        assert list(inspect.signature(method).parameters) == list(
            inspect.signature(getattr(ThreadWorker, name)).parameters
        )


def test_a_file_name_as_dotnet_sends_it():
    names = "filename=\"=?utf-8?B?Wm/Dqy5jc3Y=?=\"; filename*=utf-8''Zo%C3%AB.csv"
    body = f"--b\r\nContent-Disposition: form-data; name=file; {names}\r\n\r\na,b\r\n--b--\r\n"
    assert read_parts([body.encode()], "b")["file"][0].name == "Zoë.csv"


def test_keys_and_origins():
    with service(KAPPA_API_KEYS="first, second", KAPPA_CORS_ORIGINS="https://app.example.com") as server:
        client = Client(server.port)
        for key, status in (
            ("", 401),
            ("Bearer firs", 401),
            ("Basic first", 401),
            ("Bearer é", 401),
            ("Bearer second", 200),
        ):
            assert client.send("POST", "/v1/cohen", BODY, {"Authorization": key})[0] == status
            assert client.send("GET", "/metrics", None, {"Authorization": key})[0] == status
        assert client.send("POST", "//v1/cohen", BODY)[0] != 200
        assert client.send("GET", "/healthz")[0] == 200
        for origin, allowed in (("https://app.example.com", True), ("https://app.example.com.test", False)):
            client.send("OPTIONS", "/v1/cohen", None, {"Origin": origin, "Access-Control-Request-Method": "POST"})
            assert client.response.getheader("Access-Control-Allow-Origin") == (origin if allowed else None)
        client.send("POST", "/v1/cohen", BODY, {"Origin": "https://app.example.com"})
        assert "Retry-After" in client.response.getheader("Access-Control-Expose-Headers")


def test_cors_is_off_by_default(live):
    client = Client(live.port)
    client.send("POST", "/v1/cohen", BODY, {"Origin": "https://app.example.com"})
    assert client.response.getheader("Access-Control-Allow-Origin") is None


def test_metrics_add_up_over_workers_and_logs_hold_no_ratings(tmp_path):
    with (tmp_path / "log").open("w") as log, service(workers=2, log=log) as server:
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda _: Client(server.port).post("cohen", TABLE), range(40)))
        client = Client(server.port)
        client.send("POST", "/secret-path?secret", BODY, {"X-Request-ID": "trace-7"})
        assert client.response.getheader("X-Request-ID") == "trace-7"
        client.send("POST", "/v1/cohen", BODY.replace(b'"no"', b'"secret-yes"'), {"X-Request-ID": "secret id"})
        metrics = client.send("GET", "/metrics")[1].decode()
        client.connection.close()
    assert 'kappa_requests_total{endpoint="/v1/cohen",status="200"} 40.0' in metrics
    text = (tmp_path / "log").read_text()
    assert [line["status"] for line in map(json.loads, text.splitlines()) if line["request_id"] == "trace-7"] == [404]
    assert "secret" not in text + metrics


@pytest.mark.parametrize(
    "setting",
    ["KAPPA_PORT=http", "KAPPA_WORKERS=0", "KAPPA_MAX_LEVELS=-1", "KAPPA_API_KEYS=,", "KAPPA_CORS_ORIGINS=example.com"],
)
def test_a_bad_setting_stops_the_start(setting):
    name, value = setting.split("=")
    run = subprocess.run(
        [COMMAND],
        env=os.environ | {name: value},
        capture_output=True,
        text=True,
        timeout=30,
    )
    assert run.returncode == 2
    assert run.stderr.startswith(f"kappa-service: {name} must be")


def test_workers_fit_the_cpu_quota(tmp_path):
    (tmp_path / "cpu.max").write_text("50000 100000\n")
    assert usable_cpus(tmp_path) == 1
    (tmp_path / "cpu.max").write_text("max 100000\n")
    assert usable_cpus(tmp_path) == usable_cpus(tmp_path / "absent")


def test_nginx_hides_a_dead_replica():
    path = program("nginx")
    with service() as first, service() as second, nginx([first, second], path) as proxy:
        client = Client(proxy.port)
        assert client.post("cohen", TABLE)["kappa"] == approx(0.375)
        os.killpg(first.process.pid, signal.SIGKILL)
        assert [client.send("POST", "/v1/cohen", body)[0] for body in (BODY, BODY, PADDED, PADDED)] == [200] * 4
        status, content = client.send("POST", "/v1/cohen", None, {"Content-Length": str(513 << 20)})
        assert (status, json.loads(content)["errors"][0]["code"]) == (413, "limit")
        assert client.response.getheader("Access-Control-Allow-Origin") == "*"
        os.killpg(second.process.pid, signal.SIGKILL)
        client = Client(proxy.port)
        assert client.send("POST", "/v1/cohen", BODY)[0] == 503
        assert client.response.getheader("Access-Control-Allow-Origin") == "*"
        assert client.response.getheader("Access-Control-Expose-Headers") == "Retry-After"


@pytest.mark.parametrize(
    ("accept", "kind"),
    [
        ("text/html; charset=utf-8", "text/html"),
        ("text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8", "text/html"),
        ("text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2", "application/json"),  # Java's default
        ("application/json, text/plain, */*", "application/json"),
        ("text/html;q=0.5, application/json; charset=utf-8", "application/json"),
        ("application/xml", "application/json"),
    ],
)
def test_accept(api, accept, kind):
    assert api.send("report", TABLE, headers={"Accept": accept}).mimetype == kind
