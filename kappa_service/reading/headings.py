"""Says what a heading suggests. That may break a tie or prompt a question, but a column's values come first."""

import re
from functools import lru_cache

# Without case, spaces or a closing "id" or "name". Likeliest first.
_NAMES = {
    "subject": """
        subject item task unit case patient participant document doc example sample record question clip image img
        video audio slide essay student sentence review tweet post object target specimen lesion file filename uid
        uuid id index idx row nr num number name # unnamed0 indexlevel0 objet sujet fall 编号 編號
    """,
    "rater": """
        rater annotator coder judge worker observer labeler labeller reviewer grader marker reader assessor
        evaluator examiner scorer user expert doctor completedby annotatedby ratedby createdby username email model
        initials yourname listener screener clinician radiologist pathologist
        bewerter annotateur évaluateur evaluador 评分者 評分者
    """,
    "label": """
        label rating score category class code answer annotation response value grade judgment judgement decision
        choice diagnosis vote verdict tag result labels bewertung 标签 標籤
    """,
    "question": "question criterion criteria dimension aspect attribute variable metric",
    "field": "key field property event",  # in a log, what a row's value is about
    "condition": "system model condition method variant side",
    "round": "round session occasion reading repeat repetition replicate run trial attempt pass visit wave",
    "frequency": "frequency freq n count frequencies counts nsubjects anzahl",
    "cluster": "cluster",
    "index": "index idx row nr num number # unnamed0 indexlevel0",
    "person": "name participant student id",  # in a form's export, one who rates
    "respondent": "subject subj participant respondent name",  # in an experiment, one who rates the stimuli
    "wording": "text sentence utterance content prompt title body",
    "text": """
        text comment comments note notes remark remarks description content title prompt body url reason rationale
        date time timestamp createdat updatedat submittedat leadtime duration seconds site batch
        group split source age sex gender week round project dataset language lang total sum
    """,
}
ROLES = {role: {name: rank for rank, name in enumerate(names.split())} for role, names in _NAMES.items()}

_SUMMARIES = """
    consensus majority maj final adjudicated resolved mean average avg median zscore normalised normalized
    agree agreed agreement match diff difference
"""
_ASIDES = "confidence certainty comment comments note notes reason rationale explanation complete status"
_MEASURES = "time seconds secs sec ms duration latency elapsed cost tokens length len count version year temperature"
_REFERENCES = "gold truth groundtruth reference key"


@lru_cache(4096)
def plain_name(name: str) -> str:
    """Reduce a heading to its letters. Of a nested key such as `votes.worker_id`, only the last step counts."""
    letters = re.sub(r"[^\w#]|_", "", re.sub(r"^.*\w\.(?=[^\W\d]{3})", "", name[:100]).casefold())
    is_known = any(letters in role for role in ROLES.values())
    return letters if is_known else re.sub(r"(?<=..)(id|name|no|number)$", "", letters)


@lru_cache(4096)
def words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:100]).casefold())


def _mentions(name: str, some: str) -> bool:
    return not set(words(name)).isdisjoint(some.split())


def has_role(name: str, role: str) -> bool:
    return plain_name(name) in ROLES[role]


def is_id_name(name: str) -> bool:
    return has_role(name, "subject") or bool(re.search(r"[ _.-](id|ID|Id)$|[A-Za-z]Id$|[a-z]ID$", name))


def is_key_name(name: str) -> bool:
    """Such as `doc_id`, which never heads ratings. `Student` may."""
    return bool(re.search(r"(^|[ _.-])(id|ID|Id)$|[A-Za-z]Id$|[a-z]ID$", name)) or has_role(name, "index")


def is_round_name(name: str) -> bool:
    """Such as `t1`, `Time 2` or `retest`."""
    is_numbered = stem(name) != name.casefold() and (
        has_role(stem(name), "round") or stem(name) in ("t", "time", "read", "day", "week")
    )
    return is_numbered or name.casefold() in ("test", "retest", "first", "second", "1st", "2nd", "3rd")


def is_total_name(name: str) -> bool:
    return plain_name(name) in ("total", "totals", "sum", "all", "grandtotal", "mean", "average", "median", "sd")


def is_known_heading(name: str) -> bool:
    return any(plain_name(name) in role for role in ROLES.values())


def style(name: str) -> tuple[bool, bool]:
    """Describe how a heading is written: whether it starts with a capital, and whether it has an underscore."""
    return name[:1].isupper(), "_" in name


@lru_cache(4096)
def stem(name: str) -> str:
    """Strip the number or letter that makes a heading one of a series. `Rater 2` and `rater_B` are both "rater"."""
    return re.sub(r"(?<=.)([\s_.#-]*\(?\d+\)?|[\s_.-]+[A-Za-z]|(?<=[a-z])[A-Z])$", "", name[-100:], count=1).casefold()


def is_unnamed(name: str) -> bool:
    return bool(re.fullmatch(r"column \d+|Unnamed: \d+|", name))


def is_about_ratings(name: str) -> bool:
    """It sums the ratings up or remarks on them, as `Majority vote` and `rater1_confidence` do."""
    return _mentions(name, f"{_SUMMARIES} {_ASIDES}") or is_total_name(name)


def is_attribute_name(name: str) -> bool:
    """It describes a subject or a rating, as `age` and `latency_s` do."""
    return has_role(name, "text") or _mentions(name, _MEASURES)


def is_reference_name(name: str) -> bool:
    return _mentions(name, _REFERENCES) and name.casefold() != "key" and not name.endswith("_key")


def is_full_name(name: str) -> bool:
    """Such as `Sarah Gold` or `Dr. Roth`; not `Gold Standard`, `Expert Gold` or `Answer Key`."""
    given, *rest = words(name) or [""]
    is_term = _mentions(given, f"{_REFERENCES} {_SUMMARIES} ground") or any(given in role for role in ROLES.values())
    return name.istitle() and len(rest) == 1 and len(rest[0]) > 1 and not is_term


def is_rater_name(name: str) -> bool:
    """Such as `rater 1`, `Coder_B`, `R2` or `label_annotator3`."""
    letters = plain_name(name)
    if re.fullmatch(r"r\d+", letters) or letters.startswith(tuple(ROLES["rater"])):
        return True
    return len(words(name)) < 5 and any(word in ROLES["rater"] for word in words(name))


def is_rater_id_name(name: str) -> bool:
    """Such as `crowd_worker_id` or `judge_model`."""
    return is_rater_name(name) and (is_key_name(name) or (len(words(name)) > 1 and name.casefold().endswith("model")))


def is_numbered_rater(name: str) -> bool:
    """One rater among several, and not a column of their ids or of anything else about them."""
    is_other = is_about_ratings(name) or is_attribute_name(name) or is_id_name(name)
    return is_rater_name(name) and not has_role(name, "rater") and not is_other


def is_numbered_label(name: str) -> bool:
    """Such as `rating_2`. Where no column names a rater, these are the raters'."""
    return name[-1:].isdecimal() and has_role(stem(name), "label")


def is_subject_heading(name: str) -> bool:
    """One subject among several, as `item 3`, `Q7` or a question on a form is."""
    is_numbered = name[-1:].isdecimal() and (
        has_role(stem(name), "subject") or stem(name) in ("q", "s", "stimulus", "vignette")
    )
    return is_numbered or name.endswith("?") or len(words(name)) > 5
