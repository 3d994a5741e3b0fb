"""Formats of regions that are known but not read. Their refusal says what is read, and what to convert them to."""

import re
from collections.abc import Iterable

from kappa_service.reading.files import Upload, bad_file

WHAT_IS_READ = (
    "Regions are read from brat, CoNLL, COCO and CVAT files, PNG label maps, and the exports of Label Studio, "
    "doccano, Argilla, Prodigy and MTurk. Convert any other to a sheet with a row for each region"
)
SHEET_OF_SPANS = 'the header "subject,rater,start,end,label" above rows such as "clip1,ann,0.5,2.25,speech"'
_SHEET_OF_BOXES = 'the header "subject,rater,x1,y1,x2,y2,label" above rows such as "a.jpg,ann,10,20,50,80,cat"'
_SHEET_OF_CENTRES = 'the header "subject,rater,label,cx,cy,w,h" above rows such as "a.jpg,ann,0,0.5,0.4,0.2,0.1"'

# Each format's name, the pattern that its first lines show, and the sheet that its regions fit.
_FORMATS = [
    ("an ELAN file", r"<ANNOTATION_DOCUMENT\b", SHEET_OF_SPANS),
    ("a Praat TextGrid", r'\AFile type = "ooTextFile', SHEET_OF_SPANS),
    ("WebAnno TSV", r"\A#FORMAT=WebAnno", SHEET_OF_SPANS),
    ("a UIMA CAS, as WebAnno and INCEpTION write", r'<xmi:XMI\b|\A\{\s*"%TYPES"', SHEET_OF_SPANS),
    ("Pascal VOC", r"<annotation\b[^>]*>\s*<(?:folder|filename)\b", _SHEET_OF_BOXES),
    ("a file of YOLO labels", r"\A(?:\d+(?: [01](?:\.\d+)?(?:e-\d+)?){4,} ?(?:\r?\n|\Z)){1,5}", _SHEET_OF_CENTRES),
]


def refuse_unread_format(files: Iterable[Upload]) -> None:
    """Refuse the files if one of them is in such a format. Call this once no reader has recognised them."""
    for file in files:
        start = file.head[:2000] if file.kind in ("sheet", "xml", "json") else ""
        for name, pattern, sheet in _FORMATS:
            if re.search(pattern, start) and (sheet != _SHEET_OF_CENTRES or "." in start):
                raise bad_file(f"{file.title} is {name}, which is not read. {WHAT_IS_READ}: {sheet}.")
