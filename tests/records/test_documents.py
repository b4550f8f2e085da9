import zipfile

import pytest
from matplotlib.figure import Figure

from coscout import CoscoutError
from coscout.records.files.documents import read_document

BODY = """<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><body>
<p><r><t>Teams must in</t></r><del><r><delText>not</delText></r></del><r><t>clude:</t></r></p>
<p><pPr><numPr/></pPr><r><t>biostatistics</t></r></p>
<tbl><tr><tc><p><r><t>tau</t><noBreakHyphen/><t>PET</t></r></p></tc></tr></tbl>
</body></document>"""


def pdf(path, text):
    figure = Figure()
    figure.text(0.1, 0.5, text)
    figure.savefig(path)
    return path


def test_a_word_document_keeps_paragraphs_lists_and_tables(tmp_path):
    with zipfile.ZipFile(tmp_path / "call.DOCX", "w") as archive:
        archive.writestr("word/document.xml", BODY)
    text = read_document(tmp_path / "call.DOCX")
    assert text == "Teams must include:\n\n• biostatistics\n\ntau-PET"


def test_a_pdf_gives_its_text_and_a_scan_is_explained(tmp_path):
    assert read_document(pdf(tmp_path / "call.pdf", "bone loss")).strip() == "bone loss"
    with pytest.raises(CoscoutError, match="scan"):
        read_document(pdf(tmp_path / "scan.pdf", ""))


@pytest.mark.parametrize("name", ["call.pdf", "call.docx", "call.doc"])
def test_an_unreadable_document_is_explained(tmp_path, name):
    (tmp_path / name).write_bytes(b"\xd0\xcf\x11\xe0 something else")
    with pytest.raises(CoscoutError, match=name):
        read_document(tmp_path / name)
