"""Ordinary mishaps must cost a server little. Each runs against a real one on loopback."""

import gzip
import json
import os
import select
import shutil
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from benchmarks.harness import Client, service
from benchmarks.studies import study
from kappa_service.service.server import Deadlines
from tests.service.test_server import BODY, PADDED, TABLE, started_upload

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

SLOW = study(np.random.default_rng(0), 200, 20).body(bootstrap={"method": "bca", "resamples": 100_000})  # long work


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def is_idle(server):
    before = server.processor_seconds()
    time.sleep(0.5)
    return abs(server.processor_seconds() - before) < 0.03


def connect(server):
    return socket.create_connection(("127.0.0.1", server.port), timeout=30)


def slow_request(server):
    connection = connect(server)
    connection.sendall(b"POST /v1/pairwise HTTP/1.1\r\nHost: test\r\nContent-Length: %d\r\n\r\n%s" % (len(SLOW), SLOW))
    return connection


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="module")
def server(folder):
    """Started with few files allowed, in a folder whose modules would shadow its own."""
    for module in ("service", "numpy", "kappa_service"):
        (folder / f"{module}.py").write_text("raise SystemExit('a module of the working directory was run')")
    (folder / "tmp").mkdir()
    limited = ["sh", "-c", 'ulimit -n 256 && exec "$@"', "sh"]
    settings = {"TMPDIR": str(folder / "tmp"), "KAPPA_IDLE_SECONDS": "600"}
    with (folder / "log").open("w") as log, service(log=log, launcher=limited, cwd=folder, **settings) as started:
        yield started


def test_the_working_directory_is_not_imported_and_no_temporary_folder_is_needed(server, folder):
    shutil.rmtree(folder / "tmp")
    client = Client(server.port)
    assert [client.send("POST", "/v1/scott", body)[0] for body in (BODY, PADDED)] == [200, 200]
    assert b'kappa_requests_total{endpoint="/v1/scott",status="200"} 2.0' in client.send("GET", "/metrics")[1]
    (folder / "tmp").mkdir()


def test_refused_bodies_are_not_kept(server):
    body = study(np.random.default_rng(0), 100_000, 5).body()
    body = body[: body.rindex(b'"', 0, -4)] + b'"typo"]]}'

    def peak(n_rounds):
        with ThreadPoolExecutor(4) as pool:
            statuses = pool.map(lambda _: Client(server.port).send("POST", "/v1/fleiss", body)[0], range(4 * n_rounds))
            assert set(statuses) == {422}
        return server.megabytes()

    eventually(lambda: is_idle(server))
    warm = peak(2)
    assert peak(8) < warm + 100  # each parsed body takes about 20 MB


def test_a_caller_who_hangs_up_stops_their_job_whether_running_or_queued(server, folder):
    with ExitStack() as callers:
        for _ in range(3):
            callers.enter_context(slow_request(server))
        time.sleep(0.5)

    def statuses():
        lines = map(json.loads, (folder / "log").read_text().splitlines())
        return [line["status"] for line in lines if line["endpoint"] == "/v1/pairwise"]

    eventually(lambda: len(statuses()) == 3)
    assert statuses() == [499] * 3
    eventually(lambda: is_idle(server))


def test_unfinished_chunked_and_packed_uploads_keep_nobody_out(server):
    packed = gzip.compress(b" " * (2 << 20) + os.urandom(1 << 18))[:-8]
    with ExitStack() as uploads:
        for headers, start in [(b"", b" " * (2 << 20)), (b"Content-Encoding: gzip\r\n", packed)] * 3:
            head = b"POST /v1/cohen HTTP/1.1\r\nHost: test\r\nTransfer-Encoding: chunked\r\n%s\r\n" % headers
            uploads.enter_context(connect(server)).sendall(head + b"%x\r\n%s\r\n" % (len(start), start))
        assert Client(server.port).send("POST", "/v1/cohen", PADDED)[0] == 200


@pytest.mark.parametrize("chunks", [b"zz\r\n{}\r\n", b"2\r\n{}xx", b"2;\x00\r\n{}\r\n", b"0\r\nbad trailer\r\n\r\n"])
def test_a_malformed_chunk_is_a_400(server, chunks):
    with connect(server) as connection:
        connection.sendall(b"POST /v1/cohen HTTP/1.1\r\nHost: test\r\nTransfer-Encoding: chunked\r\n\r\n" + chunks)
        assert connection.recv(100).startswith(b"HTTP/1.1 400")


def test_more_silent_connections_than_open_files_hold_up_nobody(server):
    worker = server.pids()[1]
    with ExitStack() as silent:
        for _ in range(300):
            silent.enter_context(connect(server))
        assert Client(server.port).post("cohen", TABLE)["kappa"] == approx(0.375)
    assert server.pids()[1] == worker


def test_a_killed_worker_takes_its_job_with_it_and_is_replaced(server):
    eventually(lambda: is_idle(server))
    worker, *runners = server.pids()[1:]
    with slow_request(server):
        eventually(lambda: not is_idle(server))
        os.kill(worker, signal.SIGKILL)
        eventually(lambda: not any(map(is_running, runners)))
    assert Client(server.port).post("cohen", TABLE)["kappa"] == approx(0.375)


