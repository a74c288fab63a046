"""What holds for any text. The documents are drawn from a seed, and repeat themselves as real ones do."""

import random
import textwrap
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pincite.alignment.matches import heaviest_in_order
from tests.support.comparing import compared

SUBJECTS = ["The supplier", "The buyer", "Each long-term carrier", "An agent of the U.S. port"]
DUTIES = [
    "pay {n} euros",
    "give notice by {n} March 2031",
    "hold {n}.5% of the stock",
    "wait (at most) {n} days",
]
ENDS = ["", " under this agreement", ", unless the goods were lost at sea", "; the other side bears the cost"]
PIECES = [
    *"\n\n\n\f\t|#-*>.,:;()•²§ ",
    "1",
    "2.1 ",
    "30",
    "(a) ",
    "Page 2",
    "not ",
    "Pay ",
    "fee",
    "May ",
    "条",
    "---",
]


def draw_blocks(draw):
    def sentence():
        duty = draw.choice(DUTIES).format(n=draw.randint(1, 9))
        return f"{draw.choice(SUBJECTS)} shall {duty}{draw.choice(ENDS)}."

    def block(at):
        if at % 5 == 0:
            return f"# Part {draw.choice(['One', 'Two', 'Extra'])}"
        if at > 2 and draw.random() < 0.2:
            rows = [f"| Bolt {chr(65 + n)} | {draw.randint(1, 9)} | {draw.randint(1, 9)} |" for n in range(4)]
            return "\n".join(["| Part | Price | Stock |", "|---|---|---|", *rows])
        return " ".join(sentence() for _ in range(draw.randint(1, 4)))

    return [block(at) for at in range(draw.randint(3, 25))]


def laid_out(blocks, draw):
    """At any width, with its clauses numbered from anywhere."""
    width, first = draw.randint(30, 140), draw.randint(1, 40)
    prose = [at for at, each in enumerate(blocks) if each[0].isalpha()]
    texts = {at: f"({n}) {blocks[at]}" for n, at in enumerate(prose, first)}
    return "\n\n".join(textwrap.fill(texts[at], width) if at in texts else b for at, b in enumerate(blocks))


@pytest.mark.parametrize("seed", range(4))
def test_another_layout_is_no_change(seed):
    draw = random.Random(seed)
    for blocks in (draw_blocks(draw) for _ in range(25)):
        assert compared(laid_out(blocks, draw), laid_out(blocks, draw)) == []


@pytest.mark.parametrize("seed", range(4))
def test_a_changed_figure_date_or_not_is_found_and_nothing_else_is(seed):
    draw = random.Random(seed)
    for blocks in (draw_blocks(draw) for _ in range(40)):
        at = draw.choice([at for at, each in enumerate(blocks) if each[0] != "#"])
        text = blocks[at]
        digit = draw.choice([n for n, each in enumerate(text) if each.isdigit()])
        edits = [
            (
                f"{text[:digit]}0{text[digit + 1 :]}" if text[digit] != "0" else text.replace("20", "21", 1),
                True,
            )
        ]
        edits += [(text.replace("March", "April", 1), True), (text.replace("shall", "shall not", 1), False)]
        edited, is_figure = draw.choice([each for each in edits if each[0] != text])

        changes = compared(laid_out(blocks, draw), laid_out([*blocks[:at], edited, *blocks[at + 1 :]], draw))

        assert [(each.kind, len(each.words), each.is_figure) for each in changes] == [
            ("changed", 1, is_figure)
        ]


texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=60).map(lambda each: "Terms " + "".join(each))


@settings(max_examples=150, deadline=None, derandomize=True)
@given(texts, texts, st.sampled_from(["a.txt", "a.md"]))
def test_any_text_equals_itself_and_a_word_more_is_never_lost(one, other, name):
    assert compared(one, one, name) == []
    assert any("zebra" in each.after for each in compared(one, f"{other} zebra", name))


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.permutations(range(7)), st.lists(st.integers(1, 9), min_size=7, max_size=7))
def test_what_stays_in_order_weighs_as_much_as_anything_could(places, weights):
    subsets = (each for size in range(8) for each in combinations(range(7), size))
    rising = [each for each in subsets if sorted(each, key=places.__getitem__) == list(each)]

    kept = heaviest_in_order(places, weights)

    assert tuple(kept) in rising
    assert sum(weights[at] for at in kept) == max(sum(weights[at] for at in each) for each in rising)
