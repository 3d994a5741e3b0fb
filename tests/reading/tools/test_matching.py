"""Several files, and ids that cannot be trusted."""

import json

import pytest

from tests.reading.tools import made_up
from tests.reading.tools.made_up import (
    ANSWERS,
    CODES,
    FORMS,
    TONES,
    alpha,
    annotation,
    as_csv,
    choices_tag,
    chose,
    config_of,
    flattened,
    refused,
    review,
    said,
    send,
    task,
    tasks_of,
    zipped,
)

every_form = pytest.mark.parametrize("write", FORMS.values(), ids=FORMS)
with_and_without_config = pytest.mark.parametrize("config", [None, config_of(choices_tag())], ids=["bare", "config"])
NAMES = {1: "amara", 2: "bjorn", 3: "chloe"}


def own_projects(number=lambda t, r: t, data=lambda t, r: {"text": review(t)}, user=lambda r: 1):
    def tasks(rater):
        time = f"2026-03-0{rater}T09:00:00Z"
        given = [(t, annotation(user(r), chose(TONES[x]), time=time)) for t, r, x in ANSWERS if r == rater]
        return sorted((task(number(t, rater), one, **data(t, rater)) for t, one in given), key=lambda one: one["id"])

    return {name: tasks(rater) for rater, name in NAMES.items()}


def written(files, write):
    return {name: write(tasks) for name, tasks in files.items()}


@every_form
@with_and_without_config
@pytest.mark.parametrize(
    "number",
    [lambda t, r: t, lambda t, r: 100 * r - t, lambda t, r: (t + r) % 6, lambda t, r: t + 10 * (r == 3)],
    ids=["same ids", "other ids", "shifted ids", "one with other ids"],
)
def test_with_an_install_each_a_file_is_a_rater_and_tasks_match_on_content(api, write, config, number):
    files = written(own_projects(number), write)
    answer = send(api, "krippendorff", files, config, levels=TONES)
    assert (answer["kappa"], answer["n_ratings"]) == (alpha(), 17)
    assert send(api, "inspect", files, config)["raters"] == list(NAMES.values())


def test_with_a_project_each_users_keep_their_numbers(api):
    files = own_projects(lambda t, r: 100 * r + t, user=lambda r: r + 4)
    assert send(api, "inspect", files)["raters"] == [5, 6, 7]
    assert send(api, "krippendorff", files, levels=TONES)["kappa"] == alpha()


def test_files_of_one_name_are_told_apart_by_their_folders(api):
    files = {f"{name}/export.json": text for name, text in written(own_projects(), FORMS["JSON"]).items()}
    assert send(api, "krippendorff", zipped(files), levels=TONES)["kappa"] == alpha()


def test_uploads_match_on_their_own_names(api):
    files = own_projects(lambda t, r: 10 * r + t, lambda t, r: {"image": f"/data/upload/{r}/{r * 77 + t:08x}-{t}.jpg"})
    assert send(api, "krippendorff", files, levels=TONES)["kappa"] == alpha()


def test_a_field_that_names_the_project_does_not_keep_tasks_apart(api):
    files = own_projects(lambda t, r: 10 * r + t, lambda t, r: {"text": review(t), "for": NAMES[r], "row": 9 * r - t})
    assert send(api, "krippendorff", files, levels=TONES)["kappa"] == alpha()


def test_tasks_with_one_text_all_count(api):
    files = own_projects(lambda t, r: 10 * r + t, lambda t, r: {"text": review(max(t, 2))})
    answer = send(api, "krippendorff", files, levels=TONES)
    assert answer["kappa"] == alpha()
    assert "in their order" in said(answer, "export_incomplete")


def test_where_no_content_matches_the_caller_picks_the_field(api):
    files = own_projects(lambda t, r: 10 * r + t, lambda t, r: {"name": f"scan {t}", "image": f"s3://{r}/{t}?sig={r}"})
    choice = refused(api, "krippendorff", files, levels=TONES)["choices"][0]
    assert send(api, "krippendorff", files, levels=TONES, **choice["options"])["kappa"] == alpha()


@pytest.mark.parametrize("address", ["/data/local-files/?d=user{r}/scans/{t}.jpg", "https://b.example/{t}.jpg?sig={r}"])
def test_images_in_each_raters_own_folder_can_be_matched_on_their_names(api, address):
    files = own_projects(lambda t, r: 10 * r + t, lambda t, r: {"image": address.format(t=t, r=r)})
    choice = refused(api, "krippendorff", files, levels=TONES)["choices"][0]
    assert choice["options"] == {"columns": {"subject": ["image (file name)"]}}
    assert send(api, "krippendorff", files, levels=TONES, **choice["options"])["kappa"] == alpha()