def test_a_job_past_its_memory_or_time_is_refused_by_name():
    nested = b'{"levels": [0, 1], "ratings": [' + b",".join([b"[[[[[[[[]]]]]]]]"] * 1_000_000) + b"]}"
    with service(KAPPA_MAX_SECONDS="8", KAPPA_MAX_MEMORY_BYTES="350000000") as server:
        status, content = Client(server.port).send("POST", "/v1/fleiss", nested)
        assert (status, b"KAPPA_MAX_MEMORY_BYTES" in content) == (413, True)
    with service(KAPPA_MAX_SECONDS="1") as server:
        status, content = Client(server.port).send("POST", "/v1/pairwise", SLOW)
        assert (status, b"KAPPA_MAX_SECONDS" in content) == (422, True)


def is_refused(server):
    try:
        connect(server).close()
    except ConnectionError:
        return True
    return False


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_when_the_master_ends_the_port_closes_and_every_caller_gets_an_answer(stop):
    with service(KAPPA_MAX_SECONDS="6") as server, ExitStack() as stack:
        processes = server.pids()
        callers = [stack.enter_context(slow_request(server)) for _ in range(5)]
        Client(server.port).post("cohen", TABLE)  # It is accepted after them, so they are in flight.
        server.process.send_signal(stop)
        eventually(lambda: is_refused(server))
        assert sorted(caller.recv(12) for caller in callers) == [b"HTTP/1.1 422"] + [b"HTTP/1.1 503"] * 4
        stack.close()
        eventually(lambda: not any(map(is_running, processes)))


def test_an_upload_under_way_is_answered_by_a_stopping_server():
    with service(KAPPA_IDLE_SECONDS="600") as server, started_upload(server, len(BODY), BODY[:10]) as connection:
        Client(server.port).send("GET", "/healthz")  # It is accepted after the upload, so that one is in flight.
        server.process.terminate()
        eventually(lambda: is_refused(server))
        connection.sendall(BODY[10:])
        assert connection.recv(12) in (b"HTTP/1.1 200", b"HTTP/1.1 503")


def test_a_small_request_is_answered_before_any_long_job_ahead_of_it(server):
    with ExitStack() as stack:
        callers = [stack.enter_context(slow_request(server)) for _ in range(8)]
        assert Client(server.port).post("cohen", TABLE)["kappa"] == approx(0.375)
        assert select.select(callers, [], [], 0)[0] == []


def test_an_answer_that_finds_no_room_arrives_whole_from_its_runner(server):
    crowd = study(np.random.default_rng(0), 12, 200, k=2).body()
    with ExitStack() as uploads:
        for size in (100 << 20, 79 << 20):  # With the next four, they leave 5 MB of room.
            uploads.enter_context(started_upload(server, size + 1, b" " * size))
        for size in (23 << 20, 11 << 20, 6 << 20, 4 << 20):
            uploads.enter_context(started_upload(server, size + 1, b" " * size))
        eventually(lambda: is_idle(server))
        client = Client(server.port)
        for _ in range(2):  # The second shows that the first gave its lane back.
            assert len(json.loads(client.timed("/v1/pairwise", crowd)[1])["pairs"]) == 200 * 199 // 2


def test_killed_runners_and_keepers_are_replaced():
    with service() as server:
        worker, *helpers = server.pids()[1:]
        runners = [pid for pid in helpers if server.pids(pid) == [pid]]
        for pid in runners:
            os.kill(pid, signal.SIGKILL)
        eventually(lambda: not any(map(is_running, runners)))
        assert Client(server.port).send("POST", "/v1/cohen", BODY)[0] == 200
        assert server.pids()[1] == worker

        for pid in server.pids()[2:]:
            os.kill(pid, signal.SIGKILL)
        assert Client(server.port).send("POST", "/v1/cohen", BODY)[0] == 503
        eventually(lambda: not is_running(worker))
        assert Client(server.port).send("POST", "/v1/cohen", BODY)[0] == 200


def test_a_caller_who_never_closes_holds_up_nobody(server):
    """gunicorn alone would wait for such a caller in the loop that serves everyone."""
    with connect(server) as lingering:
        lingering.sendall(b"GET /healthz HTTP/1.1\r\nHost: test\r\nConnection: close\r\n\r\n")
        assert lingering.makefile("rb").read().startswith(b"HTTP/1.1 200")
        lingering.sendall(b" " * (16 << 20))  # gunicorn would read 64 kB of these, and reset the connection.
        assert Client(server.port).send("GET", "/healthz")[0] == 200


def test_a_connection_is_cut_at_its_deadline():
    ours, theirs = socket.socketpair()
    with ours, theirs, Deadlines(0).watching(ours):
        theirs.settimeout(60)
        assert theirs.recv(1) == b""


def test_a_log_that_cannot_be_written_costs_no_answer():
    with open("/dev/full", "w") as full, service(log=full) as server:
        assert Client(server.port).post("cohen", TABLE)["kappa"] == approx(0.375)


def test_the_memory_of_a_large_body_is_given_back(server):
    client, body = Client(server.port), BODY + b" " * 150_000_000
    client.timed("/v1/cohen", body[:30_000_000])
    eventually(lambda: is_idle(server))
    before = server.megabytes()

    client.timed("/v1/cohen", body)

    eventually(lambda: is_idle(server) and server.megabytes() < before + 50)
