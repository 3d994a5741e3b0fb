"""Argilla: records as its client writes them, nested or flattened."""

from collections.abc import Iterator
from typing import Any

from schemas.problems import counted
from service.importers.exports import Answers, cannot_tell, left_out
from service.importers.source import Hints, Source


def is_record(record: dict[str, Any]) -> bool:
    return type(record.get("responses")) is dict or any(key.endswith(".responses.users") for key in record)


def read_records(records: list[dict[str, Any]], hints: Hints) -> Source:
    answers, n_unsubmitted, n_unmarked = Answers(hints), 0, 0

    def read_record(number: int, record: dict[str, Any]) -> None:
        nonlocal n_unsubmitted, n_unmarked
        subject = record.get("id", number)
        by_user: dict[Any, dict[str, Any]] = {}
        unsubmitted = set()
        for question, user, value, status in _responses(record):
            n_unmarked += status is None
            if status is None or status.casefold() == "submitted":
                by_user.setdefault(user, {})[question.strip()] = value
            else:
                unsubmitted.add(user)
        n_unsubmitted += len(unsubmitted)
        for user, given in by_user.items():
            answers.add(number, subject, user, given)
        by_agent: dict[str, dict[str, Any]] = {}
        for question, agent, value in _suggestions(record):
            by_agent.setdefault(str(agent or "suggestion"), {})[question.strip()] = value
        for agent, given in by_agent.items():
            answers.add_prediction(number, subject, agent, given)

    answers.read(records, read_record, "Argilla")
    if n_unsubmitted:
        answers.notices.append(left_out(f"Left out {counted(n_unsubmitted, 'discarded or draft response')}."))
    if n_unmarked:
        message = (
            "This export does not say which responses were discarded or are drafts, so all of them count. "
            "`records.to_list(flatten=True)`, saved as JSON, keeps their status."
        )
        answers.notices.append(cannot_tell(message))
    return answers.source("argilla", len(records), kinds_known=False)


def _responses(record: dict[str, Any]) -> Iterator[tuple[str, Any, Any, str | None]]:
    for question, responses in (record.get("responses") or {}).items():
        for response in responses or ():
            yield question, response["user_id"], response.get("value"), response.get("status")
    for key, values in record.items():
        if values and key.endswith(".responses"):
            statuses = record.get(f"{key}.status") or [None] * len(values)
            for user, value, status in zip(record[f"{key}.users"], values, statuses, strict=True):
                yield key.removesuffix(".responses"), user, value, status


def _suggestions(record: dict[str, Any]) -> Iterator[tuple[str, Any, Any]]:
    for question, suggestion in (record.get("suggestions") or {}).items():
        yield question, suggestion.get("agent"), suggestion.get("value")
    for key, value in record.items():
        if value is not None and key.endswith(".suggestion"):
            yield key.removesuffix(".suggestion"), record.get(f"{key}.agent"), value
