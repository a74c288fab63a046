"""Pages that a text names: "page 2", "pp. 6–8", "Seiten 3 und 5", "第6页"."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

LONGEST_RANGE = 1_000
"""A longer range cannot be a real reference, and is ignored."""

_ONE = (
    "page|seite|p[aá]gina|pagin[aă]|bladzijde|sida|sidan|sivu|sivulla|sivulta|stron(?:a|ie|[eę]|y)"
    "|stran(?:a|[eě]|u|i)|str[aá]n(?:ka|ce)|sayfa|halaman|trang|страниц[аеу]|сторін(?:ка|ці)|σελίδα"
    "|(?:ال|لل|بال)?صفحة|ב?עמוד|पृष्ठ|หน้า"
)
_MANY = (
    "pages|page\\(s\\)|seiten|p[aá]ginas|pagine|paginile|pagina['’]s|bladzijden|sidor(?:na)?|sivut|sivuilla"
    "|stronach|stran(?:[aá]ch|y)|sayfalar|страниц(?:ы|ах)|сторін(?:ки|ках)|σελίδες|الصفحات|الصفحتين|ב?עמודים"
)
# The wide ranges of Asian letters are matched with case, (?-i:...), which compiles several times faster.
_NAME = re.compile(
    rf"(?-i:(?<![^\W\u3040-\u9fff]))(?:(?P<many>{_MANY}|(?:pp|pgs|p[aá]gs|pagg)\.?|ss\.)|(?:{_ONE})"
    r"|(?P<short>(?<![.&/-])(?<!\d\s)(?:p|s|с|str|стр|σελ)\.|(?:pg|p[aá]g|blz)\.?|(?-i:p)(?=\s\d))"
    r"|(?P<han>第|页码|頁碼|ページ|페이지)|(?P<danish>(?:(?:på|se)\s|(?<=\())(?:side|siderne|sidene)))"
    r"(?:\s(?:numbers?|nos?\.?|nr\.?|n[°º]))?(?P<gap>[*_]{0,2}[:：]?[*_]{0,2}[^\S\n]{0,2}[#*_]{0,2})(?=\d)",
    re.IGNORECASE,
)
_HAN_DIGITS = "〇一二三四五六七八九"
_HAN_POWERS = {"十": 10, "百": 100, "千": 1000}
_NUMBER = rf"(?:\d{{1,12}}|[{_HAN_DIGITS}零十百千]{{1,7}})"
_TO = r"[-‐‑‒–—−~～〜－至到]|から|to|through|thru|bis|à|a|al|até|tot|t/m|till|til|do|по|до"
_AND = r"and|or|und|oder|sowie|et|ou|y|e|o|en|och|og|ja|i|a|ve|și|dan|và|и|та|και|و|[&+/、，和及与與と와과및]"
_JOIN = re.compile(rf"[*_]{{0,2}}(?:,?\s?(?P<word>{_AND})\s?|[,;]\s?)[*_]{{0,2}}(?=\d)", re.IGNORECASE)
_LIST_ENDS = re.compile(r"[*_]{0,2}(?:[^\S\n]*(?:$|[^\w\s$€£%])|\s(?:of|in|and|for|des?|du|del)\b)", re.M)
_PAGE = "[页頁쪽]|ページ|페이지"
_COUNTER_LAST = re.compile(
    rf"(?<![\d.{_HAN_DIGITS}零十百千])(?P<total>[共全約约총]\s?)?第?\s?"
    rf"(?P<list>{_NUMBER}(?:\s?(?:(?:{_PAGE})?(?:{_TO})|[,、，・和及与與と와과및])\s?(?:第\s?)?{_NUMBER}){{0,20}})"
    rf"\s?(?:{_PAGE}|\.(?:[-–]\d{{1,5}}\.)?\s(?:oldal|sayfa))(?!\s?\d)"
)
_COUNTED_ITEM = re.compile(rf"({_NUMBER})(?:\s?(?:{_PAGE})?(?:{_TO})\s?第?\s?({_NUMBER}))?")


class Mention(NamedTuple):
    start: int
    end: int
    ranges: list[range]


def extract_page_numbers(text: str) -> list[int]:
    """The pages that the text names, in ascending order and once each."""
    ranges = {pages for mention in find_mentions(text) for pages in mention.ranges}
    return sorted({page for pages in ranges for page in pages})


def find_mentions(text: str) -> list[Mention]:
    mentions: list[Mention] = []
    for mention in sorted([*_named_first(text), *_named_last(text)], key=lambda found: found.start):
        if not mentions or mention.start >= mentions[-1].end:
            mentions.append(mention)
    return mentions


def _named_first(text: str) -> Iterator[Mention]:
    for name in _NAME.finditer(text):
        if name["han"] == "第" or _is_a_length(text, name):
            continue
        items, joins = [], []
        item_pattern = _item_pattern(is_czech=name[0].lower().startswith("stra"))
        at = name.end()
        while item := item_pattern.match(text, at):
            if "," in item[1] and name["many"]:  # "pages 12,145" is a list
                item = item_pattern.match(text, at, text.index(",", at)) or item
            items.append(item)
            if not (join := _JOIN.match(text, item.end())):
                break
            joins.append(join)
            at = join.end()
        # In "on page 4, 12 valves are listed" the list ends at 4.
        while len(items) > 1 and not _LIST_ENDS.match(text, items[-1].end()):
            if joins[len(items) - 2]["word"] and (name["many"] or name["short"] or len(items) > 2):
                break
            if name["many"] and len(items) == 2 and not items[0][2]:
                break
            items.pop()
        if items:
            yield Mention(name.start(), items[-1].end(), [_pages(item[1], item[2]) for item in items])


@cache
def _item_pattern(is_czech: bool) -> re.Pattern[str]:
    """A page or a range. "4 a 7" is a range in Spanish and a list in Czech."""
    to = _TO.replace("|a|", "|až|") if is_czech else _TO
    return re.compile(
        r"(\d{1,3},\d{3}(?![\d,])|\d{1,12})"
        rf"(?:[*_]{{0,2}}\s?(?:{to})\s?(?:(?:{_ONE}|p\.)\s?)?(\d{{1,12}}))?"
        r"(?!\d|[.:/]\d|\s?%|(?-i:[^\W\d_fF\u0e00-\ud7af]))",
        re.IGNORECASE,
    )


def _is_a_length(text: str, name: re.Match[str]) -> bool:
    """Whether "page" is part of a length or a rate: "a 300-page 2019 report", "40 words per page: 12"."""
    before = text[max(name.start() - 8, 0) : name.start()].lower()
    return bool(re.search(r"(?:\d-|\b(?:per|total) )$", before)) and not before[:-1].endswith("as per")


def _named_last(text: str) -> Iterator[Mention]:
    for found in _COUNTER_LAST.finditer(text):
        bare_han = not found["list"][0].isdigit() and "第" not in found[0]  # 一页 is "one page"
        if not found["total"] and not bare_han:
            ranges = [_pages(first, last) for first, last in _COUNTED_ITEM.findall(found["list"])]
            yield Mention(found.end() - len(found[0].lstrip()), found.end(), ranges)


def _pages(first: str, last: str | None) -> range:
    start = _value(first)
    stop = _value(last) if last else start
    if last and stop < start and len(last) < len(first) and last.isdigit():  # "pp. 123-25"
        stop = start - start % 10 ** len(last) + stop
    return range(start, max(start, stop) + 1) if stop - start < LONGEST_RANGE else range(0)


def _value(number: str) -> int:
    if number[0].isdecimal():
        return int(number.replace(",", ""))
    total = digit = 0
    for character in number:
        if character in _HAN_POWERS:
            total, digit = total + (digit or 1) * _HAN_POWERS[character], 0
        else:
            digit = digit * 10 + max(_HAN_DIGITS.find(character), 0)
    return total + digit
