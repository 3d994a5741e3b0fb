"""Decides when rows of two files are about the same subject.

An id holds only within the project or the sheet that gave it, so it is trusted as far as the content beside it, such
as a text or an image's address, bears it out.
"""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from kappa_service.arrays import Flags
from kappa_service.problems import counted
from kappa_service.reading.frame import combined, count_distinct
from kappa_service.results.base import Notice
from kappa_service.results.codes import WarningCode
from kappa_service.study.coded import Coded

MOST_EDITED = 0.2  # the share of the shared subjects whose text may have been corrected between two raters
FILE_NAME = " (file name)"  # in `columns.subject`, after a field of addresses, it stands for their last part

_FOLDERS = re.compile(r"^.*[/\\]", re.DOTALL)
_QUERY = re.compile(r"(?<=\w)\?[^/]*$")  # a signed link has another one each time
_UPLOAD_PREFIX = re.compile(r"^[0-9a-f]{8}-")  # Label Studio puts this before the name of each file that it stores


@dataclass(frozen=True)
class KeyCheck:
    """How well the content of the subjects bears out a key that is meant to name them."""

    n_shared: int  # values of the key that are in two or more sources
    n_edited: int  # values of the key whose rows differ in their content
    has_moved: bool  # the content of an edited subject is also found under another value, as when ids have shifted
    differing_rows: tuple[int, int] | None  # two rows with one value of the key and different content

    @property
    def holds(self) -> bool:
        """Tell whether the content differs on few enough subjects, and in such a way, that edits explain it."""
        return not self.has_moved and self.n_edited <= MOST_EDITED * self.n_shared

    def notices(self, key_name: str, code: WarningCode) -> list[Notice]:
        """Warn of the subjects that were taken for edited. `key_name` is the key as the message should show it."""
        message = (
            f"The rows with one {key_name} differ in their content, for {counted(self.n_edited, 'subject')}. The rest "
            "agree, so these are taken for edits. If they are not, set `columns.subject` to their text."
        )
        return [Notice(code, message)] if self.n_edited else []


def is_shared(key: Coded, sources: Coded) -> Flags:
    """Tell, for each value of the key, whether it occurs in two or more sources, which are files or raters."""
    return np.bincount(key.codes[combined(key, sources).values], minlength=len(key.values)) > 1


def check_key(key: Coded, content: Coded, sources: Coded) -> KeyCheck:
    """Set a key against the content. All three have a cell for each row, and `combined` joins several columns."""
    versions = np.asarray(combined(key, content).values)
    is_edited = np.bincount(key.codes[versions], minlength=len(key.values)) > 1
    n_keys_with = np.bincount(content.codes[versions])
    edited_versions = versions[is_edited[key.codes[versions]]]
    return KeyCheck(
        n_shared=int(is_shared(key, sources).sum()),
        n_edited=int(is_edited.sum()),
        has_moved=bool((n_keys_with[content.codes[edited_versions]] > 1).any()),
        differing_rows=(int(edited_versions[0]), int(edited_versions[1])) if len(edited_versions) else None,
    )


def every_file_shares(key: Coded, files: Coded, sources: Coded | None = None) -> bool:
    """Tell whether each file has a value of the key that is shared between `sources`, which default to the files."""
    return bool(np.bincount(files.codes, is_shared(key, sources or files)[key.codes]).all())


def file_name(address: Any) -> Any:
    """Shorten a path or a link to the name of its file."""
    return _FOLDERS.sub("", _QUERY.sub("", address[-1000:])) if type(address) is str else address


def without_folders(addresses: Coded, files: Coded) -> Coded | None:
    """Shorten paths or links to the names of their files, where that matches more subjects between `files`.

    Each rater may have the images in a folder of their own, or behind a link that is signed anew. Return None if
    the names match no more than the addresses do, or if two subjects of one file would get one name.
    """
    names = addresses.mapped(file_name)
    forms = [names]
    if not every_file_shares(names, files):
        forms.insert(0, names.mapped(lambda cell: _UPLOAD_PREFIX.sub("", cell) if type(cell) is str else cell))
    n_held = count_distinct(addresses, files)
    fitting = (form for form in forms if count_distinct(form, files) == n_held)
    return next((form for form in fitting if len(form.values) < len(addresses.values)), None)
