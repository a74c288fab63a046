"""The parts of a web page that are collapsed until someone opens them: answers, tabs and dialogs."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pincite.reading.formats.web.styles import Rule, matching, shown_on_request

_NAMING_BY_ID = ("aria-controls", "popovertarget", "commandfor")
_NAMING_BY_SELECTOR = ("data-target", "data-bs-target", "href")
_SWITCHES = "[aria-expanded], [onclick], [role=button], [role=tab], [data-toggle], [data-bs-toggle]"
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_COLLAPSIBLE_WORDS = {"accordion", "collapse", "collapsible", "faq", "spoiler", "tabs", "tabcontent", "pane"}
_QUOTED_NAME = re.compile(r"""["']#?([\w-]+)["']""")
_MESSAGES = ("alert", "status")


@dataclass
class CollapsedParts:
    """Sets of elements, by `mem_id`."""

    named: set[int] = field(default_factory=set)
    """The elements that a control names as its target."""
    controls: set[int] = field(default_factory=set)
    others: set[int] = field(default_factory=set)
    """The elements that follow a control, or that a style sheet can reveal."""

    def opens(self, node: LexborNode) -> bool:
        is_found = node.mem_id in self.named or node.mem_id in self.others
        return is_found and node.attrs.sget("role") not in _MESSAGES


def collapsed_parts(page: LexborHTMLParser, rules: list[Rule]) -> CollapsedParts:
    collapsed = CollapsedParts(
        others={each.mem_id for each in (*page.css("[role=tabpanel]"), *shown_on_request(page, rules))}
    )
    by_id = {each.id: each for each in page.css("[id]")}
    for control in page.css(f"button, [aria-controls], {_SWITCHES}"):
        targets = _named_by(control, page, by_id)
        if any(not _is_menu(each) for each in targets) or (not targets and "aria-expanded" in control.attrs):
            collapsed.controls.add(control.mem_id)
        collapsed.named |= {each.mem_id for each in targets}
        if not targets and not _submits(control) and (following := _next_to(control)):
            collapsed.others.add(following.mem_id)
    # When a script does the opening, class names and ids are the only sign.
    for node in page.css("[class], [id]") if page.css_first("script") else ():
        if not _COLLAPSIBLE_WORDS.isdisjoint(name_words(node)):
            collapsed.others |= {each.mem_id for each in (node, *node.iter())}
    return collapsed


def name_words(node: LexborNode) -> list[str]:
    names = f"{node.tag} {node.attrs.sget('class')} {node.attrs.sget('id')}"
    return [each.lower() for each in _NAME_WORD.findall(names)]


def _named_by(
    control: LexborNode, page: LexborHTMLParser, by_id: dict[str | None, LexborNode]
) -> list[LexborNode]:
    ids = [id for name in _NAMING_BY_ID for id in control.attrs.sget(name).split()]
    ids += _QUOTED_NAME.findall(control.attrs.sget("onclick"))
    selectors = [each for name in _NAMING_BY_SELECTOR if (each := control.attrs.sget(name))[:1] in ("#", ".")]
    ids += [each[1:] for each in selectors if each[0] == "#"]
    found = [node for each in selectors if each[0] == "." for node in matching(page, each)]
    return found + [by_id[id] for id in ids if id and id in by_id]


def _is_menu(node: LexborNode) -> bool:
    return node.tag == "nav" or not {"nav", "navbar", "menu"}.isdisjoint(name_words(node))


def _submits(control: LexborNode) -> bool:
    is_plain = control.tag == "button" and "aria-expanded" not in control.attrs
    node: LexborNode | None = control
    while is_plain and node and node.tag != "form":
        node = node.parent
    return is_plain and node is not None and control.attrs.sget("type") != "button"


def _next_to(control: LexborNode) -> LexborNode | None:
    """The element after the control, or after the heading that holds the control."""
    for holder in (control, control.parent):
        node = holder and holder.next
        while node and not node.is_element_node:
            node = node.next
        if node:
            return node
    return None
