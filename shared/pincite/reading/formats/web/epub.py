"""EPUB books: their chapters, in reading order, are read as one web page."""

import posixpath
import re
from functools import cache, partial
from html import escape
from urllib.parse import quote, unquote
from zipfile import ZipFile

from pincite.errors import DocumentError
from pincite.models.pages import DocumentText
from pincite.reading.formats.left_out import Unread
from pincite.reading.formats.office.archives import damaged, open_archive
from pincite.reading.formats.office.packages import attribute, parse
from pincite.reading.formats.web.pages import parsed, read_web_page
from pincite.reading.warnings import listed
from pincite.settings.limits import Limits
from pincite.text.decoding import decode_text

_CONTAINER, _ENCRYPTION = "META-INF/container.xml", "META-INF/encryption.xml"
# In HTML, <title/> or <a/> is never closed, and takes in all that follows.
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-z][\w:-]*)((?:\s[^<>]*)?)/>", re.IGNORECASE)
_PAGE_NUMBERS = r"[epub\:type~=pagebreak], [role=doc-pagebreak]"
_MISSING = "Chapters that are damaged or missing, or are only drawings, were not read: {}."


def read_book(data: bytes, name: str, limits: Limits) -> DocumentText:
    archive = open_archive(data, name, limits)
    if _CONTAINER not in archive.NameToInfo:
        raise damaged(name)
    path = attribute(parse(archive.read(_CONTAINER)).find(".//{*}rootfile"), "full-path")
    package = parse(archive.read(path))
    files = {item.get("id"): _beside(path, item.get("href", "")) for item in package.iter("{*}item")}
    ids = (each.get("idref", "") for each in package.iter("{*}itemref"))
    chapters = list(dict.fromkeys(files.get(id, id) for id in ids))
    # only chapters count: books without DRM often have encrypted fonts
    if _locked(archive).intersection(chapters):
        raise DocumentError(f"{name} is protected by DRM: add a copy that is not.")
    styles: dict[str, str] = {}
    bodies: dict[str, str | None] = dict.fromkeys(chapters)
    for chapter in chapters:
        with Unread().if_it_fails("a chapter, which is listed below"):
            bodies[chapter] = _body(archive, chapter, styles)
    title = escape(package.findtext("{*}metadata//{*}title") or "")
    page = f"<title>{title}</title>{''.join(styles.values())}{''.join(filter(None, bodies.values()))}"
    document = read_web_page(
        page.encode("utf-8-sig", "replace"), name, limits, cache(partial(_picture, archive))
    )
    if unread := [f'"{posixpath.basename(chapter)}"' for chapter, body in bodies.items() if body is None]:
        document.warnings.append(_MISSING.format(listed(unread)))
    return document


def _beside(path: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(link.partition("#")[0])))


def _picture(archive: ZipFile, path: str) -> bytes | None:
    with Unread().if_it_fails("a picture, which is listed if it states a size"):
        return None if path.lower().endswith(".svg") else archive.read(path)
    return None


def _locked(archive: ZipFile) -> set[str]:
    if _ENCRYPTION not in archive.NameToInfo:
        return set()
    references = parse(archive.read(_ENCRYPTION)).iter("{*}CipherReference")
    return {_beside("", each.get("URI", "")) for each in references}


def _body(archive: ZipFile, chapter: str, styles: dict[str, str]) -> str | None:
    """The chapter's HTML, or None if unreadable. Adds its style sheets, which may hide text, to `styles`."""
    if chapter not in archive.NameToInfo or chapter.lower().endswith(".svg"):
        return None
    if chapter.lower().endswith((".jpg", ".jpeg", ".png", ".gif")):
        return f'<p><img src="{quote(chapter)}"></p>'
    page = parsed(_SELF_CLOSED.sub(r"<\1\2></\1>", decode_text(archive.read(chapter))))
    for link in page.css("link[rel=stylesheet]"):
        path = _beside(chapter, link.attrs.sget("href"))
        if path in archive.NameToInfo and path not in styles:
            styles[path] = f"<style>{decode_text(archive.read(path))}</style>"
    styles |= {html: html for each in page.css("head style") if (html := each.html)}
    for number in page.css(_PAGE_NUMBERS):
        if len(number.text().split()) <= 1:
            number.decompose(recursive=False)
    # The web page reader would read only the first `main`.
    for main in page.css("[role=main]"):
        del main.attrs["role"]
    pictures = page.css("img[src]")
    for picture in (each for each in pictures if not each.attrs.sget("src").startswith("data:")):
        picture.attrs["src"] = quote(_beside(chapter, picture.attrs.sget("src")))
    is_drawn = page.css_first("svg") or any(each.attrs.sget("src").endswith(".svg") for each in pictures)
    if page.body is None or (is_drawn and not page.body.text().strip()):
        return None
    return re.sub(r"<(/?)(?:body|main)\b", r"<\1section", page.body.html or "")
