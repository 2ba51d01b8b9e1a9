"""A reportlab file that forgets each object once it is written. It leans on reportlab's internals.

reportlab keeps some 2 kB for every page until it saves, and the feedback of a large class has 40,000 pages.
"""

from array import array
from pathlib import Path
from shutil import copyfileobj
from tempfile import SpooledTemporaryFile
from typing import Any

from reportlab.pdfbase import pdfdoc

objects: Any = pdfdoc
_VERSION = (1, 6)
_IN_MEMORY = 500_000
"""Bytes beyond which a file waits on disk."""


class StreamedFile:
    """Objects that may still change are registered with `document`, and are written by `save`."""

    def __init__(self, path: Path, lang: str) -> None:
        self.document = objects.PDFDocument(invariant=True, pdfVersion=_VERSION, lang=lang)
        self._path, self._offsets = path, array("Q")
        self._spool = SpooledTemporaryFile(_IN_MEMORY, dir=str(path.parent))  # noqa: SIM115
        self._spool.write(objects.PDFFile(_VERSION).format(self.document))

    @property
    def next_number(self) -> int:
        return int(self.document.objectcounter) + 1

    def write(self, finished: Any) -> int:
        """Gives the object's number, which is the only way to refer to it afterwards."""
        number = self.document.objectcounter = self.next_number
        self._flush(number, finished)
        return number

    def save(self) -> None:
        document = self.document
        ends = {"Root": document.Reference(document.Catalog), "Info": document.Reference(document.info)}
        while document.numberToId:
            number = min(document.numberToId)
            self._flush(number, document.idToObject[document.numberToId.pop(number)])
        trailer = objects.PDFTrailer(self._spool.tell(), Size=len(self._offsets) + 1, **ends)
        with self._spool, self._path.open("wb") as file:
            self._spool.seek(0)
            copyfileobj(self._spool, file)
            file.write(b"xref\n0 %d\n0000000000 65535 f \n" % (len(self._offsets) + 1))
            file.writelines(b"%010d 00000 n \n" % offset for offset in self._offsets)
            file.write(trailer.format(document))

    def close(self) -> None:
        self._spool.close()

    def _flush(self, number: int, finished: Any) -> None:
        self._offsets.extend([0] * (number - len(self._offsets)))
        self._offsets[number - 1] = self._spool.tell()
        self._spool.write(b"%d 0 obj\n%b\nendobj\n" % (number, objects.format(finished, self.document, toplevel=True)))


def reference(number: int) -> str:
    return f"{number} 0 R"