def test_a_copy_of_each_task_for_each_rater_in_one_project(api):
    files = own_projects(lambda t, r: 10 * r + t, user=lambda r: r)
    assert (
        send(api, "krippendorff", [one for tasks in files.values() for one in tasks], levels=TONES)["kappa"] == alpha()
    )


@every_form
def test_two_batches_and_two_snapshots_are_one_project(api, write):
    tasks = tasks_of(lambda x: [chose(TONES[x])])
    for first, second in ((tasks[:3], tasks[3:]), (tasks[:4], tasks)):
        answer = send(api, "krippendorff", {"a": write(first), "b": write(second)}, levels=TONES)
        assert (answer["kappa"], answer["n_raters"]) == (alpha(), 3)


def test_the_same_users_in_two_files_are_asked_about(api):
    first, second = (tasks_of(lambda x: [chose(TONES[x])]) for _ in range(2))
    for given in (given for one in second for given in one["annotations"]):
        given["created_at"] = given["updated_at"] = "2026-04-01T09:00:00Z"
    files = {"a": first, "b": second}
    apart, rounds, latest = (choice["options"] for choice in refused(api, "report", files, levels=TONES)["choices"])
    assert send(api, "krippendorff", files, levels=TONES, **apart)["kappa"] == alpha([row * 2 for row in CODES])
    assert send(api, "retest", files, levels=TONES, **rounds)["intra"]["kappa"] == 1
    assert send(api, "krippendorff", files, levels=TONES, **latest)["kappa"] == alpha()


