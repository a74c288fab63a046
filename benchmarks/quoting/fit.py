"""Fits quoting's weights, and scores them on held-out documents: `python -m benchmarks.quoting.fit`."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import numpy as np

from benchmarks.citations.bench import Bench
from benchmarks.quoting.examples import Example, RememberedReranker, examples_from
from benchmarks.quoting.regression import Choice, fit_choices, yes_or_no
from benchmarks.quoting.scores import summary
from pincite.answering.quoting import ranking
from pincite.answering.quoting.features import Features
from pincite.answering.quoting.ranking import Ranking, Weights, chance, rescored
from pincite.answering.quoting.scorer import Scorer

_FOLDS = 5
_IMPORTANCES = {"tatqa": 0.5, "xquad": 0.3}
"""These sets count less and do not set `high`: their questions use the answer's own words."""
_FEATURES_OF_HIGH = ("bias", "clear", "in_prose", "model_score")
_FEATURES_OF_NEAR = ("bias", "relevance", "best_words_around", "model_score")
_HIGH_IS_RIGHT = 0.95
_WRONGLY_DECLINED = 0.0075


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--homes", type=Path, default=Path(".cache/citations"))
    arguments = parser.parse_args()
    examples = examples_from(Bench(arguments.data, arguments.homes, seed=0, show_misses=False))
    fit(examples, Scorer(RememberedReranker(arguments.homes / "quoting/cross_encoder_scores.sqlite")))


def fit(examples: Sequence[Example], scorer: Scorer) -> None:
    words, rankings = cross_validated(examples)
    again = [
        replace(example, candidates=candidates)
        for example, by_words in zip(examples, rankings, strict=True)
        if (candidates := rescored(by_words, scorer))
    ]
    read, read_rankings = cross_validated(again)
    weights = {"words": words._asdict(), "cross_encoder": read._asdict()}
    Path(ranking.__file__).with_name("weights.json").write_text(json.dumps(weights, indent=2) + "\n")

    alone = {id(e.asked): e.outcome(r) for e, r in zip(examples, rankings, strict=True)}
    both = alone | {id(e.asked): e.outcome(r) for e, r in zip(again, read_rankings, strict=True)}
    print("| Measure, with documents held out | Result |\n|---|---|")
    for suffix, outcomes in (("", both), (", words alone", alone)):
        for source in dict.fromkeys(each.asked.source for each in examples):
            for row in summary(source + suffix, [o for o in outcomes.values() if o.asked.source == source]):
                print("| {} | {} |".format(*row))


def cross_validated(examples: Sequence[Example]) -> tuple[Weights, list[Ranking]]:
    """The weights from all of them, and each one's ranking by weights that never saw its document."""
    groups = sorted({each.asked.group for each in examples})
    folds = [groups.index(each.asked.group) % _FOLDS for each in examples]

    def without_each_fold(names: Sequence[str], choices: Sequence[Choice]) -> list[dict[str, float]]:
        """Fits once without each fold, and last with all of them."""
        kept = ([c for c, own in zip(choices, folds, strict=True) if own != f] for f in range(_FOLDS + 1))
        return [dict(zip(names, fit_choices(each), strict=True)) for each in kept]

    importances = [_IMPORTANCES.get(each.asked.source, 1) for each in examples]
    options = [np.array(list(each.candidates.values()), float) for each in examples]
    labels = [np.array([candidate in each.right for candidate in each.candidates]) for each in examples]
    features = without_each_fold(Features._fields, list(map(Choice, options, labels, importances)))

    # Certainty is learnt from held-out rankings, which are as good as those of a new document.
    held_out = [
        Ranking(e.candidates, Weights(features[f], {}, {}, 1, 0))
        for e, f in zip(examples, folds, strict=True)
    ]
    confidence_features = [each.confidence_features for each in held_out]
    are_right = [each.best in example.right for each, example in zip(held_out, examples, strict=True)]
    are_near = [bool(each.any()) for each in labels]

    def yes_or_no_by(names: Sequence[str], truths: Sequence[bool]) -> list[dict[str, float]]:
        features = [[getattr(each, name) for name in names] for each in confidence_features]
        return without_each_fold(names, list(map(yes_or_no, features, truths, importances)))

    right, near = yes_or_no_by(_FEATURES_OF_HIGH, are_right), yes_or_no_by(_FEATURES_OF_NEAR, are_near)
    typical = (at for at, each in enumerate(importances) if each == 1 and held_out[at].may_be_sure)
    least_right = _least_right(
        [(chance(confidence_features[at], right[folds[at]]), are_right[at]) for at in typical]
    )
    nearness = [chance(confidence_features[at], near[fold]) for at, fold in enumerate(folds) if are_near[at]]
    least_near = round(float(np.quantile(nearness, _WRONGLY_DECLINED)), 3)
    weights = [Weights(*each, least_right, least_near) for each in zip(features, right, near, strict=True)]
    return weights[-1], [Ranking(e.candidates, weights[f]) for e, f in zip(examples, folds, strict=True)]


def _least_right(outcomes: Sequence[tuple[float, bool]]) -> float:
    """The lowest chance from which enough of them are right."""
    chances, are_right = zip(*sorted(outcomes, reverse=True), strict=True)
    shares = (count / at for at, count in enumerate(accumulate(are_right), 1))
    return round(min((c for c, s in zip(chances, shares, strict=True) if s >= _HIGH_IS_RIGHT), default=1), 3)


if __name__ == "__main__":
    main()
