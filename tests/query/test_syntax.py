import random
import re
from datetime import datetime
from math import inf

import pytest

from skipplay.errors import SkipplayError
from skipplay.query import ranges
from skipplay.query.syntax import FIELDS, Condition, conditions_in, parse

NOW = datetime(2024, 3, 15, 12).timestamp()


@pytest.mark.parametrize(
    ("typed", "condition"),
    [
        ('Artist:"Miles Davis"', Condition("artist", "Miles Davis")),
        ("artist:“Miles Davis”", Condition("artist", "Miles Davis")),
        ("album: 'Kind of Blue'", Condition("album", "Kind of Blue")),
        ("^genre:=rock", Condition("genre", "rock", exact=True, negated=True)),
        ("-year:1970..", Condition("year", "1970..", negated=True)),
        ('"calm"', Condition("any", "calm")),
        ("re:member", Condition("", "re:member")),
        ("jay-z", Condition("", "jay-z")),
    ],
)
def test_a_term(typed, condition):
    assert conditions_in(typed) == (condition,)


def but_for_quotes(conditions):
    return [each._replace(value=re.sub("['“]", '"', each.value)) for each in conditions]


def test_conditions_read_the_same_once_written_out():
    chance = random.Random(1)
    for _ in range(2000):
        values = ["".join(chance.choices("aé1 '\"“:=-^.,/\\\n", k=chance.randint(1, 6))).strip() for _ in range(3)]
        conditions = tuple(
            Condition(chance.choice(FIELDS), value, chance.random() < 0.5, chance.random() < 0.5)
            for value in values
            if value
        )
        assert but_for_quotes(conditions_in(" ".join(map(str, conditions)))) == but_for_quotes(conditions)


def test_a_query_past_the_limit_is_refused():
    with pytest.raises(SkipplayError, match="at most 60 words"):
        parse("a " * 61)


@pytest.mark.parametrize(
    ("typed", "ends"),
    [("1975", (1975, 1975)), ("1979..1970", (1970, 1979)), ("1970-1979", (1970, 1979)), ("..70s", (-inf, 1979))],
)
def test_years(typed, ends):
    assert ranges.numbers(Condition("year", typed)) == ends


@pytest.mark.parametrize(
    ("typed", "inside", "outside"),
    [
        ("2023-12", (2023, 12, 31, 23), (2024, 1, 1)),
        ("yesterday", (2024, 3, 14), (2024, 3, 15)),
        ("-2w", (2024, 3, 2), (2024, 2, 29)),
        ("..-1y", (2023, 3, 1), (2023, 4, 1)),
    ],
)
def test_dates(typed, inside, outside):
    least, most = ranges.dates(Condition("added", typed), NOW)
    assert [least <= datetime(*day).timestamp() <= most for day in (inside, outside)] == [True, False]


@pytest.mark.parametrize("typed", ["soon", "2024-13", "12", "99999999999"])
def test_a_bad_date_says_what_a_good_one_is(typed):
    with pytest.raises(SkipplayError, match="added: takes 2024"):
        ranges.dates(Condition("added", typed), NOW)
