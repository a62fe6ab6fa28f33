"""Writes an .ods spreadsheet in the way that LibreOffice does."""

import io
import zipfile
from xml.sax.saxutils import escape

ERROR = '<table:table-cell office:value-type="string" office:string-value=""/>'
DATE = '<table:table-cell office:value-type="date" office:date-value="2020-03-04"/>'
_HIDDEN = (
    '<office:automatic-styles><style:style style:name="hidden" style:family="table">'
    '<style:table-properties table:display="false"/></style:style></office:automatic-styles>'
)
_BLANKS = '<table:table-cell table:number-columns-repeated="1000"/>'


def _cell(value):
    if value in (ERROR, DATE):
        return value
    if value is None:
        return "<table:table-cell/>"
    if isinstance(value, str):
        text = f"<text:p>{escape(value)}</text:p>"
        return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
    return f'<table:table-cell office:value-type="float" office:value="{value}"/>'


def open_document(**sheets):
    """Each sheet is a list of rows. One called `hidden` is hidden."""
    tables = ""
    for title, rows in sheets.items():
        tables += f'<table:table table:name="{title}" table:style-name="{title}">'
        for row in rows:
            tables += f"<table:table-row>{''.join(map(_cell, row))}{_BLANKS}</table:table-row>"
        tables += f'<table:table-row table:number-rows-repeated="1000000">{_BLANKS}'
        tables += "</table:table-row></table:table>"
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        content = f"<office:document-content>{_HIDDEN}{body}</office:document-content>"
        archive.writestr("content.xml", content)
    return saved.getvalue()
