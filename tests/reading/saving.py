"""Rows of cells as the bytes of each kind of file; and a caller who follows a refusal's choices."""

import csv
import io
import json
import zipfile

import openpyxl
import pandas

from kappa_service.dispatch.uploads import answer_files
from kappa_service.problems import Refusal
from kappa_service.reading.files import Upload


def as_csv(rows, delimiter=",", encoding="utf-8"):
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(**sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def as_ods(rows):
    buffer = io.BytesIO()
    pandas.DataFrame(rows[1:], columns=rows[0]).to_excel(buffer, engine="odf", index=False)
    return buffer.getvalue()


def as_parquet(rows):
    return pandas.DataFrame(rows[1:], columns=rows[0]).to_parquet()


def as_json_lines(rows):
    return "".join(json.dumps(dict(zip(rows[0], row, strict=True))) + "\n" for row in rows[1:]).encode()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _bytes(content):
    return as_csv(content) if isinstance(content, list) else content.encode() if isinstance(content, str) else content


def read(content, endpoint="krippendorff", **options):
    """`content` is rows, text or bytes; or several files by name."""
    files = content if isinstance(content, dict) else {"ratings.csv": content}
    return answer_files(endpoint, {"file": [Upload(name, _bytes(file)) for name, file in files.items()]}, options)


def problem(content, endpoint="krippendorff", **options):
    try:
        answer = read(content, endpoint, **options)
    except Refusal as error:
        return error.problems[0]
    raise AssertionError(f"Answered: {answer.reading.summary}")


def first_choices(content, endpoint="krippendorff", **options):
    """The answer for a caller who takes the first choice, at most twice; and how often they were asked."""
    for n_asked in range(3):
        try:
            return read(content, endpoint, **options), n_asked
        except Refusal as error:
            if n_asked == 2 or not error.problems[0].choices:
                raise
            options |= error.problems[0].choices[0].options
    raise AssertionError
