"""Argilla: records as its client writes them, nested or flattened."""

from typing import Any

from schemas.problems import counted
from service.importers.exports import Answers, cannot_tell, left_out
from service.importers.source import Hints, Source


def is_record(record: dict[str, Any]) -> bool:
    return type(record.get("responses")) is dict or any(key.endswith(".responses.users") for key in record)


def read_records(records: list[dict[str, Any]], hints: Hints) -> Source:
    answers, n_unsubmitted, n_unmarked = Answers(hints), 0, 0
    is_flat = any(key.endswith((".responses", ".suggestion")) for key in set().union(*records))

    def read_record(number: int, record: dict[str, Any]) -> None:
        nonlocal n_unsubmitted, n_unmarked
        subject, record = record.get("id", number), _nested(record) if is_flat else record
        by_user: dict[Any, dict[str, Any]] = {}
        unsubmitted = set()
        for question, responses in (record.get("responses") or {}).items():
            name = question.strip()
            for response in responses or ():
                user, status = response["user_id"], response.get("status")
                if status is None:
                    n_unmarked += 1
                elif status.casefold() != "submitted":
                    unsubmitted.add(user)
                    continue
                if user not in by_user:
                    by_user[user] = {}
                    answers.add(number, subject, user, by_user[user])
                by_user[user][name] = response.get("value")
        n_unsubmitted += len(unsubmitted)
        if suggestions := record.get("suggestions"):
            for agent, given in _by_agent(suggestions).items():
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


def _by_agent(suggestions: dict[str, Any]) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    for question, suggestion in suggestions.items():
        found.setdefault(str(suggestion.get("agent") or "suggestion"), {})[question.strip()] = suggestion.get("value")
    return found


def _nested(record: dict[str, Any]) -> dict[str, Any]:
    """A flattened record's responses and suggestions, in the nested form."""
    responses, suggestions = dict(record.get("responses") or {}), dict(record.get("suggestions") or {})
    for key, value in record.items():
        question, dot, kind = key.rpartition(".")
        if dot and kind == "responses" and value:
            given = zip(record[f"{key}.users"], value, record.get(f"{key}.status") or [None] * len(value), strict=True)
            responses[question] = [{"user_id": user, "value": x, "status": status} for user, x, status in given]
        elif dot and kind == "suggestion" and value is not None:
            suggestions[question] = {"agent": record.get(f"{key}.agent"), "value": value}
    return {"responses": responses, "suggestions": suggestions}