@with_and_without_config
def test_a_field_named_id_that_covers_several_tasks(api, config):
    rows = [row | {"id": row["id"] // 3} for row in flattened(tasks_of(lambda x: [chose(TONES[x])]))]
    assert send(api, "krippendorff", as_csv(rows), config, levels=TONES)["kappa"] == alpha()


def test_metadata_named_id_in_argilla_and_doccano(api):
    records = [record | {"id": record["id"] // 3} for record in made_up.argilla_flat()]
    files = made_up.doccano(lambda examples: made_up.as_lines(one | {"id": one["id"] // 3} for one in examples))
    for content in (records, files):
        assert send(api, "krippendorff", content, levels=TONES)["kappa"] == alpha()


def test_a_subject_field_that_joins_different_tasks_drops_no_rating(api):
    error = refused(
        api, "krippendorff", tasks_of(lambda x: [chose(TONES[x])]), levels=TONES, columns={"subject": "language"}
    )
    assert error["code"] == "duplicate_rating"


def test_a_case_read_twice_as_two_tasks(api):
    tasks = [
        task(10 * n + t, *(annotation(r, chose(TONES[x])) for s, r, x in ANSWERS if s == t), case=t, session=n)
        for n in (1, 2)
        for t in range(1, 7)
    ]
    answer = send(api, "retest", tasks, levels=TONES, columns={"subject": "case", "round": "session"})
    assert answer["intra"]["kappa"] == 1


def test_a_text_that_was_corrected_in_one_file_is_still_one_subject(api):
    files = own_projects(data=lambda t, r: {"text": review(t) + "." * (t == r == 1)})
    answer = send(api, "krippendorff", files, levels=TONES)
    assert answer["kappa"] == alpha()
    assert "taken for edits" in said(answer, "export_incomplete")


def test_ids_that_shift_only_at_the_end_are_not_trusted(api):
    files = own_projects()
    files["chloe"][-1]["id"] = 5
    del files["chloe"][-2]
    assert send(api, "krippendorff", files, levels=TONES)["kappa"] == alpha([*CODES[:4], [2, 2, None], CODES[5]])


def test_ids_written_with_a_point_are_the_same(api):
    files = own_projects(lambda t, r: float(t) if r == 1 else t, user=float)
    assert send(api, "krippendorff", files, levels=TONES, raters=[1, 2, 3])["kappa"] == alpha()


def test_batches_that_differ_only_in_a_short_field_stay_apart(api):
    def batch(system):
        return as_csv([row | {"HITId": row["HITId"] + system, "Input.system": system} for row in made_up.mturk()])

    assert send(api, "krippendorff", {"a": batch("A"), "b": batch("B")}, levels=TONES)["kappa"] == alpha(CODES * 2)


def test_examples_of_one_project_with_the_same_text_keep_their_ids(api):
    def approved(examples, unseen):
        seen = [one for one in examples if one["label"] and one["id"] != unseen]
        return made_up.as_lines(one | {"text": review(max(one["id"], 2))} for one in seen)

    files = {name: approved(examples, 1 + (name == "user2")) for name, examples in made_up.doccano(list).items()}
    assert send(api, "krippendorff", zipped(files), levels=TONES)["kappa"] == alpha([[1, 1, None], *CODES[2:]])


def test_for_a_retest_one_user_in_each_file_is_asked_about(api):
    rounds = refused(api, "retest", own_projects(), levels=TONES)["choices"][1]["options"]
    assert len(send(api, "retest", own_projects(), levels=TONES, **rounds)["raters"]) == 1


@pytest.mark.parametrize("path", ["{name}/batch{batch}.json", "batch{batch}/{name}.json", "{name}_{batch}.json"])
def test_a_raters_batches_are_one_raters_wherever_the_path_names_them(api, path):
    files = {
        path.format(name=name, batch=batch): json.dumps([one for one in tasks if one["id"] % 2 == batch])
        for name, tasks in own_projects().items()
        for batch in (0, 1)
    }
    assert send(api, "inspect", zipped(files))["raters"] == list(NAMES.values())
    assert send(api, "krippendorff", zipped(files), levels=TONES)["kappa"] == alpha()


def test_doccanos_zip_for_each_batch(api):
    def batch(number):
        return zipped(made_up.doccano(lambda examples: made_up.as_lines(examples[number::2])))

    answer = send(api, "krippendorff", {"first.zip": batch(0), "second.zip": batch(1)}, levels=TONES)
    assert (answer["kappa"], answer["n_raters"]) == (alpha(), 3)


@every_form
def test_copies_of_one_raters_project_are_asked_about(api, write):
    files = own_projects()
    for given in (given for tasks in files.values() for one in tasks for given in one["annotations"]):
        given["created_at"] = made_up.EARLY
    choice = refused(api, "krippendorff", written(files, write), levels=TONES)["choices"][0]
    assert send(api, "krippendorff", written(files, write), levels=TONES, **choice["options"])["kappa"] == alpha()


def test_a_named_user_with_two_files_beside_another_is_asked_about(api):
    files = own_projects(user=lambda r: "ann@example.com" if r < 3 else "bo@example.com")
    assert refused(api, "krippendorff", files, levels=TONES)["code"] == "ambiguous"


@pytest.mark.parametrize(("n_again", "is_asked"), [(1, False), (2, True)])
def test_a_few_repeats_in_a_later_file_are_second_tries(api, n_again, is_asked):
    first, again = (tasks_of(lambda x: [chose(TONES[x])]) for _ in range(2))
    for given in (given for one in again for given in one["annotations"]):
        given["created_at"] = given["updated_at"] = "2026-04-01T09:00:00Z"
    answer = send(api, "krippendorff", {"a": first, "b": again[:n_again]}, None, 422 if is_asked else 200, levels=TONES)
    assert answer.get("kappa") == (None if is_asked else alpha())


@pytest.mark.parametrize(("n_repeated", "n_subjects"), [(2, 12), (3, 9)])
def test_two_teams_projects_match_on_content_unless_they_share_only_the_odd_text(api, n_repeated, n_subjects):
    def project(team):
        texts = [review(t + 10 * team * (t > n_repeated)) for t in range(1, 7)]
        users = [annotation(2 * team + user, chose("cold")) for user in (1, 2)]
        return [task(100 * team + i, *users, text=text) for i, text in enumerate(texts)]

    assert send(api, "krippendorff", {"a": project(0), "b": project(1)}, levels=TONES)["n_subjects"] == n_subjects


def test_tasks_that_no_other_rater_has_are_counted(api):
    files = own_projects(lambda t, r: 10 * r + t, lambda t, r: {"text": review(t + 10 * (t == r == 1))})
    assert "No other rater's match 1 task" in said(send(api, "krippendorff", files, levels=TONES), "export_incomplete")


def test_a_user_in_two_letter_cases_is_one_rater_whose_latest_answer_counts(api):
    rows = made_up.mturk()
    rows[0]["WorkerId"] = rows[0]["WorkerId"].lower()
    assert send(api, "inspect", as_csv(rows))["raters"] == ["W1", "W2", "W3"]
