"""The manual's webhook recipe, between a stand-in for Label Studio and the real service.

The messages have the fields that Label Studio's source gives them (webhooks/utils.py, webhooks/models.py, tasks/api.py
and data_manager/serializers.py). Its webhook carries one annotation and a bare task, so the recipe must fetch the rest.
"""

import sys
from threading import Thread

import pytest
import requests
from flask import Flask, abort, request
from pytest import approx
from werkzeug.serving import make_server

from benchmarks.harness import Server, free_port
from tests.analyses.test_subjects import CONFIG, TEXT, name, result, tone
from tests.test_docs import blocks

TIME = "2026-03-02T09:00:00.000000Z"
PROJECT = {"id": 3, "title": "Tickets", "maximum_annotations": 3}
PROJECT["label_config"] = CONFIG.replace("</View>", '<TextArea name="comment" toName="item"/></View>')


class LabelStudio:
    """Keeps annotations, serves each task's, and calls the webhook when one is submitted or edited."""

    def __init__(self):
        self.annotations, self.webhook, self.app = {}, None, Flask(__name__)
        self.app.post("/api/token/refresh/")(self.refresh)
        self.app.get("/api/tasks/<int:number>/")(self.task)

    def refresh(self):
        return {"access": "short-lived"} if request.json == {"refresh": "personal"} else abort(401)

    def task(self, number):
        if request.headers.get("Authorization") != "Bearer short-lived":
            abort(401)
        own = [
            each | {"completed_by": {"id": user, "email": f"{user}@example.org", "first_name": "", "avatar": None}}
            for (task, user), each in self.annotations.items()
            if task == number
        ]
        listed = {
            "annotations": own,
            "predictions": [],
            "drafts": [],
            "annotators": [each["updated_by"] for each in own],
        }
        return _bare_task(number) | listed | {"annotations_results": "", "updated_by": [{"user_id": 1}]}

    def submit(self, task, user, *results, is_skip=False):
        action = "ANNOTATION_UPDATED" if (task, user) in self.annotations else "ANNOTATION_CREATED"
        annotation = {"id": 10 * task + user, "task": task, "project": 3, "completed_by": user, "updated_by": user}
        annotation |= {"result": list(results), "was_cancelled": is_skip, "ground_truth": False, "lead_time": 4.2}
        self.annotations[task, user] = annotation = annotation | {"created_at": TIME, "updated_at": TIME}
        response = self.send({"action": action, "annotation": annotation, "project": PROJECT, "task": _bare_task(task)})
        assert response.status_code == 200
        return response.json()["agreement"], response.json()["needs_review"]

    def send(self, event, secret="shared"):
        return requests.post(self.webhook, json=event, headers={"X-Secret": secret}, timeout=30)


def _bare_task(number):
    return {"id": number, "data": {"item": TEXT}, "meta": {}, "project": 3, "is_labeled": False, "created_at": TIME}


@pytest.fixture(scope="module")
def studio(live, tmp_path_factory):
    folder, studio, port = tmp_path_factory.mktemp("recipe"), LabelStudio(), free_port()
    recipe = blocks("docs/subjects.md", "python", "Review from a webhook")[0]
    (folder / "review.py").write_text(recipe.replace("http://127.0.0.1:8000", live.url))
    server = make_server("127.0.0.1", 0, studio.app)
    Thread(target=server.serve_forever, daemon=True).start()
    settings = {
        "LABEL_STUDIO_URL": f"http://127.0.0.1:{server.port}",
        "LABEL_STUDIO_TOKEN": "personal",
        "WEBHOOK_SECRET": "shared",
    }
    command = [sys.executable, "-m", "gunicorn", "review:app", "--bind", f"127.0.0.1:{port}", "--no-control-socket"]
    with Server(command, port, settings, cwd=folder) as receiver:
        studio.webhook = receiver.url
        yield studio
    server.shutdown()


def test_a_task_needs_review_while_its_annotations_differ(studio):
    def comment(text):
        return result("comment", "textarea", text=[text])

    assert studio.submit(1, 4, is_skip=True) == (None, False)
    assert studio.submit(1, 1, tone("kind"), name(0, 4), name(10, 16), comment("easy")) == (None, False)
    assert studio.submit(1, 2, tone("rude"), name(0, 4)) == (approx((0 + 2 / 3) / 2), True)
    assert studio.submit(1, 2, tone("kind"), name(0, 4), comment("hard")) == (approx((1 + 2 / 3) / 2), False)


def test_other_events_are_passed_over_and_a_wrong_secret_is_refused(studio):
    event = {"action": "TASKS_CREATED", "tasks": [_bare_task(2)], "project": PROJECT}

    assert studio.send(event).json() == {}
    assert studio.send(event, secret="wrong").status_code == 401
