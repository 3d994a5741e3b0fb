import re

import pytest

from tests.reading.region_files.uploads import read, zipped

FILES = {
    "ELAN": ("a.eaf", '<?xml version="1.0"?>\n<ANNOTATION_DOCUMENT AUTHOR=""><HEADER/></ANNOTATION_DOCUMENT>'),
    "TextGrid": ("a.TextGrid", 'File type = "ooTextFile"\nObject class = "TextGrid"\n\nxmin = 0\n'.encode("utf-16")),
    "WebAnno": ("a.tsv", "#FORMAT=WebAnno TSV 3.3\n#T_SP=Span|label\n\n#Text=Hi\n1-1\t0-2\tHi\t_\n"),
    "UIMA": ("a.xmi", '<?xml version="1.0"?><xmi:XMI xmlns:xmi="x"></xmi:XMI>'),
    "Pascal VOC": ("a.xml", "<annotation>\n<folder>cats</folder></annotation>"),
    "YOLO": (
        "a.zip",
        zipped({"classes.txt": "cat\n", "ann/a.txt": "0 0.5 0.4 0.2 0.1\n", "ann/a.jpg": b"\xff\xd8\xff"}),
    ),
}


@pytest.mark.parametrize("endpoint", ["regions", "report", "cohen"])
@pytest.mark.parametrize("name", FILES)
def test_a_known_format_is_named_with_a_sheet_that_is_read(api, name, endpoint):
    message = api.upload_error(endpoint, dict([FILES[name]]))["message"]
    header, row = re.search(r'header "(.*)" above rows such as "(.*)"', message).groups()

    assert (name in message, "brat, CoNLL, COCO and CVAT" in message) == (True, True)
    assert read(api, "\n".join([header, row, row.replace("ann", "bo")]))["labelled"]["f1"] == 1


def test_ratings_of_0_and_1_between_spaces_are_not_taken_for_yolo(api):
    assert "YOLO" not in api.send_file("fleiss", "1 0 1 1 0\n2 1 1 0 0\n", {"levels": [0, 1]}).text
