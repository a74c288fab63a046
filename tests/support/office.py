"""Small Office files. Word's are written as XML: its library cannot make all that real files hold."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook
from PIL import Image

from pincite.reading.file_formats import read_whole
from pincite.settings.limits import Limits

_SCHEMAS = "http://schemas.openxmlformats.org"
_NAMESPACES = (
    f'xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main" xmlns:mc="{_SCHEMAS}/markup-compatibility/2006" '
    f'xmlns:r="{_SCHEMAS}/officeDocument/2006/relationships" xmlns:m="{_SCHEMAS}/officeDocument/2006/math"'
)
_STYLES = (
    "".join(f'<w:style w:styleId="H{n}"><w:name w:val="heading {n}"/></w:style>' for n in (1, 2))
    + '<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>'
)
_LEVELS = (("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)"))
_NUMBERING = (
    '<w:abstractNum w:abstractNumId="0">'
    + "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for at, (kind, text) in enumerate(_LEVELS)
    )
    + '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    '<w:num w:numId="2"><w:abstractNumId w:val="0"/>'
    '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>'
)


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, style="", level=None, numbers=1, mark=""):
    properties = f'<w:pStyle w:val="{style}"/>' * bool(style)
    if level is not None:
        properties += f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{numbers}"/></w:numPr>'
    content = "".join(each if each.startswith("<") else run(each) for each in runs)
    return f"<w:p><w:pPr>{properties}<w:rPr>{mark}</w:rPr></w:pPr>{content}</w:p>"


def table(*rows):
    """A cell is its text, or that and its properties."""

    def cell(text, properties=""):
        return f"<w:tc><w:tcPr>{properties}</w:tcPr>{paragraph(text)}</w:tc>"

    lines = ("".join(cell(each) if isinstance(each, str) else cell(*each) for each in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{line}</w:tr>" for line in lines) + "</w:tbl>"


def docx(*body, **parts):
    """`parts` are the contents of `footnotes`, `comments` or `header`."""
    parts = {"styles": _STYLES, "numbering": _NUMBERING, **parts}

    def relations(kinds):
        listed = "".join(
            f'<Relationship Id="{kind}" Type="{_SCHEMAS}/officeDocument/2006/relationships/{kind}" '
            f'Target="{name}"/>'
            for kind, name in kinds.items()
        )
        return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{listed}</Relationships>'

    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
            '<Default Extension="xml" ContentType="application/xml"/></Types>',
            "_rels/.rels": relations({"officeDocument": "word/document.xml"}),
            "word/_rels/document.xml.rels": relations({kind: f"{kind}.xml" for kind in parts}),
            "word/document.xml": f"<w:document {_NAMESPACES}><w:body>{''.join(body)}</w:body></w:document>",
            **{
                f"word/{kind}.xml": f"<w:{kind} {_NAMESPACES}>{xml}</w:{kind}>" for kind, xml in parts.items()
            },
        }
    )


def zipped(members):
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def members_of(content):
    with ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edited(content, name, old, new):
    """With `old` replaced in one member."""
    members = members_of(content)
    assert old.encode() in members[name]
    return zipped(members | {name: members[name].replace(old.encode(), new.encode())})


def with_relation(content, kind, target, data=None):
    """A Word file whose relation "extra" leads to a new member, or without `data` to an address."""
    mode = ' TargetMode="External"' * (data is None)
    relation = f'<Relationship Id="extra" Type="{_SCHEMAS}/{kind}" Target="{target}"{mode}/></Relationships>'
    content = edited(content, "word/_rels/document.xml.rels", "</Relationships>", relation)
    return content if data is None else zipped(members_of(content) | {f"word/{target}": data})


def picture(colour="white", size=(600, 400)):
    Image.new("RGB", size, colour).save(content := BytesIO(), "PNG")
    return BytesIO(content.getvalue())


def workbook(*rows, title="Prices"):
    book = Workbook()
    book.active.title = title
    for row in rows:
        book.active.append(row)
    return book


def saved(document):
    content = BytesIO()
    document.save(content)
    return content.getvalue()


def read(name, content, **limits):
    return read_whole(content.encode() if isinstance(content, str) else content, name, Limits(**limits))


def texts(document):
    return [
        page.text[region.start_position - page.start_position : region.end_position - page.start_position]
        for page in document.pages
        for region in page.regions
    ]


def whole_text(document):
    return "".join(page.text for page in document.pages)


def tables(document):
    return [region.table for page in document.pages for region in page.regions if region.table]
