"""Reads an upload under the caller's options, as far as its questions, and gives each refusal a way out."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace

from kappa_service.lazy import lazy
from kappa_service.problems import Choice, Problem, Refusal, did_you_mean, refusal, show, show_some
from kappa_service.reading.choices import with_own_columns
from kappa_service.reading.containers.nesting import is_nested, lists_in
from kappa_service.reading.files import Upload, bad_file
from kappa_service.reading.frame import is_free_text, match_name
from kappa_service.reading.headings import has_role
from kappa_service.reading.inputs import Inputs
from kappa_service.reading.options import TAKE_ANY_KIND, FieldsByEndpoint, Options, rules_of
from kappa_service.reading.readers import read_source
from kappa_service.reading.source import ONLY_QUESTION, FileRules, Question, Source
from kappa_service.reading.suspect_cells import not_rated_by_default, only_ticks, stray_score
from kappa_service.reading.tables import Table
from kappa_service.reading.tools.annotations import NothingSubmitted
from kappa_service.results.base import Notice, Reading

_OWN_KINDS = ("regions", "preferences")
_VOTES = "preferences (a ranking, or votes whose sides are not the same for every rater)"
_MOST_BYTES_TRIED = 400_000_000  # over all the choices of one refusal, each of which reads the files again


class FileReading:
    def __init__(
        self,
        endpoint: str,
        files: Sequence[Upload | Table],
        options: Options,
        config: Upload | None,
        fields: FieldsByEndpoint,
    ) -> None:
        self.endpoint, self.own, self._fields = endpoint, options, fields
        self.rules = rules_of(options, endpoint, fields)
        self.inputs = Inputs(files, self.rules, config)

    def under(self, choice: Choice) -> "FileReading":
        """Give the reading that a caller would get by sending a choice back."""
        other = copy(self)
        for name in ("source", "names", "_builders"):
            vars(other).pop(name, None)
        other.own = self.own | with_own_columns(self.own, choice.options)
        other.rules = rules_of(other.own, self.endpoint, self._fields)
        other.inputs = self.inputs.under(other.rules)
        return other

    @lazy
    def source(self) -> Source:
        try:
            return self._read()
        except Refusal as error:
            first, *rest = error.problems
            if first.pointer != "/file" or error.status != 422 or isinstance(error, NothingSubmitted):
                raise
            raise Refusal([replace(first, choices=tuple(self._ways_out(first)) or None), *rest]) from None

    def _read(self) -> Source:
        return read_source(self.inputs, self.endpoint == "regions", self.endpoint in TAKE_ANY_KIND)

    def _ways_out(self, problem: Problem) -> Iterator[Choice]:
        """Try each choice, to show its subjects and raters; and add each general remedy that gives a reading."""
        own, general = list(problem.choices or ()), self._general_remedies()
        n_tried = min(_MOST_BYTES_TRIED // (1 + sum(file.size for file in self.inputs.files)), 16)
        for i, choice in enumerate(own + general if problem.code == "ambiguous" else general + own):
            try:
                yield self.under(choice)._read().sized(choice) if i < n_tried else choice
            except Refusal as error:
                if choice in own or error.problems[0].code == "ambiguous" != problem.code:
                    yield choice

    def _general_remedies(self) -> list[Choice]:
        tables, choices = self.inputs.opened_tables, []
        if len(tables) == 1 and (end := tables[0].first_block_end) and not self.rules.last_row:
            choices.append(Choice(f"The table ends at row {end}", {"last_row": end}))
        with suppress(Refusal):
            paths = lists_in(tables[0].first) if tables and self.rules.expand is None and is_nested(tables[0]) else {}
            choices += [Choice(f"Each member of the list {show(path)} is a row", {"expand": path}) for path in paths]
        may_be_text = not (self.rules.knows_ratings or self.rules.needs_text)
        if may_be_text and any(is_free_text(cells) for table in tables[:1] for cells in table.top.columns.values()):
            choices.append(Choice("The ratings are free text", {"scale": "text"}))
        return choices[:8]

    @lazy
    def _builders(self) -> dict[str, Callable[[], Question]]:
        """Each question that may be asked for by name."""
        is_for_labels = self.endpoint not in _OWN_KINDS
        return self._questions | (self.source.doubtful if is_for_labels else {})

    @property
    def _questions(self) -> dict[str, Callable[[], Question]]:
        source = self.source
        if self.endpoint in _OWN_KINDS:
            return source.regions if self.endpoint == "regions" else source.votes
        others = source.regions | source.votes if self.endpoint in TAKE_ANY_KIND else {}
        if self.endpoint == "inspect":  # It lists the remarks too, so that they can be asked for.
            others |= {name: build for name, build in source.doubtful.items() if name in source.texts}
        return source.questions | {name: build for name, build in others.items() if name not in source.questions}

    @lazy
    def names(self) -> list[str]:
        """The questions that the endpoint can analyse."""
        return list(self._questions)

    def notices(self) -> list[Notice]:
        skipped = {name: kind for name, kind in self.source.skipped.items() if name not in self.names}
        listed = ", ".join(f"{show(name)} ({kind})" for name, kind in list(skipped.items())[:20])
        message = f"Skipped {listed}: only choices, ratings, numbers and regions are analysed unasked."
        return self.source.notices + ([Notice("questions_skipped", message)] if skipped else [])

    def reading(self, name: str | None = None) -> Reading:
        source, is_named = self.source, name not in (None, ONLY_QUESTION)
        options = with_own_columns(self.own, {"format": source.format} | source.options)
        asked = f" The question is {show(name)}." if is_named and len(self._builders) > 1 else ""
        summary = source.summary + asked + _about_selection(self.rules)
        return Reading(summary, options | ({"question": name} if is_named else {}))

    def question(self, name: str) -> Question:
        """Build a question. A doubt about its cells is put to the caller, unless they have pinned the format."""
        question, rules = self._builders[name](), self.rules
        if question.of_regions or question.of_votes or question.data.keys().isdisjoint(("records", "ratings")):
            return question
        notices, as_it_is = not_rated_by_default(question, rules), self.reading(name).options
        if problem := stray_score(question, rules, as_it_is) or only_ticks(question, rules, as_it_is):
            if not rules.format:
                raise Refusal([replace(problem, choices=tuple(map(self.source.sized, problem.choices or ())))])
            notices.append(Notice("cells_in_doubt", problem.message))
        return replace(question, notices=question.notices + notices)

    def keep_only(self, name: str) -> None:
        """Read one question, and let the files go, so that the analysis can use their memory."""
        question = self._builders[name]()
        self._builders[name] = lambda: question
        self.inputs.release()
        if pyarrow := sys.modules.get("pyarrow"):  # Its allocator keeps what it has freed, where numpy cannot use it.
            pyarrow.default_memory_pool().release_unused()

    def question_name(self) -> str:
        asked = self.rules.question
        if name := self.likely_question() if asked is None else match_name(asked, self._builders):
            return name
        if asked is None and self.names:
            message = f"The file holds {show_some(self.names)}. Pick one with `question`, or use `batch` for all."
            raise Refusal([Problem("/question", "required", message, choices=tuple(self.question_choices()))])
        raise self._no_such_question(asked)

    def likely_question(self) -> str | None:
        """Give the only question, or the only one that fits the levels. Free text comes last unless asked for."""
        names = [name for name in self.names if name in self.source.questions] or self.names
        if self.source.format == "records" and "label" in names:
            return "label"  # as in JSON, a record's other keys are ignored
        names = [name for name in names if (name in self.source.texts) == self.rules.needs_text] or names
        if len(names) > 1 and self.rules.levels is not None:
            names = list(filter(self._fits, names))
        return names[0] if len(names) == 1 else None

    def _fits(self, name: str) -> bool:
        with suppress(Refusal):
            return self.rules.share(self._builders[name]().labels, self.rules.is_rating) > 0.5
        return True

    def question_choices(self) -> list[Choice]:
        fitting = set(filter(self._fits, self.names[:100])) if self.rules.levels else set()
        names = sorted(self.names, key=lambda name: (name not in fitting, not has_role(name, "label")))
        choices = [self.source.sized(Choice(f"The question {show(name)}", {"question": name})) for name in names]
        return choices + self.source.other_readings

    def _no_such_question(self, asked: str | None) -> Refusal:
        source, pointer = self.source, "/file" if asked is None else "/question"
        kinds = (
            (source.questions, "labels"),
            (source.regions, "regions, such as spans or boxes"),
            (source.votes, _VOTES),
        )
        for questions, holds in kinds:
            if other := (next(iter(questions), None) if asked is None else match_name(asked, questions)):
                wanted = f", not {self.endpoint}" * (self.endpoint in _OWN_KINDS)
                endpoint = "`preferences`" if questions is source.votes else "`report`, which takes any kind"
                message = f"{show(other)} holds {holds}{wanted}. Send it to {endpoint}."
                return refusal(pointer, "invalid", message)
        if asked is None:
            reasons = (notice.message for notice in self.notices())
            return bad_file(" ".join(["The file has no question that can be analysed.", *reasons]))
        if asked in source.skipped:
            message = f"{show(asked)} holds {source.skipped[asked]}, which is not analysed."
        elif self.names == [ONLY_QUESTION]:
            message = f"The file has no question {show(asked)}. It holds one, which has no name: leave `question` out."
        else:
            message = f"The file has no question {show(asked)}; {did_you_mean(asked, self.names)}"
        return Refusal([Problem(pointer, "invalid", message, choices=tuple(self.question_choices()) or None)])


def _about_selection(rules: FileRules) -> str:
    """Say in the summary which rows count, and what the caller's options make of them."""
    conditions = " and ".join(f"{show(name)} is {condition}" for name, condition in rules.where.items())
    sentences = [f"Only rows where {conditions} count."] if conditions else []
    if skipped := [row for rows in rules.skip_rows.values() for row in rows]:
        sentences.append(f"The rows {show_some(skipped)} are skipped.")
    sentences += [f"The table ends at row {rules.last_row}."] if rules.last_row else []
    sentences += [f"{show(typed)} is read as {show(label)}." for typed, label in list(rules.read_as.items())[:8]]
    if "group" in rules.columns:
        each = f", a {rules.period} each" if rules.period else ""
        sentences.append(f"Groups are by {show_some(rules.columns['group'])}{each}.")
    sentences += [f"The {key} is {show(rules.columns[key])}." for key in ("cluster", "round") if key in rules.columns]
    return "".join(f" {sentence}" for sentence in sentences)
