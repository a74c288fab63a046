"""Whose words each line of a mail is: its sender's, or those of an earlier message that it quotes."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from pincite.text.figures import parse_values

# What mail programs write above an earlier message, in their common languages.
_FROM = re.compile(r"from|von|de|da|van|från|fra|od|от|lähettäjä|发件人|寄件者|差出人|보낸 사람", re.I)
_SUBJECT = re.compile(
    r"subject|betreff|objet|asunto|assunto|oggetto|onderwerp|ämne|emne|temat|předmět"
    r"|тема|aihe|主题|主旨|件名|제목",
    re.IGNORECASE,
)
_SENT = re.compile(
    r"sent|dat[ea]|datum|dato|gesendet|envoyé|enviad[oa](?: e[lm])?|fecha|inviato|verzonden|skickat|sendt"
    r"|wysłano|wysłane|odesláno|отправлено|дата|lähetetty"
    r"|发送时间|日期|寄件日期|送信日時|日時|보낸 날짜|날짜",
    re.IGNORECASE,
)
_WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|kirjoitti|пишет"
    r"|napisał|napsal|написал)(?:\(?[aа]\)?)?(?!\w)|写道",
    re.IGNORECASE,
)
_FIELD = re.compile(r"\*?([^\W\d_][^\d:：*]{0,24}?)\s*[:：]\*?\s*(.*)")
_RULE = re.compile(r"[-_ ]{3,}[^-_]{0,40}[-_ ]{3,}|begin forwarded message:", re.IGNORECASE)
_MARKS = re.compile(r"(?:\s{0,3}>)*")
_COMPARISON = re.compile(r"\s*>=? ?[$€£]?\d")
_ADDRESS = re.compile(r"[<\[(]*(?:mailto:)?([\w.+'=-]{1,64}@[\w.-]+)[>\])]*")
_YEAR = re.compile(r"(?<![\d+-])(?:19|20)\d\d(?!\d)")
_DATE = re.compile(rf"{_YEAR.pattern}|\d\d?[./-]\d\d?[./-]\d\d")
_WHEN = re.compile(r".*\d(?:\s?[ap]\.?m\b\.?)?(?:\s\(?(?-i:[A-Z]{1,3}T|UTC)\b\)?)?", re.IGNORECASE)
_OPENING = re.compile(r"(?:on|am|le|el|il|em|op|den)\s", re.IGNORECASE)
_LONGEST_LINE, _LONGEST_NAME, _MOST_HEADER_LINES = 300, 60, 12


class MailLine(NamedTuple):
    text: str
    depth: int = 0
    """How deeply the line is quoted, for HTML mail, which has no ">" marks."""


class Writer(NamedTuple):
    name: str = ""
    sent: str = ""


class _Opening(NamedTuple):
    """The lines that introduce an earlier message. They count as part of it."""

    writer: Writer
    depth: int
    """The quoting depth of that message's text."""
    lines: int


def writers_of(lines: Sequence[MailLine]) -> list[Writer | None]:
    """Each line's writer, or None for the sender.

    A copied header names the writer of all that follows. "Ada wrote:" names that of the quoted lines.
    """
    filled = [(at, bare) for at, line in enumerate(lines) if (bare := _without_marks(line)).text]
    by_depth: dict[int, Writer | None] = {0: None}
    found: dict[int, Writer | None] = {}
    index = 0
    while index < len(filled):
        at, line = filled[index]
        ahead = [each for _, each in filled[index : index + _MOST_HEADER_LINES]]
        if opening := _copied_header(ahead) or _introduction(ahead):
            by_depth = {depth: by_depth[depth] for depth in by_depth if depth < opening.depth}
            by_depth[opening.depth] = opening.writer
            found |= {each: opening.writer for each, _ in filled[index : index + opening.lines]}
        elif line.depth in by_depth or not _is_comparison(lines[at], ahead, filled[index - 1][1]):
            found[at] = by_depth.get(line.depth, Writer())
        else:
            found[at] = by_depth[0]
        index += opening.lines if opening else 1
    writers: list[Writer | None] = []
    for at in range(len(lines)):
        writers.append(found[at] if at in found else writers[-1] if writers else None)
    return writers


