import re
from functools import cache
from html import unescape

import kappa_service
from kappa_service.dispatch.analysis import HTML
from kappa_service.dispatch.catalogue import ANALYSES, written
from kappa_service.dispatch.uploads import answer_files
from kappa_service.reading.files import Upload
from tests.render.studies import STUDIES


def draw(answer, media_type):
    return written(answer, media_type).decode()


def answer_to(endpoint, request):
    if endpoint == "batch":
        sheet, options = request
        return answer_files("batch", {"file": [Upload("ratings.csv", sheet.encode())]}, options)
    return getattr(kappa_service, endpoint)(**ANALYSES[endpoint].defaults.get(HTML, {}) | request)


@cache
def answer_for(kind):
    endpoint, request = STUDIES[kind]
    return answer_to(endpoint, request())


def page_for(kind):
    return draw(answer_for(kind), HTML)


def report_on(**request):
    return draw(answer_to("report", request), HTML)


def words_of(page):
    """What a reader sees."""
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", page.partition("<body>")[2])).split())
