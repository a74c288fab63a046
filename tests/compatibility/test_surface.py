from tests.compatibility.surface import existing, recorded, shown


def test_nothing_that_the_manual_has_shown_is_gone():
    assert sorted(recorded() - existing()) == [], "keep it, or give the upgrade step in CHANGELOG.md"


def test_everything_that_the_manual_shows_is_recorded():
    assert sorted(shown() - recorded()) == [], "run: python -m tests.compatibility.surface"