def _without_marks(line: MailLine) -> MailLine:
    marks = "".join(_MARKS.findall(line.text[:_LONGEST_LINE])[:1])
    return MailLine(line.text[len(marks) :].strip()[: _LONGEST_LINE + 1], max(line.depth, marks.count(">")))


def _is_comparison(line: MailLine, ahead: Sequence[MailLine], before: MailLine) -> bool:
    """True for a single line such as ">5 kg", where ">" means "more than" and is no quotation mark."""
    is_alone = not (line.depth or before.depth or any(each.depth for each in ahead[1:2]))
    return is_alone and bool(_COMPARISON.match(line.text))


def _copied_header(ahead: Sequence[MailLine]) -> _Opening | None:
    """Finds an earlier message's header. It needs a subject or an address, unlike a journey's "From:"."""
    first, found, count = int(bool(_RULE.fullmatch(ahead[0].text))), dict[str, str](), 0
    for at, (line, following) in enumerate(pairwise([*ahead[first:], MailLine("")]), start=first):
        kind, value = _field(line.text)
        # A long list of recipients may wrap onto another line.
        is_field = _FIELD.fullmatch(line.text) or _FIELD.fullmatch(following.text)
        if line.depth != ahead[first].depth or kind in found or not (kind or (found and is_field)):
            break
        if kind:
            found[kind], count = value, at + 1
    sender, has_subject = found.get("sender", ""), "subject" in found
    is_mail = (has_subject or "@" in sender) if "date" in found else has_subject and first
    if not (sender and is_mail):
        return None
    return _Opening(Writer(_name(sender), _day(found.get("date", ""))), ahead[first].depth, count)


def _field(text: str) -> tuple[str, str]:
    """The field's kind ("sender", "subject", "date" or "") and its value."""
    if not (field := _FIELD.fullmatch(text)):
        return "", ""
    labels = {"sender": _FROM, "subject": _SUBJECT, "date": _SENT}
    return next((kind for kind, label in labels.items() if label.fullmatch(field[1])), ""), field[2]


def _introduction(ahead: Sequence[MailLine]) -> _Opening | None:
    """Finds "On 4 March 2024, Ada wrote:", which may wrap onto a second line."""
    is_wrapped = len(ahead) > 1 and _OPENING.match(ahead[0].text) and ahead[0].text[-1] not in ":：.?!"
    count = 2 if is_wrapped and ahead[1].depth == ahead[0].depth and not _OPENING.match(ahead[1].text) else 1
    text = " ".join(each.text for each in ahead[:count])
    if text[-1] not in ":：" or len(text) > _LONGEST_LINE or len(ahead) <= count:
        return None
    text, address = text[:-1], _ADDRESS.search(text)
    words = _ADDRESS.sub("", text)
    has_verb, has_date = bool(_WROTE.search(words)), bool(_DATE.search(words))
    is_deeper = ahead[count].depth > ahead[0].depth
    if not ((is_deeper and (has_verb or (address and has_date))) or (has_verb and has_date and address)):
        return None
    when = _WHEN.match(words) if has_date else None
    # The name follows the date, or else stands before the verb.
    name = _name(_WROTE.sub("", words[when.end() :] if when else words)) or _name(_WROTE.split(words)[0])
    name = address[1] if address and (not name or _DATE.search(name)) else name
    return _Opening(Writer(name, _day(when[0]) if when else ""), ahead[count].depth, count)


def _name(sender: str) -> str:
    address = _ADDRESS.search(sender)
    name = " ".join(_ADDRESS.sub("", sender).split()).strip("\"',<>*-: ")
    return (name or (address[1] if address else ""))[:_LONGEST_NAME]


def _day(text: str) -> str:
    """The date as 2024-03-04, or as it was written if day and month are ambiguous."""
    year, days = _YEAR.search(text), parse_values(text).days
    readings = []
    for month, day in days[0].readings if year and days else ():
        with suppress(ValueError):
            readings.append(date(int(year[0] if year else 0), month, day or 0).isoformat())
    written = re.search(r"\d+[./年-]\s?\d+[./月-]\s?\d+日?", text)
    return readings[0] if len(readings) == 1 else written[0] if written else text[:_LONGEST_NAME].strip()
